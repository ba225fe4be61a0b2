#include "runtime/value/iterator.h"

#include "runtime/value/collection.h"

static bool has_small_integers(Value range) {
  Range parts = range_parts(range);
  if (!number_is_small(parts.first) || !number_is_small(parts.step) || !number_is_small(parts.length))
    return false;
  Number end = range_at(range, parts.length);
  bool small = number_is_small(end);
  number_release(end);
  return small;
}

Iterator iterator_of(Value collection) {
  Iterator iterator = {.remaining = collection_count(collection), .step = 1};
  if (!value_is_stored_as(collection, VALUE_RANGE)) {
    iterator.owner = collection_flat(collection);
    iterator.items = value_compound(iterator.owner)->items;
  } else if (has_small_integers(collection)) {
    iterator.next = number_small(range_parts(collection).first);
    iterator.step = number_small(range_parts(collection).step);
  } else {
    iterator.owner = value_retain(collection);
  }
  return iterator;
}

Value iterator_range_element(const Iterator *iterator) {
  return collection_at(iterator->owner, (size_t)iterator->next);
}
