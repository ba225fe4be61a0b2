#include "runtime/solve/paths/search.h"

enum { ARCS_PER_STATE = 8 };

void network_start(Network *network, const PathSearch *search) {
  *network = (Network){.table = table_new(search->solver->space)};
  network->explorer = explorer_start(search->context, &network->table, search->start);
  network->explorer.graph = &network->graph;
}

void network_free(Network *network) {
  ARRAY_EACH (arc, &network->arcs) number_release(arc->total);
  ARRAY_FREE(&network->arcs);
  totals_free(&network->endings);
  explorer_free(&network->explorer);
  graph_free(&network->graph);
  table_free(&network->table);
}

static bool explore_state(Network *network, PathSearch *search, bool use_bound, Number *ending) {
  const PathSolver *solver = search->solver;
  const Objective *objective = &solver->space->objective;
  Explorer *explorer = &network->explorer;
  DpCell cell = dp_find(&solver->dp, explorer_state(explorer));
  if (dp_has_value(cell)) {
    *ending = number_retain(dp_value(&solver->dp, cell));
    return true;
  }
  Number estimate;
  if (!search_estimate(search, explorer_state(explorer), use_bound, &estimate)) return false;
  if (number_is_none(estimate)) return true;
  number_release(estimate);
  if (!explorer_expand(explorer)) return false;
  *ending = number_retain(total_of_ending(objective, &explorer->expansion));
  for (uint32_t move = 0; move < explorer->expansion.move_count; move++) {
    Number total = transition_total(objective, transition_at(solver->space, &explorer->expansion, move));
    if (number_is_none(total)) continue;
    ARRAY_PUSH(&network->arcs, {total, move});
    explorer_follow_move(explorer, move);
  }
  return true;
}

bool network_explore(Network *network, PathSearch *search, uint64_t most_states, bool use_bound) {
  bool ok = true;
  EXPLORE (&network->explorer) {
    if (!ok || network->endings.count >= most_states || network->arcs.count / ARCS_PER_STATE >= most_states)
      break;
    ARRAY_PUSH(&network->endings, NUMBER_NONE);
    ok = explore_state(network, search, use_bound, &ARRAY_LAST(&network->endings));
  }
  search->result.state_count = network->table.count;
  return ok;
}
