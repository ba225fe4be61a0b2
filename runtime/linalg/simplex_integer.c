/* The simplex method on a tableau of long integers: exactly, or in fixed point. */
#include <math.h>

#include "runtime/linalg/tableau.h"

void tableau_init(Tableau *tableau, const LinearProgram *program) {
  size_t count = (program->rows + 1) * (program->columns + 1);
  *tableau = (Tableau){program->rows, .cells = integers_new(count), .cell_count = count,
                       .basis = basis_new(program->rows, program->columns)};
  mpz_inits(tableau->unit, tableau->scratch, NULL);
  tableau_load(tableau, program, NULL);
}

void tableau_load(Tableau *tableau, const LinearProgram *program, const bool *left_out) {
  size_t rows = program->rows, columns = 0, *variables = tableau->basis.of_column;
  for (size_t j = 0; j < program->columns; j++)
    if (!left_out || !left_out[j]) variables[columns++] = rows + j;
  tableau->columns = tableau->basis.columns = columns;
  mpz_set_ui(tableau->unit, 1);
  NumberView view;
  for (size_t i = 0; i < rows; i++) {
    const Number *row = program->coefficients + i * program->columns;
    for (size_t j = 0; j < columns; j++)
      mpz_set(tableau_cell(tableau, i, j), integers_view(row[variables[j] - rows], &view));
    mpz_set(tableau_cell(tableau, i, columns), integers_view(program->limits[i], &view));
    tableau->basis.of_row[i] = i;
  }
  for (size_t j = 0; j <= columns; j++) mpz_set_si(tableau_cell(tableau, rows, j), j < columns ? -1 : 0);
}

void tableau_free(Tableau *tableau) {
  integers_free(tableau->cells, tableau->cell_count);
  mpz_clears(tableau->unit, tableau->scratch, NULL);
  basis_free(&tableau->basis);
}

/* ---- Choosing a pivot ---- */

static int sign_of(const Tableau *tableau, size_t i, size_t j) {
  mpz_srcptr cell = tableau_cell(tableau, i, j);
  return mpz_sizeinbase(cell, 2) > tableau->noise ? mpz_sgn(cell) : 0;
}

static double log_size(mpz_srcptr integer) {
  long exponent;
  double mantissa = mpz_get_d_2exp(&exponent, integer);
  return (double)exponent + 2 * fabs(mantissa); /* the chord of log2, which is the same on every machine */
}

/* Roughly the steepest edge: the gain is measured against the column's largest cell. NO_PIVOT at the optimum.
 */
static size_t entering_column(const Tableau *tableau) {
  size_t best = NO_PIVOT;
  double steepest = -INFINITY;
  for (size_t j = 0; j < tableau->columns; j++) {
    if (sign_of(tableau, tableau->rows, j) >= 0) continue;
    mpz_srcptr largest = tableau->unit;
    for (size_t i = 0; i < tableau->rows; i++)
      if (mpz_cmpabs(tableau_cell(tableau, i, j), largest) > 0) largest = tableau_cell(tableau, i, j);
    double slope = log_size(tableau_cell(tableau, tableau->rows, j)) - log_size(largest);
    if (slope <= steepest) continue;
    steepest = slope;
    best = j;
  }
  return best;
}

/* Compares the cells of rows `a` and `b` in column `j`, each divided by its row's entering cell. */
static int compare_ratios(Tableau *tableau, size_t a, size_t b, size_t j, size_t entering) {
  mpz_mul(tableau->scratch, tableau_cell(tableau, a, j), tableau_cell(tableau, b, entering));
  mpz_submul(tableau->scratch, tableau_cell(tableau, b, j), tableau_cell(tableau, a, entering));
  return mpz_sgn(tableau->scratch);
}

/* As if the limit of constraint k were raised by epsilon^k: a tie goes by the first slack in whose column the
   two rows differ. A basic slack has a unit column, which counts against its own row. */
static bool leaves_before(Tableau *tableau, size_t a, size_t b, size_t entering) {
  int order = compare_ratios(tableau, a, b, tableau->columns, entering);
  if (order) return order < 0;
  size_t of_a = tableau->basis.of_row[a], of_b = tableau->basis.of_row[b];
  size_t first = of_a < of_b ? of_a : of_b;
  bool before = of_b < of_a;
  for (size_t j = 0; j < tableau->columns; j++) {
    size_t variable = tableau->basis.of_column[j];
    order = variable < first ? compare_ratios(tableau, a, b, j, entering) : 0;
    if (!order) continue;
    first = variable;
    before = order < 0;
  }
  return before;
}

size_t tableau_leaving_row(Tableau *tableau, size_t entering) {
  size_t best = NO_PIVOT;
  for (size_t i = 0; i < tableau->rows; i++)
    if (sign_of(tableau, i, entering) > 0 && (best == NO_PIVOT || leaves_before(tableau, i, best, entering)))
      best = i;
  return best;
}

/* ---- Exactly. The unit is the basis's determinant (Edmonds, Bareiss). Every cell is then a minor of the
   program, so all divisions are exact and no gcd is needed. ---- */

