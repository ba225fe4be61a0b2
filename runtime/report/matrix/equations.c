/* The equalising equations: a mixture makes the opponent's best replies pay alike. */
#include <string.h>

#include "runtime/report/matrix/working.h"
#include "support/utf8.h"

enum { TERMS_IN_A_LINE = 6 };

typedef struct EqualisingWriter {
  const MatrixReport *work;
  MatrixSide side;
  ARRAY(size_t) played;
  Buffer text, latex;
} EqualisingWriter;

static void add_both(EqualisingWriter *writer, const char *text, const char *latex) {
  buffer_add(&writer->text, text);
  buffer_add(&writer->latex, latex);
}

/* The number is not negative. */
static void add_coefficient(EqualisingWriter *writer, Number number) {
  const char *text = report_term(writer->work->report, number), *bar = strchr(text, '/');
  buffer_format(&writer->text, bar ? "(%s)" : "%s", text);
  if (text[strspn(text, "0123456789./")]) {
    buffer_add(&writer->latex, "\\text{");
    latex_escape(&writer->latex, text);
    buffer_add(&writer->latex, "}");
  } else if (bar) {
    buffer_format(&writer->latex, "\\frac{%.*s}{%s}", (int)(bar - text), text, bar + 1);
  } else {
    buffer_add(&writer->latex, text);
  }
}

/* Two strategies have p and 1 - p; more have p₁, p₂ and so on. */
static void add_probability(EqualisingWriter *writer, size_t place, bool is_bare) {
  const char *p = matrix_variable_name(writer->side);
  if (writer->played.count == 2) {
    const char *text =
        !place ? p : document_format(writer->work->report->document, is_bare ? "1 - %s" : "(1 - %s)", p);
    add_both(writer, text, text);
  } else {
    buffer_add(&writer->text, document_indexed(writer->work->report->document, p, place + 1));
    buffer_format(&writer->latex, "%s_{%zu}", p, place + 1);
  }
}

/* The sum of coefficient * probability, for the payoffs against a reply; with no reply, of the probabilities.
 */
static void add_sum(EqualisingWriter *writer, size_t reply, size_t indent) {
  const MatrixReport *work = writer->work;
  ToldPayoffs told = matrix_report_told(work, matrix_opponent(writer->side));
  size_t terms = 0;
  for (size_t place = 0; place < writer->played.count; place++) {
    size_t own = writer->played.items[place];
    Number coefficient = reply == SIZE_MAX ? NUMBER_ONE : matrix_payoff(told.matrix, told.side, reply, own);
    if (!number_sign(coefficient)) continue;
    if (terms && terms % TERMS_IN_A_LINE == 0) {
      add_both(writer, "\n", " \\\\ & \\quad");
      buffer_repeat(&writer->text, " ", indent + 1);
    }
    const char *sign = number_sign(coefficient) < 0 ? terms ? " - " : "-" : terms ? " + " : "";
    add_both(writer, sign, sign);
    Number size = number_abs(coefficient);
    if (!number_equal(size, NUMBER_ONE)) add_coefficient(writer, size);
    number_release(size);
    add_probability(writer, place, !terms && number_equal(coefficient, NUMBER_ONE));
    terms++;
  }
  if (!terms) add_both(writer, "0", "0");
}

static void add_equation(EqualisingWriter *writer, const char *name, size_t width, size_t reply,
                         const char *result) {
  if (writer->text.length) add_both(writer, "\n", " \\\\ ");
  buffer_add(&writer->text, name);
  buffer_repeat(&writer->text, " ", width + 2 - utf8_width(name, strlen(name)));
  buffer_add(&writer->latex, "\\text{");
  latex_escape(&writer->latex, name);
  buffer_add(&writer->latex, "} \\quad & ");
  add_sum(writer, reply, width + 2);
  add_both(writer, " = ", " = ");
  add_both(writer, result, result);
}

static const char *reply_name(const MatrixReport *work, MatrixSide other, size_t reply) {
  return document_format(work->report->document, "%s %s:", matrix_side_name(other),
                         matrix_report_label(work, other, reply));
}

