#include "runtime/eval/builtins/builtins.h"

#include "runtime/eval/instance.h"

Value builtin_opponent(const Call *call) {
  Value player = call->arguments[0];
  if (!value_is_player(player)) return call_refuse(call, 0, "a player, Left or Right");
  return value_opponent(player);
}

#define ENTRY(id, name, parameters) [BUILTIN_##id] = builtin_##name,
static BuiltinFunction *const FUNCTIONS[BUILTIN_FIRST_QUESTION] = {[BUILTIN_PI] = builtin_pi,
                                                                   [BUILTIN_STAR] = builtin_game,
                                                                   [BUILTIN_UP] = builtin_game,
                                                                   [BUILTIN_SWITCH] = builtin_game,
                                                                   BUILTIN_FUNCTIONS(ENTRY)};

Value builtin_call(const Call *call) {
  return FUNCTIONS[call->builtin](call);
}

/* ---- Checks of arguments ---- */

Value argument_refuse_part(const Call *call, size_t index, const char *wanted, Value part) {
  return machine_fail(call->machine, call_span(call, index), "`%s` needs %s, but this holds %s",
                      builtin_name(call->builtin), wanted, machine_describe(call->machine, part));
}

bool argument_count(const Call *call, size_t index, size_t *count) {
  Value argument = call->arguments[index];
  if (!value_is_natural(argument)) {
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

static bool allow_elements(const Call *call, size_t index, Value collection) {
  return machine_allow_elements(call->machine, call_span(call, index), (double)collection_count(collection));
}

Value argument_flatten(const Call *call, size_t index, Value collection) {
  return allow_elements(call, index, collection) ? collection_flat(collection) : VALUE_NONE;
}

Value argument_copy(const Call *call, size_t index, Value collection) {
  return allow_elements(call, index, collection) ? collection_rebuild(collection, list_of) : VALUE_NONE;
}

Value argument_as_set(const Call *call, size_t index, Value collection) {
  if (value_is_stored_as(collection, VALUE_SET)) return value_retain(collection);
  return allow_elements(call, index, collection) ? collection_rebuild(collection, set_of) : VALUE_NONE;
}

Value argument_spread(const Call *call, Value (*function)(const Call *, const Value *, size_t)) {
  Value flat = argument_is_sequence(call, 0) ? argument_flatten(call, 0, call->arguments[0]) : VALUE_NONE;
  if (!value_is_none(flat))
    value_replace(&flat, function(call, value_compound(flat)->items, value_compound(flat)->count));
  return flat;
}
