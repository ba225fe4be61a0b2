/* == != < <= > >= and `in`. Where the evaluator might refuse a comparison, the kernel declines. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

enum { SHORT_SCAN = 8 };

static const char *const SYMBOLS[] = {
    [IR_EQUAL] = "==",      [IR_NOT_EQUAL] = "!=", [IR_LESS] = "<",
    [IR_LESS_EQUAL] = "<=", [IR_GREATER] = ">",    [IR_GREATER_EQUAL] = ">="};

static const Term *with_table(Translator *t, const Term *truth, IrOp op, const Term *x, int64_t constant) {
  enum { MOST_VALUES = 256 };
  if (term_cardinality(x) > MOST_VALUES) return truth;
  Value *values = translator_new(t, (size_t)term_cardinality(x), sizeof *values);
  for (int64_t i = x->least; i <= x->most; i++)
    values[i - x->least] =
        value_of_bool(i < constant    ? op == IR_NOT_EQUAL || op == IR_LESS || op == IR_LESS_EQUAL
                      : i == constant ? op == IR_EQUAL || op == IR_LESS_EQUAL || op == IR_GREATER_EQUAL
                                      : op == IR_NOT_EQUAL || op >= IR_GREATER);
  Term both = *truth;
  both.as_table = term_choice(t, x->code, x->least, values, (size_t)term_cardinality(x));
  return term_new(t, both);
}

static bool numbers_a_bit(const Term *integer) {
  return integer->least >= 0 && integer->most < 64;
}

static const Term *compare_integers(Translator *t, IrOp op, const Term *a, const Term *b) {
  Term truth = *term_bool(t, code(t, "(i64)(%s %s %s)", a->code, SYMBOLS[op], b->code));
  if (op <= IR_NOT_EQUAL && numbers_a_bit(a) && numbers_a_bit(b)) {
    SmallEquality equality = {
        {a->code, b->code}, {a->least == a->most, b->least == b->most}, op == IR_NOT_EQUAL};
    truth.equality = arena_copy(&t->arena, &equality, 1, sizeof equality);
  }
  return term_new(t, truth);
}

static const Term *compare_numbers(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (!term_is_integer(a) || !term_is_integer(b)) return ratios_compare(t, SYMBOLS[op], a, b);
  const Term *left = term_as_integer(t, a), *right = term_as_integer(t, b);
  /* Ranges that settle it spare a branch, and end a recursion on a list that shrinks. */
  bool is_below = left->most < right->least, is_above = right->most < left->least;
  if (is_below || (left->most == right->least && (op == IR_LESS_EQUAL || op == IR_GREATER)))
    return term_constant(t, value_of_bool(op == IR_NOT_EQUAL || op == IR_LESS || op == IR_LESS_EQUAL));
  if (is_above || (left->least == right->most && (op == IR_GREATER_EQUAL || op == IR_LESS)))
    return term_constant(t, value_of_bool(op == IR_NOT_EQUAL || op >= IR_GREATER));
  const Term *truth = compare_integers(t, op, left, right);
  return a->kind == TERM_INTEGER && b->kind == TERM_CONSTANT
             ? with_table(t, truth, op, a, value_small(b->value))
             : truth;
}

/* ---- Tables of numbers that are too long for a word are compared by way of integers in the same order ----
 */

static const Term *compare_ranks(Translator *t, IrOp op, const Term *a, const Term *b) {
  Values both = {0};
  for (int side = 0; side < 2; side++) {
    size_t count;
    const Value *values = term_values(side ? b : a, &count);
    for (size_t i = 0; i < count; i++) ARRAY_PUSH(&both, value_retain(values[i]));
  }
  const Compound *order = value_compound(translator_keep(t, set_take(&both)));
  return compare_numbers(t, op, term_position(t, a, order->items, order->count, true),
                         term_position(t, b, order->items, order->count, true));
}

/* floor(x) + ceil(x) compares with 2n as x does with the integer n. */
static bool to_halves(Value value, const void *denominator, int64_t *halves) {
  if (!value_is_finite(value)) return false;
  Number scaled = number_multiply(value_number(value), *(const Number *)denominator),
         below = number_floor(scaled);
  bool fits = number_is_small(below);
  if (fits) *halves = 2 * number_small(below) + !number_is_integer(scaled);
  number_release(scaled);
  number_release(below);
  return fits;
}

