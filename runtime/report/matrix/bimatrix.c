/* What `solve` says about a game with two payoffs. */
#include "runtime/data/payoffs.h"
#include "runtime/report/matrix/working.h"

enum { LISTED_EQUILIBRIA = 20, LISTED_OPTIMA = 12, WORKED_EQUILIBRIA = 2, EXPLAINED_EQUILIBRIA = 20 };

typedef struct BimatrixReport {
  const MatrixReport *work;
  Report *report;
  Document *document;
  const Equilibria *equilibria;
  MatrixSolution
      safety[2]; /* by side: of the zero-sum game with that player's payoffs, in which they pick rows */
  MatrixCells optima;
} BimatrixReport;

/* The strategy that the player is sure to pick, or SIZE_MAX. */
static size_t pure_strategy(const Equilibrium *equilibrium, MatrixSide side) {
  for (size_t i = 0; i < equilibrium->count[side]; i++)
    if (number_equal(equilibrium->strategy[side][i], NUMBER_ONE)) return i;
  return SIZE_MAX;
}

static bool is_pure(const Equilibrium *equilibrium) {
  return pure_strategy(equilibrium, MATRIX_ROWS) != SIZE_MAX &&
         pure_strategy(equilibrium, MATRIX_COLUMNS) != SIZE_MAX;
}

/* The next equilibrium in which the player has the same strategy, or SIZE_MAX. */
static size_t next_sharing(const Equilibria *equilibria, size_t first, MatrixSide side) {
  for (size_t i = first + 1; i < equilibria->count; i++)
    if (!equilibria_compare_strategies(&equilibria->items[first], &equilibria->items[i], side)) return i;
  return SIZE_MAX;
}

/* ---- For people ---- */

static void add_answer(Table *table, const char *text) {
  table_cell(table, "%s", text);
  table_answer(table);
}

static void write_best_replies(const BimatrixReport *out) {
  const MatrixReport *work = out->work;
  document_paragraph(
      out->document,
      "Left picks a row and Right a column. Each cell has Left's payoff and then Right's, and %s",
      out->document->is_worksheet ? "you are to mark each best reply." : "a * marks a best reply.");
  Dominance whole = dominance_start(&work->matrix);
  matrix_report_payoffs(work, &whole);
  dominance_free(&whole);
  MatrixCells pure = {0};
  for (const Equilibrium *each = out->equilibria->items + out->equilibria->count;
       each-- > out->equilibria->items;)
    if (is_pure(each))
      ARRAY_PUSH(&pure, (MatrixCell){pure_strategy(each, MATRIX_ROWS), pure_strategy(each, MATRIX_COLUMNS)});
  if (pure.count || out->document->is_worksheet)
    document_paragraph(out->document, "A cell with two marks is an equilibrium in pure strategies: %s.",
                       document_fill_in(out->document, matrix_report_cells(work, &pure)));
  else
    document_paragraph(out->document,
                       "No cell has two marks, so there is no equilibrium in pure strategies.");
  ARRAY_FREE(&pure);
}

static bool write_dominance(const BimatrixReport *out) {
  const MatrixReport *work = out->work;
  document_heading(out->document, "Dominance");
  if (work->dominance.steps.count)
    matrix_report_removals(work, 0);
  else
    document_paragraph(out->document, "No strategy is strictly dominated, not even by a mixture.");
  Dominance weak = {0};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    ARRAY_EACH (strategy, &work->dominance.kept[side]) ARRAY_PUSH(&weak.kept[side], *strategy);
  bool done = dominance_remove(&work->both, DOMINATION_EQUAL, out->report->machine->budget, &weak);
  const DominanceStep *first = weak.steps.items;
  if (first)
    document_note(
        out->document,
        "Weak dominance would go on, as %s %s is no better than %s %s; but that can lose equilibria.",
        matrix_side_name(first->side),
        document_fill_in(out->document, matrix_report_label(work, first->side, first->removed)),
        matrix_side_name(first->side),
        document_fill_in(out->document, matrix_report_label(work, first->side, first->by)));
  dominance_free(&weak);
  return done;
}

