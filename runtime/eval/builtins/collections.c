/* Functions that look into a collection, or make one from another. A range stays a range where it can. */
#include "runtime/eval/builtins/builtins.h"

#include <math.h>

#include "runtime/value/text.h"

static bool is_range(Value value) {
  return value_is_stored_as(value, VALUE_RANGE);
}

static bool is_endless(Value value) {
  return is_range(value) && number_is_infinite(range_parts(value).length);
}

Value builtin_len(const Call *call) {
  Value xs = call->arguments[0];
  if (LIKELY(value_is_stored_as(xs, VALUE_LIST) || value_is_stored_as(xs, VALUE_SET)))
    return value_of_int(value_compound(xs)->count);
  return argument_has_elements(call, 0) ? value_of_number(collection_length(xs)) : VALUE_NONE;
}

static Value refuse_endless(const Call *call) {
  return machine_fail(call->machine, call_span(call, 0),
                      "`%s` needs a list that ends, but %s goes on for ever", builtin_name(call->builtin),
                      machine_show(call->machine, call->arguments[0]));
}

Value builtin_last(const Call *call) {
  Value xs = call->arguments[0];
  if (!argument_is_sequence(call, 0)) return VALUE_NONE;
  if (is_endless(xs)) return refuse_endless(call);
  size_t count = collection_count(xs);
  if (!count)
    return machine_fail(call->machine, call_span(call, 0), "`last` needs an element, but this %s is empty",
                        value_kind(xs) == VALUE_TEXT ? "text" : "collection");
  return is_range(xs) ? value_of_number(range_last(xs)) : collection_at(xs, count - 1);
}

/* Counted from 1; VALUE_NONE if it is not there. */
static Value index_of(Value xs, Value x) {
  if (!is_range(xs)) {
    size_t position = collection_find(xs, x);
    return position == NOT_FOUND ? VALUE_NONE : value_of_int((int64_t)position + 1);
  }
  Number position = range_position(xs, x);
  if (!number_is_none(position)) number_replace(&position, number_add(position, NUMBER_ONE));
  return value_of_number(position);
}

Value builtin_index(const Call *call) {
  Value xs = call->arguments[0], x = call->arguments[1];
  if (LIKELY(value_is_stored_as(xs, VALUE_LIST) && !value_is_pointer(x) &&
             !compound_is_long(value_compound(xs))))
    for (uint32_t i = 0; i < value_compound(xs)->count; i++)
      if (value_compound(xs)->items[i].bits == x.bits) return value_of_int(i + 1);
  if (!argument_is_sequence(call, 0)) return VALUE_NONE;
  Value position = index_of(xs, x);
  if (!value_is_none(position)) return position;
  Machine *machine = call->machine;
  machine_fail(machine, call->span, "%s is not in %s, so it has no index", machine_show(machine, x),
               machine_describe(machine, xs));
  return machine_help(machine, "ask first whether it is there, with `in`");
}

static Value reversed_range(const Call *call) {
  Value range = call->arguments[0];
  if (is_endless(range)) return refuse_endless(call);
  Number last = range_last(range), step = number_negate(range_parts(range).step);
  Value reversed = range_of(last, range_parts(range).first, step);
  number_release(last);
  number_release(step);
  return reversed;
}

Value builtin_reverse(const Call *call) {
  Value xs = call->arguments[0];
  if (!argument_is_sequence(call, 0)) return VALUE_NONE;
  if (is_range(xs)) return reversed_range(call);
  if (value_is_pair(xs)) return pair_of_fitting(pair_second(xs), pair_first(xs));
  size_t count = collection_count(xs);
  if (!machine_allow_elements(call->machine, call->span, (double)count)) return VALUE_NONE;
  if (value_is_text(xs)) return text_reversed(xs);
  Value flat = collection_flat(xs);
  Compound *reversed = compound_new(value_kind(xs) == VALUE_TUPLE ? VALUE_TUPLE : VALUE_LIST, NULL, count);
  for (size_t i = 0; i < count; i++)
    reversed->items[i] = value_retain(value_compound(flat)->items[count - 1 - i]);
  value_replace(&flat, value_of_compound(reversed));
  return flat;
}

static void refuse_order(const Call *call, const Value clash[2]) {
  Machine *machine = call->machine;
  if (value_kind(clash[0]) == VALUE_GAME || value_kind(clash[1]) == VALUE_GAME) {
    Value game = clash[value_kind(clash[0]) != VALUE_GAME];
    machine_fail(machine, call_span(call, 0), "`sort` cannot put games in order, and this holds %s",
                 machine_describe(machine, game));
    machine_help(machine, "one game need not be less than, equal to or greater than another: see `compare`");
  } else if (clash[0].bits == clash[1].bits) {
    argument_refuse_part(call, 0, "things that have an order, such as numbers or text", clash[0]);
  } else {
    machine_fail(machine, call_span(call, 0), "`sort` cannot compare %s with %s",
                 machine_describe(machine, clash[0]), machine_describe(machine, clash[1]));
  }
}

