#include "runtime/solve/minimax/graph.h"

GameGraph game_graph_new(const Space *space, const Word *root) {
  GameGraph graph = {.table = table_new(space)};
  bool is_new;
  table_add(&graph.table, root, &is_new);
  return graph;
}

void game_graph_free(GameGraph *graph) {
  table_free(&graph->table);
  ARRAY_EACH (node, &graph->nodes) number_release(node->value);
  ARRAY_FREE(&graph->nodes);
  ARRAY_FREE(&graph->moves);
  branches_free(&graph->branches);
}

const Word *game_graph_open_state(const GameGraph *graph) {
  return graph->nodes.count < graph->table.count ? table_state(&graph->table, (StateId)graph->nodes.count)
                                                 : NULL;
}

void game_graph_add_move(GameGraph *graph, const Space *space, const Expansion *expansion, size_t move) {
  size_t first = graph->branches.count;
  branches_append(&graph->branches, expansion, move);
  for (size_t i = first; i < graph->branches.count; i++) {
    uint32_t *successor = &graph->branches.items[i].successor;
    bool is_new;
    *successor = table_add(&graph->table, expansion_successor(expansion, space->words, *successor), &is_new);
  }
  ARRAY_PUSH(&graph->moves, {(StateId)graph->nodes.count, first, graph->branches.count});
}

void game_graph_close(GameGraph *graph, Player mover, Number value) {
  size_t first_move = graph->nodes.count ? ARRAY_LAST(&graph->nodes).end_move : 0;
  ARRAY_PUSH(&graph->nodes, {mover, first_move, graph->moves.count, number_retain(value)});
}

Number game_graph_worth(const GameGraph *graph, size_t move) {
  Number worth = NUMBER_ZERO;
  EACH_GAME_BRANCH(branch, graph, move) {
    if (branch_weigh(branch, graph->nodes.items[branch->successor].value, &worth)) continue;
    number_release(worth);
    return NUMBER_NONE;
  }
  return worth;
}
