/* A decision process small enough to hold whole, with a policy for it and that policy's values. Its states
   are 0, 1, 2, ..., and its moves are numbered through all states. Play ends at a leaf without parts. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_PROCESS_H
#define ORMSC_RUNTIME_SOLVE_MDP_PROCESS_H

#include "runtime/linalg/linear.h"
#include "runtime/solve/mdp/solver.h"
#include "runtime/solve/mdp/trees.h"

typedef struct Process {
  Budget *budget;
  Objective objective; /* borrowed */
  Trees trees;
  uint32_t count, move_count;
  bool has_chance, has_adversary;
  uint32_t branching_move; /* one with a leaf of several parts, or NO_MOVE */

  /* The way back, from a state to the leaves that lead to it and on to their states. */
  Digraph uses;
  uint32_t *draw_of, *move_of; /* for each outcome; a root is its own draw */
  uint32_t *state_of;          /* for each move */

  bool *allowed;     /* for each move: it keeps the state feasible */
  bool *tight;       /* for each move: it is allowed, and was worth the state's value when last looked at */
  uint32_t *choices; /* for each state a move, or NO_MOVE if it is infeasible */
  uint32_t *picks;   /* for each draw of the adversary, the offset of its branch */

  Number *values, denominator; /* a state is worth values[state] / denominator */
  Number *biases;              /* under TOTAL_AVERAGE */
  bool needs_memory;
  bool by_values; /* under a discount: the policy is to be guessed by value iteration */

  Fault fault;
  uint32_t faulty_move; /* numbered as here */
  Indices cycle;        /* from the state of that move round to it again */
} Process;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name */
#define EACH_MOVE(move, process, state)                                                                      \
  for (uint32_t move = (process)->trees.first_move.items[state];                                             \
       move < (process)->trees.first_move.items[(state) + 1]; move++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Takes over the trees. At first all moves without a dead leaf are allowed, and nothing is chosen. */
Process process_new(Trees trees, Objective objective, Budget *budget);
void process_free(Process *process);

/* Records the fault and gives false. Any other false from a process's functions means the budget. */
bool process_fail(Process *process, Fault kind, uint32_t move);

static inline bool process_is_discounted(const Process *process) {
  return number_less(process->objective.discount, NUMBER_ONE);
}

static inline bool process_branches(const Process *process) {
  return process->branching_move != NO_MOVE;
}

/* A move's place among those of its state. */
static inline uint32_t process_ordinal(const Process *process, uint32_t move) {
  return move - process->trees.first_move.items[process->state_of[move]];
}

/* In each state that has any of `moves`, chooses the first. */
void process_choose_first(Process *process, const bool *moves);
/* The equations v = c + discount * P v of the choices and picks. An infeasible state's is v = 0. */
LinearSystem process_chain(const Process *process);

/* ---- The methods ----

   For a process with cycles there is one for each kind of objective. Each leaves the optimal values in the
   process, and an optimal policy that nears the end where it can. */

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

/* guess.c: policy or value iteration in floating point. It changes only the choices and picks; without a
   discount, a policy that surely ended still does. Nothing rests on its being right. */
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
