/* Sets as bits. Each term has a universe, the elements that it can have; operands are brought to a common
   one. Sets of a few elements out of many are in sorted.h. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_SETS_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_SETS_H

#include "runtime/native/translate/shape.h"

/* ---- sets.c ---- */

/* Both may give TERM_UNHANDLED. */
const Term *sets_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *sets_builtin(Translator *t, const IrExpr *expr, const Term *const *operands);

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
/* The set of the terms of the sites that are passed. Its variable is declared in `start`. */
const Term *sets_gather(Translator *t, Piece *start, const Site *sites, size_t count);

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
/* The elements of `set` that such a list comprehension keeps; TERM_UNHANDLED if it does more than filter. */
const Term *set_filter(Translator *t, const IrExpr *loop, const Term *set);

/* ---- grids.c. Both may give TERM_UNHANDLED. ---- */

const Term *grids_builtin(Translator *t, Builtin builtin, const Term *set);
/* `cell in cells`, for a flat collection. */
const Term *grids_have_cell(Translator *t, Value cells, const Term *cell);

#endif
