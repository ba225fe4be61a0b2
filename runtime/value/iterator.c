#include "runtime/value/iterator.h"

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
  if (!value_is_stored_as(collection, VALUE_RANGE)) return iterator_take_stored(collection_flat(collection));
  size_t count = collection_count(collection);
  if (!has_small_integers(collection))
    return (Iterator){.remaining = count, .step = 1, .owner = value_retain(collection)};
  Range parts = range_parts(collection);
  return (Iterator){.remaining = count, .next = number_small(parts.first), .step = number_small(parts.step)};
}
