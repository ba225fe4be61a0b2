#include "runtime/solve/method.h"

#include "runtime/solve/paths/search.h"

/* ---- What the methods need ---- */

typedef enum Need {
  NEEDS_NOTHING,
  NEEDS_UNIT_STEPS,
  NEEDS_NO_NEGATIVE_SUM,
  NEEDS_MONOTONE_TOTAL,
  NEEDS_BOUND,
  NEEDS_BOUND_OR_FLOOR,
  NEEDS_PREFERENCE,
  NEEDS_SUM,
  NEEDS_DISCOUNT_OR_NO_SUM,
} Need;

/* NULL if the space has what is needed. */
static const char *unmet(Need need, const Space *space, Number floor) {
  Total total = space->objective.total;
  bool adds_up = total == TOTAL_SUM || total == TOTAL_AVERAGE;
  switch (need) {
  case NEEDS_UNIT_STEPS:
    return space->unit_steps ? NULL : "it finds the fewest steps, and the objective is not `minimize steps`";
  case NEEDS_NO_NEGATIVE_SUM:
    if (total != TOTAL_SUM) return "it needs amounts that are added up";
    if (number_equal(floor, NUMBER_ZERO)) return NULL;
    return "it needs costs that are never negative, and here a cost may be negative (a reward counts as one)";
  case NEEDS_MONOTONE_TOTAL:
    if (total == TOTAL_SUM) return unmet(NEEDS_NO_NEGATIVE_SUM, space, floor);
    return total == TOTAL_MAX ? NULL
                              : "it needs costs that are added up, or a largest cost that is minimized";
  case NEEDS_BOUND: return space->bound ? NULL : "it needs a `bound` line, and the model has none";
  case NEEDS_BOUND_OR_FLOOR:
    if (space->bound || !number_is_none(floor)) return NULL;
    return "it needs a `bound` line, or a sum or a product that no step can improve";
  case NEEDS_PREFERENCE:
    return space->preference.count ? NULL : "it needs a `prefer` line, and the model has none";
  case NEEDS_SUM: return adds_up ? NULL : "it needs amounts that are added up";
  case NEEDS_DISCOUNT_OR_NO_SUM:
    if (!adds_up || number_less(space->objective.discount, NUMBER_ONE)) return NULL;
    return "without a `discount` it need not come near the exact values";
  default: return NULL;
  }
}

/* ---- The table ---- */

enum { PATHS = 1 << FAMILY_PATHS, MDP = 1 << FAMILY_MDP, COMBINATORIAL = 1 << FAMILY_COMBINATORIAL };
enum {
  USES_BOUND = 1,    /* so its answer rests on the model's `bound` */
  NO_SPLITS = 2,     /* it is refused where a move may have several parts */
  STORES_NOTHING = 4 /* its count is of visits, not of states */
};

