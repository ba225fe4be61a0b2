#include "runtime/value/picture.h"

#include <string.h>

#include "runtime/value/text.h"

const Value *picture_panels(const Value *view, size_t *count) {
  bool is_several = value_is_picture_of(*view, PICTURE_BESIDE);
  *count = is_several ? value_compound(*view)->count - 1 : 1;
  return is_several ? picture_arguments(*view) : view;
}

bool value_is_point(Value value) {
  if (!value_is_stored_as(value, VALUE_TUPLE)) return value_is_pair(value);
  const Compound *tuple = value_compound(value);
  return tuple->count == 2 && value_is_finite(tuple->items[0]) && value_is_finite(tuple->items[1]);
}

bool value_is_empty_text(Value value) {
  return value_kind(value) == VALUE_TEXT && !text_bytes(&value).length;
}

/* ---- Colours ---- */

const char *colour_name(Colour colour) {
  static const char *const NAMES[COLOUR_COUNT] = {
      "",      "ink",   "black",     "grey",      "blue",     "red",        "green",     "gold",      "brown",
      "paper", "white", "pale grey", "pale blue", "pale red", "pale green", "pale gold", "pale brown"};
  return NAMES[colour];
}

Colour colour_of(Value value) {
  if (value_is_player(value)) return value_member(value)->ordinal ? COLOUR_RED : COLOUR_BLUE;
  if (value_kind(value) != VALUE_TEXT) return COLOUR_COUNT;
  Bytes name = text_bytes(&value);
  Colour colour = COLOUR_NONE;
  while (colour < COLOUR_COUNT && (strlen(colour_name(colour)) != name.length ||
                                   memcmp(colour_name(colour), name.start, name.length) != 0))
    colour++;
  return colour;
}

/* ---- Networks ---- */

static bool refuse(DrawnNetwork *network, Value part) {
  network->fault = value_retain(part);
  return false;
}

static bool add_node(DrawnNetwork *network, Value node) {
  return pool_add(&network->nodes, node) < NETWORK_MOST_EDGES;
}

/* Each of the `details` is a colour, or else the weight. */
static bool add_edge(DrawnNetwork *network, Value from, Value to, const Value *details, size_t count) {
  DrawnEdge edge = {.from = (uint32_t)pool_add(&network->nodes, from)};
  edge.to = (uint32_t)pool_add(&network->nodes, to);
  for (size_t i = 0; i < count; i++) {
    if (colour_of(details[i]) != COLOUR_COUNT)
      edge.colour = colour_of(details[i]);
    else if (value_is_none(edge.weight))
      edge.weight = details[i];
    else
      return refuse(network, details[i]);
  }
  value_retain(edge.weight);
  ARRAY_PUSH(&network->edges, edge);
  return network->edges.count <= NETWORK_MOST_EDGES;
}

/* (from, to), with a weight or a colour or both; or {from, to}. `detail` may be NULL. */
static bool read_edge(DrawnNetwork *network, Value edge, const Value *detail) {
  size_t most = value_kind(edge) == VALUE_TUPLE ? (detail ? 2 : 4) : value_kind(edge) == VALUE_SET ? 2 : 0;
  if (!most || collection_count(edge) < 2 || collection_count(edge) > most) return refuse(network, edge);
  Value flat = collection_flat(edge);
  const Compound *parts = value_compound(flat);
  bool read = add_edge(network, parts->items[0], parts->items[1], detail ? detail : parts->items + 2,
                       detail ? 1 : parts->count - 2);
  value_release(flat);
  return read;
}

static bool read_neighbours(DrawnNetwork *network, Value node, Value neighbours) {
  bool has_details = value_kind(neighbours) == VALUE_MAP, read = add_node(network, node);
  for (size_t i = 0; read && i < collection_count(neighbours); i++) {
    Value other = collection_at(neighbours, i), detail = has_details ? map_value(neighbours, i) : VALUE_NONE;
    read = add_edge(network, node, other, &detail, has_details);
    value_release(other);
  }
  return read;
}

