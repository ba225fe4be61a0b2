#include "runtime/native/translate/operations.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/sorted.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

/* Whether the result can be a choice with the one selector that its operands have, at no cost when
   it runs. */
static bool shares_one_selector(const Term *const *operands, size_t count) {
  const char *selector = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!operands[i] || operands[i]->kind == TERM_CONSTANT) continue;
    if (operands[i]->kind != TERM_CHOICE || (selector && strcmp(selector, operands[i]->code) != 0))
      return false;
    selector = operands[i]->code;
  }
  return true;
}

/* An index that can only be right within a constant's keys or length is narrowed to that, so that the table
   is no larger than the constant. */
static const Term *narrowed_index(Translator *t, const Term *container, const Term *index) {
  if (index->kind != TERM_INTEGER && index->kind != TERM_RATIO) return index;
  int64_t least = INT64_MAX, most = INT64_MIN;
  size_t count;
  const Value *values = term_values(container, &count);
  for (size_t i = 0; i < count; i++) {
    size_t length = value_has_elements(values[i]) ? collection_count(values[i]) : 0;
    if (!length) continue;
    bool is_map = value_is_stored_as(values[i], VALUE_MAP);
    Value first = is_map ? value_compound(values[i])->items[0] : value_of_int(1);
    Value last = is_map ? value_compound(values[i])->items[length - 1]
                        : value_of_int(length < INT32_MAX ? (int64_t)length : INT32_MAX);
    if (!value_is_small(first) || !value_is_small(last)) return index;
    if (value_small(first) < least) least = value_small(first);
    if (value_small(last) > most) most = value_small(last);
  }
  return least > most ? index : term_within(t, index, least, most);
}

static bool has_tuple_keys(const Term *container) {
  if (container->kind == TERM_ITEMS && container->container == VALUE_MAP)
    return value_is_collection(value_compound(container->value)->items[container->count - 1]);
  size_t count;
  const Value *values = term_values(container, &count);
  for (size_t i = 0; i < count; i++)
    if (value_is_stored_as(values[i], VALUE_MAP) && collection_count(values[i]) &&
        value_is_collection(value_compound(values[i])->items[collection_count(values[i]) - 1]))
      return true;
  return false;
}

static const Term *index_once(Translator *t, const IrExpr *expr, const Term *container, const Term *index) {
  if (term_is_listed(container) && term_value_kind(container) == VALUE_MAP &&
      term_value_kind(index) == VALUE_TUPLE && !(index = term_listed(t, index)))
    return NULL;
  if (term_is_listed(container) &&
      (term_is_number(index) || term_value_kind(container) == VALUE_MAP ||
       term_cardinality(container) * term_cardinality(index) <= MOST_TABULATED)) {
    if (!(index = narrowed_index(t, container, index))) return NULL;
    return tabulate_operation(t, expr, (const Term *[]){container, index}, MOST_LOOKED_UP);
  }
  return lists_index(t, container, index);
}

static const Term *index_by_all(Translator *t, const IrExpr *expr, const Term *const *operands) {
  if (expr->operand_count == 2) return index_once(t, expr, operands[0], operands[1]);
  const Term *element = operands[0];
  if (has_tuple_keys(element) && element->kind == TERM_ITEMS)
    return maps_index(t, element, term_items(t, VALUE_TUPLE, operands + 1, expr->operand_count - 1));
  for (size_t i = 1; element && i < expr->operand_count; i++) {
    /* The evaluator allows a list only as the last index. */
    if (has_tuple_keys(element) ||
        (i + 1 < expr->operand_count && term_value_kind(operands[i]) != VALUE_TUPLE &&
         term_value_kind(operands[i]) >= VALUE_LIST))
      return &TERM_UNHANDLED;
    element = term_operate(t, IR_INDEX, element, operands[i]);
  }
  return element;
}

static const Term *unpack(Translator *t, const IrExpr *expr, const Term *whole) {
  if (!term_is_sequence(whole)) return &TERM_UNHANDLED;
  if (!term_within(t, term_length(t, whole), expr->integer, expr->integer)) return NULL;
  return term_operate(t, IR_INDEX, whole, term_of_int(t, (int64_t)expr->index + 1));
}

static const Term *range(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *step = expr->operand_count == 3 ? operands[2] : term_of_int(t, 1);
  if (!term_is_integer(operands[0]) || !term_is_number(operands[1]) || step->kind != TERM_CONSTANT ||
      !value_is_small(step->value))
    return &TERM_UNHANDLED;
  int64_t stride = value_small(step->value);
  if (!stride || stride < -INT32_MAX || stride > INT32_MAX) return &TERM_UNHANDLED;
  const Term *last = numbers_builtin(t, stride > 0 ? BUILTIN_FLOOR : BUILTIN_CEIL, operands + 1, 1);
  return last ? term_range(t, operands[0], last, stride) : NULL;
}

