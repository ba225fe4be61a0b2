#include "runtime/eval/traits.h"

#include "runtime/eval/position.h"
#include "runtime/eval/sum.h"
#include "support/array.h"

typedef struct Survey {
  Traits *traits;
  const IrProgram *program;
  const IrModel *home, *reading;
  bool *seen_models;
  ARRAY(const IrModel *) unread;
  size_t effort; /* left for following expressions; without it, any model may be meant */
} Survey;

static void meet(Survey *survey, const IrModel *model) {
  if (survey->seen_models[model->index]) return;
  survey->seen_models[model->index] = true;
  ARRAY_PUSH(&survey->unread, model);
}

static void meet_any(Survey *survey) {
  survey->traits->may_leave = true;
  for (size_t i = 0; i < survey->program->model_count; i++) {
    const IrModel *model = survey->program->models[i];
    if (model->kind != IR_MINIMAX && (model->kind == IR_MODEL) == (survey->home->kind == IR_MODEL))
      meet(survey, model);
  }
}

bool traits_keeps_instance(const IrModel *model, const IrExpr *position) {
  if (position->model != model) return false;
  for (size_t i = 0; i < position->operand_count; i++) {
    const IrVariable *argument = model->arguments[i];
    const IrExpr *given = position->operands[i];
    if (!argument->is_state && !(given && given->op == IR_PARAM && given->index == argument->index))
      return false;
  }
  return true;
}

/* Meets the models whose positions the expression may give. */
static void follow(Survey *survey, const IrExpr *expr) {
  if (!survey->effort) {
    meet_any(survey);
    return;
  }
  survey->effort--;
  bool is_sum = (expr->op == IR_LOOP || expr->op == IR_REDUCE) && expr->reducer == IR_REDUCE_SUM;
  if (expr->op == IR_POSITION) {
    survey->traits->may_leave |= !traits_keeps_instance(survey->home, expr);
    meet(survey, expr->model);
  } else if (expr->op == IR_LAZY) {
    follow(survey, expr->definition);
  } else if (expr->op == IR_MODEL_LET) {
    follow(survey, survey->reading->lets[expr->index]->value.expr);
  } else if (expr->op == IR_CONSTANT && survey->program->constants[expr->index]->value.expr) {
    follow(survey, survey->program->constants[expr->index]->value.expr);
  } else if (expr->op == IR_CALL) {
    follow(survey, expr->function->body.expr);
  } else if (is_sum || expr->op == IR_ADD || expr->op == IR_BLOCK || expr->op == IR_IF) {
    for (size_t i = expr->op == IR_IF; i < expr->operand_count; i++) follow(survey, expr->operands[i]);
  } else if (expr->op != IR_INTEGER || expr->integer) {
    meet_any(survey);
  }
}

static void read_model(Survey *survey, const IrModel *model) {
  Traits *traits = survey->traits;
  traits->has_chance |= model->has_chance;
  traits->has_adversary |= model->has_adversary;
  traits->may_split |= model->may_split;
  traits->has_symmetry |= model->symmetry_count > 0;
  traits->has_amounts |= model->objective.amount != IR_AMOUNT_STEPS;
  survey->reading = model;
  for (size_t i = 0; i < model->decision_count; i++)
    for (size_t step = 0; step < model->decisions[i].step_count; step++)
      if (model->decisions[i].steps[step].kind == IR_STEP_BECOME)
        follow(survey, model->decisions[i].steps[step].expr);
}

static void add_model(Traits *traits, const IrProgram *program, const IrModel *model) {
  enum { EFFORT = 1000 };
  Survey survey = {.traits = traits,
                   .program = program,
                   .home = model,
                   .seen_models = memory_zeroed(program->model_count, sizeof(bool)),
                   .effort = EFFORT};
  meet(&survey, model);
  while (survey.unread.count) read_model(&survey, ARRAY_POP(&survey.unread));
  ARRAY_FREE(&survey.unread);
  free(survey.seen_models);
}

Traits traits_of(const IrProgram *program, Value position) {
  Traits traits = {0};
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  const IrModel *previous = NULL;
  for (size_t i = 0; i < count; i++) {
    Value part = sum_unsigned_part(parts[i]);
    if (!value_is_stored_as(part, VALUE_POSITION) || position_model(part) == previous) continue;
    previous = position_model(part);
    add_model(&traits, program, previous);
  }
  return traits;
}
