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
  LAST_STRETCH = 8, /* it is one part in so many of the question's time */
};

void anytime_offer(Anytime *anytime, Number total, const StateList *path) {
  if (!total_improve(&anytime->solver->space->objective, &anytime->context->upper, number_retain(total)))
    return;
  anytime->path.count = 0;
  state_list_add(&anytime->path, path->items, path->count);
  anytime->is_unshown = true;
}

static uint64_t all_expansions(const Anytime *anytime) {
  return anytime->context->expansions + anytime->own_context.expansions;
}

/* A replay is slow, so each waits until the search has done several times its work. */
static bool show_incumbent(Anytime *anytime) {
  enum { EXPANSIONS_PER_STEP = 4 };
  SolveContext *context = anytime->context;
  size_t length = context->budget->eager ? 0 : anytime->path.count / context->space->words;
  if (!context->on_plan || !anytime->is_unshown ||
      all_expansions(anytime) - anytime->shown_at < EXPANSIONS_PER_STEP * length)
    return true;
  anytime->is_unshown = false;
  anytime->shown_at = all_expansions(anytime);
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

/* The beam and the local search go far deeper than the method may ever need to. There the numbers can be
   huge, so neither may take more work than the method. */
static bool is_overworked(const Anytime *anytime, uint64_t work) {
  uint64_t all = anytime->context->budget->work - anytime->first_work;
  return work > LEAST_WORK && work > all - anytime->beam_work - anytime->local_work;
}

/* An error of the model that the beam meets may lie in a state that the answer does not need. */
static bool run_beam(Anytime *anytime) {
  SolveContext *context = anytime->context, *own = &anytime->own_context;
  Budget *budget = context->budget;
  if (!anytime->beam) anytime->beam = beam_new(anytime->solver, own, anytime->search->start);
  size_t bytes = beam_bytes(anytime->beam);
  if (bytes > FEW_BYTES && !budget_has_room(budget, 4 * bytes)) retire_beam(anytime);
  while (anytime->beam && anytime->credit >= WHOLE && !is_overworked(anytime, anytime->beam_work)) {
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

/* How many fair tries it has had at beating its latest plan. */
static uint64_t vain_tries(const Anytime *anytime) {
  enum { FAIR_TRY = 1 << 23 };
  return anytime->local_effort / (4 * anytime->useful_effort + FAIR_TRY);
}

/* In 2048ths of the method's states and moves. It stores nothing, so its own are several times cheaper than
   those of a best-first method. */
static uint64_t local_share_now(const Anytime *anytime) {
  uint64_t share = goes_best_first(anytime->search->result.method) ? WHOLE / 4 : WHOLE / 8;
  uint64_t tries = vain_tries(anytime);
  return share / (1 + tries * tries);
}

static void retire_local_search(Anytime *anytime) {
  local_search_free(anytime->local);
  anytime->local = NULL;
  anytime->local_is_spent = true;
}

static bool try_to_improve(Anytime *anytime) {
  const Objective *objective = &anytime->solver->space->objective;
  SolveContext *context = anytime->context;
  if (!anytime->local) anytime->local = local_search_new(&anytime->own_context);
  LocalSearch *local = anytime->local;
  uint64_t work = context->budget->work;
  bool is_behind = total_better(objective, context->upper, local_search_total(local));
  bool ok = (!is_behind || local_search_adopt(local, &anytime->path)) && local_search_try(local);
  anytime->local_work += context->budget->work - work;
  anytime->local_effort = local_search_effort(local);
  if (context->budget->overrun) return solve_fail(context, FAILURE_BUDGET, NULL);
  if (!ok) {
    solve_forget_error(&anytime->own_context);
    retire_local_search(anytime);
  } else if (total_better(objective, local_search_total(local), context->upper)) {
    anytime->useful_effort = anytime->local_effort;
    anytime_offer(anytime, local_search_total(local), local_search_path(local));
  }
  return true;
}

/* Shortly before the time limit the method is unlikely to finish, and the plan is all that there will be. So
   the local search goes on alone, for as long as it gains. Only here does the clock decide. */
static bool use_last_stretch(Anytime *anytime) {
  enum { MOST_VAIN_TRIES = 2, SHOWINGS_PER_DOUBLING = 16 };
  while (anytime->last_stretch > 0 && budget_now(anytime->context->budget) > anytime->last_stretch &&
         !anytime->local_is_spent && vain_tries(anytime) < MOST_VAIN_TRIES &&
         !search_gap_is_closed(anytime->search)) {
    uint64_t until = anytime->local_effort + anytime->local_effort / SHOWINGS_PER_DOUBLING;
    while (!anytime->local_is_spent && anytime->local_effort <= until)
      if (!try_to_improve(anytime)) return false;
    if (!show_incumbent(anytime)) return false;
  }
  return true;
}

static bool run_local_search(Anytime *anytime) {
  const SolveContext *context = anytime->context;
  uint64_t methods_effort = context->expansions + context->branches;
  anytime->local_credit += (methods_effort - anytime->counted_effort) * local_share_now(anytime) / WHOLE;
  anytime->counted_effort = methods_effort;
  for (unsigned trials = 0; !anytime->local_is_spent && !is_overworked(anytime, anytime->local_work);
       trials++) {
    if (anytime->local_effort >= anytime->local_credit && !(context->budget->eager && trials < EAGER_TRIALS))
      break;
    if (!try_to_improve(anytime)) return false;
  }
  return use_last_stretch(anytime);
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
  if (search) search->prunes = is_long && method_uses_bound(search->result.method);
  bool ok = !is_long || !context->on_plan || !anytime->path.count || run_local_search(anytime);
  context->expansions_in_turns += anytime->own_context.expansions - expansions;
  return ok && show_incumbent(anytime) &&
         !(search && search->result.method == METHOD_IDA_STAR && search_gap_is_closed(search));
}

/* ---- A question ---- */

double anytime_last_stretch(const SolveContext *context) {
  const Budget *budget = context->budget;
  if (!context->on_plan || budget->time_limit <= 0) return 0;
  return budget->started + budget->time_limit - (budget->time_limit - budget_elapsed(budget)) / LAST_STRETCH;
}

void anytime_start(Anytime *anytime, PathSolver *solver, SolveContext *context, const Word *start) {
  *anytime = (Anytime){.solver = solver,
                       .context = context,
                       .start = start,
                       .own_context = solve_context_start(solver->space, context->budget),
                       .last_turn = context->expansions,
                       .first_work = context->budget->work,
                       .counted_effort = context->expansions + context->branches};
  anytime->own_context.forget_error = context->forget_error;
  anytime->own_context.owner = context->owner;
  number_replace(&context->lower, NUMBER_NONE);
  number_replace(&context->upper, NUMBER_NONE);
  if (!context->is_anytime || !solver->space->simple) return;
  context->take_turn = take_turn;
  context->turn_taker = anytime;
  anytime->last_stretch = anytime_last_stretch(context);
}

void anytime_leave_search(Anytime *anytime) {
  retire_beam(anytime);
  retire_local_search(anytime);
  anytime->search = NULL;
  anytime->shown_at = all_expansions(anytime);
}

void anytime_end(Anytime *anytime) {
  anytime->context->take_turn = NULL;
  solve_context_free(&anytime->own_context);
  ARRAY_FREE(&anytime->path);
}
