#include "runtime/linalg/iterative.h"

#include <math.h>

#include "support/heap.h"
#include "support/random.h"

/* For each effort: below which share of its row's largest entry an entry of the factors is dropped, and how
   many steps are tried. */
static const struct {
  double drop;
  unsigned steps;
} EFFORTS[ITERATIVE_EFFORTS] = {{0.03, 40}, {0.003, 60}, {1e-4, 100}, {1e-7, 200}};

/* What is dropped is taken to stay where it is, which keeps the sums of the rows. That is nearly right for a
   smooth solution, but a small share must leak, or a pivot could vanish. */
static const double DROPPED_LEAK = 0.02;

void float_matrix_free(FloatMatrix *matrix) {
  digraph_free(&matrix->pattern);
  ARRAY_FREE(&matrix->weights);
}

static inline double row_product(const FloatMatrix *matrix, size_t row, const double *x) {
  double sum = 0;
  EACH_EDGE (entry, &matrix->pattern, row)
    sum += matrix->weights.items[entry] * x[matrix->pattern.targets.items[entry]];
  return sum;
}

/* ---- Incomplete factors (Saad's ILUT) ---- */

typedef struct IncompleteFactors {
  FloatMatrix lower, upper;
  double *inverses; /* of the pivots */
  double *leaks;    /* for each row, 1 less the sum of its entries of `upper` */

  /* The row in hand. */
  double *row;
  bool *is_listed;
  Indices before, after; /* its columns on each side of the diagonal; `before` is a heap */
} IncompleteFactors;

static bool is_lower(const void *a, const void *b) {
  return *(const uint32_t *)a < *(const uint32_t *)b;
}

static void add_to_row(IncompleteFactors *factors, uint32_t row, uint32_t column, double weight) {
  if (column == row) return;
  factors->row[column] += weight;
  if (factors->is_listed[column]) return;
  factors->is_listed[column] = true;
  if (column < row)
    HEAP_ADD(&factors->before, &column, is_lower);
  else
    ARRAY_PUSH(&factors->after, column);
}

static double take_from_row(IncompleteFactors *factors, uint32_t column) {
  double weight = factors->row[column];
  factors->row[column] = 0;
  factors->is_listed[column] = false;
  return weight;
}

/* The pivot is the sum of the chances of going elsewhere, so that no digits cancel. */
static void finish_row(IncompleteFactors *factors, uint32_t row, double leak, double least) {
  double largest = 0, kept = 0;
  ARRAY_EACH (column, &factors->after)
    if (factors->row[*column] > largest) largest = factors->row[*column];
  size_t first = factors->upper.weights.count;
  ARRAY_EACH (column, &factors->after) {
    double weight = take_from_row(factors, *column);
    if (weight < least && weight < largest) {
      leak += DROPPED_LEAK * weight;
    } else {
      float_matrix_add(&factors->upper, *column, weight);
      kept += weight;
    }
  }
  factors->after.count = 0;
  double inverse = factors->inverses[row] = leak + kept > 0 ? 1 / (leak + kept) : 1;
  factors->leaks[row] = leak * inverse;
  while (first < factors->upper.weights.count) factors->upper.weights.items[first++] *= inverse;
  digraph_end_node(&factors->upper.pattern);
  digraph_end_node(&factors->lower.pattern);
}

/* Gives the work done. */
static uint64_t factor_row(IncompleteFactors *factors, const FloatMatrix *matrix, uint32_t row, double drop) {
  double leak = 1, least = 0;
  EACH_EDGE (entry, &matrix->pattern, row) {
    uint32_t column = matrix->pattern.targets.items[entry];
    double weight = matrix->weights.items[entry];
    add_to_row(factors, row, column, weight);
    leak -= weight;
    if (column != row && drop * weight > least) least = drop * weight;
  }
  if (leak < 0) leak = 0;
  uint64_t work = 0;
  while (factors->before.count) {
    uint32_t known = factors->before.items[0];
    HEAP_REMOVE_FIRST(&factors->before, is_lower);
    double weight = take_from_row(factors, known);
    leak += weight * (weight < least ? DROPPED_LEAK : factors->leaks[known]);
    if (weight < least) continue;
    float_matrix_add(&factors->lower, known, weight);
    const FloatMatrix *upper = &factors->upper;
    EACH_EDGE (entry, &upper->pattern, known)
      add_to_row(factors, row, upper->pattern.targets.items[entry], weight * upper->weights.items[entry]);
    work += digraph_degree(&upper->pattern, known);
  }
  finish_row(factors, row, leak, least);
  return 1 + work / 16;
}

