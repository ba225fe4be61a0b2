#include "runtime/solve/minimax/solver.h"

void transposition_free(TranspositionTable *transpositions) {
  ARRAY_EACH (entry, &transpositions->entries) {
    number_release(entry->lower);
    number_release(entry->upper);
  }
  ARRAY_FREE(&transpositions->entries);
  table_free(&transpositions->table);
}

StateId transposition_add(TranspositionTable *transpositions, const Word *state) {
  bool is_new;
  StateId id = table_add(&transpositions->table, state, &is_new);
  if (is_new)
    ARRAY_PUSH(&transpositions->entries,
               {.lower = NUMBER_MINUS_INFINITY, .upper = NUMBER_INFINITY, .length = GAME_LENGTH_UNKNOWN});
  return id;
}

Number transposition_value(const TranspositionTable *transpositions, const Word *state) {
  StateId id = table_find(&transpositions->table, state);
  if (id == STATE_NONE) return NUMBER_NONE;
  const TranspositionEntry *entry = &transpositions->entries.items[id];
  return number_equal(entry->lower, entry->upper) ? entry->lower : NUMBER_NONE;
}

uint32_t transposition_length(const TranspositionTable *transpositions, const Word *state) {
  StateId id = table_find(&transpositions->table, state);
  return id == STATE_NONE ? GAME_LENGTH_UNKNOWN : transpositions->entries.items[id].length;
}