static const struct {
  const char *title, *name;
  unsigned families; /* in which it can be asked for by name; elsewhere the family's solver chooses it */
  SearchStatus (*search)(PathSearch *search); /* in FAMILY_PATHS */
  Need need;
  unsigned traits;
} METHODS[METHOD_COUNT] = {
    [METHOD_AUTOMATIC] = {"any method", "auto", UINT32_MAX, .search = search_automatically},
    [METHOD_BACKWARD_INDUCTION] = {"backward induction", "backward", PATHS | MDP,
                                   .search = backward_induction},
    [METHOD_BREADTH_FIRST] = {"breadth-first search", "bfs", PATHS, breadth_first, NEEDS_UNIT_STEPS,
                              NO_SPLITS},
    [METHOD_DIJKSTRA] = {"Dijkstra's algorithm", "dijkstra", PATHS, best_first, NEEDS_MONOTONE_TOTAL,
                         NO_SPLITS},
    [METHOD_BELLMAN_FORD] = {"the Bellman-Ford algorithm", "bellman-ford", PATHS, .search = bellman_ford},
    [METHOD_A_STAR] = {"A* search", "astar", PATHS, best_first, NEEDS_BOUND, USES_BOUND | NO_SPLITS},
    [METHOD_IDA_STAR] = {"IDA* search", "idastar", PATHS, ida_star, NEEDS_NO_NEGATIVE_SUM,
                         USES_BOUND | NO_SPLITS | STORES_NOTHING},
    [METHOD_BRANCH_AND_BOUND] = {"branch and bound", "branch-and-bound", PATHS, best_first, NEEDS_BOUND,
                                 USES_BOUND | NO_SPLITS},
    [METHOD_WIDENING] = {"widening search", "widening", PATHS, widening, NEEDS_BOUND_OR_FLOOR, USES_BOUND},
    [METHOD_DOMINANCE] = {"dominance search", "dominance", PATHS, dominance_search, NEEDS_PREFERENCE,
                          USES_BOUND | NO_SPLITS},
    [METHOD_POLICY_ITERATION] = {"policy iteration", "policy-iteration", MDP, .need = NEEDS_SUM},
    [METHOD_VALUE_ITERATION] = {"value iteration", "value-iteration", MDP, .need = NEEDS_DISCOUNT_OR_NO_SUM},
    [METHOD_FLOATING_POINT] = {.title = "floating point with a proven error"},
    [METHOD_GRUNDY] = {.title = "Grundy numbers"},
    [METHOD_CANONICAL_FORMS] = {.title = "canonical forms"},
    [METHOD_WIN_SEARCH] = {.title = "search for a win"},
    [METHOD_RETROGRADE] = {"retrograde analysis", "retrograde", .families = COMBINATORIAL},
    [METHOD_STRATEGY_ITERATION] = {.title = "strategy iteration"},
    [METHOD_TRANSPOSITIONS] = {.title = "alpha-beta with a transposition table"},
    [METHOD_ALPHA_BETA] = {"alpha-beta", .traits = STORES_NOTHING},
    [METHOD_DEPTH_LIMITED] = {"depth-limited search", .traits = STORES_NOTHING},
    [METHOD_SADDLE_POINT] = {.title = "saddle point"},
    [METHOD_LIFTING] = {.title = "simplex method and p-adic lifting"},
    [METHOD_PRECISE_LIFTING] = {.title = "simplex method in high precision and p-adic lifting"},
    [METHOD_PIVOTING] = {.title = "exact simplex method"},
    [METHOD_VERTEX_ENUMERATION] = {.title = "vertex enumeration"},
    [METHOD_ENUMERATION] = {.title = "listing the states"},
};

const char *method_name(Method method) {
  return METHODS[method].name;
}

const char *method_title(Method method) {
  return METHODS[method].title;
}

Method method_named(const char *name) {
  Method method = METHOD_AUTOMATIC;
  while (method < METHOD_COUNT && !(METHODS[method].name && !strcmp(METHODS[method].name, name))) method++;
  return method;
}

bool method_uses_bound(Method method) {
  return METHODS[method].traits & USES_BOUND;
}

bool method_stores_states(Method method) {
  return !(METHODS[method].traits & STORES_NOTHING);
}

bool method_serves(Method method, Family family) {
  return method < METHOD_COUNT && METHODS[method].families & 1U << family;
}

SearchStatus search_by(PathSearch *search, Method method, uint64_t most_states) {
  /* A method that is taken up again goes on counting. */
  if (search->result.method != method) search->result = (Result){.method = method};
  search->most_states = most_states;
  return METHODS[method].search(search);
}

Family family_of_model(const Space *space) {
  bool has_nature = space->has_chance || space->has_adversary || space->objective.total == TOTAL_AVERAGE ||
                    number_less(space->objective.discount, NUMBER_ONE);
  return has_nature ? FAMILY_MDP : FAMILY_PATHS;
}

Number method_floor(const Space *space, Number promised) {
  if (space->unit_steps) return NUMBER_ZERO;
  if (space->objective.total != TOTAL_SUM && space->objective.total != TOTAL_PRODUCT) return NUMBER_NONE;
  /* Each part of a split has an ending of its own. */
  return space->may_split && !number_equal(promised, NUMBER_ZERO) ? NUMBER_NONE : promised;
}

const char *method_objection(Method method, const Space *space, Number floor) {
  Family family = family_of_model(space);
  if (!method_serves(method, family))
    return family == FAMILY_MDP ? "the model has chance, an adversary, a discount or an average"
                                : "nature has no part in it";
  if (METHODS[method].traits & NO_SPLITS && space->may_split)
    return "it follows one position at a time, and here `become` may split a position";
  return unmet(METHODS[method].need, space, method_floor(space, floor));
}
