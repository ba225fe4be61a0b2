#include "runtime/model/draws_plan.h"

#include "runtime/model/draws_unfold.h"

/* A slot that an expression binds is INNER while its inside is rewritten, and otherwise CONSTANT. */
enum { CONSTANT = -1, INNER = 64 };
enum { MOST_DRAWS = 31, MOST_TERMS = 64, MOST_SUMS = 256, MOST_GUARDS = 3 };
#define NO_SLOT UINT32_MAX

typedef struct PlannedSlot {
  int stage;
  uint64_t readers;   /* a bit for each stage; the ending counts as one more */
  bool awaits_demand; /* a `let` that no stage computes yet */
  bool is_split;      /* a `let` whose terms are always paid, one by one */
} PlannedSlot;

/* What is being rewritten runs only if this slot has this truth. */
typedef struct Guard {
  IrExpr *condition;
  bool truth;
  size_t depth; /* far down a chain of `else if`, blanks cost more than they save */
  const struct Guard *outer;
} Guard;

typedef struct Planner {
  DrawPlan plan;
  const Frame *sample;
  const IrModel *model;
  ARRAY(PlannedSlot) slots;
  const Guard *guard;
  uint32_t *state_slots; /* for each state variable, or NO_SLOT */
  bool *entered;         /* for each function: a search for what it reads has been there */
  size_t splits;         /* of amounts; `let`s that use each other twice could double them without end */
  size_t sums;           /* that were looked at for regrouping, which takes quadratic time */
} Planner;

/* ---- Stages ---- */

static bool is_slot(const IrExpr *expr) {
  return expr->op == IR_LOCAL || expr->op == IR_LAZY;
}

/* The stage of what reads things of both. */
static int later(int a, int b) {
  int last = a > b ? a : b;
  return a == b || a == CONSTANT || b == CONSTANT ? last : last + last % 2;
}

static int unless_constant(int stage) {
  return stage == CONSTANT ? 0 : stage;
}

static int stage_of(const Planner *planner, const IrExpr *expr);

static int stage_of_clauses(const Planner *planner, IrClauses clauses) {
  int stage = CONSTANT;
  for (size_t i = 0; i < clauses.count; i++) stage = later(stage, stage_of(planner, clauses.items[i].expr));
  return stage;
}

/* A condition or the ends of a slice have few values. So if they are known before any draw, an odd stage may
   read them, and hand on only the part of its draw that they select. */
static int later_if_many(int selected, int selector) {
  return selected % 2 == 1 && selector == 0 ? selected : later(selected, selector);
}

static int stage_of(const Planner *planner, const IrExpr *expr) {
  if (!expr) return CONSTANT;
  if (expr->op == IR_INDEX && expr->operand_count == 2 && expr->operands[1]->op == IR_RANGE)
    return later_if_many(stage_of(planner, expr->operands[0]), stage_of(planner, expr->operands[1]));
  if (is_slot(expr)) return planner->slots.items[expr->index].stage;
  int stage = expr->reads & IR_READS_STATE ? 0 : CONSTANT;
  if (!(expr->reads & IR_READS_FRAME)) return stage;
  for (size_t i = 0; i < expr->operand_count; i++) stage = later(stage, stage_of(planner, expr->operands[i]));
  return later(stage, stage_of_clauses(planner, expr->clauses));
}

/* ---- New nodes ---- */

static IrExpr *new_node(Planner *planner, IrExpr node) {
  node.operands = arena_copy(&planner->plan.arena, node.operands, node.operand_count, sizeof(IrExpr *));
  return arena_copy(&planner->plan.arena, &node, 1, sizeof node);
}

static IrExpr *new_operation(Planner *planner, IrOp op, IrExpr **operands, uint32_t count) {
  uint8_t reads = 0;
  for (size_t i = 0; i < count; i++) reads |= operands[i]->reads;
  return new_node(planner, (IrExpr){op, .operand_count = count, .reads = reads, .operands = operands,
                                    .span = operands[count - 1]->span});
}

