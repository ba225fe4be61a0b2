/* A binding-time analysis of the visible tests, and then their partial evaluation.

   An expression is `unknown` if it depends on the answer, and `secret` if it uses a declaration that is not
   handed out. Each largest one that is secret and not unknown is a hole. One walk serves both stages: without
   a frame it finds the holes, and with one it runs the loops that are known, takes both branches of what is
   not, and records the value of each hole that it meets. */
#include "runtime/tools/seal/seal.h"

#include "runtime/eval/evaluate.h"

enum { LIMIT_SEALED_PASSES = 1000000 };

typedef enum SlotKind {
  SLOT_INNER,
  SLOT_KNOWN,
  SLOT_UNKNOWN
} SlotKind; /* the first is bound within a hole */

/* A test, or a `def` or a constant of the program. */
typedef struct Code {
  SlotKind *slots;
  bool names_student; /* also through what it uses */
  bool is_open;       /* the walk is inside it */
} Code;

typedef struct UseFinder {
  Uses *uses;
  Records *records;
  Machine *machine;
  Arena arena;
  Code *functions, *constants;
  size_t passes;    /* through the loops of the tests */
  bool has_changed; /* some argument has been found to be unknown */
  /* In this test: a hole that gives a position to anything but `equivalent`, and a field that is read. */
  Span loose_position, field;
} UseFinder;

/* Where the walk is. */
typedef struct UseWalk {
  UseFinder *finder;
  Code *code;
  Frame *frame; /* NULL in the first stage */
} UseWalk;

/* ---- What an expression depends on ---- */

typedef bool ExprTest(const UseWalk *walk, const IrExpr *expr);

static bool is_student(const IrExpr *expr) {
  return expr && expr->op == IR_LIST && expr->index == SEALED_STUDENT;
}

/* Whether the test holds of any part, or of any `let` that is read. */
static bool any_part(const UseWalk *walk, const IrExpr *expr, ExprTest *test) {
  if (!expr) return false;
  stack_check();
  if (test(walk, expr)) return true;
  if (expr->op == IR_LAZY) return any_part(walk, expr->definition, test);
  for (uint32_t i = 0; i < expr->clauses.count; i++)
    if (any_part(walk, expr->clauses.items[i].expr, test)) return true;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (any_part(walk, expr->operands[i], test)) return true;
  return false;
}

static bool is_unknown_itself(const UseWalk *walk, const IrExpr *expr) {
  if (expr->op == IR_LOCAL) return walk->code->slots[expr->index] == SLOT_UNKNOWN;
  if (expr->op == IR_CALL) return walk->finder->functions[expr->function->index].names_student;
  return expr->op == IR_CONSTANT ? walk->finder->constants[expr->index].names_student : is_student(expr);
}

static bool is_secret_itself(const UseWalk *walk, const IrExpr *expr) {
  switch (expr->op) {
  case IR_CONSTANT: return walk->finder->machine->program->constants[expr->index]->span.source->folder;
  case IR_CALL: return expr->function->span.source->folder;
  case IR_POSITION: return expr->model->span.source->folder;
  case IR_POLICY: return expr->policy->span.source->folder;
  case IR_MEMBER: return expr->member->enum_index;
  case IR_DECISION: return true;
  case IR_BUILTIN: return expr->builtin == BUILTIN_READ;
  default: return false;
  }
}

static bool is_unknown(const UseWalk *walk, const IrExpr *expr) {
  return any_part(walk, expr, is_unknown_itself);
}

static bool is_known_secret(const UseWalk *walk, const IrExpr *expr) {
  return !is_unknown(walk, expr) && any_part(walk, expr, is_secret_itself);
}

/* Operators are left out: a failed `assert` shows their sides, and a part of a chain has no syntax of its
   own. So are a side of `{… | …}`, and a position of a standard module, which must stay equal to the
   answer's. */
static bool can_be_hole(const IrExpr *expr, const IrExpr *parent) {
  if (expr->op == IR_LIST && parent && parent->op == IR_BUILTIN && parent->builtin == BUILTIN_GAME)
    return false;
  if (expr->op == IR_POSITION) return expr->model->span.source->folder;
  if (expr->op == IR_LOOP) return expr->reducer != IR_REDUCE_ALL || !expr->index;
  return expr->op < IR_NEGATE || (expr->op >= IR_IF && expr->op != IR_UNPACK && expr->op != IR_BLOCK);
}

static Code code_with(UseFinder *finder, size_t slot_count) {
  return (Code){.slots = arena_new(&finder->arena, slot_count + 1, sizeof(SlotKind))};
}

static bool learn_of_student(UseFinder *finder, Code *code, const IrExpr *expr) {
  if (code->names_student || !is_unknown(&(UseWalk){finder, code, NULL}, expr)) return false;
  return code->names_student = true;
}

