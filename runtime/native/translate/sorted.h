/* Sets of a few elements out of many, and maps whose keys vary. They are TERM_STORED, in ascending order. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_SORTED_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_SORTED_H

#include "runtime/native/translate/iterate.h"

const Term *sorted_empty(Translator *t, ValueKind container);
/* The shape of a map's element; NULL if either part is. */
const Shape *sorted_entry(Translator *t, const Shape *key, const Shape *value);
/* The set of the gathered terms; or the map, if there are `values`, one for each of them. */
const Term *sorted_gather(Translator *t, const Gathering *keys, const Gathering *values);
/* Whether a set with this element is better sorted than made of bits. */
bool sorted_is_wanted(const Translator *t, const Term *element);
/* The set of a list's elements, in whichever form suits them. */
const Term *sorted_or_bits(Translator *t, const Term *list);
/* A set that was written out, with elements of too many values for its bits to be gone through, is sorted.
   Any other collection stays as it is. */
const Term *sorted_if_wide(Translator *t, const Term *collection);
/* Where a key's value lies among the map's cells; it declines a key that is missing. */
const Term *sorted_value_offset(Translator *t, const Term *map, const Term *key);
/* The length of the tuples that all keys are; else 0. */
size_t sorted_key_width(const Shape *map);
/* It may give TERM_UNHANDLED. */
const Term *sorted_apply(Translator *t, const IrExpr *expr, const Term *const *operands);

#endif
