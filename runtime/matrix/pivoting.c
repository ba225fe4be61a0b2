/* Every cell is kept multiplied by the basis's determinant (Edmonds, Bareiss). It is then a minor of the
   program, so all divisions are exact and no gcd is needed. Ties for the leaving row are broken
   lexicographically, so that no basis comes twice, whichever improving column enters. */
#include "runtime/matrix/pivoting.h"

#include <math.h>

#include "runtime/matrix/basis.h"
#include "runtime/matrix/integers.h"

#define NO_PIVOT SIZE_MAX

/* After the program's columns come the limits; after its rows, the objective. */
typedef struct Tableau {
  size_t rows, columns;
  mpz_t *cells;
  mpz_t determinant, scratch;
  Basis basis;
} Tableau;

static mpz_ptr cell(const Tableau *tableau, size_t i, size_t j) {
  return tableau->cells[i * (tableau->columns + 1) + j];
}

static void fill(Tableau *tableau, const GameProgram *program) {
  NumberView view;
  for (size_t i = 0; i < tableau->rows; i++) {
    for (size_t j = 0; j < tableau->columns; j++)
      mpz_set(cell(tableau, i, j),
              integers_view(matrix_payoff(&program->coefficients, MATRIX_ROWS, i, j), &view));
    mpz_set(cell(tableau, i, tableau->columns), integers_view(program->limits[i], &view));
  }
  for (size_t j = 0; j < tableau->columns; j++) mpz_set_si(cell(tableau, tableau->rows, j), -1);
}

static double log_size(mpz_srcptr integer) {
  long exponent;
  double mantissa = mpz_get_d_2exp(&exponent, integer);
  return (double)exponent + 2 * fabs(mantissa); /* the chord of log2, which is the same on every machine */
}

/* Roughly the steepest edge: the gain is measured against the column's largest cell. */
static size_t entering_column(const Tableau *tableau) {
  size_t best = NO_PIVOT;
  double steepest = -INFINITY;
  for (size_t j = 0; j < tableau->columns; j++) {
    if (mpz_sgn(cell(tableau, tableau->rows, j)) >= 0) continue;
    mpz_srcptr largest = tableau->determinant;
    for (size_t i = 0; i < tableau->rows; i++)
      if (mpz_cmpabs(cell(tableau, i, j), largest) > 0) largest = cell(tableau, i, j);
    double slope = log_size(cell(tableau, tableau->rows, j)) - log_size(largest);
    if (slope <= steepest) continue;
    steepest = slope;
    best = j;
  }
  return best;
}

/* Compares the cells of rows `a` and `b` in column `j`, each divided by its row's entering cell. */
static int compare_ratios(Tableau *tableau, size_t a, size_t b, size_t j, size_t entering) {
  mpz_mul(tableau->scratch, cell(tableau, a, j), cell(tableau, b, entering));
  mpz_submul(tableau->scratch, cell(tableau, b, j), cell(tableau, a, entering));
  return mpz_sgn(tableau->scratch);
}

static size_t slack_of(BasisVariable variable) {
  return variable.side == MATRIX_ROWS ? variable.strategy : SIZE_MAX;
}

/* As if the limit of constraint k were raised by epsilon^k: a tie goes by the first slack in whose column the
   two rows differ. A basic slack has a unit column, which counts against its own row. */
static bool leaves_before(Tableau *tableau, size_t a, size_t b, size_t entering) {
  int order = compare_ratios(tableau, a, b, tableau->columns, entering);
  if (order) return order < 0;
  size_t of_a = slack_of(tableau->basis.of_row[a]), of_b = slack_of(tableau->basis.of_row[b]);
  size_t first = of_a < of_b ? of_a : of_b;
  bool before = of_b < of_a;
  for (size_t j = 0; j < tableau->columns; j++) {
    size_t slack = slack_of(tableau->basis.of_column[j]);
    order = slack < first ? compare_ratios(tableau, a, b, j, entering) : 0;
    if (!order) continue;
    first = slack;
    before = order < 0;
  }
  return before;
}

/* The program is bounded, so there is one. */
static size_t leaving_row(Tableau *tableau, size_t entering) {
  size_t best = NO_PIVOT;
  for (size_t i = 0; i < tableau->rows; i++)
    if (mpz_sgn(cell(tableau, i, entering)) > 0 &&
        (best == NO_PIVOT || leaves_before(tableau, i, best, entering)))
      best = i;
  return best;
}

static bool pivot(Tableau *tableau, size_t leaving, size_t entering, Budget *budget) {
  mpz_ptr pivot_cell = cell(tableau, leaving, entering);
  for (size_t i = 0; i <= tableau->rows; i++) {
    if (i == leaving) continue;
    for (size_t j = 0; j <= tableau->columns; j++) {
      if (j == entering) continue;
      mpz_mul(tableau->scratch, cell(tableau, i, j), pivot_cell);
      mpz_submul(tableau->scratch, cell(tableau, i, entering), cell(tableau, leaving, j));
      mpz_divexact(cell(tableau, i, j), tableau->scratch, tableau->determinant);
      if (!budget_spend(budget, 1 + mpz_size(tableau->scratch))) return false;
    }
    mpz_neg(cell(tableau, i, entering), cell(tableau, i, entering));
  }
  mpz_swap(pivot_cell, tableau->determinant);
  basis_exchange(&tableau->basis, leaving, entering);
  return true;
}

static void read_optimum(const Tableau *tableau, MatrixSolution *solution) {
  for (size_t i = 0; i < tableau->rows; i++) {
    BasisVariable basic = tableau->basis.of_row[i];
    if (basic.side == MATRIX_COLUMNS)
      solution->strategy[MATRIX_COLUMNS][basic.strategy] = number_of_mpz(cell(tableau, i, tableau->columns));
  }
  for (size_t j = 0; j < tableau->columns; j++) {
    BasisVariable tight = tableau->basis.of_column[j];
    if (tight.side == MATRIX_ROWS)
      solution->strategy[MATRIX_ROWS][tight.strategy] = number_of_mpz(cell(tableau, tableau->rows, j));
  }
  solution->value = number_of_mpz(tableau->determinant);
}

bool pivoting_optimize(const GameProgram *program, Budget *budget, MatrixSolution *solution) {
  size_t rows = program->coefficients.rows, columns = program->coefficients.columns;
  Tableau tableau = {.rows = rows,
                     .columns = columns,
                     .cells = integers_new((rows + 1) * (columns + 1)),
                     .basis = basis_new(rows, columns)};
  mpz_init_set_ui(tableau.determinant, 1);
  mpz_init(tableau.scratch);
  fill(&tableau, program);
  size_t entering = entering_column(&tableau);
  while (entering != NO_PIVOT && pivot(&tableau, leaving_row(&tableau, entering), entering, budget))
    entering = entering_column(&tableau);
  if (entering == NO_PIVOT) read_optimum(&tableau, solution);
  integers_free(tableau.cells, (rows + 1) * (columns + 1));
  mpz_clears(tableau.determinant, tableau.scratch, NULL);
  basis_free(&tableau.basis);
  return entering == NO_PIVOT;
}
