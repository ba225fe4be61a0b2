/* Which method solves a space. Where that depends on what the states turn out to be like, one method is given
   a share of work and hands over to another. Shares are counted in states, never in time, so the choice is
   the same on every run. */
#include "runtime/solve/sequential/search.h"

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

static Progress best_first(Search *search, Method method, uint64_t most_states) {
  BestFirst *best_first = best_first_new(search, method);
  Progress progress = best_first_run(best_first, most_states);
  best_first_free(best_first);
  return progress;
}

/* Once there are lessons, the same search goes faster with them for a bound. */
static Progress fewest_steps(Search *search) {
  if (search->solver->may_cycle) return best_first(search, METHOD_BREADTH_FIRST, SEARCH_NO_CAP);
  return breadth_first(search);
}

/* IDA* is much faster for each state and needs no memory, but where many ways lead to the same states it
   takes for ever, and only A* can see that. So the two take turns, as long as A* finds the states
   tree-like. */
static Progress a_star_or_ida_star(Search *search) {
  const Space *space = search->solver->space;
  if (!space->unit_steps || has_fewer_states(space, 32))
    return best_first(search, METHOD_A_STAR, SEARCH_NO_CAP);
  BestFirst *a_star = best_first_new(search, METHOD_A_STAR);
  IdaStar *ida = ida_star_new(search);
  Progress progress = PROGRESS_UNFINISHED;
  for (uint64_t share = FIRST_A_STAR_SHARE; progress == PROGRESS_UNFINISHED; share *= 2) {
    progress = best_first_run(a_star, share);
    if (progress != PROGRESS_UNFINISHED || !best_first_sees_a_tree(a_star)) continue;
    bool a_star_can_go_on = budget_make_room(search->inquiry->budget, 2 * share * BYTES_PER_STATE);
    progress = ida_star_run(ida, a_star_can_go_on ? share * IDA_STAR_SHARE : SEARCH_NO_CAP);
  }
  ida_star_free(ida);
  best_first_free(a_star);
  return progress;
}

/* Left to itself, IDA* would go round the cycles of an infeasible model for ever. A* gets a small share, and
   so has the last word if it runs out of states first. */
static Progress ida_star(Search *search) {
  IdaStar *ida = ida_star_new(search);
  BestFirst *a_star = best_first_new(search, METHOD_A_STAR);
  Progress progress = PROGRESS_UNFINISHED;
  for (uint64_t share = FIRST_IDA_STAR_SHARE; progress == PROGRESS_UNFINISHED; share *= 2) {
    progress = ida_star_run(ida, share * IDA_STAR_SHARE);
    if (progress == PROGRESS_UNFINISHED) progress = best_first_run(a_star, share);
  }
  best_first_free(a_star);
  ida_star_free(ida);
  return progress;
}

/* For a method that explores everything, when one that stops early stands behind it. An error in the model
   may lie in a state that the other never needs, so it is left for that one to find. */
static Progress forgive(Search *search, Progress progress) {
  if (progress != PROGRESS_FAILED || search->inquiry->failure != FAILURE_MODEL) return progress;
  search->inquiry->failure = FAILURE_NONE;
  solver_forget_error(search->solver);
  return PROGRESS_CYCLE;
}

static Progress try_backward_induction(Search *search, uint64_t most_states) {
  return forgive(search, backward_induction(search, most_states));
}

static bool is_over(Progress progress) {
  return progress == PROGRESS_SOLVED || progress == PROGRESS_FAILED;
}

/* Backward induction is several times faster for each state, but Dijkstra's algorithm may need only a few. */
static Progress dijkstra_or_backward_induction(Search *search) {
  const Solver *solver = search->solver;
  if (solver->space->finite && !solver->may_cycle) {
    Progress progress = try_backward_induction(search, TRIAL_STATES);
    if (progress == PROGRESS_UNFINISHED && has_fewer_states(solver->space, 28)) {
      Effort so_far = search->effort;
      progress = best_first(search, METHOD_DIJKSTRA, TRIAL_STATES);
      if (is_over(progress)) return progress;
      search->effort = so_far;
      progress = try_backward_induction(search, SEARCH_NO_CAP);
    }
    if (is_over(progress)) return progress;
  }
  return best_first(search, METHOD_DIJKSTRA, SEARCH_NO_CAP);
}

