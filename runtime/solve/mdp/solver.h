/* Models with chance, an adversary, a discount or a long-run average, solved exactly.

   A depth-first search (induction.c) finds the strongly connected components of the states, those nearest the
   end first. A state on no cycle gets its value from its successors' at once, and its moves are forgotten:
   that is backward induction. A component with cycles is cut out as a process of its own (process.h) and
   solved by the method that its objective needs.

   The choices of all states together are an optimal policy that nears the end, unless the Result says
   `needs_memory`: under TOTAL_MIN or TOTAL_PRODUCT it can pay to go round a cycle once and then leave it,
   which no policy of one move a state can do. Under TOTAL_AVERAGE a best move keeps the bias too. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_MDP_SOLVER_H

#include "runtime/solve/context.h"
#include "runtime/solve/result.h"

/* The finished results for one space, kept from question to question. */
typedef struct MdpSolver MdpSolver;

MdpSolver *mdp_new(const Space *space);
void mdp_free(MdpSolver *mdp);

/* A failure leaves what was finished in place. */
bool mdp_solve(MdpSolver *mdp, SolveContext *context, const Word *state, Request request, Result *result);

typedef enum MdpRounded { MDP_ROUNDED, MDP_DECLINES, MDP_HAS_CYCLES } MdpRounded;

/* For a request that `may_round` (rounding.c). It declines on a failure too. */
MdpRounded mdp_solve_rounded(MdpSolver *mdp, SolveContext *context, const Word *state, Request request,
                             Result *result);

/* How many states play can reach from a solved one; the table may hold those of other starts too. */
uint64_t mdp_count_states(const MdpSolver *mdp, SolveContext *context, StateId id, const Word *state);

/* The rounds of a method, in any model's space (rounds.c). Unless the request names a method,
   there are none if the states have no cycle. */
bool rounds_record(SolveContext *context, const Word *start, Request request, Result *result);

/* For a solved state from which play meets no draw, and whose total is no average (plans.c). There is no plan
   if it is best to go on for ever. */
bool mdp_find_plans(MdpSolver *mdp, SolveContext *context, const Space *plain, const Word *state,
                    Request request, Result *result);

#endif
