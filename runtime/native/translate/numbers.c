/* Integers; ratios.c has the other numbers. */
#include "runtime/native/translate/numbers.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"
#include "runtime/number/inline.h"

__extension__ typedef __int128 Wide;

typedef struct IntegerBounds {
  Wide least, most;
} IntegerBounds;

static IntegerBounds hull(Wide a, Wide b, Wide c, Wide d) {
  IntegerBounds interval = {a, a};
  for (const Wide *x = (Wide[]){b, c, d}, *end = x + 3; x < end; x++) {
    if (*x < interval.least) interval.least = *x;
    if (*x > interval.most) interval.most = *x;
  }
  return interval;
}

static int64_t clamp(Wide integer) {
  return integer < INT64_MIN ? INT64_MIN : integer > INT64_MAX ? INT64_MAX : (int64_t)integer;
}

const Term *numbers_ring(Translator *t, IrOp op, const Term *a, const Term *b) {
  a = term_as_integer(t, a);
  b = term_as_integer(t, b);
  int64_t neutral = op == IR_MULTIPLY;
  if (b->least == neutral && b->most == neutral) return term_integer(t, a->code, a->least, a->most);
  if (a->least == neutral && a->most == neutral && op != IR_SUBTRACT)
    return term_integer(t, b->code, b->least, b->most);
  static const char *const symbols[] = {"+", "-", "*"}, *const names[] = {"add", "sub", "mul"};
  Wide p = a->least, q = a->most, r = b->least, s = b->most;
  IntegerBounds result = op == IR_ADD        ? (IntegerBounds){p + r, q + s}
                         : op == IR_SUBTRACT ? (IntegerBounds){p - s, q - r}
                                             : hull(p * r, p * s, q * r, q * s);
  int64_t least = clamp(result.least), most = clamp(result.most);
  if (least == result.least && most == result.most)
    return term_integer(t, emit_value(t, "%s %s %s", a->code, symbols[op - IR_ADD], b->code), least, most);
  const char *name = emit_value(t, "0");
  emit_decline_if(t, "__builtin_%s_overflow(%s, %s, &%s)", names[op - IR_ADD], a->code, b->code, name);
  return term_integer(t, name, least, most);
}

static Wide magnitude(const Term *integer) {
  return -(Wide)integer->least > integer->most ? -(Wide)integer->least : integer->most;
}

const Term *numbers_divide(Translator *t, IrOp op, const Term *a, const Term *b) {
  a = term_as_integer(t, a);
  b = term_as_integer(t, b);
  if (!b->least && !b->most) return emit_decline(t);
  if (b->least <= 0 && b->most >= 0) emit_decline_if(t, "!%s", b->code);
  if (!(a = term_within(t, a, -INT64_MAX, INT64_MAX))) return NULL;
  bool plain = a->least >= 0 && b->least >= 0;
  const char *name =
      plain ? emit_value(t, "(u64)%s %s (u64)%s", a->code, op == IR_MODULO ? "%" : "/", b->code)
            : emit_value(t, "%s(%s, %s)", op == IR_MODULO ? "floor_mod" : "floor_div", a->code, b->code);
  if (op == IR_MODULO)
    return term_integer(t, name, b->least < 0 ? b->least + 1 : 0, b->most > 0 ? b->most - 1 : 0);
  if (plain) return term_integer(t, name, a->least / b->most, a->most / (b->least ? b->least : 1));
  return term_integer(t, name, clamp(-magnitude(a)), clamp(magnitude(a)));
}

static const Term *power(Translator *t, const Term *base, const Term *exponent) {
  enum { LARGEST_UNROLLED = 8 };
  if (exponent->kind != TERM_CONSTANT || !value_is_small(exponent->value) ||
      (uint64_t)value_small(exponent->value) > LARGEST_UNROLLED)
    return &TERM_UNHANDLED;
  const Term *result = term_of_int(t, 1);
  for (int64_t i = value_small(exponent->value); i && result; i--)
    result = term_operate(t, IR_MULTIPLY, result, base);
  return result;
}

static bool is_zero(const Term *term) {
  return term->kind == TERM_CONSTANT && term->value.bits == VALUE_ZERO.bits;
}

static bool is_short(Value number) {
  return !value_is_pointer(number) && !inline_is_decimal(value_number(number));
}

/* What is made of inexact numbers soon outgrows a word, and only a table can then hold it. */
static size_t most_tabulated(const Term *a, const Term *b) {
  bool is_inexact = (term_is_listed(a) && !term_all_values(a, is_short)) ||
                    (term_is_listed(b) && !term_all_values(b, is_short));
  return is_inexact ? MOST_IN_LAST_RESORT : MOST_TABULATED;
}

