/* A simplex tableau of long integers, each standing for itself divided by `unit`, and the rules that choose a
   pivot in it. Ties for the leaving row are broken lexicographically, so that in exact arithmetic no basis
   comes twice, whichever improving column enters. */
#ifndef ORMSC_RUNTIME_MATRIX_TABLEAU_H
#define ORMSC_RUNTIME_MATRIX_TABLEAU_H

#include "runtime/matrix/basis.h"
#include "runtime/matrix/program.h"

/* After the program's columns come the limits; after its rows, the objective. */
typedef struct Tableau {
  size_t rows, columns;
  mpz_t *cells;
  mpz_t unit, scratch;
  size_t noise; /* a cell of no more bits than this is taken for 0 */
  Basis basis;
} Tableau;

/* With the unit 1, and no noise. */
void tableau_init(Tableau *tableau, const GameProgram *program);
void tableau_free(Tableau *tableau);

static inline mpz_ptr tableau_cell(const Tableau *tableau, size_t i, size_t j) {
  return tableau->cells[i * (tableau->columns + 1) + j];
}

/* NO_PIVOT at the optimum. */
size_t tableau_entering_column(const Tableau *tableau);
/* The program is bounded, so only rounding can make this NO_PIVOT. */
size_t tableau_leaving_row(Tableau *tableau, size_t entering);

#endif
