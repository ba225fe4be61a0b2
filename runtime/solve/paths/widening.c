/* Widening search, which stops early even where positions split. It explores the states nearest to the start
   and solves them twice: once as if the frontier were infeasible, and once as if it were as good as the bound
   allows. Where the two agree, the value is certain. Until they agree at the start, it explores further. */
#include "runtime/solve/paths/search.h"

enum { FIRST_WIDTH = 16, WIDTH_FACTOR = 4 };

static bool estimate_frontier(const Network *network, PathSearch *search, Number *values) {
  bool ok = true;
  for (size_t id = network->endings.count; ok && id < network->table.count; id++)
    ok = search_estimate(search, table_key(&network->table, (StateId)id), true, &values[id]);
  return ok;
}

static bool keep_certain(const Network *network, PathSearch *search, const Number *achieved,
                         const Number *optimistic) {
  PathSolver *solver = search->solver;
  for (StateId id = 0; id < network->endings.count; id++) {
    const Word *state = table_key(&network->table, id);
    if (total_is_unbounded(&solver->space->objective, achieved[id])) continue;
    if (!search_check_bound(search, state, achieved[id])) return false;
    if (number_equal(achieved[id], optimistic[id])) dp_store(&solver->dp, state, number_retain(achieved[id]));
  }
  return true;
}

static SearchStatus judge(PathSearch *search, Number achieved, Number optimistic) {
  if (number_equal(achieved, optimistic)) {
    result_settle(&search->result, number_retain(achieved));
    return SEARCH_SOLVED;
  }
  search_prove(search, optimistic);
  return search_exceeds_limit(search, optimistic) ? SEARCH_SOLVED : SEARCH_UNFINISHED;
}

static SearchStatus solve_explored(const Network *network, PathSearch *search) {
  size_t count = network->table.count;
  Number *achieved = memory_zeroed(count, sizeof *achieved),
         *optimistic = memory_zeroed(count, sizeof *optimistic);
  bool ok =
      estimate_frontier(network, search, optimistic) && network_relax(network, search, optimistic, false) &&
      network_relax(network, search, achieved, true) && keep_certain(network, search, achieved, optimistic);
  SearchStatus status = ok ? judge(search, achieved[0], optimistic[0]) : SEARCH_FAILED;
  number_free_array(achieved, count);
  number_free_array(optimistic, count);
  return status;
}

SearchStatus widening(PathSearch *search) {
  Network network;
  network_start(&network, search);
  SearchStatus status = SEARCH_UNFINISHED;
  for (uint64_t width = FIRST_WIDTH; status == SEARCH_UNFINISHED; width *= WIDTH_FACTOR)
    status =
        network_explore(&network, search, width, true) ? solve_explored(&network, search) : SEARCH_FAILED;
  network_free(&network);
  return status;
}
