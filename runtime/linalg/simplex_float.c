/* The simplex method in floating point. Steepest edge chooses the column: in a dense tableau the edges'
   lengths come almost free with each pivot, and it needs several times fewer pivots than the greatest
   coefficient does. Programs are often degenerate, so the limits are perturbed to break ties; at the end the
   dual simplex method takes the perturbation back. */
#include "runtime/linalg/simplex.h"

#include <math.h>
#include <stdlib.h>

#include "support/random.h"

static const double PERTURBATION = 1e-8;
static const double LEAST_PIVOT = 1e-10;
static const double ROUNDING = 1e-13; /* a smaller gain or infeasibility is taken for 0 */

/* Rows are padded to a multiple of this, so that compilers turn their loops into vector instructions. */
enum { LANES = 4 };

/* After the program's columns come the true limits and the perturbed ones; after its rows, the objective. */
typedef struct FloatTableau {
  size_t rows, columns, width;
  double *cells;
  double *lengths; /* of each column's edge, squared */
  Basis basis;
} FloatTableau;

static double *row_of(const FloatTableau *tableau, size_t i) {
  return tableau->cells + i * tableau->width;
}

static void fill(FloatTableau *tableau, const double *coefficients) {
  Random random = {0};
  for (size_t i = 0; i < tableau->rows; i++) {
    double *row = row_of(tableau, i);
    for (size_t j = 0; j < tableau->columns; j++) {
      row[j] = coefficients[i * tableau->columns + j];
      tableau->lengths[j] += row[j] * row[j];
    }
    row[tableau->columns] = 1;
    row[tableau->columns + 1] = 1 + PERTURBATION * (double)random_word(&random) / (double)UINT64_MAX;
  }
  for (size_t j = 0; j < tableau->columns; j++) row_of(tableau, tableau->rows)[j] = -1;
}

/* Nearly all of the time is spent here. */
static void eliminate(double *restrict row, const double *restrict pivot_row, double factor,
                      double *restrict lengths, size_t width) {
  for (size_t start = 0; start < width; start += LANES) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < LANES; lane++) {
      double cell = row[start + lane] - factor * pivot_row[start + lane];
      row[start + lane] = cell;
      lengths[start + lane] += cell * cell;
    }
  }
}

static void pivot(FloatTableau *tableau, size_t leaving, size_t entering) {
  double *pivot_row = row_of(tableau, leaving), scale = 1 / pivot_row[entering];
  pivot_row[entering] = 1;
  for (size_t j = 0; j < tableau->width; j++) {
    pivot_row[j] *= scale;
    tableau->lengths[j] = pivot_row[j] * pivot_row[j];
  }
  for (size_t i = 0; i <= tableau->rows; i++) {
    if (i == leaving) continue;
    double *row = row_of(tableau, i), factor = row[entering];
    row[entering] = 0;
    eliminate(row, pivot_row, factor, tableau->lengths, tableau->width);
  }
  basis_exchange(&tableau->basis, leaving, entering);
}

static size_t steepest_column(const FloatTableau *tableau) {
  const double *objective = row_of(tableau, tableau->rows);
  size_t best = NO_PIVOT;
  double steepest = 0;
  for (size_t j = 0; j < tableau->columns; j++) {
    double slope = objective[j] * objective[j] / (1 + tableau->lengths[j]);
    if (objective[j] >= -ROUNDING || !(slope > steepest)) continue;
    steepest = slope;
    best = j;
  }
  return best;
}

/* Harris's ratio test, down a column or along a row: of the ratios that are least up to rounding, the one
   with the largest pivot. */
static size_t ratio_test(const double *room, const double *pivots, double sign, size_t stride, size_t count) {
  double bound = INFINITY, largest = LEAST_PIVOT;
  for (size_t i = 0; i < count; i++) {
    double rate = sign * pivots[i * stride];
    if (rate > LEAST_PIVOT) bound = fmin(bound, (fmax(room[i * stride], 0) + ROUNDING) / rate);
  }
  size_t best = NO_PIVOT;
  for (size_t i = 0; i < count; i++) {
    double rate = sign * pivots[i * stride];
    if (!(rate > largest) || room[i * stride] > bound * rate) continue;
    largest = rate;
    best = i;
  }
  return best;
}

static size_t most_infeasible_row(const FloatTableau *tableau) {
  size_t worst = NO_PIVOT;
  double least = -ROUNDING;
  for (size_t i = 0; i < tableau->rows; i++) {
    if (!(row_of(tableau, i)[tableau->columns] < least)) continue;
    least = row_of(tableau, i)[tableau->columns];
    worst = i;
  }
  return worst;
}

static bool primal_step(FloatTableau *tableau) {
  size_t entering = steepest_column(tableau);
  if (entering == NO_PIVOT) return false;
  size_t leaving = ratio_test(tableau->cells + tableau->columns + 1, tableau->cells + entering, 1,
                              tableau->width, tableau->rows);
  if (leaving == NO_PIVOT)
    row_of(tableau, tableau->rows)[entering] = 0; /* the program is bounded, so the gain was only rounding */
  else
    pivot(tableau, leaving, entering);
  return true;
}

static bool dual_step(FloatTableau *tableau) {
  size_t leaving = most_infeasible_row(tableau);
  if (leaving == NO_PIVOT) return false;
  size_t entering =
      ratio_test(row_of(tableau, tableau->rows), row_of(tableau, leaving), -1, 1, tableau->columns);
  if (entering == NO_PIVOT)
    row_of(tableau, leaving)[tableau->columns] = 0; /* likewise: the program is feasible */
  else
    pivot(tableau, leaving, entering);
  return true;
}

static void run(FloatTableau *tableau, bool (*step)(FloatTableau *), Budget *budget) {
  size_t steps = basis_most_steps(&tableau->basis);
  while (steps-- && budget_spend(budget, 1 + tableau->rows * tableau->width / 32) && step(tableau)) continue;
}

Basis simplex_guess_in_doubles(size_t rows, size_t columns, const double *coefficients, Budget *budget) {
  size_t width = (columns + 2 + LANES - 1) / LANES * LANES;
  FloatTableau tableau = {rows,
                          columns,
                          width,
                          .cells = memory_zeroed(rows + 1, width * sizeof(double)),
                          .lengths = memory_zeroed(width, sizeof(double)),
                          .basis = basis_new(rows, columns)};
  fill(&tableau, coefficients);
  run(&tableau, primal_step, budget);
  run(&tableau, dual_step, budget);
  free(tableau.cells);
  free(tableau.lengths);
  return tableau.basis;
}
