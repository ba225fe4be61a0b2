/* The methods for a process with cycles, one for each kind of objective. Each leaves the optimal values in
   the process, and an optimal policy that nears the end where it can. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_METHODS_H
#define ORMSC_RUNTIME_SOLVE_NATURE_METHODS_H

#include "runtime/solve/nature/process.h"

/* total.c: sums, with or without a discount. */
bool total_solve(Process *process);
/* average.c: the long-run average. Every leaf that is not dead must have exactly one part. */
bool average_solve(Process *process);
/* combined.c: the greatest amount, the least or the product, against an adversary. */
bool combined_solve(Process *process);

/* ---- Their steps ---- */

/* iteration.c: the values of the present choices against the adversary's best answer, which becomes the
   picks. */
bool iteration_evaluate(Process *process);
/* Changes each choice that another move strictly beats, and marks the tight moves. */
bool iteration_improve(Process *process, bool *changed);
/* The two in turn, until nothing changes. */
bool iteration_run(Process *process);

/* For each state, as integers over one denominator: what it is worth to arrive there, and what a move from
   there must beat. */
typedef struct Yardstick {
  const Number *values, *to_beat;
  Number denominator;
} Yardstick;

/* Improves by other values than the process's own. */
bool iteration_improve_by(Process *process, Yardstick yardstick, bool *changed);

/* average.c: the same two steps for gains and biases, with the picks as they are. */
bool average_evaluate(Process *process);
bool average_improve(Process *process, bool *changed);

/* guess.c: policy iteration in floating point. It changes only the choices and picks; without a discount, a
   policy that surely ended still does. Nothing rests on its being right. */
bool guess_policy(Process *process);

/* cycle.c: fails with a cycle of the present choices that play never leaves, and the move on it that gains
   most. */
bool cycle_fail(Process *process, TroubleKind kind, uint32_t stray);

#endif
