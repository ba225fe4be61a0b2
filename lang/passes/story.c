#include "lang/passes/story.h"

#include "lang/passes/passes.h"

typedef struct ReadSearch {
  const IrModel *model;
  uint32_t state;
  bool found;
  ARRAY(IrExpr *) used; /* the code of the `let`s and `def`s that were met */
} ReadSearch;

static void use(ReadSearch *search, IrExpr *code) {
  ARRAY_EACH (used, &search->used)
    if (*used == code) return;
  ARRAY_PUSH(&search->used, code);
}

static void visit(void *context, IrExpr *expr) {
  ReadSearch *search = context;
  search->found |= expr->op == IR_STATE && expr->index == search->state;
  if (expr->op == IR_MODEL_LET) use(search, search->model->lets[expr->index]->value.expr);
  if (expr->op != IR_CALL || !expr->function->model) return;
  use(search, expr->function->body.expr);
  for (uint32_t i = 0; i < expr->function->parameter_count; i++) use(search, expr->function->defaults[i]);
}

static void search_steps(ReadSearch *search, const IrStep *steps, uint32_t count) {
  for (const IrStep *step = steps; count--; step++) {
    bool is_own = step->assignment_count == 1 && step->assignments->state == search->state;
    if (!is_own) walk_in_steps(step, 1, visit, search);
  }
}

static bool rules_read(const IrModel *model, uint32_t state) {
  ReadSearch search = {model, .state = state};
  for (uint32_t i = 0; i < model->decision_count; i++)
    search_steps(&search, model->decisions[i].steps, model->decisions[i].step_count);
  for (uint32_t i = 0; i < model->terminal_count; i++) {
    walk_expression(model->terminals[i].condition, visit, &search);
    search_steps(&search, model->terminals[i].steps, model->terminals[i].step_count);
  }
  for (size_t i = 0; i < search.used.count; i++) walk_expression(search.used.items[i], visit, &search);
  ARRAY_FREE(&search.used);
  return search.found;
}

bool state_is_for_show(const IrModel *model, uint32_t state) {
  /* A position needs some variable to be known by. */
  if (model->symmetry_count == model->state_count && !state) return false;
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    if (model->symmetries[i].state == state)
      return !(model->symmetries[i].value.expr->reads & IR_READS_STATE) && !rules_read(model, state);
  return false;
}

bool symmetry_is_for_show(const IrModel *model) {
  bool all = !model->has_become;
  for (uint32_t i = 0; all && i < model->symmetry_count; i++)
    all = state_is_for_show(model, model->symmetries[i].state);
  return all;
}
