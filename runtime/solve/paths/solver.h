/* Solves a model without nature: f(s) = min { c(s, d) + f(T(s, d)) }, or the same with max, min or a product
   in place of the sum.

   A solver belongs to one space and keeps every exact value that it finds, so later questions are cheap. The
   methods (search.h) only ever find values. The optimal moves, the plans and their number (plan.h)
   all follow from asking for the values of successors, so they do not depend on the method. They are
   worked out on the states of real play, so they do not depend on symmetry either. Only under `prefer` is
   the one plan that which the search came upon. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_PATHS_SOLVER_H

#include "runtime/solve/paths/dp_table.h"
#include "runtime/solve/paths/labels.h"
#include "runtime/solve/paths/learned_bounds.h"
#include "runtime/solve/result.h"

/* How a value was found. */
typedef struct SearchStats {
  Method method;
  uint64_t states;
} SearchStats;

typedef struct PathSolver {
  Space *space;
  Space *plain;        /* the same states without symmetry; `space` itself if it has none */
  Number floor;        /* see method_floor() */
  bool never_negative; /* the total is a sum, and the floor is 0 */
  Method method;       /* of the current request; one that method_objection() accepts */

  DpTable dp;
  LearnedBounds learned;
  bool may_cycle;            /* false as long as backward induction alone has done the work */
  unsigned hopeless_checked; /* see search_check_hopeless() */

  StateTable starts; /* of the searches that questions have caused; `stats_by_start` has an entry for each */
  ARRAY(SearchStats) stats_by_start;
  SearchStats stats;      /* for the latest path_value() */
  uint64_t searched;      /* the states of all those searches together */
  uint64_t found_too_few; /* the most states that solving all at once was allowed, without finishing */

  /* From the latest dominance search for a question. */
  StateList optimal_path; /* only its start, if it has found none */
  LabelSet *labels;       /* of the latest that found a sum, or NULL */
  Number labels_value;    /* that sum */
  Ties ties;
  bool used_preference; /* any value may rest on it */
} PathSolver;

/* `plain` may be NULL for a space without symmetry. It borrows the floor: see method_floor(). */
PathSolver *path_solver_new(Space *space, Space *plain, Number floor, Method method);
void path_solver_free(PathSolver *solver);
void path_solver_forget_labels(PathSolver *solver);

bool path_solve(PathSolver *solver, SolveContext *context, const Word *state, Request request,
                Result *result);

/* The caller owns the value, which is NUMBER_NONE if the state is infeasible. The state need not be reduced,
   and the context is one into the solver's space. */
bool path_value(PathSolver *solver, SolveContext *context, const Word *state, Number *value);

/* The same for a value that is of no interest above `limit`: then the answer may be NUMBER_NONE, and comes
   even if the states are infinitely many. A total that improves without limit is no failure here,
   but -inf. */
bool path_value_within(PathSolver *solver, SolveContext *context, const Word *state, Number limit,
                       Number *value);

/* Expands a state of real play, whose successors are not reduced. */
bool path_expand_plain(PathSolver *solver, SolveContext *context, const Word *state, Expansion *expansion);

#endif
