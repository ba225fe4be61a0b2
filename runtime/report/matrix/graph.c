/* The graphical method, worked: the lines, their picture, their crossing, and the opponent's answer. */
#include <math.h>
#include <string.h>

#include "runtime/data/payoffs.h"
#include "runtime/report/matrix/working.h"

/* "7 - 8p", "1 + (3/2)p", "-p". */
static const char *linear(Report *report, Number intercept, Number slope, MatrixSide side) {
  if (!number_sign(slope)) return report_term(report, intercept);
  Buffer text = {0};
  bool falls = number_sign(slope) < 0;
  if (number_sign(intercept))
    buffer_format(&text, "%s %c ", report_term(report, intercept), falls ? '-' : '+');
  else if (falls)
    buffer_add_char(&text, '-');
  Number size = number_abs(slope);
  if (!number_equal(size, NUMBER_ONE))
    buffer_format(&text, report_shows_bar(report, size) ? "(%s)" : "%s", report_term(report, size));
  number_release(size);
  buffer_add(&text, matrix_variable_name(side));
  return document_take(report->document, &text);
}

static const char *reply_label(const MatrixReport *work, const PayoffGraph *graph, const PayoffLine *line) {
  return matrix_report_label(work, matrix_opponent(graph->side), line->reply);
}

static void write_lines(const MatrixReport *work, const PayoffGraph *graph) {
  Report *report = work->report;
  const char *p = matrix_variable_name(graph->side);
  document_paragraph(report->document,
                     "Let %s play %s %s with probability %s, and %s %s with probability 1 - %s.",
                     matrix_player_name(graph->side), matrix_side_name(graph->side),
                     matrix_report_label(work, graph->side, graph->first), p, matrix_side_name(graph->side),
                     matrix_report_label(work, graph->side, graph->second), p);
  Table *table = document_table(report->document);
  table_column(
      table, ALIGN_LEFT,
      document_format(report->document, "against %s", matrix_side_name(matrix_opponent(graph->side))));
  table_column(table, ALIGN_LEFT, "expected payoff");
  table_column(table, ALIGN_LEFT,
               document_format(report->document, "at %s %s", p, matrix_report_equals(work, graph->p)));
  ARRAY_EACH (line, &graph->lines) {
    table_text_row(table, reply_label(work, graph, line),
                   linear(report, line->intercept, line->slope, graph->side), NULL);
    table_answer(table);
    table_cell(table, "%s", report_fraction(report, line->height));
    table_answer(table);
  }
}

/* ---- The picture ---- */

enum { PLOT_WIDTH = 49, PLOT_HEIGHT = 15 };

typedef struct Plot {
  const char *marks[PLOT_HEIGHT][PLOT_WIDTH]; /* from the bottom up */
  Number least, most;                         /* of the payoffs; borrowed */
} Plot;

static Number end_of(const MatrixReport *work, const PayoffGraph *graph, const PayoffLine *line, bool right) {
  return matrix_payoff(&work->matrix, graph->side, right ? graph->first : graph->second, line->reply);
}

/* From 0 at the bottom row to PLOT_HEIGHT - 1 at the top. */
static double level_of(const Plot *plot, Number payoff) {
  Number above = number_subtract(payoff, plot->least), range = number_subtract(plot->most, plot->least);
  number_replace(&above, number_divide(above, range));
  double level = number_to_double(above) * (PLOT_HEIGHT - 1);
  number_release(above);
  number_release(range);
  return level;
}

static void draw_lines(Plot *plot, const MatrixReport *work, const PayoffGraph *graph) {
  long envelope[PLOT_WIDTH] = {0};
  ARRAY_EACH (line, &graph->lines) {
    double left = level_of(plot, end_of(work, graph, line, false)),
           right = level_of(plot, end_of(work, graph, line, true));
    for (int x = 0; x < PLOT_WIDTH; x++) {
      long y = lround(left + (right - left) * x / (PLOT_WIDTH - 1));
      plot->marks[y][x] = "·";
      if (line == graph->lines.items || (y < envelope[x]) == (graph->side == MATRIX_ROWS)) envelope[x] = y;
    }
  }
  for (int x = 0; x < PLOT_WIDTH; x++) plot->marks[envelope[x]][x] = "•";
  plot->marks[lround(level_of(plot, work->solution.value))]
             [lround(number_to_double(graph->p) * (PLOT_WIDTH - 1))] = "O";
}

