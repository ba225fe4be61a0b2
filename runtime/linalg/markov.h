/* Finite Markov chains, exactly. A chain is a LinearSystem (linear.h) whose weights are the transition
   probabilities, and whose constants are the expected amounts of a step. Its classes are the strongly
   connected components of its pattern.

   Each function that fills an array replaces the numbers in it, and gives false if the budget runs out. */
#ifndef ORMSC_RUNTIME_LINALG_MARKOV_H
#define ORMSC_RUNTIME_LINALG_MARKOV_H

#include "runtime/linalg/linear.h"

/* ---- Classes, and where the chain goes (markov.c) ---- */

/* No step leaves it, so its states are recurrent. */
bool markov_is_closed(const Digraph *graph, const Components *classes, size_t class);
/* It never leaves the state. */
bool markov_is_absorbing(const Digraph *graph, size_t state);

/* The steps within one class, whose members are numbered from 0 in their order. */
LinearSystem markov_restrict(const LinearSystem *chain, const Components *classes, size_t class);
/* Of a graph that is one class: the gcd of the lengths of its cycles, or 0 if it has none. */
size_t markov_period(const Digraph *graph);

/* The probability of each state after so many steps from `start`. */
bool markov_after(const LinearSystem *chain, Budget *budget, uint32_t start, uint64_t steps,
                  Number *probabilities);
/* The long-run share of the steps that are spent in each state, from `start`. This mean over time exists also
   where the chain is periodic. Of an absorbing state it is the probability of absorption there. */
bool markov_long_run(const LinearSystem *chain, Budget *budget, uint32_t start, Number *shares);

/* ---- Amounts in the long run (markov_gains.c) ---- */

/* Each state's gain g and bias h, with g = P g and g + h = c + P h, where h averages 0 in the long run. */
bool markov_gains(const LinearSystem *whole, Budget *budget, Number *gains, Number *biases);

#endif
