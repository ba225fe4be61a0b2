/* Numbers that need not be whole. Where a denominator is known now, as for prices and for a table of inexact
   distances, the kernel works on numerators over it, and reduces only what leaves. Any other number is the
   bits of an inline Number, on which the kernel calls number/inline.h. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/term.h"
#include "runtime/number/inline.h"

const Term *term_over(Translator *t, const Term *numerator, int64_t denominator) {
  if (!numerator || denominator == 1) return numerator;
  if (numerator->kind == TERM_CONSTANT) {
    Number quotient =
        number_divide(value_number(numerator->value), value_number(term_of_int(t, denominator)->value));
    return term_constant(t, translator_keep(t, value_of_number(quotient)));
  }
  return term_new(t, (Term){.kind = TERM_RATIO, .numerator = numerator, .denominator = denominator});
}

/* 0 if either is 0; or if it is so large that numerators would overflow where reduced numbers do not. */
static int64_t common_multiple(int64_t a, int64_t b) {
  const int64_t largest = 1 << 28, largest_decimal = 1000000000000000000;
  int64_t multiple;
  if (!a || !b || __builtin_mul_overflow(a / (int64_t)inline_gcd((uint64_t)a, (uint64_t)b), b, &multiple))
    return 0;
  return multiple <= largest || !(largest_decimal % multiple) ? multiple : 0;
}

bool ratios_to_numerator(Value value, const void *denominator, int64_t *numerator) {
  if (!value_is_finite(value) || value_is_pointer(value)) return false;
  Ratio ratio = inline_ratio(value_number(value));
  return !__builtin_mul_overflow(ratio.numerator, *(const int64_t *)denominator / ratio.denominator,
                                 numerator);
}

int64_t ratios_denominator_of_values(const Value *values, size_t count, int64_t multiple) {
  int64_t numerator;
  for (size_t i = 0; i < count && multiple; i++) {
    if (value_is_none(values[i]) || value_is_small(values[i])) continue;
    if (!value_is_number(values[i]) || value_is_pointer(values[i])) return 0;
    int64_t own = inline_ratio(value_number(values[i])).denominator;
    if (own && multiple % own) multiple = common_multiple(multiple, own);
  }
  for (size_t i = 0; i < count && multiple; i++)
    if (value_is_finite(values[i]) && !ratios_to_numerator(values[i], &multiple, &numerator)) return 0;
  return multiple;
}

int64_t ratios_denominator(const Term *term, int64_t multiple) {
  size_t count;
  const Value *values = term_values(term, &count);
  if (count) return ratios_denominator_of_values(values, count, multiple);
  return term->kind == TERM_INTEGER ? multiple
         : term->kind == TERM_RATIO ? common_multiple(multiple, term->denominator)
                                    : 0;
}

const Term *ratios_numerator(Translator *t, const Term *term, int64_t denominator) {
  if (!term_is_listed(term)) {
    bool is_ratio = term->kind == TERM_RATIO;
    const Term *factor = term_of_int(t, is_ratio ? denominator / term->denominator : denominator);
    return numbers_ring(t, IR_MULTIPLY, is_ratio ? term->numerator : term, factor);
  }
  return term_convert(t, term, ratios_to_numerator, &denominator);
}

/* The kernel's functions give 0 where the result has no inline form. */
static const char *checked(Translator *t, const char *call) {
  const char *bits = emit_value(t, "%s", call);
  emit_decline_if(t, "!%s", bits);
  return bits;
}

const char *ratios_bits(Translator *t, const Term *ratio) {
  if (!ratio->denominator) return ratio->code;
  int64_t unit = 1;
  for (int places = 1; places <= INLINE_MOST_PLACES; places++) {
    unit *= 10;
    if (unit % ratio->denominator) continue;
    const Term *digits = ratios_numerator(t, ratio, unit);
    return digits ? checked(t, code(t, "OF_DECIMAL(%s, %d)", term_as_integer(t, digits)->code, places))
                  : NULL;
  }
  return checked(t, code(t, "OF_RATIO(%s, %s)", ratio->numerator->code, code_of_int(t, ratio->denominator)));
}

/* ---- Operations ---- */

