/* What is known of each state of a space, and the steps that find it out. Only this folder looks inside. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_RESULTS_H
#define ORMSC_RUNTIME_SOLVE_MDP_RESULTS_H

#include "runtime/number/ball.h"
#include "runtime/solve/mdp/process.h"

/* A component's values share a long denominator and few are ever asked for, so each is reduced when first
   read. From MARK_PLACED on, a mark gives the state's place in a list that is being worked on. */
enum { MARK_UNSEEN, MARK_SOLVED, MARK_UNREDUCED, MARK_PLACED };

/* The search treats a shared draw like a state with one move, whose id is FIRST_SHARED plus its number. */
typedef struct SharedResults {
  const Expansion *draws; /* NULL until one is met */
  ARRAY(uint32_t) marks;
  ARRAY(Worth) worths;
} SharedResults;

static inline bool id_is_shared(StateId id) {
  return id >= FIRST_SHARED;
}

/* See rounding.c. */
typedef struct Rounding {
  bool is_allowed, may_skip_cycles; /* by the request at hand */
  bool has_begun, has_skipped_cycles, is_over;
  uint64_t long_words; /* that exact work has gone through so far */
  Balls states, shared;
} Rounding;

struct MdpSolver {
  Objective objective; /* borrowed from the space */
  StateTable table;
  ARRAY(uint32_t) marks, choices;
  ARRAY(Number) values;       /* NUMBER_NONE where infeasible */
  ARRAY(Number) biases;       /* only under TOTAL_AVERAGE */
  ARRAY(Number) denominators; /* only as far as the last unreduced state */
  SharedResults shared;
  Rounding rounding;
  bool
      has_rough_values; /* some big value may have a denominator that is not smooth: see scaled_is_smooth() */
  bool needs_memory;
  bool by_values;        /* value iteration is asked for */
  bool has_later_starts; /* a search has started from another state than the first */
  Method cyclic_method;  /* METHOD_AUTOMATIC while backward induction has sufficed */
};

/* Adds the state if it is new. */
StateId results_id(MdpSolver *mdp, const Word *state);
/* These take over their numbers. */
void results_store(MdpSolver *mdp, StateId id, Worth worth, uint32_t choice);
void results_store_unreduced(MdpSolver *mdp, StateId id, Number above, Number below, uint32_t choice);
/* Borrows the amount. */
void results_store_ending(MdpSolver *mdp, StateId id, Number amount);
void results_reduce(MdpSolver *mdp, StateId id);

static inline uint32_t *results_mark(const MdpSolver *mdp, StateId id) {
  return id_is_shared(id) ? &mdp->shared.marks.items[id - FIRST_SHARED] : &mdp->marks.items[id];
}

/* If it is true, the state's value may be read. */
static inline bool results_ready(MdpSolver *mdp, StateId id) {
  const uint32_t *mark = results_mark(mdp, id);
  if (UNLIKELY(*mark == MARK_UNREDUCED)) results_reduce(mdp, id);
  return *mark == MARK_SOLVED;
}

/* These borrow, until the next state is added. */
static inline Worth results_worth(const MdpSolver *mdp, StateId id) {
  if (id_is_shared(id)) return mdp->shared.worths.items[id - FIRST_SHARED];
  return (Worth){mdp->values.items[id], mdp->biases.items ? mdp->biases.items[id] : NUMBER_NONE};
}

Valuation results_valuation(const MdpSolver *mdp);

/* A state's moves, with their successors numbered. A zeroed one is ready for use, and gets shared leaves if
 its expansion `may_share`. */
typedef struct NumberedMoves {
  Expansion expansion;
  ARRAY(uint32_t) ids; /* STATE_NONE after a dead leaf, which is not explored */
  Choices choices;
  bool all_ready;
} NumberedMoves;

bool results_expand(MdpSolver *mdp, SolveContext *context, StateId id, NumberedMoves *lookup);
void results_free_lookup(NumberedMoves *lookup);
/* Records the fault and gives false. */
bool results_fail(MdpSolver *mdp, SolveContext *context, StateId id, Fault fault, uint32_t move);

/* ---- Solving states, in the order of their components (induction.c) ---- */

/* Solves the state and all that it can reach. */
bool induction_solve(MdpSolver *mdp, SolveContext *context, StateId start);
/* The same for all that the moves lead to. */
bool induction_solve_successors(MdpSolver *mdp, SolveContext *context, const NumberedMoves *lookup);

/* ---- Balls in place of long values (rounding.c) ---- */

/* These three read exact values too. */
Ball rounding_value(MdpSolver *mdp, StateId id);
Ball rounding_move(MdpSolver *mdp, const Outcome *root, const uint32_t *parts);
Ball rounding_best(MdpSolver *mdp, const Choices *choices);
void rounding_store(MdpSolver *mdp, StateId id, Ball ball);
/* Leaves the states with balls unsolved. */
void rounding_end(MdpSolver *mdp);

/* ---- Shared draws on cycles (shared.c) ---- */

/* Takes the trees of the members, and gives those of the states among them, without shared leaves. They are
   good only for freeing if the budget has run out. */
Trees shared_write_out(MdpSolver *mdp, Budget *budget, const StateId *members, size_t count, Trees trees);

/* ---- One component with cycles (component.c) ---- */

/* The members have consecutive marks from MARK_PLACED on. It takes over the trees, which hold their moves. */
bool component_solve(MdpSolver *mdp, SolveContext *context, const StateId *members, size_t count,
                     Trees trees);
/* Its first step: the members as a process, in which the values beyond them have become amounts. */
Process component_cut_out(MdpSolver *mdp, Budget *budget, StateId first_member, Trees trees);

/* ---- Looking over the solved states, for a report (explain.c) ---- */

/* Adds the states in which the optimal policy may have to decide, or else every state, nearest first. */
bool mdp_policy_states(MdpSolver *mdp, SolveContext *context, const Word *start, bool every_state,
                       StateList *states);
/* For an infeasible start. */
bool mdp_find_obstacle(MdpSolver *mdp, SolveContext *context, const Word *start, Obstacle *obstacle);

/* ---- Symmetry (symmetry.c) ---- */

/* Changes a solved state's choice to a best move with the same successors as the stored state's choice. */
bool symmetry_copy_choice(MdpSolver *mdp, SolveContext *context, StateId id);

#endif
