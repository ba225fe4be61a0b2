/* Every method that ormsc has, and where each is right. Their table is in method.c. */
#ifndef ORMSC_RUNTIME_SOLVE_METHOD_H
#define ORMSC_RUNTIME_SOLVE_METHOD_H

#include "runtime/solve/space.h"

/* The kinds of space, each of which has its own methods. */
typedef enum Family { FAMILY_PATHS, FAMILY_MDP, FAMILY_COMBINATORIAL, FAMILY_MINIMAX, FAMILY_MATRIX } Family;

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
  METHOD_DOMINANCE,
  METHOD_POLICY_ITERATION,
  METHOD_VALUE_ITERATION,
  METHOD_FLOATING_POINT,
  METHOD_GRUNDY,
  METHOD_CANONICAL_FORMS,
  METHOD_WIN_SEARCH,
  METHOD_RETROGRADE, /* this and the next are in order of generality */
  METHOD_STRATEGY_ITERATION,
  METHOD_TRANSPOSITIONS,
  METHOD_ALPHA_BETA,
  METHOD_DEPTH_LIMITED,
  METHOD_SADDLE_POINT, /* this and the next three are in the order of MatrixMethod */
  METHOD_LIFTING,
  METHOD_PRECISE_LIFTING,
  METHOD_PIVOTING,
  METHOD_VERTEX_ENUMERATION,
  METHOD_ENUMERATION,
  METHOD_COUNT
} Method;

/* "bfs", by which a user asks for it, or NULL if one cannot; and "breadth-first search". */
const char *method_name(Method method);
const char *method_title(Method method);
/* METHOD_COUNT if there is none of that name. */
Method method_named(const char *name);

bool method_uses_bound(Method method);
bool method_stores_states(Method method);
/* Whether a user may ask for it in that family. The method may be METHOD_COUNT. */
bool method_serves(Method method, Family family);

/* FAMILY_MDP for a model with chance, an adversary, a discount or an average; else FAMILY_PATHS. */
Family family_of_model(const Space *space);

/* A floor is a promise: no step improves the total unless it ends play, and no state is worth less than the
   floor. So a sum with a floor of 0 has no negative amount at all. NUMBER_NONE promises nothing. This gives
   the floor that holds in the space, borrowed, if that of its amounts is `promised`. */
Number method_floor(const Space *space, Number promised);

/* Why the method would not be right for this space of a model, as a clause; NULL if it is. That backward
   induction meets no cycle shows only as it runs. */
const char *method_objection(Method method, const Space *space, Number floor);

#endif
