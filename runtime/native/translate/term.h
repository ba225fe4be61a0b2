/* A term stands for a value of the running kernel: it says what is known of it now, and where the C has the
   rest. Terms never change, and live as long as the translation. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_TERM_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_TERM_H

#include "runtime/native/translate/translator.h"

typedef enum TermKind {
  TERM_CONSTANT, /* `value` */
  TERM_INTEGER,  /* `code`, which lies in least .. most */
  TERM_RATIO,    /* `code` gives the bits of an inline Number */
  TERM_CHOICE,   /* values[`code` - least], of `count` values of any kind. Bools are choices too */
  TERM_ITEMS,    /* a list or a tuple of `count` terms; or a map, with the keys of the set `value` */
  TERM_STORED,   /* a list or a tuple in the cells that `code` points to, as `shape` says */
  TERM_SET,      /* a bit for each element of the set `value`, LAYOUT_SET_BITS to each of `count` cells */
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
};

/* No term: the operation is not one that this function knows, and nothing has been written. */
extern const Term TERM_UNHANDLED;

enum { MOST_TABULATED = 4096, MOST_LOOKED_UP = 1 << 18, MOST_CELLS = 8192, MOST_SET_ELEMENTS = 1024 };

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

static inline bool term_is_listed(const Term *term) {
  return term->kind == TERM_CONSTANT || term->kind == TERM_CHOICE;
}

/* The values that a constant or a choice can have. */
static inline const Value *term_values(const Term *term, size_t *count) {
  *count = term->kind == TERM_CONSTANT ? 1 : term->count;
  return term->kind == TERM_CONSTANT ? &term->value : term->values;
}

/* The kind of all its values, or VALUE_RANGE if they are of several. */
ValueKind term_value_kind(const Term *term);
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
double term_variety(const Term *term);
/* A constant or a choice, for a term whose variety is modest. */
const Term *term_listed(Translator *t, const Term *term);

/* The expression's own operation, on these operands (NULL where one is left out), as the evaluator does it.
   TERM_UNHANDLED if the table would have more than `most` entries. */
const Term *tabulate_operation(Translator *t, const IrExpr *expr, const Term *const *operands, size_t most);
/* The same for a whole expression, over the variables that it reads. */
const Term *tabulate_expression(Translator *t, const IrExpr *expr);

/* ---- operations.c ---- */

/* Any operation that needs all its operands. */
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

/* Of two integers. */
const Term *numbers_extreme(Translator *t, bool least, const Term *a, const Term *b);
const Term *numbers_xor(Translator *t, const Term *a, const Term *b);
/* `==` as it is between elements, where positions are equal only by their arguments. */
const Term *term_equal_inside(Translator *t, const Term *a, const Term *b);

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

/* ---- sets.c ---- */

/* Any collection's elements as a TERM_SET over `universe`; one outside it is dropped, or else declines. */
const Term *term_as_set(Translator *t, const Term *collection, Value universe, bool drop_strays);
/* The same over a universe that has all the elements that there can be. */
const Term *term_as_own_set(Translator *t, const Term *collection);

#endif