static IrExpr *new_zero(Planner *planner, Span span) {
  return new_node(planner, (IrExpr){IR_INTEGER, .span = span});
}

static IrExpr *new_state(Planner *planner, uint32_t index) {
  return new_node(planner, (IrExpr){IR_STATE, index, .reads = IR_READS_STATE, .span = planner->model->span});
}

/* ---- Slots, and who reads them ---- */

static IrExpr *rewrite(Planner *planner, IrExpr *expr, int stage);

static void add_bind(Planner *planner, uint32_t slot, IrExpr *expr) {
  int stage = planner->slots.items[slot].stage;
  const Guard *guard = planner->guard;
  planner->guard = NULL;
  IrStep bind = {.clause = {IR_CLAUSE_BIND, slot, .expr = rewrite(planner, expr, stage)}, .span = expr->span};
  planner->guard = guard;
  ARRAY_PUSH(&planner->plan.stages.items[stage].lines, bind);
}

static uint32_t add_slot(Planner *planner, IrExpr *expr, int stage) {
  uint32_t slot = (uint32_t)planner->slots.count;
  ARRAY_PUSH(&planner->slots, {.stage = stage});
  add_bind(planner, slot, expr);
  return slot;
}

/* A slot that holds the expression's value from its stage on. */
static uint32_t slot_of(Planner *planner, IrExpr *expr) {
  if (expr->op == IR_STATE) {
    uint32_t *slot = &planner->state_slots[expr->index];
    return *slot != NO_SLOT ? *slot : (*slot = add_slot(planner, expr, 0));
  }
  if (!is_slot(expr)) return add_slot(planner, expr, stage_of(planner, expr));
  PlannedSlot *slot = &planner->slots.items[expr->index];
  if (slot->awaits_demand) {
    slot->awaits_demand = false;
    add_bind(planner, expr->index, slot->stage ? (IrExpr *)expr->definition : expr);
  }
  return expr->index;
}

static void note_reader(Planner *planner, uint32_t slot, int stage) {
  planner->slots.items[slot].readers |= (uint64_t)1 << stage;
}

static void note_reads(Planner *planner, IrExpr *expr, int stage, bool in_frame);

/* A model's `def` reads the state behind its caller's back. */
static void note_hidden_reads(Planner *planner, const IrFunction *function, int stage) {
  if (!(function->reads & IR_READS_STATE) || planner->entered[function->index]) return;
  planner->entered[function->index] = true;
  for (size_t i = 0; function->defaults && i < function->parameter_count; i++)
    note_reads(planner, function->defaults[i], stage, false);
  note_reads(planner, function->body.expr, stage, false);
}

/* For an expression that the stage runs as it is written. Unless it is `in_frame`, its slots are a `def`'s.
 */
static void note_reads(Planner *planner, IrExpr *expr, int stage, bool in_frame) {
  if (!expr) return;
  bool is_variable = is_slot(expr) ? in_frame : expr->op == IR_STATE || expr->op == IR_MODEL_LET;
  int own = is_variable || expr->op == IR_STUCK ? stage_of(planner, expr) : CONSTANT;
  if (own != CONSTANT && own != INNER) note_reader(planner, slot_of(planner, expr), stage);
  if (expr->op == IR_CALL) note_hidden_reads(planner, expr->function, stage);
  for (size_t i = 0; i < expr->clauses.count; i++)
    note_reads(planner, expr->clauses.items[i].expr, stage, in_frame);
  for (size_t i = 0; i < expr->operand_count; i++) note_reads(planner, expr->operands[i], stage, in_frame);
}

/* Starts a search. A `let` that it meets may start another, for another stage, and so each has its own marks.
 */
static void keep_as_written(Planner *planner, IrExpr *expr, int stage) {
  bool *outer = planner->entered;
  planner->entered = memory_zeroed(planner->sample->machine->program->function_count + 1, sizeof(bool));
  if (stage) note_reads(planner, expr, stage, true);
  free(planner->entered);
  planner->entered = outer;
}

