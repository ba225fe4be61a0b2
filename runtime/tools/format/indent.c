/* The indentation of each line, and from it the column of each token.

   A block is indented by one step, and so are the further lines of a statement. Inside brackets, lines start
   under the first element, or one step in if the bracket ends its line. An `else` stands under the line of
   its `if`. */
#include <limits.h>

#include "runtime/tools/format/pieces.h"

/* Lines go no further right than this, or one long line could make a file many times as large. */
enum { DEEPEST_INDENT = 120 };

/* How a line is indented now, and how it was. */
typedef struct Indentation {
  int now, before;
} Indentation;

typedef struct Conditional {
  const FormatPiece *word; /* the `if`, or the `else` of `else if` */
  Indentation line;
} Conditional;

/* The file, a block or a bracket. */
typedef struct IndentLevel {
  int closer;
  int statements;     /* where they start, in the file or a block */
  int statement_line; /* of the line in which the latest began */
  int further;        /* where further lines start */
  Indentation line;   /* of the latest further line */
  Conditional latest_if;
} IndentLevel;

typedef struct Indenter {
  ARRAY(IndentLevel) levels;
  ARRAY(Conditional) conditionals; /* those that wait for their `else` */
  int line;                        /* the indentation of the current line */
} Indenter;

static int deeper(int indent) {
  return indent < DEEPEST_INDENT ? indent + FORMAT_INDENT : indent;
}

static void start_expression(IndentLevel *level, int further) {
  level->further = further;
  level->line = (Indentation){further, INT_MAX};
}

/* The author may choose to put a branch right under its `if`, or a `then` a step further in. */
static int branch_line(Conditional conditional, const FormatPiece *piece) {
  const FormatPiece *word = conditional.word;
  bool may_line_up = word->column < DEEPEST_INDENT && word->column >= conditional.line.now;
  if (piece->start == word->start && may_line_up) return word->column;
  bool is_deeper = piece->kind == TOKEN_THEN && piece->start > conditional.line.before;
  return is_deeper ? deeper(conditional.line.now) : conditional.line.now;
}

static int further_line(const Indenter *indenter, const FormatPiece *piece) {
  const IndentLevel *level = &ARRAY_LAST(&indenter->levels);
  int kind = piece->kind, last = piece[-1].kind;
  if (last == TOKEN_THEN || last == TOKEN_ELSE) return deeper(level->line.now);
  if (kind == TOKEN_ELSE) return branch_line(ARRAY_LAST(&indenter->conditionals), piece);
  if (kind == TOKEN_THEN) return branch_line(level->latest_if, piece);
  bool is_clause = kind == TOKEN_FOR || kind == TOKEN_IF || kind == TOKEN_LET || kind == TOKEN_WITH;
  return is_clause || last == ',' ? level->further : level->line.now;
}

static int indent_line(Indenter *indenter, const FormatPiece *piece) {
  IndentLevel *level = &ARRAY_LAST(&indenter->levels);
  if (format_closes(piece->kind) || piece->kind == TOKEN_BLOCK_END) return level->closer;
  if (piece->starts_statement || piece->kind == ';' || piece->kind == TOKEN_EOF) return level->statements;
  if (piece->kind == TOKEN_BLOCK) return level->statement_line;
  level->line = (Indentation){further_line(indenter, piece), piece->start};
  return level->line.now;
}

static IndentLevel level_of_bracket(const Indenter *indenter, const FormatPiece *opener) {
  bool hangs = opener[1].starts_line || opener->column >= DEEPEST_INDENT;
  IndentLevel level = {.closer = hangs ? indenter->line : opener->column};
  start_expression(&level, hangs ? deeper(indenter->line) : opener->column + 1);
  return level;
}

static void take_piece(Indenter *indenter, const FormatPiece *piece) {
  IndentLevel *level = &ARRAY_LAST(&indenter->levels);
  int kind = piece->kind;
  if (piece->starts_statement) {
    level->statement_line = indenter->line;
    /* A line that starts with `for`, `if` or `with` goes on with the statement only if it is further in. */
    start_expression(level, indenter->line + FORMAT_INDENT);
  }
  if (kind == TOKEN_IF) {
    bool is_chained = piece[-1].kind == TOKEN_ELSE && piece[-1].starts_line && !piece->starts_line;
    level->latest_if = (Conditional){is_chained ? piece - 1 : piece, level->line};
  }
  if (kind == TOKEN_THEN) ARRAY_PUSH(&indenter->conditionals, level->latest_if);
  if (kind == TOKEN_ELSE) indenter->conditionals.count--;
  if (format_closes(kind) || kind == TOKEN_BLOCK_END) indenter->levels.count--;
  if (format_opens(kind)) ARRAY_PUSH(&indenter->levels, level_of_bracket(indenter, piece));
  if (kind == TOKEN_BLOCK)
    ARRAY_PUSH(&indenter->levels,
               (IndentLevel){level->statement_line, .statements = level->statement_line + FORMAT_INDENT});
}

void format_indent(FormatPieces *code) {
  Indenter indenter = {0};
  ARRAY_PUSH(&indenter.levels, (IndentLevel){0});
  ARRAY_EACH (piece, code) {
    if (piece->starts_line) indenter.line = indent_line(&indenter, piece);
    piece->column = (piece->starts_line ? indenter.line : format_end(piece - 1)) + piece->space;
    take_piece(&indenter, piece);
  }
  ARRAY_FREE(&indenter.levels);
  ARRAY_FREE(&indenter.conditionals);
}
