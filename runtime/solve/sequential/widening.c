/* Widening search, which stops early even where positions split. It explores the states nearest to the start
   and solves them twice: once as if the frontier were infeasible, and once as if it were as good as the bound
   allows. Where the two agree, the value is certain. Until they agree at the start, it explores further. */
#include "runtime/solve/sequential/network.h"

enum { FIRST_WIDTH = 16, GROWTH = 4 };

static bool estimate_frontier(const Network *network, Search *search, Number *values) {
  bool ok = true;
  for (size_t id = network->endings.count; ok && id < network->table.count; id++)
    ok = search_estimate(search, table_state(&network->table, (StateId)id), true, &values[id]);
  return ok;
}

static bool keep_certain(const Network *network, Search *search, const Number *achieved,
                         const Number *hoped) {
  Solver *solver = search->solver;
  for (StateId id = 0; id < network->endings.count; id++) {
    const Word *state = table_state(&network->table, id);
    if (total_is_unbounded(&solver->space->objective, achieved[id])) continue;
    if (!search_check_bound(search, state, achieved[id])) return false;
    if (number_equal(achieved[id], hoped[id]))
      known_store(&solver->known, state, number_retain(achieved[id]));
  }
  return true;
}

static Progress judge(Search *search, Number achieved, Number hoped) {
  if (number_equal(achieved, hoped)) {
    search->value = number_retain(achieved);
    return PROGRESS_SOLVED;
  }
  search_prove(search, hoped);
  return search_exceeds_limit(search, hoped) ? PROGRESS_SOLVED : PROGRESS_UNFINISHED;
}

static Progress solve_explored(const Network *network, Search *search) {
  size_t count = network->table.count;
  Number *achieved = memory_zeroed(count, sizeof *achieved), *hoped = memory_zeroed(count, sizeof *hoped);
  bool ok = estimate_frontier(network, search, hoped) && network_relax(network, search, hoped, false) &&
            network_relax(network, search, achieved, true) && keep_certain(network, search, achieved, hoped);
  Progress progress = ok ? judge(search, achieved[0], hoped[0]) : PROGRESS_FAILED;
  number_free_array(achieved, count);
  number_free_array(hoped, count);
  return progress;
}

Progress widening(Search *search) {
  Network network;
  network_start(&network, search);
  search->effort.method = METHOD_WIDENING;
  Progress progress = PROGRESS_UNFINISHED;
  for (uint64_t width = FIRST_WIDTH; progress == PROGRESS_UNFINISHED; width *= GROWTH)
    progress =
        network_explore(&network, search, width, true) ? solve_explored(&network, search) : PROGRESS_FAILED;
  network_free(&network);
  return progress;
}
