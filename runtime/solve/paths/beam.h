/* Complete anytime beam search (Zhang, 1998). A round goes from the start layer by layer, and keeps only the
   most promising labels of each. The next is twice as wide, and drops whatever cannot beat the best plan so
   far. No plan is better than the best that a round has left out, so each also proves a bound.

   Without a good `bound` the most promising labels are those that have used up their resources. So where
   there is a `prefer`, some rounds charge a price for each resource, and others keep labels from all along
   the Pareto fronts. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_BEAM_H
#define ORMSC_RUNTIME_SOLVE_PATHS_BEAM_H

#include "runtime/solve/paths/solver.h"

typedef enum BeamEvent {
  BEAM_FAILED,
  BEAM_PAUSED,     /* it has made the expansions that it was allowed */
  BEAM_FOUND_PLAN, /* a better one than the incumbent */
  BEAM_ENDED_ROUND,
  BEAM_IS_SPENT, /* a wider round would find nothing more, or take too much memory */
} BeamEvent;

typedef struct Beam Beam;

/* The space is simple. The beam borrows its arguments, and has the context to itself. */
Beam *beam_new(const PathSolver *solver, SolveContext *context, const Word *start);
void beam_free(Beam *beam);

/* Goes on until something happens. The incumbent is the total to beat, or NUMBER_NONE. */
BeamEvent beam_run(Beam *beam, Number incumbent, uint64_t most_expansions);

/* After BEAM_FOUND_PLAN: its total, borrowed, and its states. */
Number beam_plan(const Beam *beam, StateList *path);
/* After BEAM_ENDED_ROUND: the best that a plan through what was left out may come to, borrowed. It rests on
   the model's `bound`, and says nothing where there is a `prefer`. */
Number beam_left_out(const Beam *beam);
/* Roughly, the memory that it holds. */
size_t beam_bytes(const Beam *beam);

#endif
