/* Zero-sum games in normal form. The row player receives the entry and maximizes; the column player pays it.

   Most of the theory is the same for both players with the order reversed, so functions take a side and speak
   of that player's `own` strategy and the `other` player's. It starts with what pure strategies can
   tell, and goes on in the order of a lecture. */
#ifndef ORMSC_RUNTIME_MATRIX_MATRIX_H
#define ORMSC_RUNTIME_MATRIX_MATRIX_H

#include "runtime/host/budget.h"
#include "runtime/number/number.h"
#include "support/array.h"

typedef enum MatrixSide { MATRIX_ROWS, MATRIX_COLUMNS } MatrixSide;

/* At least one row and one column. */
typedef struct Matrix {
  size_t rows, columns;
  Number *entries; /* row by row; finite; owned */
} Matrix;

/* The caller fills in the entries. */
Matrix matrix_new(size_t rows, size_t columns);
void matrix_free(Matrix *matrix);

static inline MatrixSide matrix_opponent(MatrixSide side) {
  return side == MATRIX_ROWS ? MATRIX_COLUMNS : MATRIX_ROWS;
}

static inline size_t matrix_strategies(const Matrix *matrix, MatrixSide side) {
  return side == MATRIX_ROWS ? matrix->rows : matrix->columns;
}

static inline Number *matrix_at(const Matrix *matrix, size_t row, size_t column) {
  return &matrix->entries[row * matrix->columns + column];
}

/* Borrowed. */
static inline Number matrix_payoff(const Matrix *matrix, MatrixSide side, size_t own, size_t other) {
  return matrix->entries[side == MATRIX_ROWS ? own * matrix->columns + other : other * matrix->columns + own];
}

/* Positive if the player would rather have the payoff `a` than `b`, negative if the reverse. */
static inline int matrix_preference(MatrixSide side, Number a, Number b) {
  return side == MATRIX_ROWS ? number_compare(a, b) : number_compare(b, a);
}

/* Weights for a player's strategies, all 0 at first. */
Number *mixture_new(size_t count);
/* Scales whole weights so that they add up to 1, and returns what they added up to. */
Number mixture_normalize(Number *weights, size_t count);
/* The mean entry where the player's strategy meets a mixture of the opponent's. */
Number matrix_expected(const Matrix *matrix, MatrixSide side, size_t own, const Number *mixture);

/* The least entry; borrowed. */
Number matrix_least(const Matrix *matrix);
/* A row's minimum, or a column's maximum; borrowed. */
Number matrix_worst(const Matrix *matrix, MatrixSide side, size_t own);
/* The best of those, which the player is sure of without mixing: the lower value, or the upper. */
Number matrix_security(const Matrix *matrix, MatrixSide side);

typedef struct MatrixCell {
  size_t row, column;
} MatrixCell;

typedef ARRAY(MatrixCell) MatrixCells;

/* The entries that are least in their row and greatest in their column, row by row. */
MatrixCells matrix_saddles(const Matrix *matrix);

/* ---- Dominance (dominance.c) ----

   Iterated weak dominance by pure strategies. What is left depends on the order of removal, so the order is
   fixed: every dominated row, then every dominated column, and again until nothing goes. Of equal strategies
   the first stays. Optimal strategies of the reduced game are optimal in the whole. */

/* From the weakest to the strongest. */
typedef enum Domination { DOMINATION_NONE, DOMINATION_EQUAL, DOMINATION_WEAK, DOMINATION_STRICT } Domination;

typedef struct DominanceStep {
  MatrixSide side;
  size_t removed, by; /* `by` outlasts this side's turn */
  Domination kind;    /* against the opponent's strategies that were left at the time */
  Number *mixture;    /* NULL; or, in place of `by`, a probability for each of `count` strategies */
  size_t count;
} DominanceStep;

typedef struct Dominance {
  ARRAY(DominanceStep) steps;
  ARRAY(size_t) kept[2]; /* by side, ascending */
} Dominance;

