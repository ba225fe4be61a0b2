/* Policy iteration and value iteration as they are done by hand, round by round, for --explain: on all states
   at once, exactly, and from the first move in each state. The answer itself does not come from here. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_ROUNDS_H
#define ORMSC_RUNTIME_SOLVE_NATURE_ROUNDS_H

#include "runtime/solve/nature/nature.h"

/* Each array has an entry for each state. */
typedef struct Round {
  uint32_t *choices; /* ordinals; NO_MOVE where infeasible */
  Number *values;    /* NUMBER_NONE where infeasible; of policy iteration under TOTAL_AVERAGE, the gains */
  Number *biases;    /* NUMBER_NONE but there */
} Round;

typedef ARRAY(Round) RoundList;

typedef struct Rounds {
  bool too_large; /* then there are no rounds */
  size_t count;
  Trail states; /* the reachable ones that have moves */

  /* Empty where it does not apply: to a total that is no sum, or to an average against an adversary. */
  RoundList policies;
  bool from_first_moves; /* else those would not end, and the first policy is one that does */
  bool policy_settled;   /* the last policy is optimal */

  /* The best totals over 1, 2, ... steps. They start from 0 for a sum or an average, else from infeasible. */
  RoundList horizons;
  bool values_settled; /* a further round would change nothing */
} Rounds;

/* `start` must have a value. There are no rounds if its states have no cycle. Free them in any case. */
bool rounds_record(Inquiry *inquiry, const Word *start, size_t most_states, size_t most_rounds,
                   Rounds *rounds);
void rounds_free(Rounds *rounds);

#endif
