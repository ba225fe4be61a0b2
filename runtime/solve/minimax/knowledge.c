#include "runtime/solve/minimax/knowledge.h"

void knowledge_free(GameKnowledge *knowledge) {
  ARRAY_EACH (facts, &knowledge->facts) {
    number_release(facts->lower);
    number_release(facts->upper);
  }
  ARRAY_FREE(&knowledge->facts);
  table_free(&knowledge->table);
}

StateId knowledge_add(GameKnowledge *knowledge, const Word *state) {
  bool is_new;
  StateId id = table_add(&knowledge->table, state, &is_new);
  if (is_new)
    ARRAY_PUSH(&knowledge->facts,
               {.lower = NUMBER_MINUS_INFINITY, .upper = NUMBER_INFINITY, .length = GAME_LENGTH_UNKNOWN});
  return id;
}

Number knowledge_value(const GameKnowledge *knowledge, const Word *state) {
  StateId id = table_find(&knowledge->table, state);
  if (id == STATE_NONE) return NUMBER_NONE;
  const GameFacts *facts = &knowledge->facts.items[id];
  return number_equal(facts->lower, facts->upper) ? facts->lower : NUMBER_NONE;
}

uint32_t knowledge_length(const GameKnowledge *knowledge, const Word *state) {
  StateId id = table_find(&knowledge->table, state);
  return id == STATE_NONE ? GAME_LENGTH_UNKNOWN : knowledge->facts.items[id].length;
}

void knowledge_set_value(GameKnowledge *knowledge, const Word *state, Number value) {
  StateId id = knowledge_add(knowledge, state);
  number_replace(&knowledge->facts.items[id].lower, number_retain(value));
  number_replace(&knowledge->facts.items[id].upper, number_retain(value));
}
