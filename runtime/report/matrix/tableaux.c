/* A matrix game as a linear program, and its simplex tableaux. */
#include "runtime/report/matrix/working.h"

typedef struct TableauWriter {
  const MatrixReport *work;
  Document *document;
  const Dominance *dominance; /* the game of the program */
  size_t rows, columns;
} TableauWriter;

/* Variables are numbered as their strategies are in the whole game. */
static const char *variable_at(const TableauWriter *writer, size_t place) {
  bool is_slack = place >= writer->columns;
  size_t strategy = is_slack ? writer->dominance->kept[MATRIX_ROWS].items[place - writer->columns]
                             : writer->dominance->kept[MATRIX_COLUMNS].items[place];
  return document_indexed(writer->document, is_slack ? "s" : "y", strategy + 1);
}

static void write_program(const TableauWriter *writer, Number shift) {
  Report *report = writer->work->report;
  if (number_sign(shift))
    document_paragraph(
        writer->document,
        "Add %s to every payoff, so that all are positive. That changes the value, but no strategy.",
        report_fraction(report, shift));
  document_paragraph(writer->document,

                     "Let each y be the probability of one of Right's columns, divided by the value. Right "
                     "wants the value low, "
                     "so with the payoffs a, and a slack s for each row, the program is:");
  document_formula(writer->document,
                   "maximize z = Σ y[j]   subject to   Σ a[i, j] y[j] + s[i] = 1,   y[j] ≥ 0,   s[i] ≥ 0",
                   "\\max \\, z = \\sum_{j} y_{j} \\quad \\text{subject to} \\quad \\sum_{j} a_{ij} y_{j} + "
                   "s_{i} = 1, \\quad "
                   "y_{j} \\ge 0, \\quad s_{i} \\ge 0");
  document_paragraph(
      writer->document,
      "The variable with the most negative entry in row z enters the basis, and the one with the least "
      "ratio leaves it. A * marks the pivot.");
}

static void add_ratio(const TableauWriter *writer, Table *table, const SimplexStep *step, size_t row) {
  Number rate = *matrix_at(&step->table, row, step->entering);
  Number ratio = number_divide(*matrix_at(&step->table, row, step->table.columns - 1), rate);
  table_cell(table, "%s", number_sign(rate) > 0 ? report_fraction(writer->work->report, ratio) : "-");
  table_answer(table);
  number_release(ratio);
}

static void write_tableau(const TableauWriter *writer, const SimplexStep *step, size_t number) {
  Document *document = writer->document;
  bool is_last = step->entering == SIZE_MAX;
  if (is_last)
    document_paragraph(document, "Tableau %zu is optimal, since row z has no negative entry.", number);
  else
    document_paragraph(document, "In tableau %zu, %s enters and %s leaves.", number,
                       document_fill_in(document, variable_at(writer, step->entering)),
                       document_fill_in(document, variable_at(writer, step->basic[step->leaving])));
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, "basis");
  size_t right = step->table.columns - 1;
  for (size_t j = 0; j <= right + !is_last; j++) {
    table_column(table, ALIGN_RIGHT,
                 j < right    ? variable_at(writer, j)
                 : j == right ? "right side"
                              : "ratio");
    if (!j || j >= right) table_rule_column(table);
  }
  for (size_t i = 0; i <= writer->rows; i++) {
    table_text_row(table, i < writer->rows ? variable_at(writer, step->basic[i]) : "z", NULL);
    if (i == writer->rows) table_rule_row(table);
    if (i < writer->rows && number > 1) table_answer(table);
    for (size_t j = 0; j <= right; j++) {
      table_cell(table, "%s", report_fraction(writer->work->report, *matrix_at(&step->table, i, j)));
      if (i == step->leaving && j == step->entering) table_mark(table);
      if (number > 1) table_answer(table);
    }
    if (i < writer->rows && !is_last) add_ratio(writer, table, step, i);
  }
}

/* A label alone would be read as a probability. */
static const char *describe_reading(const MatrixReport *work, MatrixSide side, const MatrixSolution *found) {
  Document *document = work->report->document;
  const char *text = matrix_report_mixture(work, side, found->strategy[side]);
  for (size_t i = 0; i < found->count[side]; i++)
    if (number_equal(found->strategy[side][i], NUMBER_ONE))
      text = document_format(document, "always %s %s", matrix_side_name(side), text);
  return document_fill_in(document, text);
}

static void write_reading(const TableauWriter *writer, const SimplexStep *last, Number shift) {
  const MatrixReport *work = writer->work;
  Report *report = work->report;
  Document *document = writer->document;
  size_t right = last->table.columns - 1;
  Number z = *matrix_at(&last->table, writer->rows, right);
  MatrixSolution found = matrix_solution_new(work->matrix.rows, work->matrix.columns, MATRIX_BY_PIVOTING);
  found.value = number_divide(NUMBER_ONE, z);
  number_replace(&found.value, number_subtract(found.value, shift));
  for (size_t i = 0; i < writer->rows; i++) {
    found.strategy[MATRIX_ROWS][writer->dominance->kept[MATRIX_ROWS].items[i]] =
        number_divide(*matrix_at(&last->table, writer->rows, writer->columns + i), z);
    if (last->basic[i] < writer->columns)
      found.strategy[MATRIX_COLUMNS][writer->dominance->kept[MATRIX_COLUMNS].items[last->basic[i]]] =
          number_divide(*matrix_at(&last->table, i, right), z);
  }
  document_paragraph(document, "So z %s, and the value is 1/z%s %s.", matrix_report_equals(work, z),
                     number_sign(shift) ? document_format(document, " - %s", report_term(report, shift)) : "",
                     matrix_report_equals(work, found.value));
  document_paragraph(document, "Right's probabilities are the right sides of the y's, divided by z (%s).",
                     describe_reading(work, MATRIX_COLUMNS, &found));
  document_paragraph(document, "Left's are the entries of row z under the slacks, divided by z (%s).",
                     describe_reading(work, MATRIX_ROWS, &found));
  bool differs = false;
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    for (size_t i = 0; i < found.count[side]; i++)
      differs |= !number_equal(found.strategy[side][i], work->solution.strategy[side][i]);
  if (differs)
    document_note(document, "This game has several optimal strategies: those below are just as good.");
  matrix_solution_free(&found);
}

bool matrix_report_tableaux(const MatrixReport *work) {
  Dominance whole = dominance_start(&work->matrix);
  /* With a saddle point, dominance may leave a single cell. */
  const Dominance *dominance = work->saddles.count ? &whole : &work->dominance;
  Matrix game = dominance_reduced_game(&work->matrix, dominance, MATRIX_ROWS);
  TableauWriter writer = {work, work->report->document, dominance, game.rows, game.columns};
  Number least = matrix_least(&game);
  Number shift = number_sign(least) > 0 ? NUMBER_ZERO : matrix_shift_to_positive(least);
  SimplexSteps steps;
  bool done = matrix_simplex_steps(&game, shift, work->report->machine->budget, &steps);
  if (done) {
    document_heading(writer.document,
                     dominance->steps.count ? "Simplex method, on the reduced game" : "Simplex method");
    write_program(&writer, shift);
    for (size_t i = 0; i < steps.count; i++) write_tableau(&writer, &steps.items[i], i + 1);
    write_reading(&writer, &ARRAY_LAST(&steps), shift);
  }
  matrix_simplex_steps_free(&steps);
  number_release(shift);
  matrix_free(&game);
  dominance_free(&whole);
  return done;
}