static const Term *in_halves(Translator *t, const Term *x, int64_t denominator) {
  if (term_is_listed(x)) return term_convert(t, x, to_halves, (Number[]){number_of_small(denominator)});
  return numbers_ring(t, IR_MULTIPLY, ratios_numerator(t, x, denominator), term_of_int(t, 2));
}

static const Term *compare_long_numbers(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (term_is_listed(a) && term_is_listed(b)) return compare_ranks(t, op, a, b);
  int64_t denominator = ratios_denominator(term_is_listed(a) ? b : a, 1);
  if (!denominator) return &TERM_UNHANDLED;
  return (a = in_halves(t, a, denominator)) && (b = in_halves(t, b, denominator))
             ? compare_numbers(t, op, a, b)
             : NULL;
}

/* ---- Other values ---- */

/* Those that are equal only to themselves, and may be compared with any other. */
static bool is_plain_scalar(Value value) {
  ValueKind kind = value_kind(value);
  return kind == VALUE_NUMBER || (kind >= VALUE_BOOL && kind <= VALUE_DECISION);
}

static const Term *equal_choices(Translator *t, IrOp op, const Term *a, const Term *b) {
  size_t count;
  const Value *values = term_values(a, &count);
  return term_bool(t, code(t, "(i64)(%s %s %s)", term_position(t, a, values, count, false)->code, SYMBOLS[op],
                           term_position(t, b, values, count, false)->code));
}

static bool is_no_position(Value value) {
  return !value_has_positions(value);
}

static bool may_be_position(const Term *term) {
  return term_is_listed(term) && !term_all_values(term, is_no_position);
}

const Term *term_equal_inside(Translator *t, const Term *a, const Term *b) {
  return may_be_position(a) || may_be_position(b) ? emit_untranslated(t) : term_operate(t, IR_EQUAL, a, b);
}

typedef struct SequenceComparison {
  IrOp op;
  const Term *a, *b;
  const char *result;
  JumpLabel decided;
} SequenceComparison;

/* The first elements that differ decide. */
static bool compare_at(Translator *t, const Element *index, void *context) {
  SequenceComparison *pairing = context;
  const Term *x = term_operate(t, IR_INDEX, pairing->a, index->term),
             *y = x ? term_operate(t, IR_INDEX, pairing->b, index->term) : NULL;
  if (!y) return false;
  if (pairing->op <= IR_NOT_EQUAL) return term_jump(t, term_equal_inside(t, x, y), false, &pairing->decided);
  /* Inside a list, sets are ordered as lists and not by inclusion; and equal elements may have no order at
     all. */
  if (!(term_is_number(x) && term_is_number(y)) && !term_is_sequence(x) && term_value_kind(x) != VALUE_TEXT &&
      !term_all_values(x, is_plain_scalar))
    return emit_untranslated(t);
  const char *truth = term_truth(t, term_operate(t, pairing->op, x, y));
  if (!truth) return false;
  emit(t, "%s = %s;", pairing->result, truth);
  return term_jump(t, term_equal_inside(t, x, y), false, &pairing->decided);
}

static const Term *compare_sequences(Translator *t, IrOp op, const Term *a, const Term *b) {
  const Term *packed = op <= IR_NOT_EQUAL ? packed_compare(t, SYMBOLS[op], a, b) : &TERM_UNHANDLED;
  if (packed != &TERM_UNHANDLED) return packed;
  const Term *lengths[] = {term_length(t, a), term_length(t, b)};
  if (!lengths[0] || !lengths[1]) return NULL;
  SequenceComparison pairing = {op, a, b, emit_value(t, "%d", op == IR_NOT_EQUAL), label_new(t)};
  const Term *indices =
      term_operate(t, IR_RANGE, term_of_int(t, 1), numbers_extreme(t, true, lengths[0], lengths[1]));
  const char *by_length = iterate(t, indices, compare_at, &pairing)
                              ? term_truth(t, term_operate(t, op, lengths[0], lengths[1]))
                              : NULL;
  if (by_length) emit(t, "%s = %s;", pairing.result, by_length);
  return emit_label(t, &pairing.decided, by_length) ? term_bool(t, pairing.result) : NULL;
}

typedef struct Membership {
  const Term *wanted;
  const char *found;
} Membership;

