/* The simplex method on a tableau of long integers, each standing for itself divided by `unit`: exactly, or
   in fixed point. Ties for the leaving row are broken lexicographically, so that in exact arithmetic no basis
   comes twice, whichever improving column enters. */
#include <math.h>

#include "runtime/linalg/simplex.h"

/* After the program's columns come the limits; after its rows, the objective. */
typedef struct Tableau {
  size_t rows, columns;
  mpz_t *cells;
  mpz_t unit, scratch;
  size_t noise; /* a cell of no more bits than this is taken for 0 */
  Basis basis;
} Tableau;

static mpz_ptr cell_at(const Tableau *tableau, size_t i, size_t j) {
  return tableau->cells[i * (tableau->columns + 1) + j];
}

static void tableau_init(Tableau *tableau, const LinearProgram *program) {
  size_t rows = program->rows, columns = program->columns;
  *tableau = (Tableau){.rows = rows,
                       .columns = columns,
                       .cells = integers_new((rows + 1) * (columns + 1)),
                       .basis = basis_new(rows, columns)};
  mpz_init_set_ui(tableau->unit, 1);
  mpz_init(tableau->scratch);
  NumberView view;
  for (size_t i = 0; i < rows; i++) {
    for (size_t j = 0; j < columns; j++)
      mpz_set(cell_at(tableau, i, j), integers_view(program->coefficients[i * columns + j], &view));
    mpz_set(cell_at(tableau, i, columns), integers_view(program->limits[i], &view));
  }
  for (size_t j = 0; j < columns; j++) mpz_set_si(cell_at(tableau, rows, j), -1);
}

/* Gives the basis to the caller. */
static Basis tableau_close(Tableau *tableau) {
  integers_free(tableau->cells, (tableau->rows + 1) * (tableau->columns + 1));
  mpz_clears(tableau->unit, tableau->scratch, NULL);
  return tableau->basis;
}

/* ---- Choosing a pivot ---- */

static int sign_of(const Tableau *tableau, size_t i, size_t j) {
  mpz_srcptr cell = cell_at(tableau, i, j);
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
      if (mpz_cmpabs(cell_at(tableau, i, j), largest) > 0) largest = cell_at(tableau, i, j);
    double slope = log_size(cell_at(tableau, tableau->rows, j)) - log_size(largest);
    if (slope <= steepest) continue;
    steepest = slope;
    best = j;
  }
  return best;
}

/* Compares the cells of rows `a` and `b` in column `j`, each divided by its row's entering cell. */
static int compare_ratios(Tableau *tableau, size_t a, size_t b, size_t j, size_t entering) {
  mpz_mul(tableau->scratch, cell_at(tableau, a, j), cell_at(tableau, b, entering));
  mpz_submul(tableau->scratch, cell_at(tableau, b, j), cell_at(tableau, a, entering));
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

/* The program is bounded, so only rounding can make this NO_PIVOT. */
static size_t leaving_row(Tableau *tableau, size_t entering) {
  size_t best = NO_PIVOT;
  for (size_t i = 0; i < tableau->rows; i++)
    if (sign_of(tableau, i, entering) > 0 && (best == NO_PIVOT || leaves_before(tableau, i, best, entering)))
      best = i;
  return best;
}

/* ---- Exactly. The unit is the basis's determinant (Edmonds, Bareiss). Every cell is then a minor of the
   program, so all divisions are exact and no gcd is needed. ---- */

static bool pivot_exactly(Tableau *tableau, size_t leaving, size_t entering, Budget *budget) {
  mpz_ptr pivot_cell = cell_at(tableau, leaving, entering);
  for (size_t i = 0; i <= tableau->rows; i++) {
    if (i == leaving) continue;
    for (size_t j = 0; j <= tableau->columns; j++) {
      if (j == entering) continue;
      mpz_mul(tableau->scratch, cell_at(tableau, i, j), pivot_cell);
      mpz_submul(tableau->scratch, cell_at(tableau, i, entering), cell_at(tableau, leaving, j));
      mpz_divexact(cell_at(tableau, i, j), tableau->scratch, tableau->unit);
      if (!budget_spend(budget, 1 + integer_words(tableau->scratch))) return false;
    }
    mpz_neg(cell_at(tableau, i, entering), cell_at(tableau, i, entering));
  }
  mpz_swap(pivot_cell, tableau->unit);
  basis_exchange(&tableau->basis, leaving, entering);
  return true;
}

static void read_optimum(const Tableau *tableau, ProgramSolution solution) {
  const size_t *basic = tableau->basis.of_row, *tight = tableau->basis.of_column, rows = tableau->rows;
  for (size_t i = 0; i < rows; i++)
    if (basic[i] >= rows)
      solution.primal[basic[i] - rows] = number_of_mpz(cell_at(tableau, i, tableau->columns));
  for (size_t j = 0; j < tableau->columns; j++)
    if (tight[j] < rows) solution.dual[tight[j]] = number_of_mpz(cell_at(tableau, rows, j));
  *solution.denominator = number_of_mpz(tableau->unit);
}

bool simplex_solve_exactly(const LinearProgram *program, Budget *budget, ProgramSolution solution) {
  Tableau tableau;
  tableau_init(&tableau, program);
  size_t entering = entering_column(&tableau);
  while (entering != NO_PIVOT && pivot_exactly(&tableau, leaving_row(&tableau, entering), entering, budget))
    entering = entering_column(&tableau);
  if (entering == NO_PIVOT) read_optimum(&tableau, solution);
  Basis basis = tableau_close(&tableau);
  basis_free(&basis);
  return entering == NO_PIVOT;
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
    mpz_mul_2exp(tableau->scratch, cell_at(tableau, i, j), bits);
    mpz_tdiv_q(cell_at(tableau, i, j), tableau->scratch, divisor);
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
  mpz_swap(factor, cell_at(tableau, leaving, entering));
  divide_row(tableau, leaving, factor, bits);
  for (size_t i = 0; i <= tableau->rows && budget_spend(budget, tableau->columns * bits / 256); i++) {
    if (i == leaving) continue;
    mpz_set_ui(factor, 0);
    mpz_swap(factor, cell_at(tableau, i, entering));
    for (size_t j = 0; j <= tableau->columns; j++) {
      mpz_mul(tableau->scratch, factor, cell_at(tableau, leaving, j));
      mpz_tdiv_q_2exp(tableau->scratch, tableau->scratch, bits);
      mpz_sub(cell_at(tableau, i, j), cell_at(tableau, i, j), tableau->scratch);
    }
  }
  mpz_clear(factor);
  basis_exchange(&tableau->basis, leaving, entering);
  return !budget->overrun;
}

static bool step(Tableau *tableau, size_t bits, Budget *budget) {
  size_t entering = entering_column(tableau);
  size_t leaving = entering == NO_PIVOT ? NO_PIVOT : leaving_row(tableau, entering);
  return leaving != NO_PIVOT && pivot_rounding(tableau, leaving, entering, bits, budget);
}

Basis simplex_guess_in_fixed_point(const LinearProgram *program, size_t bits, Budget *budget) {
  Tableau tableau;
  tableau_init(&tableau, program);
  /* Programs that need more bits take longer paths too. */
  size_t steps = basis_most_steps(&tableau.basis) * (2 * bits / SIMPLEX_LEAST_BITS);
  bool rounded = round_tableau(&tableau, program, bits, budget);
  while (rounded && steps-- && step(&tableau, bits, budget)) continue;
  return tableau_close(&tableau);
}
