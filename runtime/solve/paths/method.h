/* The methods for models without nature, and where each of them is right. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_METHOD_H
#define ORMSC_RUNTIME_SOLVE_PATHS_METHOD_H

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

/* A floor is a promise: no step improves the total unless it ends play, and no state is worth less than the
   floor. So a sum with a floor of 0 has no negative amount at all. NUMBER_NONE promises nothing. This gives
   the floor that holds in the space, borrowed, if that of its amounts is `promised`. */
Number method_floor(const Space *space, Number promised);

/* Why the method would not be right for this space, as a clause; NULL if it is. That backward induction meets
   no cycle shows only as it runs. */
const char *method_objection(Method method, const Space *space, Number floor);

#endif
