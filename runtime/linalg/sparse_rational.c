/* Gaussian elimination of a sparse matrix in fractions. To keep it sparse, each pivot is in a shortest row,
   and in the column of that row which the fewest rows have had. */
#include "runtime/linalg/sparse_program.h"

typedef struct RationalElimination {
  RationalFactors *factors;
  Indices *holders; /* by column: the rows that have had an entry in it */
  Indices active;   /* the rows without a pivot */
  bool *is_done;    /* by row */
  Number *spread;   /* by column, and NUMBER_NONE between uses */
} RationalElimination;

void sparse_vector_free(SparseVector *vector) {
  ARRAY_EACH (entry, vector) number_release(entry->value);
  ARRAY_FREE(vector);
}

static void subtract_product(Number *from, Number a, Number b) {
  if (!number_sign(a) || !number_sign(b)) return;
  Number product = number_multiply(a, b);
  number_replace(from, number_subtract(*from, product));
  number_release(product);
}

/* Hands the entry over; NUMBER_NONE if there is none. */
static Number take_entry(SparseVector *row, uint32_t column) {
  ARRAY_EACH (entry, row) {
    if (entry->index != column) continue;
    Number value = entry->value;
    *entry = ARRAY_POP(row);
    return value;
  }
  return NUMBER_NONE;
}

static void apply(RationalElimination *work, RowOperation operation) {
  SparseVector *target = &work->factors->upper[operation.target];
  ARRAY_EACH (entry, target) work->spread[entry->index] = entry->value;
  ARRAY_EACH (entry, &work->factors->upper[operation.source]) {
    if (number_is_none(work->spread[entry->index])) {
      work->spread[entry->index] = NUMBER_ZERO;
      ARRAY_PUSH(target, {entry->index, NUMBER_ZERO});
      ARRAY_PUSH(&work->holders[entry->index], operation.target);
    }
    subtract_product(&work->spread[entry->index], operation.factor, entry->value);
  }
  size_t kept = 0;
  ARRAY_EACH (entry, target) {
    Number value = work->spread[entry->index];
    work->spread[entry->index] = NUMBER_NONE;
    if (number_sign(value)) target->items[kept++] = (SparseEntry){entry->index, value};
  }
  target->count = kept;
}

/* False if a row has become empty. */
static bool choose_pivot(RationalElimination *work) {
  SparseVector *rows = work->factors->upper;
  uint32_t *shortest = &ARRAY_LAST(&work->active);
  for (size_t i = work->active.count; i-- && rows[*shortest].count > 1;)
    if (rows[work->active.items[i]].count < rows[*shortest].count) shortest = &work->active.items[i];
  uint32_t row = *shortest;
  *shortest = ARRAY_POP(&work->active);
  if (!rows[row].count) return false;
  uint32_t column = rows[row].items[0].index;
  ARRAY_EACH (entry, &rows[row])
    if (work->holders[entry->index].count < work->holders[column].count) column = entry->index;
  work->is_done[row] = true;
  ARRAY_PUSH(&work->factors->pivots, {row, column, take_entry(&rows[row], column)});
  return true;
}

static bool eliminate_column(RationalElimination *work, RationalPivot pivot, Budget *budget) {
  RationalFactors *factors = work->factors;
  ARRAY_EACH (row, &work->holders[pivot.column]) {
    Number factor = work->is_done[*row] ? NUMBER_NONE : take_entry(&factors->upper[*row], pivot.column);
    if (number_is_none(factor)) continue;
    number_replace(&factor, number_divide(factor, pivot.value));
    ARRAY_PUSH(&factors->lower, {*row, pivot.row, factor});
    apply(work, ARRAY_LAST(&factors->lower));
    if (!budget_spend(budget, factors->upper[*row].count * (1 + number_size(factor) / 16))) return false;
  }
  return budget_spend(budget, 1 + work->active.count / 32);
}

bool rational_factor(const SparseVector *rows, size_t size, Budget *budget, RationalFactors *factors) {
  *factors = (RationalFactors){size, .upper = memory_zeroed(size, sizeof(SparseVector))};
  RationalElimination work = {factors, memory_zeroed(size, sizeof(Indices)),
                              .is_done = memory_zeroed(size, sizeof(bool)),
                              .spread = memory_zeroed(size, sizeof(Number))};
  for (uint32_t row = 0; row < size; row++) {
    ARRAY_PUSH(&work.active, row);
    ARRAY_EACH (entry, &rows[row]) {
      ARRAY_PUSH(&factors->upper[row], {entry->index, number_retain(entry->value)});
      ARRAY_PUSH(&work.holders[entry->index], row);
    }
  }
  bool ok = true;
  while (ok && work.active.count)
    ok = choose_pivot(&work) && eliminate_column(&work, ARRAY_LAST(&factors->pivots), budget);
  for (size_t column = 0; column < size; column++) ARRAY_FREE(&work.holders[column]);
  ARRAY_FREE(&work.active);
  free(work.holders);
  free(work.is_done);
  free(work.spread);
  return ok;
}

void rational_free(RationalFactors *factors) {
  ARRAY_EACH (operation, &factors->lower) number_release(operation->factor);
  ARRAY_EACH (pivot, &factors->pivots) number_release(pivot->value);
  for (size_t row = 0; row < factors->size; row++) sparse_vector_free(&factors->upper[row]);
  ARRAY_FREE(&factors->lower);
  ARRAY_FREE(&factors->pivots);
  free(factors->upper);
  *factors = (RationalFactors){0};
}

Number *rational_solve(const RationalFactors *factors, Number *b) {
  Number *x = memory_zeroed(factors->size, sizeof *x);
  ARRAY_EACH (operation, &factors->lower)
    subtract_product(&b[operation->target], operation->factor, b[operation->source]);
  for (size_t step = factors->size; step--;) {
    RationalPivot pivot = factors->pivots.items[step];
    ARRAY_EACH (entry, &factors->upper[pivot.row])
      subtract_product(&b[pivot.row], entry->value, x[entry->index]);
    x[pivot.column] = number_divide(b[pivot.row], pivot.value);
  }
  number_free_array(b, factors->size);
  return x;
}

Number *rational_solve_transposed(const RationalFactors *factors, Number *b) {
  Number *x = memory_zeroed(factors->size, sizeof *x);
  ARRAY_EACH (pivot, &factors->pivots) {
    x[pivot->row] = number_divide(b[pivot->column], pivot->value);
    ARRAY_EACH (entry, &factors->upper[pivot->row])
      subtract_product(&b[entry->index], entry->value, x[pivot->row]);
  }
  for (size_t step = factors->lower.count; step--;) {
    RowOperation operation = factors->lower.items[step];
    subtract_product(&x[operation.source], operation.factor, x[operation.target]);
  }
  number_free_array(b, factors->size);
  return x;
}