static void find_student(UseFinder *finder) {
  const IrProgram *program = finder->machine->program;
  finder->functions = arena_new(&finder->arena, program->function_count, sizeof(Code));
  finder->constants = arena_new(&finder->arena, program->constant_count, sizeof(Code));
  for (size_t i = 0; i < program->function_count; i++)
    finder->functions[i] = code_with(finder, program->functions[i]->body.slot_count);
  for (size_t i = 0; i < program->constant_count; i++)
    finder->constants[i] = code_with(finder, program->constants[i]->value.slot_count);
  for (bool goes_on = true; goes_on;) {
    goes_on = false;
    for (size_t i = 0; i < program->function_count; i++) {
      const IrFunction *function = program->functions[i];
      goes_on |= learn_of_student(finder, &finder->functions[i], function->body.expr);
      for (size_t k = 0; k < function->parameter_count; k++)
        goes_on |= learn_of_student(finder, &finder->functions[i], function->defaults[k]);
    }
    for (size_t i = 0; i < program->constant_count; i++)
      goes_on |= learn_of_student(finder, &finder->constants[i], program->constants[i]->value.expr);
  }
}

/* ---- Holes ---- */

static bool refuse(const UseWalk *walk, Span span, const char *reason, const char *help) {
  machine_fail(walk->finder->machine, span, "this cannot be sealed: %s", reason);
  machine_help(walk->finder->machine, "%s, or make the test `hidden`", help);
  return false;
}

static Hole *hole_at(Uses *uses, Span span) {
  ARRAY_EACH (hole, &uses->holes)
    if (hole->span.start == span.start && hole->span.end == span.end) return hole;
  ARRAY_PUSH(&uses->holes, (Hole){.span = span});
  return &ARRAY_LAST(&uses->holes);
}

/* For any_part(). The latest hole is the one. */
static bool add_variable(const UseWalk *walk, const IrExpr *expr) {
  if (expr->op != IR_LOCAL || walk->code->slots[expr->index] == SLOT_INNER) return false;
  Hole *hole = &ARRAY_LAST(&walk->finder->uses->holes);
  ARRAY_EACH (known, &hole->variables)
    if ((*known)->index == expr->index) return false;
  ARRAY_PUSH(&hole->variables, expr);
  return false;
}

/* The filling names the variable, which a `let` may have read where the name meant something else. */
static bool is_visible_at(const Analysis *analysis, const IrExpr *variable, Span place) {
  const NameUse *use = analysis_use_at(analysis, variable->span);
  Declarations visible = analysis_visible_at(analysis, place.start);
  bool found = span_covers(place, variable->span);
  ARRAY_EACH (declaration, &visible) found |= use && use->declaration == *declaration;
  ARRAY_FREE(&visible);
  return found;
}

static bool add_hole(const UseWalk *walk, const IrExpr *expr) {
  Uses *uses = walk->finder->uses;
  Hole *hole = hole_at(uses, expr->span);
  if (hole->is_read) return true;
  Hole found = *hole;
  *hole = ARRAY_LAST(&uses->holes);
  hole = &ARRAY_LAST(&uses->holes);
  *hole = found;
  hole->is_read = true;
  any_part(walk, expr, add_variable);
  ARRAY_EACH (variable, &hole->variables)
    if (!is_visible_at(walk->finder->records->analysis, *variable, expr->span))
      return refuse(walk, expr->span, "it depends on a name that another hides here",
                    "give the two different names");
  return true;
}

static bool write_entry(const UseWalk *walk, Hole *hole, Value key, const IrExpr *expr) {
  Records *records = walk->finder->records;
  Value value = evaluate(walk->frame, expr);
  if (value_is_none(value)) return false;
  buffer_add(&hole->table, hole->table.length ? ",\n" : "");
  bool fine = !hole->variables.count || records_write(records, &hole->table, key);
  buffer_add(&hole->table, hole->variables.count ? ": " : "");
  fine = fine && records_write(records, &hole->table, value) && records_explore(records);
  value_release(value);
  return fine;
}

static bool record_hole(const UseWalk *walk, const IrExpr *expr, const IrExpr *parent) {
  Records *records = walk->finder->records;
  Hole *hole = hole_at(walk->finder->uses, expr->span);
  Values parts = {0};
  ARRAY_EACH (variable, &hole->variables)
    ARRAY_PUSH(&parts, value_retain(walk->frame->slots[(*variable)->index]));
  Value key = list_take(&parts);
  size_t known = hole->keys.values.count, positions = records->position_uses;
  records->span = expr->span;
  bool fine = pool_add(&hole->keys, key) < known || write_entry(walk, hole, key, expr);
  value_release(key);
  if (!fine || positions == records->position_uses) return fine;
  if (is_student(parent))
    return refuse(walk, expr->span,
                  "it hands the answer a position of the reference, whose state is not kept",
                  "hand it the numbers instead");
  if (!parent || parent->op != IR_BUILTIN || parent->builtin != BUILTIN_EQUIVALENT)
    walk->finder->loose_position = expr->span;
  return true;
}

