#include "runtime/solve/reach.h"

static void add_successors(StateTable *table, const Expansion *expansion) {
  const Word *successors = expansion->successors.items;
  bool is_new;
  for (size_t at = 0; at < expansion->successors.count; at += table->words)
    table_prefetch(table, successors + at);
  for (size_t at = 0; at < expansion->successors.count; at += table->words)
    table_add(table, successors + at, &is_new);
}

bool reach_all(Inquiry *inquiry, const Word *start, StateTable *table) {
  Expansion expansion = {0};
  size_t first = table->count;
  bool is_new, ok = true;
  table_add(table, start, &is_new);
  for (size_t id = first; ok && id < table->count; id++) {
    ok = inquiry_expand(inquiry, table_state(table, (StateId)id), &expansion);
    if (ok) add_successors(table, &expansion);
    inquiry->states = table->count;
  }
  expansion_free(&expansion);
  return ok;
}

void reach_trail_by_parents(const StateTable *table, const StateId *parents, StateId last, Trail *trail) {
  trail->count = 0;
  for (StateId id = last; id != STATE_NONE; id = parents[id])
    trail_add(trail, table_state(table, id), table->words);
  trail_reverse(trail, table->words);
}

bool reach_trail(Space *space, Budget *budget, const Word *start, const Word *goal, size_t most_states,
                 Trail *trail) {
  StateTable table = table_new(space);
  ARRAY(StateId) parents = {0};
  Expansion expansion = {0};
  bool is_new;
  table_add(&table, start, &is_new);
  ARRAY_PUSH(&parents, STATE_NONE);
  StateId found = table_find(&table, goal);
  for (StateId id = 0; found == STATE_NONE && id < table.count && table.count < most_states; id++) {
    expansion_clear(&expansion);
    if (space->expand(space->context, table_state(&table, id), &expansion))
      add_successors(&table, &expansion);
    while (parents.count < table.count) ARRAY_PUSH(&parents, id);
    found = table_find(&table, goal);
    if (!budget_spend(budget, 1 + expansion.move_count)) break;
  }
  reach_trail_by_parents(&table, parents.items, found, trail);
  expansion_free(&expansion);
  ARRAY_FREE(&parents);
  table_free(&table);
  return found != STATE_NONE;
}
