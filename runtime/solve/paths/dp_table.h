/* The exact values found so far, by state. A value takes a cell of 32 bits: most are small integers, and the
   others are kept in lists. The cells start out behind a hash table, and are indexed directly by the state
   once a fair share of all states has been met; then no state is stored at all. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_DP_TABLE_H
#define ORMSC_RUNTIME_SOLVE_PATHS_DP_TABLE_H

#include "runtime/number/fixed.h"
#include "runtime/solve/context.h"
#include "runtime/solve/total.h"

/* An odd cell is the lower 32 bits of a small Number. The even ones from DP_LISTED on are indices, into
   `listed` and `fixed` by turns. DP_OPEN marks a state that backward induction is working on. */
typedef uint32_t DpCell;
enum { DP_UNKNOWN = 0, DP_OPEN = 2, DP_INFEASIBLE = 4, DP_LISTED = 6, DP_FIXED = 8, DP_STRIDE = 4 };

typedef struct DpTable {
  uint64_t key_count;
  uint64_t direct_count; /* states below this are in `direct` */
  DpCell *direct;
  StateTable hashed;
  ARRAY(DpCell) hashed_cells;
  Totals listed;
  ARRAY(Fixed) fixed;
  FixedScale scale; /* of those; it grows to suit the values */
  Number *lent;     /* the latest of those that was asked for as a Number */
} DpTable;

DpTable dp_new(const Space *space);
void dp_free(DpTable *dp);

DpCell dp_find_hashed(const DpTable *dp, const Word *state);
void dp_mark_hashed(DpTable *dp, const Word *state, DpCell cell);
DpCell dp_list(DpTable *dp, Number owned);
Number dp_lend(const DpTable *dp, Fixed fixed);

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

static inline bool dp_is_fixed(DpCell cell) {
  return cell % DP_STRIDE == 0 && cell >= DP_FIXED;
}

static inline Fixed dp_fixed(const DpTable *dp, DpCell cell) {
  return dp->fixed.items[(cell - DP_FIXED) / DP_STRIDE];
}

/* Borrowed until the next call. */
static inline Number dp_value(const DpTable *dp, DpCell cell) {
  if (LIKELY(cell & 1)) return (Number){(uint64_t)(int64_t)(int32_t)cell};
  if (dp_is_fixed(cell)) return dp_lend(dp, dp_fixed(dp, cell));
  return cell == DP_INFEASIBLE ? NUMBER_NONE : dp->listed.items[(cell - DP_LISTED) / DP_STRIDE];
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

/* ---- Most of the time goes on adding amounts to values. Most are added as plain integers. ----
 */

static inline bool dp_adds_plainly(const Space *space) {
  return space->simple && space->objective.total == TOTAL_SUM &&
         space->objective.discount.bits == NUMBER_ONE.bits;
}

/* The least total of a state's moves so far is the least of these three. */
typedef struct LeastTotal {
  Number other; /* owned */
  int64_t whole;
  Fixed fixed;
} LeastTotal;

#define DP_NO_FIXED ((Fixed)1 << 126) /* above any sum */
#define DP_NO_TOTAL ((LeastTotal){NUMBER_NONE, INT64_MAX, DP_NO_FIXED})

/* Counts a move in a space that adds plainly. False if the cell has no value, or the sum takes more care. */
static ALWAYS_INLINE bool dp_offer(const DpTable *dp, LeastTotal *least, Number amount, DpCell cell) {
  if (LIKELY(cell & amount.bits & 1)) { /* 63 bits and 31 cannot overflow */
    int64_t sum = number_small(amount) + ((int32_t)cell >> 1);
    least->whole = sum < least->whole ? sum : least->whole;
    return true;
  }
  Fixed first, rest;
  if (dp_is_fixed(cell))
    rest = dp_fixed(dp, cell);
  else if (!dp_has_value(cell) || !fixed_of_number(dp->scale, dp_value(dp, cell), &rest))
    return false;
  if (!fixed_of_number(dp->scale, amount, &first)) return false;
  least->fixed = first + rest < least->fixed ? first + rest : least->fixed;
  return true;
}

/* Takes over `least`. */
static inline Number dp_least(const DpTable *dp, const Objective *objective, LeastTotal least) {
  if (least.whole != INT64_MAX) total_improve(objective, &least.other, number_of_int(least.whole));
  if (least.fixed != DP_NO_FIXED)
    total_improve(objective, &least.other, fixed_to_number(dp->scale, least.fixed));
  return least.other;
}

void dp_store_fixed(DpTable *dp, const Word *state, Fixed fixed);
void dp_store_fraction(DpTable *dp, const Word *state, Number owned);

/* dp_store(), in the form that is quickest to add to. It may change the scale, which spoils any LeastTotal.
 */
static inline void dp_store_sum(DpTable *dp, const Word *state, Number owned) {
  if (LIKELY(number_is_small(owned)) || number_is_none(owned))
    dp_store(dp, state, owned);
  else
    dp_store_fraction(dp, state, owned);
}

/* Takes over `least`. */
static inline void dp_store_least(DpTable *dp, const Space *space, const Word *state, LeastTotal least) {
  if (least.fixed != DP_NO_FIXED && least.whole == INT64_MAX && number_is_none(least.other))
    dp_store_fixed(dp, state, least.fixed);
  else if (dp_adds_plainly(space))
    dp_store_sum(dp, state, dp_least(dp, &space->objective, least));
  else
    dp_store(dp, state, least.other);
}

#endif
