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
Explorer game_graph_start(GameGraph *game, SolveContext *context, const Word *root);
void game_graph_free(GameGraph *game);
void game_graph_add_move(GameGraph *game, Explorer *explorer, size_t move);

/* A move's worth by the present values of the nodes, owned by the caller. NUMBER_NONE if inf meets -inf. */
Number game_graph_worth(const GameGraph *game, size_t move);

/* A strongly connected part of a game, in which play may go round for ever and is then worth 0. The nodes
   that it can be left for have their values already, and no step inside it has a reward. */

typedef struct GameComponent {
  SolveContext *context;
  GameGraph *game;
  Attractor *attractor; /* in which no node waits, before or after a method */
  size_t count;
  const StateId *members;
  const uint32_t *index; /* for each node of the graph, its place among the members, or NO_NODE */
} GameComponent;

static inline bool component_holds(const GameComponent *component, StateId node) {
  return component->index[node] != NO_NODE;
}

/* The two methods give the members their values. Each move's worth must be defined. */

/* Where no move that may stay in the component has chance. */
bool cyclic_solve_retrograde(const GameComponent *component);
/* Where every way out has a finite worth. */
bool cyclic_solve_by_strategies(const GameComponent *component);

#endif
