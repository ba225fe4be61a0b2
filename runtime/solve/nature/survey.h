/* Looking over a solved space, for a report: where the optimal policy goes, or what is in its way. `start`
   must have been solved. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_SURVEY_H
#define ORMSC_RUNTIME_SOLVE_NATURE_SURVEY_H

#include "runtime/solve/nature/nature.h"

/* Adds the states in which the optimal policy may have to decide, nearest first. */
bool survey_policy(Nature *nature, Inquiry *inquiry, const Word *start, Trail *states);

typedef enum ObstacleKind {
  OBSTACLE_STUCK,    /* a state that is not terminal and has no move */
  OBSTACLE_INFINITE, /* a state with an infinite amount, on a move or as its ending */
  OBSTACLE_ENDLESS,  /* a state from which play never ends, or the adversary can see to that */
} ObstacleKind;

typedef struct Obstacle {
  ObstacleKind kind;
  bool can_end; /* with luck, play from the start could come to a feasible state or an end */
  Trail way;    /* from the start to that state; the caller's */
} Obstacle;

/* For an infeasible start. */
bool survey_obstacle(Nature *nature, Inquiry *inquiry, const Word *start, Obstacle *obstacle);

#endif
