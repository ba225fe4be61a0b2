/* The strongly connected components of a directed graph, by Tarjan's method on an explicit stack. They are
   numbered from the sinks up: no edge leads to a higher number, so they can be solved in that order. */
#ifndef ORMSC_RUNTIME_SOLVE_COMPONENTS_H
#define ORMSC_RUNTIME_SOLVE_COMPONENTS_H

#include "runtime/base/budget.h"

/* Borrows its arrays. The edges of node v lead to targets[first[v]] .. targets[first[v + 1] - 1]. */
typedef struct Digraph {
  size_t count;
  const size_t *first;
  const uint32_t *targets;
} Digraph;

/* The nodes of component c are members[first[c]] .. members[first[c + 1] - 1]. */
typedef struct Components {
  size_t count;
  uint32_t *of; /* each node's component */
  uint32_t *members;
  uint32_t *first;
} Components;

/* False if the budget runs out. The result must be freed either way. */
bool components_find(const Digraph *graph, Budget *budget, Components *components);
void components_free(Components *components);

/* Whether it has several nodes, or one with an edge to itself. */
bool components_is_cyclic(const Components *components, const Digraph *graph, size_t component);

#endif
