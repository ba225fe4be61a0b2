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
#include "runtime/native/translate/lines.h"

typedef struct Term Term;
typedef struct Shape Shape;

/* A stretch of the output. One can be set aside and filled later, when a variable's shape is known. */
typedef struct Piece {
  CodeLine *last;
} Piece;

typedef struct JumpLabel {
  unsigned number;
  size_t known_at_first_jump;
  bool used;
} JumpLabel;

/* A conditional jump after which there have only been declarations, so that it may yet join the next. */
typedef struct OpenJump {
  CodeLine *first; /* of its `tests` lines; NULL for none */
  unsigned label;
  const char *condition; /* the sum of those */
  size_t first_line, tests;
  bool is_first; /* to its label */
  /* If there is just one condition, and it is a choice among truth values: that, and which makes the jump. */
  const Term *test;
  bool when;
} OpenJump;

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

/* The calls of recursive `def`s since the outermost one began, and the forks and lines that there were then.
 */
typedef struct RecursiveCalls {
  size_t depth, calls, forks, lines;
} RecursiveCalls;

typedef struct Translator {
  Machine *machine;
  ModelSpace *space;
  const IrModel *model;
  Layout *layout;
  bool has_symmetry; /* successors are reduced by `symmetry` lines */
  bool has_sorted;   /* some state has a sorted set or map, so sets of wide elements are made likewise */
  KernelSource *source;
  Arena arena;
  Values kept; /* every value that a term points to */

  Piece *piece;
  OpenJump open_jump;
  unsigned names;
  size_t lines, cells;
  bool abandoned; /* the code has grown too long, or taken too long */
  double deadline;
  size_t unroll_limit;
  size_t tests_ahead; /* that have been run to narrow loops */
  /* A narrowed loop's elements are no constants, so if something is then not translated, the next attempt
     leaves those loops as they are. */
  bool narrowed_unrolled, keeps_unrolled;
  /* A recursion that is unfolded in part may not be deep enough, so it is not worth a long compilation. */
  bool unfolded_in_part, keeps_folded;
  size_t declines;     /* that have been written */
  Piece *before_loops; /* just before the outermost open loop; NULL outside any */
  size_t depth;
  size_t forks;  /* open loops, and labels that have been jumped to but not placed */
  double passes; /* how often, at most, the present line runs in one call */
  ARRAY(KnownLet) known;
  size_t known_serial;

  TermScope scope;
  TermFrame frame;
  RecursiveCalls recursion;
  const IrExpr *expr;   /* that is being translated */
  const Shape **shapes; /* of each state variable; NULL if it has none */
  size_t leaves;        /* places that give a move */
  bool uneven_parts;    /* they do not all give `source->parts_each` successors */
  bool lists_parts_only;
  bool takes_mex; /* the options' Grundy numbers are marked, and no successor is written */
} Translator;

static inline void *translator_new(Translator *t, size_t count, size_t size) {
  return arena_new(&t->arena, count, size);
}

/* Takes the value, and keeps it until the translation ends. */
static inline Value translator_keep(Translator *t, Value value) {
  if (value_is_pointer(value)) ARRAY_PUSH(&t->kept, value);
  return value;
}

#endif
