#include "runtime/engine/model/extent.h"

#include "runtime/value/collection.h"

enum { MOST_CANDIDATES = 1 << 22, DEEPEST = 32, MOST_PARTS = 1 << 26 };

static Number lesser(Number a, Number b) {
  return number_less(b, a) ? b : a;
}

static Number greater(Number a, Number b) {
  return number_less(a, b) ? b : a;
}

/* Takes the number. `otherwise` stands in for the result of an operation that has none. */
static Number kept(Values *keep, Number number, Number otherwise) {
  if (number_is_big(number)) ARRAY_PUSH(keep, value_of_number(number));
  return number_is_none(number) ? otherwise : number;
}

Extent extent_of_anything(void) {
  return (Extent){.least = NUMBER_MINUS_INFINITY, .most = NUMBER_INFINITY};
}

Extent extent_of_numbers(Number least, Number most) {
  return (Extent){.least = least, .most = most, .is_number = true};
}

Extent extent_loosened(Extent extent) {
  return (Extent){.least = extent.least, .most = extent.most};
}

Extent extent_either(Extent a, Extent b) {
  return (Extent){lesser(a.least, b.least), greater(a.most, b.most), a.is_number && b.is_number, VALUE_NONE};
}

static void include(Extent *extent, Number number) {
  extent->least = lesser(extent->least, number);
  extent->most = greater(extent->most, number);
}

static void include_range(Values *keep, Extent *extent, Value value) {
  Range range = range_parts(value);
  if (!number_sign(range.length)) return;
  Number steps = kept(keep, number_subtract(range.length, NUMBER_ONE), NUMBER_NONE);
  include(extent, range.first);
  include(extent,
          kept(keep, number_add(range.first, kept(keep, number_multiply(steps, range.step), NUMBER_NONE)),
               NUMBER_NONE));
}

/* Values share their parts, so a small one can have too many to visit: `parts` counts them. */
static void include_all(Values *keep, Extent *extent, Value value, size_t depth, size_t *parts) {
  ValueKind kind = value_kind(value);
  if (kind == VALUE_NUMBER) {
    include(extent, value_number(value));
  } else if (value_is_pair(value)) {
    include(extent, number_of_small(pair_first(value)));
    include(extent, number_of_small(pair_second(value)));
  } else if (value_is_stored_as(value, VALUE_RANGE)) {
    include_range(keep, extent, value);
  } else if ((value_is_collection(value) || kind == VALUE_DECISION) && depth < DEEPEST &&
             *parts < MOST_PARTS) {
    const Compound *compound = value_compound(value);
    *parts += compound->count;
    for (size_t i = 0; i < (size_t)compound->count * (kind == VALUE_MAP ? 2 : 1); i++)
      include_all(keep, extent, compound->items[i], depth + 1, parts);
  } else if (kind != VALUE_BOOL && kind != VALUE_TEXT && kind != VALUE_MEMBER) {
    include(extent, NUMBER_MINUS_INFINITY);
    include(extent, NUMBER_INFINITY);
  }
}

/* Takes the candidates. */
static Extent extent_of_candidates(Values *keep, Values *candidates) {
  Extent extent = extent_of_numbers(NUMBER_INFINITY, NUMBER_MINUS_INFINITY);
  size_t parts = 0;
  ARRAY_EACH (candidate, candidates) {
    extent.is_number &= value_is_number(*candidate);
    include_all(keep, &extent, *candidate, 0, &parts);
  }
  if (number_less(extent.most, extent.least)) extent = (Extent){.least = NUMBER_ZERO, .most = NUMBER_ZERO};
  extent.candidates = list_take(candidates);
  ARRAY_PUSH(keep, extent.candidates);
  return extent;
}

Extent extent_of_value(Values *keep, Value value) {
  Values candidates = {0};
  ARRAY_PUSH(&candidates, value);
  return extent_of_candidates(keep, &candidates);
}

Extent extent_of_domain(Values *keep, const Domain *domain) {
  switch (domain ? domain->kind : DOMAIN_ANY) {
  case DOMAIN_NUMBER:
  case DOMAIN_INT: return extent_of_numbers(NUMBER_MINUS_INFINITY, NUMBER_INFINITY);
  case DOMAIN_INTEGERS:
    return extent_of_numbers(number_of_small(domain->least), number_of_small(domain->most));
  case DOMAIN_RANGE:
  case DOMAIN_MEMBERS: return extent_of_element(keep, extent_of_value(keep, value_retain(domain->members)));
  case DOMAIN_LIST:
  case DOMAIN_SET: return extent_loosened(extent_of_domain(keep, domain->element));
  default: return extent_of_anything();
  }
}

