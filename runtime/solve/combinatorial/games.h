/* The methods for impartial and partizan games. Each struct holds what is known of one space, and a zeroed
   one is ready for use. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_GAMES_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_GAMES_H

#include "runtime/conway/game.h"
#include "runtime/solve/context.h"
#include "runtime/solve/result.h"

/* ---- Labelling, for the next two methods (labelling.c) ----

   Labels a game's positions from the end of play backwards: depth first, on an explicit stack, each position
   once all that it leads to are labelled. A label is a small number that a rule gives: the Grundy number,
   say. Labels are kept from one question to the next, also after a failure. */

typedef uint32_t GameLabel; /* below 2^31 */

/* In `small`, a state that is not yet solved has this bit. */
#define NO_LABEL_BIT (1U << 31)

typedef struct LabelRule {
  /* `parts` has the label of each successor. False if the store of games fails. */
  bool (*apply)(void *context, const Expansion *expansion, const GameLabel *parts, GameLabel *label);
  /* Tried first, if not NULL: the same, reading the parts from `small`. False if one is not there. */
  bool (*apply_to_small)(void *context, const Expansion *expansion, GameLabel *label);
  void *context;
  /* Tried before the state is expanded, if not NULL: the same by a kernel. It gives the number of moves, or
     -1. */
  int64_t (*apply_in_kernel)(void *context, const struct PureSpace *pure, const Word *state,
                             GameLabel *label);
} LabelRule;

typedef struct Labelling {
  StateTable table;
  ARRAY(GameLabel) labels; /* by state id */
  /* A copy for states that are one small word, by the state itself: heap games spend their time
     reading it. */
  ARRAY(GameLabel) small;
} Labelling;

void labelling_free(Labelling *labelling);

/* It fails at a cycle. */
bool labelling_solve(Labelling *labelling, SolveContext *context, LabelRule rule, const Word *state,
                     GameLabel *label);

/* ---- Grundy numbers (grundy.c) ---- */

typedef struct Grundy {
  Labelling labelling;
  ARRAY(uint8_t) seen;
  GameLabel mask; /* 2^k - 1, and no less than any number so far, or than any nim-sum of them */
} Grundy;

void grundy_free(Grundy *grundy);

/* Any bare value that play reaches must be a nimber. */
bool grundy_solve(Grundy *grundy, SolveContext *context, const Word *state, uint32_t *number);

/* ---- Canonical forms (partizan.c) ---- */

typedef struct Partizan {
  Labelling labelling; /* a state's label is its place in `values` */
  GameStore *store;    /* borrowed */
  GameList values;
  GameList options[2];
} Partizan;

void partizan_free(Partizan *partizan);

/* It also fails if the store does. */
bool partizan_solve(Partizan *partizan, SolveContext *context, const Word *state, const Game **value);

/* ---- Who wins where there are no values (retrograde.c) ---- */

typedef struct Retrograde {
  bool partizan, misere;
  StateTable table;
  ARRAY(OutcomeDistance) distances; /* one a state; in a partizan game two, Left's and Right's */
} Retrograde;

void retrograde_free(Retrograde *retrograde);

/* In an impartial game, `mover` makes no difference. */
bool retrograde_solve(Retrograde *retrograde, SolveContext *context, const Word *state, Player mover,
                      OutcomeDistance *distance);

/* ---- A check beforehand that the sums are finitely many (finiteness.c) ---- */

/* What is known of one space: the states in the table do not grow. */
typedef struct FinitenessCheck {
  StateTable table;
  ARRAY(bool) playable; /* by state id */
} FinitenessCheck;

void finiteness_free(FinitenessCheck *check);

bool finiteness_check(FinitenessCheck *check, SolveContext *context, const Word *state);

#endif
