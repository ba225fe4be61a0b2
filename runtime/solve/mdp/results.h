/* What is known of each state of a space, and the steps that find it out. Only this folder looks inside. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_RESULTS_H
#define ORMSC_RUNTIME_SOLVE_MDP_RESULTS_H

#include "runtime/solve/mdp/nature.h"
#include "runtime/solve/mdp/process.h"
#include "runtime/solve/mdp/worth.h"
#include "runtime/solve/table.h"

/* A component's values share a long denominator and few are ever asked for, so each is reduced when first
   read. From MARK_PLACED on, a mark gives the state's place in a list that is being worked on. */
enum { MARK_UNSEEN, MARK_SOLVED, MARK_UNREDUCED, MARK_PLACED };

struct Nature {
  Objective objective; /* borrowed from the space */
  StateTable table;
  ARRAY(uint32_t) marks, choices;
  ARRAY(Number) values;       /* NUMBER_NONE where infeasible */
  ARRAY(Number) biases;       /* only under TOTAL_AVERAGE */
  ARRAY(Number) denominators; /* only as far as the last unreduced state */
  NatureFault fault;
  bool needs_memory;
  bool has_later_starts;           /* a search has started from another state than the first */
  bool met[OUTCOME_ADVERSARY + 1]; /* each kind of outcome */
  const char *cyclic_method;       /* NULL while backward induction has sufficed */
};

/* Adds the state if it is new. */
StateId results_id(Nature *nature, const Word *state);
/* These take over their numbers. */
void results_store(Nature *nature, StateId id, Worth worth, uint32_t choice);
void results_store_unreduced(Nature *nature, StateId id, Number above, Number below, uint32_t choice);
/* Borrows the amount. */
void results_store_ending(Nature *nature, StateId id, Number amount);
void results_reduce(Nature *nature, StateId id);

/* If it is true, the state's value may be read. */
static inline bool results_ready(Nature *nature, StateId id) {
  if (UNLIKELY(nature->marks.items[id] == MARK_UNREDUCED)) results_reduce(nature, id);
  return nature->marks.items[id] == MARK_SOLVED;
}

/* These borrow, until the next state is added. */
Worth results_worth(const Nature *nature, StateId id);
Valuation results_valuation(const Nature *nature);

/* A state's moves, with their successors numbered. A zeroed one is ready for use. */
typedef struct NumberedMoves {
  Expansion expansion;
  ARRAY(uint32_t) ids; /* STATE_NONE after a dead leaf, which is not explored */
  Choices choices;
  bool all_ready;
} NumberedMoves;

bool results_expand(Nature *nature, SolveContext *context, StateId id, NumberedMoves *lookup);
void results_free_lookup(NumberedMoves *lookup);
/* Records the fault and gives false. */
bool results_fail(Nature *nature, SolveContext *context, StateId id, NatureFault fault);

/* ---- Solving states, in the order of their components (induction.c) ---- */

/* Solves the state and all that it can reach. */
bool induction_solve(Nature *nature, SolveContext *context, StateId start);

/* ---- One component with cycles (component.c) ---- */

/* The members have consecutive marks from MARK_PLACED on. It takes over the trees, which hold their moves. */
bool component_solve(Nature *nature, SolveContext *context, const StateId *members, size_t count,
                     Trees trees);
/* Its first step: the members as a process, in which the values beyond them have become amounts. */
Process component_cut_out(Nature *nature, Budget *budget, StateId first_member, Trees trees);

/* ---- Symmetry (symmetry.c) ---- */

/* Changes a solved state's choice to a best move with the same successors as the stored state's choice. */
bool symmetry_copy_choice(Nature *nature, SolveContext *context, StateId id);

#endif
