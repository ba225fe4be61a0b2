/* The moves of an impartial or partizan game, in whichever form the expansion has them. */
#ifndef ORMSC_RUNTIME_SOLVE_GAMES_MOVES_H
#define ORMSC_RUNTIME_SOLVE_GAMES_MOVES_H

#include "runtime/solve/space.h"

/* Play goes on in the sum of the successors first .. end - 1. */
typedef struct Parts {
  size_t first, end;
} Parts;

static inline Parts move_parts(const Expansion *expansion, size_t move) {
  size_t each = expansion->parts_each;
  if (each) return (Parts){move * each, (move + 1) * each};
  if (!expansion->moves.count) return (Parts){move, move + 1};
  const Outcome *outcome = &expansion->outcomes.items[expansion->moves.items[move].outcome];
  return (Parts){outcome->first_part, (size_t)outcome->first_part + outcome->part_count};
}

static inline Player move_player(const Expansion *expansion, size_t move) {
  return expansion->moves.count ? expansion->moves.items[move].player : PLAYER_LEFT;
}

#endif