static void write_safety(const BimatrixReport *out) {
  document_heading(out->document, "Safety levels");
  document_paragraph(out->document,
                     "This is what each player can be sure of on average, whatever the other does.");
  Table *table = document_table(out->document);
  table_column(table, ALIGN_LEFT, "player");
  table_column(table, ALIGN_RIGHT, "safety level");
  table_column(table, ALIGN_LEFT, "by playing");
  table_column(table, ALIGN_RIGHT, "without mixing");
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    table_text_row(table, matrix_player_name(side), NULL);
    add_answer(table, report_fraction(out->report, out->safety[side].value));
    add_answer(table, matrix_report_mixture(out->work, side, out->safety[side].strategy[MATRIX_ROWS]));
    add_answer(table, report_fraction(out->report, matrix_security(&out->work->both.own[side], MATRIX_ROWS)));
  }
}

static void write_optima(const BimatrixReport *out) {
  document_heading(out->document, "Pareto optima");
  document_paragraph(out->document,
                     "In these cells, no other cell pays one player more without paying the other less.");
  Table *table = document_table(out->document);
  table_column(table, ALIGN_LEFT, "row");
  table_column(table, ALIGN_LEFT, "column");
  table_column(table, ALIGN_RIGHT, "Left's payoff");
  table_column(table, ALIGN_RIGHT, "Right's payoff");
  Excerpt excerpt = report_excerpt(out->report, out->optima.count, LISTED_OPTIMA);
  for (size_t i = 0; i < out->optima.count; i++) {
    if (!excerpt_row(excerpt, table, i, "cells")) continue;
    MatrixCell cell = out->optima.items[i];
    table_row(table);
    add_answer(table, matrix_report_label(out->work, MATRIX_ROWS, cell.row));
    add_answer(table, matrix_report_label(out->work, MATRIX_COLUMNS, cell.column));
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
      add_answer(table, report_fraction(out->report, *bimatrix_at(&out->work->both, side, cell)));
  }
}

/* Leaves out a game in which a player is always indifferent, as every point is then a best reply. */
static void write_plot(const BimatrixReport *out) {
  Values curves = {0}, points = {0};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    ReplyCurve curve = bimatrix_reply_curve(&out->work->both, side);
    Values corners = {0};
    for (size_t i = 0; i < curve.count; i++)
      ARRAY_PUSH(&corners, payoffs_point(curve.corners[i][MATRIX_ROWS], curve.corners[i][MATRIX_COLUMNS]));
    if (curve.count) ARRAY_PUSH(&curves, list_take(&corners));
    reply_curve_free(&curve);
  }
  ARRAY_EACH (each, out->equilibria)
    ARRAY_PUSH(&points, payoffs_point(each->strategy[MATRIX_ROWS][0], each->strategy[MATRIX_COLUMNS][0]));
  Value plotted[] = {list_take(&points), list_take(&curves)};
  if (collection_count(plotted[1]) == 2) {
    document_heading(out->document, "Best replies");
    document_paragraph(out->document,
                       "Across is the probability p of row %s, and upwards the probability q of column %s. "
                       "Each player's best "
                       "replies form a line, and the equilibria are where the two meet.",
                       matrix_report_label(out->work, MATRIX_ROWS, 0),
                       matrix_report_label(out->work, MATRIX_COLUMNS, 0));
    if (out->document->is_worksheet) document_paragraph(out->document, "Draw both lines.");
    document_plot(out->document, plotted[0], plotted[1],
                  (PlotStyle){"p", "q", .line_names = (const char *[]){"Left", "Right"}}, NULL);
    document_answer(out->document);
  }
  value_release(plotted[0]);
  value_release(plotted[1]);
}

