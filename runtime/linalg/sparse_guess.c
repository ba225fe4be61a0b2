/* The revised simplex method in floating point. As in simplex_float.c, steepest edge chooses the column,
   Harris's test the row, and a perturbation breaks ties. An edge's length counts only the variables that were
   outside the first basis (Forrest and Goldfarb), so all start as 1. A free variable never leaves the basis.
 */
#include "runtime/linalg/sparse_program.h"

#include <math.h>
#include <string.h>

#include "runtime/linalg/sparse_float.h"
#include "support/random.h"

static const double PERTURBATION = 1e-7;
static const double LARGEST_ENTRY = 1e6; /* a larger one would swamp the others, and is cut down */
static const double LEAST_PIVOT = 1e-7;
static const double LEAST_GAIN = 1e-10;
static const double TOLERANCE = 1e-12; /* of an infeasibility, and of an entry that is taken for 0 */

enum { STEPS_PER_INVERSION = 100 };

typedef struct FloatVariable {
  double gain, length; /* the latter is squared */
  double in_row;       /* its entry in the tableau's pivot row, and 0 between steps */
  bool is_basic, is_measured;
} FloatVariable;

typedef struct FloatSimplex {
  const SparseProgram *program;
  size_t size;
  FloatVector *columns, *rows;
  FloatVariable *variables;
  uint32_t *basis;
  FloatInverse inverse;
  double *limits, *values; /* by row */
  double *dense;           /* by row, and 0 between uses */
  FloatVector column;      /* of the entering variable in the tableau */
} FloatSimplex;

static double dot(const FloatVector *vector, const double *dense) {
  double sum = 0;
  ARRAY_EACH (entry, vector) sum += entry->value * dense[entry->index];
  return sum;
}

static void clear_dense(FloatSimplex *simplex) {
  memset(simplex->dense, 0, simplex->size * sizeof(double));
}

static void fill(FloatSimplex *simplex) {
  const SparseProgram *program = simplex->program;
  for (uint32_t j = 0; j < program->variables.count; j++) {
    simplex->variables[j] = (FloatVariable){.length = 1, .is_measured = true};
    ARRAY_EACH (entry, &program->variables.items[j].column) {
      double value = fmax(-LARGEST_ENTRY, fmin(LARGEST_ENTRY, number_to_double(entry->value)));
      ARRAY_PUSH(&simplex->columns[j], {entry->index, value});
      ARRAY_PUSH(&simplex->rows[entry->index], {j, value});
    }
  }
  Random random = {0};
  for (size_t i = 0; i < simplex->size; i++) {
    simplex->variables[simplex->basis[i]] = (FloatVariable){.is_basic = true};
    simplex->limits[i] += number_to_double(program->limits[i]);
    double raise = PERTURBATION * (1 + (double)random_word(&random) / (double)UINT64_MAX);
    ARRAY_EACH (entry, &simplex->columns[simplex->basis[i]])
      simplex->limits[entry->index] += raise * entry->value;
  }
}

/* Works out the inverse, the values and the gains anew, which clears the rounding that steps have piled up.
 */
static bool refresh(FloatSimplex *simplex, Budget *budget) {
  const ProgramVariable *given = simplex->program->variables.items;
  if (!float_invert(&simplex->inverse, simplex->columns, simplex->basis, simplex->size, budget)) return false;
  memcpy(simplex->values, simplex->limits, simplex->size * sizeof(double));
  float_solve(&simplex->inverse, simplex->values);
  for (size_t i = 0; i < simplex->size; i++)
    simplex->dense[i] = number_to_double(given[simplex->basis[i]].cost);
  float_solve_transposed(&simplex->inverse, simplex->dense);
  for (size_t j = 0; j < simplex->program->variables.count; j++)
    simplex->variables[j].gain = number_to_double(given[j].cost) - dot(&simplex->columns[j], simplex->dense);
  clear_dense(simplex);
  return true;
}

static uint32_t steepest_variable(const FloatSimplex *simplex) {
  uint32_t best = NO_NODE;
  double steepest = 0;
  for (uint32_t j = 0; j < simplex->program->variables.count; j++) {
    const FloatVariable *variable = &simplex->variables[j];
    if (!(variable->gain > LEAST_GAIN) || variable->is_basic) continue;
    double slope = variable->gain * variable->gain / variable->length;
    if (!(slope > steepest)) continue;
    steepest = slope;
    best = j;
  }
  return best;
}

static void gather_column(FloatSimplex *simplex, uint32_t entering) {
  ARRAY_EACH (entry, &simplex->columns[entering]) simplex->dense[entry->index] = entry->value;
  float_solve(&simplex->inverse, simplex->dense);
  simplex->column.count = 0;
  for (uint32_t i = 0; i < simplex->size; i++)
    if (fabs(simplex->dense[i]) > TOLERANCE) ARRAY_PUSH(&simplex->column, {i, simplex->dense[i]});
  clear_dense(simplex);
}

static void gather_row(FloatSimplex *simplex, uint32_t row) {
  simplex->dense[row] = 1;
  float_solve_transposed(&simplex->inverse, simplex->dense);
  for (size_t i = 0; i < simplex->size; i++) {
    if (simplex->dense[i] == 0) continue;
    ARRAY_EACH (entry, &simplex->rows[i])
      simplex->variables[entry->index].in_row += simplex->dense[i] * entry->value;
  }
  clear_dense(simplex);
}

