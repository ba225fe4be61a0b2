/* A better guess at the strategies that optimal play uses, for a game whose solution turns on digits that a
   double does not hold: the simplex method in fixed point, with as many bits as are asked for. Its numbers
   keep their length, while those of exact pivoting grow with every strategy that is played. */
#ifndef ORMSC_RUNTIME_MATRIX_PRECISE_H
#define ORMSC_RUNTIME_MATRIX_PRECISE_H

#include "runtime/matrix/basis.h"
#include "runtime/matrix/program.h"

enum { PRECISE_LEAST_BITS = 256 };

/* Beyond this many bits, exact pivoting is no slower. */
size_t precise_most_bits(const GameProgram *program);

/* Rounding, or the end of the budget, may leave it wrong or even empty. */
Support precise_guess(const GameProgram *program, size_t bits, Budget *budget);

#endif
