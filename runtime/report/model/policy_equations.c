/* The linear equations of a policy and their solution, as mathematics. Short ones stand side by side. */
#include "runtime/report/model/rows.h"

#include "support/utf8.h"

enum { MOST_TERMS = 10, KEPT_TERMS = 2, MOST_COLUMNS = 5, LINES_TO_A_BLOCK = 30, GAP = 5, WRAP_AT = 56 };

/* An equation as text and as LaTeX, whose "&" stands before the "=". */
typedef struct MathLine {
  Buffer text, latex;
  size_t line_start; /* in the text */
} MathLine;

typedef ARRAY(MathLine) MathLines;

static void put(MathLine *line, const char *text, const char *latex) {
  buffer_add(&line->text, text);
  buffer_add(&line->latex, latex ? latex : text);
}

static void put_words(MathLine *line, const char *words) {
  put(line, words, "\\text{");
  latex_escape(&line->latex, words);
  buffer_add(&line->latex, "}");
}

/* A number as report_term() writes it. */
static void put_number(MathLine *line, const char *number) {
  if (*number == '-') put(line, "-", NULL);
  number += *number == '-';
  int head = (int)strspn(number, "0123456789.");
  buffer_add(&line->text, number);
  if (number[head] == '/')
    buffer_format(&line->latex, "\\frac{%.*s}{%s}", head, number, number + head + 1);
  else if (number[head] == 'e')
    buffer_format(&line->latex, "%.*s \\cdot 10^{%s}", head, number, number + head + 1);
  else
    latex_escape(&line->latex, number);
}

/* "f(1, 2)". */
static void put_function(MathLine *line, const StateRows *rows, const char *name, const StateRow *row) {
  const char *arguments = state_arguments(rows->report, rows->solution->subject, row->position);
  put(line, name, NULL);
  put(line, "(", NULL);
  if (arguments[strspn(arguments, "0123456789-.,/() ")])
    put_words(line, arguments);
  else
    put(line, arguments, NULL);
  put(line, ")", NULL);
}

static size_t width_of(const MathLine *line) {
  return line->line_start ? HANDOUT_WIDTH : utf8_width(line->text.bytes, line->text.length);
}

static void add_block(Document *document, const MathLine *lines, size_t count, size_t columns, size_t width) {
  MathLine block = {0};
  put(&block, "", "\\begin{aligned} ");
  for (size_t i = 0; i < count; i++) {
    if (i % columns) buffer_repeat(&block.text, " ", width - width_of(&lines[i - 1]));
    if (i) put(&block, i % columns ? "" : "\n", i % columns ? " \\quad & " : " \\\\ ");
    put(&block, lines[i].text.bytes, lines[i].latex.bytes);
  }
  put(&block, "", " \\end{aligned}");
  document_formula(document, block.text.bytes, block.latex.bytes);
  buffer_free(&block.text);
  buffer_free(&block.latex);
}

/* Takes the lines. */
static void write_lines(Document *document, MathLines *lines, size_t most_columns) {
  size_t width = 0;
  ARRAY_EACH (line, lines)
    if (width < width_of(line) + GAP) width = width_of(line) + GAP;
  size_t columns = most_columns;
  while (columns > 1 && columns * width > HANDOUT_WIDTH) columns--;
  /* No more columns than it takes for so many lines. */
  size_t height = (lines->count + columns - 1) / columns;
  while (columns > 1 && (columns - 1) * height >= lines->count) columns--;
  for (size_t first = 0, most = columns * LINES_TO_A_BLOCK; first < lines->count; first += most)
    add_block(document, lines->items + first, lines->count - first < most ? lines->count - first : most,
              columns, width);
  ARRAY_EACH (line, lines) {
    buffer_free(&line->text);
    buffer_free(&line->latex);
  }
  ARRAY_FREE(lines);
}

/* ---- The equations ---- */

typedef struct PolicyTerm {
  const StateRow *row;
  Number probability;
} PolicyTerm;

typedef ARRAY(PolicyTerm) PolicyTerms;

/* One term for each next state, in the order of the rows. */
static PolicyTerms collect_terms(const StateRows *rows, const LinearSystem *equations, size_t state) {
  Number *weights = memory_zeroed(equations->pattern.count, sizeof *weights);
  EACH_EDGE (term, &equations->pattern, state) {
    Number *weight = &weights[equations->pattern.targets.items[term]];
    number_replace(
        weight, number_add(number_is_none(*weight) ? NUMBER_ZERO : *weight, equations->weights.items[term]));
  }
  PolicyTerms terms = {0};
  Number discount = position_instance(rows->solution->subject)->discount;
  ARRAY_EACH (row, &rows->list)
    if (!number_is_none(weights[row->index]))
      ARRAY_PUSH(&terms, {row, number_divide(weights[row->index], discount)});
  number_free_array(weights, equations->pattern.count);
  return terms;
}