/* ---- Regrouping: in `stock - demand + q`, only stock + q matters ---- */

/* Whether something of this stage is known before the latest draw that `stage` knows. */
static bool is_earlier(int own, int stage) {
  return own < stage - 1 + stage % 2;
}

typedef struct Addend {
  IrExpr *expr;
  IrOp op;
  int stage;
} Addend;

typedef ARRAY(Addend) Addends;

static bool is_sum(const IrExpr *expr) {
  return expr->op == IR_ADD || expr->op == IR_SUBTRACT;
}

static IrOp sign_of_right(const IrExpr *sum, IrOp op) {
  return sum->op == op ? IR_ADD : IR_SUBTRACT;
}

static void find_addends(const Planner *planner, IrExpr *expr, IrOp op, int stage, Addends *addends) {
  int own = stage_of(planner, expr);
  if (is_sum(expr) && own >= stage) {
    find_addends(planner, expr->operands[0], op, stage, addends);
    find_addends(planner, expr->operands[1], sign_of_right(expr, op), stage, addends);
  } else {
    ARRAY_PUSH(addends, {expr, op, own});
  }
}

/* Whether the sample shows that this is a sum of numbers, and not of lists or sets. It has no value for a
   `let`, which may have a slot that it lacks. */
static bool seems_numeric(const Planner *planner, const IrExpr *expr) {
  if (expr->op == IR_REDUCE) return seems_numeric(planner, expr->operands[0]);
  if (is_sum(expr))
    return seems_numeric(planner, expr->operands[0]) || seems_numeric(planner, expr->operands[1]);
  if (stage_of(planner, expr) > 0) return false;
  if (expr->op == IR_LAZY) return !is_sum(expr->definition) && seems_numeric(planner, expr->definition);
  if (expr->op == IR_INDEX && (expr->operands[0]->op == IR_LAZY || expr->operands[1]->op == IR_LAZY))
    return false;
  return expr->op == IR_INDEX ? value_is_number(evaluate_peek_indexed(planner->sample, expr))
                              : value_is_number(evaluate_peek(planner->sample, expr));
}

/* The sum with its earlier addends first, if two of them stood apart. It starts from 0, to which no list, set
   or text can be added, so the order cannot matter. */
static IrExpr *regroup_sum(Planner *planner, IrExpr *sum, int stage) {
  if (planner->sums++ >= MOST_SUMS) return sum;
  Addends addends = {0};
  find_addends(planner, sum, IR_ADD, stage, &addends);
  size_t early = 0;
  ARRAY_EACH (addend, &addends) early += addend->stage != CONSTANT && is_earlier(addend->stage, stage);
  if (early > 1 && seems_numeric(planner, sum)) {
    sum = new_zero(planner, sum->span);
    for (int own = CONSTANT; own <= INNER; own++)
      ARRAY_EACH (addend, &addends)
        if (addend->stage == own)
          sum = new_operation(planner, addend->op, (IrExpr *[]){sum, addend->expr}, 2);
  }
  ARRAY_FREE(&addends);
  return sum;
}

/* How many of the first operands are earlier; 0 unless they are several, and not all. */
static uint32_t count_earlier(const Planner *planner, const IrExpr *expr, int stage) {
  uint32_t count = 0;
  while (count < expr->operand_count && is_earlier(stage_of(planner, expr->operands[count]), stage)) count++;
  return count > 1 && count < expr->operand_count ? count : 0;
}

static IrExpr *with_operands(Planner *planner, const IrExpr *expr, IrExpr **operands, uint32_t count) {
  IrExpr node = *expr;
  node.operands = operands;
  node.operand_count = count;
  return new_node(planner, node);
}

/* max(a, b, c) becomes max(max(a, b), c). */
static IrExpr *regroup_extreme(Planner *planner, IrExpr *expr, int stage) {
  uint32_t count = count_earlier(planner, expr, stage);
  if (!count) return expr;
  IrExpr *outer = with_operands(planner, expr, expr->operands + count - 1, expr->operand_count - count + 1);
  outer->operands[0] = with_operands(planner, expr, expr->operands, count);
  return outer;
}

