/* Every expression has a rate, which says how often its value can change, and every place has one, which says
   how often it is evaluated. An expression that is slower than its place moves into a nameless `let` of its
   own rate. A `let` is lazy, so nothing is evaluated that would not have been, and no error moves. */
#include "lang/passes/passes.h"
#include "lang/passes/walk.h"

typedef enum Rate { PER_PROGRAM, PER_INSTANCE, PER_STATE, PER_PASS } Rate;

#define NO_SLOT UINT32_MAX

/* A further bit of `reads`, between measure() and visit(): the expression must stay where it is. */
enum { PINNED = 8 };

typedef ARRAY(IrVariable *) Variables;

typedef struct Hoister {
  Arena *arena;
  Variables constants, *lets; /* all of the program's, and of each model's */
  const IrModel *model;       /* whose code is being visited */
  Rate fastest;               /* that may be moved from here */
  bool optimize, in_recursion, moves_nothing;
} Hoister;

/* ---- What an expression reads ---- */

/* A model's `let` or `def` is found through an instance, even if its value is the same in all of them. */
static uint8_t own_reads(const Hoister *hoister, const IrExpr *expr) {
  switch (expr->op) {
  case IR_PARAM: return IR_READS_PARAM;
  case IR_STATE: return IR_READS_STATE;
  case IR_STUCK: return IR_READS_STATE | PINNED;
  case IR_MODEL_LET:
    return IR_READS_PARAM | (hoister->model->lets[expr->index]->value.expr->reads & IR_READS_STATE);
  /* An endless recursion should be reported as one, not as a circle of `let`s. */
  case IR_CALL:
    return expr->function->reads | (expr->function->model ? IR_READS_PARAM : 0) |
           (hoister->in_recursion && expr->function->recursive ? PINNED : 0);
  default: return 0;
  }
}

static uint32_t first_slot_bound(IrClauses clauses) {
  for (uint32_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind != IR_CLAUSE_IF) return clauses.items[i].slot;
  return NO_SLOT;
}

/* Sets `reads`, and gives the lowest slot read from outside. Those are lower than the slots bound inside. */
static uint32_t measure(const Hoister *hoister, IrExpr *expr) {
  uint32_t lowest = expr->op == IR_LOCAL || expr->op == IR_LAZY ? expr->index : NO_SLOT;
  uint8_t reads = own_reads(hoister, expr);
  for (uint32_t i = 0; i < expr->clauses.count + expr->operand_count; i++) {
    IrExpr *part =
        i < expr->clauses.count ? expr->clauses.items[i].expr : expr->operands[i - expr->clauses.count];
    if (!part) continue;
    uint32_t slot = measure(hoister, part);
    if (slot < lowest) lowest = slot;
    reads |= part->reads & (uint8_t)~IR_READS_FRAME;
  }
  if (lowest >= first_slot_bound(expr->clauses)) lowest = NO_SLOT;
  expr->reads = reads | (lowest == NO_SLOT ? 0 : IR_READS_FRAME);
  return lowest;
}

static Rate rate_of(uint8_t reads) {
  if (reads & (IR_READS_FRAME | PINNED)) return PER_PASS;
  return reads & IR_READS_STATE ? PER_STATE : reads & IR_READS_PARAM ? PER_INSTANCE : PER_PROGRAM;
}

/* ---- A frame of its own ---- */

typedef struct SlotRange {
  uint32_t first, end;
} SlotRange;

static void widen_range(void *context, IrExpr *expr) {
  SlotRange *range = context;
  for (uint32_t i = 0; i < expr->clauses.count; i++) {
    const IrClause *clause = &expr->clauses.items[i];
    if (clause->kind == IR_CLAUSE_IF) continue;
    if (clause->slot < range->first) range->first = clause->slot;
    if (clause->slot >= range->end) range->end = clause->slot + 1;
  }
}

static void shift_slots(void *context, IrExpr *expr) {
  const SlotRange *range = context;
  if (expr->op == IR_LOCAL || expr->op == IR_LAZY) expr->index -= range->first;
  for (uint32_t i = 0; i < expr->clauses.count; i++)
    if (expr->clauses.items[i].kind != IR_CLAUSE_IF) expr->clauses.items[i].slot -= range->first;
}

