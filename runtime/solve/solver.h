/* The one way in to the methods. A solver belongs to one space, and keeps every exact value that it finds, so
   later requests are cheap. */
#ifndef ORMSC_RUNTIME_SOLVE_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_SOLVER_H

#include "runtime/solve/context.h"
#include "runtime/solve/result.h"

typedef struct SolverOptions {
  Family family;
  Space plain;             /* the same states, with successors that are not reduced by symmetry */
  Number floor;            /* in FAMILY_PATHS: see method_floor(). Borrowed */
  struct GameStore *games; /* in FAMILY_COMBINATORIAL, with the next two */
  bool partizan, misere;
} SolverOptions;

typedef struct Solver Solver;

Solver *solver_new(Space *space, SolverOptions options);
void solver_free(Solver *solver);

/* The state need not be reduced, and the context is one into the solver's space. The caller frees the result,
   also after a failure. */
bool solver_solve(Solver *solver, SolveContext *context, const Word *state, Request request, Result *result);

/* See method_objection(). */
const char *solver_objection(const Solver *solver, Method method);

#endif
