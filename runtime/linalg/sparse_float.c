/* Each pivot is in a shortest column. Among its entries that are large enough to be stable, it is the one
   whose row is shortest, which keeps the factors sparse. */
#include "runtime/linalg/sparse_float.h"

#include <math.h>
#include <string.h>

static const double STABLE_SHARE = 0.1; /* of the largest entry of the column */
static const double SINGULAR_PIVOT = 1e-11;
static const double NEGLIGIBLE = 1e-14;

/* ---- Eta matrices ---- */

static void add_eta(FloatInverse *inverse, uint32_t row, double pivot, const FloatEntry *entries,
                    size_t count, double scale) {
  size_t first = inverse->entries.count;
  for (size_t i = 0; i < count; i++)
    if (entries[i].index != row) ARRAY_PUSH(&inverse->entries, {entries[i].index, entries[i].value * scale});
  if (pivot != 1 || first < inverse->entries.count)
    ARRAY_PUSH(&inverse->etas, {row, pivot, first, inverse->entries.count});
}

void float_exchange(FloatInverse *inverse, uint32_t row, const FloatVector *solved) {
  ARRAY_EACH (entry, solved)
    if (entry->index == row) add_eta(inverse, row, entry->value, solved->items, solved->count, 1);
}

void float_inverse_free(FloatInverse *inverse) {
  ARRAY_FREE(&inverse->etas);
  ARRAY_FREE(&inverse->entries);
}

void float_solve(const FloatInverse *inverse, double *b) {
  const FloatEntry *entries = inverse->entries.items;
  ARRAY_EACH (eta, &inverse->etas) {
    if (fabs(b[eta->row]) < NEGLIGIBLE) continue;
    double x = b[eta->row] /= eta->pivot;
    for (size_t i = eta->first; i < eta->end; i++) b[entries[i].index] -= entries[i].value * x;
  }
}

void float_solve_transposed(const FloatInverse *inverse, double *b) {
  const FloatEntry *entries = inverse->entries.items;
  for (size_t step = inverse->etas.count; step--;) {
    const EtaMatrix *eta = &inverse->etas.items[step];
    double sum = b[eta->row];
    for (size_t i = eta->first; i < eta->end; i++) sum -= entries[i].value * b[entries[i].index];
    b[eta->row] = fabs(sum) < NEGLIGIBLE ? 0 : sum / eta->pivot;
  }
}

/* ---- Gaussian elimination ---- */

/* Its first `upper` entries are in rows that have a pivot, and belong to U. */
typedef struct EliminatedColumn {
  FloatVector entries;
  size_t upper;
  FloatEntry pivot; /* its value is 0 until it has one */
} EliminatedColumn;

typedef struct ColumnElimination {
  EliminatedColumn *columns;
  Indices *holders;   /* by row: the columns that have an entry in it */
  uint32_t *place;    /* by row: 1 + where it is in the column at hand, and 0 between uses */
  Indices *by_length; /* the columns that have had so many entries left */
  size_t shortest;    /* none has fewer */
  Indices order;      /* the columns that have a pivot */
  uint64_t work;
} ColumnElimination;

static size_t entries_left(const EliminatedColumn *column) {
  return column->entries.count - column->upper;
}

static void note_length(ColumnElimination *work, uint32_t id) {
  size_t length = entries_left(&work->columns[id]);
  ARRAY_PUSH(&work->by_length[length], id);
  if (length < work->shortest) work->shortest = length;
}

static uint32_t shortest_column(ColumnElimination *work) {
  for (;; work->shortest++)
    while (work->by_length[work->shortest].count) {
      uint32_t id = ARRAY_POP(&work->by_length[work->shortest]);
      if (work->columns[id].pivot.value == 0 && entries_left(&work->columns[id]) == work->shortest) return id;
    }
}

