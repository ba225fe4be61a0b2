#include "runtime/solve/paths/solver.h"

#include "runtime/solve/paths/anytime.h"
#include "runtime/solve/paths/plan.h"
#include "runtime/solve/paths/search.h"

PathSolver *path_solver_new(Space *space, Space *plain, Number floor, Method method) {
  floor = method_floor(space, floor);
  PathSolver solver = {.space = space,
                       .plain = plain ? plain : space,
                       .floor = number_retain(floor),
                       .never_negative =
                           space->objective.total == TOTAL_SUM && number_equal(floor, NUMBER_ZERO),
                       .method = method,
                       .dp = dp_new(space),
                       .learned = {.table = table_new(space)},
                       .starts = table_new(space)};
  return memory_copy(&solver, 1, sizeof solver);
}

void path_solver_forget_labels(PathSolver *solver) {
  if (solver->labels) labels_free(solver->labels);
  free(solver->labels);
  solver->labels = NULL;
  number_replace(&solver->labels_value, NUMBER_NONE);
}

void path_solver_free(PathSolver *solver) {
  if (!solver) return;
  path_solver_forget_labels(solver);
  ARRAY_FREE(&solver->optimal_path);
  dp_free(&solver->dp);
  learned_free(&solver->learned);
  table_free(&solver->starts);
  ARRAY_FREE(&solver->stats_by_start);
  number_release(solver->floor);
  free(solver);
}

bool path_expand_plain(PathSolver *solver, SolveContext *context, const Word *state, Expansion *expansion) {
  context->space = solver->plain;
  bool ok = solve_expand(context, state, expansion);
  context->space = solver->space;
  return ok;
}

static void record_stats(PathSolver *solver, const PathSearch *search) {
  bool is_new;
  solver->stats = (SearchStats){search->result.method, search->result.state_count};
  solver->searched += search->result.state_count;
  table_add(&solver->starts, search->start, &is_new);
  if (is_new) ARRAY_PUSH(&solver->stats_by_start, solver->stats);
}

static bool look_up_or_search(PathSearch *search) {
  bool is_question = search->is_question;
  PathSolver *solver = search->solver;
  DpCell cell = dp_find(&solver->dp, search->start);
  if (dp_has_value(cell)) {
    result_settle(&search->result, number_retain(dp_value(&solver->dp, cell)));
    StateId id = is_question ? table_find(&solver->starts, search->start) : STATE_NONE;
    if (id != STATE_NONE) solver->stats = solver->stats_by_start.items[id];
    return true;
  }
  if (search->anytime) search->anytime->search = search;
  bool ok = search_run(search);
  if (search->anytime) anytime_leave_search(search->anytime);
  solver->may_cycle |= search->result.method != METHOD_BACKWARD_INDUCTION;
  if (is_question) record_stats(solver, search);
  search->context->states += search->result.state_count;
  if (!search->context->method) search->context->method = search->result.method;
  return ok;
}

static bool find_value(PathSearch *search, Number *value) {
  Space *space = search->solver->space;
  Word reduced[space->words];
  bool ok = true;
  if (space->reduce) {
    words_copy(reduced, search->start, space->words);
    ok = space->reduce(space->context, reduced) || solve_fail(search->context, FAILURE_MODEL, search->start);
    search->start = reduced;
  }
  ok = ok && look_up_or_search(search);
  *value = ok ? number_retain(result_total(&search->result)) : NUMBER_NONE;
  search->start = NULL;
  result_settle(&search->result, NUMBER_NONE);
  return ok;
}

static bool answer_question(PathSolver *solver, SolveContext *context, const Word *state, Anytime *anytime,
                            Number *value) {
  bool ok = find_value(&(PathSearch){solver, context, state, .is_question = true, .anytime = anytime}, value);
  if (!total_is_unbounded(&solver->space->objective, *value)) return ok;
  *value = NUMBER_NONE;
  return solve_fault(context, FAULT_IMPROVING_CYCLE, context->cycle.items);
}

bool path_value(PathSolver *solver, SolveContext *context, const Word *state, Number *value) {
  return answer_question(solver, context, state, NULL, value);
}

bool path_value_within(PathSolver *solver, SolveContext *context, const Word *state, Number limit,
                       Number *value) {
  bool ok =
      find_value(&(PathSearch){.solver = solver, .context = context, .start = state, .limit = limit}, value);
  if (ok) context->cycle.count = 0;
  return ok;
}

/* ---- Requests ---- */

