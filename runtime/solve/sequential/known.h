/* The exact values found so far, by state. A value takes a cell of 32 bits: most are small integers, and the
   others are kept in a list. The cells start out behind a hash table, and are indexed directly by the state
   once a fair share of all states has been met; then no state is stored at all. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_KNOWN_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_KNOWN_H

#include "runtime/solve/table.h"
#include "runtime/solve/total.h"

/* An odd cell is the lower half of a small number. From CELL_LISTED on, even ones count along the list. */
typedef uint32_t Cell;
enum { CELL_UNKNOWN = 0, CELL_OPEN = 2, CELL_INFEASIBLE = 4, CELL_LISTED = 6 };

typedef struct Known {
  uint64_t key_count;
  uint64_t direct_count; /* states below this are in `direct` */
  Cell *direct;
  StateTable hashed;
  ARRAY(Cell) hashed_cells;
  Totals listed;
} Known;

Known known_new(const Space *space);
void known_free(Known *known);

Cell known_find_hashed(const Known *known, const Word *state);
void known_mark_hashed(Known *known, const Word *state, Cell cell);
Cell known_list(Known *known, Number owned);

static inline Cell known_find(const Known *known, const Word *state) {
  return LIKELY(*state < known->direct_count) ? known->direct[*state] : known_find_hashed(known, state);
}

static inline void known_prefetch(const Known *known, const Word *state) {
  if (LIKELY(*state < known->direct_count))
    __builtin_prefetch(&known->direct[*state]);
  else
    table_prefetch(&known->hashed, state);
}

static inline bool cell_has_value(Cell cell) {
  return cell & ~(Cell)CELL_OPEN;
}

/* Borrowed. */
static inline Number known_value(const Known *known, Cell cell) {
  if (LIKELY(cell & 1)) return (Number){(uint64_t)(int64_t)(int32_t)cell};
  return cell == CELL_INFEASIBLE ? NUMBER_NONE : known->listed.items[(cell - CELL_LISTED) / 2];
}

static inline void known_mark(Known *known, const Word *state, Cell cell) {
  if (LIKELY(*state < known->direct_count))
    known->direct[*state] = cell;
  else
    known_mark_hashed(known, state, cell);
}

/* Takes over the value. */
static inline void known_store(Known *known, const Word *state, Number value) {
  bool fits = number_is_small(value) && (int64_t)value.bits == (int32_t)value.bits;
  known_mark(known, state, LIKELY(fits) ? (Cell)value.bits : known_list(known, value));
}

#endif
