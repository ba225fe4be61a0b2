/* Exact functions of numbers. */
#include "runtime/eval/builtins/builtins.h"

#include <math.h>

#include "runtime/value/text.h"

static Value of_number(const Call *call, Number (*function)(Number)) {
  if (!value_is_number(call->arguments[0])) return call_refuse(call, 0, "a number");
  return value_of_number(function(value_number(call->arguments[0])));
}

Value builtin_abs(const Call *call) {
  Value x = call->arguments[0];
  return LIKELY(value_is_small(x)) ? value_of_int(llabs(value_small(x))) : of_number(call, number_abs);
}

static Number sign_as_number(Number x) {
  return number_of_small(number_sign(x));
}

Value builtin_sign(const Call *call) {
  return of_number(call, sign_as_number);
}

Value builtin_floor(const Call *call) {
  return of_number(call, number_floor);
}

Value builtin_ceil(const Call *call) {
  return of_number(call, number_ceil);
}

Value builtin_round(const Call *call) {
  return of_number(call, number_round);
}

/* The position of the first that is not an integer, or `count`. */
static size_t find_non_integer(const Value *values, size_t count) {
  size_t position = 0;
  while (position < count && value_is_integer(values[position])) position++;
  return position;
}

static Value gcd_of(const Call *call, const Value *integers, size_t count) {
  size_t bad = find_non_integer(integers, count);
  if (bad < count && integers == call->arguments) return call_refuse(call, bad, "whole numbers");
  if (bad < count) return argument_refuse_part(call, 0, "whole numbers", integers[bad]);
  mpz_t divisor;
  mpz_init(divisor);
  bool going = true;
  for (size_t i = 0; i < count && going; i++) {
    NumberView view;
    mpz_gcd(divisor, divisor, mpq_numref(number_view(value_number(integers[i]), &view)));
    going = machine_spend(call->machine, call->span, 1 + number_size(value_number(integers[i])) / 64);
  }
  Value gcd = going ? value_of_number(number_of_mpz(divisor)) : VALUE_NONE;
  mpz_clear(divisor);
  return gcd;
}

static Value gcd_of_small(int64_t a, int64_t b) {
  for (int64_t rest; b; a = b, b = rest) rest = a % b;
  return value_of_int(llabs(a));
}

Value builtin_gcd(const Call *call) {
  if (call->count == 2 && value_both_small(call->arguments[0], call->arguments[1]))
    return gcd_of_small(value_small(call->arguments[0]), value_small(call->arguments[1]));
  bool nested = call->count == 1 && value_is_collection(call->arguments[0]);
  return nested ? argument_spread(call, gcd_of) : gcd_of(call, call->arguments, call->count);
}

Value builtin_decimal(const Call *call) {
  size_t places;
  if (!value_is_number(call->arguments[0])) return call_refuse(call, 0, "a number");
  if (!argument_count(call, 1, &places) ||
      !machine_allow_bits(call->machine, call->span, (double)places * log2(10)))
    return VALUE_NONE;
  Buffer digits = {0};
  number_write_decimal(&digits, value_number(call->arguments[0]), places);
  return text_take(&digits);
}