/* ---- The walk ---- */

static bool walk_expr(const UseWalk *walk, const IrExpr *expr, const IrExpr *parent);

static bool walk_operands(const UseWalk *walk, const IrExpr *expr) {
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (!walk_expr(walk, expr->operands[i], expr)) return false;
  return true;
}

/* The clauses that remain, and then the operands of `body`. */
typedef struct ClauseWalk {
  const UseWalk *walk;
  IrClauses rest;
  const IrExpr *body;
} ClauseWalk;

static LoopControl walk_clauses(Frame *frame, void *context) {
  ClauseWalk next = *(const ClauseWalk *)context;
  const UseWalk *walk = next.walk;
  if (!next.rest.count && next.body->op == IR_LOOP && ++walk->finder->passes > LIMIT_SEALED_PASSES) {
    refuse(walk, next.body->span, "without an answer to stop it, this loop has over a million passes",
           "give it a shorter range");
    return LOOP_ERROR;
  }
  if (!next.rest.count) return walk_operands(walk, next.body) ? LOOP_CONTINUE : LOOP_ERROR;
  IrClause *clause = next.rest.items++;
  next.rest.count--;
  bool unknown = is_unknown(walk, clause->expr);
  if (clause->kind == IR_CLAUSE_LET && is_known_secret(walk, clause->expr)) {
    if (clause->expr->op != IR_UNPACK) hole_at(walk->finder->uses, clause->expr->span);
  } else if (!walk_expr(walk, clause->expr, NULL)) {
    return LOOP_ERROR;
  }
  if (clause->kind != IR_CLAUSE_IF) walk->code->slots[clause->slot] = unknown ? SLOT_UNKNOWN : SLOT_KNOWN;
  return frame && !unknown ? clauses_run(frame, (IrClauses){clause, 1}, walk_clauses, &next)
                           : walk_clauses(frame, &next);
}

static bool walk_block(const UseWalk *walk, const IrExpr *block) {
  return walk_clauses(walk->frame, &(ClauseWalk){walk, block->clauses, block}) != LOOP_ERROR;
}

/* A known condition may guard the reference against what it cannot work out. */
static bool walk_branch(const UseWalk *walk, const IrExpr *expr) {
  if (!walk_expr(walk, expr->operands[0], expr)) return false;
  Value truth = evaluate_condition(walk->frame, expr->operands[0]);
  if (value_is_none(truth)) return false;
  if (expr->op == IR_IF) return walk_expr(walk, expr->operands[value_is_true(truth) ? 1 : 2], expr);
  return value_is_true(truth) != (expr->op == IR_AND) || walk_expr(walk, expr->operands[1], expr);
}

static bool walk_constant(const UseWalk *outer, uint32_t index) {
  UseFinder *finder = outer->finder;
  const IrVariable *constant = finder->machine->program->constants[index];
  if (!outer->frame) ARRAY_PUSH(&finder->uses->kept, constant->span);
  Code *code = &finder->constants[index];
  if (code->is_open) return true;
  FRAME_OPEN(frame, finder->machine, NULL, constant->value.slot_count);
  code->is_open = true;
  bool fine = walk_expr(&(UseWalk){finder, code, outer->frame ? &frame : NULL}, constant->value.expr, NULL);
  code->is_open = false;
  frame_close(&frame, constant->value.slot_count);
  return fine;
}

/* An argument is unknown in every call if it is in any. A recursion could not be followed to its end. */
static bool pass_argument(const UseWalk *outer, const UseWalk *inner, const IrExpr *call, uint32_t index) {
  const UseWalk *source = call->operands[index] ? outer : inner;
  const IrExpr *argument = call->operands[index] ? call->operands[index] : call->function->defaults[index];
  SlotKind *slot = &inner->code->slots[index];
  if (*slot == SLOT_UNKNOWN) return true;
  *slot = call->function->recursive || is_unknown(source, argument) ? SLOT_UNKNOWN : SLOT_KNOWN;
  outer->finder->has_changed |= *slot == SLOT_UNKNOWN;
  if (!inner->frame || *slot == SLOT_UNKNOWN) return true;
  return !value_is_none(inner->frame->slots[index] = evaluate(source->frame, argument));
}

