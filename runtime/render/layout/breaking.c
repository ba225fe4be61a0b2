/* Breaks a formula that is too wide into the rows of an `aligned`. A line breaks before an operator or a word
   outside all brackets if it can; else within brackets; else anywhere. What is wider than a line by itself is
   opened up: a fraction becomes (a)/(b), and a subscript goes into brackets. */
#include "runtime/render/layout/layout.h"

#include <string.h>

#include "runtime/report/latex_escape.h"

enum { ROWS_IN_A_DISPLAY = 12, INDENT = 3, NARROWEST = 14 };
enum { OUTSIDE_BRACKETS, WITHIN_BRACKETS, ANYWHERE };

typedef struct Breaker {
  PageLayout *layout;
  Buffer *out;
  const char *row_start; /* what opens a row: "& " in `aligned` */
  double room, used;
  size_t rows;
  MathDisplay **last; /* NULL within cases, which cannot be parted */
} Breaker;

static void write_sequence(Breaker *breaker, const Math *first, const Math *end, int level);

/* The lines that this source takes beyond its first. */
static size_t count_breaks(const char *start, const char *end) {
  size_t count = 0;
  for (; start + 1 < end; start += 1 + (*start == '\\')) count += start[0] == '\\' && start[1] == '\\';
  return count;
}

static void add_display(Breaker *breaker) {
  MathDisplay *display = *breaker->last = arena_new(&breaker->layout->arena, 1, sizeof *display);
  display->latex =
      layout_format(breaker->layout, "\\begin{aligned}\n%s\n\\end{aligned}", buffer_string(breaker->out));
  display->size = TYPE_SMALL;
  breaker->last = &display->next;
  breaker->rows = 0;
  buffer_free(breaker->out);
}

static void start_row(Breaker *breaker, bool continues) {
  if (breaker->last && breaker->rows >= ROWS_IN_A_DISPLAY) add_display(breaker);
  buffer_format(breaker->out, "%s%s%s", breaker->rows++ ? " \\\\\n" : "", breaker->row_start,
                continues ? "\\qquad\\quad {}" : "");
  breaker->used = continues ? INDENT : 0;
}

static void make_room(Breaker *breaker, double width) {
  if (breaker->used + width > breaker->room && breaker->used > INDENT) start_row(breaker, true);
  breaker->used += width;
}

static void write_literal(Breaker *breaker, const char *latex) {
  make_room(breaker, formula_parse(&breaker->layout->arena, latex)->width);
  buffer_add(breaker->out, latex);
}

/* A \left and its \right may come to lie on different lines, so both are dropped. */
static void write_whole(Breaker *breaker, const Math *math) {
  const Math *base = math->kind == MATH_SCRIPTS ? math->first : math;
  const char *start = math->start;
  if (base->stretches) start += strlen(start[1] == 'l' ? "\\left" : "\\right");
  if (base->stretches && *start == '.') start++;
  buffer_format(breaker->out, "%.*s ", (int)(math->end - start), start);
}

static void write_words(Breaker *breaker, const Math *leaf) {
  for (const char *at = leaf->text; *at;) {
    size_t length = strcspn(at, " ");
    const char *word = layout_format(breaker->layout, "%.*s", (int)(length + (at[length] == ' ')), at);
    Lines parts = measure_wrap(breaker->layout, word, breaker->room - INDENT - 1);
    for (size_t i = 0; i < parts.count; i++) {
      make_room(breaker, measure_text(parts.items[i]));
      buffer_add(breaker->out, "\\text{");
      latex_escape(breaker->out, parts.items[i]);
      buffer_add(breaker->out, "}");
    }
    at += strlen(word);
  }
}

static void write_rows(Breaker *breaker, const Math *grid) {
  for (const Math *row = grid->first; row; row = row->next) {
    start_row(breaker, false);
    for (const Math *cell = row->first; cell; cell = cell->next) {
      if (grid->kind == MATH_CASES && cell != row->first) write_literal(breaker, "\\quad ");
      write_sequence(breaker, cell->first, NULL, OUTSIDE_BRACKETS);
    }
  }
}

static void write_cases(Breaker *breaker, const Math *cases) {
  size_t count = 0;
  for (const Math *row = cases->first; row; row = row->next) count++;
  if (count > ROWS_IN_A_DISPLAY || breaker->room < 2 * NARROWEST) {
    write_rows(breaker, cases);
    return;
  }
  if (breaker->room - breaker->used < 2 * NARROWEST) start_row(breaker, true);
  Breaker inner = {breaker->layout, breaker->out, "", .room = (breaker->room - breaker->used) * 0.9 - 2};
  buffer_add(breaker->out, "\\begin{cases}");
  write_rows(&inner, cases);
  buffer_add(breaker->out, "\\end{cases}");
  breaker->used = breaker->room;
  breaker->rows += inner.rows;
}