bool tableau_pivot(Tableau *tableau, size_t leaving, size_t entering, Budget *budget) {
  mpz_ptr pivot_cell = tableau_cell(tableau, leaving, entering);
  for (size_t i = 0; i <= tableau->rows; i++) {
    if (i == leaving) continue;
    for (size_t j = 0; j <= tableau->columns; j++) {
      if (j == entering) continue;
      mpz_mul(tableau->scratch, tableau_cell(tableau, i, j), pivot_cell);
      mpz_submul(tableau->scratch, tableau_cell(tableau, i, entering), tableau_cell(tableau, leaving, j));
      mpz_divexact(tableau_cell(tableau, i, j), tableau->scratch, tableau->unit);
      if (!budget_spend(budget, 1 + integer_words(tableau->scratch))) return false;
    }
    mpz_neg(tableau_cell(tableau, i, entering), tableau_cell(tableau, i, entering));
  }
  mpz_swap(pivot_cell, tableau->unit);
  basis_exchange(&tableau->basis, leaving, entering);
  return true;
}

static void read_optimum(const Tableau *tableau, ProgramSolution solution) {
  const size_t *basic = tableau->basis.of_row, *tight = tableau->basis.of_column, rows = tableau->rows;
  for (size_t i = 0; i < rows; i++)
    if (basic[i] >= rows)
      solution.primal[basic[i] - rows] = number_of_mpz(tableau_cell(tableau, i, tableau->columns));
  for (size_t j = 0; j < tableau->columns; j++)
    if (tight[j] < rows) solution.dual[tight[j]] = number_of_mpz(tableau_cell(tableau, rows, j));
  *solution.denominator = number_of_mpz(tableau->unit);
}

bool tableau_optimize(Tableau *tableau, Budget *budget) {
  size_t entering = entering_column(tableau);
  while (entering != NO_PIVOT &&
         tableau_pivot(tableau, tableau_leaving_row(tableau, entering), entering, budget))
    entering = entering_column(tableau);
  return entering == NO_PIVOT;
}

bool simplex_solve_exactly(const LinearProgram *program, Budget *budget, ProgramSolution solution) {
  Tableau tableau;
  tableau_init(&tableau, program);
  bool solved = tableau_optimize(&tableau, budget);
  if (solved) read_optimum(&tableau, solution);
  tableau_free(&tableau);
  return solved;
}

/* ---- In fixed point. The numbers keep their length, while exact ones grow with the size of the basis. ----
 */

/* Exact pivoting ends with minors as long as a whole column of entries, and multiplies twice and divides
   where fixed point multiplies once. */
size_t simplex_most_bits(const LinearProgram *program) {
  size_t longest = 0;
  NumberView view;
  for (size_t i = 0; i < program->rows * program->columns; i++) {
    size_t bits = mpz_sizeinbase(integers_view(program->coefficients[i], &view), 2);
    if (bits > longest) longest = bits;
  }
  return longest * (program->rows < program->columns ? program->rows : program->columns) / 2;
}

static void divide_row(Tableau *tableau, size_t i, mpz_srcptr divisor, size_t bits) {
  for (size_t j = 0; j <= tableau->columns; j++) {
    mpz_mul_2exp(tableau->scratch, tableau_cell(tableau, i, j), bits);
    mpz_tdiv_q(tableau_cell(tableau, i, j), tableau->scratch, divisor);
  }
}

/* A small pivot magnifies the errors as much as it is small, so half of the bits are given up to them. */
static bool round_tableau(Tableau *tableau, const LinearProgram *program, size_t bits, Budget *budget) {
  NumberView view;
  for (size_t i = 0; i <= tableau->rows; i++) {
    divide_row(tableau, i, integers_view(i < tableau->rows ? program->limits[i] : NUMBER_ONE, &view), bits);
    if (!budget_spend(budget, tableau->columns * bits / 64)) return false;
  }
  mpz_mul_2exp(tableau->unit, tableau->unit, bits);
  tableau->noise = bits / 2;
  return true;
}

static bool pivot_rounding(Tableau *tableau, size_t leaving, size_t entering, size_t bits, Budget *budget) {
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
  size_t entering = entering_column(tableau);
  size_t leaving = entering == NO_PIVOT ? NO_PIVOT : tableau_leaving_row(tableau, entering);
  return leaving != NO_PIVOT && pivot_rounding(tableau, leaving, entering, bits, budget);
}

Basis simplex_guess_in_fixed_point(const LinearProgram *program, size_t bits, Budget *budget) {
  Tableau tableau;
  tableau_init(&tableau, program);
  /* Programs that need more bits take longer paths too. */
  size_t steps = basis_most_steps(&tableau.basis) * (2 * bits / SIMPLEX_LEAST_BITS);
  bool rounded = round_tableau(&tableau, program, bits, budget);
  while (rounded && steps-- && step(&tableau, bits, budget)) continue;
  Basis guess = tableau.basis;
  tableau.basis = (Basis){0};
  tableau_free(&tableau);
  return guess;
}
