/* Texts with too many values to list, such as a board. They are sequences of single characters, and are
   worked on as lists. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"
#include "runtime/value/text.h"

static bool is_text(const Term *term) {
  return term && term_value_kind(term) == VALUE_TEXT;
}

static bool is_character(Value value) {
  return value_kind(value) == VALUE_TEXT && collection_count(value) == 1;
}

static const Term *in_container(Translator *t, const Term *sequence, ValueKind container) {
  if (sequence->kind == TERM_ITEMS) return term_items(t, container, sequence->items, sequence->count);
  Shape shape = *sequence->shape;
  shape.container = container;
  return shape_load(t, shape_new(t, shape), sequence->code);
}

static const Term *by_table(Translator *t, Builtin builtin, const Term *listed) {
  IrExpr call = {.op = IR_BUILTIN,
                 .builtin = builtin,
                 .operand_count = builtin == BUILTIN_JOIN ? 2 : 1,
                 .span = t->model->span};
  const Term *result = tabulate_operation(t, &call, (const Term *[]){listed, NULL}, MOST_LOOKED_UP);
  return result == &TERM_UNHANDLED ? emit_untranslated(t) : result;
}

static const Term *characters_of(Translator *t, const Term *text) {
  return term_is_listed(text) ? by_table(t, BUILTIN_LIST, text) : in_container(t, text, VALUE_LIST);
}

static bool holds_characters(Translator *t, const Term *list) {
  if (list->kind == TERM_STORED) {
    ShapeKind kind = list->shape->element->kind;
    return kind == SHAPE_CHOICE && term_all_values(term_element(t, list, 0), is_character);
  }
  for (size_t i = 0; list->kind == TERM_ITEMS && i < list->count; i++)
    if (!term_all_values(list->items[i], is_character)) return false;
  return list->kind == TERM_ITEMS;
}

const Term *texts_join(Translator *t, const Term *list) {
  if (!list) return NULL;
  if (term_is_listed(list)) return by_table(t, BUILTIN_JOIN, list);
  return holds_characters(t, list) ? in_container(t, list, VALUE_TEXT) : emit_untranslated(t);
}

/* The same operation on lists, for the `count` texts from `first` on. */
static const Term *on_lists(Translator *t, const IrExpr *expr, const Term *const *operands, size_t first,
                            size_t count) {
  const Term **lists = arena_copy(&t->arena, operands, expr->operand_count, sizeof *operands);
  for (size_t i = first; i < first + count; i++)
    if (!(lists[i] = characters_of(t, lists[i]))) return NULL;
  return term_apply(t, expr, lists);
}

bool texts_are_all(Translator *t, const Term *list) {
  const Shape *shape = shape_of(t, list),
              *element = shape && shape->kind == SHAPE_SEQUENCE ? shape->element : NULL;
  if (!element || element->kind != SHAPE_CHOICE)
    return element && element->kind == SHAPE_SEQUENCE && element->container == VALUE_TEXT;
  return term_all_values(term_choice(t, "0", 0, element->values, element->count), value_is_text);
}

static bool add_characters(Translator *t, const Element *text, void *gathering) {
  return iterate(t, characters_of(t, text->term), gathering_visit, gathering);
}

/* The rows of a board, say, as one text. */
static const Term *joined_texts(Translator *t, const Term *list) {
  Gathering all = gathering_start(t);
  return texts_join(t, gathering_reduce(t, &all, IR_REDUCE_LIST, iterate(t, list, add_characters, &all)));
}

static const Term *builtin(Translator *t, const IrExpr *expr, const Term *const *operands) {
  const Term *first = operands[0];
  if (expr->builtin == BUILTIN_JOIN && term_value_kind(first) == VALUE_LIST && !operands[1])
    return holds_characters(t, first) ? texts_join(t, first)
           : texts_are_all(t, first)  ? joined_texts(t, first)
                                      : &TERM_UNHANDLED;
  if (!is_text(first)) return &TERM_UNHANDLED;
  switch (expr->builtin) {
  case BUILTIN_LIST:
  case BUILTIN_SET:
  case BUILTIN_SORT:
  case BUILTIN_LAST: return on_lists(t, expr, operands, 0, 1);
  case BUILTIN_REVERSE: return texts_join(t, on_lists(t, expr, operands, 0, 1));
  case BUILTIN_INDEX:
    return term_all_values(operands[1], is_character) ? on_lists(t, expr, operands, 0, 1) : &TERM_UNHANDLED;
  case BUILTIN_REPLACE:
    return term_all_values(operands[2], is_character) ? texts_join(t, on_lists(t, expr, operands, 0, 1))
                                                      : &TERM_UNHANDLED;
  default: return &TERM_UNHANDLED;
  }
}

const Term *texts_apply(Translator *t, const IrExpr *expr, const Term *const *operands) {
  double cases = 1;
  for (size_t i = 0; i < expr->operand_count; i++) cases *= operands[i] ? term_cardinality(operands[i]) : 1;
  if (cases <= MOST_TABULATED) return &TERM_UNHANDLED;
  IrOp op = expr->op;
  if (op == IR_BUILTIN) return builtin(t, expr, operands);
  if (expr->operand_count != 2) return &TERM_UNHANDLED;
  const Term *a = operands[0], *b = operands[1];
  if (op == IR_INDEX && is_text(a) && term_value_kind(b) == VALUE_NUMBER && !term_is_listed(a))
    return on_lists(t, expr, operands, 0, 1);
  if (op == IR_INDEX && is_text(a) && term_value_kind(b) == VALUE_LIST)
    return texts_join(t, on_lists(t, expr, operands, 0, 1));
  if (!is_text(a) || !is_text(b)) return &TERM_UNHANDLED;
  if (op == IR_IN || op == IR_NOT_IN)
    return term_all_values(a, is_character) ? on_lists(t, expr, operands, 1, 1) : &TERM_UNHANDLED;
  if (op == IR_ADD) return texts_join(t, on_lists(t, expr, operands, 0, 2));
  if (term_is_listed(a) && term_is_listed(b)) return &TERM_UNHANDLED;
  if (op == IR_REDUCE && expr->reducer != IR_REDUCE_XOR)
    return texts_join(t, on_lists(t, expr, operands, 0, 2));
  return op >= IR_EQUAL && op <= IR_GREATER_EQUAL ? on_lists(t, expr, operands, 0, 2) : &TERM_UNHANDLED;
}
