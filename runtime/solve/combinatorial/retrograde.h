/* Who wins where values do not exist: in misère play, and in games with cycles. Retrograde analysis starts
   from the ends of play. The player to move wins if some move leaves the opponent lost, and loses if all
   leave the opponent winning; what is never settled so is a draw.

   A move in the space has one successor, or none if it ends play, and no state is a bare value. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_RETROGRADE_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_RETROGRADE_H

#include "runtime/solve/context.h"
#include "runtime/solve/table.h"

typedef enum GameOutcome { GAME_DRAW, GAME_WIN, GAME_LOSS } GameOutcome;

/* For the player to move. */
typedef struct OutcomeDistance {
  GameOutcome outcome;
  uint32_t moves; /* to the end, when the winner hurries and the loser delays */
} OutcomeDistance;

/* What is known of one space. */
typedef struct Retrograde {
  bool partizan, misere;
  StateTable table;
  ARRAY(OutcomeDistance) distances; /* one a state; in a partizan game two, Left's and Right's */
} Retrograde;

Retrograde retrograde_new(const Space *space, bool partizan, bool misere);
void retrograde_free(Retrograde *retrograde);

/* In an impartial game, `mover` makes no difference. */
bool retrograde_solve(Retrograde *retrograde, SolveContext *context, const Word *state, Player mover,
                      OutcomeDistance *distance);

/* For a player who has no move. */
static inline OutcomeDistance retrograde_ending(const Retrograde *retrograde) {
  return (OutcomeDistance){retrograde->misere ? GAME_WIN : GAME_LOSS, 0};
}

/* ---- A check beforehand that the sums are finitely many (finiteness.c) ---- */

/* What is known of one space: the states in the table do not grow. */
typedef struct FinitenessCheck {
  StateTable table;
  ARRAY(bool) playable; /* by state id */
} FinitenessCheck;

FinitenessCheck finiteness_new(const Space *space);
void finiteness_free(FinitenessCheck *check);

/* FAILURE_SOLVER means growth: the culprit comes back, with the state `extra` split off beside it. */
bool finiteness_check(FinitenessCheck *check, SolveContext *context, const Word *state, Word *extra);

#endif
