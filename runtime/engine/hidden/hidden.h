/* A minimax game with `sees` lines.

   What a player knows depends on the way to a position, so the game is unfolded into its tree. A situation is
   an information set: the nodes at which the mover has seen the same at each turn so far, and has decided the
   same. A player without a `sees` line knows the node. Both know the start.

   A move's number is its place in its situation, which need not be its place in the position. A function that
   gives false, NULL or VALUE_NONE has left an error in the machine. */
#ifndef ORMSC_RUNTIME_ENGINE_HIDDEN_HIDDEN_H
#define ORMSC_RUNTIME_ENGINE_HIDDEN_HIDDEN_H

#include "runtime/engine/position_graph.h"
#include "runtime/engine/session.h"
#include "runtime/solve/sequence/sequence_form.h"
#include "support/digraph.h"

enum { LIMIT_TREE_NODES = 1000000 };

static inline bool position_has_secrets(Value position) {
  return value_is_stored_as(position, VALUE_POSITION) && ir_has_secrets(position_model(position));
}

/* It owns its numbers. Nodes are numbered breadth first. */
typedef struct HiddenNode {
  PositionId position;
  uint32_t parent, move; /* that led here; NO_NODE at the root */
  uint32_t first_child, end_child;
  Player mover;
  uint32_t situation; /* among the mover's; NO_NODE where play has ended */
  uint32_t sequences[2];
  Number probability; /* of this outcome of the move */
  Number reward;      /* of that step */
  Number chance;      /* the product of the probabilities from the root */
  Number total;       /* of the rewards from the root, with that of an ending */
} HiddenNode;

typedef struct Situation {
  Value seen;      /* the position, for a player who sees everything; borrowed */
  Value decisions; /* a list */
  Indices nodes;
} Situation;

typedef struct HiddenGame {
  Session *session;
  const IrModel *model;
  PositionGraph graph;
  ARRAY(HiddenNode) nodes;
  Pool sights;                    /* all that is ever seen */
  ARRAY(Situation) situations[2]; /* by player, in step with the sets of the form */
  SequenceForm form;
  SequenceSolution solution; /* once it is solved */
} HiddenGame;

/* ---- The tree (tree.c) ---- */

/* `span` is where `start` is written. */
HiddenGame *hidden_unfold(Session *session, Span span, Value start);
void hidden_free(HiddenGame *game);

/* These three borrow. */
static inline Value hidden_position(const HiddenGame *game, uint32_t node) {
  return graph_position(&game->graph, game->nodes.items[node].position);
}

static inline const Situation *hidden_situation(const HiddenGame *game, uint32_t node) {
  return &game->situations[game->nodes.items[node].mover].items[game->nodes.items[node].situation];
}

static inline Value situation_decision(const Situation *situation, size_t move) {
  return value_compound(situation->decisions)->items[move];
}

static inline const InformationSet *hidden_set(const HiddenGame *game, uint32_t node) {
  return &game->form.sets[game->nodes.items[node].mover].items[game->nodes.items[node].situation];
}

static inline size_t situation_move_count(const Situation *situation) {
  return value_compound(situation->decisions)->count;
}

/* The nodes from the root to this one, with both. The caller frees them. */
Indices hidden_path(const HiddenGame *game, uint32_t node);
/* Where a step has led. */
uint32_t hidden_child(const HiddenGame *game, uint32_t node, size_t move, Value position, Number reward);
/* "Kuhn(…), reached by deal, bet". It lives as long as the machine. */
const char *hidden_show_node(const HiddenGame *game, uint32_t node);

/* ---- Subgames (subgames.c) ---- */

/* Finds an optimal behaviour strategy for each player. False, with no error yet, if the budget ran out. */
bool hidden_solve_subgames(const HiddenGame *game, Number *behaviours[2]);

/* ---- Strategies (strategies.c) ---- */

/* Fills in the solution, unless that has been done. */
bool hidden_solve(HiddenGame *game);

/* Of a solved game; borrowed. */
static inline Number hidden_value(const HiddenGame *game) {
  return game->solution.worths[PLAYER_LEFT][0];
}

/* The optimal probabilities of the node's moves. */
static inline const Number *hidden_shares(const HiddenGame *game, uint32_t node) {
  return game->solution.behaviours[game->nodes.items[node].mover] + hidden_set(game, node)->first;
}

/* How likely chance and the opponent's optimal strategy make the node's situation, if its mover heads for it.
 */
Number hidden_reach(const HiddenGame *game, uint32_t node);
/* What the mover at the node can expect of a move, for Left, against that strategy. NUMBER_NONE if that never
   leads here. */
Number hidden_move_value(const HiddenGame *game, uint32_t node, size_t move);

/* The policy as the player's behaviour strategy. It fails if the policy tells apart what the player cannot.
 */
Number *hidden_follow_policy(HiddenGame *game, const IrPolicy *policy, Player player);

/* Whether what the player sees now is too little to name each situation that has a choice. */
bool hidden_needs_memory(const HiddenGame *game, Player player);
/* A list of all that the node's mover has seen and decided, in order. It ends in what is seen now. */
Value hidden_memory(const HiddenGame *game, uint32_t node);

/* ---- Questions (questions.c) ---- */

/* Answers `value` and `strategy`, and refuses any other. */
Value hidden_answer(Session *session, const Call *call);
/* The position is one of its arguments. */
Value hidden_refuse_question(const Call *call, Value position);
/* Fails because `what`, such as "`best`", cannot serve a game with secrets. */
void hidden_refuse(Machine *machine, Span span, Value position, const char *what, const char *reason);

#endif
