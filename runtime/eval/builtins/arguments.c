#include "runtime/eval/builtins/functions.h"

Value argument_refuse_part(const Call *call, size_t index, const char *wanted, Value part) {
  return machine_fail(call->machine, call_span(call, index), "`%s` needs %s, but this holds %s",
                      builtin_name(call->builtin), wanted, machine_describe(call->machine, part));
}

bool argument_count(const Call *call, size_t index, size_t *count) {
  Value argument = call->arguments[index];
  if (!value_is_integer(argument) || number_sign(value_number(argument)) < 0) {
    call_refuse(call, index, "a whole number, 0 or more");
    return false;
  }
  *count = value_is_small(argument) && (uint64_t)value_small(argument) < SIZE_MAX
               ? (size_t)value_small(argument)
               : SIZE_MAX;
  return true;
}

bool argument_has_elements(const Call *call, size_t index) {
  if (value_has_elements(call->arguments[index])) return true;
  call_refuse(call, index, "a list, a set or another collection");
  return false;
}

bool argument_is_sequence(const Call *call, size_t index) {
  if (!value_is_stored_as(call->arguments[index], VALUE_MAP)) return argument_has_elements(call, index);
  call_refuse(call, index, "a list, a tuple, a set or text");
  machine_help(call->machine, "say which part of the map you mean, with `keys(…)` or `values(…)`");
  return false;
}

Value argument_flatten(const Call *call, size_t index, Value collection) {
  if (!machine_allow_elements(call->machine, call_span(call, index), (double)collection_count(collection)))
    return VALUE_NONE;
  return collection_flat(collection);
}

/* Gives what `build` makes of the collection's elements. */
static Value rebuild(const Call *call, size_t index, Value collection,
                     Value (*build)(const Value *, size_t)) {
  Value flat = argument_flatten(call, index, collection);
  if (value_is_none(flat)) return VALUE_NONE;
  const Compound *elements = value_compound(flat);
  for (size_t i = 0; i < elements->count; i++) value_retain(elements->items[i]);
  value_replace(&flat, build(elements->items, elements->count));
  return flat;
}

Value argument_copy(const Call *call, size_t index, Value collection) {
  return rebuild(call, index, collection, list_of);
}

Value argument_as_set(const Call *call, size_t index, Value collection) {
  if (value_is_stored_as(collection, VALUE_SET)) return value_retain(collection);
  return rebuild(call, index, collection, set_of);
}
