/* `network` and `layout`. The nodes get their places here, so that every output draws the same picture. */
#include <math.h>

#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/builtins/placement.h"
#include "runtime/value/text.h"

enum { PLACES_IN_A_UNIT = 100 };

static Value map_take(Values *entries) {
  Value repeated = VALUE_NONE, map = map_of(entries->items, entries->count / 2, &repeated);
  INVARIANT(!value_is_none(map));
  ARRAY_FREE(entries);
  return map;
}

/* The caller frees the network either way. */
static bool read_edges(const Call *call, DrawnNetwork *network, size_t directed) {
  Value given = argument_is_given(call, directed) ? call->arguments[directed] : VALUE_NONE;
  if (!value_is_none(given) && !value_is_bool(given)) {
    *network = (DrawnNetwork){0};
    call_refuse(call, directed, "`true` or `false` for `directed`");
    return false;
  }
  if (drawn_network_read(network, call->arguments[0], given))
    return machine_spend(call->machine, call->span, network->edges.count);
  if (value_is_none(network->fault)) {
    machine_fail(call->machine, call_span(call, 0), "a network can have at most %d edges",
                 NETWORK_MOST_EDGES);
    return false;
  }
  if (value_equal(network->fault, call->arguments[0]))
    call_refuse(call, 0, "edges");
  else
    argument_refuse_part(call, 0, "edges", network->fault);
  machine_help(
      call->machine,
      "write them as a map, `{\"A\": {\"B\": 2}}` or `{\"A\": [\"B\"]}`; as a list of tuples, "
      "`[(\"A\", \"B\", 2, \"red\")]`, in which weight and colour may be left out; or as a square matrix");
  return false;
}

static Value refuse_stranger(const Call *call, size_t index, const char *wanted, Value stranger) {
  return machine_fail(call->machine, call_span(call, index), "the network has no %s that is %s", wanted,
                      machine_describe(call->machine, stranger));
}

/* ---- Places ---- */

static Value coordinate(double rough) {
  return value_of_number(number_of_ratio(llround(rough * PLACES_IN_A_UNIT + 1e-6), PLACES_IN_A_UNIT));
}

/* Cells are neighbours on a board, and lie as they do there. */
static bool is_of_cells(const DrawnNetwork *network) {
  const Value *nodes = network->nodes.values.items;
  ARRAY_EACH (node, &network->nodes.values)
    if (!value_is_pair(*node)) return false;
  ARRAY_EACH (edge, &network->edges)
    if (llabs(pair_first(nodes[edge->from]) - pair_first(nodes[edge->to])) > 1 ||
        llabs(pair_second(nodes[edge->from]) - pair_second(nodes[edge->to])) > 1)
      return false;
  return true;
}

static Value find_places(const DrawnNetwork *network, size_t root) {
  bool as_cells = root == NOT_FOUND && is_of_cells(network);
  NodePlace *places = as_cells ? NULL : placement_find(network, root);
  Values entries = {0};
  for (size_t i = 0; i < network->nodes.values.count; i++) {
    Value node = network->nodes.values.items[i];
    NodePlace place = places ? places[i] : (NodePlace){(double)pair_second(node), -(double)pair_first(node)};
    ARRAY_PUSH(&entries, value_retain(node));
    ARRAY_PUSH(&entries, pair_of(coordinate(place.x), coordinate(place.y)));
  }
  free(places);
  return map_take(&entries);
}

/* A view is drawn in thousands of positions, mostly with the same edges, so the latest layouts are kept. */
static Value remembered_places(const Call *call, const DrawnNetwork *network, size_t root) {
  enum { MOST_REMEMBERED = 64 };
  Memo *memo = &call->machine->cache.layouts;
  Value parts[] = {value_retain(call->arguments[0]), value_of_bool(network->directed),
                   value_of_int(root == NOT_FOUND ? -1 : (int64_t)root)};
  Value key = tuple_of(parts, COUNT_OF(parts)), places = VALUE_NONE;
  size_t known = pool_find(&memo->keys, key), count = network->nodes.values.count;
  if (known != NOT_FOUND) {
    places = value_retain(memo->results.items[known]);
  } else if (machine_spend(call->machine, call->span, 100 * count * count)) {
    places = find_places(network, root);
    if (memo->results.count == MOST_REMEMBERED) memo_empty(memo);
    pool_add(&memo->keys, key);
    ARRAY_PUSH(&memo->results, value_retain(places));
  }
  value_release(key);
  return places;
}

/* A map, or a list for the nodes 1, 2, 3, ... */
static Value by_node(const Call *call, size_t index, const char *wanted) {
  Value given = call->arguments[index];
  if (value_kind(given) == VALUE_MAP) return value_retain(given);
  if (value_kind(given) != VALUE_LIST || collection_count(given) > NETWORK_MOST_EDGES)
    return call_refuse(call, index, wanted);
  Values entries = {0};
  for (size_t i = 0; i < collection_count(given); i++) {
    ARRAY_PUSH(&entries, value_of_int((int64_t)i + 1));
    ARRAY_PUSH(&entries, collection_at(given, i));
  }
  return map_take(&entries);
}

