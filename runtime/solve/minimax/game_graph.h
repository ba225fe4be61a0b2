/* A part of a game, stored with its rewards and values, for the methods that work backwards. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_GAME_GRAPH_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_GAME_GRAPH_H

#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/minimax/branches.h"

typedef struct GameNode {
  Player mover;
  Number value; /* owned; NUMBER_NONE until it is found */
} GameNode;

/* Whoever explores it adds one node for each state visited. */
typedef struct GameGraph {
  StateTable table;
  StateGraph graph;
  ARRAY(GameNode) nodes;
  GameBranches branches; /* by edge; here a branch's successor is a node */
} GameGraph;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define EACH_GAME_BRANCH(branch, game, move)                                                                 \
  for (const GameBranch *branch = (game)->branches.items + (game)->graph.moves.first.items[move];            \
       branch < (game)->branches.items + (game)->graph.moves.first.items[(move) + 1]; branch++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes an empty graph, and gives the explorer that fills it. */
Explorer game_graph_start(GameGraph *game, Inquiry *inquiry, const Word *root);
void game_graph_free(GameGraph *game);
void game_graph_add_move(GameGraph *game, Explorer *explorer, size_t move);

/* A move's worth by the present values of the nodes, owned by the caller. NUMBER_NONE if inf meets -inf. */
Number game_graph_worth(const GameGraph *game, size_t move);

#endif
