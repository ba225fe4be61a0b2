/* Tuples, lists, ranges, sets and maps. Positions in them count from 0 here. Nothing here checks kinds or
   limits: the evaluator does, since it can say where the fault lies. */
#ifndef ORMSC_RUNTIME_VALUE_COLLECTION_H
#define ORMSC_RUNTIME_VALUE_COLLECTION_H

#include "runtime/value/value.h"

#define NOT_FOUND SIZE_MAX

/* ---- Building. These take the items. ---- */

Value list_of(const Value *items, size_t count);
Value tuple_of(const Value *items, size_t count);
Value pair_of(Value first, Value second);
/* The items may come in any order, with repeats. */
Value set_of(const Value *items, size_t count);
/* From key, value, key, value, ... in any order. For a repeated key it gives VALUE_NONE, and that key in
   `repeated`. */
Value map_of(const Value *entries, size_t entry_count, Value *repeated);
/* Leaves one entry for each key, with the sum of its probabilities, and gives the number of entries. What is
   no probability stays as it is, for the draw to refuse. */
size_t entries_add_up(Value *entries, size_t entry_count);

/* Of stored lists, which are borrowed. Long results share their items where they can (slices.c). */
Value list_slice(Value list, size_t first, size_t count);
Value list_joined(Value first, Value second);

/* These free the array too. */
Value list_take(Values *values);
Value set_take(Values *values);

/* `first` and `step` are finite and `step` is not 0; `last` may be infinite. They are borrowed. */
Value range_of(Number first, Number last, Number step);

/* ---- Pairs of small integers ---- */

enum { PAIR_BITS = 30, PAIR_BIAS = 1 << (PAIR_BITS - 1) };

static inline bool value_is_pair(Value value) {
  return value_tag(value) == VALUE_TAG_PAIR;
}

static inline bool pair_fits(int64_t first, int64_t second) {
  return !((((uint64_t)first + PAIR_BIAS) | ((uint64_t)second + PAIR_BIAS)) >> PAIR_BITS);
}

/* The bias makes pairs sort as their words do. */
static inline Value pair_of_fitting(int64_t first, int64_t second) {
  return (Value){((uint64_t)(first + PAIR_BIAS) << PAIR_BITS | (uint64_t)(second + PAIR_BIAS))
                     << VALUE_TAG_BITS |
                 VALUE_TAG_PAIR};
}

static inline int64_t pair_first(Value pair) {
  return (int64_t)(pair.bits >> (PAIR_BITS + VALUE_TAG_BITS)) - PAIR_BIAS;
}

static inline int64_t pair_second(Value pair) {
  return (int64_t)(pair.bits >> VALUE_TAG_BITS & ((1 << PAIR_BITS) - 1)) - PAIR_BIAS;
}

/* ---- Reading any collection, or text. A map's elements are its keys. ---- */

static inline bool value_has_elements(Value value) {
  return value_is_collection(value) || value_kind(value) == VALUE_TEXT;
}

/* SIZE_MAX for a range that is longer than that or than a small integer, or endless. */
size_t collection_count(Value collection);
/* The same with UINT64_MAX, for work on a range that must not depend on the width of a size_t. */
uint64_t collection_wide_count(Value collection);
/* Exact, and inf for an endless range. */
Number collection_length(Value collection);
Value collection_at(Value collection, uint64_t position);
/* The same, but of a map it is the value that is given, not the key. */
Value collection_value_at(Value collection, size_t position);
/* A value whose Compound has the elements as its first `count` items: the collection itself, or a
   new list. */
Value collection_flat(Value collection);
/* What `build`, such as list_of() or set_of(), makes of the elements. */
Value collection_rebuild(Value collection, Value (*build)(const Value *items, size_t count));
/* The first position of an equal element, or NOT_FOUND. */
size_t collection_find(Value collection, Value element);
bool collection_contains(Value collection, Value element);
/* Whether its index, if it has one, knows that each element has the shape of this one. */
bool collection_is_all_like(Value collection, Value element);
void search_index_free(struct SearchIndex *index);
/* The list, tuple or text with another element, or the map with another value, at `position`. It takes both,
   and copies the collection only if it is shared. */
Value collection_with(Value collection, size_t position, Value element);

typedef struct Range {
  Number first, step, length; /* borrowed */
} Range;

static inline Range range_parts(Value range) {
  const Value *items = value_compound(range)->items;
  return (Range){value_number(items[0]), value_number(items[1]), value_number(items[2])};
}

Number range_at(Value range, Number position);
/* Of a range that is not empty; infinite if it is endless. */
Number range_last(Value range);
/* NUMBER_NONE if `element` is not in the range. */
Number range_position(Value range, Value element);

/* Borrowed. */
static inline Value map_value(Value map, size_t position) {
  return value_compound(map)->items[value_compound(map)->count + position];
}

/* The length of the keys if they are tuples, else 0. */
size_t map_key_width(Value map);

/* The element's position, at `from` or later, or NOT_FOUND. Ascending elements are each sought from
   the last. */
static inline size_t set_find_from(const Compound *set, size_t from, Value element) {
  if (value_is_pointer(element))
    while (from < set->count && !value_equal(set->items[from], element)) from++;
  else
    while (from < set->count && set->items[from].bits != element.bits) from++;
  return from < set->count ? from : NOT_FOUND;
}

/* set + {element} and set - {element}. */
Value set_with(Value set, Value element);
Value set_without(Value set, Value element);
Value set_union(Value a, Value b);
Value set_difference(Value a, Value b);
Value set_intersection(Value a, Value b);
bool set_includes(Value whole, Value part);

/* ---- Iterators over a collection or a text. A range is never built, and may be endless. ---- */

typedef struct Iterator {
  uint64_t remaining;
  int64_t next, step; /* the next integer; or, with an `owner`, the next position */
  const Value *items; /* NULL for a range */
  Value owner;        /* VALUE_NONE for a range of small integers */
} Iterator;

static inline Iterator iterator_of_integers(int64_t first, int64_t last) {
  return (Iterator){.remaining = last < first ? 0 : (uint64_t)(last - first) + 1, .next = first, .step = 1};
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
                                                 : collection_at(iterator->owner, (uint64_t)iterator->next);
  iterator->remaining--;
  iterator->next += iterator->step;
  return element;
}

static inline void iterator_free(const Iterator *iterator) {
  value_release(iterator->owner);
}

/* ---- pool.c: numbers distinct values 0, 1, 2, ... in order of arrival. A zeroed pool is empty. ---- */

typedef struct Pool {
  Values values;
  uint64_t *slots; /* the upper half of the hash, then the number + 1; or 0 */
  size_t slot_count;
} Pool;

/* NOT_FOUND if the value is not there. */
size_t pool_find(const Pool *pool, Value value);
/* A new value is retained, and gets the number that `values.count` had. */
size_t pool_add(Pool *pool, Value value);
void pool_free(Pool *pool);
/* A pool that borrows these values, and finds the first position of each. Its owner frees only `slots`. */
Pool pool_over(Value *values, size_t count);

#endif
