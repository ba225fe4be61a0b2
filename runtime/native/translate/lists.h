/* Lists and tuples, and what is worked on as a list: texts, and maps whose keys are known now. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_LISTS_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_LISTS_H

#include "runtime/native/translate/translator.h"

/* ---- lists.c ---- */

/* These three may give TERM_UNHANDLED. */
const Term *lists_operate(Translator *t, IrOp op, const Term *a, const Term *b);
const Term *lists_builtin(Translator *t, const IrExpr *expr, const Term *const *operands);
const Term *lists_index(Translator *t, const Term *list, const Term *index);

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

/* Whether every element of the list is a text. */
bool texts_are_all(Translator *t, const Term *list);
const Term *texts_apply(Translator *t, const IrExpr *expr, const Term *const *operands);
/* The text of a list of characters, or NULL if `list` is. */
const Term *texts_join(Translator *t, const Term *list);

/* Notes it in the variable's term if it is packed. */
const Term *packed_variable(Translator *t, const Term *variable, const Field *field);
/* `position` is code, and counts from 0. */
const Term *packed_element(Translator *t, const Term *list, const char *position);
/* Sets a digit of a variable in the array `words`. False if that is better done by adding a difference. */
bool packed_set(Translator *t, const char *words, uint32_t variable, const Term *digit, const char *cell);
const Term *packed_index(Translator *t, const Term *list, const Term *wanted);
/* Replaces those terms of a sum that each depend on one element of a state's list by fewer, which look up
   several elements at once. Gives the new count. */
size_t packed_terms(Translator *t, const Term **terms, size_t count);
/* For `==` and `!=`, with a sequence of the same kind. */
const Term *packed_compare(Translator *t, const char *symbol, const Term *list, const Term *constant);

#endif
