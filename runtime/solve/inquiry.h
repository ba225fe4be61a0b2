/* One question, as the solvers see it: the space, the budget, and where they leave what went wrong and what
   they did. A solver's functions take an inquiry and give false when they must stop. */
#ifndef ORMSC_RUNTIME_SOLVE_INQUIRY_H
#define ORMSC_RUNTIME_SOLVE_INQUIRY_H

#include "runtime/base/budget.h"
#include "runtime/solve/space.h"
#include "support/invariant.h"

/* States one after another. In a path, each is a successor of the one before. */
typedef ARRAY(Word) Trail;

typedef enum Failure {
  FAILURE_NONE,
  FAILURE_BUDGET, /* the budget says which limit */
  FAILURE_MODEL,  /* the space failed at `culprit`, and has the message */
  FAILURE_SOLVER, /* the model has no answer by this method; the solver's own result says why */
} Failure;

enum { INQUIRY_SAMPLES = 256 };

typedef struct Inquiry {
  Space *space;
  Budget *budget;

  Failure failure;
  Trail culprit; /* the one state that a failure is about */
  Trail way;     /* from the start to the culprit, if the solver has it at hand; else it is searched for */
  Trail cycle;   /* where a cycle is at fault: from the culprit round to the culprit again */

  const char *method; /* "breadth-first search" */
  uint64_t states;    /* that the method newly stored, or visited if it stores none */
  uint64_t expansions;
  uint64_t branches; /* the moves and outcomes in those expansions */
  Number proven;     /* the value is known to be at least this; NUMBER_NONE while nothing is known */

  /* Evenly spaced expanded states, to tell which variables grew when a limit is reached. */
  Trail samples;
  uint64_t sample_mask;
} Inquiry;

Inquiry inquiry_start(Space *space, Budget *budget);
void inquiry_free(Inquiry *inquiry);

static inline void trail_add(Trail *trail, const Word *state, size_t words) {
  ARRAY_RESERVE(trail, trail->count + words);
  state_copy(trail->items + trail->count, state, words);
  trail->count += words;
}

void trail_reverse(Trail *trail, size_t words);

/* Records the failure and gives false. `state` may be NULL. */
bool inquiry_fail(Inquiry *inquiry, Failure failure, const Word *state);
void inquiry_sample(Inquiry *inquiry, const Word *state);

/* For work apart from expanding: see budget_spend(). */
static inline bool inquiry_spend(Inquiry *inquiry, uint64_t work) {
  return budget_spend(inquiry->budget, work) || inquiry_fail(inquiry, FAILURE_BUDGET, NULL);
}

/* How every solver expands a state. */
static inline bool inquiry_expand(Inquiry *inquiry, const Word *state, Expansion *expansion) {
  if (UNLIKELY(!(inquiry->expansions++ & inquiry->sample_mask))) inquiry_sample(inquiry, state);
  inquiry->budget->states++;
  expansion_clear(expansion);
  if (UNLIKELY(!inquiry->space->expand(inquiry->space->context, state, expansion)))
    return inquiry_fail(inquiry, FAILURE_MODEL, state);
  inquiry->branches += expansion->move_count + expansion->outcomes.count;
  return inquiry_spend(inquiry, 1 + expansion->move_count);
}

#endif