static void write_unknowns(const EqualisingWriter *writer, const char *v) {
  const MatrixReport *work = writer->work;
  Document *document = work->report->document;
  MatrixSide side = writer->side, other = matrix_opponent(side);
  const char *p = matrix_variable_name(side);
  Buffer labels = {0}, names = {0};
  for (size_t place = 0; place < writer->played.count; place++) {
    const char *link = !place ? "" : place + 1 < writer->played.count ? ", " : " and ";
    buffer_format(&labels, "%s%s", link, matrix_report_label(work, side, writer->played.items[place]));
    if (writer->played.count == 2)
      buffer_format(&names, "%s%s%s", link, place ? "1 - " : "", p);
    else
      buffer_format(&names, "%s%s", link, document_indexed(document, p, place + 1));
  }
  document_paragraph(document,
                     "Let %s play %ss %s with probabilities %s. Each of %s's best replies must then %s %s.",
                     matrix_player_name(side), matrix_side_name(side), document_take(document, &labels),
                     document_take(document, &names), matrix_player_name(other),
                     !work->has_pairs       ? "give the value"
                     : other == MATRIX_ROWS ? "pay Left the same,"
                                            : "pay Right the same,",
                     v);
}

static void write_roots(const EqualisingWriter *writer, const Number *mixture, const char *v, Number best) {
  Report *report = writer->work->report;
  const char *p = matrix_variable_name(writer->side);
  Buffer roots = {0};
  bool is_pair = writer->played.count == 2;
  for (size_t place = 0; place < (is_pair ? 1 : writer->played.count); place++)
    buffer_format(&roots, "%s%s %s", place ? ", " : "",
                  is_pair ? p : document_indexed(report->document, p, place + 1),
                  matrix_report_equals(writer->work, mixture[writer->played.items[place]]));
  document_paragraph(report->document, "So %s and %s %s.", document_take(report->document, &roots), v,
                     matrix_report_equals(writer->work, best));
}

static void write_other_replies(const MatrixReport *work, MatrixSide other, const Number *payoffs,
                                Number best) {
  Document *document = work->report->document;
  Buffer list = {0};
  ARRAY_EACH (reply, &work->dominance.kept[other])
    if (!number_equal(payoffs[*reply], best))
      buffer_format(&list, "%s%s %s gives %s", list.length ? ", " : "", matrix_side_name(other),
                    matrix_report_label(work, other, *reply),
                    document_fill_in(document, report_fraction(work->report, payoffs[*reply])));
  if (list.length)
    document_paragraph(document, "%s can do no better: %s.", matrix_player_name(other),
                       document_take(document, &list));
}

void matrix_report_equations(const MatrixReport *work, MatrixSide side, const Number *mixture) {
  Document *document = work->report->document;
  MatrixSide other = matrix_opponent(side);
  const Matrix *replies = &work->both.own[other];
  ToldPayoffs told = matrix_report_told(work, other);
  EqualisingWriter writer = {.work = work, .side = side};
  for (size_t own = 0; own < replies->columns; own++)
    if (number_sign(mixture[own])) ARRAY_PUSH(&writer.played, own);
  Number *payoffs = memory_new(replies->rows, sizeof *payoffs), best = NUMBER_NONE;
  for (size_t reply = 0; reply < replies->rows; reply++) {
    payoffs[reply] = matrix_expected(told.matrix, told.side, reply, mixture);
    if (!reply || matrix_preference(told.side, payoffs[reply], best) > 0) best = payoffs[reply];
  }
  size_t width = 0;
  for (size_t reply = 0; reply < replies->rows; reply++) {
    const char *name = reply_name(work, other, reply);
    if (number_equal(payoffs[reply], best) && utf8_width(name, strlen(name)) > width)
      width = utf8_width(name, strlen(name));
  }
  const char *v = work->has_pairs && other == MATRIX_ROWS ? "u" : "v";
  for (size_t reply = 0; reply < replies->rows; reply++)
    if (number_equal(payoffs[reply], best))
      add_equation(&writer, reply_name(work, other, reply), width, reply, v);
  if (writer.played.count > 2) add_equation(&writer, "total:", width, SIZE_MAX, "1");
  if (writer.played.count > 1) {
    write_unknowns(&writer, v);
    document_formula(
        document, buffer_string(&writer.text),
        document_format(document, "\\begin{aligned} %s \\end{aligned}", buffer_string(&writer.latex)));
    document_answer(document);
    write_roots(&writer, mixture, v, best);
    write_other_replies(work, other, payoffs, best);
  } else {
    document_paragraph(document, "%s need not mix, and plays %s %s.", matrix_player_name(side),
                       matrix_side_name(side),
                       document_fill_in(document, matrix_report_mixture(work, side, mixture)));
  }
  number_free_array(payoffs, replies->rows);
  ARRAY_FREE(&writer.played);
  buffer_free(&writer.text);
  buffer_free(&writer.latex);
}