static bool find_move_value(PathSolver *solver, SolveContext *context, const Word *state, uint32_t move,
                            Number *total) {
  Expansion expansion = {0};
  bool ok = path_expand_plain(solver, context, state, &expansion);
  Transition step = ok ? transition_at(solver->plain, &expansion, move) : (Transition){0};
  ok = ok && optimal_total_after(solver, context, step, NUMBER_NONE, total);
  /* Asking for the parts themselves brings up the cycle. */
  for (size_t i = 0; ok && total_is_unbounded(&solver->space->objective, *total) && i < step.part_count;
       i++) {
    Number part;
    ok = path_value(solver, context, step.parts + i * solver->space->words, &part);
    number_release(part);
  }
  expansion_free(&expansion);
  return ok;
}

/* The plans that stay among the nearest states need not be optimal, but no bound may be worse than they are.
   A new solver is used, since what the old one knows may rest on the bound. */
static bool check_bound_nearby(const PathSolver *old, SolveContext *context, const Word *state,
                               size_t most_states) {
  PathSolver *solver = path_solver_new(old->space, NULL, old->floor, METHOD_WIDENING);
  PathSearch search = {solver, context, state, .result.method = METHOD_WIDENING};
  Network network;
  network_start(&network, &search);
  /* An error in a state that the answer may not need only ends the check early. */
  if (!network_explore(&network, &search, most_states, false) && context->failure == FAILURE_MODEL)
    solve_forget_error(context);
  Number *achieved = memory_zeroed(network.table.count, sizeof *achieved);
  bool ok = !context->failure && network_relax(&network, &search, achieved, false);
  for (StateId id = 0; ok && id < network.table.count; id++)
    ok = search_check_bound(&search, table_key(&network.table, id), achieved[id]);
  number_free_array(achieved, network.table.count);
  network_free(&network);
  path_solver_free(solver);
  return ok;
}

/* A new solver starts from nothing, as one does by hand. */
static bool record_labels(const PathSolver *old, SolveContext *context, const Word *state, Request request,
                          Result *result) {
  PathSolver *solver = path_solver_new(old->space, NULL, old->floor, request.method);
  PathSearch search = {solver, context, state, .working = result};
  result->too_many_states = search_by(&search, request.method, request.most_states) != SEARCH_SOLVED;
  /* Earlier questions may have spared the answer a state with an error. */
  if (context->failure == FAILURE_MODEL) solve_forget_error(context);
  result_free(&search.result);
  path_solver_free(solver);
  return !context->failure;
}

static bool find_witnesses(PathSolver *solver, SolveContext *context, const Word *state, unsigned wants,
                           Result *result) {
  Expansion expansion = {0};
  bool ok =
      !(wants & WANT_BEST) || optimal_moves(solver, context, state, SIZE_MAX, &expansion, &result->best);
  for (uint32_t move = 0; ok && wants & WANT_MOVE_VALUES && move < expansion.move_count; move++) {
    Number total = NUMBER_NONE;
    ok = find_move_value(solver, context, state, move, &total);
    ARRAY_PUSH(&result->move_values, number_is_none(total) ? NUMBER_INFINITY : total);
  }
  expansion_free(&expansion);
  if (wants & WANT_ALL_PLANS) result->all_plans = memory_zeroed(1, sizeof(AllPlans));
  if (ok && wants & (WANT_CHOICE | WANT_PLAN))
    ok = plan_find(solver, context, state, !(wants & WANT_PLAN), &result->plan);
  if (result->plan.steps.count) result->choice = result->plan.steps.items[0].move;
  return ok && (!result->all_plans || all_plans_find(solver, context, state, result->all_plans));
}

bool path_solve(PathSolver *solver, SolveContext *context, const Word *state, Request request,
                Result *result) {
  if (request.wants & WANT_BOUND_CHECK)
    return check_bound_nearby(solver, context, state, request.most_states);
  if (request.wants & WANT_LABELS) return record_labels(solver, context, state, request, result);
  solver->method = request.method;
  Number total = NUMBER_NONE;
  Anytime anytime;
  anytime_start(&anytime, solver, context, state);
  bool ok = request.wants & WANT_MOVE_VALUE ? find_move_value(solver, context, state, request.move, &total)
                                            : answer_question(solver, context, state, &anytime, &total);
  result->method = solver->stats.method;
  result->state_count = solver->stats.states;
  if (solver->space->bound && method_uses_bound(result->method)) result->rests_on = RESTS_ON_BOUND;
  if (ok) result_settle(result, total);
  if (ok) number_replace(&context->lower, number_retain(total));
  ok = ok && find_witnesses(solver, context, state, request.wants, result);
  if (solver->used_preference) result->rests_on |= RESTS_ON_PREFERENCE;
  anytime_end(&anytime);
  return ok;
}
