/* A matrix game as a linear program. Adding a constant to every entry makes the value v positive. Then, with
   y the column player's strategy divided by v,

     maximize the sum of y, subject to A y <= 1 and y >= 0

   has the optimum 1 / v, and its dual gives the row player's strategy. Each constraint is multiplied by its
   own common denominator, so that all of it is in integers. */
#ifndef ORMSC_RUNTIME_MATRIX_PROGRAM_H
#define ORMSC_RUNTIME_MATRIX_PROGRAM_H

#include "runtime/matrix/solution.h"

/* It owns its numbers. */
typedef struct GameProgram {
  Matrix coefficients;
  Number *limits; /* the right-hand sides, which are those denominators */
  Number shift;   /* what was added to the entries */
} GameProgram;

/* False if the budget ran out. Free the program in either case. */
bool game_program_make(const Matrix *matrix, Budget *budget, GameProgram *program);
void game_program_free(GameProgram *program);

/* `solution` holds the optimal variables of the dual and of the primal, each side up to a positive factor,
   and for its value the denominator of the primal's. This turns them into strategies and the game's value.
   False if they are plainly not optimal. */
bool game_program_interpret(const GameProgram *program, MatrixSolution *solution);

#endif