/* The smaller or the greater of two. */
static const Term *extreme(Translator *t, bool least, const Term *a, const Term *b) {
  if (term_is_integer(a) && term_is_integer(b)) return numbers_extreme(t, least, a, b);
  const Term *ratio =
      term_is_number(a) && term_is_number(b) ? ratios_extreme(t, least, a, b) : &TERM_UNHANDLED;
  if (ratio != &TERM_UNHANDLED) return ratio;
  if (term_value_kind(a) == VALUE_SET && term_value_kind(b) == VALUE_SET) return sets_extreme(t, least, a, b);
  if (term_value_kind(a) != VALUE_NUMBER && !term_is_sequence(a)) return &TERM_UNHANDLED;
  Piece *start = emit_later(t);
  Site sites[] = {{emit_later(t), a, 1}, {NULL, b, 1}};
  JumpLabel keep = label_new(t);
  bool runs_on = term_jump(t, term_operate(t, least ? IR_LESS : IR_GREATER, b, a), false, &keep);
  sites[1].piece = emit_later(t);
  return emit_label(t, &keep, runs_on) ? sites_merge(t, start, sites, 2) : NULL;
}

static const Term *arithmetic(Translator *t, IrOp op, const Term *a, const Term *b) {
  if (term_value_kind(a) == VALUE_NUMBER && term_value_kind(b) == VALUE_NUMBER)
    return numbers_operate(t, op, a, b);
  if (term_is_listed(a) && term_is_listed(b) && term_cardinality(a) * term_cardinality(b) <= MOST_TABULATED)
    return &TERM_UNHANDLED;
  const Term *result = lists_operate(t, op, a, b);
  return result == &TERM_UNHANDLED ? sets_operate(t, op, a, b) : result;
}

static const Term *builtin(Translator *t, const IrExpr *expr, const Term *const *operands) {
  if (!expr->operand_count) return &TERM_UNHANDLED;
  const Term *result = numbers_builtin(t, expr->builtin, operands, expr->operand_count);
  if (result == &TERM_UNHANDLED) result = maps_builtin(t, expr->builtin, operands);
  if (result == &TERM_UNHANDLED) result = lists_builtin(t, expr, operands);
  return result == &TERM_UNHANDLED ? sets_builtin(t, expr, operands) : result;
}

static const Term *by_kind(Translator *t, const IrExpr *expr, const Term *const *operands) {
  IrOp op = expr->op;
  if (op >= IR_ADD && op <= IR_POWER) return arithmetic(t, op, operands[0], operands[1]);
  if (op >= IR_EQUAL && op <= IR_NOT_IN) return compare_terms(t, op, operands[0], operands[1]);
  switch (op) {
  case IR_NEGATE:
    return term_is_number(operands[0]) || term_value_kind(operands[0]) == VALUE_TUPLE
               ? term_operate(t, IR_MULTIPLY, term_of_int(t, -1), operands[0])
               : &TERM_UNHANDLED;
  case IR_RANGE: return range(t, expr, operands);
  case IR_LIST: return term_items(t, VALUE_LIST, operands, expr->operand_count);
  case IR_TUPLE: return term_items(t, VALUE_TUPLE, operands, expr->operand_count);
  case IR_SET: return sorted_or_bits(t, term_items(t, VALUE_LIST, operands, expr->operand_count));
  case IR_MAP: return maps_of_entries(t, operands, expr->operand_count / 2);
  case IR_INDEX: return index_by_all(t, expr, operands);
  case IR_UNPACK: return unpack(t, expr, operands[0]);
  case IR_BUILTIN: return builtin(t, expr, operands);
  case IR_REDUCE:
    if (expr->reducer == IR_REDUCE_XOR) return numbers_xor(t, operands[0], operands[1]);
    return extreme(t, expr->reducer == IR_REDUCE_MIN, operands[0], operands[1]);
  default: return &TERM_UNHANDLED;
  }
}

const Term *term_try(Translator *t, const IrExpr *expr, const Term *const *operands) {
  if (t->abandoned) return NULL;
  const Term *result = &TERM_UNHANDLED;
  if (shares_one_selector(operands, expr->operand_count))
    result = tabulate_operation(t, expr, operands, MOST_TABULATED);
  if (result == &TERM_UNHANDLED) result = texts_apply(t, expr, operands);
  if (result == &TERM_UNHANDLED) result = sorted_apply(t, expr, operands);
  if (result == &TERM_UNHANDLED) result = by_kind(t, expr, operands);
  /* The last resort. Even a long table is better than no kernel. */
  return result == &TERM_UNHANDLED ? tabulate_operation(t, expr, operands, MOST_IN_LAST_RESORT) : result;
}

const Term *term_apply(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *result = term_try(t, expr, operands);
  return result == &TERM_UNHANDLED ? emit_untranslated(t) : result;
}

const Term *term_operate(Translator *t, IrOp op, const Term *a, const Term *b) {
  return a && b ? term_apply(t, &(IrExpr){.op = op, .operand_count = 2, .span = t->model->span},
                             (const Term *[]){a, b})
                : NULL;
}

const Term *term_call(Translator *t, Builtin function, const Term *const *operands, uint32_t count) {
  for (size_t i = 0; i < count; i++)
    if (!operands[i]) return NULL;
  IrExpr call = {.op = IR_BUILTIN, .builtin = function, .operand_count = count, .span = t->model->span};
  return term_apply(t, &call, operands);
}
