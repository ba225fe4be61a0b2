/* The simplex method in floating point, on a tableau whose rows are sparse. As in simplex_float.c, steepest
   edge chooses the column, Harris's test the row, and a perturbation breaks ties. A free variable never
   leaves the basis, so its row is dropped. */
#include "runtime/linalg/sparse_program.h"

#include <math.h>

#include "support/random.h"

static const double PERTURBATION = 1e-7;
static const double LARGEST_ENTRY = 1e6; /* a larger one would swamp the others, and is cut down */
static const double LEAST_PIVOT = 1e-7;
static const double LEAST_GAIN = 1e-11;
static const double TOLERANCE = 1e-12;   /* of an infeasibility, and of an entry that is taken for 0 */
static const double CANCELLATION = 1e-9; /* a difference that is smaller beside its terms is taken for 0 */

typedef struct FloatEntry {
  uint32_t index;
  double value;
} FloatEntry;

/* In ascending order. */
typedef ARRAY(FloatEntry) FloatVector;

typedef struct SparseTableau {
  const SparseProgram *program;
  uint32_t *basis;
  FloatVector *rows;
  double *values;          /* by row */
  double *gains, *lengths; /* by variable; the second is the sum of its entries' squares */
  FloatVector column;      /* of the entering variable */
  FloatVector spare;
  uint64_t work; /* since the budget was last spent */
} SparseTableau;

static void fill(SparseTableau *tableau) {
  const SparseProgram *program = tableau->program;
  for (size_t i = 0; i < program->rows; i++) tableau->values[i] = number_to_double(program->limits[i]);
  for (uint32_t j = 0; j < program->variables.count; j++) {
    tableau->gains[j] = number_to_double(program->variables.items[j].cost);
    ARRAY_EACH (entry, &program->variables.items[j].column) {
      double value = fmax(-LARGEST_ENTRY, fmin(LARGEST_ENTRY, number_to_double(entry->value)));
      ARRAY_PUSH(&tableau->rows[entry->index], {j, value});
      tableau->lengths[j] += value * value;
    }
  }
}

static double entry_at(const FloatVector *row, uint32_t index) {
  size_t low = 0, high = row->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (row->items[middle].index < index)
      low = middle + 1;
    else
      high = middle;
  }
  return low < row->count && row->items[low].index == index ? row->items[low].value : 0;
}

static void gather_column(SparseTableau *tableau, uint32_t variable) {
  tableau->column.count = 0;
  for (uint32_t i = 0; i < tableau->program->rows; i++) {
    double value = entry_at(&tableau->rows[i], variable);
    if (value != 0) ARRAY_PUSH(&tableau->column, {i, value});
  }
  tableau->work += tableau->program->rows;
}

/* Nearly all of the time is spent here. */
static void eliminate(SparseTableau *tableau, FloatVector *row, const FloatVector *pivot_row, double factor) {
  FloatVector merged = tableau->spare;
  ARRAY_RESERVE(&merged, row->count + pivot_row->count);
  size_t at = 0, count = 0;
  ARRAY_EACH (entry, pivot_row) {
    while (at < row->count && row->items[at].index < entry->index) merged.items[count++] = row->items[at++];
    double old = at < row->count && row->items[at].index == entry->index ? row->items[at++].value : 0;
    double value = old - factor * entry->value;
    if (fabs(value) > TOLERANCE + CANCELLATION * fabs(old))
      merged.items[count++] = (FloatEntry){entry->index, value};
    tableau->lengths[entry->index] += value * value - old * old;
  }
  while (at < row->count) merged.items[count++] = row->items[at++];
  merged.count = count;
  tableau->spare = *row;
  *row = merged;
  tableau->work += count;
}