static bool is_list(const IrExpr *expr) {
  if (expr->op == IR_LAZY) expr = expr->definition;
  if (expr->op == IR_ADD) return is_list(expr->operands[1]);
  if (expr->op == IR_IF) return expr->operands[1]->op == IR_LIST && expr->operands[2]->op == IR_LIST;
  return expr->op == IR_LIST || (expr->op == IR_LOOP && expr->reducer == IR_REDUCE_LIST);
}

/* The definition of a `let` that this stage would compute. */
static const IrExpr *look_through(const Planner *planner, const IrExpr *expr, int stage) {
  return expr->op == IR_LAZY && stage_of(planner, expr) == stage ? expr->definition : expr;
}

/* sort(xs + ys) becomes sort(sort([] + xs) + sort([] + ys)), where [] makes sure of a list. */
static IrExpr *sort_halves(Planner *planner, IrExpr *expr, const IrExpr *sum, int stage) {
  IrExpr *empty = new_node(planner, (IrExpr){IR_LIST, .span = expr->span}),
         *halves[] = {sum->operands[0], sum->operands[1]};
  /* With xs known early, xs + (ys + zs) and (ys + zs) + xs become (xs + ys) + zs. */
  for (size_t i = 0; i < COUNT_OF(halves); i++) {
    const IrExpr *late = look_through(planner, halves[i], stage);
    if (late->op != IR_ADD || !is_list(late) || !is_earlier(stage_of(planner, halves[!i]), stage)) continue;
    halves[0] = new_operation(planner, IR_ADD, (IrExpr *[]){halves[!i], late->operands[0]}, 2);
    halves[1] = late->operands[1];
    break;
  }
  for (size_t i = 0; i < COUNT_OF(halves); i++) {
    IrExpr *half = halves[i];
    int own = stage_of(planner, half);
    if (own == CONSTANT || (own >= stage && half->op != IR_LIST)) continue;
    if (!is_list(half)) half = new_operation(planner, IR_ADD, (IrExpr *[]){empty, half}, 2);
    halves[i] = new_operation(planner, IR_BUILTIN, &half, 1);
    halves[i]->builtin = BUILTIN_SORT;
  }
  IrExpr *joined = new_operation(planner, IR_ADD, halves, 2);
  return with_operands(planner, expr, &joined, 1);
}

/* sort([a, b, c]) becomes sort(sort([a, b]) + [c]). */
static IrExpr *regroup_sort(Planner *planner, IrExpr *expr, int stage) {
  const IrExpr *list = look_through(planner, expr->operands[0], stage);
  if (list->op == IR_ADD && (is_list(list->operands[0]) || is_list(list->operands[1])))
    return sort_halves(planner, expr, list, stage);
  uint32_t count = list->op == IR_LIST ? count_earlier(planner, list, stage) : 0;
  if (!count) return expr;
  IrExpr *first = with_operands(planner, list, list->operands, count);
  IrExpr *halves[] = {with_operands(planner, expr, &first, 1),
                      with_operands(planner, list, list->operands + count, list->operand_count - count)};
  IrExpr *joined = new_operation(planner, IR_ADD, halves, 2);
  return with_operands(planner, expr, &joined, 1);
}

static IrExpr *regroup(Planner *planner, IrExpr *expr, int stage) {
  if (is_sum(expr)) return regroup_sum(planner, expr, stage);
  if (expr->op == IR_BUILTIN && expr->builtin == BUILTIN_SORT) return regroup_sort(planner, expr, stage);
  bool is_extreme =
      expr->op == IR_REDUCE && (expr->reducer == IR_REDUCE_MIN || expr->reducer == IR_REDUCE_MAX);
  return is_extreme ? regroup_extreme(planner, expr, stage) : expr;
}

/* ---- Expressions ---- */

