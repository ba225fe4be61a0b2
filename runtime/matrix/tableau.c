#include "runtime/matrix/tableau.h"

#include <math.h>

#include "runtime/matrix/integers.h"

static void fill(Tableau *tableau, const GameProgram *program) {
  NumberView view;
  for (size_t i = 0; i < tableau->rows; i++) {
    for (size_t j = 0; j < tableau->columns; j++)
      mpz_set(tableau_cell(tableau, i, j),
              integers_view(matrix_payoff(&program->coefficients, MATRIX_ROWS, i, j), &view));
    mpz_set(tableau_cell(tableau, i, tableau->columns), integers_view(program->limits[i], &view));
  }
  for (size_t j = 0; j < tableau->columns; j++) mpz_set_si(tableau_cell(tableau, tableau->rows, j), -1);
}

void tableau_init(Tableau *tableau, const GameProgram *program) {
  size_t rows = program->coefficients.rows, columns = program->coefficients.columns;
  *tableau = (Tableau){.rows = rows,
                       .columns = columns,
                       .cells = integers_new((rows + 1) * (columns + 1)),
                       .basis = basis_new(rows, columns)};
  mpz_init_set_ui(tableau->unit, 1);
  mpz_init(tableau->scratch);
  fill(tableau, program);
}

void tableau_free(Tableau *tableau) {
  integers_free(tableau->cells, (tableau->rows + 1) * (tableau->columns + 1));
  mpz_clears(tableau->unit, tableau->scratch, NULL);
  basis_free(&tableau->basis);
}

static int sign_of(const Tableau *tableau, size_t i, size_t j) {
  mpz_srcptr cell = tableau_cell(tableau, i, j);
  return mpz_sizeinbase(cell, 2) > tableau->noise ? mpz_sgn(cell) : 0;
}

static double log_size(mpz_srcptr integer) {
  long exponent;
  double mantissa = mpz_get_d_2exp(&exponent, integer);
  return (double)exponent + 2 * fabs(mantissa); /* the chord of log2, which is the same on every machine */
}

/* Roughly the steepest edge: the gain is measured against the column's largest cell. */
size_t tableau_entering_column(const Tableau *tableau) {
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

size_t tableau_leaving_row(Tableau *tableau, size_t entering) {
  size_t best = NO_PIVOT;
  for (size_t i = 0; i < tableau->rows; i++)
    if (sign_of(tableau, i, entering) > 0 && (best == NO_PIVOT || leaves_before(tableau, i, best, entering)))
      best = i;
  return best;
}
