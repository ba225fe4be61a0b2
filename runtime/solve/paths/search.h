/* One search for the value of one state: what the methods share, and the methods themselves. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_SEARCH_H
#define ORMSC_RUNTIME_SOLVE_PATHS_SEARCH_H

#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/paths/solver.h"

typedef struct PathSearch {
  PathSolver *solver;
  SolveContext *context;
  const Word *start;    /* reduced, and of unknown value */
  Number limit;         /* a value above it may be given as NUMBER_NONE; NUMBER_NONE for no limit */
  uint64_t most_states; /* after so many a method may give up */
  Result *working;      /* if not NULL, a best-first search leaves its `labels` and `states` there */
  Result result;        /* it names the method, which sets its count of states there, and settles the value */
  bool is_question;     /* and not a step towards the optimal moves */
  struct Anytime *anytime; /* NULL unless the start is that of the request */
  bool prunes;             /* with the incumbent */
} PathSearch;

typedef enum SearchStatus {
  SEARCH_FAILED,
  SEARCH_SOLVED,
  SEARCH_UNFINISHED, /* it has done the work that it was allowed */
  SEARCH_CYCLE,      /* it has met a cycle that another method must deal with */
} SearchStatus;

#define SEARCH_NO_CAP UINT64_MAX

/* Picks the methods, and runs them (strategy.c). */
bool search_run(PathSearch *search);

/* Runs the method's row in the table of method.c. */
SearchStatus search_by(PathSearch *search, Method method, uint64_t most_states);
SearchStatus search_automatically(PathSearch *search);
SearchStatus search_without_dominance(PathSearch *search);

/* These find the value of every state that can be reached. If the start's total improves without limit,
   Bellman-Ford leaves the cycle in the context. */
SearchStatus backward_induction(PathSearch *search);
SearchStatus bellman_ford(PathSearch *search);

/* These stop as soon as the value of the start is certain. Only widening allows splits. */
SearchStatus breadth_first(PathSearch *search);
SearchStatus best_first(PathSearch *search);
SearchStatus ida_star(PathSearch *search);
SearchStatus dominance_search(PathSearch *search);
SearchStatus widening(PathSearch *search);

/* Sets the solver's `optimal_path` for a reduced state whose value is known. */
bool dominance_find_path(PathSolver *solver, SolveContext *context, const Word *start);

/* Dijkstra's algorithm, A* and branch and bound. It can be run a little at a time, and so can IDA*. */
typedef struct BestFirst BestFirst;
BestFirst *best_first_new(PathSearch *search, Method method);
SearchStatus best_first_run(BestFirst *self, uint64_t most_states);
/* Whether the states so far branch out like a tree, so that storing them saves little work. */
bool best_first_sees_a_tree(const BestFirst *self);
void best_first_free(BestFirst *self);

typedef struct IdaStar IdaStar;
IdaStar *ida_star_new(PathSearch *search);
SearchStatus ida_star_run(IdaStar *ida, uint64_t most_expansions);
void ida_star_free(IdaStar *ida);

/* ---- For the methods ---- */

static inline SearchStatus status_of(bool solved) {
  return solved ? SEARCH_SOLVED : SEARCH_FAILED;
}

/* Fails if a state that the model's bound calls hopeless is terminal. */
bool search_check_hopeless(PathSearch *search, const Word *state);

/* An optimistic estimate of the state's value, owned: by the model's `bound` if that is to be used,
   and by what holds for any state. NUMBER_NONE if it is hopeless. */
static inline bool search_estimate(PathSearch *search, const Word *state, bool use_bound, Number *estimate) {
  const Space *space = search->solver->space;
  *estimate = NUMBER_MINUS_INFINITY;
  if (use_bound && space->bound && UNLIKELY(!space->bound(space->context, state, estimate))) {
    *estimate = NUMBER_NONE;
    return solve_fail(search->context, FAILURE_MODEL, state);
  }
  if (UNLIKELY(amount_is_dead(space->objective.total, *estimate))) {
    *estimate = NUMBER_NONE;
    return search_check_hopeless(search, state);
  }
  Number floor = search->solver->floor;
  if (!number_is_none(floor) && number_less(*estimate, floor)) number_replace(estimate, number_retain(floor));
  return true;
}

