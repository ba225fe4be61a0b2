/* Interval arithmetic on the numbers inside values. */
#include "runtime/model/range_analysis.h"

enum { MOST_CANDIDATES = 1 << 22, DEEPEST = 32, MOST_PARTS = 1 << 26 };

/* Takes the number. `otherwise` stands in for the result of an operation that has none. */
static Number kept(Values *keep, Number number, Number otherwise) {
  if (number_is_big(number)) ARRAY_PUSH(keep, value_of_number(number));
  return number_is_none(number) ? otherwise : number;
}

ValueInterval interval_of_anything(void) {
  return (ValueInterval){.least = NUMBER_MINUS_INFINITY, .most = NUMBER_INFINITY};
}

ValueInterval interval_of_numbers(Number least, Number most) {
  return (ValueInterval){.least = least, .most = most, .is_number = true};
}

ValueInterval interval_of_integers(Number least, Number most) {
  return (ValueInterval){.least = least, .most = most, .is_number = true, .is_integer = true};
}

ValueInterval interval_any_shape(ValueInterval interval) {
  return (ValueInterval){.least = interval.least, .most = interval.most, .is_integer = interval.is_integer};
}

ValueInterval interval_hull(ValueInterval a, ValueInterval b) {
  return (ValueInterval){number_lesser(a.least, b.least), number_greater(a.most, b.most),
                         a.is_number && b.is_number, VALUE_NONE, a.is_integer && b.is_integer};
}

static void include(ValueInterval *interval, Number number) {
  interval->least = number_lesser(interval->least, number);
  interval->most = number_greater(interval->most, number);
}

static void include_range(Values *keep, ValueInterval *interval, Value range) {
  if (!number_sign(range_parts(range).length)) return;
  interval->is_integer &=
      number_is_integer(range_parts(range).first) && number_is_integer(range_parts(range).step);
  include(interval, range_parts(range).first);
  include(interval, kept(keep, range_last(range), NUMBER_NONE));
}

/* Values share their parts, so a small one can have too many to visit: `parts` counts them. */
static void include_all(Values *keep, ValueInterval *interval, Value value, size_t depth, size_t *parts) {
  ValueKind kind = value_kind(value);
  if (kind == VALUE_NUMBER) {
    include(interval, value_number(value));
    interval->is_integer &= value_is_integer(value);
  } else if (value_is_pair(value)) {
    include(interval, number_of_small(pair_first(value)));
    include(interval, number_of_small(pair_second(value)));
  } else if (value_is_stored_as(value, VALUE_RANGE)) {
    include_range(keep, interval, value);
  } else if ((value_is_collection(value) || kind == VALUE_DECISION) && depth < DEEPEST &&
             *parts < MOST_PARTS) {
    const Compound *compound = value_compound(value);
    *parts += compound->count;
    for (size_t i = 0; i < compound_item_count(compound); i++)
      include_all(keep, interval, compound->items[i], depth + 1, parts);
  } else if (kind != VALUE_BOOL && kind != VALUE_TEXT && kind != VALUE_MEMBER) {
    include(interval, NUMBER_MINUS_INFINITY);
    include(interval, NUMBER_INFINITY);
    interval->is_integer = false;
  }
}

/* Takes the candidates. */
static ValueInterval interval_of_candidates(Values *keep, Values *candidates) {
  ValueInterval interval = interval_of_numbers(NUMBER_INFINITY, NUMBER_MINUS_INFINITY);
  interval.is_integer = true;
  size_t parts = 0;
  ARRAY_EACH (candidate, candidates) {
    interval.is_number &= value_is_number(*candidate);
    include_all(keep, &interval, *candidate, 0, &parts);
  }
  if (number_less(interval.most, interval.least))
    interval = (ValueInterval){.least = NUMBER_ZERO, .most = NUMBER_ZERO, .is_integer = true};
  interval.candidates = list_take(candidates);
  ARRAY_PUSH(keep, interval.candidates);
  return interval;
}

ValueInterval interval_of_value(Values *keep, Value value) {
  Values candidates = {0};
  ARRAY_PUSH(&candidates, value);
  return interval_of_candidates(keep, &candidates);
}

