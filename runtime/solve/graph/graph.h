/* The stored graph of some states, which an explorer fills, and attractors in it. It has only the shape: a
   method keeps its amounts and values in arrays of its own, by node, by move or by edge. */
#ifndef ORMSC_RUNTIME_SOLVE_GRAPH_GRAPH_H
#define ORMSC_RUNTIME_SOLVE_GRAPH_GRAPH_H

#include "runtime/solve/table.h"
#include "support/digraph.h"

/* A zeroed graph is empty. Its nodes are the states that were visited; an edge may also lead to a state of
   the frontier, which is not a node yet. Moves are numbered through all nodes. */
typedef struct StateGraph {
  Digraph edges; /* from nodes to states */
  /* There are no moves unless whole moves are followed. */
  Digraph moves;      /* the same edges, from moves to states; it borrows the targets of `edges` */
  Indices owners;     /* by move: its node */
  Indices first_move; /* by node, and one past the last */
} StateGraph;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define EACH_GRAPH_MOVE(move, graph, node)                                                                   \
  for (size_t move = (graph)->first_move.items[node]; move < (graph)->first_move.items[(node) + 1]; move++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* These make a move, and a node, of the edges that were added since the last one. */
static inline void graph_end_move(StateGraph *graph) {
  ARRAY_PUSH(&graph->owners, (StateId)graph->edges.count);
  graph->moves.targets = graph->edges.targets;
  digraph_end_node(&graph->moves);
}

void graph_end_node(StateGraph *graph);
void graph_free(StateGraph *graph);

/* An attractor is the set of nodes from which one side can force play into a goal.

   A node takes part by awaiting some of its moves: any one if that side moves there, and else all of them. A
   move is struck when it is found to lead to the goal, if only by one branch. A node whose wait is over joins
   the goal, and strikes the moves that lead to it. */
typedef struct Attractor {
  const StateGraph *graph;
  Digraph arrivals;  /* the moves that lead to each node */
  uint32_t *waiting; /* for each node, how many more strikes; 0 if it takes no part */
  bool *awaited;     /* for each move */
  Indices queue;
  size_t served;
} Attractor;

/* The graph must have its moves, and no frontier. */
Attractor attractor_new(const StateGraph *graph);
void attractor_free(Attractor *attractor);

/* The node waits for one, or for all, of its moves that are marked in `awaited`. */
void attractor_await(Attractor *attractor, StateId node, bool needs_all);
/* Marks all its moves first. */
void attractor_await_every_move(Attractor *attractor, StateId node, bool needs_all);
void attractor_strike(Attractor *attractor, size_t move);
/* Strikes the moves that lead to the node. */
void attractor_spread(Attractor *attractor, StateId node);

/* The node whose wait ended first, of those not taken yet; or STATE_NONE. */
StateId attractor_take(Attractor *attractor);

#endif