typedef IrExpr *Rewriter(Planner *planner, IrExpr *expr, int stage);

/* A `let`'s readers and a filter's index point into the clauses, which must then stay as they are. */
static bool may_rewrite(IrClauses clauses) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind == IR_CLAUSE_LET || clauses.items[i].filter) return false;
  return true;
}

static void mark_slots(Planner *planner, IrClauses clauses, int stage) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind != IR_CLAUSE_IF) planner->slots.items[clauses.items[i].slot].stage = stage;
}

static IrExpr *keep(Planner *planner, IrExpr *expr, int stage) {
  keep_as_written(planner, expr, stage);
  return expr;
}

/* Replaces the clauses by a copy that the stage can run, and gives the way to treat what they govern. Their
   slots stay INNER until the caller marks them CONSTANT. */
static Rewriter *open_clauses(Planner *planner, IrClauses *clauses, int stage) {
  Rewriter *inner = may_rewrite(*clauses) ? rewrite : keep;
  mark_slots(planner, *clauses, INNER);
  clauses->items = arena_copy(&planner->plan.arena, clauses->items, clauses->count, sizeof(IrClause));
  for (size_t i = 0; i < clauses->count; i++)
    clauses->items[i].expr = inner(planner, clauses->items[i].expr, stage);
  return inner;
}

/* The stage runs the operation itself, on operands that `inner` gives, apart from the first. */
static IrExpr *rewrite_operands(Planner *planner, IrExpr *expr, int stage, Rewriter *inner) {
  if (!expr->operand_count || !may_rewrite(expr->clauses)) return keep(planner, expr, stage);
  IrExpr *copy = new_node(planner, *expr);
  copy->reads |= IR_READS_FRAME;
  open_clauses(planner, &copy->clauses, stage);
  Guard guard = {.outer = planner->guard, .depth = planner->guard ? planner->guard->depth + 1 : 0};
  for (size_t i = 0; i < copy->operand_count; i++) {
    guard.condition = copy->operands[0];
    guard.truth = i == 1 && expr->op != IR_OR;
    if (i && (expr->op == IR_IF || expr->op == IR_AND || expr->op == IR_OR) && is_slot(guard.condition))
      planner->guard = &guard;
    copy->operands[i] = (i ? inner : rewrite)(planner, expr->operands[i], stage);
  }
  planner->guard = guard.outer;
  mark_slots(planner, copy->clauses, CONSTANT);
  if (expr->op == IR_CALL) keep_as_written(planner, &(IrExpr){IR_CALL, .function = expr->function}, stage);
  return copy;
}

/* The expression, or false where its own stage knows that it will not be read. So it tells fewer branches
   apart, and does not fail there. */
static IrExpr *blank_if_unread(Planner *planner, IrExpr *expr, int own) {
  IrExpr *blank = new_node(planner, (IrExpr){IR_BOOL, .span = expr->span});
  for (const Guard *guard = planner->guard; guard && guard->depth < MOST_GUARDS; guard = guard->outer) {
    IrExpr *operands[] = {guard->condition, guard->truth ? expr : blank, guard->truth ? blank : expr};
    if (later_if_many(own, stage_of(planner, guard->condition)) == own)
      expr = new_operation(planner, IR_IF, operands, COUNT_OF(operands));
  }
  return expr;
}

/* The expression as the stage runs it: what an earlier one can compute is read from a slot. */
static IrExpr *rewrite(Planner *planner, IrExpr *expr, int stage) {
  int own = stage_of(planner, expr);
  if (own == CONSTANT || !stage || (own == INNER && is_slot(expr))) return expr;
  if (!is_slot(expr) && (own >= stage || expr->op == IR_RANGE))
    return rewrite_operands(planner, regroup(planner, expr, stage), stage, rewrite);
  IrExpr *blanked = own < stage ? blank_if_unread(planner, expr, own) : expr;
  uint32_t slot = blanked == expr ? slot_of(planner, expr) : add_slot(planner, blanked, own);
  note_reader(planner, slot, stage);
  return new_node(planner, (IrExpr){IR_LOCAL, slot, .reads = IR_READS_FRAME, .span = expr->span});
}