static bool find_pivot(const ColumnElimination *work, EliminatedColumn *column) {
  const FloatEntry *entries = column->entries.items;
  double largest = 0;
  for (size_t i = column->upper; i < column->entries.count; i++)
    largest = fmax(largest, fabs(entries[i].value));
  size_t fewest = SIZE_MAX;
  for (size_t i = column->upper; i < column->entries.count; i++) {
    size_t count = work->holders[entries[i].index].count;
    if (!(fabs(entries[i].value) >= STABLE_SHARE * largest) || count >= fewest) continue;
    fewest = count;
    column->pivot = entries[i];
  }
  return fabs(column->pivot.value) > SINGULAR_PIVOT;
}

/* Gives the entry. */
static double move_to_upper(EliminatedColumn *column, uint32_t row) {
  FloatEntry *first = &column->entries.items[column->upper++], *found = first;
  while (found->index != row) found++;
  FloatEntry entry = *found;
  *found = *first;
  *first = entry;
  return entry.value;
}

static void subtract_column(ColumnElimination *work, uint32_t id, double factor,
                            const EliminatedColumn *source) {
  FloatVector *target = &work->columns[id].entries;
  for (uint32_t i = 0; i < target->count; i++) work->place[target->items[i].index] = i + 1;
  for (size_t i = source->upper; i < source->entries.count; i++) {
    FloatEntry entry = source->entries.items[i];
    if (entry.index == source->pivot.index) continue;
    if (work->place[entry.index]) {
      target->items[work->place[entry.index] - 1].value -= factor * entry.value;
    } else {
      ARRAY_PUSH(target, {entry.index, -factor * entry.value});
      ARRAY_PUSH(&work->holders[entry.index], id);
    }
  }
  ARRAY_EACH (entry, target) work->place[entry->index] = 0;
  work->work += target->count;
}

static bool eliminate_next(ColumnElimination *work, FloatInverse *inverse) {
  uint32_t chosen = shortest_column(work);
  EliminatedColumn *column = &work->columns[chosen];
  if (!find_pivot(work, column)) return false;
  FloatEntry pivot = column->pivot;
  ARRAY_PUSH(&work->order, chosen);
  add_eta(inverse, pivot.index, 1, column->entries.items + column->upper, entries_left(column),
          1 / pivot.value);
  ARRAY_EACH (id, &work->holders[pivot.index]) {
    EliminatedColumn *other = &work->columns[*id];
    if (other->pivot.value != 0) continue;
    double factor = move_to_upper(other, pivot.index) / pivot.value;
    if (entries_left(column) > 1 && fabs(factor) > NEGLIGIBLE) subtract_column(work, *id, factor, column);
    note_length(work, *id);
  }
  return true;
}

bool float_invert(FloatInverse *inverse, const FloatVector *columns, uint32_t *basis, size_t size,
                  Budget *budget) {
  ColumnElimination work = {memory_zeroed(size, sizeof(EliminatedColumn)),
                            memory_zeroed(size, sizeof(Indices)), memory_zeroed(size, sizeof(uint32_t)),
                            .by_length = memory_zeroed(size + 1, sizeof(Indices))};
  for (uint32_t id = 0; id < size; id++) {
    ARRAY_EACH (entry, &columns[basis[id]]) {
      ARRAY_PUSH(&work.columns[id].entries, *entry);
      ARRAY_PUSH(&work.holders[entry->index], id);
    }
    note_length(&work, id);
  }
  inverse->etas.count = inverse->entries.count = 0;
  bool ok = true;
  for (; ok && work.order.count < size; work.work = 0)
    ok = eliminate_next(&work, inverse) && budget_spend(budget, 1 + work.work / 8);
  for (size_t step = size; ok && step--;) {
    const EliminatedColumn *column = &work.columns[work.order.items[step]];
    add_eta(inverse, column->pivot.index, column->pivot.value, column->entries.items, column->upper, 1);
    work.place[column->pivot.index] = basis[work.order.items[step]];
  }
  if (ok) memcpy(basis, work.place, size * sizeof *basis);
  for (size_t i = 0; i < size; i++) {
    ARRAY_FREE(&work.columns[i].entries);
    ARRAY_FREE(&work.holders[i]);
  }
  for (size_t length = 0; length <= size; length++) ARRAY_FREE(&work.by_length[length]);
  free(work.by_length);
  ARRAY_FREE(&work.order);
  free(work.columns);
  free(work.holders);
  free(work.place);
  return ok;
}
