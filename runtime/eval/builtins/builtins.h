/* The built-in functions. The checker has seen to the number of arguments; each function checks
   their kinds. To add one: list it in lang/builtin.h, write builtin_NAME() in the file that suits it, and
   describe it in docs/builtins.md. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_BUILTINS_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_BUILTINS_H

#include "runtime/eval/machine.h"

/* For every builtin before BUILTIN_FIRST_QUESTION. */
Value builtin_call(const Call *call);

/* For `^` with a fractional exponent. The root of `x`, which is not negative; NUMBER_NONE if it is
 * irrational. */
Number inexact_rational_root(Number x, Number degree);
/* An irrational power of a positive base, rounded. */
Value inexact_power(Machine *machine, Span span, Number base, Number exponent);

typedef Value BuiltinFunction(const Call *call);

#define BUILTIN_DECLARATION(id, name, parameters) BuiltinFunction builtin_##name;
BUILTIN_FUNCTIONS(BUILTIN_DECLARATION)
BuiltinFunction builtin_pi;

Value list_repeating(Value x, size_t count);

/* ---- Checks of arguments. Each takes the index of the argument to blame, and on failure has set the
 * machine's error. ---- */

static inline bool argument_is_given(const Call *call, size_t index) {
  return index < call->count && !value_is_none(call->arguments[index]);
}

/* Like call_refuse(), for something found inside the argument. */
Value argument_refuse_part(const Call *call, size_t index, const char *wanted, Value part);

/* A whole number, 0 or more. SIZE_MAX stands for one that is too large for any purpose. */
bool argument_count(const Call *call, size_t index, size_t *count);

/* For pictures. The value is the argument, or lies inside it. */
bool argument_is_place(const Call *call, size_t index, Value point);
bool argument_is_colour(const Call *call, size_t index, Value colour);

/* Whether it is a collection or a text. */
bool argument_has_elements(const Call *call, size_t index);
/* The same, but not a map: for functions where the keys or the values might be meant. */
bool argument_is_sequence(const Call *call, size_t index);

/* collection_flat(), if there is room for it. `collection` is the argument, or lies inside it. */
Value argument_flatten(const Call *call, size_t index, Value collection);
/* The same as a list of the caller's own, which it may still change. */
Value argument_copy(const Call *call, size_t index, Value collection);
/* The same as a set. */
Value argument_as_set(const Call *call, size_t index, Value collection);
/* What the function gives for the elements of the first argument. */
Value argument_spread(const Call *call, Value (*function)(const Call *, const Value *, size_t));

#endif
