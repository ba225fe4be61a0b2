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
    table_row(table);
    table_cell(table, "%s", matrix_report_label(work, side, i));
    table_cell(table, "%s", report_number(report, probabilities[i]));
  }
  if (played == count) return;
  table_row(table);
  table_cell(table, "any other");
  table_cell(table, "0");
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
  const char *method = document_format(report->document, "%zu × %zu matrix game, %s", matrix->rows,
                                       matrix->columns, method_title(work->method));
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

static void add_label(const MatrixReport *work, Json *parent, const char *key, MatrixSide side,
                      size_t strategy) {
  Value label = collection_at(payoffs_labels(work->game, side), strategy);
  json_value(parent, key, label);
  value_release(label);
}

static void add_saddles(const MatrixReport *work, Json *list) {
  size_t count;
  MatrixCell *saddles = matrix_saddles(&work->matrix, &count);
  for (size_t i = 0; i < count; i++) {
    Json *pair = json_array(list, NULL);
    add_label(work, pair, NULL, MATRIX_ROWS, saddles[i].row);
    add_label(work, pair, NULL, MATRIX_COLUMNS, saddles[i].column);
  }
  free(saddles);
}

static void add_player(const MatrixReport *work, Json *player, MatrixSide side) {
  Json *labels = json_array(player, "labels"), *strategy = json_array(player, "strategy");
  for (size_t i = 0; i < work->solution.count[side]; i++) {
    add_label(work, labels, NULL, side, i);
    json_number(strategy, NULL, work->solution.strategy[side][i]);
  }
}

static void add_removals(const MatrixReport *work, Json *list, const Dominance *dominance) {
  for (size_t i = 0; i < dominance->steps.count; i++) {
    const DominanceStep *step = &dominance->steps.items[i];
    Json *removal = json_object(list, NULL);
    json_text(removal, "player", matrix_player_name(step->side));
    add_label(work, removal, "strategy", step->side, step->removed);
    add_label(work, removal, "by", step->side, step->by);
    json_bool(removal, "strictly", step->kind == DOMINATION_STRICT);
  }
}

static void write_fields(const MatrixReport *work, const Dominance *dominance) {
  Json *fields = work->report->document->fields;
  json_text(fields, "method", method_title(work->method));
  json_number(fields, "lower", work->security[MATRIX_ROWS].level);
  json_number(fields, "upper", work->security[MATRIX_COLUMNS].level);
  add_saddles(work, json_array(fields, "saddles"));
  add_player(work, json_object(fields, "left"), MATRIX_ROWS);
  add_player(work, json_object(fields, "right"), MATRIX_COLUMNS);
  if (can_be_worked(&work->matrix)) add_removals(work, json_array(fields, "dominated"), dominance);
}

bool report_matrix(Report *report, const Solution *solution) {
  MatrixReport work = {.report = report,
                       .game = solution->subject,
                       .matrix = payoffs_of_value(solution->subject),
                       .method = solution->result.method,
                       .solution = solution->result.strategies};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    work.security[side] = matrix_security(&work.matrix, side);
  Dominance dominance = {0};
  bool good = !can_be_worked(&work.matrix) ||
              dominance_find(&work.matrix, report->machine->budget, &dominance) ||
              machine_fail_budget(report->machine, report->span);
  json_text(report->document->fields, "kind", "matrix");
  json_number(report->document->fields, "value", work.solution.value);
  if (good) (report->options.json ? write_fields : write_blocks)(&work, &dominance);
  dominance_free(&dominance);
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) free(work.security[side].worst);
  matrix_free(&work.matrix);
  return good;
}
