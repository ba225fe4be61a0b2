/* Breaks mathematics into lines at its marks. */
#include "runtime/report/equation/writer.h"

#include <math.h>

#include "runtime/report/typeset/typeset.h"

enum { MARK = '\1', MARK_BYTES = 2, LEVELS_OF_A_BRACKET = 5, DEEPEST_LEVEL = 'Z' };

static const double INDENT = 2, CASES_MARGINS = 2.4;

/* ---- Widths ---- */

static bool skip(const char **at, const char *prefix) {
  bool found = strncmp(*at, prefix, strlen(prefix)) == 0;
  if (found) *at += strlen(prefix);
  return found;
}

/* Up to the next mark. */
static double width_of_piece(const char **at) {
  Arena arena = {0};
  size_t length = strcspn(*at, (char[]){MARK, 0});
  double width = formula_parse(&arena, arena_string(&arena, *at, length))->width;
  arena_free(&arena);
  *at += length;
  return width;
}

double math_width(const char *math) {
  double width = width_of_piece(&math);
  while (*math) {
    math += MARK_BYTES;
    width += width_of_piece(&math);
  }
  return width;
}

/* ---- Marks ---- */

const char *math_unbroken(FormulaWriter *writer, const char *math) {
  Buffer out = {0};
  for (; *math; math += *math == MARK ? MARK_BYTES : 1)
    if (*math != MARK) buffer_add_char(&out, *math);
  return equation_take(writer, &out);
}

static bool has_limits(const char *math) {
  return strstr(math, "\\sum_") || strstr(math, "\\prod_") || strstr(math, "\\min_") ||
         strstr(math, "\\max_");
}

const char *math_bracket(FormulaWriter *writer, const char *open, const char *math, const char *close) {
  /* A bare bar does not know which side it is on, and so spaces a minus sign wrongly. */
  bool grows = *open == '|' || has_limits(math) || strstr(math, "\\frac");
  Buffer out = {0};
  buffer_format(&out, "%s%s%s%s%s", grows ? "\\left" : "", open, math, grows ? "\\right" : "", close);
  for (char *mark = out.bytes; (mark = strchr(mark, MARK)); mark += MARK_BYTES)
    if (mark[1] + LEVELS_OF_A_BRACKET <= DEEPEST_LEVEL) mark[1] += LEVELS_OF_A_BRACKET;
  return equation_take(writer, &out);
}

/* ---- Rows ---- */

/* The mark at which to end the row, or the end of the line: the best that leaves the row a third full. */
static const char *row_end(const char *at, double width) {
  double used = width_of_piece(&at), used_at_best = used;
  const char *best = at;
  while (*at == MARK) {
    if (at[1] <= best[1] || used_at_best < width / 3) {
      best = at;
      used_at_best = used;
    }
    at += MARK_BYTES;
    if ((used += width_of_piece(&at)) > width) return best;
  }
  return at;
}

/* Each row must close the growing brackets that it opens, so the missing ones are added, unseen. */
static void add_balanced(Buffer *out, const char *row) {
  long open = 0, lowest = 0;
  for (const char *at = row; (at = strchr(at, '\\'));) {
    at++;
    open += skip(&at, "left");
    open -= skip(&at, "right");
    if (open < lowest) lowest = open;
  }
  buffer_repeat(out, "\\left. {}", (size_t)-lowest);
  buffer_add(out, row);
  buffer_repeat(out, " \\right.", (size_t)(open - lowest));
}

void math_add_rows(FormulaWriter *writer, Buffer *out, const char *start, const char *math, double width) {
  for (bool is_first = true; *math; is_first = false) {
    const char *end = row_end(math, is_first ? width : width - INDENT);
    bool is_factor =
        !is_first && skip(&math, "\\,") && *math != ' '; /* at the start of a row it needs its dot */
    buffer_format(out, "%s%s%s", start, is_first ? "" : "\\qquad ", is_factor ? "\\cdot " : "");
    add_balanced(out, math_unbroken(writer, arena_string(writer->arena, math, (size_t)(end - math))));
    buffer_add(out, " \\\\\n");
    math = *end == MARK ? end + MARK_BYTES : end + strlen(end);
  }
}

/* ---- Cases ---- */

bool math_cases_fit(const MathCases *cases, double width) {
  double values = 0, conditions = 0;
  ARRAY_EACH (row, cases) {
    values = fmax(values, math_width(row->value));
    conditions = fmax(conditions, math_width(row->condition));
  }
  return values + conditions + CASES_MARGINS <= width;
}

/* `cases` would set limits beside their operator, and `aligned` puts them back. After "\\", a "[" would be
   read as its option. */
static const char *case_cell(FormulaWriter *writer, const char *math) {
  math = math_unbroken(writer, math);
  if (*math == '[') math = equation_format(writer, "{}%s", math);
  return has_limits(math) ? equation_format(writer, "\\begin{aligned} %s \\end{aligned}", math) : math;
}

const char *math_cases(FormulaWriter *writer, const MathCases *cases, double width) {
  Buffer rows = {0};
  bool fit = math_cases_fit(cases, width);
  ARRAY_EACH (row, cases) {
    if (fit)
      buffer_format(&rows, "%s & %s \\\\\n", case_cell(writer, row->value),
                    case_cell(writer, row->condition));
    else
      math_add_rows(writer, &rows, "& ",
                    equation_format(writer, "%s " BREAK_CLAUSE "\\quad %s", row->value, row->condition),
                    width - CASES_MARGINS);
  }
  buffer_truncate(&rows, rows.length - strlen(" \\\\\n"));
  return equation_format(writer,
                         fit ? "\\begin{cases} %s \\end{cases}"
                             : "\\begin{cases} \\begin{aligned} %s \\end{aligned} \\end{cases}",
                         equation_take(writer, &rows));
}
