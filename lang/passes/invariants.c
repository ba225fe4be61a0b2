/* Loop-invariant code motion within one frame. In `count(x > sum(xs) / len(xs) for x in xs)`, where `xs` is
   an argument, the mean moves into a nameless `let` just before the `for`. A `let` is lazy, so nothing is
   evaluated that would not have been, and no error moves. */
#include "lang/passes/passes.h"

/* Deep nests of loops would take cubic time. */
enum { MOST_VISITS = 100000 };

typedef struct LoopLifter {
  Arena *arena;
  IrCode *code;
  unsigned visits;
  ARRAY(uint32_t) varying; /* the slots bound between the `for` at hand and the node at hand */
  ARRAY(IrClause) clauses; /* the loop's, with the new `let`s */
} LoopLifter;

static bool varies(LoopLifter *lifter, const IrExpr *expr) {
  if (!expr || !(expr->reads & IR_READS_FRAME)) return false;
  if (++lifter->visits > MOST_VISITS) return true;
  for (size_t i = 0; (expr->op == IR_LOCAL || expr->op == IR_LAZY) && i < lifter->varying.count; i++)
    if (lifter->varying.items[i] == expr->index) return true;
  for (uint32_t i = 0; i < expr->clauses.count; i++)
    if (varies(lifter, expr->clauses.items[i].expr)) return true;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (varies(lifter, expr->operands[i])) return true;
  return false;
}

static void note_loop(void *has_loop, IrExpr *expr) {
  bool copies = expr->op == IR_BUILTIN && expr->builtin >= BUILTIN_SORT && expr->builtin <= BUILTIN_SUBSETS;
  /* `x in keys(m)` makes no copy. */
  *(bool *)has_loop |= expr->op == IR_LOOP || (copies && expr->builtin != BUILTIN_KEYS);
}

/* A recursive `def` remembers its results. */
static void note_cost(void *is_costly, IrExpr *expr) {
  note_loop(is_costly, expr);
  if (expr->op == IR_CALL && !expr->function->recursive && !*(bool *)is_costly)
    walk_expression(expr->function->body.expr, note_loop, is_costly);
}

/* The node itself becomes the reference, because an IR_LAZY may point to it. */
static void move_if_costly(LoopLifter *lifter, IrExpr *expr) {
  bool is_costly = false;
  walk_expression(expr, note_cost, &is_costly);
  if (!is_costly) return;
  IrClause let = {IR_CLAUSE_LET, lifter->code->slot_count++,
                  .expr = arena_copy(lifter->arena, expr, 1, sizeof *expr)};
  ARRAY_PUSH(&lifter->clauses, let);
  *expr = (IrExpr){IR_LAZY, let.slot, .reads = expr->reads, .definition = let.expr, .span = expr->span};
}

static void lift(LoopLifter *lifter, IrExpr *expr);

/* From one of its clauses on. */
static void lift_from_parts(LoopLifter *lifter, const IrExpr *expr, uint32_t first) {
  size_t outer = lifter->varying.count;
  for (uint32_t i = first; i < expr->clauses.count; i++) {
    const IrClause *clause = &expr->clauses.items[i];
    if (lifter->varying.count) lift(lifter, clause->expr);
    if (clause->kind != IR_CLAUSE_IF) ARRAY_PUSH(&lifter->varying, clause->slot);
  }
  for (uint32_t i = 0; i < expr->operand_count; i++) lift(lifter, expr->operands[i]);
  lifter->varying.count = outer;
}

/* A range is seldom built, so only its ends are worth moving. */
static void lift(LoopLifter *lifter, IrExpr *expr) {
  if (!expr || !(expr->reads & IR_READS_FRAME) || lifter->visits > MOST_VISITS) return;
  if (expr->op == IR_RANGE || varies(lifter, expr))
    lift_from_parts(lifter, expr, 0);
  else
    move_if_costly(lifter, expr);
}

static IrClauses keep_clauses(LoopLifter *lifter, size_t first, size_t end) {
  return (IrClauses){arena_copy(lifter->arena, lifter->clauses.items + first, end - first, sizeof(IrClause)),
                     (uint32_t)(end - first)};
}

/* A loop must start with its `for`, so the `let`s before that go into a block around it. The walk then meets
   the loop again, and finds nothing more to move. */
static void lift_from_loop(void *context, IrExpr *loop) {
  LoopLifter *lifter = context;
  if (loop->op != IR_LOOP) return;
  size_t before = 0;
  lifter->clauses.count = 0;
  for (uint32_t i = 0; i < loop->clauses.count; i++) {
    if (loop->clauses.items[i].kind == IR_CLAUSE_FOR) lift_from_parts(lifter, loop, i);
    if (!i) before = lifter->clauses.count;
    ARRAY_PUSH(&lifter->clauses, loop->clauses.items[i]);
  }
  if (lifter->clauses.count == loop->clauses.count) return;
  loop->clauses = keep_clauses(lifter, before, lifter->clauses.count);
  if (!before) return;
  IrExpr *inner = arena_copy(lifter->arena, loop, 1, sizeof *loop);
  *loop = (IrExpr){IR_BLOCK,
                   .operand_count = 1,
                   .reads = inner->reads,
                   .operands = arena_copy(lifter->arena, &inner, 1, sizeof inner),
                   .clauses = keep_clauses(lifter, 0, before),
                   .span = inner->span};
}

static void lift_in_code(Arena *arena, IrCode *code) {
  LoopLifter lifter = {arena, .code = code};
  walk_expression(code->expr, lift_from_loop, &lifter);
  ARRAY_FREE(&lifter.varying);
  ARRAY_FREE(&lifter.clauses);
}

void lift_invariants(IrProgram *program, Arena *arena) {
  for (uint32_t i = 0; i < program->function_count; i++) lift_in_code(arena, &program->functions[i]->body);
  for (uint32_t i = 0; i < program->constant_count; i++) lift_in_code(arena, &program->constants[i]->value);
  for (uint32_t i = 0; i < program->model_count; i++)
    for (uint32_t at = 0; at < program->models[i]->let_count; at++)
      lift_in_code(arena, &program->models[i]->lets[at]->value);
}
