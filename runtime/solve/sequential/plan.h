/* One optimal plan: the one that takes the first optimal move in every state. Where that would go round a
   free cycle for ever, it is the first of the optimal plans with the fewest steps. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_PLAN_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_PLAN_H

#include "runtime/solve/sequential/solver.h"

typedef struct PlanStep {
  uint32_t move;       /* NO_MOVE in a terminal state */
  uint32_t part_count; /* the plans of this many parts follow, one after another */
} PlanStep;

/* A zeroed plan is empty, and so is that of an infeasible state. */
typedef struct Plan {
  ARRAY(PlanStep) steps;
  Trail states; /* of real play: where each step is taken */
} Plan;

void plan_free(Plan *plan);

bool plan_find(Solver *solver, Inquiry *inquiry, const Word *start, Plan *plan);

/* The plan's first move, or NO_MOVE if the state is terminal or infeasible. */
bool plan_first_move(Solver *solver, Inquiry *inquiry, const Word *state, uint32_t *move);

#endif
