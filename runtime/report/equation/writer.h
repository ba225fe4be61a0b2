/* Inside the functional equation. The IR has lost what the author wrote (a chain of comparisons, the place of
   a `let`), so the model's file is parsed again, and the equation is written from its syntax tree. Each
   function gives a new string in the writer's arena. terms.c serves both notations; text.c and latex.c lay
   them out.

   Mathematics is first written as one long line, with marks where it may be broken. A mark's level says how
   bad a break there would be, and brackets raise the levels inside them. lines.c measures and breaks such
   lines. */
#ifndef ORMSC_RUNTIME_REPORT_EQUATION_WRITER_H
#define ORMSC_RUNTIME_REPORT_EQUATION_WRITER_H

#include "lang/syntax/tree.h"
#include "runtime/report/equation/equation.h"

/* How tightly a term holds together. */
typedef enum Binding {
  BINDS_CLAUSE, /* if … then … else; … for all … */
  BINDS_OR,
  BINDS_AND,
  BINDS_RELATION,
  BINDS_MODULO,
  BINDS_SUM,
  BINDS_OPERATOR, /* Σ and its kin, which take in all of a product to their right */
  BINDS_PRODUCT,
  BINDS_POWER, /* and a stacked fraction */
  BINDS_ATOM,
} Binding;

typedef struct Phrase {
  const char *text;
  Binding binding;
} Phrase;

/* A `let`, `def` or `param` that the equation uses. */
typedef struct UsedName {
  const Node *line;
  const Node *value; /* of a `param`: what it is in this instance, or NULL if that is too long to show */
  bool in_model;
} UsedName;

typedef struct ParsedFile {
  const Source *source;
  Nodes statements;
} ParsedFile;

/* `left` = `right`, which a line of the equation leans on. */
typedef struct Abbreviation {
  const char *left, *line;
  const Node *value; /* of a letter that stands for an `if` in a decision, outside any sum; else NULL */
} Abbreviation;

typedef struct FormulaWriter {
  Arena *arena;
  const Machine *machine;
  Value position;
  const IrModel *model;
  const Node *rules; /* the model's statement */
  NumberStyle style;
  bool full, shortened, is_latex;
  ARRAY(ParsedFile) files;
  ARRAY(UsedName) used;

  /* For mathematics. */
  double page;                       /* its width, in ems */
  const Node *decision;              /* being written, or NULL */
  const char *stage;                 /* the state that is written as a subscript of f, or NULL */
  ARRAY(Abbreviation) abbreviations; /* made since the last were written out */
  size_t first_abbreviation;         /* of this decision */
  ARRAY(const char *) letters;       /* given to abbreviations so far */
  const char *preferred_letter;      /* for the next */
  const char *bound;                 /* the variables of the sums that are open, or NULL */
  const char *drawn;                 /* a truth value whose two outcomes are written out in turn, or NULL */
  bool drawn_is_true;
  int script_depth;
} FormulaWriter;

/* ---- names.c ---- */

/* Sets `rules` and `used`. */
void equation_find_names(FormulaWriter *writer);
/* The line among these that declares the name, or NULL. */
const Node *equation_declaration(Nodes lines, const char *name);
/* Whether the name occurs anywhere in the node, which may be NULL. */
bool equation_mentions(const Node *node, const char *name);

/* ---- terms.c ---- */

#define equation_format(writer, ...) arena_format((writer)->arena, __VA_ARGS__)
/* Frees the buffer. */
const char *equation_take(FormulaWriter *writer, Buffer *buffer);
/* The source, on one line and without comments. */
const char *equation_source(FormulaWriter *writer, Span span);
/* In round brackets, unless it binds at least so tightly. */
const char *phrase_within(FormulaWriter *writer, Phrase phrase, Binding least);
/* The same for what follows an operator, which may not start with a sign of its own. */
const char *phrase_after_sign(FormulaWriter *writer, Phrase phrase, Binding least);
/* Either may be empty. */
Phrase phrase_add(FormulaWriter *writer, Phrase a, Phrase b, bool subtracts);
Phrase phrase_multiply(FormulaWriter *writer, Phrase a, Phrase b);
const Node *line_of_kind(Nodes lines, NodeKind kind);

static inline bool line_is_draw(const Node *line) {
  return line->kind == NODE_CHANCE || line->kind == NODE_ADVERSARY;
}

