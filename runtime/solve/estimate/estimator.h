/* Values of a model or a game with nature in floating point, with a proven error: what `within` asks for.

   The states are read into a graph of doubles (graph.h). Iteration proposes an upper and a lower bound on
   each value (iteration.c), and one pass that allows for every rounding error proves them (totals.c,
   gains.c). Where that fails, the estimator declines, and the exact solver answers. The two share no table.
 */
#ifndef ORMSC_RUNTIME_SOLVE_ESTIMATE_ESTIMATOR_H
#define ORMSC_RUNTIME_SOLVE_ESTIMATE_ESTIMATOR_H

#include "runtime/solve/context.h"
#include "runtime/solve/result.h"

/* The bounds that are proven for one space, kept from question to question. */
typedef struct Estimator Estimator;

Estimator *estimator_new(bool is_game);
void estimator_free(Estimator *estimator);

/* Serves a request that has `within`: the value of the state or of a move, and a policy that is as near to
   the optimum. False if it declines, or else the context has a failure. */
bool estimator_solve(Estimator *estimator, SolveContext *context, const Word *state, Request request,
                     Result *result);

/* For a request that `may_round`: the value of the state or of a move, with whatever error it can prove, and
   the best move if there is no doubt about it. */
bool estimator_enclose(Estimator *estimator, SolveContext *context, const Word *state, Request request,
                       Result *result);

#endif
