#include "runtime/report/matrix/working.h"

#include "runtime/data/payoffs.h"

const char *matrix_report_label(const MatrixReport *work, MatrixSide side, size_t strategy) {
  Value label = collection_at(payoffs_labels(work->game, side), strategy);
  Buffer line = {0};
  for (const char *at = report_value(work->report, label); *at; at++)
    buffer_add_bytes(&line, (unsigned char)*at < ' ' ? " " : at, 1);
  value_release(label);
  return document_take(work->report->document, &line);
}

/* Some of a player's strategies; without `chosen`, all of them. */
typedef struct Selection {
  const size_t *chosen;
  size_t count;
} Selection;

static size_t selected(Selection selection, size_t i) {
  return selection.chosen ? selection.chosen[i] : i;
}

static Table *open_table(const MatrixReport *work, Selection columns) {
  Table *table = document_table(work->report->document);
  table_column(table, ALIGN_LEFT, "");
  for (size_t j = 0; j < columns.count; j++) {
    table_column(table, ALIGN_RIGHT, matrix_report_label(work, MATRIX_COLUMNS, selected(columns, j)));
    if (!j) table_rule_column(table);
  }
  return table;
}

static void add_row(const MatrixReport *work, Table *table, size_t row, Selection columns) {
  table_row(table);
  table_cell(table, "%s", matrix_report_label(work, MATRIX_ROWS, row));
  for (size_t j = 0; j < columns.count; j++) {
    Number payoff = matrix_payoff(&work->matrix, MATRIX_ROWS, row, selected(columns, j));
    table_cell(table, "%s", report_fraction(work->report, payoff));
  }
}

/* ---- Pure strategies ---- */

static void add_worst(const MatrixReport *work, Table *table, MatrixSide side, size_t strategy) {
  const MatrixSecurity *security = &work->security[side];
  table_cell(table, "%s", report_fraction(work->report, security->worst[strategy]));
  if (number_equal(security->worst[strategy], security->level)) table_mark(table);
}

static void write_table(const MatrixReport *work) {
  Selection columns = {NULL, work->matrix.columns};
  Table *table = open_table(work, columns);
  table_column(table, ALIGN_RIGHT, "row min");
  table_rule_column(table);
  for (size_t i = 0; i < work->matrix.rows; i++) {
    add_row(work, table, i, columns);
    add_worst(work, table, MATRIX_ROWS, i);
  }
  table_row(table);
  table_rule_row(table);
  table_cell(table, "column max");
  for (size_t j = 0; j < columns.count; j++) add_worst(work, table, MATRIX_COLUMNS, j);
}

static void write_saddles(const MatrixReport *work) {
  Document *document = work->report->document;
  size_t count;
  MatrixCell *saddles = matrix_saddles(&work->matrix, &count);
  Buffer list = {0};
  for (size_t i = 0; i < count; i++)
    buffer_format(&list, "%s(%s, %s)",
                  !i              ? ""
                  : i + 1 < count ? ", "
                                  : " and ",
                  matrix_report_label(work, MATRIX_ROWS, saddles[i].row),
                  matrix_report_label(work, MATRIX_COLUMNS, saddles[i].column));
  if (count)
    document_paragraph(document, "They are equal, so nobody needs to mix: there %s at %s.",
                       count == 1 ? "is a saddle point" : "are saddle points", buffer_string(&list));
  else
    document_paragraph(document,
                       "They differ, so there is no saddle point: the players must mix their strategies.");
  buffer_free(&list);
  free(saddles);
}

void matrix_report_security(const MatrixReport *work) {
  Report *report = work->report;
  document_paragraph(report->document,
                     "Left picks a row and wins the payoff; Right picks a column and pays it.");
  write_table(work);
  document_paragraph(report->document, "The lower value (maximin) is %s, the greatest row minimum.",
                     report_fraction(report, work->security[MATRIX_ROWS].level));
  document_paragraph(report->document, "The upper value (minimax) is %s, the least column maximum.",
                     report_fraction(report, work->security[MATRIX_COLUMNS].level));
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
  Selection columns = {dominance->kept[MATRIX_COLUMNS].items, dominance->kept[MATRIX_COLUMNS].count};
  Table *table = open_table(work, columns);
  for (size_t i = 0; i < dominance->kept[MATRIX_ROWS].count; i++)
    add_row(work, table, dominance->kept[MATRIX_ROWS].items[i], columns);
}
