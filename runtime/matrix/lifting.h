/* Exact solutions of dense integer systems, by Dixon's p-adic lifting. The matrix is factored once, modulo a
   prime p. Each step then finds one more digit of the solution in base p, in machine words, and when there
   are enough digits the fractions are reconstructed from them. */
#ifndef ORMSC_RUNTIME_MATRIX_LIFTING_H
#define ORMSC_RUNTIME_MATRIX_LIFTING_H

#include "runtime/matrix/modular.h"
#include "runtime/matrix/reconstruction.h"

/* The x with A x = b, or with x A = b if `transposed`, checked exactly. `a` holds the integers that gave
   `factors`, and `b` integers too. False, with nothing to free, if the budget ran out. */
bool lifting_solve(const Number *a, const ModularFactors *factors, bool transposed, const Number *b,
                   Budget *budget, Fractions *x);

#endif
