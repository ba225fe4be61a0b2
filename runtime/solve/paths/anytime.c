#include "runtime/solve/paths/anytime.h"

#include "runtime/solve/paths/plan.h"
#include "runtime/solve/paths/search.h"

/* The beam's share of the expansions, in 2048ths. One of its expansions costs about as much as one of a
   best-first method, and several times as much as one of a method that only fills a table or goes depth
   first. */
enum {
  WHOLE = 2048,
  LEAST_SHARE = 1,
  WATCHED_SHARE = 16,
  PRUNING_SHARE = 64,
  HURRIED_SHARE = 64,
  EARLY_SHARE = 256,
  LATE_PRUNING_SHARE = 256,
  HURRIED_BEST_FIRST_SHARE = 1024,
  EAGER_SHARE = 4 * WHOLE,
};

enum {
  FIRST_TURN = 256,      /* expansions */
  EARLY_TURNS = 1 << 13, /* so that a slow model has a plan too, before a short limit */
  LONG_SEARCH = 1 << 12, /* a shorter one goes as the textbook has it */
  HARD_SEARCH = 1 << 23, /* moves */
  FEW_BYTES = 1 << 18,
  LEAST_WORK = 1 << 20,
  EAGER_TRIALS = 4,
};

void anytime_offer(Anytime *anytime, Number total, const StateList *path) {
  if (!total_improve(&anytime->solver->space->objective, &anytime->context->upper, number_retain(total)))
    return;
  anytime->path.count = 0;
  state_list_add(&anytime->path, path->items, path->count);
  anytime->is_unshown = true;
}

/* A replay is slow, so each waits until the search has done several times its work. */
static bool show_incumbent(Anytime *anytime) {
  enum { EXPANSIONS_PER_STEP = 4 };
  SolveContext *context = anytime->context;
  size_t length = context->budget->eager ? 0 : anytime->path.count / context->space->words;
  if (!context->on_plan || !anytime->is_unshown ||
      context->expansions - anytime->shown_at < EXPANSIONS_PER_STEP * length)
    return true;
  anytime->is_unshown = false;
  anytime->shown_at = context->expansions;
  Plan plan = {0};
  Number total;
  bool ok =
      plan_follow(anytime->solver, &anytime->own_context, anytime->start, &anytime->path, &plan, &total);
  if (!ok && !context->budget->overrun) solve_forget_error(&anytime->own_context);
  ok = number_is_none(total) ? !context->budget->overrun : context->on_plan(context->watcher, &plan, total);
  number_release(total);
  plan_free(&plan);
  return ok || solve_fail(context, FAILURE_MODEL, NULL);
}

/* ---- The beam's turns ---- */

static bool goes_best_first(Method method) {
  return method == METHOD_DIJKSTRA || (method_uses_bound(method) && method_stores_states(method));
}

/* Someone who watches the plans and has set a time limit may well get nothing but the incumbent. */
static uint64_t share_now(const Anytime *anytime) {
  const SolveContext *context = anytime->context;
  Method method = anytime->search->result.method;
  bool prunes = method_uses_bound(method), is_watched = context->on_plan;
  bool is_best_first = goes_best_first(method);
  bool is_hurried = is_watched && context->budget->time_limit > 0;
  if (context->budget->eager) return EAGER_SHARE;
  if (is_hurried && is_best_first) return HURRIED_BEST_FIRST_SHARE;
  if (context->expansions < EARLY_TURNS && (prunes || is_watched)) return EARLY_SHARE;
  if (is_hurried) return HURRIED_SHARE;
  if (prunes && is_best_first) return context->branches < HARD_SEARCH ? PRUNING_SHARE : LATE_PRUNING_SHARE;
  return is_watched && !prunes ? WATCHED_SHARE : LEAST_SHARE;
}

static void retire_beam(Anytime *anytime) {
  beam_free(anytime->beam);
  anytime->beam = NULL;
  anytime->beam_is_spent = true;
}

static void take_plan(Anytime *anytime) {
  StateList path = {0};
  Number total = beam_plan(anytime->beam, &path);
  anytime_offer(anytime, total, &path);
  ARRAY_FREE(&path);
}

static void take_bound(Anytime *anytime) {
  const Space *space = anytime->solver->space;
  if (space->preference.count || (space->bound && !method_uses_bound(anytime->search->result.method))) return;
  Number bound = beam_left_out(anytime->beam), incumbent = anytime->context->upper;
  search_prove(anytime->search, number_is_none(incumbent) ? bound : number_lesser(bound, incumbent));
}

/* The beam goes far deeper than the method may ever need to. There the numbers can be huge, so it may not
   take more work than all the rest. */
static bool is_overworked(const Anytime *anytime) {
  uint64_t work = anytime->context->budget->work - anytime->first_work - anytime->local_work;
  return anytime->beam_work > LEAST_WORK && 2 * anytime->beam_work > work;
}

