/* Translates the IR to C by partial evaluation: it runs the model's lines once, on terms instead of values.
   What is known now is computed now, by the evaluator; for the rest, C is written.

   Three things keep it small.
   - Any operation on operands that can take only a few values is tabulated by the evaluator. So every
   built-in function and every constant table works, and means what it means there.
   - The C has no blocks but its loops. Branches are jumps, so a name stays in scope wherever it has been set.
   - Whatever cannot be done declines the state. A function then gives NULL or false: the code that would
   follow cannot be reached, until a label is placed. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_TRANSLATOR_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_TRANSLATOR_H

#include "runtime/eval/evaluate.h"
#include "runtime/native/kernel.h"

typedef struct Term Term;
typedef struct Shape Shape;

/* A stretch of the output. One can be set aside and filled later, when a variable's shape is known. */
typedef struct Piece {
  Buffer text;
  struct Piece *next;
} Piece;

typedef struct JumpLabel {
  unsigned number;
  size_t known_at_first_jump;
  bool used;
} JumpLabel;

/* A `let` whose code has been written, and may be used for as long as that code is sure to have run. */
typedef struct KnownLet {
  const Term **place;
  size_t serial;
} KnownLet;

/* The terms of one state, as a Scope has its values. */
typedef struct TermScope {
  const Term **state, **lets;
} TermScope;

typedef struct TermFrame {
  const Term **slots;
  uint32_t slot_count;
} TermFrame;

typedef struct Translator {
  Machine *machine;
  ModelSpace *space;
  const IrModel *model;
  Layout *layout;
  bool has_symmetry; /* successors are reduced by `symmetry` lines */
  KernelSource *source;
  Arena arena;
  Values kept; /* every value that a term points to */

  Piece *piece;
  unsigned names;
  size_t lines, cells;
  bool abandoned; /* the code has grown too long, or taken too long */
  double deadline;
  size_t unroll_limit;
  size_t depth;
  size_t forks;  /* open loops, and labels that have been jumped to but not placed */
  double passes; /* how often, at most, the present line runs in one call */
  ARRAY(KnownLet) known;
  size_t known_serial;

  TermScope scope;
  TermFrame frame;
  const IrExpr *expr;   /* that is being translated */
  const Shape **shapes; /* of each state variable; NULL if it has none */
  size_t leaves;        /* places that give a move */
  bool uneven_parts;    /* they do not all give `source->parts_each` successors */
  bool lists_parts_only;
} Translator;

static inline void *translator_new(Translator *t, size_t count, size_t size) {
  return arena_new(&t->arena, count, size);
}

/* Takes the value, and keeps it until the translation ends. */
static inline Value translator_keep(Translator *t, Value value) {
  if (value_is_pointer(value)) ARRAY_PUSH(&t->kept, value);
  return value;
}

/* ---- emit.c ---- */

const char *code(Translator *t, const char *format, ...) PRINTF_LIKE(2);
const char *code_of_int(Translator *t, int64_t integer);
const char *code_name(Translator *t);

void emit(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Declares a variable with this value, and gives its name. */
const char *emit_value(Translator *t, const char *format, ...) PRINTF_LIKE(2);
const char *emit_array(Translator *t, size_t cells);
void emit_decline_if(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Both give NULL. The first is for an error of the model, the second for a limit of the translation. */
const Term *emit_decline(Translator *t);
const Term *emit_untranslated(Translator *t);

/* Sets a piece aside at the present place. */
Piece *emit_later(Translator *t);
/* Goes on writing in another piece, and gives the one that was left. */
Piece *emit_into(Translator *t, Piece *piece);

JumpLabel label_new(Translator *t);
/* Without a condition, the jump is certain. */
void emit_jump(Translator *t, const char *condition, JumpLabel *label);
/* Whether what follows can be reached, given whether the code before it runs on. */
bool emit_label(Translator *t, const JumpLabel *label, bool runs_on);

typedef struct Loop {
  size_t known;
  double passes;
} Loop;

Loop emit_loop(Translator *t, double most_passes, const char *head);
void emit_loop_end(Translator *t, Loop loop);

/* Sets a `let`'s place, which is emptied again once its code may have been skipped. */
const Term *emit_know(Translator *t, const Term **place, const Term *term);

/* Code for table[selector - first]. */
const char *code_of_lookup(Translator *t, const char *selector, int64_t first, const int64_t *table,
                           size_t count);

/* ---- expression.c ---- */

const Term *translate(Translator *t, const IrExpr *expr);
const Term *translate_code(Translator *t, const IrCode *lines);
/* Jumps if the condition comes out as `when`, and runs on otherwise. */
bool translate_jump(Translator *t, const IrExpr *condition, bool when, JumpLabel *label);
bool term_jump(Translator *t, const Term *condition, bool when, JumpLabel *label);
/* Lets and binds. */
bool translate_bindings(Translator *t, IrClauses clauses);
/* Gives the frame that was left. */
TermFrame frame_enter(Translator *t, uint32_t slot_count);
/* Binds the arguments in a new frame; the caller restores `t->frame`. */
bool translate_arguments(Translator *t, const IrExpr *call);

#endif
