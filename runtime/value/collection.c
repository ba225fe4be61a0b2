#include "runtime/value/collection.h"

#include "runtime/value/bitboard.h"
#include "runtime/value/text.h"

Value list_of(const Value *items, size_t count) {
  return compound_of(VALUE_LIST, NULL, items, count);
}

Value tuple_of(const Value *items, size_t count) {
  if (count == 2 && value_is_small(items[0]) && value_is_small(items[1]) &&
      pair_fits(value_small(items[0]), value_small(items[1])))
    return pair_of_fitting(value_small(items[0]), value_small(items[1]));
  return compound_of(VALUE_TUPLE, NULL, items, count);
}

Value pair_of(Value first, Value second) {
  return tuple_of((Value[]){first, second}, 2);
}

/* Takes the values, and gives how many are left. */
static size_t drop_repeats(Value *values, size_t count) {
  Pool seen = {0};
  for (size_t i = 0; i < count; i++) pool_add(&seen, values[i]);
  value_release_all(values, count);
  count = seen.values.count;
  value_copy_all(values, seen.values.items, count);
  pool_free(&seen);
  return count;
}

Value set_of(const Value *items, size_t count) {
  enum { MANY_WORDS = 4096 }; /* they tend to repeat, and are quicker to hash than to sort */
  Compound *set = value_compound(compound_of(VALUE_SET, NULL, items, count));
  size_t left = count > MANY_WORDS && value_is_text(items[0]) ? drop_repeats(set->items, count) : count;
  value_sort(set->items, left);
  set->count = 0;
  for (size_t i = 0; i < left; i++) {
    if (set->count && value_equal(set->items[set->count - 1], set->items[i]))
      value_release(set->items[i]);
    else
      set->items[set->count++] = set->items[i];
  }
  if (set->count >= count / 2) return value_of_compound(set);
  Value smaller = compound_of(VALUE_SET, NULL, set->items, set->count);
  free(set);
  return smaller;
}

Value map_of(const Value *entries, size_t entry_count, Value *repeated) {
  Value *sorted = memory_copy(entries, 2 * entry_count, sizeof *entries);
  value_sort_entries(sorted, entry_count);
  Compound *map = compound_new(VALUE_MAP, NULL, entry_count);
  for (size_t i = 0; i < entry_count; i++) {
    map->items[i] = sorted[2 * i];
    map->items[entry_count + i] = sorted[2 * i + 1];
  }
  free(sorted);
  for (size_t i = 1; i < entry_count; i++)
    if (value_equal(map->items[i - 1], map->items[i])) {
      *repeated = value_retain(map->items[i]);
      value_release(value_of_compound(map));
      return VALUE_NONE;
    }
  return value_of_compound(map);
}

size_t entries_add_up(Value *entries, size_t entry_count) {
  value_sort_entries(entries, entry_count);
  Value *kept = entries;
  for (const Value *entry = entries; entry < entries + 2 * entry_count; entry += 2) {
    if (kept == entries || !value_equal(kept[-2], entry[0])) {
      *kept++ = entry[0];
      *kept++ = entry[1];
      continue;
    }
    Value terms[] = {kept[-1], entry[1]};
    size_t bad = 0;
    while (bad < 2 && value_is_number(terms[bad]) && number_sign(value_number(terms[bad])) >= 0) bad++;
    kept[-1] = bad < 2 ? value_retain(terms[bad])
                       : value_of_number(number_add(value_number(terms[0]), value_number(terms[1])));
    value_release_all(terms, 2);
    value_release(entry[0]);
  }
  return (size_t)(kept - entries) / 2;
}

Value list_take(Values *values) {
  Value list = list_of(values->items, values->count);
  ARRAY_FREE(values);
  return list;
}

Value set_take(Values *values) {
  Value set = set_of(values->items, values->count);
  ARRAY_FREE(values);
  return set;
}

/* How many steps lead from `first` to `last`; it may be negative, a fraction or infinite. */
static Number steps_between(Number first, Number last, Number step) {
  Number steps = number_subtract(last, first);
  if (step.bits != NUMBER_ONE.bits) number_replace(&steps, number_divide(steps, step));
  return steps;
}

