/* A term stands for a value of the running kernel: it says what is known of it now, and where the C has the
   rest. Terms never change, and live as long as the translation. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_TERM_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_TERM_H

#include "runtime/native/translate/translator.h"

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
  /* Of a state's list whose cells all take `cell_bits` of one word: code for a word that starts with them. */
  const char *packed;
  unsigned cell_bits;
  const Term *as_table;          /* of a comparison: the same as a choice, by what is compared; or NULL */
  const SmallEquality *equality; /* if `code` is one */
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
/* Whether value_same_shape() holds for each, so that the evaluator compares any two without complaint. */
bool values_have_shape_of(Value sample, const Value *values, size_t count);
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

#endif
