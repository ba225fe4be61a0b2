#include "runtime/model/traits.h"

#include "runtime/eval/games.h"
#include "runtime/eval/instance.h"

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

typedef struct BecomeSearch {
  const IrProgram *program;
  const IrModel *model;
  BecomeVisitor visit;
  void *context;
  size_t effort; /* expressions left to read, which ends a recursion */
} BecomeSearch;

static bool follow(BecomeSearch *search, const IrExpr *expr) {
  if (!expr || !search->effort--) return false;
  switch (expr->op) {
  case IR_INTEGER:
  case IR_POSITION: return search->visit(search->context, expr);
  case IR_LAZY: return follow(search, expr->definition);
  case IR_MODEL_LET: return follow(search, search->model->lets[expr->index]->value.expr);
  case IR_CONSTANT: return follow(search, search->program->constants[expr->index]->value.expr);
  case IR_CALL: return follow(search, expr->function->body.expr);
  default: break;
  }
  bool is_loop = expr->op == IR_LOOP || expr->op == IR_REDUCE;
  bool known =
      is_loop ? expr->reducer == IR_REDUCE_SUM || expr->reducer == IR_REDUCE_FIRST
              : expr->op == IR_IF || expr->op == IR_ADD || expr->op == IR_MULTIPLY || expr->op == IR_BLOCK;
  for (size_t i = expr->op == IR_IF; known && i < expr->operand_count; i++)
    known = follow(search, expr->operands[i]);
  return known;
}

bool traits_follow_become(const IrProgram *program, const IrModel *model, const IrExpr *expr,
                          BecomeVisitor visit, void *context) {
  enum { EFFORT = 1000 };
  return follow(&(BecomeSearch){program, model, visit, context, EFFORT}, expr);
}

/* The models that play may reach from `home`. */
typedef struct ReachableModels {
  Traits *traits;
  const IrProgram *program;
  const IrModel *home;
  bool *seen;
  ARRAY(const IrModel *) unread;
} ReachableModels;

static void reach(ReachableModels *models, const IrModel *model) {
  if (!models->seen[model->index]) ARRAY_PUSH(&models->unread, model);
  models->seen[model->index] = true;
}

static bool reach_target(void *context, const IrExpr *target) {
  ReachableModels *models = context;
  if (target->op == IR_INTEGER) return !target->integer;
  models->traits->may_leave |= !traits_keeps_instance(models->home, target);
  reach(models, target->model);
  return true;
}

static void reach_any(ReachableModels *models) {
  models->traits->may_leave = true;
  for (size_t i = 0; i < models->program->model_count; i++) {
    const IrModel *model = models->program->models[i];
    if (model->kind != IR_MINIMAX && (model->kind == IR_MODEL) == (models->home->kind == IR_MODEL))
      reach(models, model);
  }
}

static void read_model(ReachableModels *models, const IrModel *model) {
  Traits *traits = models->traits;
  traits->has_chance |= model->has_chance;
  traits->has_adversary |= model->has_adversary;
  traits->may_split |= model->may_split;
  traits->has_symmetry |= model->symmetry_count > 0;
  traits->has_known |= model->known_count > 0;
  traits->has_amounts |= model->objective.amount != IR_AMOUNT_STEPS;
  for (size_t i = 0; i < model->decision_count; i++)
    for (size_t at = 0; at < model->decisions[i].step_count; at++) {
      const IrStep *step = &model->decisions[i].steps[at];
      if (step->kind == IR_STEP_BECOME &&
          !traits_follow_become(models->program, model, step->expr, reach_target, models))
        reach_any(models);
    }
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
    ReachableModels models = {&traits, program, previous,
                              .seen = memory_zeroed(program->model_count, sizeof(bool))};
    reach(&models, previous);
    while (models.unread.count) read_model(&models, ARRAY_POP(&models.unread));
    ARRAY_FREE(&models.unread);
    free(models.seen);
  }
  return traits;
}
