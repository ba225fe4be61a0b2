#include "runtime/report/matrix/working.h"

#include "runtime/data/payoffs.h"

/* A game of up to this size is worked in full; on request, any small one. */
enum { WORKED_ROWS = 20, WORKED_COLUMNS = 14, LISTED_IN_MIXTURE = 12 };

bool matrix_report_is_worked(const MatrixReport *work) {
  ReportOptions options = work->report->options;
  bool wanted = options.full || options.explain || options.tableaux ||
                (work->matrix.rows <= WORKED_ROWS && work->matrix.columns <= WORKED_COLUMNS);
  work->report->shortened |= matrix_is_small(&work->matrix) && !wanted;
  return matrix_is_small(&work->matrix) && wanted;
}

const char *matrix_report_label(const MatrixReport *work, MatrixSide side, size_t strategy) {
  Buffer line = {0};
  for (const char *at = report_value(work->report, payoffs_label(work->game, side, strategy)); *at; at++)
    buffer_add_bytes(&line, (unsigned char)*at < ' ' ? " " : at, 1);
  return document_take(work->report->document, &line);
}

const char *matrix_report_equals(const MatrixReport *work, Number number) {
  return work->report->document->is_worksheet ? "= " DOCUMENT_BLANK : report_equals(work->report, number);
}

const char *matrix_report_mixture(const MatrixReport *work, MatrixSide side, const Number *mixture) {
  Buffer text = {0};
  for (size_t i = 0, listed = 0; i < work->both.own[side].rows; i++) {
    if (!number_sign(mixture[i])) continue;
    if (listed++ == LISTED_IN_MIXTURE && !work->report->options.full) {
      buffer_add(&text, ", …");
      work->report->shortened = true;
      break;
    }
    buffer_format(&text, "%s%s", listed > 1 ? ", " : "", matrix_report_label(work, side, i));
    if (!number_equal(mixture[i], NUMBER_ONE))
      buffer_format(&text, ": %s", report_fraction(work->report, mixture[i]));
  }
  return document_take(work->report->document, &text);
}

const char *matrix_report_cells(const MatrixReport *work, const MatrixCells *cells) {
  Buffer list = {0};
  ARRAY_EACH (cell, cells) {
    if (list.length) buffer_add(&list, cell == &ARRAY_LAST(cells) ? " and " : ", ");
    buffer_format(&list, "(%s, %s)", matrix_report_label(work, MATRIX_ROWS, cell->row),
                  matrix_report_label(work, MATRIX_COLUMNS, cell->column));
  }
  return document_take(work->report->document, &list);
}

/* ---- Tables of payoffs ---- */

static const char *payoff_in(const MatrixReport *work, MatrixSide side, MatrixCell cell) {
  const char *text = report_fraction(work->report, *bimatrix_at(&work->both, side, cell));
  bool marked = work->has_pairs && !work->report->document->is_worksheet &&
                bimatrix_is_best_reply(&work->both, side, cell);
  return marked ? document_format(work->report->document, "%s*", text) : text;
}

static Table *open_table(const MatrixReport *work, const Dominance *dominance) {
  Table *table = document_table(work->report->document);
  table_column(table, ALIGN_LEFT, "");
  ARRAY_EACH (column, &dominance->kept[MATRIX_COLUMNS]) {
    table_column(table, work->has_pairs ? ALIGN_LEFT : ALIGN_RIGHT,
                 matrix_report_label(work, MATRIX_COLUMNS, *column));
    if (table->columns.count == 2 || work->has_pairs) table_rule_column(table);
  }
  return table;
}

static void add_row(const MatrixReport *work, Table *table, size_t row, const Dominance *dominance) {
  table_text_row(table, matrix_report_label(work, MATRIX_ROWS, row), NULL);
  ARRAY_EACH (column, &dominance->kept[MATRIX_COLUMNS]) {
    MatrixCell cell = {row, *column};
    if (work->has_pairs)
      table_cell(table, "%s, %s", payoff_in(work, MATRIX_ROWS, cell), payoff_in(work, MATRIX_COLUMNS, cell));
    else
      table_cell(table, "%s", payoff_in(work, MATRIX_ROWS, cell));
  }
}

void matrix_report_payoffs(const MatrixReport *work, const Dominance *dominance) {
  Table *table = open_table(work, dominance);
  ARRAY_EACH (row, &dominance->kept[MATRIX_ROWS]) add_row(work, table, *row, dominance);
}

/* ---- Pure strategies ---- */

static void add_worst(const MatrixReport *work, Table *table, MatrixSide side, size_t strategy) {
  Number worst = matrix_worst(&work->matrix, side, strategy);
  table_cell(table, "%s", report_fraction(work->report, worst));
  table_answer(table);
  if (number_equal(worst, matrix_security(&work->matrix, side))) table_mark(table);
}

static void write_table(const MatrixReport *work) {
  Dominance whole = dominance_start(&work->matrix);
  Table *table = open_table(work, &whole);
  table_column(table, ALIGN_RIGHT, "row min");
  table_rule_column(table);
  for (size_t i = 0; i < work->matrix.rows; i++) {
    add_row(work, table, i, &whole);
    add_worst(work, table, MATRIX_ROWS, i);
  }
  table_text_row(table, "column max", NULL);
  table_rule_row(table);
  for (size_t j = 0; j < work->matrix.columns; j++) add_worst(work, table, MATRIX_COLUMNS, j);
  dominance_free(&whole);
}

