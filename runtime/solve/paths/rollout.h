/* The best plan so far where a plan is a tree, or its steps are discounted: the rollout algorithm
   (Bertsekas), which takes turns with the method as the searches of anytime.h do, and tells it nothing.

   Each state keeps the best plan that has been found for it. At level 0 that is the greedy one. At a higher
   level a state tries 2^level of its moves, with greedy plans for their parts, and then the parts
   of the best move are raised to its level. Once all moves are tried, the trials themselves rise in level. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_ROLLOUT_H
#define ORMSC_RUNTIME_SOLVE_PATHS_ROLLOUT_H

#include "runtime/solve/paths/dp_table.h"

typedef struct Rollout Rollout;

/* Whether the space has plans, but not such as anytime.h looks for. */
bool rollout_suits(const Space *space);

/* For the length of a question whose plans are watched; NULL for any other. `plain` is the context's space
   without symmetry; `solved` has the method's values, or is NULL. */
Rollout *rollout_start(SolveContext *context, Space *plain, const DpTable *solved, const Word *start);
void rollout_end(Rollout *self);

#endif
