/* The path of a depth-first search, with the moves still to try at each of its states. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_DESCENT_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_DESCENT_H

#include "runtime/solve/inquiry.h"

typedef struct Level {
  const Word *state; /* the start, or a successor in the level above */
  Number total;      /* owned; what it means is up to the search */
  size_t next_move;
  Expansion expansion;
} Level;

/* A zeroed descent is empty. Levels below `depth` are kept for the sake of their memory. */
typedef struct Descent {
  ARRAY(Level) levels;
  size_t depth;
} Descent;

/* Adds a level, whose expansion the caller fills, and takes over `total`. Earlier levels may move. */
static inline Level *descent_enter(Descent *descent, const Word *state, Number total) {
  if (UNLIKELY(descent->depth == descent->levels.count)) ARRAY_PUSH(&descent->levels, {0});
  Level *level = &descent->levels.items[descent->depth++];
  level->state = state;
  level->next_move = 0;
  number_replace(&level->total, total);
  return level;
}

static inline Level *descent_deepest(const Descent *descent) {
  return &descent->levels.items[descent->depth - 1];
}

/* Sets `path` to the states of the levels. */
void descent_path(const Descent *descent, size_t words, Trail *path);
void descent_free(Descent *descent);

#endif