/* What has a place is a node, even if no edge meets it. */
static bool check_places(const Call *call, DrawnNetwork *network, Value places) {
  ARRAY_EACH (node, &network->nodes.values) {
    if (collection_contains(places, *node)) continue;
    machine_fail(call->machine, call_span(call, NETWORK_PLACES),
                 "`places` has no point for the node that is %s", machine_describe(call->machine, *node));
    return false;
  }
  for (size_t i = 0; i < collection_count(places); i++) {
    if (!argument_is_place(call, NETWORK_PLACES, map_value(places, i))) return false;
    pool_add(&network->nodes, value_compound(places)->items[i]);
  }
  return true;
}

static Value places_for(const Call *call, DrawnNetwork *network) {
  Value places = argument_is_given(call, NETWORK_PLACES)
                     ? by_node(call, NETWORK_PLACES, "a map from each node to its point (x, y)")
                     : map_take(&(Values){0});
  if (value_is_none(places)) return VALUE_NONE;
  if (collection_count(places)) {
    if (!check_places(call, network, places)) value_replace(&places, VALUE_NONE);
  } else if (drawn_network_fits(network)) {
    value_replace(&places, remembered_places(call, network, NOT_FOUND));
  }
  return places;
}

/* ---- Marks and labels ---- */

static bool is_part(const DrawnNetwork *network, Value name) {
  if (pool_find(&network->nodes, name) != NOT_FOUND) return true;
  if (value_kind(name) != VALUE_TUPLE || collection_count(name) != 2) return false;
  size_t ends[2];
  for (size_t i = 0; i < 2; i++) {
    Value end = collection_at(name, i);
    ends[i] = pool_find(&network->nodes, end);
    value_release(end);
  }
  ARRAY_EACH (edge, &network->edges)
    if ((edge->from == ends[0] && edge->to == ends[1]) ||
        (!network->directed && edge->from == ends[1] && edge->to == ends[0]))
      return true;
  return false;
}

/* A map from nodes and edges to their colours. */
static Value marks_as_map(const Call *call) {
  Values entries = {0};
  if (!argument_is_given(call, NETWORK_MARKED)) return map_take(&entries);
  Value given = call->arguments[NETWORK_MARKED];
  if (value_kind(given) == VALUE_MAP) return value_retain(given);
  bool is_one = value_kind(given) != VALUE_SET && value_kind(given) != VALUE_LIST;
  Value names =
      is_one ? set_of((Value[]){value_retain(given)}, 1) : argument_as_set(call, NETWORK_MARKED, given);
  if (value_is_none(names)) return VALUE_NONE;
  for (size_t i = 0; i < collection_count(names); i++) {
    ARRAY_PUSH(&entries, collection_at(names, i));
    ARRAY_PUSH(&entries, text_of_string(colour_name(COLOUR_GOLD)));
  }
  value_release(names);
  return map_take(&entries);
}

static Value marks_for(const Call *call, const DrawnNetwork *network) {
  Value marks = marks_as_map(call);
  for (size_t i = 0; !value_is_none(marks) && i < collection_count(marks); i++) {
    Value name = value_compound(marks)->items[i];
    if (!is_part(network, name))
      value_replace(&marks, refuse_stranger(call, NETWORK_MARKED, "node or edge", name));
    else if (!argument_is_colour(call, NETWORK_MARKED, map_value(marks, i)) ||
             !machine_spend(call->machine, call->span, network->edges.count / 16))
      value_replace(&marks, VALUE_NONE);
  }
  return marks;
}

static Value labels_for(const Call *call, const DrawnNetwork *network) {
  if (!argument_is_given(call, NETWORK_LABELS)) return map_take(&(Values){0});
  Value labels = by_node(call, NETWORK_LABELS, "a map from nodes to their labels");
  for (size_t i = 0; !value_is_none(labels) && i < collection_count(labels); i++)
    if (pool_find(&network->nodes, value_compound(labels)->items[i]) == NOT_FOUND)
      value_replace(&labels, refuse_stranger(call, NETWORK_LABELS, "node", value_compound(labels)->items[i]));
  return labels;
}

/* ---- The functions ---- */

Value builtin_network(const Call *call) {
  DrawnNetwork network;
  Value places = read_edges(call, &network, NETWORK_DIRECTED) ? places_for(call, &network) : VALUE_NONE;
  Value marks = value_is_none(places) ? VALUE_NONE : marks_for(call, &network);
  Value labels = value_is_none(marks) ? VALUE_NONE : labels_for(call, &network);
  Value items[1 + NETWORK_ARGUMENTS] = {value_of_int(PICTURE_NETWORK),
                                        value_retain(call->arguments[0]),
                                        marks,
                                        places,
                                        value_of_bool(network.directed),
                                        labels};
  drawn_network_free(&network);
  if (!value_is_none(labels)) return compound_of(VALUE_PICTURE, NULL, items, COUNT_OF(items));
  value_release_all(items, COUNT_OF(items));
  return VALUE_NONE;
}

Value builtin_layout(const Call *call) {
  DrawnNetwork network;
  Value places = VALUE_NONE;
  if (read_edges(call, &network, 2)) {
    size_t root = argument_is_given(call, 1) ? pool_find(&network.nodes, call->arguments[1]) : NOT_FOUND;
    if (argument_is_given(call, 1) && root == NOT_FOUND)
      refuse_stranger(call, 1, "node", call->arguments[1]);
    else if (!drawn_network_fits(&network))
      machine_fail(call->machine, call_span(call, 0), "`layout` can place at most %d nodes and %d edges",
                   NETWORK_MOST_NODES_DRAWN, NETWORK_MOST_EDGES_DRAWN);
    else
      places = remembered_places(call, &network, root);
  }
  drawn_network_free(&network);
  return places;
}
