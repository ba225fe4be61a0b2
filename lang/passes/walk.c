#include "lang/passes/walk.h"

#include "support/memory.h"

static void walk_clauses(IrClauses clauses, Visit *visit, void *context) {
  for (uint32_t i = 0; i < clauses.count; i++) walk_expression(clauses.items[i].expr, visit, context);
}

void walk_expression(IrExpr *expr, Visit *visit, void *context) {
  if (!expr) return;
  visit(context, expr);
  walk_clauses(expr->clauses, visit, context);
  for (uint32_t i = 0; i < expr->operand_count; i++) walk_expression(expr->operands[i], visit, context);
}

void walk_in_steps(const IrStep *steps, uint32_t count, Visit *visit, void *context) {
  for (const IrStep *step = steps; step < steps + count; step++) {
    walk_expression(step->clause.expr, visit, context);
    walk_clauses(step->clauses, visit, context);
    walk_expression(step->expr, visit, context);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
      const IrAssignment *assignment = &step->assignments[i];
      for (uint32_t k = 0; k < assignment->index_count; k++)
        walk_expression(assignment->indices[k], visit, context);
      walk_expression(assignment->value, visit, context);
    }
  }
}

static void walk_variables(IrVariable *const *variables, uint32_t count, Visit *visit, void *context) {
  for (uint32_t i = 0; i < count; i++) {
    walk_expression(variables[i]->value.expr, visit, context);
    for (const IrDomain *domain = variables[i]->domain; domain; domain = domain->element)
      walk_expression(domain->code.expr, visit, context);
  }
}

static void walk_each(IrExpr *const *exprs, uint32_t count, Visit *visit, void *context) {
  for (uint32_t i = 0; i < count; i++) walk_expression(exprs[i], visit, context);
}

static void walk_model(const IrModel *model, Visit *visit, void *context) {
  walk_variables(model->arguments, model->argument_count, visit, context);
  walk_variables(model->lets, model->let_count, visit, context);
  for (uint32_t i = 0; i < model->decision_count; i++)
    walk_in_steps(model->decisions[i].steps, model->decisions[i].step_count, visit, context);
  for (uint32_t i = 0; i < model->terminal_count; i++) {
    walk_expression(model->terminals[i].condition, visit, context);
    walk_in_steps(model->terminals[i].steps, model->terminals[i].step_count, visit, context);
  }
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    walk_expression(model->symmetries[i].value.expr, visit, context);
  IrExpr *lines[] = {model->discount.expr, model->bound.expr, model->estimate.expr, model->view.expr};
  walk_each(lines, COUNT_OF(lines), visit, context);
}

void walk_program(const IrProgram *program, const IrModel **model, Visit *visit, void *context) {
  for (uint32_t i = 0; i < program->function_count; i++) {
    const IrFunction *function = program->functions[i];
    *model = function->model;
    walk_each(function->defaults, function->parameter_count, visit, context);
    walk_expression(function->body.expr, visit, context);
  }
  for (uint32_t i = 0; i < program->model_count; i++) walk_model(*model = program->models[i], visit, context);
  for (uint32_t i = 0; i < program->policy_count; i++) {
    *model = program->policies[i]->model;
    walk_expression(program->policies[i]->rule.expr, visit, context);
  }
  *model = NULL;
  walk_variables(program->constants, program->constant_count, visit, context);
  for (uint32_t i = 0; i < program->query_count; i++) {
    walk_clauses(program->queries[i].clauses, visit, context);
    walk_each(program->queries[i].exprs, program->queries[i].expr_count, visit, context);
  }
  for (uint32_t i = 0; i < program->test_count; i++) {
    const IrTest *test = &program->tests[i];
    walk_clauses(test->lets, visit, context);
    walk_expression(test->points, visit, context);
    walk_expression(test->hint, visit, context);
    walk_each(test->asserts, test->assert_count, visit, context);
  }
}
