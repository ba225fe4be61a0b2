/* Hand-made and random minimax games, for testing solvers. Their states are 0, 1, 2, ... */
#ifndef ORMSC_TESTS_HELPERS_MINIMAX_SPACE_H
#define ORMSC_TESTS_HELPERS_MINIMAX_SPACE_H

#include "runtime/solve/space.h"
#include "support/random.h"

enum { TOY_MOST_NODES = 40, TOY_MOST_MOVES = 4, TOY_MOST_BRANCHES = 3 };

/* Its branches are equally likely. */
typedef struct ToyMove {
  size_t branch_count;
  Word to[TOY_MOST_BRANCHES];
  Number reward[TOY_MOST_BRANCHES];
} ToyMove;

/* A node without moves is terminal. */
typedef struct ToyNode {
  Player mover;
  Number amount; /* its reward if it is terminal, else its estimate */
  size_t move_count;
  ToyMove moves[TOY_MOST_MOVES];
} ToyNode;

/* Its numbers must be inline ones. */
typedef struct ToyGame {
  size_t node_count;
  ToyNode nodes[TOY_MOST_NODES];
  Space space;
} ToyGame;

typedef struct ToyShape {
  size_t node_count, most_moves;
  bool cycles, chance;
  bool infinities; /* as the rewards of terminal nodes */
} ToyShape;

void toy_add_move(ToyGame *game, Word from, Word to, int64_t reward);
/* Adds a branch to the node's last move. */
void toy_add_branch(ToyGame *game, Word from, Word to, int64_t reward);
/* No step on a cycle has a reward. */
void toy_randomize(ToyGame *game, Random *random, ToyShape shape);
/* To be called once the game is complete. */
Space *toy_space(ToyGame *game);

#endif
