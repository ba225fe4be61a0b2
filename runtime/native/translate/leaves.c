/* What the kernel writes at the end of a decision's lines: successors, amounts and the nodes of the move. */
#include <inttypes.h>

#include "runtime/model/traits.h"
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/moves.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/term.h"

static void require_room(Translator *t, const char *counter) {
  emit(t, "if (RARE(%s == room)) return %d;", counter, KERNEL_FULL);
}

const char *leaves_add_outcome(Translator *t, const DecisionEffects *effects, OutcomeKind kind) {
  require_room(t, "outcome_count");
  if (!effects->probability)
    emit(t, "moves[move_count++] = (struct Move){outcome_count, %d};", (int)effects->player);
  emit(t, "outcomes[outcome_count] = (struct Outcome){%d, 1, %s, 1};", (int)kind,
       effects->probability ? effects->probability : "3"); /* the bits of 1, as the 1 above is of 0 */
  return emit_value(t, "outcome_count++");
}

/* A big number is lent: the kernel's source keeps it, and the kernel's caller retains it. */
static bool to_lent_bits(Value amount, const void *source, int64_t *result) {
  if (!value_is_finite(amount)) return false;
  if (value_is_pointer(amount)) ARRAY_PUSH(&((KernelSource *)source)->lent, value_retain(amount));
  *result = (int64_t)amount.bits;
  return true;
}

/* The bits of the amount, in the solvers' sign. */
static const char *final_amount(Translator *t, const DecisionEffects *effects) {
  const IrModel *model = t->model;
  const Term *amount = effects->amount;
  bool is_product = model->objective.total == IR_TOTAL_PRODUCT;
  bool flips = model->kind == IR_MODEL && model->objective.maximize && (effects->in_terminal || !is_product);
  if (!amount) {
    bool counts =
        !effects->in_terminal && model->kind == IR_MODEL && model->objective.amount == IR_AMOUNT_STEPS;
    amount = term_constant(t, value_of_number(counts ? NUMBER_ONE : model_neutral_amount(model)));
    return term_number_bits(t, flips ? numbers_negate(t, amount) : amount);
  }
  /* An infinite amount or a negative factor may be an error, which is for the evaluator to say. */
  const char *negative =
      is_product ? term_truth(t, term_operate(t, IR_LESS, amount, term_of_int(t, 0))) : "0";
  if (!negative) return NULL;
  if (is_product) emit_decline_if(t, "%s", negative);
  if (flips && !(amount = numbers_negate(t, amount))) return NULL;
  if (term_is_listed(amount)) {
    const Term *bits = term_convert(t, amount, to_lent_bits, t->source);
    return bits ? bits->code : NULL;
  }
  const char *bits = term_number_bits(t, amount);
  if (bits && amount->kind == TERM_RATIO && !amount->denominator) emit_decline_if(t, "INFINITE(%s)", bits);
  return bits;
}

static void keep_unreduced(Translator *t, const char *words) {
  size_t count = t->layout->words;
  emit(
      t,
      "if (output->unreduced) for (int i = 0; i < %zu; i++) output->unreduced[part_count * %zu + i] = %s[i];",
      count, count, words);
  if (t->layout->may_pass_limit)
    emit_decline_if(t, "output->unreduced && %s[0] >= %" PRIu64 "UL", words, t->layout->first_word_limit);
}

static void add_successor(Translator *t, const char *words, bool is_interned) {
  if (t->takes_mex) { /* states have one word */
    const char *part = emit_array(t, 1);
    emit(t, "%s[0] = %s[0];", part, words);
    if (t->has_symmetry && !is_interned) emit_decline_if(t, "reduce((u64 *)%s, K)", part);
    emit(t, "ADD_PART(%s[0]);", part);
    return;
  }
  size_t count = t->layout->words;
  require_room(t, "part_count");
  for (size_t i = 0; i < count; i++)
    emit(t, "successors[part_count * %zu + %zu] = %s[%zu];", count, i, words, i);
  if (space_of(t->space)->reduce && space_of(t->space)->unit_steps) keep_unreduced(t, words);
  if (t->has_symmetry && !is_interned) emit_decline_if(t, "reduce(successors + part_count * %zu, K)", count);
  if (t->layout->may_pass_limit)
    emit_decline_if(t, "successors[part_count] >= %" PRIu64 "UL", t->layout->first_word_limit);
  emit(t, "part_count++;");
}

/* ---- become ---- */

typedef struct BecomeParts {
  const DecisionEffects *effects;
  const IrExpr *expr;
  size_t forks;
  uint32_t parts; /* that have been written */
  bool varies;    /* not each of them is certain */
} BecomeParts;

static bool add_parts(Translator *t, const IrExpr *expr, BecomeParts *become);

static bool add_empty_sum(Translator *t) {
  if (!model_space_has_one_part(t->space)) return true;
  const char *words = code_name(t);
  Word state[t->layout->words];
  model_space_pack(t->space, VALUE_ZERO, state);
  emit(t, "u64 %s[%zu] = {%" PRIu64 "UL};", words, t->layout->words, state[0]);
  add_successor(t, words, true);
  return true;
}

static bool add_position(Translator *t, const IrExpr *position, BecomeParts *become) {
  if (!traits_keeps_instance(t->model, position)) return emit_untranslated(t);
  NextState next = state_fork(t, become->effects->next);
  next.touched = NULL;
  for (size_t i = 0; i < position->operand_count; i++) {
    const IrVariable *argument = t->model->arguments[i];
    const IrExpr *given = position->operands[i];
    if (!given) return emit_untranslated(t);
    bool unchanged = given->op == IR_STATE && given->index == argument->index;
    if (argument->is_state && !unchanged && !state_set(t, &next, argument->index, translate(t, given)))
      return false;
  }
  add_successor(t, next.words, false);
  become->parts++;
  become->varies |= t->forks != become->forks;
  return true;
}