/* The entering variable's column has been gathered. False if the budget ran out. */
static bool pivot(SparseTableau *tableau, uint32_t leaving, uint32_t entering, Budget *budget) {
  FloatVector *row = &tableau->rows[leaving];
  double size = entry_at(row, entering), gain = tableau->gains[entering];
  bool is_free = tableau->program->variables.items[entering].is_free;
  tableau->values[leaving] /= size;
  ARRAY_EACH (entry, row) {
    tableau->lengths[entry->index] -= entry->value * entry->value;
    entry->value /= size;
    if (!is_free) tableau->lengths[entry->index] += entry->value * entry->value;
    tableau->gains[entry->index] -= gain * entry->value;
  }
  ARRAY_EACH (other, &tableau->column) {
    if (other->index == leaving) continue;
    eliminate(tableau, &tableau->rows[other->index], row, other->value);
    tableau->values[other->index] -= other->value * tableau->values[leaving];
  }
  if (is_free) ARRAY_FREE(row);
  tableau->basis[leaving] = entering;
  uint64_t work = 1 + tableau->work / 8;
  tableau->work = 0;
  return budget_spend(budget, work);
}

static uint32_t steepest_variable(const SparseTableau *tableau) {
  uint32_t best = NO_NODE;
  double steepest = 0;
  for (uint32_t j = 0; j < tableau->program->variables.count; j++) {
    if (!(tableau->gains[j] > LEAST_GAIN)) continue;
    double slope = tableau->gains[j] * tableau->gains[j] / (1 + fabs(tableau->lengths[j]));
    if (!(slope > steepest)) continue;
    steepest = slope;
    best = j;
  }
  return best;
}

static uint32_t leaving_row(const SparseTableau *tableau) {
  double bound = INFINITY, largest = LEAST_PIVOT;
  ARRAY_EACH (rate, &tableau->column)
    if (rate->value > LEAST_PIVOT)
      bound = fmin(bound, (fmax(tableau->values[rate->index], 0) + TOLERANCE) / rate->value);
  uint32_t best = NO_NODE;
  ARRAY_EACH (rate, &tableau->column) {
    if (!(rate->value > largest) || tableau->values[rate->index] > bound * rate->value) continue;
    largest = rate->value;
    best = rate->index;
  }
  return best;
}

static bool enter_start(SparseTableau *tableau, Budget *budget) {
  for (uint32_t i = 0; i < tableau->program->rows; i++) {
    gather_column(tableau, tableau->basis[i]);
    if (!pivot(tableau, i, tableau->basis[i], budget)) return false;
  }
  Random random = {0};
  for (size_t i = 0; i < tableau->program->rows; i++)
    tableau->values[i] += PERTURBATION * (1 + (double)random_word(&random) / (double)UINT64_MAX);
  return true;
}

/* Rounding can make it cycle, so it gets only several times the steps that it usually needs. */
static void optimize(SparseTableau *tableau, Budget *budget) {
  for (size_t steps = 100 + 10 * tableau->program->variables.count; steps--;) {
    uint32_t entering = steepest_variable(tableau);
    if (entering == NO_NODE) return;
    gather_column(tableau, entering);
    uint32_t leaving = leaving_row(tableau);
    if (leaving == NO_NODE)
      tableau->gains[entering] = 0; /* the program is bounded, so the gain was only rounding */
    else if (!pivot(tableau, leaving, entering, budget))
      return;
  }
}

void sparse_program_guess(const SparseProgram *program, uint32_t *basis, Budget *budget) {
  SparseTableau tableau = {program,
                           basis,
                           memory_zeroed(program->rows, sizeof(FloatVector)),
                           memory_new(program->rows, sizeof(double)),
                           memory_new(program->variables.count, sizeof(double)),
                           .lengths = memory_zeroed(program->variables.count, sizeof(double))};
  fill(&tableau);
  if (enter_start(&tableau, budget)) optimize(&tableau, budget);
  for (size_t i = 0; i < program->rows; i++) ARRAY_FREE(&tableau.rows[i]);
  ARRAY_FREE(&tableau.column);
  ARRAY_FREE(&tableau.spare);
  free(tableau.rows);
  free(tableau.values);
  free(tableau.gains);
  free(tableau.lengths);
}