/* What is drawn from may be long, and is built only when the values that it is made of are new. */
static IrExpr *rewrite_collection(Planner *planner, IrExpr *expr, int stage) {
  if (stage_of(planner, expr) == CONSTANT) return expr;
  return rewrite_operands(planner, expr, stage, expr->op == IR_IF ? rewrite_collection : rewrite);
}

/* ---- Amounts ---- */

/* The factors, divisors and conditions (IR_IF) around a term, from the innermost outwards. */
typedef struct Scaling {
  IrOp op;
  IrExpr *by;
  const struct Scaling *outer;
} Scaling;

static void add_terms(Planner *planner, IrExpr *expr, IrOp sign, const Scaling *scaling);

static size_t count_conditions(const Scaling *scaling) {
  return scaling ? (scaling->op == IR_IF) + count_conditions(scaling->outer) : 0;
}

static bool split_terms(Planner *planner, const IrExpr *expr, IrOp sign, const Scaling *scaling) {
  IrExpr **operands = expr->operands;
  bool is_product = expr->op == IR_MULTIPLY;
  if (is_sum(expr)) {
    add_terms(planner, operands[0], sign, scaling);
    add_terms(planner, operands[1], sign_of_right(expr, sign), scaling);
  } else if (expr->op == IR_NEGATE) {
    add_terms(planner, operands[0], sign == IR_ADD ? IR_SUBTRACT : IR_ADD, scaling);
  } else if (expr->op == IR_LAZY && split_terms(planner, expr->definition, sign, scaling)) {
    planner->slots.items[expr->index].is_split |= !count_conditions(scaling);
  } else if (expr->op == IR_IF && stage_of(planner, operands[0]) <= 0 && count_conditions(scaling) < 2) {
    add_terms(planner, operands[1], sign, &(Scaling){IR_IF, operands[0], scaling});
    add_terms(planner, operands[2], sign,
              &(Scaling){IR_IF, new_operation(planner, IR_NOT, operands, 1), scaling});
  } else if ((is_product || expr->op == IR_DIVIDE) && stage_of(planner, operands[1]) <= 0) {
    add_terms(planner, operands[0], sign, &(Scaling){expr->op, operands[1], scaling});
  } else if (is_product && stage_of(planner, operands[0]) <= 0) {
    add_terms(planner, operands[1], sign, &(Scaling){IR_MULTIPLY, operands[0], scaling});
  } else {
    return false;
  }
  return true;
}

/* `sign` is IR_ADD for a cost. */
static void add_terms(Planner *planner, IrExpr *expr, IrOp sign, const Scaling *scaling) {
  if (stage_of(planner, expr) > 0 && planner->splits++ < MOST_TERMS * planner->plan.stages.count &&
      split_terms(planner, expr, sign, scaling))
    return;
  for (; scaling; scaling = scaling->outer)
    expr =
        scaling->op == IR_IF
            ? new_operation(planner, IR_IF, (IrExpr *[]){scaling->by, expr, new_zero(planner, expr->span)}, 3)
            : new_operation(planner, scaling->op, (IrExpr *[]){expr, scaling->by}, 2);
  int stage = unless_constant(stage_of(planner, expr));
  IrStep term = {sign == IR_ADD ? IR_STEP_COST : IR_STEP_REWARD, .expr = rewrite(planner, expr, stage),
                 .span = expr->span};
  ARRAY_PUSH(&planner->plan.stages.items[stage].lines, term);
}

static bool has_only_conditions(IrClauses clauses) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind != IR_CLAUSE_IF) return false;
  return true;
}

