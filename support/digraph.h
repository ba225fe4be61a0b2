/* Directed graphs on the nodes 0, 1, 2, ..., stored as adjacency arrays, and the classic searches on them.
   Each search takes linear time, and so costs less than building the graph did. */
#ifndef ORMSC_SUPPORT_DIGRAPH_H
#define ORMSC_SUPPORT_DIGRAPH_H

#include <stdint.h>

#include "support/array.h"

#define NO_NODE UINT32_MAX

typedef ARRAY(uint32_t) Indices;

/* A zeroed graph is empty. It is built node by node: add a node's edges, then end the node. */
typedef struct Digraph {
  size_t count;
  ARRAY(size_t) first; /* node v has the edges first[v] .. first[v + 1] - 1 */
  Indices targets;     /* by edge */
} Digraph;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define EACH_EDGE(edge, graph, node)                                                                         \
  for (size_t edge = (graph)->first.items[node], edge##_end = (graph)->first.items[(node) + 1];              \
       edge < edge##_end; edge++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void digraph_add_edge(Digraph *graph, uint32_t target) {
  ARRAY_PUSH(&graph->targets, target);
}

static inline void digraph_end_node(Digraph *graph) {
  if (!graph->count++) ARRAY_PUSH(&graph->first, 0);
  ARRAY_PUSH(&graph->first, graph->targets.count);
}

static inline size_t digraph_degree(const Digraph *graph, size_t node) {
  return graph->first.items[node + 1] - graph->first.items[node];
}

void digraph_free(Digraph *graph);

/* For each of the targets 0 .. target_count - 1, the nodes with an edge to it, in ascending order. The
   targets may be things of another kind than the nodes. */
Digraph digraph_reverse(const Digraph *graph, size_t target_count);

/* For each node, the one before it on a shortest path of at least one edge from `from`, or NO_NODE if there
   is no such path. The caller frees the list. */
uint32_t *digraph_parents(const Digraph *graph, uint32_t from);
/* The nodes of such a path, with both its ends. It must exist. From a node to itself it is a cycle. */
Indices digraph_path(const Digraph *graph, uint32_t from, uint32_t to);

/* Strongly connected components, numbered from the sinks up: no edge leads to a higher number, so they can be
   solved in that order. The nodes of component c are members[first[c]] .. members[first[c + 1] - 1]. */
typedef struct Components {
  size_t count;
  uint32_t *of;    /* each node's component */
  uint32_t *place; /* of each node, among the members of its component */
  uint32_t *members;
  uint32_t *first;
  uint32_t *postorder; /* the nodes, as the depth-first search left them */
} Components;

/* By Tarjan's algorithm. It ignores edges to nodes that have not been added yet. */
Components components_find(const Digraph *graph);
void components_free(Components *components);

/* Whether it has several nodes, or one with an edge to itself. */
bool components_is_cyclic(const Components *components, const Digraph *graph, size_t component);

#endif