/* In such a map, m[i, j] goes down only one level. */
static bool has_tuple_keys(Value whole) {
  if (value_kind(whole) != VALUE_MAP) return false;
  const Compound *map = value_compound(whole);
  for (size_t i = 0; i < map->count; i++)
    if (value_kind(map->items[i]) == VALUE_TUPLE) return true;
  return false;
}

/* Lists the candidates' elements (of a map, its values if `by_index`): all, or the one at `only`, from 0. */
static Extent extent_inside(Values *keep, Extent collection, bool by_index, size_t only) {
  if (value_is_none(collection.candidates)) return extent_loosened(collection);
  Values inside = {0};
  bool is_level_certain = true;
  const Compound *candidates = value_compound(collection.candidates);
  for (size_t i = 0; i < candidates->count; i++) {
    Value whole = candidates->items[i];
    bool is_listable = value_is_collection(whole) && !value_is_stored_as(whole, VALUE_RANGE);
    if (!is_listable || inside.count + collection_count(whole) > MOST_CANDIDATES) {
      values_free(&inside);
      Extent extent = extent_loosened(collection);
      extent.is_number = candidates->count == 1 && value_is_stored_as(whole, VALUE_RANGE);
      return extent;
    }
    bool is_map = value_kind(whole) == VALUE_MAP;
    is_level_certain &= !(by_index && has_tuple_keys(whole));
    for (size_t at = 0; at < collection_count(whole); at++)
      if (is_map || only == NOT_FOUND || only == at)
        ARRAY_PUSH(&inside,
                   is_map && by_index ? value_retain(map_value(whole, at)) : collection_at(whole, at));
  }
  Extent extent = extent_of_candidates(keep, &inside);
  return is_level_certain ? extent : extent_loosened(extent);
}

Extent extent_of_element(Values *keep, Extent collection) {
  return extent_inside(keep, collection, false, NOT_FOUND);
}

static bool all_are(Extent extent, ValueKind kind) {
  if (value_is_none(extent.candidates)) return false;
  const Compound *candidates = value_compound(extent.candidates);
  for (size_t i = 0; i < candidates->count; i++)
    if (value_kind(candidates->items[i]) != kind) return false;
  return true;
}

Extent extent_of_item(Values *keep, Extent collection, Extent index) {
  bool is_fixed = index.is_number && number_is_small(index.least) && number_equal(index.least, index.most);
  Extent item =
      extent_inside(keep, collection, true, is_fixed ? (size_t)number_small(index.least) - 1 : NOT_FOUND);
  if (index.is_number || all_are(index, VALUE_TEXT) || all_are(index, VALUE_MEMBER)) return item;
  /* The index may be a range, which takes a slice, or a tuple, which goes several levels down. */
  return extent_loosened(item);
}

Extent extent_negate(Values *keep, Extent a) {
  return (Extent){kept(keep, number_negate(a.most), NUMBER_NONE),
                  kept(keep, number_negate(a.least), NUMBER_NONE), a.is_number, VALUE_NONE};
}

static Extent sums(Values *keep, Extent a, Extent b) {
  return extent_of_numbers(kept(keep, number_add(a.least, b.least), NUMBER_MINUS_INFINITY),
                           kept(keep, number_add(a.most, b.most), NUMBER_INFINITY));
}

Extent extent_add(Values *keep, Extent a, Extent b) {
  Extent sum = sums(keep, a, b);
  return a.is_number || b.is_number ? sum : extent_loosened(extent_either(sum, extent_either(a, b)));
}

Extent extent_subtract(Values *keep, Extent a, Extent b) {
  Extent difference = sums(keep, a, extent_negate(keep, b));
  return a.is_number || b.is_number ? difference : extent_loosened(extent_either(difference, a));
}

Extent extent_multiply(Values *keep, Extent a, Extent b) {
  Extent product = {NUMBER_INFINITY, NUMBER_MINUS_INFINITY, a.is_number && b.is_number, VALUE_NONE};
  for (int corner = 0; corner < 4; corner++)
    include(&product,
            kept(keep, number_multiply(corner & 1 ? a.most : a.least, corner & 2 ? b.most : b.least),
                 NUMBER_ZERO));
  return product;
}

Extent extent_repeated(Extent term) {
  return (Extent){number_sign(term.least) < 0 ? NUMBER_MINUS_INFINITY : NUMBER_ZERO,
                  number_sign(term.most) > 0 ? NUMBER_INFINITY : NUMBER_ZERO, term.is_number, VALUE_NONE};
}