static IrCode as_code(IrExpr *expr) {
  SlotRange range = {NO_SLOT, 0};
  walk_expression(expr, widen_range, &range);
  if (range.end == 0) return (IrCode){expr, 0};
  walk_expression(expr, shift_slots, &range);
  return (IrCode){expr, range.end - range.first};
}

/* ---- Moving ---- */

static void visit(Hoister *hoister, IrExpr *expr, Rate place, bool keeps_range);

/* The node itself becomes the reference, because an IR_LAZY may point to it. */
static void move(Hoister *hoister, IrExpr *expr) {
  Rate rate = rate_of(expr->reads);
  Variables *home = rate == PER_PROGRAM ? &hoister->constants : &hoister->lets[hoister->model->index];
  IrVariable *variable = arena_new(hoister->arena, 1, sizeof *variable);
  *variable = (IrVariable){.span = expr->span,
                           .value = as_code(arena_copy(hoister->arena, expr, 1, sizeof *expr)),
                           .index = (uint32_t)home->count};
  ARRAY_PUSH(home, variable);
  *expr = (IrExpr){rate == PER_PROGRAM ? IR_CONSTANT : IR_MODEL_LET, variable->index, .reads = expr->reads,
                   .span = expr->span};
  visit(hoister, variable->value.expr, rate, false);
}

static Rate after_clause(const IrClause *clause, Rate place) {
  return clause->kind == IR_CLAUSE_FOR ? PER_PASS : place;
}

/* A range that is looped over, searched or sliced by is never built, so only its ends are worth moving. */
static void visit(Hoister *hoister, IrExpr *expr, Rate place, bool keeps_range) {
  Rate rate = rate_of(expr->reads);
  bool stays = expr->op <= IR_STUCK || (expr->op == IR_RANGE && keeps_range) || hoister->moves_nothing;
  if (hoister->optimize && !stays && rate < place && rate <= hoister->fastest) {
    move(hoister, expr);
    return;
  }
  expr->reads &= (uint8_t)~PINNED;
  for (uint32_t i = 0; i < expr->clauses.count; i++) {
    const IrClause *clause = &expr->clauses.items[i];
    visit(hoister, clause->expr, place, clause->kind == IR_CLAUSE_FOR);
    place = after_clause(clause, place);
  }
  bool takes_range = expr->op == IR_IN || expr->op == IR_NOT_IN || expr->op == IR_INDEX;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (expr->operands[i]) visit(hoister, expr->operands[i], place, takes_range && i > 0);
}

/* ---- All the code of a program ---- */

static void hoist_expression(Hoister *hoister, IrExpr *expr, Rate place) {
  if (!expr) return;
  measure(hoister, expr);
  visit(hoister, expr, place, false);
}

/* Gives the rate of what follows them. */
static Rate hoist_clauses(Hoister *hoister, const IrClause *clauses, uint32_t count, Rate place) {
  for (uint32_t i = 0; i < count; i++) {
    measure(hoister, clauses[i].expr);
    visit(hoister, clauses[i].expr, place, clauses[i].kind == IR_CLAUSE_FOR);
    place = after_clause(&clauses[i], place);
  }
  return place;
}

static void hoist_steps(Hoister *hoister, const IrStep *steps, uint32_t count) {
  Rate place = PER_STATE;
  for (const IrStep *step = steps; step < steps + count; step++) {
    place = hoist_clauses(hoister, &step->clause, step->clause.expr != NULL, place);
    Rate inner = hoist_clauses(hoister, step->clauses.items, step->clauses.count, place);
    hoist_expression(hoister, step->expr, inner);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
      const IrAssignment *assignment = &step->assignments[i];
      for (uint32_t k = 0; k < assignment->index_count; k++)
        hoist_expression(hoister, assignment->indices[k], inner);
      hoist_expression(hoister, assignment->value, inner);
    }
  }
}

/* Defaults and domains run before their position exists, so only constants are taken from them. */
static void hoist_declaration(Hoister *hoister, const IrVariable *variable, Rate place) {
  hoister->fastest = PER_PROGRAM;
  hoist_expression(hoister, variable->value.expr, place);
  for (const IrDomain *domain = variable->domain; domain; domain = domain->element)
    hoist_expression(hoister, domain->code.expr, PER_PROGRAM);
  hoister->fastest = PER_STATE;
}

