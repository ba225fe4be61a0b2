#include "lang/passes/passes.h"

void walk_expression(IrExpr *expr, ExprVisitor *visit, void *context) {
  if (!expr) return;
  visit(context, expr);
  for (uint32_t i = 0; i < expr->clauses.count; i++)
    walk_expression(expr->clauses.items[i].expr, visit, context);
  for (uint32_t i = 0; i < expr->operand_count; i++) walk_expression(expr->operands[i], visit, context);
}

/* ---- The roots: the expressions that are inside no other ---- */

static void visit_root(const RootWalk *walk, IrExpr *expr, Rate rate) {
  if (expr) walk->visit(walk, expr, rate, false);
}

static void visit_roots(const RootWalk *walk, IrExpr *const *exprs, uint32_t count, Rate rate) {
  for (uint32_t i = 0; i < count; i++) visit_root(walk, exprs[i], rate);
}

/* Gives the rate of what follows them. */
static Rate walk_clauses(const RootWalk *walk, const IrClause *clauses, uint32_t count, Rate rate) {
  for (uint32_t i = 0; i < count; i++) {
    walk->visit(walk, clauses[i].expr, rate, clauses[i].kind == IR_CLAUSE_FOR);
    if (clauses[i].kind == IR_CLAUSE_FOR) rate = PER_PASS;
  }
  return rate;
}

static void walk_steps(const RootWalk *walk, const IrStep *steps, uint32_t count) {
  Rate rate = PER_STATE;
  for (const IrStep *step = steps; step < steps + count; step++) {
    rate = walk_clauses(walk, &step->clause, step->clause.expr != NULL, rate);
    Rate inner = walk_clauses(walk, step->clauses.items, step->clauses.count, rate);
    visit_root(walk, step->expr, inner);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
      visit_roots(walk, step->assignments[i].indices, step->assignments[i].index_count, inner);
      visit_root(walk, step->assignments[i].value, inner);
    }
  }
}

static void walk_wordings(RootWalk walk, IrWordings lines) {
  walk.in_wording = true;
  for (uint32_t i = 0; i < lines.count; i++) {
    const IrWording *line = &lines.items[i];
    Rate rate = walk_clauses(&walk, line->clauses.items, line->clauses.count, PER_STATE);
    visit_roots(&walk, line->exprs, line->expr_count, rate);
  }
}

static void walk_declarations(RootWalk walk, IrVariable *const *variables, uint32_t count, Rate rate) {
  walk.in_declaration = true;
  for (uint32_t i = 0; i < count; i++) {
    visit_root(&walk, variables[i]->value.expr, rate);
    for (const IrDomain *domain = variables[i]->domain; domain; domain = domain->element)
      visit_root(&walk, domain->code.expr, PER_PROGRAM);
  }
}

void walk_model(RootWalk walk, const IrModel *model) {
  walk.owner.model = model;
  walk_declarations(walk, model->arguments, model->argument_count, PER_INSTANCE);
  for (uint32_t i = 0; i < model->let_count; i++)
    visit_root(&walk, model->lets[i]->value.expr, rate_of(model->lets[i]->value.expr->reads));
  for (uint32_t i = 0; i < model->decision_count; i++) {
    walk_steps(&walk, model->decisions[i].steps, model->decisions[i].step_count);
    walk_wordings(walk, model->decisions[i].wordings);
  }
  walk_wordings(walk, model->goal);
  for (uint32_t i = 0; i < model->terminal_count; i++) {
    visit_root(&walk, model->terminals[i].condition, PER_STATE);
    walk_steps(&walk, model->terminals[i].steps, model->terminals[i].step_count);
    walk_wordings(walk, model->terminals[i].wordings);
  }
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    visit_root(&walk, model->symmetries[i].value.expr, PER_STATE);
  for (uint32_t i = 0; i < model->known_count; i++) {
    visit_root(&walk, model->knowns[i].unless.expr, PER_STATE);
    visit_root(&walk, model->knowns[i].value.expr, PER_STATE);
  }
  visit_root(&walk, model->discount.expr, PER_PROGRAM);
  IrExpr *lines[] = {model->bound.expr, model->estimate.expr, model->view.expr, model->sees[0].value.expr,
                     model->sees[1].value.expr};
  visit_roots(&walk, lines, COUNT_OF(lines), PER_STATE);
}

static void walk_function(RootWalk walk, const IrFunction *function) {
  walk.owner = (CodeOwner){function->model, function};
  visit_roots(&walk, function->defaults, function->parameter_count, PER_PASS);
  visit_root(&walk, function->body.expr, PER_PASS);
}

void walk_roots(const IrProgram *program, RootWalk walk) {
  for (uint32_t i = 0; i < program->function_count; i++) walk_function(walk, program->functions[i]);
  for (uint32_t i = 0; i < program->model_count; i++) walk_model(walk, program->models[i]);
  for (uint32_t i = 0; i < program->policy_count; i++) {
    walk.owner.model = program->policies[i]->model;
    visit_root(&walk, program->policies[i]->rule.expr, PER_STATE);
  }
  walk.owner.model = NULL;
  walk_declarations(walk, program->constants, program->constant_count, PER_PROGRAM);
  for (uint32_t i = 0; i < program->query_count; i++) {
    const IrQuery *query = &program->queries[i];
    walk.in_assertion = query->kind == IR_QUERY_ASSERT;
    Rate rate = walk_clauses(&walk, query->clauses.items, query->clauses.count, PER_PROGRAM);
    visit_roots(&walk, query->exprs, query->expr_count, rate);
  }
  walk.in_assertion = true;
  for (uint32_t i = 0; i < program->test_count; i++) {
    const IrTest *test = &program->tests[i];
    walk_clauses(&walk, test->lets.items, test->lets.count, PER_PROGRAM);
    visit_root(&walk, test->points, PER_PROGRAM);
    visit_root(&walk, test->hint, PER_PROGRAM);
    visit_roots(&walk, test->asserts, test->assert_count, PER_PROGRAM);
  }
}

/* ---- Every node ---- */

typedef struct NodeWalk {
  CodeOwner *owner;
  ExprVisitor *visit;
  void *context;
} NodeWalk;

static void visit_nodes(const RootWalk *walk, IrExpr *root, Rate rate, bool is_looped_over) {
  (void)rate;
  (void)is_looped_over;
  const NodeWalk *nodes = walk->context;
  if (nodes->owner) *nodes->owner = walk->owner;
  walk_expression(root, nodes->visit, nodes->context);
}

void walk_in_steps(const IrStep *steps, uint32_t count, ExprVisitor *visit, void *context) {
  walk_steps(&(RootWalk){visit_nodes, .context = &(NodeWalk){NULL, visit, context}}, steps, count);
}

void walk_in_wordings(IrWordings lines, ExprVisitor *visit, void *context) {
  walk_wordings((RootWalk){visit_nodes, .context = &(NodeWalk){NULL, visit, context}}, lines);
}

void walk_program(const IrProgram *program, CodeOwner *owner, ExprVisitor *visit, void *context) {
  walk_roots(program, (RootWalk){visit_nodes, .context = &(NodeWalk){owner, visit, context}});
}
