/* The exact solution of x = b + P x, for a sparse P without negative entries: the values of a Markov chain.

   I - P is factored once, modulo a prime, in an order that keeps it sparse. The solution is then lifted digit
   by digit (Dixon's method), so all the work is on single words until the answer is put together. */
#ifndef ORMSC_RUNTIME_LINALG_LINEAR_H
#define ORMSC_RUNTIME_LINALG_LINEAR_H

#include "runtime/host/budget.h"
#include "runtime/number/number.h"
#include "support/digraph.h"

/* A zeroed system is empty. It owns its numbers, which are finite. Row i defines x[i]. */
typedef struct LinearSystem {
  ARRAY(Number) constants; /* b, one for each row; they may be replaced between solutions */
  Digraph pattern;         /* an edge from row to column for each term */
  ARRAY(Number) weights;   /* by edge */
} LinearSystem;

/* Adds weight * x[column] to the row being written; a column may come more than once. Both borrow. */
void linear_add_term(LinearSystem *system, uint32_t column, Number weight);
void linear_end_row(LinearSystem *system, Number constant);
void linear_free(LinearSystem *system);

/* Each function fills one entry for each row, which the caller then owns. It gives false, and fills nothing,
   if the budget runs out or if the chain has a set of states that it never leaves. */
bool linear_solve(const LinearSystem *system, Budget *budget, Number *solution);
/* The same as integers over one positive denominator, which spares a gcd for each row. */
bool linear_solve_scaled(const LinearSystem *system, Budget *budget, Number *numerators, Number *denominator);
/* In floating point, with no promise of accuracy. It may also fail by overflow, and may then have filled some
 * entries. */
bool linear_estimate(const LinearSystem *system, Budget *budget, double *solution);

#endif
