/* Whether play can reach infinitely many sums from finitely many parts. It can just if some move on a cycle
   also splits off a part in which there is something to play: each round then adds one. Retrograde analysis
   of such a game would never end, so this looks at the parts, one by one, before it starts. */
#include "runtime/solve/games/retrograde.h"

#include "runtime/solve/graph/explorer.h"

Growth growth_new(const Space *space) {
  return (Growth){.table = table_new(space)};
}

void growth_free(Growth *growth) {
  table_free(&growth->table);
  ARRAY_FREE(&growth->playable);
}

static bool explore(Growth *growth, Explorer *explorer) {
  EXPLORE (explorer) {
    if (!explorer_expand(explorer)) return false;
    ARRAY_PUSH(&growth->playable, explorer->expansion.move_count || explorer->expansion.constant);
    explorer_follow_all(explorer);
  }
  return true;
}

/* The playable part that a move of `id` leaves beside one that leads back; STATE_NONE if it leaves no such
   two. No cycle passes through a state of an earlier question, since all that those lead to was there before.
 */
static StateId extra_part(const Growth *growth, const Explorer *explorer, const uint32_t *component_of,
                          StateId id, Parts parts) {
  StateId first = explorer->first, extra = STATE_NONE;
  bool returns = false;
  for (size_t i = parts.first; i < parts.end; i++) {
    StateId part =
        table_find(&growth->table, expansion_successor(&explorer->expansion, growth->table.words, i));
    INVARIANT(part != STATE_NONE);
    if (!returns && part >= first && component_of[part - first] == component_of[id - first])
      returns = true;
    else if (growth->playable.items[part])
      extra = part;
  }
  return returns ? extra : STATE_NONE;
}

static bool check_cycles(const Growth *growth, Explorer *explorer, const Components *components,
                         Word *extra) {
  const StateTable *table = &growth->table;
  Expansion *expansion = &explorer->expansion;
  for (StateId id = explorer->first; id < table->count; id++) {
    if (!components_is_cyclic(components, &explorer->graph->edges, components->of[id - explorer->first]))
      continue;
    if (!inquiry_expand(explorer->inquiry, table_state(table, id), expansion)) return false;
    for (size_t move = 0; move < expansion->move_count; move++) {
      StateId part = extra_part(growth, explorer, components->of, id, move_parts(expansion, move));
      if (part == STATE_NONE) continue;
      state_copy(extra, table_state(table, part), table->words);
      return inquiry_fail(explorer->inquiry, FAILURE_SOLVER, table_state(table, id));
    }
  }
  return true;
}

bool growth_rule_out(Growth *growth, Inquiry *inquiry, const Word *state, Word *extra) {
  if (table_find(&growth->table, state) != STATE_NONE) return true;
  StateGraph graph = {0};
  Explorer explorer = explorer_start(inquiry, &growth->table, state);
  explorer.graph = &graph;
  bool ok = explore(growth, &explorer);
  Components components = components_find(&graph.edges);
  ok = ok && check_cycles(growth, &explorer, &components, extra);
  components_free(&components);
  explorer_free(&explorer);
  graph_free(&graph);
  if (ok) return true;
  /* Drop the table: a later question would take its states for checked. */
  growth_free(growth);
  *growth = growth_new(inquiry->space);
  return false;
}
