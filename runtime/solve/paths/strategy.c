/* Which method solves a space. Where that depends on what the states turn out to be like, one method is given
   a share of work and hands over to another. Shares are counted in states, never in time, so the choice is
   the same on every run. */
#include "runtime/solve/paths/search.h"

enum {
  TRIAL_STATES = 1 << 12,        /* so few that it hardly matters if the work is thrown away */
  FIRST_A_STAR_SHARE = 1 << 14,  /* states */
  IDA_STAR_SHARE = 1 << 10,      /* expansions for each state that A* may store */
  FIRST_IDA_STAR_SHARE = 1 << 4, /* states, when it is asked for by name */
  BYTES_PER_STATE = 128,
  MANY_STARTS = 8,
  MOST_AT_ONCE = 1 << 21, /* states */
};

static bool has_fewer_states(const Space *space, unsigned bits) {
  return space->key_count && space->key_count >> bits == 0;
}

SearchStatus best_first(PathSearch *search) {
  BestFirst *self = best_first_new(search, search->result.method);
  SearchStatus status = best_first_run(self, search->most_states);
  best_first_free(self);
  return status;
}

/* IDA* is much faster for each state and needs no memory, but where many ways lead to the same states it
   takes for ever, and only A* can see that. So the two take turns, as long as A* finds the states
   tree-like. */
static SearchStatus a_star_or_ida_star(PathSearch *search) {
  const Space *space = search->solver->space;
  if (!space->unit_steps || has_fewer_states(space, 32))
    return search_by(search, METHOD_A_STAR, SEARCH_NO_CAP);
  BestFirst *a_star = best_first_new(search, METHOD_A_STAR);
  IdaStar *ida = ida_star_new(search);
  SearchStatus status = SEARCH_UNFINISHED;
  for (uint64_t share = FIRST_A_STAR_SHARE; status == SEARCH_UNFINISHED; share *= 2) {
    status = best_first_run(a_star, share);
    if (status != SEARCH_UNFINISHED || !best_first_sees_a_tree(a_star)) continue;
    bool a_star_can_go_on = budget_make_room(search->context->budget, 2 * share * BYTES_PER_STATE);
    status = ida_star_run(ida, a_star_can_go_on ? share * IDA_STAR_SHARE : SEARCH_NO_CAP);
  }
  ida_star_free(ida);
  best_first_free(a_star);
  return status;
}

/* Alone, IDA* would go round the cycles of an infeasible model for ever. So A* gets a small share of the
 * work, and proves infeasibility if it runs out of states first. */
SearchStatus ida_star(PathSearch *search) {
  IdaStar *ida = ida_star_new(search);
  BestFirst *a_star = best_first_new(search, METHOD_A_STAR);
  SearchStatus status = SEARCH_UNFINISHED;
  for (uint64_t share = FIRST_IDA_STAR_SHARE; status == SEARCH_UNFINISHED; share *= 2) {
    status = ida_star_run(ida, share * IDA_STAR_SHARE);
    if (status == SEARCH_UNFINISHED) status = best_first_run(a_star, share);
  }
  best_first_free(a_star);
  ida_star_free(ida);
  return status;
}

/* Runs an exhaustive method, and drops an error of the model that it meets, so that a method that stops early
   can take over: the error may lie in a state that it never needs. */
static SearchStatus attempt(PathSearch *search, Method method, uint64_t most_states) {
  SearchStatus status = search_by(search, method, most_states);
  if (status != SEARCH_FAILED || search->context->failure != FAILURE_MODEL) return status;
  solve_forget_error(search->context);
  return SEARCH_CYCLE;
}

static bool is_over(SearchStatus status) {
  return status == SEARCH_SOLVED || status == SEARCH_FAILED;
}

/* Backward induction is several times faster for each state, but Dijkstra's algorithm may need only a few. */
static SearchStatus dijkstra_or_backward_induction(PathSearch *search) {
  const PathSolver *solver = search->solver;
  if (solver->space->finite && !solver->may_cycle) {
    SearchStatus status = attempt(search, METHOD_BACKWARD_INDUCTION, TRIAL_STATES);
    if (status == SEARCH_UNFINISHED && has_fewer_states(solver->space, 28)) {
      Result so_far = search->result;
      status = search_by(search, METHOD_DIJKSTRA, TRIAL_STATES);
      if (is_over(status)) return status;
      search->result = so_far;
      status = attempt(search, METHOD_BACKWARD_INDUCTION, SEARCH_NO_CAP);
    }
    if (is_over(status)) return status;
  }
  return search_by(search, METHOD_DIJKSTRA, SEARCH_NO_CAP);
}