ValueInterval interval_of_domain(Values *keep, const Domain *domain) {
  switch (domain ? domain->kind : DOMAIN_ANY) {
  case DOMAIN_NUMBER: return interval_of_numbers(NUMBER_MINUS_INFINITY, NUMBER_INFINITY);
  case DOMAIN_INT: return interval_of_integers(NUMBER_MINUS_INFINITY, NUMBER_INFINITY);
  case DOMAIN_INTEGERS:
    return interval_of_integers(number_of_small(domain->least), number_of_small(domain->most));
  case DOMAIN_RANGE:
  case DOMAIN_MEMBERS:
    return interval_of_element(keep, interval_of_value(keep, value_retain(domain->members)));
  case DOMAIN_LIST:
  case DOMAIN_SET: return interval_any_shape(interval_of_domain(keep, domain->element));
  default: return interval_of_anything();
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
static ValueInterval interval_inside(Values *keep, ValueInterval collection, bool by_index, size_t only) {
  if (value_is_none(collection.candidates)) return interval_any_shape(collection);
  Values inside = {0};
  bool is_level_certain = true;
  const Compound *candidates = value_compound(collection.candidates);
  for (size_t i = 0; i < candidates->count; i++) {
    Value whole = candidates->items[i];
    bool is_listable = value_is_collection(whole) && !value_is_stored_as(whole, VALUE_RANGE);
    if (!is_listable || inside.count + collection_count(whole) > MOST_CANDIDATES) {
      values_free(&inside);
      ValueInterval interval = interval_any_shape(collection);
      interval.is_number = candidates->count == 1 && value_is_stored_as(whole, VALUE_RANGE);
      return interval;
    }
    bool is_map = value_kind(whole) == VALUE_MAP;
    is_level_certain &= !(by_index && has_tuple_keys(whole));
    for (size_t at = 0; at < collection_count(whole); at++)
      if (is_map || only == NOT_FOUND || only == at)
        ARRAY_PUSH(&inside, by_index ? collection_value_at(whole, at) : collection_at(whole, at));
  }
  ValueInterval interval = interval_of_candidates(keep, &inside);
  return is_level_certain ? interval : interval_any_shape(interval);
}

ValueInterval interval_of_element(Values *keep, ValueInterval collection) {
  return interval_inside(keep, collection, false, NOT_FOUND);
}

static bool all_are(ValueInterval interval, ValueKind kind) {
  if (value_is_none(interval.candidates)) return false;
  const Compound *candidates = value_compound(interval.candidates);
  for (size_t i = 0; i < candidates->count; i++)
    if (value_kind(candidates->items[i]) != kind) return false;
  return true;
}

ValueInterval interval_of_item(Values *keep, ValueInterval collection, ValueInterval index) {
  bool is_fixed = index.is_number && number_is_small(index.least) && number_equal(index.least, index.most);
  ValueInterval item =
      interval_inside(keep, collection, true, is_fixed ? (size_t)number_small(index.least) - 1 : NOT_FOUND);
  if (index.is_number || all_are(index, VALUE_TEXT) || all_are(index, VALUE_MEMBER)) return item;
  /* The index may be a range, which takes a slice, or a tuple, which goes several levels down. */
  return interval_any_shape(item);
}

ValueInterval interval_meet(ValueInterval a, ValueInterval b) {
  return (ValueInterval){number_greater(a.least, b.least), number_lesser(a.most, b.most),
                         a.is_number || b.is_number, a.candidates, a.is_integer || b.is_integer};
}

ValueInterval interval_negate(Values *keep, ValueInterval a) {
  return (ValueInterval){kept(keep, number_negate(a.most), NUMBER_NONE),
                         kept(keep, number_negate(a.least), NUMBER_NONE), a.is_number, VALUE_NONE,
                         a.is_integer};
}

static ValueInterval sums(Values *keep, ValueInterval a, ValueInterval b) {
  return (ValueInterval){kept(keep, number_add(a.least, b.least), NUMBER_MINUS_INFINITY),
                         kept(keep, number_add(a.most, b.most), NUMBER_INFINITY), true, VALUE_NONE,
                         a.is_integer && b.is_integer};
}

ValueInterval interval_add(Values *keep, ValueInterval a, ValueInterval b) {
  ValueInterval sum = sums(keep, a, b);
  return a.is_number || b.is_number ? sum : interval_any_shape(interval_hull(sum, interval_hull(a, b)));
}

ValueInterval interval_subtract(Values *keep, ValueInterval a, ValueInterval b) {
  ValueInterval difference = sums(keep, a, interval_negate(keep, b));
  return a.is_number || b.is_number ? difference : interval_any_shape(interval_hull(difference, a));
}

ValueInterval interval_multiply(Values *keep, ValueInterval a, ValueInterval b) {
  ValueInterval product = {NUMBER_INFINITY, NUMBER_MINUS_INFINITY, a.is_number && b.is_number, VALUE_NONE,
                           a.is_integer && b.is_integer};
  for (int corner = 0; corner < 4; corner++)
    include(&product,
            kept(keep, number_multiply(corner & 1 ? a.most : a.least, corner & 2 ? b.most : b.least),
                 NUMBER_ZERO));
  return product;
}

ValueInterval interval_repeated(ValueInterval term) {
  return (ValueInterval){number_sign(term.least) < 0 ? NUMBER_MINUS_INFINITY : NUMBER_ZERO,
                         number_sign(term.most) > 0 ? NUMBER_INFINITY : NUMBER_ZERO, term.is_number,
                         VALUE_NONE, term.is_integer};
}
