/* The graphical method, for a player with two strategies who plays the first with probability p. Against each
   reply the payoff is a line in p. The opponent picks the worst line at each p, and the best point of that
   envelope is the solution. */
#ifndef ORMSC_RUNTIME_MATRIX_GRAPHICAL_H
#define ORMSC_RUNTIME_MATRIX_GRAPHICAL_H

#include "runtime/matrix/dominance.h"
#include "runtime/matrix/solution.h"

/* intercept + slope p. It owns its numbers. */
typedef struct PayoffLine {
  size_t reply; /* the opponent's strategy, in the whole game */
  Number intercept, slope;
  Number height;   /* at the optimal p */
  bool worthwhile; /* the height is the game's value */
} PayoffLine;

typedef struct PayoffGraph {
  MatrixSide side;
  size_t first, second; /* the player's two strategies, in the whole game */
  Number p;             /* borrowed from the solution */
  ARRAY(PayoffLine) lines;
  size_t crossing[2]; /* two of the lines that meet at the optimum: one rises, the other falls */
} PayoffGraph;

/* The graph of the reduced game, for a solution that plays no dominated strategy. False, with nothing to
   free, unless a player has just two strategies left. */
bool payoff_graph_make(const Matrix *matrix, const Dominance *dominance, const MatrixSolution *solution,
                       PayoffGraph *graph);
void payoff_graph_free(PayoffGraph *graph);

#endif
