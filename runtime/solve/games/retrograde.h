/* Who wins where values do not exist: in misère play, and in games with cycles. Retrograde analysis starts
   from the ends of play. The player to move wins if some move leaves the opponent lost, and loses if all
   leave the opponent winning; what is never settled so is a draw.

   A move in the space has one successor, or none if it ends play, and no state is a bare value. */
#ifndef ORMSC_RUNTIME_SOLVE_GAMES_RETROGRADE_H
#define ORMSC_RUNTIME_SOLVE_GAMES_RETROGRADE_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/table.h"

typedef enum Fate { FATE_DRAW, FATE_WIN, FATE_LOSS } Fate;

/* For the player to move. */
typedef struct Prospect {
  Fate fate;
  uint32_t moves; /* to the end, when the winner hurries and the loser delays */
} Prospect;

/* What is known of one space. */
typedef struct Retrograde {
  bool partizan, misere;
  StateTable table;
  ARRAY(Prospect) prospects; /* one a state; in a partizan game two, Left's and Right's */
} Retrograde;

Retrograde retrograde_new(const Space *space, bool partizan, bool misere);
void retrograde_free(Retrograde *retrograde);

/* In an impartial game, `mover` makes no difference. */
bool retrograde_solve(Retrograde *retrograde, Inquiry *inquiry, const Word *state, Player mover,
                      Prospect *prospect);

/* For a player who has no move. */
static inline Prospect retrograde_ending(const Retrograde *retrograde) {
  return (Prospect){retrograde->misere ? FATE_WIN : FATE_LOSS, 0};
}

/* ---- A check beforehand that the sums are finitely many (growth.c) ---- */

/* What is known of one space: the states in the table do not grow. */
typedef struct Growth {
  StateTable table;
  ARRAY(bool) playable; /* by state id */
} Growth;

Growth growth_new(const Space *space);
void growth_free(Growth *growth);

/* FAILURE_SOLVER means growth: the culprit comes back, with the state `extra` split off beside it. */
bool growth_rule_out(Growth *growth, Inquiry *inquiry, const Word *state, Word *extra);

#endif
