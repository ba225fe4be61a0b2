/* Solves a state and all that it can reach, one strongly connected component at a time. This is Tarjan's
   method, run while the states are being found; only the states that still wait for a value keep
   their moves. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_WALK_H
#define ORMSC_RUNTIME_SOLVE_NATURE_WALK_H

#include "runtime/solve/nature/results.h"

bool walk_solve(Nature *nature, Inquiry *inquiry, StateId start);

#endif
