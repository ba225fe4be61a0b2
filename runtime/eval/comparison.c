/* == != < <= > >= and `in`. They refuse what could only be a mistake, such as a list against a number. */
#include "runtime/eval/enclose.h"
#include "runtime/eval/games.h"
#include "runtime/eval/handlers.h"
#include "runtime/value/text.h"

static void advise_on_clash(Machine *machine, Value a, Value b) {
  ValueKind first = value_kind(a), second = value_kind(b);
  if (value_is_collection(a) && value_is_collection(b) && first != second)
    machine_help(machine, "lists are written […], tuples (…) and sets {…}; `list(x)` and `set(x)` convert");
  else if (value_is_collection(a) != value_is_collection(b))
    machine_help(machine, "compare one element, as in `xs[1] == y`, or all, as in `all(x == y for x in xs)`");
  else if (first == VALUE_GAME || second == VALUE_GAME)
    machine_help(machine, "games are only partly ordered: `compare(g, h)` says how two of them stand");
  else if (first == VALUE_POSITION || second == VALUE_POSITION)
    machine_help(machine, "`value(p)` gives what a position is worth");
}

bool comparison_check(Machine *machine, Span span, Value a, Value b, Comparison comparison) {
  Value clash[2];
  if (!value_clash(a, b, comparison, clash)) return true;
  machine_fail(machine, span,
               comparison == FOR_ORDER ? "%s and %s cannot be put in order" : "%s cannot be compared with %s",
               machine_describe(machine, clash[0]), machine_describe(machine, clash[1]));
  if (clash[0].bits != a.bits)
    diagnostic_context(machine->error, "inside %s and %s", machine_show(machine, a),
                       machine_show(machine, b));
  advise_on_clash(machine, clash[0], clash[1]);
  value_release_all(clash, 2);
  return false;
}

static bool holds(IrOp op, int order) {
  return op == IR_LESS         ? order < 0
         : op == IR_LESS_EQUAL ? order <= 0
         : op == IR_GREATER    ? order > 0
                               : order >= 0;
}

static bool inclusion_holds(IrOp op, Value a, Value b) {
  return holds(op,
               (collection_count(a) > collection_count(b)) - (collection_count(a) < collection_count(b))) &&
         (op <= IR_LESS_EQUAL ? set_includes(b, a) : set_includes(a, b));
}

static bool compares_as_games(IrOp op, Value a, Value b) {
  bool has_positions = value_has_positions(a) || value_has_positions(b);
  bool has_values = value_tag(a) == VALUE_TAG_GAME || value_tag(b) == VALUE_TAG_GAME;
  return (has_positions || (has_values && op > IR_NOT_EQUAL)) && subject_of(a) >= SUBJECT_GAME &&
         subject_of(b) >= SUBJECT_GAME;
}

static bool is_inline_scalar(Value value) {
  return value_tag(value) && !value_is_pair(value);
}

/* Whether a glance shows that `==` cannot fail on them. */
static inline bool compare_plainly(Value a, Value b) {
  return (is_inline_scalar(a) && is_inline_scalar(b)) || (value_is_pair(a) && value_is_pair(b)) ||
         (value_is_text(a) && value_is_text(b));
}

/* A set or a map is sorted by kind, so its ends show whether anything in it is of another. */
static bool check_absent(Machine *machine, Span span, Value element, Value collection) {
  if (value_is_stored_as(collection, VALUE_RANGE))
    return !collection_count(collection) ||
           comparison_check(machine, span, element, value_of_number(range_parts(collection).first),
                            FOR_EQUALITY);
  if (collection_is_all_like(collection, element) ||
      ((value_is_pair(collection) || value_kind(collection) == VALUE_TEXT) && !value_is_collection(element)))
    return true;
  Value flat = collection_flat(collection);
  const Compound *elements = value_compound(flat);
  size_t stride = value_kind(collection) >= VALUE_SET && elements->count > 1 ? elements->count - 1 : 1;
  bool fine = true;
  for (size_t i = 0; i < elements->count && fine; i += stride)
    if (!compare_plainly(element, elements->items[i]))
      fine = comparison_check(machine, span, element, elements->items[i], FOR_EQUALITY);
  value_release(flat);
  return fine;
}

static Value membership(Machine *machine, Span span, IrOp op, Value element, Value collection) {
  if (!value_has_elements(collection)) {
    machine_fail(machine, span, "`in` needs a list, a range or a set on its right, but that is %s",
                 machine_describe(machine, collection));
    return machine_help(machine, "to compare two values, write `==`");
  }
  if (collection_contains(collection, element)) return value_of_bool(op == IR_IN);
  if (value_kind(collection) == VALUE_TEXT && value_kind(element) == VALUE_TEXT &&
      text_character_count(element) != 1) {
    machine_fail(machine, span, "`in` looks for one character in a text, but %s is not one character",
                 machine_show(machine, element));
    return machine_help(machine, "`len(split(t, piece)) > 1` says whether a longer piece occurs in `t`");
  }
  return check_absent(machine, span, element, collection) ? value_of_bool(op == IR_NOT_IN) : VALUE_NONE;
}

Value comparison_apply(Machine *machine, Span span, IrOp op, Value a, Value b) {
  if (op >= IR_IN) return membership(machine, span, op, a, b);
  if (op <= IR_NOT_EQUAL && value_is_text(a) && value_is_text(b))
    return value_of_bool(value_equal(a, b) == (op == IR_EQUAL));
  if (compares_as_games(op, a, b))
    return machine->limits.speculative ? machine_fail_speculation(machine)
                                       : games_compare(machine, span, op, a, b);
  if (op <= IR_NOT_EQUAL) {
    bool equal = value_equal(a, b);
    return equal || comparison_check(machine, span, a, b, FOR_EQUALITY)
               ? value_of_bool(equal == (op == IR_EQUAL))
               : VALUE_NONE;
  }
  if (value_is_stored_as(a, VALUE_SET) && value_is_stored_as(b, VALUE_SET))
    return value_of_bool(inclusion_holds(op, a, b));
  return comparison_check(machine, span, a, b, FOR_ORDER) ? value_of_bool(holds(op, value_order(a, b)))
                                                          : VALUE_NONE;
}