/* The expression that a `next` line gives to the whole of a state, whatever its clauses; or NULL. */
const Node *next_value(const Node *line, const char *state);
/* Whether the line sets the state or a part of it. */
bool next_changes(const Node *line, const char *state);
/* f of the state after the decision, or of the present state if that is NULL. */
Phrase phrase_f(FormulaWriter *writer, const Node *decision);
/* The `cost` and `reward` lines from `first` up to `end`, added up. Empty if there are none. */
Phrase phrase_amounts(FormulaWriter *writer, const Node *block, const Node *first, const Node *end);
/* The amounts from `first` on, combined with f of what follows the block: a decision or a `terminal`. */
Phrase phrase_total(FormulaWriter *writer, const Node *block, const Node *first, bool with_discount);
/* Multiplied by the discount, if there is one. */
Phrase phrase_discounted(FormulaWriter *writer, Phrase phrase);

/* ---- text.c, latex.c ---- */

const char *equation_as_text(FormulaWriter *writer);
void equation_as_latex(FormulaWriter *writer, Equation *equation);
/* These two are what terms.c asks of LaTeX. */
const char *math_next_state(FormulaWriter *writer, const Node *decision, const char *state);
Phrase math_amount(FormulaWriter *writer, const Node *line, const char *otherwise);

/* ---- mathematics.c: expressions ---- */

Phrase math_of(FormulaWriter *writer, const Node *node);
const char *math_name(FormulaWriter *writer, const char *name);
const char *math_words(FormulaWriter *writer, const char *words);
/* A number, a text or a truth value, as it stands. */
bool math_is_literal(const Node *node);
/* With commas. */
const char *math_list(FormulaWriter *writer, Nodes nodes);
/* For a subscript or a superscript. */
const char *math_script(FormulaWriter *writer, const Node *node);
/* "x ∈ S", or "1 ≤ x ≤ n" for a range. In a sum, what is listed twice `counts` twice, as in a set it would
 * not. */
const char *math_membership(FormulaWriter *writer, const Node *pattern, const Node *collection, bool counts);
/* `for`, `if` and `let` clauses, with commas. */
const char *math_clauses(FormulaWriter *writer, Nodes clauses, bool counts);
/* \sum, \prod, \min or \max of the body, for each pass through the clauses. */
Phrase math_operator(FormulaWriter *writer, const char *symbol, Nodes clauses, const Node *body);
/* 1 or 0 if the condition is settled by `drawn`, else -1. */
int math_truth(const FormulaWriter *writer, const Node *condition);
/* Past the `if`s that are settled. */
const Node *math_settled(const FormulaWriter *writer, const Node *node);

/* ---- abbreviations.c ---- */

/* `left` = value, in cases if that is an `if`. With a `guard`, it is `otherwise` where that fails. */
const char *math_definition(FormulaWriter *writer, const char *left, const Node *value, const Node *guard,
                            const char *otherwise);
/* One that means nothing yet. `preferred` may be NULL. */
const char *math_new_letter(FormulaWriter *writer, const char *preferred);
/* Gives a new letter for such a value, and adds its definition to the abbreviations. */
const char *math_abbreviate(FormulaWriter *writer, const Node *value, const Node *guard,
                            const char *otherwise);
/* Unless this decision has the same already. */
void math_add_abbreviation(FormulaWriter *writer, const char *left, const char *line);

/* ---- lines.c. Widths are in ems ---- */

#define BREAK_CLAUSE "\1A"
#define BREAK_COMMA "\1B"
#define BREAK_RELATION "\1C"
#define BREAK_SUM "\1D"
#define BREAK_PRODUCT "\1E"
#define BREAK_LAST_RESORT "\1Z"

enum { WIDEST_SCRIPT = 12 };

double math_width(const char *math);
const char *math_unbroken(FormulaWriter *writer, const char *math);
/* The brackets grow if the contents are tall. */
const char *math_bracket(FormulaWriter *writer, const char *open, const char *math, const char *close);
/* Adds the line, broken into rows that each start with `start` and end with "\\". */
void math_add_rows(FormulaWriter *writer, Buffer *out, const char *start, const char *math, double width);

typedef struct MathCase {
  const char *value, *condition;
} MathCase;

typedef ARRAY(MathCase) MathCases;

/* Whether the conditions fit beside the values. If not, math_cases() puts them on lines of their own. */
bool math_cases_fit(const MathCases *cases, double width);
const char *math_cases(FormulaWriter *writer, const MathCases *cases, double width);

#endif
