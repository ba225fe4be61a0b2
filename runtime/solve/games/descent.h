/* Works out a game's positions from the end of play backwards: depth first, on an explicit stack, each
   position once all that it leads to are known. What a position is worth is a small number that a rule gives:
   its Grundy number, say. Finished positions are kept from one question to the next, also after a failure. */
#ifndef ORMSC_RUNTIME_SOLVE_GAMES_DESCENT_H
#define ORMSC_RUNTIME_SOLVE_GAMES_DESCENT_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/table.h"

typedef uint32_t GameWorth; /* below 2^31 */

/* In `small`, a state that is not yet solved has this bit. */
#define NO_WORTH_BIT (1U << 31)

typedef struct WorthRule {
  /* `parts` has the worth of each successor. If it gives false, it has recorded the failure. */
  bool (*apply)(void *context, Inquiry *inquiry, const Expansion *expansion, const GameWorth *parts,
                GameWorth *worth);
  /* Tried first, if not NULL: the same, reading the parts from `small`. False if one is not there. */
  bool (*apply_to_small)(void *context, const Expansion *expansion, GameWorth *worth);
  void *context;
} WorthRule;

typedef struct Descent {
  StateTable table;
  ARRAY(GameWorth) worths; /* by state id */
  /* A copy for states that are one small word, by the state itself: heap games spend their time
     reading it. */
  ARRAY(GameWorth) small;
} Descent;

Descent descent_new(const Space *space);
void descent_free(Descent *descent);

/* A cycle is a FAILURE_SOLVER, shown in the inquiry's `cycle`. */
bool descent_solve(Descent *descent, Inquiry *inquiry, WorthRule rule, const Word *state, GameWorth *worth);

#endif
