/* Reads the LaTeX of a formula by recursive descent, and estimates the width of each part. It takes any text:
   a command that it does not know becomes the name of a function, as \min and \log rightly do. */
#include "runtime/report/typeset/typeset.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define SCRIPT_SCALE 0.82
#define ITALIC_WIDENING 1.08

typedef struct MathReader {
  Arena *arena;
  const char *at;
  bool in_script; /* where operators have no space around them */
  bool is_inline; /* in a fraction or in cases, where limits stand beside their operator */
} MathReader;

static Math *read_group(MathReader *reader);
static Math *read_atom(MathReader *reader);

static bool looks_at(MathReader *reader, const char *text) {
  reader->at += strspn(reader->at, " \n");
  return strncmp(reader->at, text, strlen(text)) == 0;
}

static bool accept(MathReader *reader, const char *text) {
  bool found = looks_at(reader, text);
  if (found) reader->at += strlen(text);
  return found;
}

static Math *new_math(MathReader *reader, MathKind kind, const char *text, double width) {
  Math math = {kind, text, reader->at, reader->at, .width = width};
  return arena_copy(reader->arena, &math, 1, sizeof math);
}

/* ---- Leaves ---- */

/* After a backslash: some letters, or one other character. */
static const char *read_command(MathReader *reader) {
  const char *start = reader->at;
  while (isalpha((unsigned char)*reader->at)) reader->at++;
  if (reader->at == start && *start) character_next(&reader->at);
  return arena_string(reader->arena, start, (size_t)(reader->at - start));
}

/* What stands in braces, with latex_escape() undone. */
static const char *read_plain(MathReader *reader) {
  static const char *const NAMED[][2] = {
      {"textbackslash", "\\"}, {"textasciicircum", "^"}, {"textasciitilde", "~"},
      {"textless", "<"},       {"textgreater", ">"},     {"textbar", "|"},
      {"char", "\""},          {"texttt", ""},           {",", " "}};
  Buffer text = {0};
  for (size_t depth = accept(reader, "{"); depth && *reader->at;) {
    char byte = *reader->at++;
    if (byte == '{' || byte == '}') {
      depth = byte == '{' ? depth + 1 : depth - 1;
    } else if (byte != '\\') {
      buffer_add_char(&text, byte);
    } else {
      const char *command = read_command(reader), *meaning = command;
      for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (strcmp(command, NAMED[i][0]) == 0) meaning = NAMED[i][1];
      if (*meaning == '"') reader->at += strspn(reader->at, "0123456789");
      buffer_add(&text, meaning);
    }
  }
  return arena_take(reader->arena, &text);
}

static Math *new_leaf(MathReader *reader, MathKind kind, const char *text) {
  double width = measure_text(text);
  return new_math(reader, kind, text,
                  kind == MATH_NAME       ? width * ITALIC_WIDENING + 0.08
                  : kind == MATH_FUNCTION ? width + 0.34
                                          : width);
}

static Math *new_sign(MathReader *reader, SymbolClass class, const char *text) {
  static const double SPACES[] = {[SYMBOL_OPERATOR] = 0.45, [SYMBOL_RELATION] = 0.56, [SYMBOL_LARGE] = 0.7};
  Math *sign = new_leaf(reader, class == SYMBOL_LETTER ? MATH_NAME : MATH_SIGN, text);
  sign->class = class;
  if (!reader->in_script) sign->width += *text == ',' ? 0.17 : SPACES[class];
  return sign;
}

static Math *read_character(MathReader *reader) {
  const char *start = reader->at;
  while (isdigit((unsigned char)*reader->at) || (*reader->at == '.' && isdigit((unsigned char)reader->at[1])))
    reader->at++;
  bool is_number = reader->at > start;
  if (!is_number) character_next(&reader->at);
  const char *text = arena_string(reader->arena, start, (size_t)(reader->at - start));
  if (is_number) return new_leaf(reader, MATH_NUMBER, text);
  if (isalpha((unsigned char)*text) || *text & 0x80) return new_leaf(reader, MATH_NAME, text);
  SymbolClass class = strchr("+-*", *text)     ? SYMBOL_OPERATOR
                      : strchr("=<>:", *text)  ? SYMBOL_RELATION
                      : strchr("()[]|", *text) ? SYMBOL_FENCE
                                               : SYMBOL_NONE;
  return new_sign(reader, class, *text == '-' ? "−" : *text == '\'' ? "′" : *text == '*' ? "∗" : text);
}

/* ---- Commands ---- */

static Math *read_environment(MathReader *reader) {
  enum { MOST_COLUMNS = 64 };
  Math *grid = new_math(reader, strcmp(read_plain(reader), "cases") ? MATH_ALIGNED : MATH_CASES, NULL, 0);
  double widths[MOST_COLUMNS] = {0};
  bool was_inline = reader->is_inline;
  reader->is_inline = grid->kind == MATH_CASES;
  Math **row = &grid->first;
  do {
    *row = new_math(reader, MATH_GROUP, NULL, 0);
    Math **cell = &(*row)->first;
    size_t column = 0;
    do {
      *cell = read_group(reader);
      widths[column] =
          fmax(widths[column], (*cell)->width + (grid->kind == MATH_CASES || (column && column % 2 == 0)));
      column += column + 1 < MOST_COLUMNS;
      cell = &(*cell)->next;
    } while (accept(reader, "&"));
    (*row)->end = reader->at;
    row = &(*row)->next;
  } while (accept(reader, "\\\\") && !looks_at(reader, "\\end"));
  reader->is_inline = was_inline;
  if (accept(reader, "\\end")) read_plain(reader);
  for (size_t i = 0; i < MOST_COLUMNS; i++) grid->width += widths[i];
  return grid;
}

