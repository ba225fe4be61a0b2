#include "runtime/solve/minimax/game_graph.h"

Explorer game_graph_start(GameGraph *game, SolveContext *context, const Word *root) {
  *game = (GameGraph){.table = table_new(context->space)};
  Explorer explorer = explorer_start(context, &game->table, root);
  explorer.graph = &game->graph;
  return explorer;
}

void game_graph_free(GameGraph *game) {
  table_free(&game->table);
  graph_free(&game->graph);
  ARRAY_EACH (node, &game->nodes) number_release(node->value);
  ARRAY_FREE(&game->nodes);
  branches_free(&game->branches);
}

void game_graph_add_move(GameGraph *game, Explorer *explorer, size_t move) {
  const Indices *targets = &game->graph.edges.targets;
  size_t edge = targets->count;
  explorer_follow_move(explorer, move);
  branches_append(&game->branches, &explorer->expansion, move);
  INVARIANT(game->branches.count == targets->count);
  for (; edge < targets->count; edge++) game->branches.items[edge].successor = targets->items[edge];
}

Number game_graph_worth(const GameGraph *game, size_t move) {
  Number worth = NUMBER_ZERO;
  EACH_GAME_BRANCH (branch, game, move) {
    if (branch_weigh(branch, game->nodes.items[branch->successor].value, &worth)) continue;
    number_release(worth);
    return NUMBER_NONE;
  }
  return worth;
}