/* Dijkstra's algorithm is right for the largest amount too, but it learns little about the states along the
   plan, so that each needs a search of its own. Few states are better solved all at once. */
static Progress least_largest(Search *search) {
  if (!has_fewer_states(search->solver->space, 20)) return dijkstra_or_backward_induction(search);
  Progress progress = try_backward_induction(search, SEARCH_NO_CAP);
  if (!is_over(progress)) progress = forgive(search, bellman_ford(search, SEARCH_NO_CAP));
  return is_over(progress) ? progress : best_first(search, METHOD_DIJKSTRA, SEARCH_NO_CAP);
}

static Progress with_splits(Search *search) {
  const Solver *solver = search->solver;
  if (solver->space->bound) return widening(search);
  if (solver->space->finite || !solver->never_negative) return backward_induction(search, SEARCH_NO_CAP);
  Progress progress = solver->may_cycle ? PROGRESS_CYCLE : try_backward_induction(search, TRIAL_STATES);
  return is_over(progress) ? progress : widening(search);
}

/* With a floor, the states may be infinitely many. If they turn out to be few, all are solved. */
static Progress all_or_widening(Search *search) {
  const Solver *solver = search->solver;
  if (solver->space->finite || number_is_none(solver->floor))
    return backward_induction(search, SEARCH_NO_CAP);
  if (solver->effort.method == METHOD_WIDENING) return widening(search);
  Progress progress = backward_induction(search, TRIAL_STATES);
  if (progress == PROGRESS_CYCLE) progress = bellman_ford(search, TRIAL_STATES);
  return is_over(progress) ? progress : widening(search);
}

static Progress automatically(Search *search) {
  const Space *space = search->solver->space;
  if (space->may_split) return with_splits(search);
  if (space->bound) return a_star_or_ida_star(search);
  if (space->unit_steps) return fewest_steps(search);
  if (search->solver->never_negative) return dijkstra_or_backward_induction(search);
  if (space->objective.total == TOTAL_MAX) return least_largest(search);
  return all_or_widening(search);
}

static Progress by_method(Search *search) {
  Method method = search->solver->method;
  switch (method) {
  case METHOD_BACKWARD_INDUCTION: return backward_induction(search, SEARCH_NO_CAP);
  case METHOD_BREADTH_FIRST: return fewest_steps(search);
  case METHOD_DIJKSTRA:
  case METHOD_A_STAR: return best_first(search, method, SEARCH_NO_CAP);
  case METHOD_BELLMAN_FORD: return bellman_ford(search, SEARCH_NO_CAP);
  case METHOD_IDA_STAR: return ida_star(search);
  case METHOD_BRANCH_AND_BOUND: return branch_and_bound(search);
  case METHOD_WIDENING: return widening(search);
  default: return automatically(search);
  }
}

/* When questions come for one start after another, solving all states at once may be cheaper than a search
   for each. It is tried with as much work as the searches have taken so far, whenever that has doubled. */
static Progress try_all_at_once(Search *search) {
  Solver *solver = search->solver;
  uint64_t allowed = solver->searched < MOST_AT_ONCE ? solver->searched : MOST_AT_ONCE;
  if (solver->method != METHOD_AUTOMATIC || !solver->may_cycle || solver->starts.count < MANY_STARTS ||
      allowed < TRIAL_STATES || allowed < 2 * solver->found_too_few)
    return PROGRESS_UNFINISHED;
  Progress progress = forgive(search, bellman_ford(search, allowed));
  if (!is_over(progress)) solver->found_too_few = allowed;
  return progress;
}

bool search_run(Search *search, bool is_question) {
  Progress progress = is_question ? try_all_at_once(search) : PROGRESS_UNFINISHED;
  if (!is_over(progress)) progress = by_method(search);
  if (progress == PROGRESS_CYCLE) progress = bellman_ford(search, SEARCH_NO_CAP);
  return progress == PROGRESS_SOLVED;
}