const Term *numbers_operate(Translator *t, IrOp op, const Term *a, const Term *b) {
  bool integers = term_is_integer(a) && term_is_integer(b);
  if (!integers && op == IR_ADD && is_zero(a)) return b;
  /* A table is quicker than a gcd. */
  if ((!integers || op >= IR_DIVIDE) && op != IR_FLOOR_DIVIDE && op != IR_MODULO &&
      term_cardinality(a) * term_cardinality(b) <= (double)most_tabulated(a, b))
    return &TERM_UNHANDLED;
  if (op == IR_POWER) return power(t, a, b);
  if (!integers || op == IR_DIVIDE) return ratios_operate(t, op, a, b);
  return (op <= IR_MULTIPLY ? numbers_ring : numbers_divide)(t, op, a, b);
}

const Term *numbers_extreme(Translator *t, bool least, const Term *a, const Term *b) {
  a = term_as_integer(t, a);
  b = term_as_integer(t, b);
  const char *name =
      emit_value(t, "%s %s %s ? %s : %s", a->code, least ? "<" : ">", b->code, a->code, b->code);
  return term_integer(t, name, (a->least < b->least) == least ? a->least : b->least,
                      (a->most < b->most) == least ? a->most : b->most);
}

const Term *numbers_xor(Translator *t, const Term *a, const Term *b) {
  if (!(a = term_within(t, a, 0, INT64_MAX)) || !(b = term_within(t, b, 0, INT64_MAX))) return NULL;
  int64_t most = a->most | b->most;
  return term_integer(t, emit_value(t, "%s ^ %s", a->code, b->code), 0,
                      most ? INT64_MAX >> (__builtin_clzll((uint64_t)most) - 1) : 0);
}

const Term *numbers_negate(Translator *t, const Term *x) {
  /* A long table of fractions is quicker to negate now than to take apart and reduce later. */
  if (x && x->kind == TERM_CHOICE && term_value_kind(x) == VALUE_NUMBER && !term_is_integer(x)) {
    const Term *table = tabulate_operation(
        t, &(IrExpr){.op = IR_NEGATE, .operand_count = 1, .span = t->model->span}, &x, MOST_LOOKED_UP);
    if (table != &TERM_UNHANDLED) return table;
  }
  return term_operate(t, IR_SUBTRACT, term_of_int(t, 0), x);
}

static const Term *integer_builtin(Translator *t, Builtin builtin, const Term *x) {
  if (builtin == BUILTIN_SIGN)
    return term_integer(t, emit_value(t, "(%s > 0) - (%s < 0)", x->code, x->code), -1, 1);
  if (builtin != BUILTIN_ABS || x->least >= 0) return term_integer(t, x->code, x->least, x->most);
  if (!(x = term_within(t, x, -INT64_MAX, INT64_MAX))) return NULL;
  return term_integer(t, emit_value(t, "%s < 0 ? -%s : %s", x->code, x->code, x->code), 0,
                      clamp(magnitude(x)));
}

static const Term *common_divisor(Translator *t, const Term *const *operands, size_t count) {
  const char *divisor = "0";
  for (size_t i = 0; i < count; i++) {
    const Term *x = term_within(t, operands[i], -INT64_MAX, INT64_MAX);
    if (!x) return NULL;
    divisor = emit_value(t, "gcd(%s, %s)", divisor, x->code);
  }
  return term_integer(t, divisor, 0, INT64_MAX);
}

const Term *numbers_builtin(Translator *t, Builtin builtin, const Term *const *operands, size_t count) {
  const Term *x = operands[0];
  if (builtin == BUILTIN_GCD && count > 1 && term_is_integer(x)) return common_divisor(t, operands, count);
  if (builtin > BUILTIN_ROUND || !term_is_number(x)) return &TERM_UNHANDLED;
  if (term_is_integer(x)) return integer_builtin(t, builtin, term_as_integer(t, x));
  if (builtin == BUILTIN_FLOOR) return ratios_floor(t, x);
  if (builtin == BUILTIN_CEIL) return numbers_negate(t, ratios_floor(t, numbers_negate(t, x)));
  const char *bits = x->denominator ? NULL : term_number_bits(t, x);
  const Term *sign = bits ? term_integer(t, emit_value(t, "(%s > 1) - (%s < 0)", bits, bits), -1, 1)
                          : integer_builtin(t, BUILTIN_SIGN, x->numerator);
  if (builtin == BUILTIN_SIGN) return sign;
  const Term *size = term_operate(t, IR_MULTIPLY, sign, x),
             *half = term_constant(t, value_of_number(number_of_ratio(1, 2)));
  return builtin == BUILTIN_ABS
             ? size
             : term_operate(t, IR_MULTIPLY, sign, ratios_floor(t, term_operate(t, IR_ADD, size, half)));
}
