#include "runtime/solve/minimax/attractor.h"

Attractor attractor_new(const GameGraph *graph) {
  size_t count = graph->nodes.count;
  Attractor attractor = {.graph = graph,
                         .first_arrival = memory_zeroed(count + 1, sizeof(size_t)),
                         .arrivals = memory_new(graph->branches.count, sizeof(size_t)),
                         .waiting = memory_zeroed(count, sizeof(uint32_t)),
                         .awaited = memory_zeroed(graph->moves.count, sizeof(bool))};
  size_t *first = attractor.first_arrival;
  for (size_t i = 0; i < graph->branches.count; i++) first[graph->branches.items[i].successor]++;
  for (size_t node = 0; node < count; node++) first[node + 1] += first[node];
  for (size_t move = 0; move < graph->moves.count; move++)
    EACH_GAME_BRANCH(branch, graph, move) attractor.arrivals[--first[branch->successor]] = move;
  return attractor;
}

void attractor_free(Attractor *attractor) {
  free(attractor->first_arrival);
  free(attractor->arrivals);
  free(attractor->waiting);
  free(attractor->awaited);
  ARRAY_FREE(&attractor->queue);
}

void attractor_await(Attractor *attractor, StateId node, bool needs_all) {
  uint32_t count = 0;
  EACH_GAME_MOVE(move, attractor->graph, node) count += attractor->awaited[move];
  attractor->waiting[node] = needs_all ? count : 1;
}

void attractor_await_every_move(Attractor *attractor, StateId node, bool needs_all) {
  EACH_GAME_MOVE(move, attractor->graph, node) attractor->awaited[move] = true;
  attractor_await(attractor, node, needs_all);
}

void attractor_strike(Attractor *attractor, size_t move) {
  if (!attractor->awaited[move]) return;
  attractor->awaited[move] = false;
  StateId owner = attractor->graph->moves.items[move].owner;
  if (attractor->waiting[owner] && !--attractor->waiting[owner]) ARRAY_PUSH(&attractor->queue, owner);
}

void attractor_spread(Attractor *attractor, StateId node) {
  for (size_t i = attractor->first_arrival[node]; i < attractor->first_arrival[node + 1]; i++)
    attractor_strike(attractor, attractor->arrivals[i]);
}

StateId attractor_take(Attractor *attractor) {
  if (attractor->served < attractor->queue.count) return attractor->queue.items[attractor->served++];
  attractor->served = attractor->queue.count = 0;
  return STATE_NONE;
}