static void hoist_model(Hoister *hoister, const IrModel *model) {
  hoister->model = model;
  for (uint32_t i = 0; i < model->argument_count; i++)
    hoist_declaration(hoister, model->arguments[i], PER_INSTANCE);
  for (uint32_t i = 0; i < model->let_count; i++) {
    IrExpr *value = model->lets[i]->value.expr;
    hoist_expression(hoister, value, rate_of(value->reads));
  }
  for (uint32_t i = 0; i < model->decision_count; i++)
    hoist_steps(hoister, model->decisions[i].steps, model->decisions[i].step_count);
  for (uint32_t i = 0; i < model->terminal_count; i++) {
    hoist_expression(hoister, model->terminals[i].condition, PER_STATE);
    hoist_steps(hoister, model->terminals[i].steps, model->terminals[i].step_count);
  }
  for (uint32_t i = 0; i < model->symmetry_count; i++)
    hoist_expression(hoister, model->symmetries[i].value.expr, PER_STATE);
  hoist_expression(hoister, model->discount.expr, PER_PROGRAM);
  hoist_expression(hoister, model->bound.expr, PER_STATE);
  hoist_expression(hoister, model->estimate.expr, PER_STATE);
  hoist_expression(hoister, model->view.expr, PER_STATE);
}

static void hoist_function(Hoister *hoister, const IrFunction *function) {
  hoister->model = function->model;
  hoister->in_recursion = function->recursive;
  for (uint32_t i = 0; i < function->parameter_count; i++)
    hoist_expression(hoister, function->defaults[i], PER_PASS);
  hoist_expression(hoister, function->body.expr, PER_PASS);
  hoister->in_recursion = false;
}

static void hoist_query(Hoister *hoister, const IrQuery *query) {
  hoister->moves_nothing = query->kind == IR_QUERY_ASSERT;
  Rate place = hoist_clauses(hoister, query->clauses.items, query->clauses.count, PER_PROGRAM);
  for (uint32_t i = 0; i < query->expr_count; i++) hoist_expression(hoister, query->exprs[i], place);
}

static void hoist_test(Hoister *hoister, const IrTest *test) {
  hoister->moves_nothing = true;
  hoist_clauses(hoister, test->lets.items, test->lets.count, PER_PROGRAM);
  hoist_expression(hoister, test->points, PER_PROGRAM);
  hoist_expression(hoister, test->hint, PER_PROGRAM);
  for (uint32_t i = 0; i < test->assert_count; i++) hoist_expression(hoister, test->asserts[i], PER_PROGRAM);
}

static Variables take_variables(IrVariable **variables, uint32_t count) {
  return (Variables){memory_copy(variables, count, sizeof *variables), count, count};
}

static IrVariable **give_variables(Arena *arena, Variables *variables, uint32_t *count) {
  IrVariable **kept = arena_copy(arena, variables->items, variables->count, sizeof *kept);
  *count = (uint32_t)variables->count;
  ARRAY_FREE(variables);
  return kept;
}

void hoist(IrProgram *program, Arena *arena, bool optimize) {
  IrModel **models = program->models;
  Hoister hoister = {arena, take_variables(program->constants, program->constant_count),
                     memory_new(program->model_count, sizeof(Variables)), .fastest = PER_STATE,
                     .optimize = optimize};
  for (uint32_t i = 0; i < program->model_count; i++)
    hoister.lets[i] = take_variables(models[i]->lets, models[i]->let_count);

  for (uint32_t i = 0; i < program->constant_count; i++)
    hoist_declaration(&hoister, program->constants[i], PER_PROGRAM);
  for (uint32_t i = 0; i < program->function_count; i++) hoist_function(&hoister, program->functions[i]);
  for (uint32_t i = 0; i < program->model_count; i++) hoist_model(&hoister, models[i]);
  for (uint32_t i = 0; i < program->policy_count; i++) {
    hoister.model = program->policies[i]->model;
    hoist_expression(&hoister, program->policies[i]->rule.expr, PER_STATE);
  }
  for (uint32_t i = 0; i < program->query_count; i++) hoist_query(&hoister, &program->queries[i]);
  for (uint32_t i = 0; i < program->test_count; i++) hoist_test(&hoister, &program->tests[i]);

  program->constants = give_variables(arena, &hoister.constants, &program->constant_count);
  for (uint32_t i = 0; i < program->model_count; i++)
    models[i]->lets = give_variables(arena, &hoister.lets[i], &models[i]->let_count);
  free(hoister.lets);
}