static void write_saddles(const MatrixReport *work) {
  Document *document = work->report->document;
  if (document->is_worksheet)
    document_paragraph(document, "The saddle points, if any: " DOCUMENT_BLANK ".");
  else if (work->saddles.count)
    document_paragraph(document, "They are equal, so nobody needs to mix: there %s at %s.",
                       work->saddles.count == 1 ? "is a saddle point" : "are saddle points",
                       matrix_report_cells(work, &work->saddles));
  else
    document_paragraph(document,
                       "They differ, so there is no saddle point: the players must mix their strategies.");
}

void matrix_report_security(const MatrixReport *work) {
  Report *report = work->report;
  document_paragraph(report->document,
                     "Left picks a row and wins the payoff; Right picks a column and pays it.");
  write_table(work);
  document_paragraph(report->document, "The lower value (maximin) is %s, the greatest row minimum.",
                     document_fill_in(report->document,
                                      report_fraction(report, matrix_security(&work->matrix, MATRIX_ROWS))));
  document_paragraph(
      report->document, "The upper value (minimax) is %s, the least column maximum.",
      document_fill_in(report->document,
                       report_fraction(report, matrix_security(&work->matrix, MATRIX_COLUMNS))));
  write_saddles(work);
}

/* ---- Dominance ---- */

/* What the mixture pays against each reply that was left, beside what the strategy pays. */
static void write_comparison(const MatrixReport *work, const DominanceStep *step) {
  Report *report = work->report;
  MatrixSide other = matrix_opponent(step->side);
  ToldPayoffs told = matrix_report_told(work, step->side);
  Buffer mixed = {0}, pure = {0};
  for (size_t reply = 0; reply < work->both.own[other].rows; reply++) {
    bool is_gone = false;
    for (const DominanceStep *earlier = work->dominance.steps.items; earlier < step; earlier++)
      is_gone |= earlier->side == other && earlier->removed == reply;
    if (is_gone) continue;
    Number mean = matrix_expected(told.matrix, matrix_opponent(told.side), reply, step->mixture);
    buffer_format(&mixed, "%s%s", mixed.length ? ", " : "", report_fraction(report, mean));
    buffer_format(&pure, "%s%s", pure.length ? ", " : "",
                  report_fraction(report, matrix_payoff(told.matrix, told.side, step->removed, reply)));
    number_release(mean);
  }
  document_paragraph(report->document, "That mixture gives (%s) in place of (%s).",
                     document_take(report->document, &mixed), document_take(report->document, &pure));
  document_answer(report->document);
}

static void write_removal(const MatrixReport *work, size_t number, const DominanceStep *step) {
  static const char *const relations[] = {[DOMINATION_EQUAL] = "is equal to",
                                          [DOMINATION_WEAK] = "is weakly dominated by",
                                          [DOMINATION_STRICT] = "is strictly dominated by"};
  Document *document = work->report->document;
  const char *noun = matrix_side_name(step->side);
  const char *by =
      document_fill_in(document, step->mixture ? matrix_report_mixture(work, step->side, step->mixture)
                                               : matrix_report_label(work, step->side, step->by));
  document_paragraph(document, "%zu. %s %s %s %s.", number, step->side == MATRIX_ROWS ? "Row" : "Column",
                     document_fill_in(document, matrix_report_label(work, step->side, step->removed)),
                     relations[step->kind],
                     document_format(document, step->mixture ? "a mixture of %ss (%s)" : "%s %s", noun, by));
  if (step->mixture) write_comparison(work, step);
}

void matrix_report_removals(const MatrixReport *work, size_t first) {
  Document *document = work->report->document;
  const Dominance *dominance = &work->dominance;
  if (!first)
    document_paragraph(document, "Strategies go in this order, each judged against those that are left:");
  for (size_t i = first; i < dominance->steps.count; i++)
    write_removal(work, i + 1, &dominance->steps.items[i]);
  document_heading(document, "Reduced game");
  matrix_report_payoffs(work, dominance);
  document_answers_from(document, document->blocks.count - 2);
}

/* ---- For programs ---- */

void matrix_report_add_cells(const MatrixReport *work, Json *list, const MatrixCells *cells) {
  ARRAY_EACH (cell, cells) {
    Json *pair = json_array(list, NULL);
    json_value(pair, NULL, payoffs_label(work->game, MATRIX_ROWS, cell->row));
    json_value(pair, NULL, payoffs_label(work->game, MATRIX_COLUMNS, cell->column));
  }
}

void matrix_report_add_removals(const MatrixReport *work, Json *list) {
  ARRAY_EACH (step, &work->dominance.steps) {
    Json *removal = json_object(list, NULL);
    json_text(removal, "player", matrix_player_name(step->side));
    json_value(removal, "strategy", payoffs_label(work->game, step->side, step->removed));
    json_value(removal, "by", step->mixture ? VALUE_NONE : payoffs_label(work->game, step->side, step->by));
    json_bool(removal, "strictly", step->kind == DOMINATION_STRICT);
    Json *mixture = step->mixture ? json_array(removal, "mixture") : NULL;
    for (size_t i = 0; i < step->count; i++) json_number(mixture, NULL, step->mixture[i]);
  }
}
