#include "runtime/solve/paths/dp_table.h"

DpTable dp_new(const Space *space) {
  return (DpTable){
      .key_count = space->key_count, .scale = fixed_scale(1), .hashed = table_of_words(space->words, 0)};
}

void dp_free(DpTable *dp) {
  free(dp->direct);
  table_free(&dp->hashed);
  ARRAY_FREE(&dp->hashed_cells);
  totals_free(&dp->listed);
  ARRAY_FREE(&dp->fixed);
  if (dp->lent) number_free_array(dp->lent, 1);
}

DpCell dp_find_hashed(const DpTable *dp, const Word *state) {
  StateId id = table_find(&dp->hashed, state);
  return id == STATE_NONE ? DP_UNKNOWN : dp->hashed_cells.items[id];
}

/* A modest array is worth its speed as soon as the hash table outgrows the processor's cache. Otherwise the
   array must be about as compact as the table. */
static bool direct_pays(const DpTable *dp) {
  enum { MODEST_KEYS = 1 << 24, CACHED_STATES = 1 << 15 };
  size_t count = dp->hashed.count;
  uint64_t keys_per_state = dp->key_count <= MODEST_KEYS && count > CACHED_STATES ? 256 : 16;
  return dp->key_count && !dp->direct && count >= dp->key_count / keys_per_state;
}

static void add_hashed(DpTable *dp, const Word *state, DpCell cell) {
  bool is_new;
  StateId id = table_add(&dp->hashed, state, &is_new);
  if (is_new) ARRAY_PUSH(&dp->hashed_cells, cell);
  dp->hashed_cells.items[id] = cell;
}

static void go_direct(DpTable *dp) {
  DpTable old = {.hashed = dp->hashed, .hashed_cells = dp->hashed_cells};
  dp->direct_count = dp->key_count;
  dp->direct = memory_table(dp->direct_count, sizeof *dp->direct);
  dp->hashed = table_of_words(1, 0);
  memset(&dp->hashed_cells, 0, sizeof dp->hashed_cells);
  for (StateId id = 0; id < old.hashed.count; id++) {
    const Word *state = table_key(&old.hashed, id);
    if (*state < dp->direct_count)
      dp->direct[*state] = old.hashed_cells.items[id];
    else
      add_hashed(dp, state, old.hashed_cells.items[id]);
  }
  dp_free(&old);
}

void dp_mark_hashed(DpTable *dp, const Word *state, DpCell cell) {
  add_hashed(dp, state, cell);
  if (direct_pays(dp)) go_direct(dp);
}

/* More values than a cell can count are refused, like any other request for too much memory. */
static const size_t MOST_LISTED = (UINT32_MAX - DP_FIXED) / DP_STRIDE;

DpCell dp_list(DpTable *dp, Number owned) {
  if (number_is_none(owned)) return DP_INFEASIBLE;
  if (dp->listed.count >= MOST_LISTED) ARRAY_RESERVE(&dp->listed, SIZE_MAX);
  ARRAY_PUSH(&dp->listed, owned);
  return (DpCell)(DP_LISTED + DP_STRIDE * (dp->listed.count - 1));
}

void dp_store_fixed(DpTable *dp, const Word *state, Fixed fixed) {
  if (UNLIKELY(!fixed_is_modest(dp->scale, fixed))) {
    dp_store(dp, state, fixed_to_number(dp->scale, fixed));
    return;
  }
  if (!dp->lent) dp->lent = memory_zeroed(1, sizeof *dp->lent);
  if (dp->fixed.count >= MOST_LISTED) ARRAY_RESERVE(&dp->fixed, SIZE_MAX);
  ARRAY_PUSH(&dp->fixed, fixed);
  dp_mark(dp, state, (DpCell)(DP_FIXED + DP_STRIDE * (dp->fixed.count - 1)));
}

/* The denominator at least doubles each time, so this is seldom done. */
static void widen_scale(DpTable *dp, int64_t denominator) {
  ARRAY_EACH (fixed, &dp->fixed) *fixed *= denominator / dp->scale.denominator;
  dp->scale = fixed_scale(denominator);
}

void dp_store_fraction(DpTable *dp, const Word *state, Number owned) {
  int64_t denominator = fixed_common_denominator(dp->scale, owned);
  if (denominator > dp->scale.denominator) widen_scale(dp, denominator);
  Fixed fixed;
  if (fixed_of_number(dp->scale, owned, &fixed)) {
    dp_store_fixed(dp, state, fixed);
    number_release(owned);
  } else {
    dp_store(dp, state, owned);
  }
}

Number dp_lend(const DpTable *dp, Fixed fixed) {
  number_replace(dp->lent, fixed_to_number(dp->scale, fixed));
  return *dp->lent;
}
