/* The exact values found so far, by state. A value takes a cell of 32 bits: most are small integers, and the
   others are kept in a list. The cells start out behind a hash table, and are indexed directly by the state
   once a fair share of all states has been met; then no state is stored at all. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_DP_TABLE_H
#define ORMSC_RUNTIME_SOLVE_PATHS_DP_TABLE_H

#include "runtime/solve/context.h"
#include "runtime/solve/total.h"

/* An odd cell is the lower 32 bits of a small Number. An even one from DP_LISTED on is an index into
   `listed`. DP_OPEN marks a state that backward induction is working on. */
typedef uint32_t DpCell;
enum { DP_UNKNOWN = 0, DP_OPEN = 2, DP_INFEASIBLE = 4, DP_LISTED = 6 };

typedef struct DpTable {
  uint64_t key_count;
  uint64_t direct_count; /* states below this are in `direct` */
  DpCell *direct;
  StateTable hashed;
  ARRAY(DpCell) hashed_cells;
  Totals listed;
} DpTable;

DpTable dp_new(const Space *space);
void dp_free(DpTable *dp);

DpCell dp_find_hashed(const DpTable *dp, const Word *state);
void dp_mark_hashed(DpTable *dp, const Word *state, DpCell cell);
DpCell dp_list(DpTable *dp, Number owned);

static inline DpCell dp_find(const DpTable *dp, const Word *state) {
  return LIKELY(*state < dp->direct_count) ? dp->direct[*state] : dp_find_hashed(dp, state);
}

static inline void dp_prefetch(const DpTable *dp, const Word *state) {
  if (LIKELY(*state < dp->direct_count))
    __builtin_prefetch(&dp->direct[*state]);
  else
    table_prefetch(&dp->hashed, state);
}

static inline bool dp_has_value(DpCell cell) {
  return cell & ~(DpCell)DP_OPEN;
}

/* Borrowed. */
static inline Number dp_value(const DpTable *dp, DpCell cell) {
  if (LIKELY(cell & 1)) return (Number){(uint64_t)(int64_t)(int32_t)cell};
  return cell == DP_INFEASIBLE ? NUMBER_NONE : dp->listed.items[(cell - DP_LISTED) / 2];
}

static inline void dp_mark(DpTable *dp, const Word *state, DpCell cell) {
  if (LIKELY(*state < dp->direct_count))
    dp->direct[*state] = cell;
  else
    dp_mark_hashed(dp, state, cell);
}

/* Takes over the value. */
static inline void dp_store(DpTable *dp, const Word *state, Number value) {
  bool fits = number_is_small(value) && (int64_t)value.bits == (int32_t)value.bits;
  dp_mark(dp, state, LIKELY(fits) ? (DpCell)value.bits : dp_list(dp, value));
}

#endif
