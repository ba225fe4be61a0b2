/* The canonical forms of a partizan game's positions: each is {Left's options | Right's options}, where an
   option is the sum of the parts that a move leaves. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_PARTIZAN_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_PARTIZAN_H

#include "runtime/conway/game.h"
#include "runtime/solve/combinatorial/labelling.h"

/* What is known of one space. */
typedef struct Partizan {
  Labelling labelling; /* a state's label is its place in `values` */
  GameStore *store;
  GameList values;
  GameList options[2];
} Partizan;

/* Borrows the store. */
Partizan partizan_new(const Space *space, GameStore *store);
void partizan_free(Partizan *partizan);

/* FAILURE_SOLVER means a cycle, or else that the store has failed. */
bool partizan_solve(Partizan *partizan, SolveContext *context, const Word *state, const Game **value);

#endif