/* With every strategy kept. */
Dominance dominance_start(const Matrix *matrix);
/* False if the budget ran out. Free the result in either case. */
bool dominance_find(const Matrix *matrix, Budget *budget, Dominance *dominance);
/* What is kept of a matrix whose rows are the strategies of `side`. */
Matrix dominance_reduced_game(const Matrix *matrix, const Dominance *dominance, MatrixSide side);
void dominance_free(Dominance *dominance);

/* ---- Mixed strategies (solution.c) ----

   The value of a matrix game and an optimal mixed strategy for each player, exactly.

   Without a saddle point, the game is a linear program (program.c). Floating point guesses which strategies
   are played, and lifting solves their equations exactly. Where that guess proves wrong, it is made
   again with ever more digits; as a last resort the simplex method runs in integers.
   No route is trusted: an answer stands only if it is certified. */

/* In the order in which they are tried. */
typedef enum MatrixMethod {
  MATRIX_BY_SADDLE,
  MATRIX_BY_LIFTING,
  MATRIX_BY_PRECISION,
  MATRIX_BY_PIVOTING
} MatrixMethod;

/* It owns its numbers. */
typedef struct MatrixSolution {
  Number value;
  Number *strategy[2]; /* by side: a probability for each pure strategy */
  size_t count[2];
  MatrixMethod method;
} MatrixSolution;

/* A game with no more strategies than this on either side is first reduced by dominance, as it would be by
   hand, so that its solution agrees with the working. */
enum { MATRIX_REDUCED_UP_TO = 32 };

static inline bool matrix_is_small(const Matrix *matrix) {
  return matrix->rows <= MATRIX_REDUCED_UP_TO && matrix->columns <= MATRIX_REDUCED_UP_TO;
}

/* False, with nothing to free, if the budget ran out. */
bool matrix_solve(const Matrix *matrix, Budget *budget, MatrixSolution *solution);
/* By one method of program.c alone: also false if that one finds no certified answer. Pivoting always finds
 * one. */
bool matrix_solve_by(const Matrix *matrix, MatrixMethod method, Budget *budget, MatrixSolution *solution);

/* The whole number that makes the payoff at least 1, and less than 2. */
Number matrix_shift_to_positive(Number payoff);
struct LinearProgram;
/* The constraints (matrix + shift) y <= 1. False if the budget ran out. Free the program in either case. */
bool matrix_program(const Matrix *matrix, Number shift, Budget *budget, struct LinearProgram *program);

/* With the value 0 and all probabilities 0. */
MatrixSolution matrix_solution_new(size_t rows, size_t columns, MatrixMethod method);
void matrix_solution_free(MatrixSolution *solution);

/* The minimax certificate: both strategies are probabilities, and each secures the value against every reply.
   Also false if the budget ran out. */
bool matrix_certify(const Matrix *matrix, const MatrixSolution *solution, Budget *budget);

/* ---- The simplex method by hand (tableaux.c) ---- */

/* A full tableau. Its columns are the y's, the slacks and the right side; its last row is the objective. */
typedef struct SimplexStep {
  Matrix table;
  size_t *basic;            /* by row: the column of its variable */
  size_t entering, leaving; /* the pivot's column and row; SIZE_MAX at the optimum */
} SimplexStep;

typedef ARRAY(SimplexStep) SimplexSteps;

/* The shift must make every entry positive. False if the budget ran out. Free the steps in either case. */
bool matrix_simplex_steps(const Matrix *matrix, Number shift, Budget *budget, SimplexSteps *steps);
void matrix_simplex_steps_free(SimplexSteps *steps);

/* ---- Two strategies (graphical.c) ----

   The graphical method, for a player with two strategies who plays the first with probability p. Against each
   reply the payoff is a line in p. The opponent picks the worst line at each p, and the best point of that
   envelope is the solution. */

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
  size_t crossing[2];     /* two of the lines that meet at the optimum: one rises, the other falls */
  ARRAY(Number) envelope; /* its corners from p = 0 to 1, as p, height, p, height, ... */
} PayoffGraph;

/* The graph of the reduced game, for a solution that plays no dominated strategy. False, with nothing to
   free, unless a player has just two strategies left. */
bool payoff_graph_make(const Matrix *matrix, const Dominance *dominance, const MatrixSolution *solution,
                       PayoffGraph *graph);
void payoff_graph_free(PayoffGraph *graph);

#endif