static bool read_row(DrawnNetwork *network, Value node, Value row, size_t size) {
  if (value_kind(row) != VALUE_LIST || collection_count(row) != size) return refuse(network, row);
  bool read = true;
  for (size_t i = 0; read && i < size; i++) {
    Value entry = collection_at(row, i);
    if (!value_is_number(entry) && !value_is_bool(entry))
      read = refuse(network, row);
    else if (value_is_true(entry) || (value_is_finite(entry) && number_sign(value_number(entry))))
      read = add_edge(network, node, value_of_int((int64_t)i + 1), &entry, !value_is_bool(entry));
    value_release(entry);
  }
  return read;
}

static Value edge_as_value(const DrawnEdge *edge, bool reversed) {
  Value items[] = {
      value_of_int(reversed ? edge->to : edge->from), value_of_int(reversed ? edge->from : edge->to),
      value_is_none(edge->weight) ? VALUE_FALSE : value_retain(edge->weight), value_of_int(edge->colour)};
  return tuple_of(items, COUNT_OF(items));
}

/* Whether each edge has its like in the other direction. With `merges`, one of the two is dropped. */
static bool match_reverses(DrawnNetwork *network, bool merges) {
  Pool written = {0};
  ARRAY_EACH (edge, &network->edges) {
    Value value = edge_as_value(edge, false);
    pool_add(&written, value);
    value_release(value);
  }
  bool symmetric = true;
  size_t kept = 0;
  ARRAY_EACH (edge, &network->edges) {
    Value reverse = edge_as_value(edge, true);
    bool is_matched = pool_find(&written, reverse) != NOT_FOUND;
    value_release(reverse);
    symmetric &= is_matched;
    if (merges && is_matched && edge->from > edge->to)
      value_release(edge->weight);
    else
      network->edges.items[kept++] = *edge;
  }
  network->edges.count = kept;
  pool_free(&written);
  return symmetric;
}

bool drawn_network_read(DrawnNetwork *network, Value edges, Value directed) {
  *network = (DrawnNetwork){0};
  if (!value_is_collection(edges)) return refuse(network, edges);
  size_t count = collection_count(edges);
  if (count > NETWORK_MOST_EDGES) return false;
  bool is_map = value_kind(edges) == VALUE_MAP, is_matrix = false, by_node = false, read = true;
  for (size_t i = 0; read && i < count; i++) {
    Value element = collection_at(edges, i), detail = is_map ? map_value(edges, i) : VALUE_NONE;
    if (!i) {
      is_matrix = value_kind(edges) == VALUE_LIST && value_kind(element) == VALUE_LIST;
      by_node = is_matrix || (is_map && value_is_collection(detail));
      for (size_t node = 1; is_matrix && node <= count; node++)
        add_node(network, value_of_int((int64_t)node));
    }
    read = is_matrix                     ? read_row(network, value_of_int((int64_t)i + 1), element, count)
           : !by_node                    ? read_edge(network, element, is_map ? &detail : NULL)
           : value_is_collection(detail) ? read_neighbours(network, element, detail)
                                         : refuse(network, detail);
    value_release(element);
  }
  if (!read) return false;
  network->directed =
      value_is_none(directed) ? by_node && !match_reverses(network, false) : value_is_true(directed);
  if (by_node && !network->directed) match_reverses(network, true);
  return true;
}

void drawn_network_free(DrawnNetwork *network) {
  ARRAY_EACH (edge, &network->edges) value_release(edge->weight);
  ARRAY_FREE(&network->edges);
  pool_free(&network->nodes);
  value_release(network->fault);
}

bool drawn_network_fits(const DrawnNetwork *network) {
  return network->nodes.values.count <= NETWORK_MOST_NODES_DRAWN &&
         network->edges.count <= NETWORK_MOST_EDGES_DRAWN;
}

Value drawn_edge_name(const DrawnNetwork *network, const DrawnEdge *edge, bool reversed) {
  const Value *nodes = network->nodes.values.items;
  return pair_of(value_retain(nodes[reversed ? edge->to : edge->from]),
                 value_retain(nodes[reversed ? edge->from : edge->to]));
}