/* An error of the model that the beam meets may lie in a state that the answer does not need. */
static bool run_beam(Anytime *anytime) {
  SolveContext *context = anytime->context, *own = &anytime->own_context;
  Budget *budget = context->budget;
  if (!anytime->beam) anytime->beam = beam_new(anytime->solver, own, anytime->search->start);
  size_t bytes = beam_bytes(anytime->beam);
  if (bytes > FEW_BYTES && !budget_has_room(budget, 4 * bytes)) retire_beam(anytime);
  while (anytime->beam && anytime->credit >= WHOLE && !is_overworked(anytime)) {
    uint64_t expansions = own->expansions, work = budget->work;
    BeamEvent event = beam_run(anytime->beam, context->upper, expansions + 1);
    anytime->credit -= WHOLE * (own->expansions - expansions);
    anytime->beam_work += budget->work - work;
    if (budget->overrun) return solve_fail(context, FAILURE_BUDGET, NULL);
    if (event == BEAM_FOUND_PLAN) take_plan(anytime);
    if (event == BEAM_ENDED_ROUND) take_bound(anytime);
    if (event == BEAM_FAILED) solve_forget_error(own);
    if (event == BEAM_FAILED || event == BEAM_IS_SPENT) retire_beam(anytime);
  }
  return true;
}

/* ---- The local search's turns ---- */

/* In 2048ths of the method's work. It stores nothing, so its work is several times cheaper than that of a
   best-first method. Its share shrinks while it finds nothing better. */
static uint64_t local_share_now(const Anytime *anytime) {
  enum { FULL_SHARE = WHOLE, BEST_FIRST_FACTOR = 4, UNHURRIED_DIVISOR = 16, FAIR_TRY = 1 << 23 };
  const Budget *budget = anytime->context->budget;
  uint64_t share = FULL_SHARE * (goes_best_first(anytime->search->result.method) ? BEST_FIRST_FACTOR : 1);
  if (budget->time_limit <= 0) share /= UNHURRIED_DIVISOR;
  uint64_t tries = anytime->local_work / (4 * anytime->useful_work + FAIR_TRY);
  return share / (1 + tries * tries);
}

static void retire_local_search(Anytime *anytime) {
  local_search_free(anytime->local);
  anytime->local = NULL;
  anytime->local_is_spent = true;
}

static bool try_to_improve(Anytime *anytime) {
  const Objective *objective = &anytime->solver->space->objective;
  if (!anytime->local) anytime->local = local_search_new(&anytime->own_context);
  LocalSearch *local = anytime->local;
  if (total_better(objective, anytime->context->upper, local_search_total(local)) &&
      !local_search_adopt(local, &anytime->path))
    return false;
  if (!local_search_try(local)) return false;
  if (total_better(objective, local_search_total(local), anytime->context->upper)) {
    anytime->useful_work = anytime->local_work;
    anytime_offer(anytime, local_search_total(local), local_search_path(local));
  }
  return true;
}

static bool run_local_search(Anytime *anytime) {
  const Budget *budget = anytime->context->budget;
  uint64_t methods_work = budget->work - anytime->first_work - anytime->beam_work - anytime->local_work;
  anytime->local_credit += (methods_work - anytime->counted_work) * local_share_now(anytime) / WHOLE;
  anytime->counted_work = methods_work;
  for (unsigned trials = 0; !anytime->local_is_spent; trials++) {
    if (anytime->local_work >= anytime->local_credit && !(budget->eager && trials < EAGER_TRIALS)) break;
    uint64_t work = budget->work;
    bool ok = try_to_improve(anytime);
    anytime->local_work += budget->work - work;
    if (budget->overrun) return solve_fail(anytime->context, FAILURE_BUDGET, NULL);
    if (!ok) solve_forget_error(&anytime->own_context);
    if (!ok) retire_local_search(anytime);
  }
  return true;
}

/* ---- Taking turns ---- */

/* IDA* is stopped from here, with no failure, once its threshold has reached the incumbent. */
static bool take_turn(void *turn_taker) {
  Anytime *anytime = turn_taker;
  SolveContext *context = anytime->context;
  PathSearch *search = anytime->search;
  bool eager = context->budget->eager;
  if (context->expansions < FIRST_TURN && !eager) return true;
  uint64_t expansions = anytime->own_context.expansions;
  if (search && !anytime->beam_is_spent) {
    anytime->credit += (context->expansions - anytime->last_turn) * share_now(anytime);
    anytime->last_turn = context->expansions;
    if (!run_beam(anytime)) return false;
  }
  bool is_long = search && (eager || context->expansions >= LONG_SEARCH);
  if (is_long && context->on_plan && anytime->path.count && !run_local_search(anytime)) return false;
  context->expansions_in_turns += anytime->own_context.expansions - expansions;
  if (search) search->prunes = is_long && method_uses_bound(search->result.method);
  return show_incumbent(anytime) &&
         !(search && search->result.method == METHOD_IDA_STAR && search_gap_is_closed(search));
}

/* ---- A question ---- */

void anytime_start(Anytime *anytime, PathSolver *solver, SolveContext *context, const Word *start) {
  *anytime = (Anytime){.solver = solver,
                       .context = context,
                       .start = start,
                       .own_context = solve_context_start(solver->space, context->budget),
                       .last_turn = context->expansions,
                       .first_work = context->budget->work};
  anytime->own_context.forget_error = context->forget_error;
  anytime->own_context.owner = context->owner;
  number_replace(&context->lower, NUMBER_NONE);
  number_replace(&context->upper, NUMBER_NONE);
  if (!context->is_anytime || !solver->space->simple) return;
  context->take_turn = take_turn;
  context->turn_taker = anytime;
}

void anytime_leave_search(Anytime *anytime) {
  retire_beam(anytime);
  retire_local_search(anytime);
  anytime->search = NULL;
  anytime->shown_at = anytime->context->expansions;
}

void anytime_end(Anytime *anytime) {
  anytime->context->take_turn = NULL;
  solve_context_free(&anytime->own_context);
  ARRAY_FREE(&anytime->path);
}
