/* Many runs of a match, and the exact values to hold them against.

   Play that need not end is stopped. Under a discount, that is where a step counts less than a billionth of
   the first. Under `average`, a run has `most_steps`, and its result is the mean after the first tenth. Any
   other run is cut off after `most_steps`: a game's then counts as endless play, and a model's has
   no result. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_SIMULATION_H
#define ORMSC_RUNTIME_QUERY_PLAY_SIMULATION_H

#include "runtime/query/play/match.h"
#include "runtime/query/play/sample.h"

typedef struct SimulationPlan {
  uint64_t runs;
  uint64_t most_steps; /* 0 for SIMULATION_STEPS, or under a discount for as many as count */
  double patience;     /* the seconds allowed for each exact value */
} SimulationPlan;

enum { SIMULATION_STEPS = 10000 };

typedef struct ExactValue {
  Number value;       /* NUMBER_NONE if it is not known */
  const char *reason; /* why not; NULL if it was not sought */
} ExactValue;

typedef struct Simulation {
  SimulationPlan plan;
  Summary summary; /* of the runs that have a result */
  uint64_t results, dead_ends, cut_off, passed_horizon, warm_up;
  uint64_t wins[2]; /* the results above and below 0 */
  double mean_steps;
  bool is_infeasible; /* so there is no optimal policy to run */
  bool is_certain;    /* nothing was drawn, so every run is the same */
  ExactValue optimum;
  /* Of these agents, in a model or a matrix game; of Left's policy against the best replies, in a minimax
     game. */
  ExactValue own;
} Simulation;

/* It must be freed either way. */
bool simulation_run(Simulation *simulation, Match *match, SimulationPlan plan);
void simulation_free(Simulation *simulation);

#endif
