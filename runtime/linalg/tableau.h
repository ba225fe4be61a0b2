/* The simplex tableau of a program of simplex.h, in long integers, each standing for itself divided by
   `unit`. Ties for the leaving row are broken lexicographically, so that in exact arithmetic no basis comes
   twice, whichever improving column enters. */
#ifndef ORMSC_RUNTIME_LINALG_TABLEAU_H
#define ORMSC_RUNTIME_LINALG_TABLEAU_H

#include "runtime/linalg/simplex.h"

/* After the program's columns come the limits; after its rows, the objective, in which a negative cell marks
   an improving column. */
typedef struct Tableau {
  size_t rows, columns;
  mpz_t *cells;
  size_t cell_count;
  mpz_t unit, scratch;
  size_t noise; /* a cell of no more bits than this is taken for 0 */
  Basis basis;
} Tableau;

static inline mpz_ptr tableau_cell(const Tableau *tableau, size_t i, size_t j) {
  return tableau->cells[i * (tableau->columns + 1) + j];
}

/* ---- Pivoting (simplex_integer.c) ---- */

void tableau_init(Tableau *tableau, const LinearProgram *program);
/* Starts again from y = 0, without each y[j] for which `left_out[j]` holds. That may be NULL. */
void tableau_load(Tableau *tableau, const LinearProgram *program, const bool *left_out);
void tableau_free(Tableau *tableau);

/* By the ratio test. The program is bounded, so only rounding can make this NO_PIVOT. */
size_t tableau_leaving_row(Tableau *tableau, size_t entering);
/* Exact; a second pivot in the same place undoes it. Each is false if the budget ran out. */
bool tableau_pivot(Tableau *tableau, size_t leaving, size_t entering, Budget *budget);
bool tableau_optimize(Tableau *tableau, Budget *budget);

/* ---- The vertices of the feasible region, which must be bounded (vertices.c) ---- */

/* `positive` says, by the number of each variable, whether it is so at the tableau's vertex. False stops the
   search. */
typedef bool VertexVisitor(void *context, const bool *positive);

/* Visits once each vertex at which the variables marked in `zero` are 0. The tableau, which was made for the
   same program, is the work space. False if the visitor gave false, or the budget ran out. */
bool vertices_visit(Tableau *tableau, const LinearProgram *program, const bool *zero, Budget *budget,
                    VertexVisitor *visitor, void *context);

#endif
