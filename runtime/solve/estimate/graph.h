/* A decision process in floating point. Only this folder looks inside.

   Each node is worth the least of its rows, or the greatest if it is the adversary's, and a row is worth a
   constant plus a weighted sum of nodes. A state is a node whose rows are its moves. A draw of the adversary
   or a shared draw is a node too, between two states. Other draws are multiplied out. In a minimax game the
   amounts are Left's rewards, so Left's states are the adversary's nodes.

   The shape is exact: which nodes a row may lead to, whether it may end play, and whether it is free. The
   numbers are not, but each row knows how wrong they can be. */
#ifndef ORMSC_RUNTIME_SOLVE_ESTIMATE_GRAPH_H
#define ORMSC_RUNTIME_SOLVE_ESTIMATE_GRAPH_H

#include <math.h>

#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/mdp/results.h"

/* n roundings to nearest change a product, or a sum of magnitudes, by at most n u / (1 - n u) of it, with
   u = 2^-53 (Higham, Accuracy and Stability of Numerical Algorithms). This is u with a sixteenth to spare,
   for that denominator and for the rounding of the error bounds themselves. */
#define FLOAT_UNIT 0x1.1p-53
/* An underflow errs by less than 2^-1074, times an amount or a value. Those must stay below the first number,
   so that the second covers all the underflows of a row. */
#define FLOAT_LARGEST 0x1p400
#define FLOAT_UNDERFLOW 0x1p-600

typedef struct FloatRow {
  double constant; /* INFINITY if the row risks a dead end, or endless play where play must end */
  double slack;    /* the true constant is at most so far away */
  double leak;     /* 1 less the sum of the weights, found without cancellation. Not if it splits */
  float rate;      /* the error of evaluating it, the weights' own included, as a share of the magnitudes */
  bool ends;       /* play may end in it */
  bool is_free;    /* the true constant is 0, and the true weights add up to 1 */
  bool splits;
} FloatRow;

typedef enum FloatNodeKind { FLOAT_STATE, FLOAT_CHANCE, FLOAT_ADVERSARY } FloatNodeKind;

typedef struct FloatGraph {
  Budget *budget;
  double discount; /* it is in the weights already */
  bool must_end;   /* it is a total without a discount */
  bool has_adversary;
  bool is_game;     /* then endless play is worth 0, so the strategies of both sides must be shown to end */
  StateGraph shape; /* its moves are the rows */
  ARRAY(uint8_t) kinds;
  ARRAY(FloatRow) rows;
  ARRAY(double) weights; /* by edge */
  Indices rewarded;      /* in a game: the edges that have an amount, in the order of their nodes */

  /* From float_analyse(). The members of a component are listed from its exits backwards. */
  Components components;
  Attractor attractor;
} FloatGraph;

#define EACH_ROW(row, graph, node) EACH_GRAPH_MOVE (row, &(graph)->shape, node)
#define EACH_TERM(term, graph, row) EACH_EDGE (term, &(graph)->shape.moves, row)

static inline size_t float_node_count(const FloatGraph *graph) {
  return graph->kinds.count;
}

static inline uint32_t float_target(const FloatGraph *graph, size_t term) {
  return graph->shape.edges.targets.items[term];
}

static inline bool float_is_live(const FloatGraph *graph, size_t row) {
  return graph->rows.items[row].constant < INFINITY;
}

static inline bool float_is_adversary(const FloatGraph *graph, size_t node) {
  return graph->kinds.items[node] == FLOAT_ADVERSARY;
}

typedef struct FloatBounds {
  double lower, upper;
} FloatBounds;

/* A row as it is computed. Its true worth is within `rounding` and the row's slack of that. */
typedef struct FloatWorth {
  double value, rounding;
} FloatWorth;

static inline FloatWorth float_evaluate(const FloatGraph *graph, size_t row, const double *values) {
  const FloatRow *own = &graph->rows.items[row];
  double sum = own->constant, magnitude = fabs(sum);
  EACH_TERM(term, graph, row) {
    double product = graph->weights.items[term] * values[float_target(graph, term)];
    sum += product;
    magnitude += fabs(product);
  }
  return (FloatWorth){sum, own->rate * magnitude + FLOAT_UNDERFLOW};
}

/* ---- Reading a space (reader.c) ---- */

