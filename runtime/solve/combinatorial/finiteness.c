/* Whether play can reach infinitely many sums from finitely many parts. It can just if some move on a cycle
   also splits off a part in which there is something to play: each round then adds one. Retrograde analysis
   of such a game would never end, so this looks at the parts, one by one, before it starts. */
#include "runtime/solve/combinatorial/games.h"

#include "runtime/solve/graph/explorer.h"

void finiteness_free(FinitenessCheck *check) {
  table_free(&check->table);
  ARRAY_FREE(&check->playable);
}

static bool explore(FinitenessCheck *check, Explorer *explorer) {
  EXPLORE (explorer) {
    if (!explorer_expand(explorer)) return false;
    ARRAY_PUSH(&check->playable, explorer->expansion.move_count || explorer->expansion.constant);
    explorer_follow_all(explorer);
  }
  return true;
}

/* The playable part that a move of `id` leaves beside one that leads back; STATE_NONE if it leaves no such
   two. No cycle passes through a state of an earlier question, since all that those lead to was there before.
 */
static StateId extra_part(const FinitenessCheck *check, const Explorer *explorer,
                          const uint32_t *component_of, StateId id, Parts parts) {
  StateId first = explorer->first, extra = STATE_NONE;
  bool returns = false;
  for (size_t i = parts.first; i < parts.end; i++) {
    StateId part =
        table_find(&check->table, expansion_successor(&explorer->expansion, check->table.words, i));
    INVARIANT(part != STATE_NONE);
    if (!returns && part >= first && component_of[part - first] == component_of[id - first])
      returns = true;
    else if (check->playable.items[part])
      extra = part;
  }
  return returns ? extra : STATE_NONE;
}

static bool check_cycles(const FinitenessCheck *check, Explorer *explorer, const Components *components) {
  const StateTable *table = &check->table;
  Expansion *expansion = &explorer->expansion;
  for (StateId id = explorer->first; id < table->count; id++) {
    if (!components_is_cyclic(components, &explorer->graph->edges, components->of[id - explorer->first]))
      continue;
    if (!solve_expand(explorer->context, table_key(table, id), expansion)) return false;
    for (size_t move = 0; move < expansion->move_count; move++) {
      StateId part = extra_part(check, explorer, components->of, id, move_parts(expansion, move));
      if (part == STATE_NONE) continue;
      solve_fault(explorer->context, FAULT_GROWTH, table_key(table, id));
      state_list_add(&explorer->context->culprit, table_key(table, part), table->words);
      return false;
    }
  }
  return true;
}

bool finiteness_check(FinitenessCheck *check, SolveContext *context, const Word *state) {
  if (!check->table.words) check->table = table_new(context->space);
  if (table_find(&check->table, state) != STATE_NONE) return true;
  StateGraph graph = {0};
  Explorer explorer = explorer_start(context, &check->table, state);
  explorer.graph = &graph;
  bool ok = explore(check, &explorer);
  Components components = components_find(&graph.edges);
  ok = ok && check_cycles(check, &explorer, &components);
  components_free(&components);
  explorer_free(&explorer);
  graph_free(&graph);
  /* On an error, drop the table: a later question would take its states for checked. */
  if (!ok) finiteness_free(check);
  return ok;
}
