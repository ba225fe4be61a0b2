/* Finds an element. A list is scanned and a set or a map is bisected, until that has cost as much as a hash
   index would; from then on the collection has one. */
#include "runtime/host/stack.h"
#include "runtime/value/bitboard.h"
#include "runtime/value/text.h"

typedef struct SearchIndex {
  Pool positions;  /* its values are the collection's own */
  bool is_uniform; /* all of them have one shape */
} SearchIndex;

/* In comparisons of two words. */
enum { COST_OF_INDEXING = 32, COST_OF_EQUALITY = 8, COST_OF_BISECTION = 128 };

void search_index_free(SearchIndex *index) {
  if (index) free(index->positions.slots);
  free(index);
}

/* ---- Shapes ---- */

static bool is_plain_scalar(Value value) {
  ValueKind kind = value_kind(value);
  return kind <= VALUE_DECISION && kind != VALUE_GAME;
}

static bool is_flat(Value collection) {
  if (value_is_pair(collection)) return true;
  const Compound *stored = value_compound(collection);
  for (size_t i = compound_item_count(stored); i--;)
    if (!is_plain_scalar(stored->items[i])) return false;
  return true;
}

static bool same_shape(Value a, Value b, size_t *fuel) {
  if (!value_is_collection(a)) return is_plain_scalar(a) && is_plain_scalar(b);
  if (value_kind(a) != value_kind(b) || value_is_stored_as(a, VALUE_RANGE) ||
      value_is_stored_as(b, VALUE_RANGE))
    return false;
  if (a.bits == b.bits) return true;
  size_t count = collection_count(a), cost = 8 + count + collection_count(b);
  if (cost > *fuel) return false;
  *fuel -= cost;
  if (is_flat(a)) return is_flat(b);
  if (value_is_pair(b) || count != collection_count(b)) return false;
  stack_check();
  const Compound *x = value_compound(a), *y = value_compound(b);
  for (size_t i = compound_item_count(x); i--;)
    if (!same_shape(x->items[i], y->items[i], fuel)) return false;
  return true;
}

bool value_same_shape(Value a, Value b) {
  size_t fuel = 1024; /* values share their parts, so a walk through two of them could take very long */
  return (value_tag(a) == value_tag(b) && value_tag(a) && value_tag(a) != VALUE_TAG_GAME) ||
         same_shape(a, b, &fuel);
}

/* ---- The index ---- */

static const SearchIndex *index_of(const Compound *collection) {
  return compound_is_long(collection) ? compound_extras(collection)->index : NULL;
}

/* A range is compared at once, but to hash it takes as long as to go through it. */
static NEVER_INLINE void build_index(const Compound *collection) {
  CompoundExtras *extras = compound_extras(collection);
  extras->search_cost = 0;
  bool is_uniform = true;
  for (size_t i = 0; i < collection->count; i++) {
    if (value_is_stored_as(collection->items[i], VALUE_RANGE)) return;
    is_uniform = is_uniform && value_same_shape(collection->items[0], collection->items[i]);
  }
  SearchIndex index = {pool_over(collection->items, collection->count), is_uniform};
  extras->index = memory_copy(&index, 1, sizeof index);
}

static void note_search(const Compound *collection, uint64_t cost) {
  if (!compound_is_long(collection) || index_of(collection)) return;
  CompoundExtras *extras = compound_extras(collection);
  extras->search_cost += cost;
  if (extras->search_cost > (uint64_t)COST_OF_INDEXING * collection->count) build_index(collection);
}

bool collection_is_all_like(Value collection, Value element) {
  if (!value_is_stored_as(collection, VALUE_LIST) && !value_is_stored_as(collection, VALUE_SET) &&
      !value_is_stored_as(collection, VALUE_MAP))
    return false;
  const SearchIndex *index = index_of(value_compound(collection));
  return index && index->is_uniform && value_same_shape(value_compound(collection)->items[0], element);
}

/* ---- Searching ---- */

static size_t scan(const Value *items, size_t from, size_t end, Value element) {
  if (value_is_pointer(element))
    while (from < end && !value_equal(items[from], element)) from++;
  else /* only the same word is equal to it, which makes the loop much shorter */
    while (from < end && items[from].bits != element.bits) from++;
  return from < end ? from : NOT_FOUND;
}

static size_t bisect(const Compound *sorted, Value element) {
  size_t low = 0, high = sorted->count, few = value_is_pointer(element) ? 4 : 16;
  while (high - low > few) {
    size_t middle = (low + high) / 2;
    int order = value_order(sorted->items[middle], element);
    if (!order) return middle;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return scan(sorted->items, low, high, element);
}

static size_t find_in_stored(const Compound *stored, Value element) {
  const SearchIndex *index = index_of(stored);
  if (index && !value_is_stored_as(element, VALUE_RANGE)) return pool_find(&index->positions, element);
  if (stored->counted.kind == VALUE_SET || stored->counted.kind == VALUE_MAP) {
    note_search(stored, COST_OF_BISECTION);
    return bisect(stored, element);
  }
  size_t position = scan(stored->items, 0, stored->count, element);
  uint64_t steps = position == NOT_FOUND ? stored->count : position;
  note_search(stored, value_is_pointer(element) ? COST_OF_EQUALITY * steps : steps);
  return position;
}

static size_t find_in_range(Value range, Value element) {
  Number position = range_position(range, element);
  bool fits = number_is_small(position) && (uint64_t)number_small(position) < NOT_FOUND;
  size_t found = fits ? (size_t)number_small(position) : NOT_FOUND;
  number_release(position);
  return found;
}

size_t collection_find(Value collection, Value element) {
  if (value_is_stored_as(collection, VALUE_RANGE)) return find_in_range(collection, element);
  if (value_is_pair(collection)) {
    Value items[] = {value_of_int(pair_first(collection)), value_of_int(pair_second(collection))};
    return scan(items, 0, COUNT_OF(items), element);
  }
  return value_kind(collection) == VALUE_TEXT ? text_find(collection, element)
                                              : find_in_stored(value_compound(collection), element);
}

bool collection_contains(Value collection, Value element) {
  if (value_is_stored_as(collection, VALUE_SET) && bitboard_of(collection) != BITBOARD_NONE)
    return bitboard_of(collection) & bitboard_of_cell(element);
  if (!value_is_stored_as(collection, VALUE_RANGE)) return collection_find(collection, element) != NOT_FOUND;
  Number position = range_position(collection, element);
  number_release(position);
  return !number_is_none(position);
}