static void plan_amount(Planner *planner, const IrStep *step) {
  IrExpr *expr = step->expr;
  if (has_only_conditions(step->clauses)) {
    for (size_t i = step->clauses.count; i--;)
      expr = new_operation(planner, IR_IF,
                           (IrExpr *[]){step->clauses.items[i].expr, expr, new_zero(planner, expr->span)}, 3);
    add_terms(planner, expr, step->kind == IR_STEP_COST ? IR_ADD : IR_SUBTRACT, NULL);
    return;
  }
  int stage = unless_constant(later(stage_of(planner, expr), stage_of_clauses(planner, step->clauses)));
  IrStep line = *step;
  line.expr = open_clauses(planner, &line.clauses, stage)(planner, expr, stage);
  ARRAY_PUSH(&planner->plan.stages.items[stage].lines, line);
}

/* ---- The ending ---- */

static void plan_ending(Planner *planner, IrStep step) {
  Arena *arena = &planner->plan.arena;
  int stage = (int)planner->plan.stages.count;
  Rewriter *prepare = open_clauses(planner, &step.clauses, stage);
  step.expr = prepare(planner, step.expr, stage);
  step.assignments = arena_copy(arena, step.assignments, step.assignment_count, sizeof(IrAssignment));
  for (size_t at = 0; at < step.assignment_count; at++) {
    IrAssignment *set = &step.assignments[at];
    set->value = prepare(planner, set->value, stage);
    set->indices = arena_copy(arena, set->indices, set->index_count, sizeof(IrExpr *));
    for (size_t i = 0; i < set->index_count; i++) set->indices[i] = prepare(planner, set->indices[i], stage);
  }
  ARRAY_PUSH(&planner->plan.ending, step);
}

/* `old` with 0 in the element that is set, if that is known before any draw. Adding 0 to the index makes sure
   that it is a number, as in the sample. */
static IrExpr *blank_element(Planner *planner, IrExpr *old, const IrAssignment *set) {
  IrExpr *index = set->indices[0], *zero = new_zero(planner, set->span);
  if (set->index_count > 1 || stage_of(planner, index) > 0 || !seems_numeric(planner, index) ||
      value_kind(planner->sample->scope->state[set->state]) == VALUE_TEXT)
    return old;
  IrExpr *operands[] = {old, new_operation(planner, IR_ADD, (IrExpr *[]){zero, index}, 2), zero};
  IrExpr *blanked = new_operation(planner, IR_BUILTIN, operands, COUNT_OF(operands));
  blanked->builtin = BUILTIN_REPLACE;
  return blanked;
}

/* The next state depends on what is not sure to be replaced of a variable's old value. */
static void keep_old_value(Planner *planner, const IrDecision *decision, uint32_t state) {
  IrExpr *old = new_state(planner, state);
  bool is_replaced = false, is_indexed = false;
  size_t blanks = 0;
  for (const IrStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
    is_replaced |= step->kind == IR_STEP_BECOME || step->kind == IR_STEP_FINISH;
    for (size_t i = 0; i < step->assignment_count; i++) {
      const IrAssignment *set = &step->assignments[i];
      if (set->state != state) continue;
      is_indexed |= set->index_count > 0;
      is_replaced |= !set->index_count && !step->clauses.count;
      if (set->index_count && !step->clauses.count && blanks++ < MOST_TERMS)
        old = blank_element(planner, old, set);
    }
  }
  if (!is_replaced || is_indexed)
    note_reader(planner, slot_of(planner, old), (int)planner->plan.stages.count);
}

/* ---- The whole ---- */

static void plan_clause(Planner *planner, const IrClause *clause, bool is_given) {
  if (clause->kind == IR_CLAUSE_IF) return;
  int stage = is_given ? 0 : unless_constant(stage_of(planner, clause->expr));
  planner->slots.items[clause->slot] = (PlannedSlot){stage, .awaits_demand = clause->kind == IR_CLAUSE_LET};
  if (is_given)
    ARRAY_PUSH(&planner->plan.given, clause->slot);
  else if (clause->kind == IR_CLAUSE_BIND)
    add_bind(planner, clause->slot, clause->expr);
}

