/* Warnings about code that is legal but rarely meant. */
#include "lang/passes/passes.h"

/* `become` can change any state, and `turn` changes by itself. */
static void check_states(const IrModel *model, Problems *problems) {
  if (model->has_become || model->decision_count == 0) return;
  bool *changed = memory_zeroed(model->state_count, sizeof *changed);
  for (const IrDecision *each = model->decisions; each < model->decisions + model->decision_count; each++)
    for (const IrStep *step = each->steps; step < each->steps + each->step_count; step++)
      for (uint32_t i = 0; i < step->assignment_count; i++) changed[step->assignments[i].state] = true;
  for (uint32_t i = 0; i + (model->kind == IR_MINIMAX) < model->state_count; i++) {
    const IrVariable *state = model->states[i];
    if (changed[i]) continue;
    diagnostic_help(
        problems_warning(problems, state->span, "no decision changes the state `%s`", state->name),
        "add `next %s = …` to a decision; if it never changes, make it a `param`", state->name);
  }
  free(changed);
}

static bool has_amount(const IrStep *steps, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (steps[i].kind == IR_STEP_COST || steps[i].kind == IR_STEP_REWARD) return true;
  return false;
}

static void check_amounts(const IrModel *model, Problems *problems) {
  IrObjective objective = model->objective;
  if (model->kind != IR_MODEL || objective.amount == IR_AMOUNT_STEPS || model->has_become) return;
  for (uint32_t i = 0; i < model->decision_count; i++)
    if (has_amount(model->decisions[i].steps, model->decisions[i].step_count)) return;
  for (uint32_t i = 0; i < model->terminal_count; i++)
    if (has_amount(model->terminals[i].steps, model->terminals[i].step_count)) return;
  const char *amount = objective.amount == IR_AMOUNT_COST ? "cost" : "reward";
  diagnostic_help(problems_warning(problems, objective.span,
                                   "`%s` has no `%s` line, so all plans are equally good", model->name,
                                   amount),
                  "add `%s …` to a decision, or count decisions with `minimize steps`", amount);
}

/* ---- `^` for `xor` ---- */

typedef struct PowerCheck {
  const IrProgram *program;
  Problems *problems;
  CodeOwner owner;
  Span reported; /* the last, so that a ^ b ^ c gets one warning */
} PowerCheck;

/* Where a value comes from, one step back; NULL if it is made here. */
static const IrExpr *source_of(const PowerCheck *check, const IrExpr *expr) {
  switch (expr->op) {
  case IR_CONSTANT: return check->program->constants[expr->index]->value.expr;
  case IR_MODEL_LET: return check->owner.model->lets[expr->index]->value.expr;
  case IR_LOCAL:
  case IR_LAZY: return expr->definition;
  case IR_CALL: return expr->function->body.expr;
  case IR_IF: return expr->operands[2];
  case IR_LOOP: return expr->reducer == IR_REDUCE_LIST ? expr->operands[0] : NULL;
  case IR_LIST: return expr->operand_count ? expr->operands[0] : NULL;
  case IR_BLOCK:
  case IR_INDEX: return expr->operands[0];
  default: return NULL;
  }
}

static bool is_grundy_number(const PowerCheck *check, const IrExpr *expr) {
  enum { FURTHEST = 16 };
  for (int steps = 0; expr && steps < FURTHEST; steps++, expr = source_of(check, expr)) {
    if (expr->op == IR_BUILTIN) return expr->builtin == BUILTIN_GRUNDY;
    if ((expr->op == IR_LOOP || expr->op == IR_REDUCE) && expr->reducer == IR_REDUCE_MEX) return true;
  }
  return false;
}

static bool is_power_of_variables(const IrExpr *expr) {
  return expr->op == IR_POWER && expr->operands[0]->op > IR_LITERAL && expr->operands[1]->op > IR_LITERAL;
}

static void warn_of_power(PowerCheck *check, const IrExpr *power) {
  if (span_covers(check->reported, power->span)) return;
  check->reported = power->span;
  Buffer terms = {0};
  const IrExpr *rest = power;
  for (; rest->op == IR_POWER; rest = rest->operands[1])
    buffer_format(&terms, "%.*s, ", BRIEF_TEXT(rest->operands[0]->span));
  diagnostic_help(
      problems_warning(check->problems, power->span, "`^` raises to a power: it is not the nim-sum"),
      "for the nim-sum, write `xor(%s%.*s)`", buffer_string(&terms), BRIEF_TEXT(rest->span));
  buffer_free(&terms);
}

/* A square, a power of 2 or a power of -1 may be meant. */
static bool is_usual_in_power(const IrExpr *expr) {
  return expr->op == IR_INTEGER && (expr->integer == 2 || expr->integer == -1);
}

/* Nobody has a Grundy number in any other power, nor asks whether a power is 0. */
static void check_power(void *context, IrExpr *expr) {
  PowerCheck *check = context;
  for (int side = 0; side < 2 && expr->op == IR_POWER; side++)
    if (is_grundy_number(check, expr->operands[side]) && !is_usual_in_power(expr->operands[!side]))
      warn_of_power(check, expr);
  if (expr->op != IR_EQUAL && expr->op != IR_NOT_EQUAL) return;
  const IrExpr *left = expr->operands[0], *right = expr->operands[1];
  if (is_power_of_variables(left) && right->op == IR_INTEGER && right->integer == 0)
    warn_of_power(check, left);
}

void check_intent(const IrProgram *program, Problems *problems) {
  check_comparisons(program, problems);
  PowerCheck check = {.program = program, .problems = problems};
  walk_program(program, &check.owner, check_power, &check);
  for (uint32_t i = 0; i < program->model_count; i++) {
    check_states(program->models[i], problems);
    check_amounts(program->models[i], problems);
  }
}
