/* A plan for Gaussian elimination on a sparse matrix: the order of the pivots, and where the factors L and U
   will have entries. The matrices here are I - P, whose diagonal is safe to pivot on in any order, so the
   plan depends on the pattern alone and serves any kind of arithmetic. Each pivot is the one that can fill in
   the fewest new entries (Markowitz's rule). */
#include "runtime/linalg/sparse.h"

#include "support/heap.h"

/* Row i and column i of the matrix that is left. */
typedef struct SparseLine {
  Indices row;    /* the columns of its entries */
  Indices column; /* the rows of its entries, and some that are done */
  Indices lower;  /* the pivots that were taken out of the row */
  uint32_t column_count;
  bool done;
} SparseLine;

typedef struct PivotCandidate {
  uint64_t fill;
  uint32_t index;
} PivotCandidate;

typedef struct PivotPlanner {
  SparseLine *lines;
  uint64_t *seen, stamp;      /* seen[j] == stamp if the row in hand has an entry in column j */
  ARRAY(PivotCandidate) heap; /* a line is added again whenever it changes; stale entries are skipped */
} PivotPlanner;

static uint64_t fill_of(const SparseLine *line) {
  return (uint64_t)line->row.count * line->column_count;
}

static bool comes_first(const void *first, const void *second) {
  const PivotCandidate *a = first, *b = second;
  return a->fill != b->fill ? a->fill < b->fill : a->index < b->index;
}

static void offer(PivotPlanner *planner, uint32_t index) {
  PivotCandidate candidate = {fill_of(&planner->lines[index]), index};
  HEAP_ADD(&planner->heap, &candidate, comes_first);
}

static uint32_t next_pivot(PivotPlanner *planner) {
  for (;;) {
    PivotCandidate candidate = planner->heap.items[0];
    HEAP_REMOVE_FIRST(&planner->heap, comes_first);
    const SparseLine *line = &planner->lines[candidate.index];
    if (!line->done && candidate.fill == fill_of(line)) return candidate.index;
  }
}

static void start_row(PivotPlanner *planner, uint32_t row) {
  planner->seen[row] = ++planner->stamp;
}

static void add_entry(PivotPlanner *planner, uint32_t row, uint32_t column) {
  if (planner->seen[column] == planner->stamp) return;
  planner->seen[column] = planner->stamp;
  ARRAY_PUSH(&planner->lines[row].row, column);
  ARRAY_PUSH(&planner->lines[column].column, row);
  planner->lines[column].column_count++;
}

static void subtract_pivot_row(PivotPlanner *planner, uint32_t row, uint32_t pivot) {
  SparseLine *line = &planner->lines[row];
  ARRAY_PUSH(&line->lower, pivot);
  start_row(planner, row);
  for (size_t i = line->row.count; i--;) {
    planner->seen[line->row.items[i]] = planner->stamp;
    if (line->row.items[i] == pivot) line->row.items[i] = ARRAY_POP(&line->row);
  }
  ARRAY_EACH (column, &planner->lines[pivot].row) add_entry(planner, row, *column);
}

/* Gives the work done. */
static uint64_t eliminate(PivotPlanner *planner, uint32_t pivot) {
  SparseLine *lines = planner->lines, *line = &lines[pivot];
  uint64_t work = 1;
  line->done = true;
  ARRAY_EACH (row, &line->column) {
    if (lines[*row].done) continue;
    subtract_pivot_row(planner, *row, pivot);
    offer(planner, *row);
    work += 1 + lines[*row].row.count / 16;
  }
  ARRAY_EACH (column, &line->row) {
    lines[*column].column_count--;
    offer(planner, *column);
  }
  return work;
}

static void write_plan(const PivotPlanner *planner, Elimination *plan) {
  for (size_t step = 0; step < plan->count; step++) {
    const SparseLine *line = &planner->lines[plan->order[step]];
    plan->middle[step] = plan->first[step] + line->lower.count;
    plan->first[step + 1] = plan->middle[step] + line->row.count;
  }
  plan->columns = memory_new(plan->first[plan->count], sizeof *plan->columns);
  uint32_t *next = plan->columns;
  for (size_t step = 0; step < plan->count; step++) {
    ARRAY_EACH (column, &planner->lines[plan->order[step]].lower) *next++ = *column;
    ARRAY_EACH (column, &planner->lines[plan->order[step]].row) *next++ = *column;
  }
}

static void free_planner(PivotPlanner *planner, size_t count) {
  for (SparseLine *line = planner->lines; line < planner->lines + count; line++) {
    ARRAY_FREE(&line->row);
    ARRAY_FREE(&line->column);
    ARRAY_FREE(&line->lower);
  }
  free(planner->lines);
  free(planner->seen);
  ARRAY_FREE(&planner->heap);
}

bool elimination_plan(const Digraph *pattern, Budget *budget, Elimination *plan) {
  size_t count = pattern->count;
  *plan = (Elimination){count,
                        memory_new(count, sizeof(uint32_t)),
                        memory_new(count, sizeof(uint32_t)),
                        memory_zeroed(count + 1, sizeof(size_t)),
                        memory_new(count, sizeof(size_t)),
                        NULL};
  PivotPlanner planner = {.lines = memory_zeroed(count, sizeof(SparseLine)),
                          .seen = memory_zeroed(count, sizeof(uint64_t))};
  for (uint32_t row = 0; row < count; row++) {
    start_row(&planner, row);
    EACH_EDGE (edge, pattern, row) add_entry(&planner, row, pattern->targets.items[edge]);
  }
  for (uint32_t row = 0; row < count; row++) offer(&planner, row);
  bool going = true;
  for (uint32_t step = 0; going && step < count; step++) {
    uint32_t pivot = plan->order[step] = next_pivot(&planner);
    plan->step_of[pivot] = step;
    going = budget_spend(budget, eliminate(&planner, pivot));
  }
  if (going) write_plan(&planner, plan);
  free_planner(&planner, count);
  return going;
}

void elimination_free(Elimination *plan) {
  free(plan->order);
  free(plan->step_of);
  free(plan->first);
  free(plan->middle);
  free(plan->columns);
  *plan = (Elimination){0};
}