/* If any two of the sorted values cannot be compared, two neighbours cannot. The first is also compared with
 * itself, so that a lone value without an order is refused. */
static bool check_order(const Call *call, const Compound *sorted) {
  for (size_t i = 0; i < sorted->count; i++) {
    Value clash[2];
    if (value_clash(sorted->items[i ? i - 1 : 0], sorted->items[i], FOR_ORDER, clash)) {
      refuse_order(call, clash);
      value_release_all(clash, 2);
      return false;
    }
  }
  return true;
}

Value builtin_sort(const Call *call) {
  Value xs = call->arguments[0];
  if (is_range(xs)) return number_sign(range_parts(xs).step) > 0 ? value_retain(xs) : reversed_range(call);
  Value sorted = argument_has_elements(call, 0) ? argument_copy(call, 0, xs) : VALUE_NONE;
  if (value_is_none(sorted)) return VALUE_NONE;
  value_sort(value_compound(sorted)->items, value_compound(sorted)->count);
  if (!check_order(call, value_compound(sorted))) value_replace(&sorted, VALUE_NONE);
  return sorted;
}

Value builtin_list(const Call *call) {
  Value xs = call->arguments[0];
  if (!argument_has_elements(call, 0)) return VALUE_NONE;
  return value_kind(xs) == VALUE_LIST ? argument_flatten(call, 0, xs) : argument_copy(call, 0, xs);
}

Value builtin_set(const Call *call) {
  return argument_has_elements(call, 0) ? argument_as_set(call, 0, call->arguments[0]) : VALUE_NONE;
}

/* A map stores all its keys (half 0), then all its values (half 1). */
static Value half_of_map(const Call *call, size_t half, ValueKind kind) {
  if (!value_is_stored_as(call->arguments[0], VALUE_MAP)) return call_refuse(call, 0, "a map");
  const Compound *map = value_compound(call->arguments[0]);
  if (!machine_allow_elements(call->machine, call->span, map->count)) return VALUE_NONE;
  const Value *items = map->items + half * map->count;
  for (size_t i = 0; i < map->count; i++) value_retain(items[i]);
  return compound_of(kind, NULL, items, map->count);
}

Value builtin_keys(const Call *call) {
  return half_of_map(call, 0, VALUE_SET);
}

Value builtin_values(const Call *call) {
  return half_of_map(call, 1, VALUE_LIST);
}

static Value set_within_range(Value set, Value range) {
  Values kept = {0};
  for (size_t i = 0; i < value_compound(set)->count; i++) {
    Value element = value_compound(set)->items[i];
    if (collection_contains(range, element)) ARRAY_PUSH(&kept, value_retain(element));
  }
  return set_take(&kept);
}

static Value narrowed(const Call *call, size_t index, Value common, Value other) {
  if (is_range(other)) return set_within_range(common, other);
  Value set = argument_as_set(call, index, other);
  if (!value_is_none(set)) value_replace(&set, set_intersection(common, set));
  return set;
}

/* It starts from the smallest, so that a long range is never built. */
static Value intersection_of(const Call *call, const Value *sets, size_t count) {
  bool nested = call->count == 1;
  if (!count) return call_refuse(call, 0, "at least one set");
  size_t smallest = 0;
  for (size_t i = 0; i < count; i++) {
    if (!value_is_collection(sets[i]) || value_kind(sets[i]) == VALUE_MAP)
      return nested ? argument_refuse_part(call, 0, "sets", sets[i]) : call_refuse(call, i, "sets");
    if (collection_count(sets[i]) < collection_count(sets[smallest])) smallest = i;
  }
  Value common = argument_as_set(call, nested ? 0 : smallest, sets[smallest]);
  for (size_t i = 0; i < count && !value_is_none(common); i++)
    if (i != smallest) value_replace(&common, narrowed(call, nested ? 0 : i, common, sets[i]));
  return common;
}

Value builtin_intersection(const Call *call) {
  return call->count > 1 ? intersection_of(call, call->arguments, call->count)
                         : argument_spread(call, intersection_of);
}

static void warn_of_leftovers(const Call *call, size_t shortest) {
  for (size_t i = 0; i < call->count; i++) {
    Value xs = call->arguments[i];
    if (is_endless(xs) || collection_count(xs) == shortest) continue;
    Diagnostic *warning =
        machine_warn(call->machine, call_span(call, i),
                     "`zip` uses only the first %zu of these elements, as another list ends there", shortest);
    if (warning)
      diagnostic_help(warning, "if that is meant, cut this list with a slice: `xs[1..%zu]`", shortest);
  }
}

