/* Finds the states that expansions with shared leaves lead to, for searches that want only those. */
#ifndef ORMSC_RUNTIME_SOLVE_SHARED_DRAWS_H
#define ORMSC_RUNTIME_SOLVE_SHARED_DRAWS_H

#include "runtime/solve/space.h"

/* For each shared draw, whether all that it leads to is in the table. A zeroed one is ready for use. */
typedef ARRAY(bool) FollowedDraws;

/* Adds what one outcome leads to, if it is a leaf, in written order. */
void shared_follow_leaf(const Expansion *expansion, const Outcome *leaf, WordTable *table,
                        FollowedDraws *followed);

#endif
