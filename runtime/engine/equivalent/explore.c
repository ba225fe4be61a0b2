#include "runtime/engine/equivalent/bisimulation.h"

#include "runtime/value/text.h"

/* ---- Decisions by their spelling ---- */

static Value member_spelt_as(Exploration *exploration, Value member) {
  Value spelling = text_of_string(value_member(member)->name);
  size_t index = pool_add(&exploration->spellings, spelling);
  value_release(spelling);
  if (index == exploration->members.count) ARRAY_PUSH(&exploration->members, member);
  return exploration->members.items[index];
}

static Value respell(Exploration *exploration, Value value);

static Value respell_map(Exploration *exploration, Value map) {
  const Compound *old = value_compound(map);
  Values entries = {0};
  for (size_t i = 0; i < old->count; i++) {
    Value key = respell(exploration, old->items[i]);
    ARRAY_PUSH(&entries, pair_of(key, respell(exploration, map_value(map, i))));
  }
  return set_take(&entries);
}

/* Replaces each enum member by the first one met with the same name, since the two files declare their enums
   apart, and perhaps in different orders. The result is only for comparing. */
static Value respell(Exploration *exploration, Value value) {
  if (value_tag(value) == VALUE_TAG_MEMBER) return member_spelt_as(exploration, value);
  if (!value_is_pointer(value)) return value_retain(value);
  stack_check();
  ValueKind kind = (ValueKind)value_counted(value)->kind;
  if (kind == VALUE_MAP) return respell_map(exploration, value);
  if (kind != VALUE_DECISION && kind != VALUE_TUPLE && kind != VALUE_LIST && kind != VALUE_SET)
    return value_retain(value);
  const Compound *old = value_compound(value);
  Compound *copy = compound_new(kind, old->head, old->count);
  for (size_t i = 0; i < old->count; i++) copy->items[i] = respell(exploration, old->items[i]);
  if (kind == VALUE_SET) value_sort(copy->items, copy->count);
  return value_of_compound(copy);
}

static uint32_t label_of(Exploration *exploration, Value decision) {
  size_t index = pool_add(&exploration->decisions, decision);
  if (index == exploration->label_of.count) {
    Value spelt = respell(exploration, decision);
    size_t label = pool_add(&exploration->spelt_labels, spelt);
    if (label == exploration->labels.count) ARRAY_PUSH(&exploration->labels, value_retain(decision));
    ARRAY_PUSH(&exploration->label_of, (uint32_t)label);
    value_release(spelt);
  }
  return exploration->label_of.items[index];
}

/* ---- Sums ---- */

/* Whether the part adds nothing to a sum. */
static bool is_spent(Exploration *exploration, Value part, bool *spent) {
  const PositionGraph *graph = &exploration->graph;
  size_t index = pool_find(&exploration->parts, part);
  if (index == NOT_FOUND) {
    if (!moves_list(graph->machine, graph->span, part, &exploration->part_moves)) return false;
    const Expansion *tree = &exploration->part_moves.tree;
    index = pool_add(&exploration->parts, part);
    ARRAY_PUSH(&exploration->is_spent, graph->rules.is_combinatorial
                                           ? !tree->move_count
                                           : tree->terminal && !number_sign(tree->terminal_amount));
  }
  *spent = exploration->is_spent.items[index];
  return true;
}

static Value normalize_sum(void *exploration, Value position) {
  if (!value_is_stored_as(position, VALUE_SUM)) return value_retain(position);
  const Compound *sum = value_compound(position);
  Value *kept = memory_new(sum->count, sizeof *kept);
  size_t count = 0;
  bool fine = true, spent;
  for (size_t i = 0; i < sum->count && fine; i++)
    if ((fine = is_spent(exploration, sum->items[i], &spent)) && !spent) kept[count++] = sum->items[i];
  value_sort(kept, count);
  Value normal = fine ? sum_join(kept, count) : VALUE_NONE;
  free(kept);
  return normal;
}

static bool split_into_parts(Exploration *exploration, PositionId id, const Compound *sum) {
  exploration->has_splits = true;
  for (size_t i = 0; i < sum->count; i++)
    if (!position_graph_add_move(&exploration->graph, id, (PositionMove){0}, NUMBER_ZERO, sum->items[i]))
      return false;
  return true;
}

/* ---- Levels ---- */

static bool explore(Exploration *exploration, PositionId id) {
  PositionGraph *graph = &exploration->graph;
  Value position = graph_position(graph, id);
  bool is_sum = value_is_stored_as(position, VALUE_SUM);
  if (is_sum && exploration->by_parts) return split_into_parts(exploration, id, value_compound(position));
  if (!position_graph_expand(graph, id)) return false;
  if (value_is_number(position))
    graph->nodes.items[id].terminal_amount = graph->rules.neutral; /* after `finish` */
  MOVES_EACH (move, graph, id) {
    if (is_sum) value_replace(&move->decision, collection_at(move->decision, 1));
    move->tag = label_of(exploration, move->decision);
    value_replace(&move->decision, value_retain(exploration->labels.items[move->tag]));
    if (graph->rules.is_combinatorial) number_replace(&graph_outcome(graph, move)->amount, NUMBER_ZERO);
  }
  return true;
}

bool exploration_extend(Exploration *exploration) {
  for (size_t end = exploration->graph.nodes.count; exploration->explored < end; exploration->explored++) {
    if (!explore(exploration, (PositionId)exploration->explored)) return false;
    exploration->graph.machine->budget->states++;
  }
  exploration->levels++;
  return true;
}

bool exploration_start(Exploration *exploration, const Value starts[2]) {
  exploration->graph.normalize = normalize_sum;
  exploration->graph.owner = exploration;
  return position_graph_add(&exploration->graph, starts[0], &exploration->starts[0]) &&
         position_graph_add(&exploration->graph, starts[1], &exploration->starts[1]);
}

void exploration_free(Exploration *exploration) {
  position_graph_free(&exploration->graph);
  Pool *pools[] = {&exploration->spelt_labels, &exploration->decisions, &exploration->spellings,
                   &exploration->parts};
  for (size_t i = 0; i < COUNT_OF(pools); i++) pool_free(pools[i]);
  ARRAY_FREE(&exploration->label_of);
  ARRAY_FREE(&exploration->is_spent);
  values_free(&exploration->labels);
  values_free(&exploration->members);
  moves_free(&exploration->part_moves);
}