Value builtin_zip(const Call *call) {
  size_t shortest = SIZE_MAX;
  for (size_t i = 0; i < call->count; i++) {
    if (!argument_is_sequence(call, i)) return VALUE_NONE;
    if (collection_count(call->arguments[i]) < shortest) shortest = collection_count(call->arguments[i]);
  }
  if (!machine_allow_elements(call->machine, call->span, (double)shortest * (double)call->count))
    return VALUE_NONE;
  warn_of_leftovers(call, shortest);
  Iterator *iterators = memory_new(call->count, sizeof *iterators);
  Value *row = memory_new(call->count, sizeof *row);
  Compound *zipped = compound_new(VALUE_LIST, NULL, shortest);
  for (size_t i = 0; i < call->count; i++) iterators[i] = iterator_of(call->arguments[i]);
  for (size_t at = 0; at < shortest; at++) {
    for (size_t i = 0; i < call->count; i++) row[i] = iterator_next(&iterators[i]);
    zipped->items[at] = tuple_of(row, call->count);
  }
  for (size_t i = 0; i < call->count; i++) iterator_free(&iterators[i]);
  free(iterators);
  free(row);
  return value_of_compound(zipped);
}

Value list_repeating(Value x, size_t count) {
  Compound *list = compound_new(VALUE_LIST, NULL, count);
  for (size_t i = 0; i < count; i++) list->items[i] = value_retain(x);
  return value_of_compound(list);
}

Value builtin_fill(const Call *call) {
  bool is_board = argument_is_given(call, 2);
  size_t rows, columns = 1;
  if (!argument_count(call, 1, &rows) || (is_board && !argument_count(call, 2, &columns)) ||
      !machine_allow_elements(call->machine, call->span, fmax((double)rows, 1) * fmax((double)columns, 1)))
    return VALUE_NONE;
  Value row = is_board ? list_repeating(call->arguments[0], columns) : value_retain(call->arguments[0]);
  value_replace(&row, list_repeating(row, rows));
  return row;
}

/* Where `key` points in `xs`, counted from 0. */
static size_t find_place(const Call *call, Value xs, Value key) {
  Machine *machine = call->machine;
  Span span = call_span(call, 1);
  if (value_kind(xs) == VALUE_MAP) {
    size_t position = collection_find(xs, key);
    if (position != NOT_FOUND) return position;
    machine_fail(machine, span, "%s has no key %s", machine_describe(machine, xs),
                 machine_show(machine, key));
  } else if (!value_has_elements(xs) || value_kind(xs) == VALUE_SET) {
    machine_fail(machine, call_span(call, 0), "`replace` needs a list, a tuple, text or a map, but found %s",
                 machine_describe(machine, xs));
  } else if (!value_is_integer(key)) {
    machine_fail(machine, span, "an index is a whole number, but this is %s", machine_describe(machine, key));
  } else if (machine_allow_elements(machine, call->span, (double)collection_count(xs))) {
    if (value_is_small(key) && (uint64_t)value_small(key) - 1 < collection_count(xs))
      return (size_t)value_small(key) - 1;
    machine_fail(machine, span, "the index %s is outside %s, whose length is %zu", machine_show(machine, key),
                 machine_describe(machine, xs), collection_count(xs));
    machine_help(machine, "the first element has the index 1");
  }
  return NOT_FOUND;
}

/* `xs` with a new element at the place that the `depth` keys of `path` lead to. */
static Value replaced(const Call *call, Value xs, const Value *path, size_t depth) {
  if (!depth) return value_retain(call->arguments[2]);
  stack_check();
  size_t position = find_place(call, xs, *path);
  if (position == NOT_FOUND) return VALUE_NONE;
  Value element = collection_value_at(xs, position);
  value_replace(&element, replaced(call, element, path + 1, depth - 1));
  if (value_is_none(element)) return VALUE_NONE;
  if (value_kind(xs) == VALUE_TEXT && (value_kind(element) != VALUE_TEXT || collection_count(element) != 1)) {
    value_release(element);
    return call_refuse(call, 2, "one character to put into a text");
  }
  return collection_with(value_retain(xs), position, element);
}

Value builtin_replace(const Call *call) {
  Value xs = call->arguments[0], key = call->arguments[1];
  bool has_tuple_keys = value_kind(xs) == VALUE_MAP && map_key_width(xs);
  if (value_kind(key) != VALUE_TUPLE || has_tuple_keys) return replaced(call, xs, &key, 1);
  Value path = collection_flat(key);
  value_replace(&path, replaced(call, xs, value_compound(path)->items, value_compound(path)->count));
  return path;
}
