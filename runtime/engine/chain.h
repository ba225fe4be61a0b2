/* The Markov chain of a way of playing a model: a policy where it applies, and elsewhere the decision that
   `solve` shows. An adversary makes the first of its worst replies.

   Its states are real positions, never reduced by symmetry. No solver is asked where there is nothing to
   choose, so the chain of a policy needs no value, and its first steps need not have finitely many states. */
#ifndef ORMSC_RUNTIME_ENGINE_CHAIN_H
#define ORMSC_RUNTIME_ENGINE_CHAIN_H

#include "runtime/engine/session.h"
#include "runtime/linalg/markov.h"

/* State 0 is the start. Where play has ended or is stuck, it stays, by a step whose amount is 0. Amounts have
   the model's own sign. */
typedef struct Chain {
  Values positions;      /* 0 after `finish` */
  LinearSystem steps;    /* an edge for each outcome; the constants are the expected amounts */
  ARRAY(Number) amounts; /* by edge */
  ARRAY(bool) is_joined; /* by edge: it leads to a further part of the same outcome as the edge before */
  ARRAY(Number) endings; /* by state: its terminal amount, infinite at a dead end; else NUMBER_NONE */
  bool gave_up, is_too_large;
} Chain;

typedef struct ChainOptions {
  const IrPolicy *policy; /* may be NULL */
  uint64_t most_steps;    /* the states that lie so far from the start are taken to stay where they are */
  /* If not 0, the model must be a chain as it stands, with at most so many states. The search gives up, which
     is no error, at one more, at a choice, at a split or at an error in the model. */
  size_t most_states;
  const char *without_splits; /* if not NULL, the name of a question, which refuses a split */
} ChainOptions;

/* False on an error. Free the chain either way. */
bool chain_find(Session *session, Span span, Value position, ChainOptions options, Chain *chain);
void chain_free(Chain *chain);

/* Adds a state that stays where it is. Takes the ending. */
void chain_add_resting(Chain *chain, Number ending);

/* Under `average`, for a chain without infinite amounts. Replaces the numbers; false if the budget runs out.
 */
bool chain_gains(const Chain *chain, Budget *budget, Number *gains, Number *biases);

/* ---- The distribution of the total (totals.c) ---- */

/* A map from totals to probabilities, for a position or a sum of them. The policy may be NULL. */
Value totals_find(Session *session, Span span, Value position, const IrPolicy *policy);

#endif