static const Term *by_call(Translator *t, const char *function, const Term *a, const Term *b) {
  const char *x = term_number_bits(t, a), *y = x ? term_number_bits(t, b) : NULL;
  return y ? term_ratio(t, checked(t, code(t, "%s(%s, %s)", function, x, y))) : NULL;
}

const Term *ratios_floor(Translator *t, const Term *x) {
  if (!x || term_is_integer(x)) return x;
  if (x->denominator) return term_operate(t, IR_FLOOR_DIVIDE, x->numerator, term_of_int(t, x->denominator));
  const char *bits = term_number_bits(t, x);
  return bits ? term_as_integer(t, term_ratio(t, checked(t, code(t, "FLOOR(%s, 0)", bits)))) : NULL;
}

static bool is_finite(const Term *term) {
  return !term_is_listed(term) || term_all_values(term, value_is_finite);
}

/* Replaces both by their numerators, and gives the denominator; 0 if they have none in common. Either may
   become NULL. */
static int64_t over_common(Translator *t, const Term **a, const Term **b) {
  int64_t denominator = ratios_denominator(*a, ratios_denominator(*b, ratios_denominator(*a, 1)));
  if (denominator && (*a = ratios_numerator(t, *a, denominator))) *b = ratios_numerator(t, *b, denominator);
  return denominator;
}

static const Term *multiply(Translator *t, const Term *a, const Term *b) {
  int64_t first = ratios_denominator(a, 1), second = ratios_denominator(b, 1), product;
  if (__builtin_mul_overflow(first, second, &product) || !common_multiple(product, 1))
    return by_call(t, "MULTIPLY", a, b);
  if (!(a = ratios_numerator(t, a, first)) || !(b = ratios_numerator(t, b, second))) return NULL;
  return term_over(t, numbers_ring(t, IR_MULTIPLY, a, b), product);
}

static const Term *divide(Translator *t, const Term *a, const Term *b) {
  if (b->kind != TERM_CONSTANT || !value_is_finite(b->value) || b->value.bits == VALUE_ZERO.bits)
    return by_call(t, "DIVIDE", a, b);
  return multiply(t, a, term_operate(t, IR_DIVIDE, term_of_int(t, 1), b));
}

const Term *ratios_operate(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op == IR_MULTIPLY || op == IR_DIVIDE) return (op == IR_MULTIPLY ? multiply : divide)(t, a, b);
  int64_t denominator = over_common(t, &a, &b);
  if (!a || !b) return NULL;
  if (denominator)
    return term_over(t, op <= IR_SUBTRACT ? numbers_ring(t, op, a, b) : numbers_divide(t, op, a, b),
                     op == IR_FLOOR_DIVIDE ? 1 : denominator);
  if (op <= IR_SUBTRACT) return by_call(t, op == IR_ADD ? "ADD" : "SUBTRACT", a, b);
  const Term *quotient = ratios_floor(t, by_call(t, "DIVIDE", a, b));
  return op == IR_FLOOR_DIVIDE ? quotient
                               : term_operate(t, IR_SUBTRACT, a, term_operate(t, IR_MULTIPLY, quotient, b));
}

const Term *ratios_compare(Translator *t, const char *symbol, const Term *a, const Term *b) {
  int64_t first = ratios_denominator(a, 1), second = ratios_denominator(b, 1);
  if (first && second && is_finite(a) && is_finite(b)) {
    int64_t shared = (int64_t)inline_gcd((uint64_t)first, (uint64_t)second);
    return term_bool(t, emit_value(t, "(wide)%s * %s %s (wide)%s * %s",
                                   term_as_integer(t, ratios_numerator(t, a, first))->code,
                                   code_of_int(t, second / shared), symbol,
                                   term_as_integer(t, ratios_numerator(t, b, second))->code,
                                   code_of_int(t, first / shared)));
  }
  const char *x = term_number_bits(t, a), *y = x ? term_number_bits(t, b) : NULL;
  return y ? term_bool(t, emit_value(t, "ORDER(%s, %s) %s 0", x, y, symbol)) : NULL;
}

const Term *ratios_extreme(Translator *t, bool least, const Term *a, const Term *b) {
  int64_t denominator = is_finite(a) && is_finite(b) ? over_common(t, &a, &b) : 0;
  if (!denominator) return &TERM_UNHANDLED;
  return a && b ? term_over(t, numbers_extreme(t, least, a, b), denominator) : NULL;
}
