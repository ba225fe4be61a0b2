/* + - * / div mod ^, on numbers, tuples, lists, text and sets. */
#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/games.h"
#include "runtime/eval/handlers.h"
#include "runtime/value/text.h"

static const char *symbol_of(IrOp op) {
  static const char *const symbols[] = {"+", "-", "*", "/", "div", "mod", "^"};
  return symbols[op - IR_ADD];
}

static Value refuse_undefined(Machine *machine, Span span, IrOp op, Value a, Value b) {
  const char *left = machine_show(machine, a), *right = machine_show(machine, b);
  bool by_zero = op == IR_POWER || (op >= IR_DIVIDE && b.bits == VALUE_ZERO.bits);
  if (!by_zero) return machine_fail(machine, span, "%s %s %s has no value", left, symbol_of(op), right);
  machine_fail(machine, span, "division by zero: %s %s %s", left, symbol_of(op), right);
  return machine_help(machine, "rule this case out with `when`, or treat it apart with `if … then … else …`");
}

static Value integer_power(Machine *machine, Span span, Number base, Number exponent) {
  if (exponent.bits == number_of_small(2).bits && !number_is_big(base))
    return value_of_number(number_multiply(base, base));
  size_t bits = number_size(base);
  int64_t times = number_small(exponent);
  if (bits <= 1) {
    /* For 0, 1, -1 and the infinities only the exponent's sign and parity matter. */
    Number parity = number_modulo(exponent, number_of_small(2));
    times = number_sign(exponent) * (2 - number_small(parity));
  } else {
    Number size = number_abs(exponent);
    bool allowed = machine_allow_bits(machine, span, number_to_double(size) * number_log_size(base));
    number_release(size);
    if (!allowed) return VALUE_NONE;
  }
  Number power = number_power(base, times);
  if (!number_is_none(power)) return value_of_number(power);
  return refuse_undefined(machine, span, IR_POWER, value_of_number(base), value_of_number(exponent));
}

/* x^(p/q) is the q-th root of x, to the power p. `size` is not negative. */
static Value fractional_power(Machine *machine, Span span, Number size, Number exponent, mpq_srcptr ratio) {
  Number times = number_of_mpz(mpq_numref(ratio)), degree = number_of_mpz(mpq_denref(ratio));
  Number root = inexact_rational_root(size, degree);
  Value power = number_is_none(root) ? inexact_power(machine, span, size, exponent)
                                     : integer_power(machine, span, root, times);
  number_release(times);
  number_release(degree);
  number_release(root);
  return power;
}

static Value exponentiate(Machine *machine, Span span, Number base, Number exponent) {
  if (number_is_integer(exponent)) return integer_power(machine, span, base, exponent);
  if (number_is_infinite(exponent))
    return machine_fail(machine, span, "an exponent must be finite, but this one is %s",
                        machine_show(machine, value_of_number(exponent)));
  if (!number_sign(base) && number_sign(exponent) < 0)
    return refuse_undefined(machine, span, IR_POWER, value_of_number(base), value_of_number(exponent));
  NumberView view;
  mpq_srcptr ratio = number_view(exponent, &view);
  if (number_sign(base) < 0 && mpz_even_p(mpq_denref(ratio))) {
    machine_fail(machine, span, "%s to the power %s has no value: a negative number has no even root",
                 machine_show(machine, value_of_number(base)),
                 machine_show(machine, value_of_number(exponent)));
    return machine_help(machine, "rule this case out with `when`, or take `abs(…)` of the base");
  }
  if (!machine_allow_bits(machine, span, (double)number_size(base))) return VALUE_NONE;
  Number size = number_abs(base);
  Value power = fractional_power(machine, span, size, exponent, ratio);
  number_release(size);
  if (number_sign(base) < 0 && mpz_odd_p(mpq_numref(ratio)) && !value_is_none(power))
    value_replace(&power, value_of_number(number_negate(value_number(power))));
  return power;
}

static bool allow_result(Machine *machine, Span span, IrOp op, Number a, Number b) {
  if (!number_is_big(a) && !number_is_big(b)) return true;
  size_t x = number_size(a), y = number_size(b);
  bool grows = op == IR_MULTIPLY || !number_is_integer(a) || !number_is_integer(b);
  return machine_allow_bits(machine, span, (double)(grows ? x + y : x > y ? x : y));
}

static Value on_numbers(Machine *machine, Span span, IrOp op, Number a, Number b) {
  static Number (*const operations[])(Number, Number) = {number_add,    number_subtract,     number_multiply,
                                                         number_divide, number_floor_divide, number_modulo};
  if (op == IR_POWER) return exponentiate(machine, span, a, b);
  if (!allow_result(machine, span, op, a, b)) return VALUE_NONE;
  Number result = operations[op - IR_ADD](a, b);
  if (!number_is_none(result)) return value_of_number(result);
  return refuse_undefined(machine, span, op, value_of_number(a), value_of_number(b));
}

static Value element_or_self(Value value, size_t position) {
  return value_kind(value) == VALUE_TUPLE ? collection_at(value, position) : value_retain(value);
}

