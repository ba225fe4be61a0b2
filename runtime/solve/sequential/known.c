#include "runtime/solve/sequential/known.h"

Known known_new(const Space *space) {
  return (Known){.key_count = space->key_count, .hashed = table_new(&(Space){.words = space->words})};
}

void known_free(Known *known) {
  free(known->direct);
  table_free(&known->hashed);
  ARRAY_FREE(&known->hashed_cells);
  totals_free(&known->listed);
}

Cell known_find_hashed(const Known *known, const Word *state) {
  StateId id = table_find(&known->hashed, state);
  return id == STATE_NONE ? CELL_UNKNOWN : known->hashed_cells.items[id];
}

/* A modest array is worth its speed as soon as the hash table outgrows the processor's cache. Otherwise the
   array must be about as compact as the table. */
static bool direct_pays(const Known *known) {
  enum { MODEST_KEYS = 1 << 24, CACHED_STATES = 1 << 15 };
  size_t count = known->hashed.count;
  uint64_t keys_per_state = known->key_count <= MODEST_KEYS && count > CACHED_STATES ? 256 : 16;
  return known->key_count && !known->direct && count >= known->key_count / keys_per_state;
}

static void add_hashed(Known *known, const Word *state, Cell cell) {
  bool is_new;
  StateId id = table_add(&known->hashed, state, &is_new);
  if (is_new) ARRAY_PUSH(&known->hashed_cells, cell);
  known->hashed_cells.items[id] = cell;
}

static void go_direct(Known *known) {
  Known old = {.hashed = known->hashed, .hashed_cells = known->hashed_cells};
  known->direct_count = known->key_count;
  known->direct = memory_table(known->direct_count, sizeof *known->direct);
  known->hashed = table_new(&(Space){.words = 1});
  memset(&known->hashed_cells, 0, sizeof known->hashed_cells);
  for (StateId id = 0; id < old.hashed.count; id++) {
    const Word *state = table_state(&old.hashed, id);
    if (*state < known->direct_count)
      known->direct[*state] = old.hashed_cells.items[id];
    else
      add_hashed(known, state, old.hashed_cells.items[id]);
  }
  known_free(&old);
}

void known_mark_hashed(Known *known, const Word *state, Cell cell) {
  add_hashed(known, state, cell);
  if (direct_pays(known)) go_direct(known);
}

Cell known_list(Known *known, Number owned) {
  if (number_is_none(owned)) return CELL_INFEASIBLE;
  /* More values than a cell can count are refused, like any other request for too much memory. */
  if (known->listed.count >= (UINT32_MAX - CELL_LISTED) / 2) ARRAY_RESERVE(&known->listed, SIZE_MAX);
  ARRAY_PUSH(&known->listed, owned);
  return (Cell)(CELL_LISTED + 2 * (known->listed.count - 1));
}
