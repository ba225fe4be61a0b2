#include "runtime/native/translate/expression.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/moves.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

enum { DEEPEST = 200 };

TermFrame frame_enter(Translator *t, uint32_t slot_count) {
  TermFrame left = t->frame;
  t->frame = (TermFrame){translator_new(t, slot_count, sizeof(Term *)), slot_count};
  return left;
}

const Term *translate_code(Translator *t, const IrCode *lines) {
  TermFrame caller = frame_enter(t, lines->slot_count);
  const Term *term = translate(t, lines->expr);
  t->frame = caller;
  return term;
}

/* ---- Conditions ---- */

bool term_jump(Translator *t, const Term *condition, bool when, JumpLabel *label) {
  if (condition && condition->kind == TERM_CONSTANT && value_is_bool(condition->value)) {
    if (value_is_true(condition->value) == when) emit_jump(t, NULL, label);
    return value_is_true(condition->value) != when;
  }
  const char *truth = term_truth(t, condition);
  if (!truth) return false;
  const SmallEquality *equality = truth == condition->code ? condition->equality : NULL;
  emit_jump_if(t, when ? truth : code(t, "!%s", truth),
               equality && equality->is_negated != when ? equality : NULL, label);
  if (t->open_jump.tests == 1) {
    t->open_jump.test = condition->as_table ? condition->as_table : condition;
    t->open_jump.when = when;
  }
  return true;
}

static bool is_junction(const IrExpr *expr) {
  bool is_loop = expr->op == IR_LOOP || expr->op == IR_REDUCE;
  return expr->op == IR_AND || expr->op == IR_OR || expr->op == IR_STUCK ||
         (is_loop && (expr->reducer == IR_REDUCE_ALL || expr->reducer == IR_REDUCE_ANY));
}

/* What one operand or element must be to settle the matter, which then comes out the same. */
static bool decisive_truth(const IrExpr *junction) {
  return junction->op == IR_OR ||
         (junction->op != IR_AND && junction->op != IR_STUCK && junction->reducer == IR_REDUCE_ANY);
}

typedef struct JumpTest {
  const IrExpr *operand;
  bool when;
  JumpLabel *label;
} JumpTest;

static bool pass_test(Translator *t, void *context) {
  const JumpTest *test = context;
  return translate_jump(t, test->operand, test->when, test->label);
}

static bool jump_when_settled(Translator *t, const IrExpr *junction, JumpLabel *label) {
  if (junction->op == IR_STUCK) return moves_jump_if_any(t, label);
  const Term *collection = iterate_collection(t, junction->clauses),
             *whole = collection ? set_loop(t, junction, collection) : NULL;
  if (whole != &TERM_UNHANDLED) return term_jump(t, whole, decisive_truth(junction), label);
  for (size_t i = 0; i < junction->operand_count; i++)
    if (!iterate_search(t, collection, junction->clauses, pass_test,
                        &(JumpTest){junction->operands[i], decisive_truth(junction), label}))
      return false;
  return true;
}

static bool jump_on_junction(Translator *t, const IrExpr *junction, bool when, JumpLabel *label) {
  if (when == decisive_truth(junction)) return jump_when_settled(t, junction, label);
  JumpLabel settled = label_new(t);
  if (jump_when_settled(t, junction, &settled)) emit_jump(t, NULL, label);
  return emit_label(t, &settled, false);
}

/* A loop, or anything constant, is worth a table as a whole. */
static const Term *as_table(Translator *t, const IrExpr *expr) {
  bool worth_it = expr->op == IR_LOOP || !(expr->reads & (IR_READS_STATE | IR_READS_FRAME));
  return worth_it ? tabulate_expression(t, expr, MOST_TABULATED) : &TERM_UNHANDLED;
}

bool translate_jump(Translator *t, const IrExpr *condition, bool when, JumpLabel *label) {
  if (t->abandoned) return false;
  if (condition->op == IR_NOT) return translate_jump(t, condition->operands[0], !when, label);
  if (!is_junction(condition)) return term_jump(t, translate(t, condition), when, label);
  const Term *table = as_table(t, condition);
  return table == &TERM_UNHANDLED ? jump_on_junction(t, condition, when, label)
                                  : term_jump(t, table, when, label);
}

static const Term *truth_of(Translator *t, const IrExpr *condition) {
  JumpLabel fails = label_new(t);
  const char *truth = emit_value(t, "0");
  bool holds = jump_on_junction(t, condition, false, &fails);
  if (holds) emit(t, "%s = 1;", truth);
  if (!emit_label(t, &fails, holds)) return NULL;
  return holds && fails.used ? term_bool(t, truth) : term_constant(t, value_of_bool(holds));
}

static const Term *branch(Translator *t, const IrExpr *expr) {
  Piece *start = emit_later(t);
  JumpLabel otherwise = label_new(t), end = label_new(t);
  const Term *first =
      translate_jump(t, expr->operands[0], false, &otherwise) ? translate(t, expr->operands[1]) : NULL;
  if (!otherwise.used) return first;
  Site sites[2] = {{emit_later(t), first, 1}};
  if (first) emit_jump(t, NULL, &end);
  emit_label(t, &otherwise, false);
  const Term *second = translate(t, expr->operands[2]);
  sites[1] = (Site){emit_later(t), second, 1};
  emit_label(t, &end, second);
  return first && second ? sites_merge(t, start, sites, 2) : first ? first : second;
}

