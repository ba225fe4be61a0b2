#include "runtime/solve/paths/search.h"

#include "runtime/solve/paths/anytime.h"

static bool fail_with_wrong_bound(PathSearch *search, const Word *state, Number claimed, Number achieved) {
  number_replace(&search->context->claimed, number_retain(claimed));
  number_replace(&search->context->achieved, number_retain(achieved));
  return solve_fault(search->context, FAULT_WRONG_BOUND, state);
}

/* The commonest wrong bound is a `min` of nothing, which calls the goal itself hopeless. A look at the first
   few hopeless states finds that, where the answer would otherwise be "infeasible". */
bool search_check_hopeless(PathSearch *search, const Word *state) {
  enum { MOST_CHECKED = 1000 };
  const Space *space = search->solver->space;
  if (search->solver->hopeless_checked == MOST_CHECKED) return true;
  search->solver->hopeless_checked++;
  Expansion expansion = {0};
  expansion_clear(&expansion);
  bool expanded = space->expand(space->context, state, &expansion);
  if (!expanded) solve_forget_error(search->context);
  Number ending = expanded ? total_of_ending(&space->objective, &expansion) : NUMBER_NONE;
  bool ok = number_is_none(ending) || fail_with_wrong_bound(search, state, NUMBER_INFINITY, ending);
  expansion_free(&expansion);
  return ok && solve_spend(search->context, 1);
}

bool search_check_bound(PathSearch *search, const Word *state, Number achieved) {
  const Space *space = search->solver->space;
  if (!space->bound || !method_uses_bound(search->result.method) || number_is_none(achieved)) return true;
  Number bound;
  if (!space->bound(space->context, state, &bound)) return solve_fail(search->context, FAILURE_MODEL, state);
  bool ok = !number_less(achieved, bound) || fail_with_wrong_bound(search, state, bound, achieved);
  number_release(bound);
  return ok;
}

/* The best total from an expanded state on the path. `next` is NULL for the last one. */
static Number total_through(const Space *space, const Expansion *expansion, const Word *next, Number rest,
                            uint32_t *chosen) {
  const Objective *objective = &space->objective;
  Number best = number_retain(total_of_ending(objective, expansion));
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    Transition step = transition_at(space, expansion, move);
    bool on_path = next ? step.part_count && words_equal(step.parts, next, space->words) : !step.part_count;
    if (on_path &&
        total_improve(objective, &best, total_join(objective, step.amount, next ? rest : objective->empty)))
      *chosen = move;
  }
  return best;
}

/* Works back along the path, and gives the total and the move from each of its states. */
static bool retrace(PathSearch *search, const StateList *path, Number *totals, uint32_t *moves) {
  PathSolver *solver = search->solver;
  size_t words = solver->space->words, length = path->count / words;
  Expansion expansion = {0};
  bool ok = true;
  for (size_t i = length; ok && i--;) {
    const Word *state = path->items + i * words, *next = i + 1 < length ? state + words : NULL;
    DpCell cell = next ? DP_UNKNOWN : dp_find(&solver->dp, state);
    if (dp_has_value(cell)) {
      totals[i] = number_retain(dp_value(&solver->dp, cell));
      continue;
    }
    ok = solve_expand(search->context, state, &expansion);
    if (ok) totals[i] = total_through(solver->space, &expansion, next, totals[i + 1], &moves[i]);
    ok = ok && search_check_bound(search, state, totals[i]);
  }
  expansion_free(&expansion);
  return ok;
}

bool search_conclude(PathSearch *search, const StateList *path, bool is_first) {
  PathSolver *solver = search->solver;
  size_t words = solver->space->words, length = path->count / words;
  if (search->anytime) anytime_leave_search(search->anytime);
  if (!length && number_is_none(search->limit)) dp_store(&solver->dp, search->start, NUMBER_NONE);
  if (!length) return true;
  Number *totals = memory_zeroed(length + 1, sizeof *totals);
  uint32_t *moves = memory_zeroed(length, sizeof *moves);
  bool ok = retrace(search, path, totals, moves);
  /* Only in a sum is every tail of an optimal plan optimal. */
  size_t optimal = solver->space->objective.total == TOTAL_SUM ? length : 1;
  for (size_t i = 0; ok && i < optimal; i++) {
    const Word *state = path->items + i * words;
    dp_store(&solver->dp, state, number_retain(totals[i]));
    if (is_first && moves[i] && !solver->space->reduce)
      learned_set_first_move(&solver->learned, state, moves[i]);
  }
  INVARIANT(!ok || !number_is_none(totals[0]));
  if (ok) search_achieve(search, totals[0], path);
  result_settle(&search->result, number_retain(totals[0]));
  number_free_array(totals, length + 1);
  free(moves);
  return ok;
}

void search_learn(PathSearch *search, ClosedList closed) {
  if (!number_is_none(result_total(&search->result)))
    closed.of_start.floor = number_retain(result_total(&search->result));
  else if (number_is_none(search->limit))
    closed.of_start.floor = NUMBER_INFINITY;
  else
    closed.of_start = (LearnedBound){.floor = number_retain(search->limit), .strict = true};
  closed_list_free(&search->solver->learned.latest);
  search->solver->learned.latest = closed;
}

void search_prove(PathSearch *search, Number floor) {
  Number *proven = &search->context->lower;
  if (!search->anytime || number_is_none(floor) || number_is_infinite(floor)) return;
  if (number_is_none(*proven) || number_less(*proven, floor)) number_replace(proven, number_retain(floor));
}

void search_achieve(PathSearch *search, Number total, const StateList *path) {
  if (search->anytime) anytime_offer(search->anytime, total, path);
}

bool search_gap_is_closed(const PathSearch *search) {
  Number incumbent = search_incumbent(search), proven = search->context->lower;
  return !number_is_none(incumbent) && !number_is_none(proven) && !number_less(proven, incumbent);
}

bool search_conclude_with_incumbent(PathSearch *search) {
  StateList path = {0};
  state_list_add(&path, search->anytime->path.items, search->anytime->path.count);
  bool ok = search_conclude(search, &path, false);
  ARRAY_FREE(&path);
  return ok;
}

void dfs_path(const DfsStack *stack, size_t words, StateList *path) {
  path->count = 0;
  for (size_t i = 0; i < stack->depth; i++) state_list_add(path, stack->levels.items[i].state, words);
}

void dfs_free(DfsStack *stack) {
  ARRAY_EACH (level, &stack->levels) {
    number_release(level->total);
    expansion_free(&level->expansion);
  }
  ARRAY_FREE(&stack->levels);
}
