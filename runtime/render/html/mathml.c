/* A formula in MathML Core, which is what browsers have. */
#include "runtime/render/html/html.h"

#include <string.h>

#include "support/utf8.h"

static void write_math(Buffer *out, const Math *math);

static void write_leaf(Buffer *out, const char *tag, const char *attributes, const char *text) {
  buffer_format(out, "<%s%s>", tag, attributes);
  html_escape(out, text);
  buffer_format(out, "</%s>", tag);
}

static bool is_empty(const Math *math) {
  return math->kind == MATH_GROUP && !math->first;
}

/* A sign that follows no operand, as in (-1), keeps close to its own. */
static bool is_prefix(const Math *before, const Math *math) {
  if (math->class != SYMBOL_OPERATOR || !before) return math->class == SYMBOL_OPERATOR;
  return before->kind == MATH_SIGN && *before->text && !strstr(")]}⌋⌉|′!", before->text);
}

static bool is_fence(const Math *math, const char *command) {
  const Math *base = math->kind == MATH_SCRIPTS ? math->first : math;
  return base->stretches && !strncmp(base->start, command, strlen(command));
}

/* Brackets grow to the height of their row, so \left and \right enclose one of their own. */
static void write_children(Buffer *out, const char *tag, const Math *parent) {
  size_t open = 0;
  buffer_format(out, "<%s>", tag);
  for (const Math *child = parent->first, *before = NULL; child; before = child, child = child->next) {
    if (is_fence(child, "\\left")) {
      buffer_add(out, "<mrow>");
      open++;
    }
    if (is_prefix(before, child))
      write_leaf(out, "mo", " lspace=\"0\" rspace=\"0\"", child->text);
    else
      write_math(out, child);
    if (open && is_fence(child, "\\right")) {
      buffer_add(out, "</mrow>");
      open--;
    }
  }
  buffer_repeat(out, "</mrow>", open);
  buffer_format(out, "</%s>", tag);
}

static void write_scripts(Buffer *out, const Math *base) {
  static const char *const TAGS[2][4] = {{"mrow", "msub", "msup", "msubsup"},
                                         {"mrow", "munder", "mover", "munderover"}};
  const char *tag = TAGS[formula_takes_limits(base)][!is_empty(base->next) + 2 * !is_empty(base->next->next)];
  buffer_format(out, "<%s>", tag);
  for (const Math *part = base; part; part = part->next)
    if (part == base || !is_empty(part)) write_math(out, part);
  buffer_format(out, "</%s>%s", tag, formula_takes_limits(base) ? "<mspace width=\"0.17em\"/>" : "");
}

static void write_grid(Buffer *out, const Math *grid) {
  buffer_add(out, grid->kind == MATH_CASES ? "<mrow><mo>{</mo><mtable class=\"cases\">"
                                           : "<mrow><mtable class=\"aligned\" displaystyle=\"true\">");
  for (const Math *row = grid->first; row; row = row->next) {
    buffer_add(out, "\n<mtr>");
    for (const Math *cell = row->first; cell; cell = cell->next) write_children(out, "mtd", cell);
    buffer_add(out, "</mtr>");
  }
  buffer_add(out, "</mtable></mrow>");
}

/* Browsers drop the spaces at the ends of a token. */
static void write_words(Buffer *out, const char *text) {
  buffer_add(out, "<mtext>");
  while (*text) {
    Character character = character_next(&text);
    html_escape(out, character.code == ' ' ? "\u00A0" : character.bytes);
  }
  buffer_add(out, "</mtext>");
}

static const char *attributes_of_sign(const Math *sign) {
  if (*sign->text == '/') return " lspace=\"0\" rspace=\"0\"";
  if (sign->class == SYMBOL_FENCE)
    return sign->stretches ? " stretchy=\"true\" lspace=\"0\" rspace=\"0\""
                           : " stretchy=\"false\" lspace=\"0\" rspace=\"0\"";
  return sign->class == SYMBOL_RELATION ? " stretchy=\"false\"" : "";
}

static void write_math(Buffer *out, const Math *math) {
  bool is_word = math->text && utf8_count(math->text, strlen(math->text)) > 1;
  switch (math->kind) {
  case MATH_GROUP: write_children(out, "mrow", math); break;
  case MATH_NAME: write_leaf(out, "mi", is_word ? " class=\"name\"" : "", math->text); break;
  case MATH_FUNCTION: write_leaf(out, "mi", " mathvariant=\"normal\"", math->text); break;
  case MATH_NUMBER: write_leaf(out, "mn", "", math->text); break;
  case MATH_TEXT: write_words(out, math->text); break;
  case MATH_SIGN:
    if (strcmp(math->text, "′") == 0)
      buffer_add(out, "<msup><mrow></mrow><mo>′</mo></msup>");
    else
      write_leaf(out, "mo", attributes_of_sign(math), math->text);
    break;
  case MATH_SPACE: buffer_format(out, "<mspace width=\"%gem\"/>", math->width); break;
  case MATH_SCRIPTS: write_scripts(out, math->first); break;
  case MATH_FRACTION: write_children(out, "mfrac", math); break;
  case MATH_ROOT: write_children(out, "msqrt", math); break;
  case MATH_CASES:
  case MATH_ALIGNED: write_grid(out, math); break;
  }
}

void html_mathml(Buffer *out, const Math *formula) {
  buffer_add(out, "<math displaystyle=\"true\">");
  write_math(out, formula);
  buffer_add(out, "</math>");
}
