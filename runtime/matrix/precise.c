#include "runtime/matrix/precise.h"

#include "runtime/matrix/integers.h"
#include "runtime/matrix/tableau.h"

/* Exact pivoting ends with minors as long as a whole column of entries, and multiplies twice and divides
   where fixed point multiplies once. */
size_t precise_most_bits(const GameProgram *program) {
  const Matrix *matrix = &program->coefficients;
  size_t longest = 0;
  NumberView view;
  for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
    size_t bits = mpz_sizeinbase(integers_view(matrix->entries[i], &view), 2);
    if (bits > longest) longest = bits;
  }
  return longest * (matrix->rows < matrix->columns ? matrix->rows : matrix->columns) / 2;
}

static void divide_row(Tableau *tableau, size_t i, mpz_srcptr divisor, size_t bits) {
  for (size_t j = 0; j <= tableau->columns; j++) {
    mpz_mul_2exp(tableau->scratch, tableau_cell(tableau, i, j), bits);
    mpz_tdiv_q(tableau_cell(tableau, i, j), tableau->scratch, divisor);
  }
}

/* A small pivot magnifies the errors as much as it is small, so half of the bits are given up to them. */
static bool round_tableau(Tableau *tableau, const GameProgram *program, size_t bits, Budget *budget) {
  NumberView view;
  for (size_t i = 0; i <= tableau->rows; i++) {
    divide_row(tableau, i, integers_view(i < tableau->rows ? program->limits[i] : NUMBER_ONE, &view), bits);
    if (!budget_spend(budget, tableau->columns * bits / 64)) return false;
  }
  mpz_mul_2exp(tableau->unit, tableau->unit, bits);
  tableau->noise = bits / 2;
  return true;
}

static bool pivot(Tableau *tableau, size_t leaving, size_t entering, size_t bits, Budget *budget) {
  mpz_t factor;
  mpz_init_set(factor, tableau->unit);
  mpz_swap(factor, tableau_cell(tableau, leaving, entering));
  divide_row(tableau, leaving, factor, bits);
  for (size_t i = 0; i <= tableau->rows && budget_spend(budget, tableau->columns * bits / 256); i++) {
    if (i == leaving) continue;
    mpz_set_ui(factor, 0);
    mpz_swap(factor, tableau_cell(tableau, i, entering));
    for (size_t j = 0; j <= tableau->columns; j++) {
      mpz_mul(tableau->scratch, factor, tableau_cell(tableau, leaving, j));
      mpz_tdiv_q_2exp(tableau->scratch, tableau->scratch, bits);
      mpz_sub(tableau_cell(tableau, i, j), tableau_cell(tableau, i, j), tableau->scratch);
    }
  }
  mpz_clear(factor);
  basis_exchange(&tableau->basis, leaving, entering);
  return !budget->overrun;
}

static bool step(Tableau *tableau, size_t bits, Budget *budget) {
  size_t entering = tableau_entering_column(tableau);
  size_t leaving = entering == NO_PIVOT ? NO_PIVOT : tableau_leaving_row(tableau, entering);
  return leaving != NO_PIVOT && pivot(tableau, leaving, entering, bits, budget);
}

Support precise_guess(const GameProgram *program, size_t bits, Budget *budget) {
  Tableau tableau;
  tableau_init(&tableau, program);
  /* Games that need more bits take longer paths too. */
  size_t steps = basis_most_steps(&tableau.basis) * (2 * bits / PRECISE_LEAST_BITS);
  bool rounded = round_tableau(&tableau, program, bits, budget);
  while (rounded && steps-- && step(&tableau, bits, budget)) continue;
  Support support = support_of(&tableau.basis);
  tableau_free(&tableau);
  return support;
}