Value range_of(Number first, Number last, Number step) {
  INVARIANT(step.bits != NUMBER_ZERO.bits);
  Number length = steps_between(first, last, step);
  number_replace(&length, number_floor(length));
  number_replace(&length, number_sign(length) < 0 ? NUMBER_ZERO : number_add(length, NUMBER_ONE));
  Value items[] = {value_of_number(number_retain(first)), value_of_number(number_retain(step)),
                   value_of_number(length)};
  return compound_of(VALUE_RANGE, NULL, items, COUNT_OF(items));
}

Number range_at(Value range, Number position) {
  Range parts = range_parts(range);
  Number element = number_multiply(parts.step, position);
  number_replace(&element, number_add(parts.first, element));
  return element;
}

Number range_last(Value range) {
  Number last = number_subtract(range_parts(range).length, NUMBER_ONE);
  number_replace(&last, range_at(range, last));
  return last;
}

Number range_position(Value range, Value element) {
  if (!value_is_number(element)) return NUMBER_NONE;
  Range parts = range_parts(range);
  Number position = steps_between(parts.first, value_number(element), parts.step);
  if (!number_is_integer(position) || number_sign(position) < 0 || !number_less(position, parts.length))
    number_replace(&position, NUMBER_NONE);
  return position;
}

uint64_t collection_wide_count(Value collection) {
  if (value_is_pair(collection)) return 2;
  if (value_is_text(collection)) return text_character_count(collection);
  if (!value_is_stored_as(collection, VALUE_RANGE)) return value_compound(collection)->count;
  Number length = range_parts(collection).length;
  return number_is_small(length) ? (uint64_t)number_small(length) : UINT64_MAX;
}

size_t collection_count(Value collection) {
  uint64_t count = collection_wide_count(collection);
  return count < SIZE_MAX ? (size_t)count : SIZE_MAX;
}

Number collection_length(Value collection) {
  if (value_is_stored_as(collection, VALUE_RANGE)) return number_retain(range_parts(collection).length);
  return number_of_small((int64_t)collection_count(collection));
}

Value collection_at(Value collection, uint64_t position) {
  if (value_is_pair(collection))
    return value_of_int(position ? pair_second(collection) : pair_first(collection));
  if (value_is_text(collection)) return text_character(collection, position);
  if (value_is_stored_as(collection, VALUE_RANGE))
    return value_of_number(range_at(collection, number_of_small((int64_t)position)));
  return value_retain(value_compound(collection)->items[position]);
}

Value collection_value_at(Value collection, size_t position) {
  if (value_is_stored_as(collection, VALUE_MAP)) return value_retain(map_value(collection, position));
  return collection_at(collection, position);
}

Value collection_flat(Value collection) {
  if (value_is_text(collection)) return text_characters(collection);
  if (!value_is_pair(collection) && !value_is_stored_as(collection, VALUE_RANGE))
    return value_retain(collection);
  Compound *list = compound_new(VALUE_LIST, NULL, collection_count(collection));
  for (size_t i = 0; i < list->count; i++) list->items[i] = collection_at(collection, i);
  return value_of_compound(list);
}

Value collection_rebuild(Value collection, Value (*build)(const Value *items, size_t count)) {
  Value flat = collection_flat(collection);
  const Compound *elements = value_compound(flat);
  for (size_t i = 0; i < elements->count; i++) value_retain(elements->items[i]);
  value_replace(&flat, build(elements->items, elements->count));
  return flat;
}

/* Tuples sort after the scalars, so the last key tells. */
size_t map_key_width(Value map) {
  const Compound *keys = value_compound(map);
  Value last = keys->count ? keys->items[keys->count - 1] : VALUE_ZERO;
  return value_kind(last) == VALUE_TUPLE ? collection_count(last) : 0;
}

/* Takes the collection, and gives it in a form that may be changed in place. */
static Compound *unshared(Value collection) {
  value_replace(&collection, collection_flat(collection));
  Compound *compound = value_compound(collection);
  if (compound->counted.references > 1 || compound_is_view(compound) ||
      (compound_is_long(compound) && compound_extras(compound)->index)) {
    compound =
        value_compound(compound_of(compound->counted.kind, compound->head, compound->items, compound->count));
    for (size_t i = 0; i < compound_item_count(compound); i++) value_retain(compound->items[i]);
    value_release(collection);
  }
  compound->hash = 0;
  return compound;
}

