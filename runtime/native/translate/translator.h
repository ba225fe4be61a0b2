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

/* A conditional jump after which there have only been declarations, so that it may yet join the next. */
typedef struct OpenJump {
  Piece *piece;      /* NULL for none */
  size_t start, end; /* of its text */
  unsigned label;
  const char *condition;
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

/* The calls of recursive `def`s since the outermost one began, and the forks that were open then. */
typedef struct RecursiveCalls {
  size_t depth, calls, forks;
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

/* ---- emit.c ---- */

const char *code(Translator *t, const char *format, ...) PRINTF_LIKE(2);
const char *code_of_int(Translator *t, int64_t integer);
const char *code_name(Translator *t);

void emit(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Declares a variable with this value, and gives its name. */
const char *emit_value(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Likewise, for a word of bits. */
const char *emit_word(Translator *t, const char *text);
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
/* Moves an open jump behind a piece that is set aside, and gives it with that piece, which is NULL if no jump
   is open. */
OpenJump emit_before_jump(Translator *t);
/* Whether what follows can be reached, given whether the code before it runs on. */
bool emit_label(Translator *t, const JumpLabel *label, bool runs_on);

typedef struct Loop {
  size_t known;
  double passes;
  Piece *before_loops;
} Loop;

Loop emit_loop(Translator *t, double most_passes, const char *head);
void emit_loop_end(Translator *t, Loop loop);

/* Sets a `let`'s place, which is emptied again once its code may have been skipped. */
const Term *emit_know(Translator *t, const Term **place, const Term *term);

/* Code for a pointer to a copy of the table. */
const char *code_of_table(Translator *t, const int64_t *table, size_t count);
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

/* A term stands for a value of the running kernel: it says what is known of it now, and where the C has the
   rest. Terms never change, and live as long as the translation. */

typedef enum TermKind {
  TERM_CONSTANT, /* `value` */
  TERM_INTEGER,  /* `code`, which lies in least .. most */
  TERM_RATIO,    /* `numerator` / `denominator`; if that is 0, `code` gives the bits of an inline Number */
  TERM_CHOICE,   /* values[`code` - least], of `count` values of any kind. Bools are choices too */
  TERM_ITEMS,    /* a list, tuple or text of `count` terms; or a map, with the keys of the set `value` */
  TERM_STORED,   /* a collection in the cells that `code` points to, as `shape` says */
  TERM_SET,      /* a bit for each element of the set `value`, in `words`; and the same in `count` `cells` */
  TERM_RANGE,    /* the integers from items[0] to items[1], in steps of `least` */
} TermKind;

struct Term {
  TermKind kind;
  ValueKind container;
  const char *code;
  int64_t least, most;
  size_t count;
  Value value;
  const Value *values;
  const Term *const *items;
  const char *const *cells;
  const Shape *shape;
  const Term *as_table; /* of a comparison: the same as a choice, by what is compared; or NULL */
  const Term *numerator;
  int64_t denominator;
  /* Of a TERM_SET. More than two words may lie in the array `code`, before a 0. One that was written out
     keeps its `item_count` listed `items`, from which it is made afresh for another universe. */
  const char *const *words;
  size_t item_count;
  const Term *original; /* a set of which it is an image, one to one; or NULL */
};

typedef ARRAY(const Term *) Terms;

/* No term: the operation is not one that this function knows, and nothing has been written. */
extern const Term TERM_UNHANDLED;

enum { MOST_TABULATED = 4096, MOST_LOOKED_UP = 1 << 18, MOST_CELLS = 8192, MOST_SET_ELEMENTS = 4096 };
enum { MOST_IN_LAST_RESORT = MOST_LOOKED_UP / 4 };
/* Past this length, the evaluator's indexes are quicker than a kernel's loop. */
enum { LONGEST_SCAN = 256 };
/* Elements times cases, where a loop is run on each element alone. */
enum { MOST_ELEMENT_CASES = 4 * MOST_TABULATED };

/* ---- term.c ---- */

const Term *term_new(Translator *t, Term term);
/* The value is borrowed. */
const Term *term_constant(Translator *t, Value value);
const Term *term_of_int(Translator *t, int64_t integer);
const Term *term_integer(Translator *t, const char *text, int64_t least, int64_t most);
const Term *term_ratio(Translator *t, const char *bits);
/* `truth` is 0 or 1. */
const Term *term_bool(Translator *t, const char *truth);
const Term *term_choice(Translator *t, const char *selector, int64_t first, const Value *values,
                        size_t count);
const Term *term_items(Translator *t, ValueKind container, const Term *const *items, size_t count);
const Term *term_range(Translator *t, const Term *first, const Term *last, int64_t step);

static inline bool term_is_listed(const Term *term) {
  return term->kind == TERM_CONSTANT || term->kind == TERM_CHOICE;
}

/* The values that a constant or a choice can have; none for any other term. */
static inline const Value *term_values(const Term *term, size_t *count) {
  *count = term->kind == TERM_CONSTANT ? 1 : term->kind == TERM_CHOICE ? term->count : 0;
  return term->kind == TERM_CONSTANT ? &term->value : term->values;
}

/* Whether it is a constant or a choice, and all its values pass the test. */
bool term_all_values(const Term *term, bool (*test)(Value value));
/* The kind of all its values; if they are of several, VALUE_RANGE, which value_kind() never gives. */
ValueKind term_value_kind(const Term *term);

static inline bool term_is_sequence(const Term *term) {
  return term_value_kind(term) == VALUE_LIST || term_value_kind(term) == VALUE_TUPLE;
}

/* Whether it is always an integer of a word; whether it is always that or an inline number. */
bool term_is_integer(const Term *term);
bool term_is_number(const Term *term);

/* A TERM_INTEGER with what `convert` makes of a constant's or a choice's value; it declines where
   that fails. */
typedef bool (*Conversion)(Value value, const void *context, int64_t *result);
const Term *term_convert(Translator *t, const Term *listed, Conversion convert, const void *context);
/* The position of its value among `values`; -1 where it is missing, unless that declines. */
const Term *term_position(Translator *t, const Term *listed, const Value *values, size_t count,
                          bool must_be_there);

/* A constant range of small integers as a TERM_RANGE, and any other constant as it is. */
const Term *term_as_range(Translator *t, const Term *constant);

/* These decline for a value of another kind. */
const Term *term_as_integer(Translator *t, const Term *term);
const Term *term_within(Translator *t, const Term *term, int64_t least, int64_t most);
const char *term_number_bits(Translator *t, const Term *term);
const char *term_truth(Translator *t, const Term *term);

/* ---- tabulate.c ---- */

/* How many values the term is seen to have; infinite if they cannot be listed. */
double term_cardinality(const Term *term);
/* Whether both are constants, or choices that vary together. */
bool term_same_selector(const Term *a, const Term *b);
/* A constant or a choice, for a term whose cardinality is modest. */
const Term *term_listed(Translator *t, const Term *term);

/* The expression's own operation, on these operands (NULL where one is left out), as the evaluator does it.
   TERM_UNHANDLED if the table would have more than `most` entries. */
const Term *tabulate_operation(Translator *t, const IrExpr *expr, const Term *const *operands, size_t most);
/* The same for a whole expression, over the variables that it reads. */
const Term *tabulate_expression(Translator *t, const IrExpr *expr, size_t most);
/* For a loop that starts with a `for`: how many cases there are of all that it reads besides that collection.
 */
double tabulate_cases(Translator *t, const IrExpr *loop);
/* What it gives on each of the collections in turn, for each case of the selector `which`; VALUE_NONE for an
   error. NULL if that takes too long. */
Value *tabulate_loop(Translator *t, const IrExpr *loop, const Value *collections, size_t count, Term *which);
/* The choice among such values, which declines the errors. */
const Term *term_of_cases(Translator *t, Term selector, Value *values);

/* ---- operations.c ---- */

/* Any operation that needs all its operands. Only the first may give TERM_UNHANDLED. */
const Term *term_try(Translator *t, const IrExpr *expr, const Term *const *operands);
const Term *term_apply(Translator *t, const IrExpr *expr, const Term *const *operands);
/* NULL if either operand is. */
const Term *term_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *term_call(Translator *t, Builtin function, const Term *const *operands, uint32_t count);

/* The translations by kind of operand. Each may give TERM_UNHANDLED. */
const Term *numbers_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *numbers_builtin(Translator *t, Builtin builtin, const Term *const *operands, size_t count);
const Term *compare_terms(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *lists_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *lists_builtin(Translator *t, const IrExpr *expr, const Term *const *operands);
const Term *lists_index(Translator *t, const Term *list, const Term *index);
const Term *sets_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *sets_builtin(Translator *t, const IrExpr *expr, const Term *const *operands);
const Term *grids_builtin(Translator *t, Builtin builtin, const Term *set);
/* `cell in cells`, for a flat collection. */
const Term *grids_have_cell(Translator *t, Value cells, const Term *cell);

const Term *numbers_negate(Translator *t, const Term *x);
/* Of two integers. The first is for + - *, the second for `div` and `mod`. */
const Term *numbers_ring(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *numbers_divide(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *numbers_extreme(Translator *t, bool least, const Term *a, const Term *b);
const Term *numbers_xor(Translator *t, const Term *a, const Term *b);
/* `==` as it is between elements, where positions are equal only by their arguments. */
const Term *term_equal_inside(Translator *t, const Term *a, const Term *b);

/* ---- ratios.c. Operands are numbers. ---- */

/* NULL if the integer `numerator` is. */
const Term *term_over(Translator *t, const Term *numerator, int64_t denominator);
/* The least multiple of `multiple` that makes all finite values whole; 0 if there is no modest one. */
int64_t ratios_denominator(const Term *term, int64_t multiple);
int64_t ratios_denominator_of_values(const Value *values, size_t count, int64_t multiple);
/* The term times such a denominator; it declines an infinite value. */
const Term *ratios_numerator(Translator *t, const Term *term, int64_t denominator);
/* The same for one value, as a Conversion. */
bool ratios_to_numerator(Value value, const void *denominator, int64_t *numerator);
const char *ratios_bits(Translator *t, const Term *ratio);
/* From IR_ADD to IR_MODULO. */
const Term *ratios_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *ratios_compare(Translator *t, const char *symbol, const Term *a, const Term *b);
const Term *ratios_floor(Translator *t, const Term *x);
/* It may give TERM_UNHANDLED. */
const Term *ratios_extreme(Translator *t, bool least, const Term *a, const Term *b);

/* ---- lists.c ---- */

/* Of a collection; false if it is not known now. */
bool term_fixed_length(const Term *sequence, size_t *length);
const Term *term_length(Translator *t, const Term *sequence);
/* `position` counts from 0, and lies within a fixed length. */
const Term *term_element(Translator *t, const Term *sequence, size_t position);

/* The elements of a tuple or a list whose length is always the same. */
const Term *const *term_components(Translator *t, const Term *tuple, size_t *count);
/* Code for the position, from 0, of an index in a TERM_STORED; it declines one that is outside. */
const char *lists_position(Translator *t, const Term *stored, const Term *index);

/* ---- maps.c, texts.c and packed.c. A term that they give may be TERM_UNHANDLED. ---- */

/* `entries` has a key, its value, the next key, and so on. */
const Term *maps_of_entries(Translator *t, const Term *const *entries, size_t count);
const Term *maps_index(Translator *t, const Term *map, const Term *key);
const Term *maps_compare(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *maps_builtin(Translator *t, Builtin builtin, const Term *const *operands);

const Term *texts_apply(Translator *t, const IrExpr *expr, const Term *const *operands);
/* The text of a list of characters, or NULL if `list` is. */
const Term *texts_join(Translator *t, const Term *list);

const Term *packed_index(Translator *t, const Term *list, const Term *wanted);
/* Replaces those terms of a sum that each depend on one element of a state's list by fewer, which look up
   several elements at once. Gives the new count. */
size_t packed_terms(Translator *t, const Term **terms, size_t count);
/* For `==` and `!=`, with a sequence of the same kind. */
const Term *packed_compare(Translator *t, const char *symbol, const Term *list, const Term *constant);

/* ---- sets.c ---- */

/* term_listed(), for a search in a flat collection: all integers beyond either end of that become one. */
const Term *term_listed_among(Translator *t, const Term *term, Value collection);
/* The set of all that a collection can hold; VALUE_NONE if the code does not run on. */
Value term_universe(Translator *t, const Term *collection);
/* Whether `sort` takes any of its elements together. */
bool sets_can_sort(Value universe);
/* Any collection's elements as a TERM_SET over `universe`; one outside it is dropped, or else declines. */
const Term *term_as_set(Translator *t, const Term *collection, Value universe, bool drop_outsiders);
/* The same over a universe that has all the elements that there can be. */
const Term *term_as_own_set(Translator *t, const Term *collection);
/* A universe with the elements of `own`: a state's, where that saves work later. */
Value sets_universe(Translator *t, Value own);
/* The lesser or the greater of two sets, as `min` and `max` order them; or TERM_UNHANDLED. */
const Term *sets_extreme(Translator *t, bool least, const Term *a, const Term *b);

/* ---- bits.c ---- */

enum { SET_WORD_BITS = 2 * LAYOUT_SET_BITS };

static inline size_t set_word_count(Value universe) {
  return (collection_count(universe) + SET_WORD_BITS - 1) / SET_WORD_BITS;
}

const Term *term_set(Translator *t, const Shape *shape, const char *const *cells);
const Term *term_set_of_words(Translator *t, Value universe, const char *const *words);
/* It writes nothing, as the words are seldom used. */
const Term *term_set_of_items(Translator *t, Value universe, const char *const *words,
                              const Term *const *items, size_t count);

/* Notes that the set has just as many elements as `original`. */
const Term *term_as_image(Translator *t, const Term *set, const Term *original);

static inline const Term *term_original(const Term *set) {
  return set->original ? set->original : set;
}

/* For a set of more than two words. */
const char *bits_array(Translator *t, const Term *set);
/* Code that is 0 just if the set is empty. */
const char *bits_any(Translator *t, const Term *set);
const Term *bits_count(Translator *t, const Term *set);
/* A set of each element alone. */
const Value *bits_singletons(Translator *t, Value universe);

/* For each element of a universe, an entry for each case of the selector `which`. */
typedef struct ElementTable {
  const Term *which;
  const int64_t *entries;
} ElementTable;

extern const Term TERM_ONE_CASE;

/* The elements whose entry is not 0. */
const Term *bits_select(Translator *t, const Term *set, ElementTable table);
/* Code for the sum, or else the bitwise or, of the elements' entries; NULL if a loop would be quicker. */
const char *bits_fold(Translator *t, const Term *set, ElementTable table, bool adds);
/* The union of the elements' images, which are sets or VALUE_NONE, within `universe`; or TERM_UNHANDLED. */
const Term *bits_image(Translator *t, const Term *set, const Term *which, const Value *images,
                       Value universe);

/* ---- set_loops.c ---- */

/* An IR_LOOP whose first clause is a `for` over `set`; or TERM_UNHANDLED. */
const Term *set_loop(Translator *t, const IrExpr *loop, const Term *set);

/* ---- shape.c. A shape says how the values of a variable lie in cells, which are 64-bit integers. Terms are
   stored where the C must index them or where branches meet. The shapes of the state mirror its layout, a
   cell for each digit. ---- */

typedef enum ShapeKind {
  SHAPE_INTEGER,  /* the integer in least .. most, less `bias` */
  SHAPE_RATIO,    /* the bits of an inline Number */
  SHAPE_CHOICE,   /* a position among `values` */
  SHAPE_SET,      /* a bit for each element of `universe` */
  SHAPE_SEQUENCE, /* length - least if it may vary, then room for `most` elements; unused cells are 0 */
  SHAPE_OPEN,     /* a layout's open digit that holds an integer in least .. most */
  SHAPE_POOLED,   /* a layout's open digit that holds one of `values`, the start of its pool */
  SHAPE_RECORD,   /* a tuple of `count` `parts`, one after another; or a map, with the keys of `universe` */
  SHAPE_STEPPED,  /* a position in the range `universe`, which has `count` numbers */
} ShapeKind;

struct Shape {
  ShapeKind kind;
  size_t cells;
  int64_t least, most, bias;
  const Value *values;
  size_t count;
  Value universe;
  ValueKind container;
  const Shape *element; /* NULL if `most` is 0 */
  const Shape *const *parts;
};

const Shape *shape_new(Translator *t, Shape shape);
/* Each gives NULL if there is no such shape, or it would be too large. */
const Shape *shape_of_set(Translator *t, Value universe);
const Shape *shape_of_sequence(Translator *t, ValueKind container, int64_t least, int64_t most,
                               const Shape *element);
/* `keys` is VALUE_NONE for a tuple. It keeps the array. */
const Shape *shape_of_record(Translator *t, Value keys, const Shape *const *parts, size_t count);
const Shape *shape_of(Translator *t, const Term *term);
/* One that holds the values of both. */
const Shape *shape_join(Translator *t, const Shape *a, const Shape *b);

double shape_cardinality(const Shape *shape);

/* A set's elements lie in ascending order. So do a map's, each a SHAPE_RECORD of a key and its value. */
static inline bool shape_is_sorted(const Shape *shape) {
  return shape->kind == SHAPE_SEQUENCE && (shape->container == VALUE_SET || shape->container == VALUE_MAP);
}

static inline bool term_is_sorted(const Term *term) {
  return term->kind == TERM_STORED && shape_is_sorted(term->shape);
}

static inline bool shape_length_varies(const Shape *sequence) {
  return sequence->most > sequence->least;
}

/* ---- storage.c. `cells` is code for a pointer. ---- */

typedef struct Element {
  const Term *term;
  const Term *mapped; /* a map's value for it; else NULL */
} Element;

const Term *shape_load(Translator *t, const Shape *shape, const char *cells);
/* Declines a value that the shape cannot hold. */
bool shape_store(Translator *t, const Shape *shape, const char *cells, const Term *term);
/* The code of each cell that would hold the term; NULL if it declines. */
const char *const *shape_cells(Translator *t, const Shape *shape, const Term *term);
/* Where an element lies. `position` is code, and counts from 0. */
const char *shape_element_at(Translator *t, const Shape *sequence, const char *cells, const char *position);
/* Its `term` is NULL if the code does not run on. */
Element shape_load_element(Translator *t, const Term *stored, const char *position);
bool shape_store_element(Translator *t, const Shape *sequence, const char *cells, const char *position,
                         const Element *element);
/* Stores the term in new cells of this shape, and gives what they hold. `shape` may be NULL, for none. */
const Term *shape_copy(Translator *t, const Shape *shape, const Term *term);

/* A term, and the place in the output where it has its value. */
typedef struct Site {
  Piece *piece;
  const Term *term;
  double passes; /* how often, at most, it is reached */
} Site;

/* The shape of all the sites' terms; NULL if they have none in common. */
const Shape *sites_shape(Translator *t, const Site *sites, size_t count);
/* The term of whichever site was passed last. Its variable is declared in `start`. */
const Term *sites_merge(Translator *t, Piece *start, const Site *sites, size_t count);

/* In sets.c: the set of the terms of the sites that are passed. Its variable is declared in `start`. */
const Term *sets_gather(Translator *t, Piece *start, const Site *sites, size_t count);
/* In boards.c: the least or the greatest of the terms, all of which have been passed; or TERM_UNHANDLED. */
const Term *boards_extreme(Translator *t, bool least, const Site *boards, size_t count);

/* ---- iterate.c. A short loop whose length is known is unrolled, so that its elements are constants. ---- */

/* Writes the code for one element, or for all of a loop's, and says whether that code runs on. */
typedef bool (*ElementVisitor)(Translator *t, const Element *element, void *context);
typedef bool (*Pass)(Translator *t, void *context);

bool iterate(Translator *t, const Term *collection, ElementVisitor visit, void *context);
bool iterate_clauses(Translator *t, IrClauses clauses, Pass pass, void *context);
/* The collection of the first clause; TERM_UNHANDLED unless that is a `for`. */
const Term *iterate_collection(Translator *t, IrClauses clauses);
/* iterate_clauses(), given what iterate_collection() gave. */
bool iterate_over(Translator *t, const Term *collection, IrClauses clauses, Pass pass, void *context);

/* iterate_over(), for passes that do nothing but jump out, and in any order come to the same. */
bool iterate_search(Translator *t, const Term *collection, IrClauses clauses, Pass pass, void *context);

/* In narrow.c: what the first clause need go through, given that the tests that are then taken out of
   `clauses` hold for it. */
const Term *narrow_loop(Translator *t, const Term *collection, IrClauses *clauses);

/* ---- gather.c: the terms that the passes of a loop give, and what is made of them ---- */

typedef struct Gathering {
  Piece *start;
  size_t forks;
  double passes;
  ARRAY(Site) sites;
  bool certain; /* each site is passed exactly once, so the terms can be used as they are */
} Gathering;

Gathering gathering_start(Translator *t);
/* False if `term` is NULL. */
bool gathering_add(Translator *t, Gathering *gathering, const Term *term);
/* An ElementVisitor that adds each element to the Gathering in its context. */
bool gathering_visit(Translator *t, const Element *element, void *context);
/* Ends the gathering. `runs_on` is what its loops gave. */
const Term *gathering_reduce(Translator *t, Gathering *gathering, IrReducer reducer, bool runs_on);
/* Reduces the elements x of `all` for which `x op other` holds. */
const Term *gathering_filter(Translator *t, const Term *all, IrOp op, const Term *other, IrReducer reducer);

/* An IR_LOOP or an IR_REDUCE, other than `all` and `any`. */
const Term *translate_reduction(Translator *t, const IrExpr *expr);

/* ---- sorted.c ---- */

const Term *sorted_empty(Translator *t, ValueKind container);
/* The shape of a map's element; NULL if either part is. */
const Shape *sorted_entry(Translator *t, const Shape *key, const Shape *value);
/* The set of the gathered terms; or the map, if there are `values`, one for each of them. */
const Term *sorted_gather(Translator *t, const Gathering *keys, const Gathering *values);
/* Whether a set with this element is better sorted than made of bits. */
bool sorted_is_wanted(const Translator *t, const Term *element);
/* The set of a list's elements, in whichever form suits them. */
const Term *sorted_or_bits(Translator *t, const Term *list);
/* Where a key's value lies among the map's cells; it declines a key that is missing. */
const Term *sorted_value_offset(Translator *t, const Term *map, const Term *key);
/* The length of the tuples that all keys are; else 0. */
size_t sorted_key_width(const Shape *map);
/* It may give TERM_UNHANDLED. */
const Term *sorted_apply(Translator *t, const IrExpr *expr, const Term *const *operands);

#endif
