#include "runtime/solve/paths/solver.h"

#include "runtime/solve/paths/search.h"

Solver *solver_new(Space *space, Space *plain, Number floor, Method method) {
  floor = method_floor(space, floor);
  Solver *solver = memory_new(1, sizeof *solver);
  *solver =
      (Solver){.space = space,
               .plain = plain ? plain : space,
               .floor = number_retain(floor),
               .never_negative = space->objective.total == TOTAL_SUM && number_equal(floor, NUMBER_ZERO),
               .method = method,
               .dp = dp_new(space),
               .learned = learned_new(space),
               .starts = table_new(space)};
  return solver;
}

void solver_free(Solver *solver) {
  if (!solver) return;
  dp_free(&solver->dp);
  learned_free(&solver->learned);
  table_free(&solver->starts);
  ARRAY_FREE(&solver->stats_by_start);
  ARRAY_FREE(&solver->cycle_moves);
  number_release(solver->floor);
  number_release(solver->claimed);
  number_release(solver->achieved);
  free(solver);
}

void solver_forget_error(const Solver *solver) {
  if (solver->forget_error) solver->forget_error(solver->forget_context);
}

bool solver_fail(Solver *solver, SolveContext *context, PathFault fault, const Word *culprit) {
  solver->fault = fault;
  return solve_fail(context, FAILURE_SOLVER, culprit);
}

bool solver_expand_plain(Solver *solver, SolveContext *context, const Word *state, Expansion *expansion) {
  context->space = solver->plain;
  bool ok = solve_expand(context, state, expansion);
  context->space = solver->space;
  return ok;
}

static void record_stats(Solver *solver, const PathSearch *search) {
  bool is_new;
  solver->stats = search->stats;
  solver->searched += search->stats.states;
  table_add(&solver->starts, search->start, &is_new);
  if (is_new) ARRAY_PUSH(&solver->stats_by_start, search->stats);
}

static void recall_stats(Solver *solver, const Word *start) {
  StateId id = table_find(&solver->starts, start);
  if (id != STATE_NONE) solver->stats = solver->stats_by_start.items[id];
}

static bool look_up_or_search(PathSearch *search, bool is_question) {
  Solver *solver = search->solver;
  DpCell cell = dp_find(&solver->dp, search->start);
  if (dp_has_value(cell)) {
    search->value = number_retain(dp_value(&solver->dp, cell));
    if (is_question) recall_stats(solver, search->start);
    return true;
  }
  bool ok = search_run(search, is_question);
  solver->may_cycle |= search->stats.method != METHOD_BACKWARD_INDUCTION;
  if (is_question) record_stats(solver, search);
  search->context->states += search->stats.states;
  if (!search->context->method) search->context->method = method_title(search->stats.method);
  return ok;
}

static bool find_value(PathSearch search, bool is_question, Number *value) {
  Space *space = search.solver->space;
  Word *reduced = NULL;
  bool ok = true;
  if (space->reduce) {
    reduced = memory_copy(search.start, space->words, sizeof *reduced);
    ok = space->reduce(space->context, reduced) || solve_fail(search.context, FAILURE_MODEL, search.start);
    search.start = reduced;
  }
  ok = ok && look_up_or_search(&search, is_question);
  if (!ok) number_replace(&search.value, NUMBER_NONE);
  *value = search.value;
  free(reduced);
  return ok;
}

bool solver_value(Solver *solver, SolveContext *context, const Word *state, Number *value) {
  bool ok = find_value((PathSearch){.solver = solver, .context = context, .start = state}, true, value);

  if (!total_is_unbounded(&solver->space->objective, *value)) return ok;
  *value = NUMBER_NONE;
  return solver_fail(solver, context, PATH_FAULT_IMPROVING_CYCLE, context->cycle.items);
}

bool solver_value_within(Solver *solver, SolveContext *context, const Word *state, Number limit,
                         Number *value) {
  PathSearch search = {.solver = solver, .context = context, .start = state, .limit = limit};
  bool ok = find_value(search, false, value);
  if (ok) context->cycle.count = 0;
  return ok;
}