/* ---- Calls and operations ---- */

static const Term **operands_of(Translator *t, const IrExpr *expr) {
  const Term **operands = translator_new(t, expr->operand_count, sizeof *operands);
  for (size_t i = 0; i < expr->operand_count; i++)
    if (expr->operands[i] && !(operands[i] = translate(t, expr->operands[i]))) return NULL;
  return operands;
}

/* The operand of `sqrt(dx^2 + dy^2)` may seem to have millions of values, where all that it reads has few. */
static const Term *operation(Translator *t, const IrExpr *expr) {
  const Term **operands = operands_of(t, expr), *result = operands ? term_try(t, expr, operands) : NULL;
  if (result == &TERM_UNHANDLED) result = tabulate_expression(t, expr, MOST_IN_LAST_RESORT);
  return result == &TERM_UNHANDLED ? emit_untranslated(t) : result;
}

static bool enter_function(Translator *t, const IrFunction *function, const Term *const *arguments) {
  frame_enter(t, function->body.slot_count);
  for (size_t i = 0; i < function->parameter_count; i++) t->frame.slots[i] = arguments[i];
  for (size_t i = 0; i < function->parameter_count; i++)
    if (!arguments[i] && !(t->frame.slots[i] = translate(t, function->defaults[i]))) return false;
  return true;
}

bool translate_arguments(Translator *t, const IrExpr *call) {
  if (call->function->recursive) return emit_untranslated(t);
  const Term **arguments = operands_of(t, call);
  return arguments && enter_function(t, call->function, arguments);
}

/* A recursion is unfolded all the way if no test of the running kernel comes between its calls, as in
   `turned(cube, 3)`. Otherwise only the first calls are, and a state that needs more is declined. */
static bool unfolds(Translator *t) {
  enum { MOST_CALLS = 32, MOST_LINES = 40 };
  RecursiveCalls *recursion = &t->recursion;
  if (!recursion->depth) *recursion = (RecursiveCalls){.forks = t->forks, .lines = t->lines};
  if (recursion->calls++ >= MOST_CALLS) return false;
  if (t->forks == recursion->forks) return true;
  t->unfolded_in_part |= !t->keeps_folded;
  return !t->keeps_folded && t->lines - recursion->lines < MOST_LINES;
}

static const Term *call(Translator *t, const IrExpr *expr) {
  const Term **arguments = operands_of(t, expr);
  if (!arguments) return NULL;
  const Term *result = expr->function->reads & IR_READS_STATE
                           ? &TERM_UNHANDLED
                           : tabulate_operation(t, expr, arguments, MOST_TABULATED);
  if (result != &TERM_UNHANDLED) return result;
  bool recurs = expr->function->recursive;
  if (recurs && !unfolds(t)) return emit_untranslated_as(t, "the recursion may go deep");
  TermFrame caller = t->frame;
  t->recursion.depth += recurs;
  result = enter_function(t, expr->function, arguments) ? translate(t, expr->function->body.expr) : NULL;
  t->recursion.depth -= recurs;
  t->frame = caller;
  return result;
}

bool translate_bindings(Translator *t, IrClauses clauses) {
  for (const IrClause *clause = clauses.items; clauses.count--; clause++) {
    t->frame.slots[clause->slot] = clause->kind == IR_CLAUSE_BIND ? translate(t, clause->expr) : NULL;
    if (clause->kind == IR_CLAUSE_BIND && !t->frame.slots[clause->slot]) return false;
  }
  return true;
}

static const Term *by_operation(Translator *t, const IrExpr *expr) {
  const Term **place;
  if (is_junction(expr)) return truth_of(t, expr);
  switch (expr->op) {
  case IR_STATE:
    return t->scope.state[expr->index] ? t->scope.state[expr->index]
                                       : emit_untranslated_as(t, REASON_UNPACKED);
  case IR_LOCAL: return t->frame.slots[expr->index] ? t->frame.slots[expr->index] : emit_untranslated(t);
  case IR_LAZY:
    place = &t->frame.slots[expr->index];
    return *place ? *place : emit_know(t, place, translate(t, expr->definition));
  case IR_MODEL_LET:
    place = &t->scope.lets[expr->index];
    return *place ? *place : emit_know(t, place, translate_code(t, &t->model->lets[expr->index]->value));
  case IR_IF: return branch(t, expr);
  case IR_BLOCK: return translate_bindings(t, expr->clauses) ? translate(t, expr->operands[0]) : NULL;
  case IR_CALL: return call(t, expr);
  case IR_LOOP:
  case IR_REDUCE: return translate_reduction(t, expr);
  default: return operation(t, expr);
  }
}

const Term *translate(Translator *t, const IrExpr *expr) {
  if (t->abandoned) return NULL;
  if (expr->op == IR_INTEGER) return term_of_int(t, expr->integer);
  const IrExpr *outer = t->expr;
  t->expr = expr;
  const Term *term = ++t->depth > DEEPEST ? emit_untranslated(t) : as_table(t, expr);
  if (term == &TERM_UNHANDLED) term = by_operation(t, expr);
  t->depth--;
  t->expr = outer;
  return term;
}
