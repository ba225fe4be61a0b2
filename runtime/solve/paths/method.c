#include "runtime/solve/paths/method.h"

static const struct {
  const char *name, *title;
} methods[METHOD_COUNT] = {
    [METHOD_AUTOMATIC] = {"auto", "any method"},
    [METHOD_BACKWARD_INDUCTION] = {"backward", "backward induction"},
    [METHOD_BREADTH_FIRST] = {"bfs", "breadth-first search"},
    [METHOD_DIJKSTRA] = {"dijkstra", "Dijkstra's algorithm"},
    [METHOD_BELLMAN_FORD] = {"bellman-ford", "the Bellman-Ford algorithm"},
    [METHOD_A_STAR] = {"astar", "A* search"},
    [METHOD_IDA_STAR] = {"idastar", "IDA* search"},
    [METHOD_BRANCH_AND_BOUND] = {"branch-and-bound", "branch and bound"},
    [METHOD_WIDENING] = {"widening", "widening search"},
};

const char *method_name(Method method) {
  return methods[method].name;
}

const char *method_title(Method method) {
  return methods[method].title;
}

Method method_named(const char *name) {
  Method method = METHOD_AUTOMATIC;
  while (method < METHOD_COUNT && strcmp(methods[method].name, name) != 0) method++;
  return method;
}

bool method_uses_bound(Method method) {
  return method == METHOD_A_STAR || method == METHOD_IDA_STAR || method == METHOD_BRANCH_AND_BOUND ||
         method == METHOD_WIDENING;
}

Number method_floor(const Space *space, Number promised) {
  if (space->unit_steps) return NUMBER_ZERO;
  if (space->objective.total != TOTAL_SUM && space->objective.total != TOTAL_PRODUCT) return NUMBER_NONE;
  /* Each part of a split has an ending of its own. */
  return space->may_split && !number_equal(promised, NUMBER_ZERO) ? NUMBER_NONE : promised;
}

static const char *objection_to_stopping_early(const Space *space, Number floor) {
  if (space->objective.total != TOTAL_SUM)
    return "it needs costs that are added up, or a largest cost that is minimized";
  if (number_equal(floor, NUMBER_ZERO)) return NULL;
  return "it needs costs that are never negative, and here a cost may be negative (a reward counts as one)";
}

const char *method_objection(Method method, const Space *space, Number floor) {
  if (method == METHOD_AUTOMATIC || method == METHOD_BACKWARD_INDUCTION || method == METHOD_BELLMAN_FORD)
    return NULL;
  floor = method_floor(space, floor);
  if (method == METHOD_WIDENING)
    return space->bound || !number_is_none(floor)
               ? NULL
               : "it needs a `bound` line, or a sum or a product that no step can improve";
  if (space->may_split) return "it follows one position at a time, and here `become` may split a position";
  bool sums = space->objective.total == TOTAL_SUM;
  switch (method) {
  case METHOD_BREADTH_FIRST:
    return space->unit_steps ? NULL : "it finds the fewest steps, and the objective is not `minimize steps`";
  case METHOD_DIJKSTRA:
    return space->objective.total == TOTAL_MAX ? NULL : objection_to_stopping_early(space, floor);
  case METHOD_IDA_STAR:
    return sums ? objection_to_stopping_early(space, floor) : "it needs amounts that are added up";
  default: return space->bound ? NULL : "it needs a `bound` line, and the model has none";
  }
}
