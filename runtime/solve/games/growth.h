/* Whether play can reach infinitely many sums from finitely many parts. It can just if some move on a cycle
   also splits off a part in which there is something to play: each round then adds one. Retrograde analysis
   of such a game would never end, so this looks at the parts, one by one, before it starts. */
#ifndef ORMSC_RUNTIME_SOLVE_GAMES_GROWTH_H
#define ORMSC_RUNTIME_SOLVE_GAMES_GROWTH_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/table.h"

/* What is known of one space: the states in the table do not grow. */
typedef struct Growth {
  StateTable table;
  ARRAY(bool) playable; /* by state id */
} Growth;

Growth growth_new(const Space *space);
void growth_free(Growth *growth);

/* FAILURE_SOLVER means growth: the culprit comes back, with `extra`, one state, beside it. */
bool growth_rule_out(Growth *growth, Inquiry *inquiry, const Word *state, Word *extra);

#endif
