/* The states around a start with all their moves stored, for the methods that go over them many times. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_NETWORK_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_NETWORK_H

#include "runtime/solve/sequential/search.h"

typedef struct Arc {
  Number total; /* see step_total() */
  StateId from;
  uint32_t move;
  size_t first_part; /* its parts end where those of the next arc begin */
} Arc;

/* The first `endings.count` states are explored, and the others are the frontier. A state whose value is
   known has that for its ending, and no arcs. */
typedef struct Network {
  StateTable table; /* the start is state 0 */
  Totals endings;
  ARRAY(size_t) arc_ends; /* by explored state */
  ARRAY(Arc) arcs;
  ARRAY(StateId) parts;
} Network;

Network network_new(const Search *search);
void network_free(Network *network);

/* Explores, nearest first, until all are explored, or `most_states`; fewer, if they have very many moves. It
   can pass over hopeless states. */
bool network_explore(Network *network, Search *search, uint64_t most_states, bool use_bound);

/* The states, each after those that it leads to as far as cycles allow. The caller frees the list. */
StateId *network_order(const Network *network);

static inline size_t network_first_arc(const Network *network, size_t state) {
  if (state > network->arc_ends.count) return network->arcs.count;
  return state ? network->arc_ends.items[state - 1] : 0;
}

static inline size_t network_first_part(const Network *network, size_t arc) {
  return arc < network->arcs.count ? network->arcs.items[arc].first_part : network->parts.count;
}

/* Improves `values`, one for each state and given for the frontier, until they satisfy the functional
   equation (bellman_ford.c). If the start's total has no limit, `show_cycle` leaves the cycle in the
   inquiry. */
bool network_relax(const Network *network, Search *search, Number *values, bool show_cycle);

#endif