static void write_plot_row(Buffer *out, const Plot *plot, const MatrixReport *work, const PayoffGraph *graph,
                           int y) {
  buffer_add(out, " │");
  for (int x = 0; x < PLOT_WIDTH; x++) buffer_add(out, plot->marks[y][x] ? plot->marks[y][x] : " ");
  buffer_add(out, "│");
  const char *separator = " ";
  ARRAY_EACH (line, &graph->lines) {
    if (lround(level_of(plot, end_of(work, graph, line, true))) != y) continue;
    buffer_format(out, "%s%s", separator, reply_label(work, graph, line));
    separator = ", ";
  }
  buffer_add(out, "\n");
}

/* Text shows the characters; the other forms draw the lines themselves. */
static void show_plot(const MatrixReport *work, const PayoffGraph *graph, const char *characters) {
  const char **names = memory_zeroed(graph->lines.count + 1, sizeof *names);
  Values curves = {0}, envelope = {0};
  ARRAY_EACH (line, &graph->lines) {
    names[curves.count] = reply_label(work, graph, line);
    Value ends[] = {payoffs_point(NUMBER_ZERO, end_of(work, graph, line, false)),
                    payoffs_point(NUMBER_ONE, end_of(work, graph, line, true))};
    ARRAY_PUSH(&curves, list_of(ends, COUNT_OF(ends)));
  }
  for (size_t i = 0; i < graph->envelope.count; i += 2)
    ARRAY_PUSH(&envelope, payoffs_point(graph->envelope.items[i], graph->envelope.items[i + 1]));
  ARRAY_PUSH(&curves, list_take(&envelope));
  PlotStyle style = {matrix_variable_name(graph->side), "payoff", names, .bold_line = curves.count};
  Value optimum = payoffs_point(graph->p, work->solution.value), points = list_of(&optimum, 1),
        lines = list_take(&curves);
  document_plot(work->report->document, points, lines, style, characters);
  document_answer(work->report->document);
  value_release(points);
  value_release(lines);
  free(names);
}

static void write_plot(const MatrixReport *work, const PayoffGraph *graph) {
  Plot plot = {.least = work->solution.value, .most = work->solution.value};
  for (size_t i = 0; i < 2 * graph->lines.count; i++) {
    Number end = end_of(work, graph, &graph->lines.items[i / 2], i % 2);
    if (number_less(end, plot.least)) plot.least = end;
    if (number_less(plot.most, end)) plot.most = end;
  }
  draw_lines(&plot, work, graph);
  const char *top = report_decimal(work->report, plot.most),
             *bottom = report_decimal(work->report, plot.least);
  int margin = (int)(strlen(top) > strlen(bottom) ? strlen(top) : strlen(bottom));
  Buffer out = {0};
  for (int y = PLOT_HEIGHT - 1; y >= 0; y--) {
    buffer_format(&out, "%*s", margin, y == PLOT_HEIGHT - 1 ? top : y ? "" : bottom);
    write_plot_row(&out, &plot, work, graph, y);
  }
  buffer_format(&out, "%*s └", margin, "");
  buffer_repeat(&out, "─", PLOT_WIDTH);
  buffer_format(&out, "┘\n%*s  0%*s%*s", margin, "", PLOT_WIDTH / 2, matrix_variable_name(graph->side),
                PLOT_WIDTH / 2, "1");
  show_plot(work, graph, buffer_string(&out));
  buffer_free(&out);
}

/* ---- The conclusion ---- */