static bool may_block(const FloatSimplex *simplex, const FloatEntry *rate) {
  return rate->value > LEAST_PIVOT && !simplex->program->variables.items[simplex->basis[rate->index]].is_free;
}

/* An entry of the column; NULL if none stops the entering variable. */
static const FloatEntry *find_pivot(const FloatSimplex *simplex) {
  double bound = INFINITY;
  ARRAY_EACH (rate, &simplex->column)
    if (may_block(simplex, rate))
      bound = fmin(bound, (fmax(simplex->values[rate->index], 0) + TOLERANCE) / rate->value);
  const FloatEntry *best = NULL;
  ARRAY_EACH (rate, &simplex->column)
    if (may_block(simplex, rate) && simplex->values[rate->index] <= bound * rate->value &&
        (!best || rate->value > best->value))
      best = rate;
  return best;
}

/* Each edge loses a multiple of the entering one, so its gain and its length follow from that one's. */
static void update_edges(FloatSimplex *simplex, uint32_t entering, FloatEntry pivot) {
  gather_row(simplex, pivot.index);
  FloatVariable taken = simplex->variables[entering];
  taken.length = taken.is_measured;
  ARRAY_EACH (rate, &simplex->column) {
    if (!simplex->variables[simplex->basis[rate->index]].is_measured) continue;
    simplex->dense[rate->index] = rate->value;
    taken.length += rate->value * rate->value;
  }
  float_solve_transposed(&simplex->inverse, simplex->dense);
  for (size_t j = 0; j < simplex->program->variables.count; j++) {
    FloatVariable *variable = &simplex->variables[j];
    if (variable->in_row == 0) continue;
    double multiple = variable->in_row / pivot.value;
    variable->in_row = 0;
    if (variable->is_basic) continue;
    double length = variable->length +
                    multiple * (multiple * taken.length - 2 * dot(&simplex->columns[j], simplex->dense));
    variable->length =
        fmax(length, TOLERANCE + variable->is_measured + taken.is_measured * multiple * multiple);
    variable->gain -= multiple * taken.gain;
  }
  clear_dense(simplex);
  FloatVariable *leaving = &simplex->variables[simplex->basis[pivot.index]];
  leaving->gain = -taken.gain / pivot.value;
  leaving->length = TOLERANCE + taken.length / (pivot.value * pivot.value);
}

static void enter(FloatSimplex *simplex, uint32_t entering) {
  gather_column(simplex, entering);
  const FloatEntry *pivot = find_pivot(simplex);
  if (!pivot) {
    simplex->variables[entering].gain = 0; /* the program is bounded, so the gain was only rounding */
    return;
  }
  update_edges(simplex, entering, *pivot);
  double amount = simplex->values[pivot->index] / pivot->value;
  ARRAY_EACH (rate, &simplex->column) simplex->values[rate->index] -= amount * rate->value;
  simplex->values[pivot->index] = amount;
  simplex->variables[simplex->basis[pivot->index]].is_basic = false;
  simplex->variables[entering].is_basic = true;
  simplex->basis[pivot->index] = entering;
  float_exchange(&simplex->inverse, pivot->index, &simplex->column);
}

/* Leaves the last basis that could be inverted. Rounding can make it cycle, so it gets only several times the
   steps that it usually needs. */
static void optimize(FloatSimplex *simplex, uint32_t *sound, Budget *budget) {
  size_t variables = simplex->program->variables.count;
  for (size_t rounds = 10 + 4 * variables / STEPS_PER_INVERSION; rounds-- && refresh(simplex, budget);) {
    memcpy(sound, simplex->basis, simplex->size * sizeof *sound);
    size_t steps = 0;
    for (uint32_t entering; steps < STEPS_PER_INVERSION && (entering = steepest_variable(simplex)) != NO_NODE;
         steps++) {
      enter(simplex, entering);
      if (!budget_spend(budget, 1 + (variables + simplex->inverse.entries.count) / 8)) return;
    }
    if (!steps) return;
  }
}

void sparse_program_guess(const SparseProgram *program, uint32_t *basis, Budget *budget) {
  size_t size = program->rows, count = program->variables.count;
  FloatSimplex simplex = {program,
                          size,
                          memory_zeroed(count, sizeof(FloatVector)),
                          memory_zeroed(size, sizeof(FloatVector)),
                          memory_new(count, sizeof(FloatVariable)),
                          memory_copy(basis, size, sizeof *basis),
                          .limits = memory_zeroed(size, sizeof(double)),
                          .values = memory_new(size, sizeof(double)),
                          .dense = memory_zeroed(size, sizeof(double))};
  fill(&simplex);
  optimize(&simplex, basis, budget);
  for (size_t j = 0; j < count; j++) ARRAY_FREE(&simplex.columns[j]);
  for (size_t i = 0; i < size; i++) ARRAY_FREE(&simplex.rows[i]);
  ARRAY_FREE(&simplex.column);
  float_inverse_free(&simplex.inverse);
  free(simplex.columns);
  free(simplex.rows);
  free(simplex.variables);
  free(simplex.basis);
  free(simplex.limits);
  free(simplex.values);
  free(simplex.dense);
}
