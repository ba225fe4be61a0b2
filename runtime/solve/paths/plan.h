/* What follows from the values: the optimal moves, one optimal plan, and all of them. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_PLAN_H
#define ORMSC_RUNTIME_SOLVE_PATHS_PLAN_H

#include "runtime/solve/paths/solver.h"

/* ---- Optimal moves (optimal.c) ---- */

/* The total of taking a step and playing on optimally, owned. `limit` is as in path_value_within(). */
bool optimal_total_after(PathSolver *solver, SolveContext *context, Transition step, Number limit,
                         Number *total);

/* Expands a state of real play, and lists its optimal moves in written order, up to `most` of them. Only a
   terminal or infeasible state has none. Its value must have a limit: see path_value(). */
bool optimal_moves(PathSolver *solver, SolveContext *context, const Word *state, size_t most,
                   Expansion *expansion, Ordinals *moves);

/* ---- One plan (plan.c) ---- */

/* With `only_first` it may stop after the first step. */
bool plan_find(PathSolver *solver, SolveContext *context, const Word *start, bool only_first, Plan *plan);

/* In a simple space, the best of the moves that lead to a state, or NO_MOVE. */
uint32_t plan_move_to(const Space *space, const Expansion *expansion, const Word *next);

/* Goes along a path of reduced states in real play, and gives the plan with its total, owned. That is
   NUMBER_NONE if the path stops short of a terminal state, or if `symmetry` does not map the moves on to each
   other. */
bool plan_follow(PathSolver *solver, SolveContext *context, const Word *start, const StateList *path,
                 Plan *plan, Number *total);

/* ---- All plans, for a summed objective without splits (all_plans.c) ---- */

typedef struct OptimalMove {
  uint32_t move;
  StateId to; /* STATE_NONE if the move leaves no part */
} OptimalMove;

typedef struct OptimalState {
  size_t first_move, move_count; /* none if it is terminal */
  Number count;                  /* of its optimal plans */
} OptimalState;

/* The states of real play that optimal plans pass through, with their optimal moves. The start is state 0. */
typedef struct AllPlans {
  StateTable table;
  ARRAY(OptimalState) states;
  ARRAY(OptimalMove) moves;
  Number count; /* 0 if the start is infeasible; inf through a free cycle, and then the rest is unfinished */
} AllPlans;

/* `plans` must be freed even after a failure. */
bool all_plans_find(PathSolver *solver, SolveContext *context, const Word *start, AllPlans *plans);
void all_plans_free(AllPlans *plans);

/* A plan, as indices into the `moves` of its plans. */
typedef ARRAY(size_t) PlanCursor;

/* The plans in written order, if their count is finite and not 0. After the last, all_plans_next() gives
 * false. */
void all_plans_first(const AllPlans *plans, PlanCursor *cursor);
bool all_plans_next(const AllPlans *plans, PlanCursor *cursor);

#endif
