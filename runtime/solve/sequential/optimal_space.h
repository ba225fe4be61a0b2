/* A space in which only the optimal moves of another lead anywhere, and each costs one step. Moves keep their
   ordinals.

   A state has one more word, which says whether the total is already settled: the least amount has been
   collected, or a factor of 0. From then on any way to the end will do. Such a plan may need to come back to
   a state and leave it by another move. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_OPTIMAL_SPACE_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_OPTIMAL_SPACE_H

#include "runtime/solve/sequential/solver.h"

typedef struct OptimalSpace {
  Space space;
  Word *start;
  Solver *solver;
  Inquiry *inquiry; /* into the solver's space; it gets the failures */
  Expansion original;
  Ordinals optimal;
} OptimalSpace;

void optimal_space_open(OptimalSpace *self, Solver *solver, Inquiry *inquiry, const Word *start);
void optimal_space_close(OptimalSpace *self);

/* Turns its states back into those of the solver's space. */
void optimal_space_restore_states(const OptimalSpace *self, Trail *states);

#endif