static Math *read_fence(MathReader *reader) {
  Math *fence = accept(reader, ".") ? new_sign(reader, SYMBOL_FENCE, "") : read_atom(reader);
  fence->stretches = true;
  fence->width += 0.45;
  return fence;
}

static Math *read_arguments(MathReader *reader, MathKind kind) {
  Math *math = new_math(reader, kind, NULL, 0);
  bool was_inline = reader->is_inline;
  reader->is_inline = true;
  math->first = read_atom(reader);
  if (kind == MATH_FRACTION) math->first->next = read_atom(reader);
  reader->is_inline = was_inline;
  math->width =
      kind == MATH_ROOT ? math->first->width + 1 : fmax(math->first->width, math->first->next->width) + 0.3;
  return math;
}

static Math *read_after_backslash(MathReader *reader) {
  static const struct {
    const char *command;
    MathKind kind;
    double width;
  } COMMANDS[] = {{"text", MATH_TEXT, 0},       {"texttt", MATH_TEXT, 0},
                  {"mathit", MATH_NAME, 0},     {"operatorname", MATH_FUNCTION, 0},
                  {"mathrm", MATH_FUNCTION, 0}, {"frac", MATH_FRACTION, 0},
                  {"tfrac", MATH_FRACTION, 0},  {"sqrt", MATH_ROOT, 0},
                  {",", MATH_SPACE, 0.17},      {";", MATH_SPACE, 0.28},
                  {" ", MATH_SPACE, 0.34},      {"quad", MATH_SPACE, 1},
                  {"qquad", MATH_SPACE, 2}};
  const char *command = read_command(reader);
  if (strcmp(command, "begin") == 0) return read_environment(reader);
  if (strcmp(command, "left") == 0 || strcmp(command, "right") == 0) return read_fence(reader);
  if (strcmp(command, "bmod") == 0) return new_sign(reader, SYMBOL_OPERATOR, "mod");
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    MathKind kind = COMMANDS[i].kind;
    if (strcmp(command, COMMANDS[i].command) != 0) continue;
    if (kind == MATH_SPACE) return new_math(reader, kind, "", COMMANDS[i].width);
    return kind == MATH_FRACTION || kind == MATH_ROOT ? read_arguments(reader, kind)
                                                      : new_leaf(reader, kind, read_plain(reader));
  }
  MathSymbol symbol = symbol_of_command(command);
  if (symbol.class)
    return new_sign(reader, symbol.class,
                    arena_string(reader->arena, symbol.character.bytes, strlen(symbol.character.bytes)));
  return isalpha((unsigned char)*command) ? new_leaf(reader, MATH_FUNCTION, command)
                                          : new_sign(reader, SYMBOL_FENCE, command);
}

/* ---- Groups ---- */

static Math *read_atom(MathReader *reader) {
  Math *atom;
  bool is_group = looks_at(reader, "{");
  const char *start = reader->at;
  if (is_group) {
    reader->at++;
    atom = read_group(reader);
    accept(reader, "}");
  } else {
    atom = !*start                ? new_math(reader, MATH_GROUP, NULL, 0)
           : accept(reader, "\\") ? read_after_backslash(reader)
                                  : read_character(reader);
  }
  atom->start = start;
  atom->end = reader->at;
  return atom;
}

bool formula_takes_limits(const Math *base) {
  return base->class == SYMBOL_LARGE ||
         (base->kind == MATH_FUNCTION && (!strcmp(base->text, "min") || !strcmp(base->text, "max")));
}

static Math *read_scripted(MathReader *reader) {
  Math *base = read_atom(reader);
  if (!looks_at(reader, "_") && !looks_at(reader, "^")) return base;
  Math *scripts[] = {new_math(reader, MATH_GROUP, NULL, 0), new_math(reader, MATH_GROUP, NULL, 0)};
  bool was_in_script = reader->in_script;
  reader->in_script = true;
  while (looks_at(reader, "_") || looks_at(reader, "^")) {
    bool above = *reader->at++ == '^';
    scripts[above] = read_atom(reader);
  }
  reader->in_script = was_in_script;
  double script = SCRIPT_SCALE * fmax(scripts[0]->width, scripts[1]->width);
  bool is_under = formula_takes_limits(base) && !reader->is_inline && !reader->in_script;
  Math *math =
      new_math(reader, MATH_SCRIPTS, NULL, is_under ? fmax(base->width, script + 0.4) : base->width + script);
  math->start = base->start;
  math->first = base;
  base->next = scripts[0];
  scripts[0]->next = scripts[1];
  return math;
}

static Math *read_group(MathReader *reader) {
  Math *group = new_math(reader, MATH_GROUP, NULL, 0);
  for (Math **last = &group->first; !looks_at(reader, "}") && !looks_at(reader, "&") &&
                                    !looks_at(reader, "\\\\") && !looks_at(reader, "\\end") && *reader->at;
       last = &(*last)->next) {
    *last = read_scripted(reader);
    group->width += (*last)->width;
  }
  group->end = reader->at;
  return group;
}

const Math *formula_parse(Arena *arena, const char *latex) {
  return read_group(&(MathReader){arena, .at = latex});
}
