/* The working of a small matrix game, as an exam's model answer shows it. */
#ifndef ORMSC_RUNTIME_REPORT_MATRIX_WORKING_H
#define ORMSC_RUNTIME_REPORT_MATRIX_WORKING_H

#include "runtime/matrix/matrix.h"
#include "runtime/report/report.h"

/* What the parts of the report share. */
typedef struct MatrixReport {
  Report *report;
  Value game;
  Matrix matrix;
  MatrixSolution solution; /* borrowed */
  MatrixCells saddles;
} MatrixReport;

static inline const char *matrix_player_name(MatrixSide side) {
  return IR_PLAYERS[side].name;
}

static inline const char *matrix_side_name(MatrixSide side) {
  return side == MATRIX_ROWS ? "row" : "column";
}

const char *matrix_report_label(const MatrixReport *work, MatrixSide side, size_t strategy);

/* The table with its margins, the lower and upper values, and the saddle points. */
void matrix_report_security(const MatrixReport *work);
/* Each removal, and the reduced game. */
void matrix_report_dominance(const MatrixReport *work, const Dominance *dominance);
/* Adds nothing unless a player has just two strategies left. */
void matrix_report_graph(const MatrixReport *work, const Dominance *dominance);

#endif
