/* Counts the plans with the fewest steps without finding them: a breadth-first search in which each state
   passes the number of ways to it on to the next layer. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_WAYS_H
#define ORMSC_RUNTIME_SOLVE_PATHS_WAYS_H

#include "runtime/solve/context.h"

/* Not where a bound or a preference lets other methods pass most states by. */
static inline bool ways_can_count(const Space *space) {
  return space->simple && space->unit_steps && !space->bound && !space->preference.count;
}

/* `plain` is the context's space without symmetry. The count is owned; it is NUMBER_NONE if another method
   must decide, as the model has an error in some state, or its symmetry leaves some real position in doubt.
 */
bool ways_count(SolveContext *context, const Space *plain, const Word *start, Number *count);
/* Its case for a space with `reduce` (ways_symmetric.c). False if it failed or was in doubt. */
bool ways_count_under_symmetry(SolveContext *context, const Space *plain, const Word *start, Number *count);

#endif
