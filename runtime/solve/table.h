/* Numbers the states that a solver meets, 0, 1, 2, ... in order of arrival, so that it can keep what it
   learns in plain arrays. The table starts hashed, and is indexed directly by the state once that takes no
   more memory. */
#ifndef ORMSC_RUNTIME_SOLVE_TABLE_H
#define ORMSC_RUNTIME_SOLVE_TABLE_H

#include "runtime/solve/context.h"

typedef uint32_t StateId;
#define STATE_NONE UINT32_MAX

typedef struct StateTable {
  size_t words;
  size_t count;
  StateList states;

  uint64_t key_count;
  uint64_t direct_count; /* states below this are in `direct`, the others in `slots` */
  uint32_t *direct;      /* id + 1, or 0 */
  uint64_t *slots;       /* the upper half of the hash, then id + 1; or 0 */
  size_t hashed_count;
  unsigned slot_bits;
} StateTable;

StateTable table_new(const Space *space);
void table_free(StateTable *table);
/* Hands the states over, in order of arrival. After that the table can only be freed. */
StateList table_take_states(StateTable *table);

/* STATE_NONE if the state is not there. */
StateId table_find(const StateTable *table, const Word *state);
/* A new state gets the id that `count` had. `state` may not point into the table. */
StateId table_add(StateTable *table, const Word *state, bool *is_new);
/* Starts the memory read that finding or adding the state will need. */
void table_prefetch(const StateTable *table, const Word *state);

/* Sets `path` to the way from a root to `last`. `parents` has one entry a state, STATE_NONE for a root. */
void table_path(const StateTable *table, const StateId *parents, StateId last, StateList *path);

/* Valid until the next state is added. */
static inline const Word *table_state(const StateTable *table, StateId id) {
  return table->states.items + (size_t)id * table->words;
}

#endif