Value collection_with(Value collection, size_t position, Value element) {
  ValueKind kind = value_kind(collection);
  if (kind == VALUE_TEXT) {
    value_replace(&collection, text_with(collection, position, element));
    return collection;
  }
  Compound *changed = unshared(collection);
  value_replace(&changed->items[kind == VALUE_MAP ? changed->count + position : position], element);
  Value result = value_of_compound(changed);
  if (kind == VALUE_TUPLE) {
    result = tuple_of(changed->items, changed->count);
    free(changed);
  }
  return result;
}

Value set_with(Value set, Value element) {
  const Compound *old = value_compound(set);
  size_t at = 0;
  for (size_t end = old->count; at < end;) {
    size_t middle = (at + end) / 2;
    int order = value_order(old->items[middle], element);
    if (!order) return value_retain(set);
    if (order < 0)
      at = middle + 1;
    else
      end = middle;
  }
  Compound *grown = compound_new(VALUE_SET, NULL, (size_t)old->count + 1);
  value_copy_all(grown->items, old->items, at);
  grown->items[at] = value_retain(element);
  value_copy_all(grown->items + at + 1, old->items + at, old->count - at);
  return value_of_compound(grown);
}

Value set_without(Value set, Value element) {
  const Compound *old = value_compound(set);
  size_t at = collection_find(set, element);
  if (at == NOT_FOUND) return value_retain(set);
  Compound *shrunk = compound_new(VALUE_SET, NULL, (size_t)old->count - 1);
  for (size_t i = 0; i < shrunk->count; i++) shrunk->items[i] = value_retain(old->items[i + (i >= at)]);
  return value_of_compound(shrunk);
}

enum { KEEP_ONLY_A = 1, KEEP_ONLY_B = 2, KEEP_BOTH = 4 };

static inline Value merge(Value first, Value second, unsigned keep) {
  Bitboard x = bitboard_of(first), y = bitboard_of(second);
  if (x != BITBOARD_NONE && y != BITBOARD_NONE)
    return bitboard_set((keep & KEEP_ONLY_A ? x & ~y : 0) | (keep & KEEP_ONLY_B ? y & ~x : 0) |
                        (keep & KEEP_BOTH ? x & y : 0));
  const Compound *a = value_compound(first), *b = value_compound(second);
  Compound *merged = compound_new(VALUE_SET, NULL, (size_t)a->count + (keep & KEEP_ONLY_B ? b->count : 0));
  size_t i = 0, j = 0, count = 0;
  while (i < a->count || (j < b->count && keep & KEEP_ONLY_B)) {
    int order = i == a->count ? 1 : j == b->count ? -1 : value_order(a->items[i], b->items[j]);
    if (keep & (order < 0 ? KEEP_ONLY_A : order > 0 ? KEEP_ONLY_B : KEEP_BOTH))
      merged->items[count++] = value_retain(order > 0 ? b->items[j] : a->items[i]);
    i += order <= 0;
    j += order >= 0;
  }
  merged->count = (uint32_t)count;
  return value_of_compound(merged);
}

Value set_union(Value a, Value b) {
  return merge(a, b, KEEP_ONLY_A | KEEP_ONLY_B | KEEP_BOTH);
}

Value set_difference(Value a, Value b) {
  return merge(a, b, KEEP_ONLY_A);
}

Value set_intersection(Value a, Value b) {
  return merge(a, b, KEEP_BOTH);
}

bool set_includes(Value whole, Value part) {
  enum { FEW = 16 }; /* a part that is smaller by this factor is sought element by element */
  const Compound *all = value_compound(whole), *wanted = value_compound(part);
  if (wanted->count > all->count) return false;
  if (bitboard_of(whole) != BITBOARD_NONE) return !(bitboard_of(part) & ~bitboard_of(whole));
  bool few = wanted->count < all->count / FEW;
  for (size_t i = 0, at = 0; i < wanted->count; i++, at++) {
    at = few ? collection_find(whole, wanted->items[i]) : set_find_from(all, at, wanted->items[i]);
    if (at == NOT_FOUND) return false;
  }
  return true;
}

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
  uint64_t count = collection_wide_count(collection);
  if (!has_small_integers(collection))
    return (Iterator){.remaining = count, .step = 1, .owner = value_retain(collection)};
  Range parts = range_parts(collection);
  return (Iterator){.remaining = count, .next = number_small(parts.first), .step = number_small(parts.step)};
}
