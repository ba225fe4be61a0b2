/* One question, as the solvers see it: the space, the budget, and where they leave what went wrong and what
   they did. A solver's functions take a context and give false when they must stop. */
#ifndef ORMSC_RUNTIME_SOLVE_CONTEXT_H
#define ORMSC_RUNTIME_SOLVE_CONTEXT_H

#include "runtime/host/budget.h"
#include "runtime/solve/method.h"
#include "support/invariant.h"

typedef enum Failure {
  FAILURE_NONE,
  FAILURE_BUDGET, /* the budget says which limit, unless it was `most_expansions` */
  FAILURE_MODEL,  /* the space failed at `culprit`, and has the message */
  FAILURE_SOLVER, /* the model has no answer by this method; the `fault` says why */
} Failure;

typedef enum Fault {
  FAULT_NONE,
  FAULT_METHOD, /* the one that was asked for would not be right: see `objection` */

  FAULT_IMPROVING_CYCLE,
  FAULT_CYCLE,         /* backward induction was asked for, or a game's value */
  FAULT_WRONG_BOUND,   /* the culprit has `claimed` for a bound, and a plan worth `achieved` */
  FAULT_CONTRADICTION, /* the values around the culprit do not fit: the bound or the symmetry is wrong */
  FAULT_SPLIT_PLANS,   /* plans were to be counted, and one splits at the culprit */

  /* With nature. These are about the culprit's `faulty_move`. */
  FAULT_UNBOUNDED, /* a cycle improves the total each time round */
  FAULT_COUNTING,  /* so does one that the adversary controls: a best policy would have to count its rounds */
  FAULT_BRANCHING, /* a split on a cycle, whose parts may multiply as fast as they end */
  FAULT_SPLIT_TOTAL, /* a split, but the objective is no sum */

  /* In games. */
  FAULT_INFINITIES_CLASH,  /* a move of the culprit adds inf to -inf */
  FAULT_REWARD_ON_CYCLE,   /* on the first step of the cycle */
  FAULT_INFINITY_ON_CYCLE, /* the culprit is on a cycle with chance, and may leave it for inf or -inf */
  FAULT_GROWTH,            /* the culprit comes back, with a second state, which follows it, split off */
} Fault;

enum { SOLVE_SAMPLES = 256 };

struct Plan;

typedef struct SolveContext {
  Space *space;
  Budget *budget;
  uint64_t most_expansions; /* roughly, as it is checked with each sample; 0 for no limit */

  Failure failure;
  StateList culprit; /* the state that a failure is about */
  StateList way;   /* from the start to the culprit, if the solver has it at hand; else it is searched for */
  StateList cycle; /* where a cycle is at fault: from the culprit round to the culprit again */

  Ordinals cycle_moves; /* the move from each of those states, if known */
  Fault fault;
  uint32_t faulty_move;
  Number claimed, achieved;
  const char *objection;

  /* Drops the space's message about an error that turns out not to matter. May be NULL. */
  void (*forget_error)(void *owner);
  void *owner;

  Method method;   /* METHOD_AUTOMATIC until one has done some work */
  uint64_t states; /* that the method newly stored, or visited if it stores none */
  uint64_t expansions;
  uint64_t branches;   /* the moves and outcomes in those expansions */
  Number lower, upper; /* what is proven of the value so far; NUMBER_NONE while nothing is */

  /* Whether a long search of a model without nature looks for good plans meanwhile: see paths/anytime.h. If
     `on_plan` is not NULL, it is shown each better one, and gives false if it has found an error. */
  bool is_anytime;
  bool (*on_plan)(void *watcher, const struct Plan *plan, Number total);
  void *watcher;
  /* Called with each sample, to take turns with the method; false stops that. May be NULL. */
  bool (*take_turn)(void *turn_taker);
  void *turn_taker;
  uint64_t expansions_in_turns;

  /* Evenly spaced expanded states, to tell which variables grew when a limit is reached. */
  StateList samples;
  uint64_t sample_mask;
} SolveContext;

SolveContext solve_context_start(Space *space, Budget *budget);
void solve_context_free(SolveContext *context);

/* These record the failure and give false. The state may be NULL. */
bool solve_fail(SolveContext *context, Failure failure, const Word *state);
bool solve_fault(SolveContext *context, Fault fault, const Word *culprit);
/* Goes on as if the space had not failed. */
void solve_forget_error(SolveContext *context);

bool solve_sample(SolveContext *context, const Word *state);

/* For work apart from expanding: see budget_spend(). */
static inline bool solve_spend(SolveContext *context, uint64_t work) {
  return budget_spend(context->budget, work) || solve_fail(context, FAILURE_BUDGET, NULL);
}

/* Sets `value` to what a `known` line says of the state, or to NULL. */
static inline bool solve_known(SolveContext *context, const Word *state, const struct Game **value) {
  const Space *space = context->space;
  *value = NULL;
  return !space->known || space->known(space->context, state, value) ||
         solve_fail(context, FAILURE_MODEL, state);
}

/* How every solver expands a state. */
static inline bool solve_expand(SolveContext *context, const Word *state, Expansion *expansion) {
  if (UNLIKELY(!(context->expansions++ & context->sample_mask)) && !solve_sample(context, state))
    return false;
  context->budget->states++;
  expansion_clear(expansion);
  if (UNLIKELY(!context->space->expand(context->space->context, state, expansion)))
    return solve_fail(context, FAILURE_MODEL, state);
  context->branches += expansion->move_count + expansion->outcomes.count;
  return solve_spend(context, 1 + expansion->move_count);
}

/* ---- Lists and tables of states ---- */

static inline void state_list_add(StateList *list, const Word *state, size_t words) {
  ARRAY_RESERVE(list, list->count + words);
  words_copy(list->items + list->count, state, words);
  list->count += words;
}

void state_list_reverse(StateList *list, size_t words);

typedef uint32_t StateId;
#define STATE_NONE TABLE_NONE

/* Numbers the states that a solver meets: a table of words whose keys are states. */
typedef WordTable StateTable;

static inline StateTable table_new(const Space *space) {
  return table_of_words(space->words, space->key_count);
}

/* Sets `path` to the way from a root to `last`. `parents` has one entry a state, STATE_NONE for a root. */
static inline void table_path(const StateTable *table, const StateId *parents, StateId last,
                              StateList *path) {
  path->count = 0;
  for (StateId id = last; id != STATE_NONE; id = parents[id])
    state_list_add(path, table_key(table, id), table->words);
  state_list_reverse(path, table->words);
}

#endif
