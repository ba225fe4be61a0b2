/* The positions of real play and the moves between them, stored as far as they have been asked for. It has
   one form for every kind of model and game, and serves `equivalent`, `graph`, `page`, `play` and `simulate`.

   A position is added, as a start or as where a move leads, and gets the next number; later it may be
   expanded, and then has its moves. Unlike a solver's states, positions are values of the language: nothing
   is packed or reduced by symmetry, and amounts have the model's own sign. A function that gives false has
   left an error in the machine. */
#ifndef ORMSC_RUNTIME_ENGINE_POSITION_GRAPH_H
#define ORMSC_RUNTIME_ENGINE_POSITION_GRAPH_H

#include "runtime/eval/games.h"
#include "runtime/model/moves.h"

/* ---- The rules of play ---- */

typedef enum PlayKind { PLAY_MODEL, PLAY_MINIMAX, PLAY_IMPARTIAL, PLAY_PARTIZAN, PLAY_MATRIX } PlayKind;

/* What holds in every position that a start can reach. */
typedef struct PlayRules {
  PlayKind kind;
  bool is_combinatorial; /* impartial or partizan: play ends for want of moves, and has no amounts */
  bool misere;
  const IrModel *model;  /* of the start's first position; NULL for a bare game value or a matrix game */
  IrObjective objective; /* in a game, Left's: to maximize the sum of rewards */
  Number discount;       /* borrowed */
  Number neutral;        /* the amount that changes no total */
  Number infeasible;     /* the infinitely bad total */
} PlayRules;

PlayRules play_rules_of(Value start);

static inline bool rules_is_infeasible(const PlayRules *rules, Number total) {
  return rules->kind == PLAY_MODEL && number_equal(total, rules->infeasible);
}

/* A total with one more amount, which comes `depth` steps after the start. */
Number rules_combine(const PlayRules *rules, Number total, Number amount, uint64_t depth);
/* "steps", "cost" or "reward". */
const char *rules_amount_name(const PlayRules *rules);
/* Whether a step's amount is worth a mention. */
bool rules_show_amount(const PlayRules *rules, Number amount);

/* ---- The graph ---- */

typedef uint32_t PositionId;

typedef struct PositionNode {
  bool expanded;
  bool terminal; /* never so in an impartial or partizan game */
  Player mover;  /* in a minimax game; else Left */
  uint32_t first_move, move_count;
  Number terminal_amount;
} PositionNode;

/* In a partizan game a position has Left's moves and then Right's. */
typedef struct PositionMove {
  Value decision;
  uint32_t
      outcome;   /* the root of its tree, in which a leaf's `first_part` is the PositionId that it leads to */
  Player player; /* Left in a model or an impartial game */
  uint32_t tag;  /* for the graph's owner; 0 at first */
} PositionMove;

/* Set the first three members, and perhaps the next three; the rest starts as zero. It owns its values. */
typedef struct PositionGraph {
  Machine *machine;
  Span span;
  PlayRules rules;
  /* Gives what is stored in place of `position`, or VALUE_NONE on an error. */
  Value (*normalize)(void *owner, Value position);
  void *owner;
  bool skips_draws; /* see moves_name() */

  Pool positions; /* by PositionId, as is `nodes` */
  ARRAY(PositionNode) nodes;
  ARRAY(PositionMove) moves;
  ARRAY(Outcome) outcomes;
  Moves listed; /* what position_graph_list() found last */
} PositionGraph;

/* The graph is then empty, and may be used again. */
void position_graph_free(PositionGraph *graph);

/* Finds the position, or adds it. */
bool position_graph_add(PositionGraph *graph, Value position, PositionId *id);
/* Of a position that is not expanded yet. Adds its moves and the positions that they lead to. */
bool position_graph_expand(PositionGraph *graph, PositionId id);
/* Takes back the latest expansion, even an unfinished one. The positions that it added stay. */
void position_graph_retract(PositionGraph *graph, PositionId id);

/* The two halves of an expansion. Between them the moves have no outcomes, and the owner may tag them. The
   second drops those that lack one of the bits of `needed_tag`. */
bool position_graph_list(PositionGraph *graph, PositionId id);
bool position_graph_link(PositionGraph *graph, PositionId id, uint32_t needed_tag);

/* Expands a position by hand: adds a move that is certain. It takes the decision. */
bool position_graph_add_move(PositionGraph *graph, PositionId id, PositionMove move, Number amount,
                             Value next);

/* What these give is borrowed, and the pointers are valid until the graph grows. */
static inline Value graph_position(const PositionGraph *graph, PositionId id) {
  return graph->positions.values.items[id];
}

static inline PositionMove *graph_moves(const PositionGraph *graph, PositionId id) {
  return graph->moves.items ? graph->moves.items + graph->nodes.items[id].first_move : NULL;
}

static inline Outcome *graph_outcome(const PositionGraph *graph, const PositionMove *move) {
  return &graph->outcomes.items[move->outcome];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define MOVES_EACH(move, graph, id)                                                                          \
  for (PositionMove *move = graph_moves(graph, id);                                                          \
       move && move < graph_moves(graph, id) + (graph)->nodes.items[id].move_count; move++)
#define LEAVES_EACH(leaf, root)                                                                              \
  for (const Outcome *leaf = (root); leaf < (root) + (root)->size; leaf++)                                   \
    if (leaf->kind == OUTCOME_CERTAIN)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A sum of games without the parts in which nobody can move. Any other value stays as it is. */
Value graph_without_ended_parts(const PositionGraph *graph, Value sum);

#endif