/* Two tuples, or a tuple and a number. */
static Value by_element(Machine *machine, Span span, IrOp op, Value a, Value b) {
  size_t count = collection_count(value_is_number(a) ? b : a);
  if (!value_is_number(b) && collection_count(b) != count)
    return machine_fail(machine, span, "the tuples %s and %s differ in length", machine_show(machine, a),
                        machine_show(machine, b));
  if (!evaluate_has_stack(machine, span) || !machine_spend(machine, span, count)) return VALUE_NONE;
  size_t base = machine->scratch.count;
  for (size_t i = 0; i < count; i++) {
    Value x = element_or_self(a, i), y = element_or_self(b, i);
    Value result = arithmetic_apply(machine, span, op, x, y);
    value_release(x);
    value_release(y);
    if (value_is_none(result)) {
      values_truncate(&machine->scratch, base);
      return VALUE_NONE;
    }
    ARRAY_PUSH(&machine->scratch, result);
  }
  machine->scratch.count = base;
  return tuple_of(count ? machine->scratch.items + base : NULL, count);
}

static Value join_lists(Machine *machine, Span span, Value a, Value b) {
  double count = (double)collection_count(a) + (double)collection_count(b);
  if (!machine_allow_elements(machine, span, count)) return VALUE_NONE;
  Value first = collection_flat(a), second = collection_flat(b), joined = list_joined(first, second);
  value_release(first);
  value_release(second);
  return joined;
}

static Value join_texts(Machine *machine, Span span, Value a, Value b) {
  size_t length = text_bytes(&a).length + text_bytes(&b).length;
  return machine_allow_elements(machine, span, (double)length) ? text_concatenated(a, b) : VALUE_NONE;
}

static Value combine_sets(Machine *machine, Span span, IrOp op, Value a, Value b) {
  size_t count = collection_count(a) + (op == IR_ADD ? collection_count(b) : 0);
  if (!machine_allow_elements(machine, span, (double)count)) return VALUE_NONE;
  return op == IR_ADD ? set_union(a, b) : set_difference(a, b);
}

static const char *advice(IrOp op, ValueKind a, ValueKind b) {
  if (a == VALUE_BOOL || b == VALUE_BOOL)
    return "true and false are not numbers: write `if … then 1 else 0`, or `count(…)`";
  if (a == VALUE_SET && op <= IR_SUBTRACT)
    return "put a single element in braces, as in `s - {x}`; `set(xs)` makes a set of a list";
  if (op == IR_MULTIPLY && (a == VALUE_TEXT || b == VALUE_TEXT)) return "`join(fill(t, n))` repeats a text";
  if (op == IR_ADD && (a == VALUE_TEXT || b == VALUE_TEXT)) return "`text(x)` turns any value into text";
  if (op == IR_MULTIPLY && (a == VALUE_LIST || b == VALUE_LIST))
    return "`fill(x, n)` repeats an element; `[2 * x for x in xs]` multiplies each";
  if (op != IR_ADD && a != b && (a == VALUE_LIST || b == VALUE_LIST))
    return "take one element, as in `xs[i]`, or work on each, as in `[x - 1 for x in xs]`";
  if (a == VALUE_LIST || b == VALUE_LIST)
    return op == IR_ADD ? "`xs[i]` takes one element; `xs + [x]` makes a list longer; `[y + x for y in xs]` "
                          "adds to each"
                        : "to work on each element, write a comprehension such as `[2 * x for x in xs]`";
  if (a == VALUE_POSITION || b == VALUE_POSITION) return "`value(p)` gives what a position is worth";
  if (a != b && (a >= VALUE_TUPLE || b >= VALUE_TUPLE)) return "take one element, as in `xs[i]`";
  return NULL;
}

static bool is_playable(Value value) {
  return value_is_number(value) || value_tag(value) == VALUE_TAG_GAME || value_has_positions(value);
}

Value arithmetic_apply(Machine *machine, Span span, IrOp op, Value a, Value b) {
  ValueKind left = value_kind(a), right = value_kind(b);
  if (left == VALUE_NUMBER && right == VALUE_NUMBER)
    return on_numbers(machine, span, op, value_number(a), value_number(b));
  if (left == right && op <= IR_SUBTRACT) {
    if (left == VALUE_TUPLE) return by_element(machine, span, op, a, b);
    if (left == VALUE_SET) return combine_sets(machine, span, op, a, b);
    if (left == VALUE_LIST && op == IR_ADD) return join_lists(machine, span, a, b);
    if (left == VALUE_TEXT && op == IR_ADD) return join_texts(machine, span, a, b);
  }
  if ((op == IR_MULTIPLY && left == VALUE_NUMBER && right == VALUE_TUPLE) ||
      ((op == IR_MULTIPLY || op == IR_DIVIDE) && left == VALUE_TUPLE && right == VALUE_NUMBER))
    return by_element(machine, span, op, a, b);
  if (op <= IR_MULTIPLY && is_playable(a) && is_playable(b)) return games_arithmetic(machine, span, op, a, b);
  machine_fail(machine, span, "`%s` cannot combine %s and %s", symbol_of(op), machine_describe(machine, a),
               machine_describe(machine, b));
  const char *help = advice(op, left, right);
  return help ? machine_help(machine, "%s", help) : VALUE_NONE;
}