static void write_bracketed(Breaker *breaker, const char *open, const Math *math, const char *close) {
  if (math->start == math->end) return;
  write_literal(breaker, open);
  /* What was a subscript takes more room now, so it is measured again. */
  const char *source = layout_format(breaker->layout, "%.*s", (int)(math->end - math->start), math->start);
  write_sequence(breaker, formula_parse(&breaker->layout->arena, source)->first, NULL, OUTSIDE_BRACKETS);
  write_literal(breaker, close);
}

static void open_up(Breaker *breaker, const Math *math) {
  const Math *first = math->first;
  switch (math->kind) {
  case MATH_GROUP: write_sequence(breaker, first, NULL, OUTSIDE_BRACKETS); break;
  case MATH_CASES: write_cases(breaker, math); break;
  case MATH_ALIGNED: write_rows(breaker, math); break;
  case MATH_ROOT: write_bracketed(breaker, "\\surd(", first, ")"); break;
  case MATH_FRACTION:
    write_bracketed(breaker, "(", first, ")/");
    write_bracketed(breaker, "(", first->next, ")");
    break;
  case MATH_SCRIPTS:
    write_sequence(breaker, first, first->next, ANYWHERE);
    write_bracketed(breaker, "[", first->next, "]");
    write_bracketed(breaker, "\\text{\\textasciicircum{}}(", first->next->next, ")");
    break;
  default: write_words(breaker, math);
  }
}

static int depth_change(const Math *math) {
  const Math *base = math->kind == MATH_SCRIPTS ? math->first : math;
  if (base->class != SYMBOL_FENCE || !*base->text) return 0;
  return strstr("([{⌊⌈⟨", base->text) ? 1 : strstr(")]}⌋⌉⟩", base->text) ? -1 : 0;
}

static bool may_break_between(const Math *before, const Math *after) {
  if (before->kind == MATH_SIGN) {
    if (*before->text == ',') return true;
    if (depth_change(before) >= 0) return false;
  }
  return after->kind == MATH_TEXT || after->class == SYMBOL_OPERATOR || after->class == SYMBOL_RELATION;
}

static void write_sequence(Breaker *breaker, const Math *first, const Math *end, int level) {
  while (first != end) {
    const Math *last = first;
    double width = first->width;
    for (int depth = depth_change(first); level < ANYWHERE && last->next != end;
         depth += depth_change(last)) {
      if ((depth <= 0 || level == WITHIN_BRACKETS) && may_break_between(last, last->next)) break;
      last = last->next;
      width += last->width;
    }
    size_t breaks = count_breaks(first->start, last->end);
    if (width <= breaker->room - INDENT && breaks < ROWS_IN_A_DISPLAY) {
      make_room(breaker, width);
      breaker->rows += breaks;
      for (const Math *math = first; math != last->next; math = math->next) write_whole(breaker, math);
    } else if (level < ANYWHERE) {
      write_sequence(breaker, first, last->next, level + 1);
    } else {
      open_up(breaker, first);
    }
    first = last->next;
  }
}

/* For an `aligned` that is only too tall: its rows stay as they are. False if one of them is too tall itself.
 */
static bool copy_rows(Breaker *breaker, const Math *grid) {
  for (const Math *row = grid->first; row; row = row->next)
    if (count_breaks(row->start, row->end) >= ROWS_IN_A_DISPLAY) return false;
  breaker->row_start = "";
  for (const Math *row = grid->first; row; row = row->next) {
    start_row(breaker, false);
    /* Its own line breaks and ours could make an empty line, which would end the formula. */
    for (const char *at = row->start; at < row->end; at++)
      if (*at != '\n' || (at > row->start && at + 1 < row->end)) buffer_add_char(breaker->out, *at);
    breaker->rows += count_breaks(row->start, row->end);
  }
  return true;
}

const MathDisplay *formula_fit(PageLayout *layout, const char *latex) {
  const Math *formula = formula_parse(&layout->arena, latex);
  bool is_tall = count_breaks(formula->start, formula->end) > ROWS_IN_A_DISPLAY * 3 / 2;
  for (TypeSize size = TYPE_NORMAL; size <= TYPE_SMALL && !is_tall; size++)
    if (formula->width <= layout_room(layout, size))
      return arena_copy(&layout->arena, &(MathDisplay){latex, size, NULL}, 1, sizeof(MathDisplay));
  MathDisplay *first = NULL;
  Buffer out = {0};
  Breaker breaker = {layout, &out, "& ", .room = layout_room(layout, TYPE_SMALL), .last = &first};
  if (formula->first->kind == MATH_ALIGNED && !formula->first->next) {
    if (formula->width > breaker.room || !copy_rows(&breaker, formula->first))
      write_rows(&breaker, formula->first);
  } else {
    start_row(&breaker, false);
    write_sequence(&breaker, formula->first, NULL, OUTSIDE_BRACKETS);
  }
  add_display(&breaker);
  return first;
}
