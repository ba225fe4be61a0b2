/* The methods for a process with cycles, one for each kind of objective. Each leaves the optimal values in
   the process, and an optimal policy that nears the end where it can. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_METHODS_H
#define ORMSC_RUNTIME_SOLVE_MDP_METHODS_H

#include "runtime/solve/mdp/process.h"

/* policy_iteration.c: sums, with or without a discount. */
bool policy_iteration_solve(Process *process);
/* average.c: the long-run average. Every leaf that is not dead must have exactly one part. */
bool average_solve(Process *process);
/* value_iteration.c: the greatest amount, the least or the product, against an adversary. */
bool value_iteration_solve(Process *process);

/* ---- Their steps ---- */

/* policy_iteration.c: the values of the present choices against the adversary's best answer, which becomes
   the picks. */
bool iteration_evaluate(Process *process);
/* Changes each choice that another move strictly beats, and marks the tight moves. */
bool iteration_improve(Process *process, bool *changed);
/* The two in turn, until nothing changes. */
bool iteration_run(Process *process);

/* For each state, as integers over one denominator: what it is worth to arrive there, and what a move from
   there must beat. */
typedef struct ScaledValues {
  const Number *values, *to_beat;
  Number denominator;
} ScaledValues;

/* Improves by other values than the process's own. */
bool iteration_improve_by(Process *process, ScaledValues scaled, bool *changed);

/* average.c: the same two steps for gains and biases, with the picks as they are. */
bool average_evaluate(Process *process);
bool average_improve(Process *process, bool *changed);

/* guess.c: policy iteration in floating point. It changes only the choices and picks; without a discount, a
   policy that surely ended still does. Nothing rests on its being right. */
bool guess_policy(Process *process);

/* ---- Keeping clear of dead ends, and making sure that play ends (ending.c) ---- */

/* How the adversary is taken to act, when it is asked whether play ends. */
typedef enum AdversaryMode {
  ADVERSARY_RESISTS, /* it prolongs play if it can */
  ADVERSARY_AS_PICKED,
  ADVERSARY_HELPS, /* it ends play if it can; this changes the picks */
} AdversaryMode;

/* Disallows every move that risks a dead end, and chooses the first that is left in each state. */
bool ending_avoid_dead_ends(Process *process);
/* Also disallows every move that risks endless play, and chooses a policy that ends with probability 1. */
bool ending_make_sure(Process *process);

/* Chooses among `moves` so as to near the end, wherever that can be done. `stray` is a feasible state where
   it cannot, whose choice then stays; or else `count`. */
bool ending_choose_among(Process *process, const bool *moves, uint32_t *stray);
/* `stray` is a feasible state from which the present choices cannot end, or else `count`. */
bool ending_check(Process *process, AdversaryMode mode, uint32_t *stray);

#endif
