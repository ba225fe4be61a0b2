#include "runtime/engine/model/signs.h"

#include "runtime/engine/model/foresee.h"
#include "runtime/eval/traits.h"

enum { DEEPEST_BECOME = 16 };

typedef struct Proof {
  Foresight foresight;
  ARRAY(const IrModel *) others; /* the models that `become` leads to, with any parameters */
  Number neutral;                /* the amount that changes no total, in the solvers' sign */
  Number floor;                  /* the least of that and of the endings so far; borrowed */
} Proof;

static void add_other(Proof *proof, const IrModel *model) {
  ARRAY_EACH (other, &proof->others)
    if (*other == model) return;
  ARRAY_PUSH(&proof->others, model);
}

/* Notes the models whose positions the expression may give. False if that cannot be told. */
static bool follow(Proof *proof, const IrExpr *expr, size_t depth) {
  if (depth == DEEPEST_BECOME) return false;
  uint32_t first = expr->op == IR_IF;
  switch (expr->op) {
  case IR_INTEGER: return true;
  case IR_POSITION:
    if (!traits_keeps_instance(proof->foresight.model, expr)) add_other(proof, expr->model);
    return true;
  case IR_LAZY: return follow(proof, expr->definition, depth + 1);
  case IR_MODEL_LET: return follow(proof, proof->foresight.model->lets[expr->index]->value.expr, depth + 1);
  case IR_CONSTANT: {
    const IrExpr *value = proof->foresight.machine->program->constants[expr->index]->value.expr;
    return value && follow(proof, value, depth + 1);
  }
  case IR_CALL: return follow(proof, expr->function->body.expr, depth + 1);
  case IR_IF:
  case IR_ADD:
  case IR_MULTIPLY:
  case IR_BLOCK:
  case IR_LOOP:
  case IR_REDUCE:
    while (first < expr->operand_count && follow(proof, expr->operands[first], depth + 1)) first++;
    return first == expr->operand_count;
  default: return false;
  }
}

/* What a `cost` or `reward` line adds to a step's amount, in the solvers' sign. */
static Extent amount_of_line(Setting *setting, const IrStep *step) {
  IrObjective objective = setting->foresight->model->objective;
  Extent amount = step->clauses.count ? extent_repeated(foresee_within(setting, &step->clauses, step->expr))
                                      : foresee_amount(setting, step->expr);
  amount.is_number = true;
  bool raises_total = (step->kind == IR_STEP_COST) == (objective.amount == IR_AMOUNT_COST);
  return raises_total != objective.maximize ? amount : extent_negate(&setting->foresight->keep, amount);
}

static bool has_step(const IrStep *steps, uint32_t step_count, IrStepKind kind) {
  for (uint32_t i = 0; i < step_count; i++)
    if (steps[i].kind == kind) return true;
  return false;
}

/* The least amount of a decision or a `terminal` line, borrowed; -inf if it cannot be told where play goes
   on. The `when` lines come first: a decision that one of them rules out has no amount at all. */
static Number least_amount(Proof *proof, const IrStep *steps, uint32_t step_count, uint32_t slot_count) {
  Setting setting = setting_new(&proof->foresight, slot_count);
  proof->foresight.work = 0;
  for (uint32_t i = 0; i < step_count; i++)
    if (steps[i].kind == IR_STEP_CLAUSE) foresee_clause(&setting, &steps[i].clause);
  Extent total = extent_of_numbers(NUMBER_ZERO, NUMBER_ZERO);
  bool known = true;
  for (const IrStep *step = steps; step < steps + step_count; step++) {
    if (step->kind == IR_STEP_COST || step->kind == IR_STEP_REWARD)
      total = extent_add(&proof->foresight.keep, total, amount_of_line(&setting, step));
    if (step->kind == IR_STEP_BECOME) known = follow(proof, step->expr, 0);
  }
  setting_free(&setting);
  if (!known) return NUMBER_MINUS_INFINITY;
  return has_step(steps, step_count, IR_STEP_COST) || has_step(steps, step_count, IR_STEP_REWARD)
             ? total.least
             : proof->neutral;
}

static void allow_ending(Proof *proof, Number amount) {
  if (number_less(amount, proof->floor)) proof->floor = amount;
}

static bool no_step_improves(Proof *proof, const IrModel *model) {
  if (model->objective.maximize && model->objective.amount == IR_AMOUNT_STEPS) return false;
  proof->foresight.model = model;
  for (uint32_t i = 0; i < model->decision_count; i++) {
    const IrDecision *decision = &model->decisions[i];
    Number least = least_amount(proof, decision->steps, decision->step_count, decision->slot_count);
    if (has_step(decision->steps, decision->step_count, IR_STEP_FINISH))
      allow_ending(proof, least);
    else if (number_less(least, proof->neutral))
      return false;
  }
  for (uint32_t i = 0; i < model->terminal_count; i++) {
    const IrTerminal *terminal = &model->terminals[i];
    allow_ending(proof, least_amount(proof, terminal->steps, terminal->step_count, terminal->slot_count));
  }
  /* That a product is never below 0 stops no search. */
  return !number_is_infinite(proof->floor) &&
         (number_sign(proof->neutral) <= 0 || number_sign(proof->floor) > 0);
}

Number signs_floor(Machine *machine, Instance *instance) {
  Objective objective = instance_objective(instance);
  if (objective.total != TOTAL_SUM && objective.total != TOTAL_PRODUCT) return NUMBER_NONE;
  Proof proof = {.foresight = {.machine = machine, .instance = instance},
                 .neutral = objective.empty,
                 .floor = objective.empty};
  bool holds = no_step_improves(&proof, instance->key.model);
  proof.foresight.is_other_instance = true;
  for (size_t i = 0; holds && i < proof.others.count; i++)
    holds = no_step_improves(&proof, proof.others.items[i]);
  Number floor = holds ? number_retain(proof.floor) : NUMBER_NONE;
  ARRAY_FREE(&proof.others);
  values_free(&proof.foresight.keep);
  return floor;
}
