/* Looking over a solved space, for a report. In each function, `start` must have been solved. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_EXPLAIN_H
#define ORMSC_RUNTIME_SOLVE_MDP_EXPLAIN_H

#include "runtime/solve/mdp/nature.h"

/* ---- Where the optimal policy goes, or what is in its way (explain.c) ---- */

/* Adds the states in which the optimal policy may have to decide, nearest first. */
bool nature_policy_states(Nature *nature, SolveContext *context, const Word *start, StateList *states);

typedef enum ObstacleKind {
  OBSTACLE_STUCK,    /* a state that is not terminal and has no move */
  OBSTACLE_INFINITE, /* a state with an infinite amount, on a move or as its ending */
  OBSTACLE_ENDLESS,  /* a state from which play never ends, or the adversary can see to that */
} ObstacleKind;

typedef struct Obstacle {
  ObstacleKind kind;
  bool can_end;  /* with luck, play from the start could come to a feasible state or an end */
  StateList way; /* from the start to that state; the caller's */
} Obstacle;

/* For an infeasible start. */
bool nature_find_obstacle(Nature *nature, SolveContext *context, const Word *start, Obstacle *obstacle);

/* ---- Policy iteration and value iteration, round by round (rounds.c) ---- */

/* Each array has an entry for each state. */
typedef struct Round {
  uint32_t *choices; /* ordinals; NO_MOVE where infeasible */
  Number *values;    /* NUMBER_NONE where infeasible; of policy iteration under TOTAL_AVERAGE, the gains */
  Number *biases;    /* of policy iteration under TOTAL_AVERAGE; else NUMBER_NONE */
} Round;

typedef ARRAY(Round) RoundList;

typedef struct Rounds {
  bool too_large; /* then there are no rounds */
  size_t count;
  StateList states; /* the reachable ones that have moves */

  /* Empty where it does not apply: to a total that is no sum, or to an average against an adversary. */
  RoundList policies;
  bool from_first_moves; /* else those would not end, and the first policy is one that does */
  bool policy_settled;   /* the last policy is optimal */

  /* The best totals over 1, 2, ... steps. They start from 0 for a sum or an average, else from infeasible. */
  RoundList horizons;
  bool values_settled; /* a further round would change nothing */
} Rounds;

/* `start` must have a value. There are no rounds if its states have no cycle. Free them in any case. */
bool rounds_record(SolveContext *context, const Word *start, size_t most_states, size_t most_rounds,
                   Rounds *rounds);
void rounds_free(Rounds *rounds);

#endif