/* `s + {x}` and `s - {x}`, without building `{x}`. Takes the set. */
static Value change_set(Frame *frame, const IrExpr *expr, Value set) {
  Value element = evaluate(frame, expr->operands[1]->operands[0]), changed = VALUE_NONE;
  double count = (double)value_compound(set)->count + (expr->op == IR_ADD);
  if (!value_is_none(element) && machine_allow_elements(frame->machine, expr->span, count))
    changed = expr->op == IR_ADD ? set_with(set, element) : set_without(set, element);
  value_release(element);
  value_release(set);
  return changed;
}

static NEVER_INLINE Value add_anything(Frame *frame, const IrExpr *expr, int sign) {
  const IrExpr *right = expr->operands[1];
  Value a = evaluate(frame, expr->operands[0]);
  if (UNLIKELY(value_is_none(a))) return VALUE_NONE;
  if (right->op == IR_SET && right->operand_count == 1 && value_is_stored_as(a, VALUE_SET))
    return change_set(frame, expr, a);
  Value b = evaluate(frame, right);
  if (LIKELY(value_both_small(a, b))) return value_of_int(value_small(a) + sign * value_small(b));
  if (value_is_pair(a) && value_is_pair(b)) {
    int64_t first = pair_first(a) + sign * pair_first(b), second = pair_second(a) + sign * pair_second(b);
    if (pair_fits(first, second)) return pair_of_fitting(first, second);
  }
  if (!value_is_none(b)) return operator_finish(frame, expr, a, b);
  value_release(a);
  return VALUE_NONE;
}

static ALWAYS_INLINE Value add_with_sign(Frame *frame, const IrExpr *expr, int sign) {
  Value a, b;
  if (!evaluate_two_integers(frame, expr, &a, &b)) return add_anything(frame, expr, sign);
  return value_of_int(value_small(a) + sign * value_small(b));
}

Value handle_add(Frame *frame, const IrExpr *expr) {
  return add_with_sign(frame, expr, 1);
}

Value handle_subtract(Frame *frame, const IrExpr *expr) {
  return add_with_sign(frame, expr, -1);
}

Value handle_multiply(Frame *frame, const IrExpr *expr) {
  Value a, b;
  if (!evaluate_both(frame, expr, &a, &b)) return VALUE_NONE;
  if (LIKELY(value_both_small(a, b)))
    return value_of_number(number_multiply(value_number(a), value_number(b)));
  if (value_is_number(a) && !value_is_pointer(a) && value_is_pair(b) && !number_is_infinite(value_number(a)))
    return pair_of(value_of_number(number_multiply(value_number(a), number_of_small(pair_first(b)))),
                   value_of_number(number_multiply(value_number(a), number_of_small(pair_second(b)))));
  return operator_finish(frame, expr, a, b);
}

/* VALUE_NONE unless the power is soon found, and fits 64 bits. */
static Value small_power(int64_t base, int64_t exponent) {
  int64_t power = 1;
  if (exponent < 0 || exponent >= 64) return VALUE_NONE;
  while (exponent--)
    if (__builtin_mul_overflow(power, base, &power)) return VALUE_NONE;
  return value_of_int(power);
}

/* `/`, `div`, `mod` and `^`. */
Value handle_arithmetic(Frame *frame, const IrExpr *expr) {
  Value a, b;
  if (!evaluate_both(frame, expr, &a, &b)) return VALUE_NONE;
  bool are_plain = value_both_small(a, b) && value_small(a) >= 0 && value_small(b) > 0;
  if (are_plain && expr->op == IR_MODULO) return value_of_int(value_small(a) % value_small(b));
  if (are_plain && expr->op == IR_FLOOR_DIVIDE) return value_of_int(value_small(a) / value_small(b));
  Value power = expr->op == IR_POWER && value_both_small(a, b) ? small_power(value_small(a), value_small(b))
                                                               : VALUE_NONE;
  return value_is_none(power) ? operator_finish(frame, expr, a, b) : power;
}

Value handle_negate(Frame *frame, const IrExpr *expr) {
  Machine *machine = frame->machine;
  Value value = evaluate(frame, expr->operands[0]), result;
  if (value_is_none(value)) return VALUE_NONE;
  if (value_is_number(value))
    result = value_of_number(number_negate(value_number(value)));
  else if (value_kind(value) == VALUE_TUPLE)
    result = by_element(machine, expr->span, IR_MULTIPLY, value_of_int(-1), value);
  else if (is_playable(value))
    result = games_arithmetic(machine, expr->span, IR_NEGATE, value, VALUE_NONE);
  else
    result = machine_fail(machine, expr->span, "%s has no negative", machine_describe(machine, value));
  value_release(value);
  return result;
}