static ALWAYS_INLINE Value compare_integers(IrOp op, Value a, Value b) {
  return value_of_bool(op > IR_NOT_EQUAL ? holds(op, value_order(a, b))
                                         : (a.bits == b.bits) == (op == IR_EQUAL));
}

/* Whether a glance at their first elements shows that two tuples differ, as it does for most points. */
static bool differ_at_once(Value a, Value b) {
  if (!value_is_stored_as(a, VALUE_TUPLE) || !value_is_stored_as(b, VALUE_TUPLE)) return false;
  const Compound *x = value_compound(a), *y = value_compound(b);
  return x->count && x->count == y->count && is_inline_scalar(x->items[0]) && is_inline_scalar(y->items[0]) &&
         x->items[0].bits != y->items[0].bits;
}

static NEVER_INLINE Value compare_anything(Frame *frame, const IrExpr *expr) {
  Value a, b;
  if (!evaluate_both(frame, expr, &a, &b)) return VALUE_NONE;
  if (LIKELY(value_both_small(a, b))) return compare_integers(expr->op, a, b);
  if (expr->op <= IR_NOT_EQUAL &&
      ((is_inline_scalar(a) && is_inline_scalar(b)) || (value_is_pair(a) && value_is_pair(b))))
    return value_of_bool((a.bits == b.bits) == (expr->op == IR_EQUAL));
  if (expr->op <= IR_NOT_EQUAL && differ_at_once(a, b)) {
    value_release(a);
    value_release(b);
    return value_of_bool(expr->op == IR_NOT_EQUAL);
  }
  if (expr->op > IR_NOT_EQUAL && (is_fractional(a) || is_fractional(b)))
    site_earn(site_of(frame->machine, expr));
  return operator_finish(frame, expr, a, b);
}

static ALWAYS_INLINE Value compare(Frame *frame, const IrExpr *expr, IrOp op) {
  Value a, b;
  if (evaluate_two_integers(frame, expr, &a, &b)) return compare_integers(op, a, b);
  if (op <= IR_NOT_EQUAL) return compare_anything(frame, expr);
  const BallSite *site = site_of(frame->machine, expr);
  /* One that reads no variable runs only once, so it has no time to earn credit. */
  if (UNLIKELY(site->credit >= (expr->reads ? 1 : 0))) return enclose_site(frame, expr, compare_anything);
  if (UNLIKELY(!site->is_plain || frame->enclosing)) return enclose_if_tabled(frame, expr, compare_anything);
  return compare_anything(frame, expr);
}

Value handle_equal(Frame *frame, const IrExpr *expr) {
  return compare(frame, expr, IR_EQUAL);
}

Value handle_not_equal(Frame *frame, const IrExpr *expr) {
  return compare(frame, expr, IR_NOT_EQUAL);
}

Value handle_less(Frame *frame, const IrExpr *expr) {
  return compare(frame, expr, IR_LESS);
}

Value handle_less_equal(Frame *frame, const IrExpr *expr) {
  return compare(frame, expr, IR_LESS_EQUAL);
}

Value handle_greater(Frame *frame, const IrExpr *expr) {
  return compare(frame, expr, IR_GREATER);
}

Value handle_greater_equal(Frame *frame, const IrExpr *expr) {
  return compare(frame, expr, IR_GREATER_EQUAL);
}

/* Whether the element and both ends of the set are integers, or pairs: then check_absent() cannot fail. */
static bool is_uniform_with(const Compound *set, Value element) {
  Value least = set->count ? set->items[0] : element,
        most = set->count ? set->items[set->count - 1] : element;
  return (element.bits & least.bits & most.bits & 1) ||
         (value_is_pair(element) && value_is_pair(least) && value_is_pair(most));
}

static Value test_membership(Frame *frame, const IrExpr *expr) {
  Value element = evaluate(frame, expr->operands[0]), collection, first, last;
  if (value_is_none(element)) return VALUE_NONE;
  const IrExpr *right = expr->operands[1];
  if (right->op == IR_RANGE && right->operand_count == 2 && value_is_small(element)) {
    if (!evaluate_both(frame, right, &first, &last)) return VALUE_NONE;
    if (value_both_small(first, last))
      return value_of_bool((value_order(first, element) <= 0 && value_order(element, last) <= 0) ==
                           (expr->op == IR_IN));
    collection = evaluate_range_from(frame, right, first, last);
  } else if (right->op == IR_BUILTIN && right->builtin == BUILTIN_KEYS &&
             value_is_stored_as(collection = evaluate_peek(frame, right->operands[0]), VALUE_MAP)) {
    value_retain(collection); /* a map's elements are its keys, so they need no copy */
  } else {
    collection = evaluate(frame, right);
  }
  if (value_is_stored_as(collection, VALUE_SET) && is_uniform_with(value_compound(collection), element)) {
    bool found = collection_contains(collection, element);
    value_release(collection);
    return value_of_bool(found == (expr->op == IR_IN));
  }
  if (!value_is_none(collection)) return operator_finish(frame, expr, element, collection);
  value_release(element);
  return VALUE_NONE;
}

Value handle_membership(Frame *frame, const IrExpr *expr) {
  return enclose_wants_shape(frame, expr, without_keys(expr->operands[1]))
             ? enclose_site(frame, expr, test_membership)
             : test_membership(frame, expr);
}