/* Dijkstra's algorithm is right for the largest amount too, but it learns little about the states along the
   plan, so that each needs a search of its own. Few states are better solved all at once. */
static SearchStatus least_largest(PathSearch *search) {
  if (!has_fewer_states(search->solver->space, 20)) return dijkstra_or_backward_induction(search);
  SearchStatus status = attempt(search, METHOD_BACKWARD_INDUCTION, SEARCH_NO_CAP);
  if (!is_over(status)) status = attempt(search, METHOD_BELLMAN_FORD, SEARCH_NO_CAP);
  return is_over(status) ? status : search_by(search, METHOD_DIJKSTRA, SEARCH_NO_CAP);
}

static SearchStatus with_splits(PathSearch *search) {
  const PathSolver *solver = search->solver;
  if (solver->space->bound) return search_by(search, METHOD_WIDENING, SEARCH_NO_CAP);
  if (solver->space->finite || !solver->never_negative)
    return search_by(search, METHOD_BACKWARD_INDUCTION, SEARCH_NO_CAP);
  SearchStatus status =
      solver->may_cycle ? SEARCH_CYCLE : attempt(search, METHOD_BACKWARD_INDUCTION, TRIAL_STATES);
  return is_over(status) ? status : search_by(search, METHOD_WIDENING, SEARCH_NO_CAP);
}

/* With a floor, widening can cope with infinitely many states. But first see if they are few enough to solve
 * all. */
static SearchStatus all_or_widening(PathSearch *search) {
  const PathSolver *solver = search->solver;
  if (solver->space->finite || number_is_none(solver->floor))
    return search_by(search, METHOD_BACKWARD_INDUCTION, SEARCH_NO_CAP);
  if (solver->stats.method == METHOD_WIDENING) return search_by(search, METHOD_WIDENING, SEARCH_NO_CAP);
  SearchStatus status = search_by(search, METHOD_BACKWARD_INDUCTION, TRIAL_STATES);
  if (status == SEARCH_CYCLE) status = search_by(search, METHOD_BELLMAN_FORD, TRIAL_STATES);
  return is_over(status) ? status : search_by(search, METHOD_WIDENING, SEARCH_NO_CAP);
}

SearchStatus search_without_dominance(PathSearch *search) {
  const Space *space = search->solver->space;
  if (space->may_split) return with_splits(search);
  if (space->bound) return a_star_or_ida_star(search);
  if (space->unit_steps) return search_by(search, METHOD_BREADTH_FIRST, SEARCH_NO_CAP);
  if (search->solver->never_negative) return dijkstra_or_backward_induction(search);
  if (space->objective.total == TOTAL_MAX) return least_largest(search);
  return all_or_widening(search);
}

SearchStatus search_automatically(PathSearch *search) {
  if (search->solver->space->preference.count) return search_by(search, METHOD_DOMINANCE, SEARCH_NO_CAP);
  return search_without_dominance(search);
}

/* When questions come for one start after another, solving all states at once may be cheaper than a search
   for each. It is tried with as much work as the searches have taken so far, whenever that has doubled. */
static SearchStatus try_all_at_once(PathSearch *search) {
  PathSolver *solver = search->solver;
  uint64_t allowed = solver->searched < MOST_AT_ONCE ? solver->searched : MOST_AT_ONCE;
  if (solver->method != METHOD_AUTOMATIC || !solver->may_cycle || solver->starts.count < MANY_STARTS ||
      allowed < TRIAL_STATES || allowed < 2 * solver->found_too_few)
    return SEARCH_UNFINISHED;
  SearchStatus status = attempt(search, METHOD_BELLMAN_FORD, allowed);
  if (!is_over(status)) solver->found_too_few = allowed;
  return status;
}

bool search_run(PathSearch *search) {
  SearchStatus status = search->is_question ? try_all_at_once(search) : SEARCH_UNFINISHED;
  if (!is_over(status)) status = search_by(search, search->solver->method, SEARCH_NO_CAP);
  if (status == SEARCH_CYCLE) status = search_by(search, METHOD_BELLMAN_FORD, SEARCH_NO_CAP);
  if (status == SEARCH_FAILED && !search->context->failure && search_gap_is_closed(search))
    return search_conclude_with_incumbent(search);
  return status == SEARCH_SOLVED;
}