static bool walk_call(const UseWalk *outer, const IrExpr *call) {
  UseFinder *finder = outer->finder;
  const IrFunction *function = call->function;
  Code *code = &finder->functions[function->index];
  if (code->is_open) return true;
  if (!outer->frame) ARRAY_PUSH(&finder->uses->kept, function->span);
  Diagnostic *warning =
      code->names_student
          ? NULL
          : machine_warn(finder->machine, function->span,
                         "`%s` is handed out as it is written, since a visible test applies it to the answer",
                         function->name);
  if (warning) diagnostic_help(warning, "if it gives the solution away, make that test `hidden`");
  FRAME_OPEN(frame, finder->machine, NULL, function->body.slot_count);
  UseWalk inner = {finder, code, outer->frame ? &frame : NULL};
  bool fine = code->is_open = true;
  for (uint32_t i = 0; fine && i < function->parameter_count; i++)
    fine = ((outer->frame && call->operands[i]) || walk_expr(&inner, function->defaults[i], NULL)) &&
           pass_argument(outer, &inner, call, i);
  fine = fine && walk_expr(&inner, function->body.expr, NULL);
  code->is_open = false;
  frame_close(&frame, function->body.slot_count);
  return fine;
}

static bool walk_expr(const UseWalk *walk, const IrExpr *expr, const IrExpr *parent) {
  if (!expr) return true;
  if (walk->frame && !any_part(walk, expr, is_secret_itself)) return true; /* it has no holes */
  UseFinder *finder = walk->finder;
  if (!machine_spend(finder->machine, expr->span, 1) || !evaluate_has_stack(finder->machine, expr->span))
    return false;
  if (can_be_hole(expr, parent) && is_known_secret(walk, expr))
    return walk->frame ? record_hole(walk, expr, parent) : add_hole(walk, expr);
  if (expr->op == IR_FIELD && !is_student(expr->operands[0])) finder->field = expr->span;
  if (expr->op == IR_BLOCK || expr->op == IR_LOOP) return walk_block(walk, expr);
  if (walk->frame && expr->op >= IR_AND && expr->op <= IR_IF && !is_unknown(walk, expr->operands[0]))
    return walk_branch(walk, expr);
  if (!is_secret_itself(walk, expr)) return walk_operands(walk, expr);
  if (expr->op == IR_CONSTANT) return walk_constant(walk, expr->index);
  if (expr->op == IR_CALL && expr->function->span.source == finder->machine->program->source)
    return walk_operands(walk, expr) && walk_call(walk, expr);
  return refuse(walk, expr->span, "its arguments depend on the answer, so it cannot be worked out beforehand",
                "give it fixed arguments");
}

/* A test is a block of its lets, with its other lines as the operands. */
static bool walk_test(UseFinder *finder, const IrTest *test, bool records) {
  IrExpr block = {IR_BLOCK, .operand_count = test->assert_count + 2, .clauses = test->lets};
  block.operands = arena_new(&finder->arena, block.operand_count, sizeof(IrExpr *));
  block.operands[0] = test->points;
  block.operands[1] = test->hint;
  for (uint32_t i = 0; i < test->assert_count; i++) block.operands[i + 2] = test->asserts[i];
  Code code = code_with(finder, test->slot_count);
  FRAME_OPEN(frame, finder->machine, NULL, test->slot_count);
  UseWalk walk = {finder, &code, records ? &frame : NULL};
  finder->loose_position = finder->field = (Span){0};
  bool fine = walk_block(&walk, &block);
  frame_close(&frame, test->slot_count);
  if (!fine || !finder->loose_position.source || !finder->field.source) return fine;
  return refuse(&walk, finder->field, "it may read a position of the reference, whose state is not kept",
                "read the reference's fields only where the answer plays no part");
}

static bool walk_tests(UseFinder *finder, bool records) {
  const IrProgram *program = finder->machine->program;
  for (const IrTest *test = program->tests; test < program->tests + program->test_count; test++)
    if (!test->hidden && !walk_test(finder, test, records)) return false;
  return true;
}

bool uses_find(Uses *uses, Records *records) {
  UseFinder finder = {uses, records, records->machine, .has_changed = true};
  find_student(&finder);
  bool fine = true;
  while (fine && finder.has_changed) {
    finder.has_changed = false;
    uses_free(uses);
    fine = walk_tests(&finder, false);
  }
  fine = fine && walk_tests(&finder, true);
  arena_free(&finder.arena);
  return fine;
}

void uses_free(Uses *uses) {
  ARRAY_EACH (hole, &uses->holes) {
    ARRAY_FREE(&hole->variables);
    pool_free(&hole->keys);
    buffer_free(&hole->table);
  }
  ARRAY_FREE(&uses->holes);
  ARRAY_FREE(&uses->kept);
  *uses = (Uses){0};
}
