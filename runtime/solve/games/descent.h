/* Works out a game's positions from the end of play backwards: depth first, on an explicit stack, each
   position once all that it leads to are known. What a position is worth is a small number that a rule gives:
   its Grundy number, say. Finished positions are kept from one question to the next, also after a failure. */
#ifndef ORMSC_RUNTIME_SOLVE_GAMES_DESCENT_H
#define ORMSC_RUNTIME_SOLVE_GAMES_DESCENT_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/table.h"

typedef uint32_t Worth; /* below 2^31 */

/* `parts` has the worth of each successor. A rule that gives false has recorded the failure. */
typedef bool WorthRule(void *context, Inquiry *inquiry, const Expansion *expansion, const Worth *parts,
                       Worth *worth);

typedef struct Descent {
  StateTable table;
  ARRAY(Worth) worths; /* by state id */
  /* A copy for states that are one small word, by the state itself: heap games spend their time reading it.
   */
  ARRAY(Worth) small;
} Descent;

Descent descent_new(const Space *space);
void descent_free(Descent *descent);

/* A cycle is a FAILURE_SOLVER, shown in the inquiry's `cycle`. */
bool descent_solve(Descent *descent, Inquiry *inquiry, WorthRule *rule, void *context, const Word *state,
                   Worth *worth);

#endif
