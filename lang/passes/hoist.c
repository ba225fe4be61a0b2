/* Loop-invariant code motion. Every expression has a rate, which says how often its value can change, and
   every place has one, which says how often it is evaluated. An expression that is slower than its place
   moves into a nameless `let` of its own rate. A `let` is lazy, so nothing is evaluated that would not have
   been, and no error moves. */
#include "lang/passes/passes.h"
#include "support/invariant.h"

#define NO_SLOT UINT32_MAX

/* A further bit of `reads`, between measure() and visit(): the expression must stay where it is. */
enum { PINNED = 8 };

typedef ARRAY(IrVariable *) Variables;

typedef struct Hoister {
  Arena *arena;
  Variables constants, *lets; /* all of the program's, and of each model's */
  const RootWalk *site;       /* where the code being visited stands */
  bool optimize;
} Hoister;

/* ---- What an expression reads ---- */

/* A model's `let` or `def` is found through an instance, even if its value is the same in all of them. */
static uint8_t own_reads(CodeOwner owner, const IrExpr *expr) {
  switch (expr->op) {
  case IR_PARAM: return IR_READS_PARAM;
  case IR_STATE: return IR_READS_STATE;
  case IR_STUCK: return IR_READS_STATE | PINNED;
  case IR_MODEL_LET:
    return IR_READS_PARAM | (owner.model->lets[expr->index]->value.expr->reads & IR_READS_STATE);
  /* An endless recursion should be reported as one, not as a circle of `let`s. */
  case IR_CALL:
    return expr->function->reads | (expr->function->model ? IR_READS_PARAM : 0) |
           (owner.function && owner.function->recursive && expr->function->recursive ? PINNED : 0);
  default: return 0;
  }
}

static uint32_t first_slot_bound(IrClauses clauses) {
  for (uint32_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind != IR_CLAUSE_IF) return clauses.items[i].slot;
  return NO_SLOT;
}

/* Sets `reads`, and gives the lowest free slot. Free slots are always lower than those that the expression
 * binds itself. */
static uint32_t measure(CodeOwner owner, IrExpr *expr) {
  uint32_t lowest = expr->op == IR_LOCAL || expr->op == IR_LAZY ? expr->index : NO_SLOT;
  uint8_t reads = own_reads(owner, expr);
  for (uint32_t i = 0; i < expr->clauses.count + expr->operand_count; i++) {
    IrExpr *part =
        i < expr->clauses.count ? expr->clauses.items[i].expr : expr->operands[i - expr->clauses.count];
    if (!part) continue;
    uint32_t slot = measure(owner, part);
    if (slot < lowest) lowest = slot;
    reads |= part->reads & (uint8_t)~IR_READS_FRAME;
  }
  if (lowest >= first_slot_bound(expr->clauses)) lowest = NO_SLOT;
  expr->reads = reads | (lowest == NO_SLOT ? 0 : IR_READS_FRAME);
  return lowest;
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
  INVARIANT(rate == PER_PROGRAM || hoister->site->owner.model);
  Variables *home =
      rate == PER_PROGRAM ? &hoister->constants : &hoister->lets[hoister->site->owner.model->index];
  IrVariable *variable = arena_new(hoister->arena, 1, sizeof *variable);
  *variable = (IrVariable){.span = expr->span,
                           .value = as_code(arena_copy(hoister->arena, expr, 1, sizeof *expr)),
                           .index = (uint32_t)home->count};
  ARRAY_PUSH(home, variable);
  *expr = (IrExpr){rate == PER_PROGRAM ? IR_CONSTANT : IR_MODEL_LET, variable->index, .reads = expr->reads,
                   .span = expr->span};
  visit(hoister, variable->value.expr, rate, false);
}

/* A range that is looped over, searched or sliced by is never built, so only its ends are worth moving. */
static void visit(Hoister *hoister, IrExpr *expr, Rate place, bool keeps_range) {
  Rate rate = rate_of(expr->reads);
  bool stays = expr->op <= IR_STUCK || (expr->op == IR_RANGE && keeps_range) || hoister->site->in_assertion ||
               hoister->site->in_wording || (expr->reads & PINNED);
  /* Defaults and domains run before their position exists, so only constants are taken from them. */
  Rate fastest = hoister->site->in_declaration ? PER_PROGRAM : PER_STATE;
  if (hoister->optimize && !stays && rate < place && rate <= fastest) {
    move(hoister, expr);
    return;
  }
  expr->reads &= (uint8_t)~PINNED;
  for (uint32_t i = 0; i < expr->clauses.count; i++) {
    const IrClause *clause = &expr->clauses.items[i];
    visit(hoister, clause->expr, place, clause->kind == IR_CLAUSE_FOR);
    if (clause->kind == IR_CLAUSE_FOR) place = PER_PASS;
  }
  bool takes_range = expr->op == IR_IN || expr->op == IR_NOT_IN || expr->op == IR_INDEX;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (expr->operands[i]) visit(hoister, expr->operands[i], place, takes_range && i > 0);
}

/* ---- All the code of a program ---- */

static void hoist_root(const RootWalk *walk, IrExpr *root, Rate place, bool is_looped_over) {
  Hoister *hoister = walk->context;
  hoister->site = walk;
  measure(walk->owner, root);
  visit(hoister, root, place, is_looped_over);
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
                     memory_new(program->model_count, sizeof(Variables)), .optimize = optimize};
  for (uint32_t i = 0; i < program->model_count; i++)
    hoister.lets[i] = take_variables(models[i]->lets, models[i]->let_count);

  walk_roots(program, (RootWalk){hoist_root, .context = &hoister});

  program->constants = give_variables(arena, &hoister.constants, &program->constant_count);
  for (uint32_t i = 0; i < program->model_count; i++)
    models[i]->lets = give_variables(arena, &hoister.lets[i], &models[i]->let_count);
  free(hoister.lets);
}
