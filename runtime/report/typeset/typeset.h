/* Text and formulas as they are typeset, and their widths. The writer of an equation breaks its lines by
   these, and render/layout/ fits everything else, so the two agree on what fits.

   Widths are in em, as Computer Modern sets them, which is wider than most faces. */
#ifndef ORMSC_RUNTIME_REPORT_TYPESET_TYPESET_H
#define ORMSC_RUNTIME_REPORT_TYPESET_TYPESET_H

#include "support/arena.h"
#include "support/buffer.h"

#define ITALIC_SLACK 0.3 /* what a variable may take beyond its letter */

/* ---- measure.c ---- */

typedef struct Character {
  char bytes[5]; /* "?" for a byte that is not UTF-8 */
  uint32_t code;
} Character;

/* Moves `*text` past it. */
Character character_next(const char **text);

double measure_character(uint32_t code);
/* Of the character at `*at` as it is set in this text. Moves past it. */
double measure_next(const char *text, const char **at);
double measure_text(const char *text);

/* As character_next(), but it reads "-3", "+-", "x^2" and "inf" with the signs that print has for them. */
Character character_typeset(const char *text, const char **at);
/* The bytes of the variable at `at`, such as "f*", the p of "1 - 6p" or the K of "K = 3", or 0. It is set as
 * mathematics. */
size_t variable_length(const char *text, const char *at);
/* Whether a heading of a column is one small letter, and so a variable too. */
bool is_variable_name(const char *text);
/* Moves past the blank of a worksheet that starts at `*at`, and gives its width; or 0. */
double blank_next(const char *text, const char **at);

/* ---- symbols.c: the characters that TeX has commands for ---- */

typedef enum SymbolClass {
  SYMBOL_NONE,
  SYMBOL_LETTER,
  SYMBOL_OPERATOR,
  SYMBOL_RELATION,
  SYMBOL_FENCE,
  SYMBOL_LARGE
} SymbolClass;

typedef struct MathSymbol {
  SymbolClass class;
  Character character;
  char command[24]; /* without its backslash */
} MathSymbol;

MathSymbol symbol_of_character(uint32_t code);
MathSymbol symbol_of_command(const char *command);

/* ---- formula.c: the LaTeX that document_formula() takes ---- */

typedef enum MathKind {
  MATH_GROUP,    /* its children in a row */
  MATH_NAME,     /* in italics */
  MATH_FUNCTION, /* upright */
  MATH_NUMBER,
  MATH_TEXT,
  MATH_SIGN, /* an operator, a relation, a bracket or a comma */
  MATH_SPACE,
  MATH_SCRIPTS,  /* children: the base, and two groups, below and above, which may be empty */
  MATH_FRACTION, /* two children */
  MATH_ROOT,
  MATH_CASES,   /* children: groups for the rows, whose children are groups for the cells */
  MATH_ALIGNED, /* the same */
} MathKind;

typedef struct Math {
  MathKind kind;
  const char *text;        /* of a leaf, as plain characters */
  const char *start, *end; /* its source */
  SymbolClass class;
  bool stretches; /* it follows \left or \right */
  double width;
  struct Math *first, *next;
} Math;

const Math *formula_parse(Arena *arena, const char *latex);
/* Whether its scripts stand under and over it in a display. */
bool formula_takes_limits(const Math *base);

#endif
