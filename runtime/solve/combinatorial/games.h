/* The methods for impartial and partizan games. Each struct holds what is known of one space. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_GAMES_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_GAMES_H

#include "runtime/conway/game.h"
#include "runtime/solve/combinatorial/labelling.h"
#include "runtime/solve/result.h"

/* ---- Grundy numbers (grundy.c) ---- */

typedef struct Grundy {
  Labelling labelling;
  ARRAY(uint8_t) seen;
  GameLabel mask; /* 2^k - 1, and no less than any number so far, or than any nim-sum of them */
} Grundy;

Grundy grundy_new(const Space *space);
void grundy_free(Grundy *grundy);

/* Any bare value that play reaches must be a nimber. */
bool grundy_solve(Grundy *grundy, SolveContext *context, const Word *state, uint32_t *number);

/* ---- Canonical forms (partizan.c) ---- */

typedef struct Partizan {
  Labelling labelling; /* a state's label is its place in `values` */
  GameStore *store;
  GameList values;
  GameList options[2];
} Partizan;

/* Borrows the store. */
Partizan partizan_new(const Space *space, GameStore *store);
void partizan_free(Partizan *partizan);

/* It also fails if the store does. */
bool partizan_solve(Partizan *partizan, SolveContext *context, const Word *state, const Game **value);

/* ---- Who wins where there are no values (retrograde.c) ---- */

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

bool finiteness_check(FinitenessCheck *check, SolveContext *context, const Word *state);

#endif
