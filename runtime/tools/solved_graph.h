/* A graph of positions with their values, and with the optimal moves tagged: what `graph` draws and `page`
   embeds. The answers come from the session, so they are those of `value` and `best`. Parts of a game in
   which nobody can move are left out of a sum. A function that gives false has left an error in the machine.
 */
#ifndef ORMSC_RUNTIME_TOOLS_SOLVED_GRAPH_H
#define ORMSC_RUNTIME_TOOLS_SOLVED_GRAPH_H

#include "runtime/engine/position_graph.h"
#include "runtime/report/report.h"

typedef struct PositionValue {
  Value value;  /* VALUE_NONE after `finish`, and in a game with misère play or a cycle */
  Number bias;  /* under `average`, where that is finite; else NUMBER_NONE */
  char outcome; /* in an impartial or partizan game 'N', 'P', 'L', 'R' or 'D'; else 0 */
  bool known, ended;
  bool infeasible; /* of a model: no plan from here is sure to end */
} PositionValue;

/* The bits of a move's tag. */
enum {
  MOVE_OPTIMAL = 1, /* the player has no better move */
  MOVE_LOSING = 2,  /* in an impartial or partizan game; all of a loser's moves are optimal too */
  MOVE_CHOSEN = 4,  /* the one optimal move of this player that nears the end */
};

enum { USUAL_GRAPH_EFFORT = 3000000, USUAL_GRAPH_SECONDS = 20 };

typedef struct GraphLimits {
  size_t positions;
  size_t outcomes;   /* a certain move has one, and a draw has one more for each branch */
  uint64_t depth;    /* for the breadth-first order: moves from the start; 0 for any */
  uint64_t effort;   /* states that solvers may expand once the start is solved; 0 for any */
  double seconds;    /* of processor time, likewise */
  bool optimal_only; /* other moves are left out */
  bool with_bias;    /* values under `average` get it */
  bool forgets_show; /* positions that differ only in state for words and pictures are one */
} GraphLimits;

typedef ARRAY(PositionId) PositionIds;

/* It may not move in memory. */
typedef struct SolvedGraph {
  Session *session;
  PositionGraph graph; /* the start is 0 */

  ARRAY(PositionValue) values; /* by PositionId, at least as far as they are known */
  PositionIds expanded;        /* in the order of expansion */
  GraphLimits limits;
  Pool essences; /* with `forgets_show`: positions without that state, */
  Values firsts; /* and the first that was met for each */

  /* How far an order of expansion got. */
  size_t count;  /* of the positions that belong to its result */
  bool complete; /* no limit was met, apart from `depth` */
  bool too_hard; /* the limit was that on effort or seconds */
} SolvedGraph;

/* Adds the start. It fails unless that can be played, and the graph must be freed either way. */
bool solved_graph_start(SolvedGraph *solved, const Report *report, Value start, GraphLimits limits);
void solved_graph_free(SolvedGraph *solved);

/* Finds a position's value, unless it is known. */
bool solved_graph_evaluate(SolvedGraph *solved, PositionId id);
/* Evaluates a position that is not expanded yet, and adds its moves. */
bool solved_graph_expand(SolvedGraph *solved, PositionId id);

/* Grows `board` to hold the sets of cells in the pictures of all its positions. */
bool solved_graph_fit_board(const SolvedGraph *solved, BoardSize *board);

/* ---- Two orders of expansion, which matter when not all positions fit. None may be expanded yet ---- */

/* The result is positions 0 .. count - 1. All are evaluated, and no move leads outside them. */
bool solved_graph_breadth_first(SolvedGraph *solved);
/* Optimal play to its end; then each position one mistake away, with optimal play from there; then two
   mistakes, and so on. The result is solved->expanded. Moves may lead outside it. */
bool solved_graph_near_optimal(SolvedGraph *solved);

/* ---- Short names for positions ---- */

/* One position of a model gives only its state, "mug = [3, 5, 0]", with `separator` between the variables.
   Parts of sums, and positions of other models than the start's, are named as in "Row(3)". */
void caption_position(Buffer *out, const PositionGraph *graph, Value position, const char *separator);
void caption_part(Buffer *out, Value part, NumberStyle style);
/* The state variables but a minimax game's `turn`. Of these, a caption leaves out those that only words and
   pictures read. */
size_t caption_state_count(const IrModel *model);

#endif
