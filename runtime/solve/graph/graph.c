#include "runtime/solve/graph/explorer.h"

void graph_end_node(StateGraph *graph) {
  if (!graph->edges.count) ARRAY_PUSH(&graph->first_move, 0);
  /* More moves than 32 bits can count are refused, like any other request for too much memory. */
  if (graph->moves.count >= UINT32_MAX) ARRAY_RESERVE(&graph->owners, SIZE_MAX);
  ARRAY_PUSH(&graph->first_move, (uint32_t)graph->moves.count);
  digraph_end_node(&graph->edges);
}

void graph_free(StateGraph *graph) {
  digraph_free(&graph->edges);
  ARRAY_FREE(&graph->moves.first);
  ARRAY_FREE(&graph->owners);
  ARRAY_FREE(&graph->first_move);
}

Attractor attractor_new(const StateGraph *graph) {
  INVARIANT(graph->moves.targets.count == graph->edges.targets.count);
  return (Attractor){.graph = graph,
                     .arrivals = digraph_reverse(&graph->moves, graph->edges.count),
                     .waiting = memory_zeroed(graph->edges.count, sizeof(uint32_t)),
                     .awaited = memory_zeroed(graph->moves.count, sizeof(bool))};
}

void attractor_free(Attractor *attractor) {
  digraph_free(&attractor->arrivals);
  free(attractor->waiting);
  free(attractor->awaited);
  ARRAY_FREE(&attractor->queue);
}

void attractor_await(Attractor *attractor, StateId node, bool needs_all) {
  uint32_t count = 0;
  EACH_GRAPH_MOVE (move, attractor->graph, node) count += attractor->awaited[move];
  attractor->waiting[node] = needs_all ? count : 1;
}

void attractor_await_every_move(Attractor *attractor, StateId node, bool needs_all) {
  EACH_GRAPH_MOVE (move, attractor->graph, node) attractor->awaited[move] = true;
  attractor_await(attractor, node, needs_all);
}

void attractor_strike(Attractor *attractor, size_t move) {
  if (!attractor->awaited[move]) return;
  attractor->awaited[move] = false;
  StateId owner = attractor->graph->owners.items[move];
  if (attractor->waiting[owner] && !--attractor->waiting[owner]) ARRAY_PUSH(&attractor->queue, owner);
}

void attractor_spread(Attractor *attractor, StateId node) {
  EACH_EDGE (edge, &attractor->arrivals, node)
    attractor_strike(attractor, attractor->arrivals.targets.items[edge]);
}

StateId attractor_take(Attractor *attractor) {
  if (attractor->served < attractor->queue.count) return attractor->queue.items[attractor->served++];
  attractor->served = attractor->queue.count = 0;
  return STATE_NONE;
}