static void write_crossing(const MatrixReport *work, const PayoffGraph *graph, const PayoffLine *a,
                           const PayoffLine *b) {
  Report *report = work->report;
  bool maximizes = graph->side == MATRIX_ROWS;
  document_paragraph(report->document,
                     "%s replies with the %s line, so %s picks the %s point of that envelope.",
                     matrix_player_name(matrix_opponent(graph->side)), maximizes ? "lowest" : "highest",
                     matrix_player_name(graph->side), maximizes ? "highest" : "lowest");
  if (report->document->is_worksheet)
    document_paragraph(report->document, "Draw the lines. That point has %s = " DOCUMENT_BLANK ".",
                       matrix_variable_name(graph->side));
  document_paragraph(report->document, "There %ss %s and %s cross: %s = %s gives %s %s, and the value %s.",
                     matrix_side_name(matrix_opponent(graph->side)), reply_label(work, graph, a),
                     reply_label(work, graph, b), linear(report, a->intercept, a->slope, graph->side),
                     linear(report, b->intercept, b->slope, graph->side), matrix_variable_name(graph->side),
                     report_equals(report, graph->p), report_fraction(report, work->solution.value));
}

static void write_not_worthwhile(const MatrixReport *work, const PayoffGraph *graph) {
  MatrixSide opponent = matrix_opponent(graph->side);
  Buffer list = {0};
  size_t count = 0;
  ARRAY_EACH (line, &graph->lines)
    if (!line->worthwhile) buffer_format(&list, "%s%s", count++ ? ", " : "", reply_label(work, graph, line));
  if (count)
    document_paragraph(work->report->document, "%s's %s%s %s %s not worthwhile: %s %s that point.",
                       matrix_player_name(opponent), matrix_side_name(opponent), count > 1 ? "s" : "",
                       buffer_string(&list), count > 1 ? "are" : "is",
                       count > 1 ? "their lines pass" : "its line passes",
                       graph->side == MATRIX_ROWS ? "above" : "below");
  buffer_free(&list);
}

/* The opponent mixes the two crossing lines so that the player's two strategies pay alike. */
static void write_answer(const MatrixReport *work, const PayoffGraph *graph, const PayoffLine *a,
                         const PayoffLine *b) {
  Report *report = work->report;
  MatrixSide opponent = matrix_opponent(graph->side);
  const char *sides[2], *q = matrix_variable_name(opponent);
  for (int first = 0; first < 2; first++) {
    Number slope = number_subtract(end_of(work, graph, a, first), end_of(work, graph, b, first));
    sides[!first] = linear(report, end_of(work, graph, b, first), slope, opponent);
    number_release(slope);
  }
  document_paragraph(report->document,
                     "%s plays %s %s with probability %s and %s with 1 - %s, so that both %ss pay alike:",
                     matrix_player_name(opponent), matrix_side_name(opponent), reply_label(work, graph, a), q,
                     reply_label(work, graph, b), q, matrix_side_name(graph->side));
  document_paragraph(report->document, "%s = %s gives %s %s.", sides[0], sides[1], q,
                     report_equals(report, work->solution.strategy[opponent][a->reply]));
}

/* Where a flat line passes through the best point, the opponent may need no other. */
static bool write_pure_answer(const MatrixReport *work, const PayoffGraph *graph) {
  MatrixSide opponent = matrix_opponent(graph->side);
  ARRAY_EACH (line, &graph->lines) {
    if (!number_equal(work->solution.strategy[opponent][line->reply], NUMBER_ONE)) continue;
    document_paragraph(work->report->document,
                       "%s need not mix: the line of %s %s is flat, so it gives the value against both %ss.",
                       matrix_player_name(opponent), matrix_side_name(opponent),
                       reply_label(work, graph, line), matrix_side_name(graph->side));
    return true;
  }
  return false;
}

bool matrix_report_graph(const MatrixReport *work) {
  PayoffGraph graph;
  if (!payoff_graph_make(&work->matrix, &work->dominance, &work->solution, &graph)) return false;
  bool in_order = graph.crossing[0] < graph.crossing[1];
  const PayoffLine *a = &graph.lines.items[graph.crossing[!in_order]],
                   *b = &graph.lines.items[graph.crossing[in_order]];
  document_heading(work->report->document, "Graphical method");
  write_lines(work, &graph);
  write_plot(work, &graph);
  write_crossing(work, &graph, a, b);
  size_t answers = work->report->document->blocks.count - 1;
  write_not_worthwhile(work, &graph);
  if (!write_pure_answer(work, &graph)) write_answer(work, &graph, a, b);
  document_answers_from(work->report->document, answers);
  payoff_graph_free(&graph);
  return true;
}