static void plan_draw(Planner *planner, IrStep draw, int stage) {
  planner->slots.items[draw.clause.slot].stage = stage;
  mark_slots(planner, draw.clauses, stage);
  draw.clause.expr = rewrite_collection(planner, draw.clause.expr, stage);
  draw.expr = rewrite(planner, draw.expr, stage);
  planner->plan.stages.items[stage].draw = draw;
}

static void plan_steps(Planner *planner, const UnfoldedDecision *lines, uint32_t written_slots) {
  const IrDecision *decision = &lines->decision;
  int draws = 0;
  for (const IrStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
    if (step->kind == IR_STEP_CLAUSE)
      plan_clause(planner, &step->clause, !draws && step->clause.slot < written_slots);
    else if (step_is_draw(step))
      plan_draw(planner, *step, 2 * ++draws - 1);
    else if (step->kind != IR_STEP_COST && step->kind != IR_STEP_REWARD)
      plan_ending(planner, *step);
    else if (draws)
      plan_amount(planner, step);
  }
  for (uint32_t state = 0; state < planner->model->state_count; state++)
    keep_old_value(planner, decision, state);
  for (size_t i = 0; i < lines->required_count; i++)
    if (!planner->slots.items[lines->required[i]->index].is_split) slot_of(planner, lines->required[i]);
}

static void find_live_slots(const Planner *planner, int last, DrawStage *stage) {
  int first = last && last % 2 == 0 ? last - 1 : last;
  uint64_t own = (uint64_t)1 << first | (uint64_t)1 << last;
  for (uint32_t i = 0; i < planner->slots.count; i++) {
    PlannedSlot slot = planner->slots.items[i];
    if (slot.stage < first && slot.readers & own) ARRAY_PUSH(&stage->live, i);
    if (slot.stage >= first && slot.stage <= last && slot.readers >> last > 1) ARRAY_PUSH(&stage->outputs, i);
  }
  stage->input_count = stage->live.count;
  for (uint32_t i = 0; i < planner->slots.count; i++) {
    PlannedSlot slot = planner->slots.items[i];
    if (slot.stage < first && slot.readers >> last > 1 && !(slot.readers & own)) ARRAY_PUSH(&stage->live, i);
  }
}

DrawPlan draw_plan_new(const IrDecision *decision, Frame *sample, bool may_unfold) {
  Planner planner = {.sample = sample, .model = sample->scope->model};
  size_t draws = 0;
  for (size_t i = 0; i < decision->step_count; i++) draws += step_is_draw(&decision->steps[i]);
  if (draws > MOST_DRAWS) return planner.plan;
  while (planner.plan.stages.count <= 2 * draws) ARRAY_PUSH(&planner.plan.stages, {0});
  UnfoldedDecision lines = {.decision = *decision};
  planner.plan.is_unfolded = may_unfold && draws_unfold(decision, sample, &planner.plan.arena, &lines);
  while (planner.slots.count < lines.decision.slot_count) ARRAY_PUSH(&planner.slots, {.stage = CONSTANT});
  planner.state_slots = memory_new(planner.model->state_count + 1, sizeof(uint32_t));
  for (size_t i = 0; i <= planner.model->state_count; i++) planner.state_slots[i] = NO_SLOT;
  plan_steps(&planner, &lines, decision->slot_count);
  for (size_t i = 0; i <= 2 * draws; i++) find_live_slots(&planner, (int)i, &planner.plan.stages.items[i]);
  planner.plan.slot_count = (uint32_t)planner.slots.count;
  free(planner.state_slots);
  ARRAY_FREE(&planner.slots);
  return planner.plan;
}

void draw_plan_free(DrawPlan *plan) {
  ARRAY_EACH (stage, &plan->stages) {
    ARRAY_FREE(&stage->lines);
    ARRAY_FREE(&stage->live);
    ARRAY_FREE(&stage->outputs);
  }
  ARRAY_FREE(&plan->stages);
  ARRAY_FREE(&plan->ending);
  ARRAY_FREE(&plan->given);
  arena_free(&plan->arena);
}
