/* The working of a small matrix game, as an exam's model answer shows it. */
#ifndef ORMSC_RUNTIME_REPORT_MATRIX_WORKING_H
#define ORMSC_RUNTIME_REPORT_MATRIX_WORKING_H

#include "runtime/matrix/bimatrix.h"
#include "runtime/report/report.h"

/* What the parts of the report share. */
typedef struct MatrixReport {
  Report *report;
  Value game;
  bool has_pairs;
  Bimatrix both;
  Matrix matrix;       /* Left's payoffs, borrowed from `both` */
  Dominance dominance; /* as far as the report has come */

  /* Of a zero-sum game. */
  MatrixSolution solution; /* borrowed */
  MatrixCells saddles;
} MatrixReport;

static inline const char *matrix_player_name(MatrixSide side) {
  return IR_PLAYERS[side].name;
}

static inline const char *matrix_side_name(MatrixSide side) {
  return side == MATRIX_ROWS ? "row" : "column";
}

/* The textbooks' names for the two players' probabilities. */
static inline const char *matrix_variable_name(MatrixSide side) {
  return side == MATRIX_ROWS ? "p" : "q";
}

/* A player's payoffs as the report tells them, and the player's side of that matrix. A zero-sum game is told
   in Left's payoffs throughout. */
typedef struct ToldPayoffs {
  const Matrix *matrix;
  MatrixSide side;
} ToldPayoffs;

static inline ToldPayoffs matrix_report_told(const MatrixReport *work, MatrixSide side) {
  return work->has_pairs ? (ToldPayoffs){&work->both.own[side], MATRIX_ROWS}
                         : (ToldPayoffs){&work->matrix, side};
}

/* ---- Words and tables (working.c) ---- */

/* Whether the report has room for the working. If only the options forbid it, it is marked as shortened. */
bool matrix_report_is_worked(const MatrixReport *work);
const char *matrix_report_label(const MatrixReport *work, MatrixSide side, size_t strategy);
/* "= 2/3" or "≈ 0.6667", as an answer. */
const char *matrix_report_equals(const MatrixReport *work, Number number);
/* "a: 2/3, b: 1/3", or just "a". */
const char *matrix_report_mixture(const MatrixReport *work, MatrixSide side, const Number *mixture);
/* "(a, b), (a, c) and (b, c)". */
const char *matrix_report_cells(const MatrixReport *work, const MatrixCells *cells);

/* Of the strategies that are kept. Where there are pairs, best replies are marked. */
void matrix_report_payoffs(const MatrixReport *work, const Dominance *dominance);
/* The table with its margins, the lower and upper values, and the saddle points. */
void matrix_report_security(const MatrixReport *work);
/* Each removal from number `first` on, and the reduced game. */
void matrix_report_removals(const MatrixReport *work, size_t first);

/* For programs: arrays of [row, column], and of the removals. */
void matrix_report_add_cells(const MatrixReport *work, Json *list, const MatrixCells *cells);
void matrix_report_add_removals(const MatrixReport *work, Json *list);

/* ---- The methods, each in a file of its name ---- */

/* False, adding nothing, unless a player has just two strategies left. */
bool matrix_report_graph(const MatrixReport *work);
/* Those that determine the player's mixture: all of the opponent's best replies to it pay the same. */
void matrix_report_equations(const MatrixReport *work, MatrixSide side, const Number *mixture);
/* False if the budget ran out. */
bool matrix_report_tableaux(const MatrixReport *work);
/* The whole report on a game with two payoffs. False if the budget ran out. */
bool matrix_report_bimatrix(MatrixReport *work, const Result *result);

#endif
