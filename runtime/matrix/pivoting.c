/* The tableau's unit is the basis's determinant (Edmonds, Bareiss). Every cell is then a minor of the
   program, so all divisions are exact and no gcd is needed. */
#include "runtime/matrix/pivoting.h"

#include "runtime/matrix/tableau.h"

static bool pivot(Tableau *tableau, size_t leaving, size_t entering, Budget *budget) {
  mpz_ptr pivot_cell = tableau_cell(tableau, leaving, entering);
  for (size_t i = 0; i <= tableau->rows; i++) {
    if (i == leaving) continue;
    for (size_t j = 0; j <= tableau->columns; j++) {
      if (j == entering) continue;
      mpz_mul(tableau->scratch, tableau_cell(tableau, i, j), pivot_cell);
      mpz_submul(tableau->scratch, tableau_cell(tableau, i, entering), tableau_cell(tableau, leaving, j));
      mpz_divexact(tableau_cell(tableau, i, j), tableau->scratch, tableau->unit);
      if (!budget_spend(budget, 1 + mpz_size(tableau->scratch))) return false;
    }
    mpz_neg(tableau_cell(tableau, i, entering), tableau_cell(tableau, i, entering));
  }
  mpz_swap(pivot_cell, tableau->unit);
  basis_exchange(&tableau->basis, leaving, entering);
  return true;
}

static void read_optimum(const Tableau *tableau, MatrixSolution *solution) {
  for (size_t i = 0; i < tableau->rows; i++) {
    BasisVariable basic = tableau->basis.of_row[i];
    if (basic.side == MATRIX_COLUMNS)
      solution->strategy[MATRIX_COLUMNS][basic.strategy] =
          number_of_mpz(tableau_cell(tableau, i, tableau->columns));
  }
  for (size_t j = 0; j < tableau->columns; j++) {
    BasisVariable tight = tableau->basis.of_column[j];
    if (tight.side == MATRIX_ROWS)
      solution->strategy[MATRIX_ROWS][tight.strategy] =
          number_of_mpz(tableau_cell(tableau, tableau->rows, j));
  }
  solution->value = number_of_mpz(tableau->unit);
}

bool pivoting_optimize(const GameProgram *program, Budget *budget, MatrixSolution *solution) {
  Tableau tableau;
  tableau_init(&tableau, program);
  size_t entering = tableau_entering_column(&tableau);
  while (entering != NO_PIVOT && pivot(&tableau, tableau_leaving_row(&tableau, entering), entering, budget))
    entering = tableau_entering_column(&tableau);
  if (entering == NO_PIVOT) read_optimum(&tableau, solution);
  tableau_free(&tableau);
  return entering == NO_PIVOT;
}