/* Of too many terms it keeps the likeliest and its neighbour. */
static void put_terms(MathLine *line, const StateRows *rows, const PolicyTerms *terms, const char *function) {
  bool is_cut = terms->count > MOST_TERMS && !rows->report->options.full;
  rows->report->shortened |= is_cut;
  bool exact = true; /* else a fraction would be out of place */
  size_t first = 0;
  for (size_t i = 0; i < terms->count; i++) {
    exact = exact && report_is_exact(rows->report, terms->items[i].probability);
    if (is_cut && number_less(terms->items[first].probability, terms->items[i].probability)) first = i;
  }
  if (is_cut && first + KEPT_TERMS > terms->count) first = terms->count - KEPT_TERMS;
  size_t end = is_cut ? first + KEPT_TERMS : terms->count;
  if (first) put(line, "…", "\\dots");
  for (size_t i = first; i < end; i++) {
    if (i && line->text.length - line->line_start > WRAP_AT) {
      line->line_start = line->text.length;
      put(line, "\n       ", " \\\\ & \\quad");
    }
    if (i) put(line, " + ", NULL);
    if (!number_equal(terms->items[i].probability, NUMBER_ONE)) {
      put_number(line, (exact ? report_term : report_decimal)(rows->report, terms->items[i].probability));
      put(line, " ", " \\, ");
    }
    put_function(line, rows, function, terms->items[i].row);
  }
  if (end < terms->count) put(line, " + …", " + \\dots");
}

/* "2 + 0.9 (0.5 f(1) + 0.5 f(2))". */
static void put_right_side(MathLine *line, const StateRows *rows, Number constant, const PolicyTerms *terms) {
  Value start = rows->solution->subject;
  Number amount = model_flip(position_model(start), constant), discount = position_instance(start)->discount;
  put_number(line, totals_number(rows->report, amount));
  number_release(amount);
  if (!terms->count) return;
  bool discounted = !number_equal(discount, NUMBER_ONE);
  bool bracketed = discounted && (terms->count > 1 || !number_equal(terms->items[0].probability, NUMBER_ONE));
  put(line, " + ", NULL);
  if (discounted) {
    put_number(line, report_term(rows->report, discount));
    put(line, bracketed ? " (" : " ", bracketed ? " \\, (" : " \\, ");
  }
  put_terms(line, rows, terms, "f");
  if (bracketed) put(line, ")", NULL);
}

static void put_gain(MathLine *line, const StateRows *rows, const StateRow *row, PolicyGains gains) {
  if (gains == GAINS_DIFFER)
    put_function(line, rows, "g", row);
  else
    put(line, "g", NULL);
}

static void add_equations(MathLines *lines, const StateRows *rows, const StateRow *row, const Round *round,
                          PolicyGains gains, bool named) {
  PolicyTerms terms = collect_terms(rows, &round->equations, row->index);
  MathLine line = {0};
  if (gains) {
    put_gain(&line, rows, row, gains);
    put(&line, " + ", NULL);
  }
  put_function(&line, rows, "f", row);
  put(&line, " = ", " &= ");
  put_right_side(&line, rows, round->equations.constants.items[row->index], &terms);
  if (named) {
    put(&line, "   ", " \\quad ");
    put_words(&line, document_format(rows->report->document, "[%s]", rows_chosen(rows, row)));
  }
  ARRAY_PUSH(lines, line);
  if (gains == GAINS_DIFFER) {
    line = (MathLine){0};
    put_gain(&line, rows, row, gains);
    put(&line, " = ", " &= ");
    if (!terms.count) put(&line, "0", NULL);
    put_terms(&line, rows, &terms, "g");
    ARRAY_PUSH(lines, line);
  }
  ARRAY_EACH (term, &terms) number_release(term->probability);
  ARRAY_FREE(&terms);
}

void equations_write(const StateRows *rows, const Round *round, const Round *before, PolicyGains gains,
                     bool named) {
  MathLines lines = {0};
  ARRAY_EACH (row, &rows->list)
    if (round->tests[row->index].count &&
        (!before || before->choices[row->index] != round->choices[row->index]))
      add_equations(&lines, rows, row, round, gains, named);
  write_lines(rows->report->document, &lines, rows->list.count > FEW_STATES ? MOST_COLUMNS : 1);
}

/* ---- The solution ---- */

static void put_value(MathLine *line, Report *report, Number value) {
  bool blank = report->document->is_worksheet, exact = blank || totals_is_exact(report, value);
  put(line, exact ? " = " : " ≈ ", exact ? " &= " : " &\\approx ");
  if (blank)
    put_words(line, DOCUMENT_BLANK);
  else
    put_number(line, totals_number(report, value));
}

void equations_write_solution(const StateRows *rows, const Round *round, PolicyGains gains) {
  MathLines lines = {0};
  ARRAY_EACH (row, &rows->list) {
    if (!round->tests[row->index].count) continue;
    if (gains == GAINS_DIFFER || (gains && !lines.count)) {
      Number gain = model_flip(position_model(rows->solution->subject), round->values[row->index]);
      ARRAY_PUSH(&lines, {0});
      put_gain(&ARRAY_LAST(&lines), rows, row, gains);
      put_value(&ARRAY_LAST(&lines), rows->report, gain);
      number_release(gain);
    }
    ARRAY_PUSH(&lines, {0});
    put_function(&ARRAY_LAST(&lines), rows, "f", row);
    put_value(&ARRAY_LAST(&lines), rows->report, row->value);
  }
  write_lines(rows->report->document, &lines, MOST_COLUMNS);
}
