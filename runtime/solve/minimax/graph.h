/* A part of a game, stored with its moves, for the methods that work backwards.

   Nodes are numbered as they are met, and described in that order: add a node's moves, then close it. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_GRAPH_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_GRAPH_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/minimax/branches.h"
#include "runtime/solve/table.h"

typedef struct GameNode {
  Player mover;
  size_t first_move, end_move;
  Number value; /* owned; NUMBER_NONE until it is found */
} GameNode;

typedef struct GameNodeMove {
  StateId owner;
  size_t first_branch, end_branch;
} GameNodeMove;

typedef struct GameGraph {
  StateTable table;
  ARRAY(GameNode) nodes; /* those that are closed */
  ARRAY(GameNodeMove) moves;
  GameBranches branches; /* here a branch's successor is a node */
} GameGraph;

GameGraph game_graph_new(const Space *space, const Word *root);
void game_graph_free(GameGraph *graph);

/* The state of the node being described, valid until a move is added; NULL when all are closed. */
const Word *game_graph_open_state(const GameGraph *graph);
void game_graph_add_move(GameGraph *graph, const Space *space, const Expansion *expansion, size_t move);
/* `value` is borrowed. */
void game_graph_close(GameGraph *graph, Player mover, Number value);

/* A move's worth by the present values of the nodes, owned by the caller. NUMBER_NONE if inf meets -inf. */
Number game_graph_worth(const GameGraph *graph, size_t move);

/* NOLINTBEGIN(bugprone-macro-parentheses): declared names cannot stand in parentheses */
#define EACH_GAME_MOVE(move, graph, node)                                                                    \
  for (size_t move = (graph)->nodes.items[node].first_move; move < (graph)->nodes.items[node].end_move;      \
       move++)

#define EACH_GAME_BRANCH(branch, graph, move)                                                                \
  for (const GameBranch *branch = (graph)->branches.items + (graph)->moves.items[move].first_branch;         \
       branch < (graph)->branches.items + (graph)->moves.items[move].end_branch; branch++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
