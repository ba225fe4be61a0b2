#include "lang/passes/passes.h"

static void mark_changed(const IrDecision *decision, bool *changed) {
  for (const IrStep *step = decision->steps; step < decision->steps + decision->step_count; step++)
    for (uint32_t i = 0; i < step->assignment_count; i++) changed[step->assignments[i].state] = true;
}

/* `become` can change any state, and `turn` changes by itself. */
static void check_states(const IrModel *model, Problems *problems) {
  if (model->has_become || model->decision_count == 0) return;
  bool *changed = memory_zeroed(model->state_count, sizeof *changed);
  for (uint32_t i = 0; i < model->decision_count; i++) mark_changed(&model->decisions[i], changed);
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

void check_intent(const IrProgram *program, Problems *problems) {
  for (uint32_t i = 0; i < program->model_count; i++) {
    check_states(program->models[i], problems);
    check_amounts(program->models[i], problems);
  }
}
