/* Walks through a collection or a text. A range is never built, and may be endless. */
#ifndef ORMSC_RUNTIME_VALUE_ITERATOR_H
#define ORMSC_RUNTIME_VALUE_ITERATOR_H

#include "runtime/value/collection.h"

typedef struct Iterator {
  size_t remaining;
  int64_t next, step; /* the next integer; or, with an `owner`, the next position */
  const Value *items; /* NULL for a range */
  Value owner;        /* VALUE_NONE for a range of small integers */
} Iterator;

static inline Iterator iterator_of_integers(int64_t first, int64_t last) {
  return (Iterator){.remaining = last < first ? 0 : (size_t)(last - first) + 1, .next = first, .step = 1};
}

/* Takes a list, a set or a map that is stored as such. */
static inline Iterator iterator_take_stored(Value collection) {
  const Compound *stored = value_compound(collection);
  return (Iterator){.remaining = stored->count, .step = 1, .items = stored->items, .owner = collection};
}

Iterator iterator_of(Value collection);

/* VALUE_NONE at the end. */
static inline Value iterator_next(Iterator *iterator) {
  if (!iterator->remaining) return VALUE_NONE;
  Value element = value_is_none(iterator->owner) ? value_of_number(number_of_small(iterator->next))
                  : iterator->items              ? value_retain(iterator->items[iterator->next])
                                                 : collection_at(iterator->owner, (size_t)iterator->next);
  iterator->remaining--;
  iterator->next += iterator->step;
  return element;
}

static inline void iterator_free(const Iterator *iterator) {
  value_release(iterator->owner);
}

#endif
