/* The path of a depth-first search, with the moves still to try at each of its states. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_DIVE_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_DIVE_H

#include "runtime/solve/inquiry.h"

typedef struct Level {
  const Word *state; /* the start, or a successor in the level above */
  Number total;      /* owned; what it means is up to the search */
  size_t next_move;
  Expansion expansion;
} Level;

/* A zeroed dive is empty. Levels below `depth` are kept for the sake of their memory. */
typedef struct Dive {
  ARRAY(Level) levels;
  size_t depth;
} Dive;

/* Adds a level, whose expansion the caller fills, and takes over `total`. Earlier levels may move. */
static inline Level *dive_enter(Dive *dive, const Word *state, Number total) {
  if (UNLIKELY(dive->depth == dive->levels.count)) ARRAY_PUSH(&dive->levels, {0});
  Level *level = &dive->levels.items[dive->depth++];
  level->state = state;
  level->next_move = 0;
  number_replace(&level->total, total);
  return level;
}

static inline Level *dive_deepest(const Dive *dive) {
  return &dive->levels.items[dive->depth - 1];
}

/* Sets `path` to the states of the levels. */
void dive_path(const Dive *dive, size_t words, Trail *path);
void dive_free(Dive *dive);

#endif
