/* Solves all that play can reach, with nothing pruned: stores the graph, and works back from its ends one
   strongly connected component at a time. A component without a cycle is one step of backward induction; for
   the others see loop.h. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_WHOLE_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_WHOLE_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/minimax/knowledge.h"

/* In order of generality. */
typedef enum WholeMethod { WHOLE_INDUCTION, WHOLE_RETROGRADE, WHOLE_STRATEGIES } WholeMethod;

typedef struct WholeResult {
  bool too_large;     /* it met more than `most_states`, and learnt nothing */
  WholeMethod method; /* the most general that was needed */
  MinimaxFault fault;
} WholeResult;

bool whole_solve(Inquiry *inquiry, GameKnowledge *knowledge, const Word *state, size_t most_states,
                 WholeResult *result);

#endif