static bool pass_part(Translator *t, void *context) {
  BecomeParts *become = context;
  const IrExpr *expr = become->expr; /* a sum inside it overwrites this */
  bool runs_on = add_parts(t, expr, become);
  become->expr = expr;
  return runs_on;
}

static bool add_either(Translator *t, const IrExpr *expr, BecomeParts *become) {
  JumpLabel otherwise = label_new(t), end = label_new(t);
  bool runs_on =
      translate_jump(t, expr->operands[0], false, &otherwise) && add_parts(t, expr->operands[1], become);
  if (runs_on && otherwise.used) emit_jump(t, NULL, &end);
  if (emit_label(t, &otherwise, false)) runs_on = add_parts(t, expr->operands[2], become);
  return emit_label(t, &end, runs_on);
}

/* Positions have no terms; the expression is followed for as long as it only adds and chooses them. */
static bool add_parts(Translator *t, const IrExpr *expr, BecomeParts *become) {
  const IrObjective *objective = &t->model->objective;
  t->expr = expr;
  if (expr->op == IR_POSITION) return add_position(t, expr, become);
  if (expr->op == IR_INTEGER && !expr->integer) return add_empty_sum(t);
  if (expr->op == IR_IF) return add_either(t, expr, become);
  if (expr->op == IR_LAZY) return add_parts(t, expr->definition, become);
  if (expr->op == IR_BLOCK)
    return translate_bindings(t, expr->clauses) && add_parts(t, expr->operands[0], become);
  if (expr->op == IR_CALL || expr->op == IR_MODEL_LET) {
    TermFrame caller = t->frame;
    const IrCode *body = expr->op == IR_CALL ? &expr->function->body : &t->model->lets[expr->index]->value;
    if (expr->op == IR_MODEL_LET) frame_enter(t, body->slot_count);
    bool runs_on =
        (expr->op == IR_MODEL_LET || translate_arguments(t, expr)) && add_parts(t, body->expr, become);
    t->frame = caller;
    return runs_on;
  }
  bool is_sum = expr->op == IR_ADD ||
                ((expr->op == IR_LOOP || expr->op == IR_REDUCE) && expr->reducer == IR_REDUCE_SUM);
  if (!is_sum || model_space_has_one_part(t->space) ||
      (t->model->kind == IR_MODEL && objective->total != IR_TOTAL_SUM))
    return emit_untranslated(t);
  for (size_t i = 0; i < expr->operand_count; i++) {
    become->expr = expr->operands[i];
    if (!iterate_clauses(t, expr->clauses, pass_part, become)) return false;
  }
  return true;
}

/* ---- Leaves ---- */

static bool add_successors(Translator *t, const DecisionEffects *effects, BecomeParts *become) {
  if (effects->ending)
    return effects->ending->kind == IR_STEP_FINISH ? add_empty_sum(t)
                                                   : add_parts(t, effects->ending->expr, become);
  NextState next = effects->next;
  if (t->model->kind == IR_MINIMAX) {
    next = state_fork(t, next);
    /* The turn passes unless it has been set. It is the last variable, and so has the lowest digit of all. */
    emit(t, "if (!(%s[0] & 1)) %s[0] ^= 1;", next.touched, next.words);
  }
  add_successor(t, next.words, false);
  become->parts = 1;
  return true;
}

bool leaves_finish(Translator *t, const DecisionEffects *effects) {
  const char *amount = final_amount(t, effects);
  if (!amount) return false;
  if (effects->in_terminal) {
    emit(t, "output->terminal_amount = %s;", amount);
    emit(t, "return %d;", KERNEL_TERMINAL);
    return false;
  }
  if (t->takes_mex) {
    if (!add_successors(t, effects, &(BecomeParts){.effects = effects})) return false;
    emit(t, "END_MOVE;");
    return true;
  }
  bool has_tree = !space_of(t->space)->simple && !t->lists_parts_only;
  const char *first_part = has_tree ? emit_value(t, "part_count") : NULL;
  BecomeParts become = {.effects = effects, .forks = t->forks};
  if (!add_successors(t, effects, &become)) return false;
  if (!t->leaves++) t->source->parts_each = become.parts;
  t->uneven_parts |= become.varies || !become.parts || become.parts != t->source->parts_each;
  if (has_tree) {
    const char *node = leaves_add_outcome(t, effects, OUTCOME_CERTAIN);
    emit(t,
         "outcomes[%s].amount = %s, outcomes[%s].first_part = %s, outcomes[%s].part_count = part_count - %s;",
         node, amount, node, first_part, node, first_part);
  } else if (t->lists_parts_only) {
    emit(t, "move_count++;");
  } else {
    emit(t, "amounts[move_count++] = %s;", amount);
  }
  return true;
}

bool leaves_translate_symmetry(Translator *t) {
  NextState next = {.digits = state_unpack(t, "state"), .words = "state"};
  if (!next.digits) return false;
  next = state_fork(t, next);
  for (size_t i = 0; i < t->model->symmetry_count; i++) {
    const IrSymmetry *line = &t->model->symmetries[i];
    t->expr = line->value.expr;
    if (!state_set(t, &next, line->state, translate_code(t, &line->value))) return false;
  }
  for (size_t i = 0; i < t->layout->words; i++) emit(t, "state[%zu] = %s[%zu];", i, next.words, i);
  emit(t, "return 0;");
  return true;
}
