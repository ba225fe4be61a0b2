#include "lang/passes/walk.h"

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
