/* What a space can do while it has a kernel: work on many states in one call, on any thread. These functions
   allocate nothing, spend no budget and report no error. What they cannot do they leave out, and the solver
   asks the space for that in the ordinary way, when its turn comes. So they change nothing but the speed. */
#ifndef ORMSC_RUNTIME_SOLVE_PURE_SPACE_H
#define ORMSC_RUNTIME_SOLVE_PURE_SPACE_H

#include "runtime/solve/context.h"

typedef enum BatchStatus { BATCH_MOVES, BATCH_TERMINAL, BATCH_LEFT_OUT } BatchStatus;

/* Where one state's share of a batch begins. It ends where the next entry's begins. */
typedef struct BatchEntry {
  uint32_t first_part, first_move, first_outcome;
  uint8_t status, mover;
} BatchEntry;

/* The expansions of several states, end to end. Indices inside a state's moves and outcomes count from its
   own first ones. Its big numbers are borrowed from the kernel. */
typedef struct ExpansionBatch {
  size_t room;         /* for so many successors, and so many entries of each array after them */
  BatchEntry *entries; /* by state, and one past the last */
  Number *endings;     /* by state, if it is terminal */
  Word *successors;
  Word *unreduced; /* the same before `symmetry`; may be NULL, and must be without `reduce` or `unit_steps` */
  Number *amounts; /* in a simple space. With `unit_steps` all states share the first ones */
  Move *moves;     /* in other spaces, unless they have `parts_each` */
  Outcome *outcomes;
  size_t fitted; /* states; the others are left out for lack of room */
} ExpansionBatch;

/* For the mex of a state's options in an impartial game. */
typedef struct OptionMarks {
  const uint32_t *numbers; /* the Grundy numbers, by state; above `mask` if unknown */
  uint64_t count, mask;    /* the latter is 2^k - 1 */
  uint8_t *seen;           /* by Grundy number, up to `mask` */
} OptionMarks;

typedef struct PureSpace {
  const void *context; /* that of the space for which it works; NULL while it does not */
  uint32_t parts_each; /* see Expansion */
  uint32_t work_each;  /* to be spent for each state, beside its moves */
  bool is_light;       /* expanding a state takes about as long as fetching the result from another core */
  bool lends;          /* some of its amounts are big numbers */
  uint64_t expanded;   /* the states whose expansions were used; counted by the solver's thread */
  Word last_packed; /* a state whose first word is above this must not be given to the last three functions */
  const int64_t *tables;

  void (*expand)(const struct PureSpace *pure, const Word *states, size_t count, ExpansionBatch *batch);
  /* The same for one state of a simple space. Gives the number of moves, or -1 if it is terminal or left out.
   */
  int64_t (*list_moves)(const struct PureSpace *pure, const Word *state, Word *successors, Number *amounts,
                        size_t room);
  /* The bits of the state's bound, or of NUMBER_NONE. May be NULL. */
  uint64_t (*bound)(const Word *state, const int64_t *tables);
  /* Marks the Grundy number of each option, and gives the number of moves; or -1. May be NULL. */
  int64_t (*mark_options)(const Word *state, const OptionMarks *marks, const int64_t *tables);
} PureSpace;

/* NULL if there is none just now. */
static inline PureSpace *space_pure(const Space *space) {
  return space->pure && space->pure->context == space->context ? space->pure : NULL;
}

/* An expansion owns its numbers, and a kernel cannot count references. */
static inline void pure_retain_amounts(const PureSpace *pure, Expansion *expansion) {
  if (LIKELY(!pure->lends)) return;
  expansion_keep(expansion, number_retain(expansion->terminal_amount));
  ARRAY_EACH (amount, &expansion->amounts) expansion_keep(expansion, number_retain(*amount));
  ARRAY_EACH (outcome, &expansion->outcomes) expansion_keep(expansion, number_retain(outcome->amount));
}

static inline bool pure_spend(SolveContext *context, size_t states, size_t moves, size_t outcomes) {
  PureSpace *pure = context->space->pure;
  pure->expanded += states;
  context->budget->states += states;
  context->branches += moves + outcomes;
  return solve_spend(context, states * (1 + (uint64_t)pure->work_each) + moves);
}

/* Counts an expansion that came from there, as solve_expand() would have. */
static inline bool pure_count(SolveContext *context, const Word *state, size_t moves, size_t outcomes) {
  if (UNLIKELY(!(context->expansions++ & context->sample_mask)) && !solve_sample(context, state))
    return false;
  return pure_spend(context, 1, moves, outcomes);
}

/* How many states come before the next that is sampled. So many may be counted at once. */
static inline size_t pure_states_before_sample(const SolveContext *context) {
  return (size_t)(-context->expansions & context->sample_mask);
}

static inline bool pure_count_many(SolveContext *context, size_t states, size_t moves) {
  context->expansions += states;
  return pure_spend(context, states, moves, 0);
}

#endif