static void write_equilibria(const BimatrixReport *out, bool is_finite) {
  document_heading(out->document, is_finite ? "Nash equilibria" : "Extreme Nash equilibria");
  Table *table = document_table(out->document);
  table_column(table, ALIGN_RIGHT, "");
  table_column(table, ALIGN_LEFT, "player");
  table_column(table, ALIGN_LEFT, "strategy");
  table_column(table, ALIGN_LEFT, "payoff");
  Excerpt excerpt = report_excerpt(out->report, out->equilibria->count, LISTED_EQUILIBRIA);
  for (size_t i = 0; i < out->equilibria->count; i++) {
    if (!excerpt_row(excerpt, table, i, "equilibria")) continue;
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
      table_text_row(table, side == MATRIX_ROWS ? document_format(out->document, "%zu.", i + 1) : "",
                     matrix_player_name(side), NULL);
      add_answer(table, matrix_report_mixture(out->work, side, out->equilibria->items[i].strategy[side]));
      add_answer(table, report_number(out->report, out->equilibria->items[i].payoff[side]));
    }
  }
}

/* The dilemma of the prisoners: a cell that is better for both than every equilibrium. */
static void write_dilemma(const BimatrixReport *out) {
  ARRAY_EACH (cell, &out->optima) {
    bool is_better = true;
    for (size_t i = 0; is_better && i < out->equilibria->count; i++)
      for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
        is_better &=
            number_less(out->equilibria->items[i].payoff[side], *bimatrix_at(&out->work->both, side, *cell));
    if (!is_better) continue;
    document_paragraph(out->document, "Both players would get more at %s, which is no equilibrium.",
                       matrix_report_cells(out->work, &(MatrixCells){cell, .count = 1}));
    document_answer(out->document);
    return;
  }
}

/* Two equilibria that have one player's strategy in common are the ends of a whole segment of them. */
static void write_segments(const BimatrixReport *out) {
  const Equilibria *equilibria = out->equilibria;
  document_paragraph(out->document,
                     "The game is degenerate, and there are infinitely many equilibria between these.");
  if (equilibria->count > LISTED_EQUILIBRIA + 1) return;
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    bool listed[LISTED_EQUILIBRIA + 1] = {0};
    for (size_t first = 0; first < equilibria->count; first++) {
      if (listed[first] || next_sharing(equilibria, first, side) == SIZE_MAX) continue;
      Buffer list = {0};
      for (size_t i = first, next; i != SIZE_MAX; i = next) {
        next = next_sharing(equilibria, i, side);
        buffer_format(&list, "%s%zu", i == first ? "" : next == SIZE_MAX ? " and " : ", ", i + 1);
        listed[i] = true;
      }
      document_paragraph(out->document,
                         "%s plays alike in %s, and %s may mix those strategies in any proportion.",
                         matrix_player_name(side), document_take(out->document, &list),
                         matrix_player_name(matrix_opponent(side)));
      document_answer(out->document);
    }
  }
}

static void write_mixed(const BimatrixReport *out) {
  Report *report = out->report;
  size_t most = report->options.full      ? SIZE_MAX
                : report->options.explain ? EXPLAINED_EQUILIBRIA
                                          : WORKED_EQUILIBRIA;
  for (size_t i = 0; i < out->equilibria->count; i++) {
    const Equilibrium *equilibrium = &out->equilibria->items[i];
    if (is_pure(equilibrium)) continue;
    if (!most--) {
      report->shortened = true;
      return;
    }
    document_heading(out->document, "The equations of equilibrium %zu", i + 1);
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
      matrix_report_equations(out->work, side, equilibrium->strategy[side]);
  }
}

