/* The simplex method in integers: slow, but right for every game. */
#ifndef ORMSC_RUNTIME_MATRIX_PIVOTING_H
#define ORMSC_RUNTIME_MATRIX_PIVOTING_H

#include "runtime/matrix/program.h"

/* Fills a new solution as game_program_interpret() wants it. False if the budget ran out. */
bool pivoting_optimize(const GameProgram *program, Budget *budget, MatrixSolution *solution);

#endif
