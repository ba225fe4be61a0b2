/* One question, as the solvers see it: the space, the budget, and where they leave what went wrong and what
   they did. A solver's functions take a context and give false when they must stop. */
#ifndef ORMSC_RUNTIME_SOLVE_CONTEXT_H
#define ORMSC_RUNTIME_SOLVE_CONTEXT_H

#include "runtime/host/budget.h"
#include "runtime/solve/space.h"
#include "support/invariant.h"

/* States one after another. In a path, each is a successor of the one before. */
typedef WordList StateList;

typedef enum Failure {
  FAILURE_NONE,
  FAILURE_BUDGET, /* the budget says which limit */
  FAILURE_MODEL,  /* the space failed at `culprit`, and has the message */
  FAILURE_SOLVER, /* the model has no answer by this method; the solver's own result says why */
} Failure;

enum { SOLVE_SAMPLES = 256 };

typedef struct SolveContext {
  Space *space;
  Budget *budget;

  Failure failure;
  StateList culprit; /* the one state that a failure is about */
  StateList way;   /* from the start to the culprit, if the solver has it at hand; else it is searched for */
  StateList cycle; /* where a cycle is at fault: from the culprit round to the culprit again */

  const char *method; /* "breadth-first search" */
  uint64_t states;    /* that the method newly stored, or visited if it stores none */
  uint64_t expansions;
  uint64_t branches; /* the moves and outcomes in those expansions */
  Number proven;     /* the value is known to be at least this; NUMBER_NONE while nothing is known */

  /* Evenly spaced expanded states, to tell which variables grew when a limit is reached. */
  StateList samples;
  uint64_t sample_mask;
} SolveContext;

SolveContext solve_context_start(Space *space, Budget *budget);
void solve_context_free(SolveContext *context);

static inline void state_list_add(StateList *list, const Word *state, size_t words) {
  ARRAY_RESERVE(list, list->count + words);
  words_copy(list->items + list->count, state, words);
  list->count += words;
}

void state_list_reverse(StateList *list, size_t words);

/* Records the failure and gives false. `state` may be NULL. */
bool solve_fail(SolveContext *context, Failure failure, const Word *state);
void solve_sample(SolveContext *context, const Word *state);

/* For work apart from expanding: see budget_spend(). */
static inline bool solve_spend(SolveContext *context, uint64_t work) {
  return budget_spend(context->budget, work) || solve_fail(context, FAILURE_BUDGET, NULL);
}

/* How every solver expands a state. */
static inline bool solve_expand(SolveContext *context, const Word *state, Expansion *expansion) {
  if (UNLIKELY(!(context->expansions++ & context->sample_mask))) solve_sample(context, state);
  context->budget->states++;
  expansion_clear(expansion);
  if (UNLIKELY(!context->space->expand(context->space->context, state, expansion)))
    return solve_fail(context, FAILURE_MODEL, state);
  context->branches += expansion->move_count + expansion->outcomes.count;
  return solve_spend(context, 1 + expansion->move_count);
}

#endif
