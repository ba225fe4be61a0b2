/* What `solve` says about a matrix game. */
#include "runtime/report/matrix/working.h"

#include "runtime/data/payoffs.h"

enum { LISTED_STRATEGIES = 20 };

/* ---- For people ---- */

static void write_strategy(const MatrixReport *work, MatrixSide side) {
  Report *report = work->report;
  const Number *probabilities = work->solution.strategy[side];
  size_t count = work->solution.count[side], played = 0;
  bool lists_all = report->document->is_worksheet;
  for (size_t i = 0; i < count; i++) played += lists_all || number_sign(probabilities[i]);
  Excerpt excerpt = report_excerpt(report, played, LISTED_STRATEGIES);
  Table *table = document_table(report->document);
  table_column(
      table, ALIGN_LEFT,
      document_format(report->document, "%s's %s", matrix_player_name(side), matrix_side_name(side)));
  table_column(table, ALIGN_LEFT, "probability");
  for (size_t i = 0, row = 0; i < count; i++) {
    if (!lists_all && !number_sign(probabilities[i])) continue;
    if (!excerpt_row(excerpt, table, row++, side == MATRIX_ROWS ? "rows" : "columns")) continue;
    table_text_row(table, matrix_report_label(work, side, i), report_number(report, probabilities[i]), NULL);
    table_answer(table);
  }
  if (played < count) table_text_row(table, "any other", "0", NULL);
}

static void write_solution(const MatrixReport *work) {
  Report *report = work->report;
  document_heading(report->document, "Optimal strategies");
  write_strategy(work, MATRIX_ROWS);
  write_strategy(work, MATRIX_COLUMNS);
  document_paragraph(report->document, "The value of the game is %s.",
                     document_fill_in(report->document, report_number(report, work->solution.value)));
  document_note(report->document,
                "Checked exactly: Left's strategy wins at least this against every column, and "
                "Right's pays at most this against every row.");
}

static void write_dominance(const MatrixReport *work) {
  document_heading(work->report->document, "Dominance");
  if (work->dominance.steps.count)
    matrix_report_removals(work, 0);
  else
    document_paragraph(work->report->document,
                       "No row is dominated by another row, and no column by another column.");
}

/* Where each player has three strategies or more. False if the budget ran out. */
static bool write_beyond_two(MatrixReport *work) {
  Document *document = work->report->document;
  size_t first = work->dominance.steps.count;
  if (!dominance_remove_by_mixtures(&work->both, DOMINATION_EQUAL, &work->solution,
                                    work->report->machine->budget, &work->dominance))
    return false;
  if (work->dominance.steps.count > first) {
    document_heading(document, "Dominance by mixtures");
    matrix_report_removals(work, first);
  }
  if (matrix_report_graph(work)) return true;
  document_heading(document, "Equalising equations");
  document_paragraph(document, "Which strategies to play is found by trial, or by the simplex method%s.",
                     work->report->options.tableaux
                         ? " below"
                         : document_format(document, ", which %s shows",
                                           machine_word(work->report->machine, ORMSC_WORD_TABLEAUX)));
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    matrix_report_equations(work, side, work->solution.strategy[side]);
  return true;
}

static bool write_working(MatrixReport *work) {
  ReportOptions options = work->report->options;
  matrix_report_security(work);
  write_dominance(work);
  bool is_open = !work->saddles.count && !matrix_report_graph(work);
  return (!is_open || !options.explain || write_beyond_two(work)) &&
         (!options.tableaux || matrix_report_tableaux(work));
}

static bool write_blocks(MatrixReport *work) {
  Report *report = work->report;
  const Matrix *matrix = &work->matrix;
  const char *method =
      document_format(report->document, "%zu × %zu matrix game, %s", matrix->rows, matrix->columns,
                      method_title(METHOD_SADDLE_POINT + work->solution.method));
  document_headline(report->document, method, "%s: value %s", report_title(report),
                    report_number(report, work->solution.value));
  if (matrix_report_is_worked(work) && !write_working(work)) return false;
  write_solution(work);
  if (report->options.tableaux && !matrix_is_small(matrix))
    document_note(report->document, "Tableaux are shown only for games of up to %d rows and columns.",
                  MATRIX_REDUCED_UP_TO);
  return true;
}

/* ---- For programs ---- */

void report_matrix_player(Json *player, Value game, MatrixSide side, const MatrixSolution *solution) {
  Json *labels = json_array(player, "labels"), *strategy = json_array(player, "strategy");
  for (size_t i = 0; i < solution->count[side]; i++) {
    json_value(labels, NULL, payoffs_label(game, side, i));
    json_number(strategy, NULL, solution->strategy[side][i]);
  }
}

static void write_fields(const MatrixReport *work) {
  Json *fields = work->report->document->fields;
  json_text(fields, "method", method_title(METHOD_SADDLE_POINT + work->solution.method));
  json_number(fields, "lower", matrix_security(&work->matrix, MATRIX_ROWS));
  json_number(fields, "upper", matrix_security(&work->matrix, MATRIX_COLUMNS));
  matrix_report_add_cells(work, json_array(fields, "saddles"), &work->saddles);
  report_matrix_player(json_object(fields, "left"), work->game, MATRIX_ROWS, &work->solution);
  report_matrix_player(json_object(fields, "right"), work->game, MATRIX_COLUMNS, &work->solution);
  if (matrix_is_small(&work->matrix)) matrix_report_add_removals(work, json_array(fields, "dominated"));
}

/* False if the budget ran out. */
static bool write_zero_sum(MatrixReport *work) {
  Report *report = work->report;
  work->saddles = matrix_saddles(&work->matrix);
  json_text(report->document->fields, "kind", "matrix");
  json_number(report->document->fields, "value", work->solution.value);
  if (matrix_is_small(&work->matrix) &&
      !dominance_remove(&work->both, DOMINATION_EQUAL, report->machine->budget, &work->dominance))
    return false;
  if (report->options.json) write_fields(work);
  return report->options.json || write_blocks(work);
}

bool report_matrix(Report *report, const Solution *solution) {
  Value game = solution->subject;
  MatrixReport work = {report, game, payoffs_are_pairs(game), payoffs_of_both(game),
                       .solution = solution->result.strategies};
  work.matrix = work.both.own[MATRIX_ROWS];
  work.dominance = dominance_start(&work.matrix);
  bool done = work.has_pairs ? matrix_report_bimatrix(&work, &solution->result) : write_zero_sum(&work);
  dominance_free(&work.dominance);
  ARRAY_FREE(&work.saddles);
  bimatrix_free(&work.both);
  return done || machine_fail_budget(report->machine, report->span);
}
