#include "runtime/solve/table.h"

enum { FIRST_SLOT_BITS = 4, MOST_SLOT_BITS = 32 };

StateTable table_new(const Space *space) {
  return (StateTable){.words = space->words,
                      .key_count = space->key_count,
                      .slots = memory_zeroed(1U << FIRST_SLOT_BITS, sizeof(uint64_t)),
                      .slot_bits = FIRST_SLOT_BITS};
}

void table_free(StateTable *table) {
  ARRAY_FREE(&table->states);
  free(table->direct);
  free(table->slots);
  *table = (StateTable){0};
}

StateList table_take_states(StateTable *table) {
  StateList states = table->states;
  table->states = (StateList){0};
  return states;
}

static uint64_t tag_of(const StateTable *table, const Word *state) {
  return state_hash(state, table->words) & ~(uint64_t)UINT32_MAX;
}

static size_t home_of(const StateTable *table, uint64_t tag) {
  return tag >> (64 - table->slot_bits);
}

/* The slot that holds the state, or the empty one where it belongs. */
static uint64_t *probe(const StateTable *table, const Word *state, uint64_t tag) {
  size_t mask = ((size_t)1 << table->slot_bits) - 1;
  for (size_t at = home_of(table, tag);; at = (at + 1) & mask) {
    uint64_t slot = table->slots[at];
    if (!slot) return &table->slots[at];
    if (!((slot ^ tag) >> 32) && state_equal(table_state(table, (StateId)slot - 1), state, table->words))
      return &table->slots[at];
  }
}

static void place(StateTable *table, uint64_t slot) {
  size_t mask = ((size_t)1 << table->slot_bits) - 1, at = home_of(table, slot);
  while (table->slots[at]) at = (at + 1) & mask;
  table->slots[at] = slot;
}

static void go_direct(StateTable *table) {
  free(table->slots);
  table->direct_count = table->key_count;
  table->direct = memory_table(table->direct_count, sizeof *table->direct);
  table->hashed_count = 0;
  for (size_t id = 0; id < table->count; id++)
    table->hashed_count += table->states.items[id] >= table->key_count;
  table->slot_bits = FIRST_SLOT_BITS;
  while (((size_t)1 << table->slot_bits) < 4 * table->hashed_count) table->slot_bits++;
  table->slots = memory_table((size_t)1 << table->slot_bits, sizeof *table->slots);
  for (StateId id = 0; id < table->count; id++) {
    const Word *state = table_state(table, id);
    if (*state < table->direct_count)
      table->direct[*state] = id + 1;
    else
      place(table, tag_of(table, state) | (id + 1));
  }
}

static void grow(StateTable *table) {
  size_t old_size = (size_t)1 << table->slot_bits;
  /* A direct entry is half a slot, and the doubled slots would stand beside the old ones. */
  if (table->key_count && !table->direct && table->key_count <= 6 * old_size) {
    go_direct(table);
    return;
  }
  uint64_t *old = table->slots;
  /* More states than an id can tell apart are refused, like any other request for too much memory. */
  table->slots = memory_table(table->slot_bits < MOST_SLOT_BITS ? 2 * old_size : SIZE_MAX, sizeof *old);
  table->slot_bits++;
  for (size_t at = 0; at < old_size; at++)
    if (old[at]) place(table, old[at]);
  free(old);
}

StateId table_find(const StateTable *table, const Word *state) {
  if (*state < table->direct_count) return table->direct[*state] - 1;
  return (StateId)*probe(table, state, tag_of(table, state)) - 1;
}

static StateId append(StateTable *table, const Word *state) {
  ARRAY_RESERVE(&table->states, table->states.count + table->words);
  state_copy(table->states.items + table->states.count, state, table->words);
  table->states.count += table->words;
  return (StateId)table->count++;
}

StateId table_add(StateTable *table, const Word *state, bool *is_new) {
  if (*state < table->direct_count) {
    uint32_t *entry = &table->direct[*state];
    *is_new = !*entry;
    if (*is_new) *entry = append(table, state) + 1;
    return *entry - 1;
  }
  uint64_t tag = tag_of(table, state), *slot = probe(table, state, tag);
  *is_new = !*slot;
  if (!*is_new) return (StateId)*slot - 1;
  StateId id = append(table, state);
  *slot = tag | (id + 1);
  if (++table->hashed_count * 8 > (size_t)5 << table->slot_bits) grow(table);
  return id;
}

void table_prefetch(const StateTable *table, const Word *state) {
  if (*state < table->direct_count)
    __builtin_prefetch(&table->direct[*state]);
  else
    __builtin_prefetch(&table->slots[home_of(table, tag_of(table, state))]);
}

void table_path(const StateTable *table, const StateId *parents, StateId last, StateList *path) {
  path->count = 0;
  for (StateId id = last; id != STATE_NONE; id = parents[id])
    state_list_add(path, table_state(table, id), table->words);
  state_list_reverse(path, table->words);
}
