/* Numbers the states that a solver meets: a table of words whose keys are states. */
#ifndef ORMSC_RUNTIME_SOLVE_TABLE_H
#define ORMSC_RUNTIME_SOLVE_TABLE_H

#include "runtime/solve/context.h"

typedef uint32_t StateId;
#define STATE_NONE TABLE_NONE

typedef WordTable StateTable;

static inline StateTable table_new(const Space *space) {
  return table_of_words(space->words, space->key_count);
}

/* Sets `path` to the way from a root to `last`. `parents` has one entry a state, STATE_NONE for a root. */
static inline void table_path(const StateTable *table, const StateId *parents, StateId last,
                              StateList *path) {
  path->count = 0;
  for (StateId id = last; id != STATE_NONE; id = parents[id])
    state_list_add(path, table_key(table, id), table->words);
  state_list_reverse(path, table->words);
}

#endif
