/* Solves a model without nature: f(s) = min { c(s, d) + f(T(s, d)) }, or the same with max, min or a product
   in place of the sum.

   A solver belongs to one space and keeps every exact value that it finds, so later questions are cheap. The
   methods (search.h) only ever find values. The optimal moves, the plans and their number (plan.h)
   all follow from asking for the values of successors, so they do not depend on the method. They are
   worked out on the states of real play, so they do not depend on symmetry either. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_SOLVER_H

#include "runtime/solve/sequential/dp_table.h"
#include "runtime/solve/sequential/learned_bounds.h"
#include "runtime/solve/sequential/method.h"

/* What FAILURE_SOLVER means. The inquiry has the culprit, and the cycle if there is one. */
typedef enum Fault {
  FAULT_NONE,
  FAULT_IMPROVING_CYCLE,
  FAULT_CYCLE,         /* backward induction was asked for */
  FAULT_WRONG_BOUND,   /* the culprit has `claimed` for a bound, and a plan worth `achieved` */
  FAULT_CONTRADICTION, /* the values around the culprit do not fit: the bound or the symmetry is wrong */
  FAULT_SPLIT,         /* plans were to be counted, and one splits at the culprit */
} Fault;

/* How a value was found. */
typedef struct SearchStats {
  Method method;
  uint64_t states;
} SearchStats;

typedef struct Solver {
  Space *space;
  Space *plain;        /* the same states without symmetry; `space` itself if it has none */
  Number floor;        /* see method_floor() */
  bool never_negative; /* the total is a sum, and the floor is 0 */
  Method method;       /* one that method_objection() accepts */

  /* Drops the space's message about an error that turns out not to matter. May be NULL. */
  void (*forget_error)(void *context);
  void *forget_context;

  DpTable dp;
  LearnedBounds learned;
  bool may_cycle;            /* false as long as backward induction alone has done the work */
  unsigned hopeless_checked; /* see search_check_hopeless() */

  StateTable starts; /* of the searches that questions have caused; `efforts` has an entry for each */
  ARRAY(SearchStats) efforts;
  SearchStats effort; /* for the latest solver_value() */
  uint64_t searched;  /* the states of all those searches together */
  uint64_t
      found_too_few; /* the largest allowance of states with which solving all at once has not finished */

  Fault fault;
  Number claimed, achieved;
  Ordinals cycle_moves; /* the move from each state of the inquiry's cycle, if known */
} Solver;

/* `plain` may be NULL for a space without symmetry. It borrows the floor: see method_floor(). */
Solver *solver_new(Space *space, Space *plain, Number floor, Method method);
void solver_free(Solver *solver);

/* The caller owns the value, which is NUMBER_NONE if the state is infeasible. The state need not be reduced,
   and the inquiry is one into the solver's space. */
bool solver_value(Solver *solver, Inquiry *inquiry, const Word *state, Number *value);

/* The same for a value that is of no interest above `limit`: then the answer may be NUMBER_NONE, and comes
   even if the states are infinitely many. A total that improves without limit is no failure here,
   but -inf. */
bool solver_value_within(Solver *solver, Inquiry *inquiry, const Word *state, Number limit, Number *value);

/* Expands a state of real play, whose successors are not reduced. */
bool solver_expand_plain(Solver *solver, Inquiry *inquiry, const Word *state, Expansion *expansion);

void solver_forget_error(const Solver *solver);

/* Records the fault and gives false. */
bool solver_fail(Solver *solver, Inquiry *inquiry, Fault fault, const Word *culprit);

#endif