static bool write_blocks(const BimatrixReport *out, Method method) {
  const Matrix *matrix = &out->work->matrix;
  size_t count = out->equilibria->count;
  bool is_finite = !equilibria_share_a_strategy(out->equilibria),
       is_worked = matrix_report_is_worked(out->work);
  document_headline(out->document,
                    document_format(out->document, "%zu × %zu game with two payoffs, %s", matrix->rows,
                                    matrix->columns, method_title(method)),
                    "%s: %s %sNash equilibri%s", report_title(out->report),
                    document_count(out->document, count), is_finite ? "" : "extreme ",
                    count == 1 ? "um" : "a");
  if (is_worked) write_best_replies(out);
  if (is_worked && !write_dominance(out)) return false;
  write_safety(out);
  write_optima(out);
  if (out->report->options.explain && matrix->rows == 2 && matrix->columns == 2) write_plot(out);
  write_equilibria(out, is_finite);
  if (!is_finite) write_segments(out);
  if (is_worked) write_dilemma(out);
  document_note(out->document, "Checked exactly: neither player gains by changing alone.");
  if (is_worked) write_mixed(out);
  if (out->report->options.tableaux)
    document_note(out->document,
                  "Only a zero-sum game is one linear program, so this has no simplex tableaux.");
  return true;
}

/* ---- For programs ---- */

static void add_numbers(Json *list, const Number *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) json_number(list, NULL, numbers[i]);
}

void report_equilibria(Json *list, const Equilibria *equilibria) {
  ARRAY_EACH (equilibrium, equilibria) {
    Json *entry = json_object(list, NULL);
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
      Json *player = json_object(entry, side == MATRIX_ROWS ? "left" : "right");
      add_numbers(json_array(player, "strategy"), equilibrium->strategy[side], equilibrium->count[side]);
      json_number(player, "payoff", equilibrium->payoff[side]);
    }
  }
}

static void add_player(const BimatrixReport *out, Json *player, MatrixSide side) {
  const Matrix *own = &out->work->both.own[side];
  Json *labels = json_array(player, "labels"), *replies = json_array(player, "best_replies");
  for (size_t i = 0; i < own->rows; i++) json_value(labels, NULL, payoffs_label(out->work->game, side, i));
  for (size_t j = 0; j < own->columns; j++) {
    Json *best = json_array(replies, NULL);
    Number most = matrix_worst(own, MATRIX_COLUMNS, j);
    for (size_t i = 0; i < own->rows; i++)
      if (number_equal(*matrix_at(own, i, j), most))
        json_value(best, NULL, payoffs_label(out->work->game, side, i));
  }
  json_number(player, "safety_level", out->safety[side].value);
  add_numbers(json_array(player, "safety_strategy"), out->safety[side].strategy[MATRIX_ROWS], own->rows);
}

static void write_fields(const BimatrixReport *out, Method method) {
  Json *fields = out->document->fields;
  json_text(fields, "method", method_title(method));
  report_equilibria(json_array(fields, "equilibria"), out->equilibria);
  json_bool(fields, "finite", !equilibria_share_a_strategy(out->equilibria));
  add_player(out, json_object(fields, "left"), MATRIX_ROWS);
  add_player(out, json_object(fields, "right"), MATRIX_COLUMNS);
  matrix_report_add_cells(out->work, json_array(fields, "pareto"), &out->optima);
  if (matrix_is_small(&out->work->matrix))
    matrix_report_add_removals(out->work, json_array(fields, "dominated"));
}

bool matrix_report_bimatrix(MatrixReport *work, const Result *result) {
  Report *report = work->report;
  Budget *budget = report->machine->budget;
  BimatrixReport out = {work, report, report->document, &result->equilibria,
                        .optima = bimatrix_pareto_optima(&work->both)};
  json_text(out.document->fields, "kind", "bimatrix");
  json_number(out.document->fields, "value", NUMBER_NONE);
  bool done = !matrix_is_small(&work->matrix) ||
              (dominance_remove(&work->both, DOMINATION_STRICT, budget, &work->dominance) &&
               dominance_remove_by_mixtures(&work->both, DOMINATION_STRICT, NULL, budget, &work->dominance));
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    done = done && matrix_solve(&work->both.own[side], budget, &out.safety[side]);
  if (done && report->options.json) write_fields(&out, result->method);
  if (done && !report->options.json) done = write_blocks(&out, result->method);
  matrix_solution_free(&out.safety[MATRIX_ROWS]);
  matrix_solution_free(&out.safety[MATRIX_COLUMNS]);
  ARRAY_FREE(&out.optima);
  return done;
}
