/* The moves of many states, kept one after another. Each move is a tree of outcomes as in space.h, but its
   leaves name states by number. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_TREES_H
#define ORMSC_RUNTIME_SOLVE_MDP_TREES_H

#include "runtime/solve/total.h"

/* A zeroed one is empty. It owns its numbers. */
typedef struct Trees {
  ARRAY(uint32_t) first_move; /* of each state, and one past the last state's last */
  ARRAY(Move) moves;
  ARRAY(Outcome) outcomes;
  ARRAY(uint32_t) parts;
} Trees;

/* The moves of one state, whether in Trees or fresh from an expansion. */
typedef struct Choices {
  size_t count;
  const Move *moves;
  const Outcome *outcomes;
  const uint32_t *parts;
} Choices;

static inline const Outcome *choices_tree(const Choices *choices, size_t move) {
  return choices->outcomes + choices->moves[move].outcome;
}

static inline const Outcome *trees_root(const Trees *trees, size_t move) {
  return trees->outcomes.items + trees->moves.items[move].outcome;
}

Choices trees_choices(const Trees *trees, size_t state);
/* Adds a state with copies of the moves. Their dead leaves lose their parts. */
void trees_add_state(Trees *trees, const Choices *choices, Total total);
/* Moves all states from `first_state` on into a new Trees. */
Trees trees_split_off(Trees *trees, size_t first_state);
/* Keeps only the first `state_count` states. */
void trees_truncate(Trees *trees, size_t state_count);
void trees_free(Trees *trees);

#endif
