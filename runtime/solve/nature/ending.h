/* Which states can keep clear of dead ends, and which can make sure that play ends. These are questions about
   the graph alone, and are answered by working backwards from the ends. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_ENDING_H
#define ORMSC_RUNTIME_SOLVE_NATURE_ENDING_H

#include "runtime/solve/nature/process.h"

typedef enum Stance {
  ADVERSARY_RESISTS,
  ADVERSARY_AS_PICKED,
  ADVERSARY_HELPS, /* this changes the picks */
} Stance;

/* Disallows every move that risks a dead end, and chooses the first that is left in each state. */
bool ending_avoid_dead_ends(Process *process);
/* Also disallows every move that risks endless play, and chooses a policy that ends with probability 1. */
bool ending_make_sure(Process *process);

/* Chooses among `moves` so as to near the end, wherever that can be done. `stray` is a feasible state where
   it cannot, whose choice then stays; or else `count`. */
bool ending_choose_among(Process *process, const bool *moves, uint32_t *stray);
/* `stray` is a feasible state from which the present choices cannot end, or else `count`. */
bool ending_check(Process *process, Stance stance, uint32_t *stray);

#endif
