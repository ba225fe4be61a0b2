/* What a move of a minimax game may lead to, as a flat list: draws that follow one another are multiplied
   out, and a certain move has one branch. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_BRANCHES_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_BRANCHES_H

#include "runtime/solve/space.h"

typedef struct GameBranch {
  Number probability, reward;
  uint32_t successor; /* its index in the expansion */
} GameBranch;

/* It owns its numbers. */
typedef ARRAY(GameBranch) GameBranches;

void branches_append(GameBranches *branches, const Expansion *expansion, size_t move);
/* The same for a tree of outcomes, which is reached with that probability. */
void branches_flatten(GameBranches *branches, const Outcome *outcome, Number probability);
void branches_clear(GameBranches *branches);
void branches_free(GameBranches *branches);

/* Adds probability * (reward + value) to `sum`. False, with `sum` as it was, if inf meets -inf. */
bool branch_weigh(const GameBranch *branch, Number value, Number *sum);

/* Whether the player likes `a` better than `b`. */
static inline bool player_prefers(Player player, Number a, Number b) {
  return player == PLAYER_LEFT ? number_less(b, a) : number_less(a, b);
}

static inline Number player_worst(Player player) {
  return player == PLAYER_LEFT ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
}

#endif
