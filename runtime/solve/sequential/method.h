/* The methods for models without nature, and where each of them is right. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_METHOD_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_METHOD_H

#include "runtime/solve/space.h"

typedef enum Method {
  METHOD_AUTOMATIC,
  METHOD_BACKWARD_INDUCTION,
  METHOD_BREADTH_FIRST,
  METHOD_DIJKSTRA,
  METHOD_BELLMAN_FORD,
  METHOD_A_STAR,
  METHOD_IDA_STAR,
  METHOD_BRANCH_AND_BOUND,
  METHOD_WIDENING,
  METHOD_COUNT
} Method;

/* "bfs", as on the command line, and "breadth-first search". */
const char *method_name(Method method);
const char *method_title(Method method);
/* METHOD_COUNT if there is none of that name. */
Method method_named(const char *name);

bool method_uses_bound(Method method);

/* Why the method would not be right for this space, as a clause; NULL if it is. `never_negative` promises
   that no amount, of a step or an ending, is below 0. That backward induction meets no cycle shows only as it
   runs. */
const char *method_objection(Method method, const Space *space, bool never_negative);

#endif
