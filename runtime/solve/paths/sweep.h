/* A short cut for backward induction on a large table: see sweep.c. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_SWEEP_H
#define ORMSC_RUNTIME_SOLVE_PATHS_SWEEP_H

#include "runtime/solve/paths/search.h"

/* Whether it is worth trying now. */
bool sweep_suits(const PathSearch *search);
/* Gives a value to all the states that the start leads to, the open ones too; or to some, or to none. False
   if the search must stop. */
bool sweep_table(PathSearch *search);

#endif
