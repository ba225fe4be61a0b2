/* Games with a payoff for each player, which each maximizes. */
#ifndef ORMSC_RUNTIME_MATRIX_BIMATRIX_H
#define ORMSC_RUNTIME_MATRIX_BIMATRIX_H

#include "runtime/matrix/matrix.h"

/* Each player's payoffs have that player's strategies as their rows, so the column player's are transposed.
   What holds for the rows of a matrix game then serves for both. */
typedef struct Bimatrix {
  Matrix own[2]; /* by side */
} Bimatrix;

/* The caller fills in the entries. */
Bimatrix bimatrix_new(size_t rows, size_t columns);
Bimatrix bimatrix_of_zero_sum(const Matrix *matrix);
void bimatrix_free(Bimatrix *game);

/* Where the player's payoff in a cell of the table is kept. */
static inline Number *bimatrix_at(const Bimatrix *game, MatrixSide side, MatrixCell cell) {
  return side == MATRIX_ROWS ? matrix_at(&game->own[side], cell.row, cell.column)
                             : matrix_at(&game->own[side], cell.column, cell.row);
}

/* Whether no other strategy of the player pays more against the opponent's in that cell. */
bool bimatrix_is_best_reply(const Bimatrix *game, MatrixSide side, MatrixCell cell);
/* The cells that no other improves for one player without harming the other, row by row. */
MatrixCells bimatrix_pareto_optima(const Bimatrix *game);

/* A player's best replies in a 2 x 2 game: a path across the square of the two players' probabilities of
   their first strategies. It has no corners if the player is always indifferent, and any reply is best. */
typedef struct ReplyCurve {
  Number corners[4][2]; /* each by side */
  size_t count;
} ReplyCurve;

ReplyCurve bimatrix_reply_curve(const Bimatrix *game, MatrixSide side);
void reply_curve_free(ReplyCurve *curve);

/* ---- Iterated dominance (dominance.c). Each goes on from `dominance`, removes only what is dominated at
   least as strongly as `least`, and is false if the budget ran out. ---- */

bool dominance_remove(const Bimatrix *game, Domination least, Budget *budget, Dominance *dominance);
/* Also by mixtures. A strategy that `spared` plays is kept; that may be NULL. */
bool dominance_remove_by_mixtures(const Bimatrix *game, Domination least, const MatrixSolution *spared,
                                  Budget *budget, Dominance *dominance);

/* ---- Nash equilibria (equilibria.c) ----

   The equilibria of a game form finitely many convex sets, and the extreme ones are their corners. In a game
   that is not degenerate there are no others. */

/* It owns its numbers. */
typedef struct Equilibrium {
  Number *strategy[2]; /* by side: a probability for each pure strategy */
  size_t count[2];
  Number payoff[2];
} Equilibrium;

typedef ARRAY(Equilibrium) Equilibria;

/* Every extreme equilibrium, in ascending order of the probabilities. False if the budget ran out. Free the
   result in either case. */
bool equilibria_find(const Bimatrix *game, Budget *budget, Equilibria *equilibria);
void equilibria_free(Equilibria *equilibria);
/* Whether two of them do; if not, the game has no other equilibria. */
bool equilibria_share_a_strategy(const Equilibria *equilibria);
/* Orders two strategies of one player. */
int equilibria_compare_strategies(const Equilibrium *a, const Equilibrium *b, MatrixSide side);

#endif
