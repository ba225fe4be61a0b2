/* Under symmetry, play passes through states that are not the stored ones. No cycle leads back to such a
   state, so a free wait in it looks as good as any move. To near the end, it must copy the choice of the
   stored state. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_LIKENESS_H
#define ORMSC_RUNTIME_SOLVE_NATURE_LIKENESS_H

#include "runtime/solve/nature/results.h"

/* Changes a solved state's choice to a best move with the same successors as the stored state's choice. */
bool likeness_copy_choice(Nature *nature, Inquiry *inquiry, StateId id);

#endif
