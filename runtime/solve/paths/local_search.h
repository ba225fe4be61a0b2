/* Local search on whole plans, by late acceptance hill climbing (Burke and Bykov). A trial puts some
   decisions of a plan in another order, or changes one, and plays the result. That is accepted if it is no
   worse than the plan is now, or better than it was some trials ago. When the trials stall, they start again
   from the best plan and look back twice as far.

   A solver does not know what a decision is called, and its ordinal changes from state to state. So a
   decision is recognised by the bits of the state that only it flips, such as a town's in the set of those
   left to visit. A wrong guess only wastes a trial. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_LOCAL_SEARCH_H
#define ORMSC_RUNTIME_SOLVE_PATHS_LOCAL_SEARCH_H

#include "runtime/solve/context.h"

typedef struct LocalSearch LocalSearch;

/* The context's space is simple. Whatever fails here leaves its failure in that context. */
LocalSearch *local_search_new(SolveContext *context);
void local_search_free(LocalSearch *self);

/* Goes on from another plan, given as a path to a terminal state. */
bool local_search_adopt(LocalSearch *self, const StateList *path);
/* Makes one trial, after a plan has been adopted. */
bool local_search_try(LocalSearch *self);

/* The states and moves that it has looked at. Unlike the budget's work, this is the same with a kernel as
   without. */
uint64_t local_search_effort(const LocalSearch *self);

/* The best plan since the latest was adopted. Both are borrowed. */
Number local_search_total(const LocalSearch *self);
const StateList *local_search_path(const LocalSearch *self);

#endif
