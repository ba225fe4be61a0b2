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

void check_intent(const IrProgram *program, Problems *problems) {
  for (uint32_t i = 0; i < program->model_count; i++) check_states(program->models[i], problems);
}
