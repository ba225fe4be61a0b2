/* Measuring mathematics, and breaking it into lines. The widths are those of Computer Modern, rounded up. */
#include "runtime/report/equation/writer.h"

#include <ctype.h>
#include <math.h>

#include "support/utf8.h"

enum { MARK = '\1', MARK_BYTES = 2, LEVELS_OF_A_BRACKET = 5, DEEPEST_LEVEL = 'Z' };

static const double SCRIPT_SCALE = 0.78, INDENT = 2, CASES_MARGINS = 2.4;

/* ---- Widths ---- */

static bool skip(const char **at, const char *prefix) {
  bool found = strncmp(*at, prefix, strlen(prefix)) == 0;
  if (found) *at += strlen(prefix);
  return found;
}

static double character_width(char byte, bool in_words) {
  if (byte == ' ') return in_words ? 0.34 : 0;
  if (utf8_continues(byte)) return 0;
  if (!isascii(byte)) return 0.9;
  if (strchr(in_words ? "fijlt.:|'![]" : "il.|'![]", byte)) return 0.32;
  if (strchr(in_words ? "()rsce," : "()jtc,", byte)) return 0.43;
  if (strchr("+-=<>:", byte)) return in_words ? 0.78 : 1.27;
  return isupper(byte) || byte == 'm' || byte == 'w' ? 0.82 : 0.53;
}

static double measure_cell(const char **at, bool in_words);

static double measure_group(const char **at, bool in_words) {
  double width = skip(at, "{") ? measure_cell(at, in_words) : 0;
  skip(at, "}");
  return width;
}

static double measure_scripts(const char **at) {
  double width = 0;
  while (skip(at, "_") || skip(at, "^")) width = fmax(width, SCRIPT_SCALE * measure_group(at, false));
  return width;
}

/* After \begin. */
static double measure_environment(const char **at) {
  double widths[2] = {0}, margins = strncmp(*at, "{cases}", strlen("{cases}")) ? 0 : CASES_MARGINS;
  measure_group(at, true);
  for (size_t column = 0; **at && !skip(at, "\\end"); column = skip(at, "&")) {
    skip(at, "\\\\");
    widths[column] = fmax(widths[column], measure_cell(at, false));
  }
  measure_group(at, true);
  return widths[0] + widths[1] + margins;
}

/* After a backslash. */
static double measure_command(const char **at) {
  static const struct {
    const char *names; /* each between spaces */
    double width;
  } WIDTHS[] = {
      {" , ", 0.17},
      {" left right ", 0.28},
      {" quad infty ", 1},
      {" qquad ", 2},
      {" in notin le ge ne subset subseteq supset supseteq cup ldots cdots sum prod ", 1.4},
      {" min max bmod mapsto ", 2.1},
      {" cdot setminus sqrt ", 0.9},
  };
  char name[16] = " ";
  size_t length = 1;
  do name[length++] = *(*at)++;
  while (length < sizeof name - 2 && isalpha((unsigned char)name[1]) && isalpha((unsigned char)**at));
  name[length] = ' ';
  if (strstr(" text mathit operatorname ", name)) return measure_group(at, true);
  if (!strcmp(name, " begin ")) return measure_environment(at);
  double width = strcmp(name, " frac ") ? 0.6 : measure_group(at, false);
  if (!strcmp(name, " frac ")) return 0.25 + fmax(width, measure_group(at, false));
  for (size_t i = 0; i < COUNT_OF(WIDTHS); i++)
    if (strstr(WIDTHS[i].names, name)) width = WIDTHS[i].width;
  return strstr(" sum prod min max ", name) ? fmax(width, 0.2 + measure_scripts(at)) : width;
}

static bool ends_cell(const char *at) {
  return strchr("}&", *at) || *at == MARK || skip(&at, "\\\\") || skip(&at, "\\end{");
}

static double measure_cell(const char **at, bool in_words) {
  double width = 0;
  while (!ends_cell(*at))
    width += skip(at, "\\")               ? measure_command(at)
             : **at == '{'                ? measure_group(at, in_words)
             : **at == '_' || **at == '^' ? measure_scripts(at)
                                          : character_width(*(*at)++, in_words);
  return width;
}

double math_width(const char *math) {
  double width = measure_cell(&math, false);
  while (*math) {
    math += *math == MARK ? MARK_BYTES : 1;
    width += measure_cell(&math, false);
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
  double used = measure_cell(&at, false), used_at_best = used;
  const char *best = at;
  while (*at == MARK) {
    if (at[1] <= best[1] || used_at_best < width / 3) {
      best = at;
      used_at_best = used;
    }
    at += MARK_BYTES;
    if ((used += measure_cell(&at, false)) > width) return best;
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
