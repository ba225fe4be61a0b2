/* What `solve` says about a matrix game. */
#include "runtime/report/matrix/working.h"

#include "runtime/data/payoffs.h"

/* A game of up to this size is worked in full; with --full or --explain, up to MATRIX_REDUCED_UP_TO. */
enum { WORKED_ROWS = 20, WORKED_COLUMNS = 14, LISTED_STRATEGIES = 20 };

static bool can_be_worked(const Matrix *matrix) {
  return matrix->rows <= MATRIX_REDUCED_UP_TO && matrix->columns <= MATRIX_REDUCED_UP_TO;
}

/* ---- For people ---- */

static void write_strategy(const MatrixReport *work, MatrixSide side) {
  Report *report = work->report;
  const Number *probabilities = work->solution.strategy[side];
  size_t count = work->solution.count[side], played = 0;
  for (size_t i = 0; i < count; i++) played += number_sign(probabilities[i]) != 0;
  Excerpt excerpt = report_excerpt(report, played, LISTED_STRATEGIES);
  Table *table = document_table(report->document);
  table_column(
      table, ALIGN_LEFT,
      document_format(report->document, "%s's %s", matrix_player_name(side), matrix_side_name(side)));
  table_column(table, ALIGN_LEFT, "probability");
  for (size_t i = 0, row = 0; i < count; i++) {
    if (!number_sign(probabilities[i])) continue;
    if (!excerpt_row(excerpt, table, row++, side == MATRIX_ROWS ? "rows" : "columns")) continue;
    table_text_row(table, matrix_report_label(work, side, i), report_number(report, probabilities[i]), NULL);
  }
  if (played < count) table_text_row(table, "any other", "0", NULL);
}

static void write_solution(const MatrixReport *work) {
  Report *report = work->report;
  document_heading(report->document, "Optimal strategies");
  write_strategy(work, MATRIX_ROWS);
  write_strategy(work, MATRIX_COLUMNS);
  document_paragraph(report->document, "The value of the game is %s.",
                     report_number(report, work->solution.value));
  document_note(report->document,
                "Checked exactly: Left's strategy wins at least this against every column, and "
                "Right's pays at most this against every row.");
}

static void write_blocks(const MatrixReport *work, const Dominance *dominance) {
  Report *report = work->report;
  const Matrix *matrix = &work->matrix;
  const char *method =
      document_format(report->document, "%zu × %zu matrix game, %s", matrix->rows, matrix->columns,
                      method_title(METHOD_SADDLE_POINT + work->solution.method));
  document_headline(report->document, method, "%s: value %s", report_title(report),
                    report_number(report, work->solution.value));
  bool wanted = report->options.full || report->options.explain ||
                (matrix->rows <= WORKED_ROWS && matrix->columns <= WORKED_COLUMNS);
  if (can_be_worked(matrix) && wanted) {
    matrix_report_security(work);
    matrix_report_dominance(work, dominance);
    if (work->solution.method != MATRIX_BY_SADDLE) matrix_report_graph(work, dominance);
  }
  report->shortened |= can_be_worked(matrix) && !wanted;
  write_solution(work);
}

/* ---- For programs ---- */

static void add_saddles(const MatrixReport *work, Json *list) {
  ARRAY_EACH (saddle, &work->saddles) {
    Json *pair = json_array(list, NULL);
    json_value(pair, NULL, payoffs_label(work->game, MATRIX_ROWS, saddle->row));
    json_value(pair, NULL, payoffs_label(work->game, MATRIX_COLUMNS, saddle->column));
  }
}

void report_matrix_player(Json *player, Value game, MatrixSide side, const MatrixSolution *solution) {
  Json *labels = json_array(player, "labels"), *strategy = json_array(player, "strategy");
  for (size_t i = 0; i < solution->count[side]; i++) {
    json_value(labels, NULL, payoffs_label(game, side, i));
    json_number(strategy, NULL, solution->strategy[side][i]);
  }
}

static void add_removals(const MatrixReport *work, Json *list, const Dominance *dominance) {
  ARRAY_EACH (step, &dominance->steps) {
    Json *removal = json_object(list, NULL);
    json_text(removal, "player", matrix_player_name(step->side));
    json_value(removal, "strategy", payoffs_label(work->game, step->side, step->removed));
    json_value(removal, "by", payoffs_label(work->game, step->side, step->by));
    json_bool(removal, "strictly", step->kind == DOMINATION_STRICT);
  }
}

static void write_fields(const MatrixReport *work, const Dominance *dominance) {
  Json *fields = work->report->document->fields;
  json_text(fields, "method", method_title(METHOD_SADDLE_POINT + work->solution.method));
  json_number(fields, "lower", matrix_security(&work->matrix, MATRIX_ROWS));
  json_number(fields, "upper", matrix_security(&work->matrix, MATRIX_COLUMNS));
  add_saddles(work, json_array(fields, "saddles"));
  report_matrix_player(json_object(fields, "left"), work->game, MATRIX_ROWS, &work->solution);
  report_matrix_player(json_object(fields, "right"), work->game, MATRIX_COLUMNS, &work->solution);
  if (can_be_worked(&work->matrix)) add_removals(work, json_array(fields, "dominated"), dominance);
}

bool report_matrix(Report *report, const Solution *solution) {
  MatrixReport work = {.report = report,
                       .game = solution->subject,
                       .matrix = payoffs_of_value(solution->subject),
                       .solution = solution->result.strategies};
  work.saddles = matrix_saddles(&work.matrix);
  Dominance dominance = {0};
  bool good = !can_be_worked(&work.matrix) ||
              dominance_find(&work.matrix, report->machine->budget, &dominance) ||
              machine_fail_budget(report->machine, report->span);
  json_text(report->document->fields, "kind", "matrix");
  json_number(report->document->fields, "value", work.solution.value);
  if (good) (report->options.json ? write_fields : write_blocks)(&work, &dominance);
  dominance_free(&dominance);
  ARRAY_FREE(&work.saddles);
  matrix_free(&work.matrix);
  return good;
}
