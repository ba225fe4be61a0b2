/* A hand-made space without nature, for testing solvers. Its states are 0, 1, 2, ... */
#ifndef ORMSC_TESTS_HELPERS_GRAPH_SPACE_H
#define ORMSC_TESTS_HELPERS_GRAPH_SPACE_H

#include "runtime/solve/space.h"

enum { GRAPH_MOST_PARTS = 3 };

typedef struct GraphMove {
  Number amount;
  size_t part_count;
  Word parts[GRAPH_MOST_PARTS];
} GraphMove;

typedef struct GraphNode {
  bool terminal, fails;
  Number terminal_amount, bound;
  ARRAY(GraphMove) moves;
} GraphNode;

typedef struct GraphSpace {
  Space space; /* simple and summed at first; a test may change any of it */
  size_t node_count;
  GraphNode *nodes;
} GraphSpace;

GraphSpace *graph_space_new(size_t node_count);
void graph_space_free(GraphSpace *graph);

/* These take over their numbers. */
void graph_space_add_move(GraphSpace *graph, Word from, Word to, Number amount);
void graph_space_add_split(GraphSpace *graph, Word from, GraphMove move);
void graph_space_set_terminal(GraphSpace *graph, Word node, Number amount);
/* Gives the space a bound, which is -inf where none is set. */
void graph_space_set_bound(GraphSpace *graph, Word node, Number bound);

#endif
