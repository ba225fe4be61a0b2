#include "runtime/solve/sequential/plan.h"

#include "runtime/solve/sequential/optimal.h"
#include "runtime/solve/sequential/optimal_space.h"

/* Infinitely many states may hold an endless run of free moves that is no cycle. */
enum { LONGEST_FREE_RUN = 1000 };

/* A part whose plan is still to be made. To notice a cycle without storing the path, its state is compared
   with one earlier state: that at the last depth which is a power of two (Brent's method). */
typedef struct Branch {
  size_t depth, landmark, free_run;
} Branch;

typedef struct Planner {
  Solver *solver;
  Inquiry *inquiry;
  Plan *plan;
  ARRAY(Branch) branches;
  Trail branch_states;
  Expansion expansion;
  Ordinals moves;
  bool endless;
} Planner;

void plan_free(Plan *plan) {
  ARRAY_FREE(&plan->steps);
  ARRAY_FREE(&plan->states);
}

static void add_branches(Planner *planner, Branch from, Transition step) {
  const Solver *solver = planner->solver;
  const Objective *objective = &solver->space->objective;
  size_t words = solver->space->words;
  bool is_free = objective->total != TOTAL_SUM || !number_sign(step.amount);
  Branch branch = {.depth = from.depth + 1,
                   .landmark = from.depth & (from.depth - 1) ? from.landmark : planner->plan->steps.count - 1,
                   .free_run = is_free ? from.free_run + 1 : 0};
  bool all_states_seen = !solver->may_cycle || solver->effort.method == METHOD_BELLMAN_FORD;
  planner->endless |= branch.free_run > LONGEST_FREE_RUN && !solver->space->finite && !all_states_seen;
  for (size_t i = step.part_count; i--;) {
    const Word *part = step.parts + i * words;
    planner->endless |= state_equal(part, planner->plan->states.items + branch.landmark * words, words);
    ARRAY_PUSH(&planner->branches, branch);
    trail_add(&planner->branch_states, part, words);
  }
}

/* After a factor of 0 the rest may have no optimum of its own. */
static bool check_has_optimum(Planner *planner, const Word *state) {
  const Objective *objective = &planner->solver->space->objective;
  Number value = NUMBER_NONE;
  bool ok = objective->total != TOTAL_PRODUCT ||
            solver_value_within(planner->solver, planner->inquiry, state, NUMBER_NONE, &value);
  planner->endless |= total_is_unbounded(objective, value);
  number_release(value);
  return ok;
}

static bool plan_next_branch(Planner *planner) {
  Plan *plan = planner->plan;
  size_t words = planner->solver->space->words;
  Branch branch = ARRAY_POP(&planner->branches);
  planner->branch_states.count -= words;
  trail_add(&plan->states, planner->branch_states.items + planner->branch_states.count, words);
  const Word *state = plan->states.items + plan->states.count - words;
  if (!check_has_optimum(planner, state)) return false;
  if (planner->endless) return true;
  if (!optimal_moves(planner->solver, planner->inquiry, state, 1, &planner->expansion, &planner->moves))
    return false;
  if (!planner->moves.count) {
    ARRAY_PUSH(&plan->steps, {NO_MOVE, 0});
    return true;
  }
  Transition step = transition_at(planner->solver->plain, &planner->expansion, planner->moves.items[0]);
  ARRAY_PUSH(&plan->steps, {planner->moves.items[0], (uint32_t)step.part_count});
  add_branches(planner, branch, step);
  return true;
}

static bool take_first_moves(Solver *solver, Inquiry *inquiry, const Word *start, Plan *plan, bool *endless) {
  Planner planner = {.solver = solver, .inquiry = inquiry, .plan = plan};
  Number value;
  plan->steps.count = plan->states.count = 0;
  bool ok = solver_value(solver, inquiry, start, &value);
  if (!number_is_none(value)) ARRAY_PUSH(&planner.branches, {0});
  number_release(value);
  trail_add(&planner.branch_states, start, solver->space->words);
  while (ok && planner.branches.count && !planner.endless) ok = plan_next_branch(&planner);
  *endless = planner.endless;
  ARRAY_FREE(&planner.branches);
  ARRAY_FREE(&planner.branch_states);
  ARRAY_FREE(&planner.moves);
  expansion_free(&planner.expansion);
  return ok;
}

/* Among the optimal moves, with each counted as one step, no cycle is free. */
static bool take_fewest_steps(Solver *solver, Inquiry *inquiry, const Word *start, Plan *plan) {
  OptimalSpace optimal;
  optimal_space_open(&optimal, solver, inquiry, start);
  Solver *counter = solver_new(&optimal.space, NULL, NUMBER_ZERO, METHOD_AUTOMATIC);
  Inquiry counting = inquiry_start(&optimal.space, inquiry->budget);
  bool endless, ok = take_first_moves(counter, &counting, optimal.start, plan, &endless);
  if (!ok && !inquiry->failure) inquiry_fail(inquiry, FAILURE_BUDGET, NULL);
  if (ok && !plan->steps.count) ok = solver_fail(solver, inquiry, FAULT_CONTRADICTION, start);
  optimal_space_restore_states(&optimal, &plan->states);
  inquiry_free(&counting);
  solver_free(counter);
  optimal_space_close(&optimal);
  return ok;
}

bool plan_find(Solver *solver, Inquiry *inquiry, const Word *start, Plan *plan) {
  bool endless;
  return take_first_moves(solver, inquiry, start, plan, &endless) &&
         (!endless || take_fewest_steps(solver, inquiry, start, plan));
}

static bool first_optimal_move(Solver *solver, Inquiry *inquiry, const Word *state, uint32_t *move) {
  Expansion expansion = {0};
  Ordinals moves = {0};
  bool ok = optimal_moves(solver, inquiry, state, 1, &expansion, &moves);
  if (moves.count) *move = moves.items[0];
  ARRAY_FREE(&moves);
  expansion_free(&expansion);
  return ok;
}

bool plan_first_move(Solver *solver, Inquiry *inquiry, const Word *state, uint32_t *move) {
  Number value;
  *move = NO_MOVE;
  if (!solver_value(solver, inquiry, state, &value)) return false;
  number_release(value);
  if (solver->space->unit_steps || !solver->may_cycle)
    return first_optimal_move(solver, inquiry, state, move);
  Plan plan = {0};
  bool ok = plan_find(solver, inquiry, state, &plan);
  if (ok && plan.steps.count) *move = plan.steps.items[0].move;
  plan_free(&plan);
  return ok;
}
