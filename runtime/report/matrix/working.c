#include "runtime/report/matrix/working.h"

#include "runtime/data/payoffs.h"

const char *matrix_report_label(const MatrixReport *work, MatrixSide side, size_t strategy) {
  Buffer line = {0};
  for (const char *at = report_value(work->report, payoffs_label(work->game, side, strategy)); *at; at++)
    buffer_add_bytes(&line, (unsigned char)*at < ' ' ? " " : at, 1);
  return document_take(work->report->document, &line);
}

static Table *open_table(const MatrixReport *work, const Dominance *dominance) {
  Table *table = document_table(work->report->document);
  table_column(table, ALIGN_LEFT, "");
  ARRAY_EACH (column, &dominance->kept[MATRIX_COLUMNS]) {
    table_column(table, ALIGN_RIGHT, matrix_report_label(work, MATRIX_COLUMNS, *column));
    if (table->columns.count == 2) table_rule_column(table);
  }
  return table;
}

static void add_row(const MatrixReport *work, Table *table, size_t row, const Dominance *dominance) {
  table_text_row(table, matrix_report_label(work, MATRIX_ROWS, row), NULL);
  ARRAY_EACH (column, &dominance->kept[MATRIX_COLUMNS])
    table_cell(table, "%s",
               report_fraction(work->report, matrix_payoff(&work->matrix, MATRIX_ROWS, row, *column)));
}

/* ---- Pure strategies ---- */

static void add_worst(const MatrixReport *work, Table *table, MatrixSide side, size_t strategy) {
  Number worst = matrix_worst(&work->matrix, side, strategy);
  table_cell(table, "%s", report_fraction(work->report, worst));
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
  Buffer list = {0};
  ARRAY_EACH (saddle, &work->saddles) {
    if (list.length) buffer_add(&list, saddle == &ARRAY_LAST(&work->saddles) ? " and " : ", ");
    buffer_format(&list, "(%s, %s)", matrix_report_label(work, MATRIX_ROWS, saddle->row),
                  matrix_report_label(work, MATRIX_COLUMNS, saddle->column));
  }
  if (work->saddles.count)
    document_paragraph(document, "They are equal, so nobody needs to mix: there %s at %s.",
                       work->saddles.count == 1 ? "is a saddle point" : "are saddle points",
                       document_take(document, &list));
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
                     report_fraction(report, matrix_security(&work->matrix, MATRIX_ROWS)));
  document_paragraph(report->document, "The upper value (minimax) is %s, the least column maximum.",
                     report_fraction(report, matrix_security(&work->matrix, MATRIX_COLUMNS)));
  write_saddles(work);
}

/* ---- Dominance ---- */

static void write_removal(const MatrixReport *work, size_t number, DominanceStep step) {
  static const char *const relations[] = {[DOMINATION_EQUAL] = "is equal to",
                                          [DOMINATION_WEAK] = "is weakly dominated by",
                                          [DOMINATION_STRICT] = "is strictly dominated by"};
  document_paragraph(work->report->document, "%zu. %s %s %s %s %s.", number,
                     step.side == MATRIX_ROWS ? "Row" : "Column",
                     matrix_report_label(work, step.side, step.removed), relations[step.kind],
                     matrix_side_name(step.side), matrix_report_label(work, step.side, step.by));
}

void matrix_report_dominance(const MatrixReport *work, const Dominance *dominance) {
  Document *document = work->report->document;
  document_heading(document, "Dominance");
  if (!dominance->steps.count) {
    document_paragraph(document, "No row is dominated by another row, and no column by another column.");
    return;
  }
  document_paragraph(document, "Strategies go in this order, each judged against those that are left:");
  for (size_t i = 0; i < dominance->steps.count; i++) write_removal(work, i + 1, dominance->steps.items[i]);
  document_heading(document, "Reduced game");
  Table *table = open_table(work, dominance);
  ARRAY_EACH (row, &dominance->kept[MATRIX_ROWS]) add_row(work, table, *row, dominance);
}