static inline bool search_exceeds_limit(const PathSearch *search, Number total) {
  return !number_is_none(search->limit) && number_less(search->limit, total);
}

/* Fails if the state's `bound` is worse than a total that a plan from it achieves. */
bool search_check_bound(PathSearch *search, const Word *state, Number achieved);

/* Ends a search with an optimal path, which leads to a terminal state or one of known value. An empty path
   says that there is none within the limit. `is_first`: no optimal path comes before it in written order. */
bool search_conclude(PathSearch *search, const StateList *path, bool is_first);

/* After search_conclude(), takes over the states that were met, to learn bounds from. They replace the
   latest closed list, so that must have been read. */
void search_learn(PathSearch *search, ClosedList closed);

/* Notes that the value is at least this, or that a path to a terminal state comes to this, in case the search
   is stopped. */
void search_prove(PathSearch *search, Number floor);
void search_achieve(PathSearch *search, Number total, const StateList *path);

/* The total of the best plan so far (anytime.h), borrowed; NUMBER_NONE if there is none to prune with. */
static inline Number search_incumbent(const PathSearch *search) {
  return search->prunes ? search->context->upper : NUMBER_NONE;
}

/* Whether what is proven shows the incumbent to be optimal. */
bool search_gap_is_closed(const PathSearch *search);
bool search_conclude_with_incumbent(PathSearch *search);

/* ---- The path of a depth-first search, with the moves still to try at each of its states ---- */

typedef struct DfsLevel {
  const Word *state; /* the start, or a successor in the level above */
  Number total;      /* owned; what it means is up to the search */
  size_t next_move;
  Expansion expansion;
} DfsLevel;

/* A zeroed stack is empty. Levels beyond `depth` are kept so that their memory can be used again. */
typedef struct DfsStack {
  ARRAY(DfsLevel) levels;
  size_t depth;
} DfsStack;

/* Adds a level, whose expansion the caller fills, and takes over `total`. Earlier levels may move. */
static inline DfsLevel *dfs_enter(DfsStack *stack, const Word *state, Number total) {
  if (UNLIKELY(stack->depth == stack->levels.count)) ARRAY_PUSH(&stack->levels, {0});
  DfsLevel *level = &stack->levels.items[stack->depth++];
  level->state = state;
  level->next_move = 0;
  number_replace(&level->total, total);
  return level;
}

static inline DfsLevel *dfs_deepest(const DfsStack *stack) {
  return &stack->levels.items[stack->depth - 1];
}

/* Sets `path` to the states of the levels. */
void dfs_path(const DfsStack *stack, size_t words, StateList *path);
void dfs_free(DfsStack *stack);

/* ---- The stored network (network.c) ----

   The states around a start with all their moves stored, for the methods that go over them many times. */

/* A stored move. */
typedef struct Arc {
  Number total; /* see transition_total() */
  uint32_t ordinal;
} Arc;

/* The start is state 0. The first `endings.count` states are explored, and the others are the frontier. A
   state whose value is known has that for its ending, and no moves. */
typedef struct Network {
  StateTable table;
  StateGraph graph;
  Explorer explorer;
  Totals endings;
  ARRAY(Arc) arcs; /* by move of the graph */
} Network;

void network_start(Network *network, const PathSearch *search);
void network_free(Network *network);

/* Explores, nearest first, until all states are explored, or `most_states`; fewer, if they have very many
   moves. With `use_bound` it skips those that the model's bound calls hopeless. */
bool network_explore(Network *network, PathSearch *search, uint64_t most_states, bool use_bound);

/* Improves `values`, one for each state and given for the frontier, until they satisfy the functional
   equation (bellman_ford.c). If the start's total has no limit, `show_cycle` leaves the cycle in the
   context. */
bool network_relax(const Network *network, PathSearch *search, Number *values, bool show_cycle);

#endif
