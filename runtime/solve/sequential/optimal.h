/* Which moves are optimal: those that attain the minimum in the functional equation. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_OPTIMAL_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_OPTIMAL_H

#include "runtime/solve/sequential/solver.h"

/* The total of taking a step and playing on optimally, owned. `limit` is as in solver_value_within(). */
bool optimal_total_after(Solver *solver, Inquiry *inquiry, Transition step, Number limit, Number *total);

/* Expands a state of real play, and lists its optimal moves in written order, up to `most` of them. Only a
   terminal or infeasible state has none. Its value must have a limit: see solver_value(). */
bool optimal_moves(Solver *solver, Inquiry *inquiry, const Word *state, size_t most, Expansion *expansion,
                   Ordinals *moves);

#endif