/* What is known of the states. They have bounds up to `bounds.count`; those of an infeasible one are inf. */
typedef struct FloatTable {
  MdpSolver *states; /* only its table and its choices are used */
  ARRAY(FloatBounds) bounds;
  Indices places, shared_places; /* the reader's, kept to spare clearing them */
  bool is_game;
} FloatTable;

/* Makes a graph of the state, as node 0, and of the states without bounds that it leads to. `ids` gets each
   node's state, or STATE_NONE unless it is a new one. If `move` is not NO_MOVE, node 0 is that move alone.
   False on a failure, or if an amount is too large. Free both either way. */
bool float_read(FloatTable *table, SolveContext *context, StateId start, uint32_t move, FloatGraph *graph,
                Indices *ids);

/* ---- The shape (graph.c) ---- */

void float_graph_free(FloatGraph *graph);
/* A row whose worth is known to lie between the bounds. */
FloatRow float_row_between(FloatBounds bounds);

/* Finds the components, and rules out the rows that are not feasible. False if a split lies on a cycle, and
   for a game if a reward does or any row is ruled out. Here and below, false may also mean the budget. */
bool float_analyse(FloatGraph *graph);
/* Lists the members from which the choices leave the component or end, whatever the adversary does. */
void float_find_leaving(FloatGraph *graph, size_t component, const uint32_t *choices, Indices *nodes);

/* Finds the maximal end components: the sets of nodes in which play can stay for ever, and reach each from
   each, by the rows that are marked `inside`. Those that leave such a set lose the mark. Every other node is
   a group by itself. Free the groups either way. */
bool float_end_components(const FloatGraph *graph, bool *inside, Components *groups);
/* In each group, steers towards the one node that has a choice, by the rows inside. */
void float_steer(FloatGraph *graph, const bool *inside, uint32_t *choices);

/* A graph of the rows that are marked `kept`, with a node for each group, or for each node if `groups` is
   NULL. `sources` gets the row that each is a copy of. `stops` may be NULL; else each group whose bounds
   there are finite gets one more row, without a source, which ends play at that worth. */
FloatGraph float_merge(const FloatGraph *graph, const Components *groups, const bool *kept,
                       const FloatBounds *stops, Indices *sources);

/* ---- Proposing values (iteration.c) ---- */

/* A value and a row for each node. An infeasible node has 0 and NO_MOVE. */
typedef struct FloatPolicy {
  double *values;
  uint32_t *choices;
} FloatPolicy;

FloatPolicy float_policy_new(const FloatGraph *graph);
void float_policy_free(FloatPolicy *policy);

typedef enum FloatSide { FLOAT_LOWER = -1, FLOAT_MIDDLE, FLOAT_UPPER } FloatSide;

/* Solves the equations to half the margin, with each row pushed to one side by its error and, on a cycle, by
   the margin. So the values will pass for bounds, though nothing rests on that. If `is_warm`, it starts from
   the policy's values. False if it does not converge. */
bool float_iterate(FloatGraph *graph, FloatSide side, double margin, bool is_warm, FloatPolicy *policy);

/* ---- Proving bounds (totals.c, gains.c) ---- */

/* A bound on what the node's equation makes of the values. The lower one is over all the rows that are
   `allowed`, which may be NULL. The upper one is for the row `choice`, or for all if it is the adversary's.
 */
double float_lower_bound(const FloatGraph *graph, uint32_t node, const double *values, const bool *allowed);
double float_upper_bound(const FloatGraph *graph, uint32_t node, const double *values, uint32_t choice);
/* Replaces the value of each draw by such a bound, which then holds for the values of the states. */
void float_bound_draws(const FloatGraph *graph, FloatSide side, double *values);
/* Makes each constant c + P V - V. That lowers each total by its V, and changes no average. Not with splits.
 */
void float_subtract_values(FloatGraph *graph, const double *values);

/* For an analysed graph, these give each node proven bounds, and a choice; the choices together are worth no
   more than the upper bounds. They aim for bounds that are `gap` apart, and fail if they find none at all.
   The graph's constants may be changed. */
bool float_bound_totals(FloatGraph *graph, double gap, FloatBounds *bounds, uint32_t *choices);
bool float_bound_gains(FloatGraph *graph, double gap, FloatBounds *bounds, uint32_t *choices);

#endif