static bool factors_find(const FloatMatrix *matrix, double drop, Budget *budget, IncompleteFactors *factors) {
  size_t count = matrix->pattern.count;
  *factors = (IncompleteFactors){.inverses = memory_new(count, sizeof(double)),
                                 .leaks = memory_new(count, sizeof(double)),
                                 .row = memory_zeroed(count, sizeof(double)),
                                 .is_listed = memory_zeroed(count, sizeof(bool))};
  for (uint32_t row = 0; row < count; row++)
    if (!budget_spend(budget, factor_row(factors, matrix, row, drop))) return false;
  return true;
}

static void factors_free(IncompleteFactors *factors) {
  float_matrix_free(&factors->lower);
  float_matrix_free(&factors->upper);
  void *arrays[] = {factors->inverses,  factors->leaks,        factors->row,
                    factors->is_listed, factors->before.items, factors->after.items};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

/* ---- BiCGSTAB ---- */

typedef struct Krylov {
  const FloatMatrix *matrix;
  IncompleteFactors factors;
  size_t count;
  double *x, *residual, *shadow, *direction, *step, *direction_image, *residual_image;
} Krylov;

static double dot(const double *a, const double *b, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

/* `step` becomes what the factors make of the right side, and `image` is (I - P) step. */
static void precondition(const Krylov *krylov, const double *right, double *image) {
  const IncompleteFactors *factors = &krylov->factors;
  double *step = krylov->step;
  for (size_t row = 0; row < krylov->count; row++)
    step[row] = (right[row] + row_product(&factors->lower, row, step)) * factors->inverses[row];
  for (size_t row = krylov->count; row--;) step[row] += row_product(&factors->upper, row, step);
  for (size_t row = 0; row < krylov->count; row++)
    image[row] = step[row] - row_product(krylov->matrix, row, step);
}

/* Moves along `step`, and gives whether the residual is then small enough. */
static bool advance(const Krylov *krylov, double length, const double *image, double tolerance) {
  bool is_small = true;
  for (size_t i = 0; i < krylov->count; i++) {
    krylov->x[i] += length * krylov->step[i];
    krylov->residual[i] -= length * image[i];
    is_small &= fabs(krylov->residual[i]) <= tolerance;
  }
  return is_small;
}

static bool iterate(const Krylov *krylov, double tolerance, unsigned steps, Budget *budget) {
  size_t count = krylov->count;
  double *residual = krylov->residual, *direction = krylov->direction, *image = krylov->direction_image;
  uint64_t work = 1 + (krylov->factors.lower.weights.count + krylov->matrix->weights.count + count) / 16;
  for (double rho = 1, alpha = 1, omega = 1; steps-- && budget_spend(budget, work);) {
    double next_rho = dot(krylov->shadow, residual, count), beta = next_rho / rho * (alpha / omega);
    if (!isfinite(beta)) return false;
    rho = next_rho;
    for (size_t i = 0; i < count; i++) direction[i] = residual[i] + beta * (direction[i] - omega * image[i]);
    precondition(krylov, direction, image);
    alpha = rho / dot(krylov->shadow, image, count);
    if (advance(krylov, alpha, image, tolerance)) return true;
    precondition(krylov, residual, krylov->residual_image);
    omega = dot(krylov->residual_image, residual, count) /
            dot(krylov->residual_image, krylov->residual_image, count);
    if (advance(krylov, omega, krylov->residual_image, tolerance)) return true;
  }
  return false;
}

/* The right side is scaled to 1, so that no square underflows. A random shadow keeps clear of breakdowns. */
static bool solve_with_effort(const FloatMatrix *matrix, double *b, double scale, double share,
                              unsigned effort, Budget *budget) {
  Krylov krylov = {.matrix = matrix, .count = matrix->pattern.count};
  double **vectors[] = {&krylov.x,    &krylov.residual,        &krylov.shadow,        &krylov.direction,
                        &krylov.step, &krylov.direction_image, &krylov.residual_image};
  double *room = memory_zeroed(krylov.count, COUNT_OF(vectors) * sizeof *room);
  for (size_t i = 0; i < COUNT_OF(vectors); i++) *vectors[i] = room + i * krylov.count;
  Random random = {0};
  for (size_t i = 0; i < krylov.count; i++) {
    krylov.residual[i] = b[i] / scale;
    krylov.shadow[i] = (double)(random_word(&random) >> 11) * 0x1p-53;
  }
  bool solved = factors_find(matrix, EFFORTS[effort].drop, budget, &krylov.factors) &&
                iterate(&krylov, share, EFFORTS[effort].steps, budget);
  for (size_t i = 0; solved && i < krylov.count; i++) b[i] = krylov.x[i] * scale;
  factors_free(&krylov.factors);
  free(room);
  return solved;
}

bool iterative_solve(const FloatMatrix *matrix, double *b, double share, unsigned effort, Budget *budget) {
  double scale = 0;
  for (size_t row = 0; row < matrix->pattern.count; row++)
    if (fabs(b[row]) > scale) scale = fabs(b[row]);
  return scale == 0 || (!budget->overrun && solve_with_effort(matrix, b, scale, share, effort, budget));
}