static bool look_at(Translator *t, const Element *element, void *context) {
  const Membership *membership = context;
  const Term *same = term_equal_inside(t, membership->wanted, element->term);
  const char *truth = term_truth(t, same);
  if (truth) emit(t, "%s |= %s;", membership->found, truth);
  return truth;
}

static const Term *in_range(Translator *t, const Term *x, const Term *range) {
  if (!term_is_integer(x) || (range->least != 1 && range->least != -1)) return &TERM_UNHANDLED;
  const char *integer = term_as_integer(t, x)->code;
  return term_bool(t, emit_value(t, "%s <= %s && %s <= %s",
                                 term_as_integer(t, range->items[range->least < 0])->code, integer, integer,
                                 term_as_integer(t, range->items[range->least > 0])->code));
}

/* By a table, as a search through a long constant would be slower than the evaluator's index. */
static const Term *in_long_constant(Translator *t, const Term *x, const Term *constant) {
  Value flat = translator_keep(t, collection_flat(constant->value));
  const Term *found = grids_have_cell(t, flat, x);
  if (found != &TERM_UNHANDLED) return found;
  if (!(x = term_listed_among(t, x, flat))) return NULL;
  IrExpr test = {.op = IR_IN, .operand_count = 2, .span = t->model->span};
  const Term *table = tabulate_operation(t, &test, (const Term *[]){x, constant}, MOST_LOOKED_UP);
  return table == &TERM_UNHANDLED ? emit_untranslated(t) : table;
}

static const Term *membership(Translator *t, const Term *x, const Term *collection) {
  if (collection->kind == TERM_SET) return sets_operate(t, IR_IN, x, collection);
  if (collection->kind == TERM_ITEMS && collection->container == VALUE_MAP)
    return term_operate(t, IR_IN, x, term_constant(t, collection->value));
  const Term *range = collection->kind == TERM_CONSTANT ? term_as_range(t, collection) : collection;
  const Term *result = range->kind == TERM_RANGE ? in_range(t, x, range) : &TERM_UNHANDLED;
  if (result != &TERM_UNHANDLED) return result;
  ValueKind kind = term_value_kind(collection);
  if (kind < VALUE_TUPLE || kind == VALUE_RANGE ||
      (term_is_listed(collection) && term_cardinality(x) * term_cardinality(collection) <= MOST_TABULATED))
    return &TERM_UNHANDLED;
  size_t length = collection->kind == TERM_CONSTANT ? collection_count(collection->value) : 0;
  bool can_list = x->kind == TERM_INTEGER || term_value_kind(x) == VALUE_TUPLE || term_is_listed(x);
  if (length <= MOST_LOOKED_UP &&
      (length > LONGEST_SCAN || (length > SHORT_SCAN && can_list && term_cardinality(x) <= MOST_LOOKED_UP)))
    return in_long_constant(t, x, collection);
  Membership search = {x, emit_value(t, "0")};
  return iterate(t, collection, look_at, &search) ? term_bool(t, search.found) : NULL;
}

const Term *compare_terms(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (op >= IR_IN) {
    const Term *found = membership(t, a, b);
    return op == IR_IN || !found || found == &TERM_UNHANDLED
               ? found
               : term_operate(t, IR_EQUAL, found, term_constant(t, VALUE_FALSE));
  }
  if (term_is_number(a) && term_is_number(b)) return compare_numbers(t, op, a, b);
  if (op <= IR_NOT_EQUAL && term_all_values(a, is_plain_scalar) && term_all_values(b, is_plain_scalar))
    return equal_choices(t, op, a, b);
  if (term_is_listed(a) && term_is_listed(b) && term_cardinality(a) * term_cardinality(b) <= MOST_TABULATED)
    return &TERM_UNHANDLED;
  if (term_value_kind(a) != term_value_kind(b)) return &TERM_UNHANDLED;
  if (term_value_kind(a) == VALUE_NUMBER) return compare_long_numbers(t, op, a, b);
  if (term_value_kind(a) == VALUE_SET) return sets_operate(t, op, a, b);
  if (term_value_kind(a) == VALUE_MAP) return maps_compare(t, op, a, b);
  return term_is_sequence(a) ? compare_sequences(t, op, a, b) : &TERM_UNHANDLED;
}
