/* The states around a start with all their moves stored, for the methods that go over them many times. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_NETWORK_H
#define ORMSC_RUNTIME_SOLVE_PATHS_NETWORK_H

#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/paths/search.h"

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
