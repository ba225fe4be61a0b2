#include "runtime/model/draws_unfold.h"

enum { MOST_PASSES = 12, MOST_NODES = 2048 };

/* What a value depends on: the state or the decision's arguments, the variable of a loop that stays, and a
   further bit for each draw. */
typedef uint64_t Sources;
enum { FROM_STATE = 1, FROM_LOOP = 2, FROM_FIRST_DRAW = 4 };

/* What stands for a slot of the written code. A frame has an array of them, zeroed where out of scope. */
typedef struct Substitute {
  IrExpr *expr; /* NULL if the slot stands for itself */
  Sources sources;
  bool is_pending; /* `expr` is that of a `let`, as written: nothing has read it yet */
} Substitute;

typedef ARRAY(IrExpr *) Expressions;

typedef struct Unfolder {
  Arena *arena;
  Frame *sample;
  Substitute *outermost; /* the decision's frame */
  ARRAY(IrStep) steps;
  Expressions required;
  uint32_t slot_count;
  size_t nodes; /* past MOST_NODES, all is thrown away */
  bool has_changed;
} Unfolder;

static IrExpr *unfold(Unfolder *unfolder, IrExpr *expr, Substitute *frame);

static Sources sources_of(const IrExpr *expr, const Substitute *frame) {
  if (!expr) return 0;
  if (expr->op == IR_LOCAL || expr->op == IR_LAZY) return frame[expr->index].sources;
  Sources sources = expr->reads & IR_READS_STATE ? FROM_STATE : 0;
  if (!(expr->reads & IR_READS_FRAME)) return sources;
  for (size_t i = 0; i < expr->operand_count; i++) sources |= sources_of(expr->operands[i], frame);
  for (size_t i = 0; i < expr->clauses.count; i++) sources |= sources_of(expr->clauses.items[i].expr, frame);
  return sources;
}

/* ---- New nodes ---- */

/* It may bind slots that it reads, so IR_READS_FRAME is only a precaution. */
static IrExpr *new_node(Unfolder *unfolder, IrExpr node) {
  node.operands = arena_copy(unfolder->arena, node.operands, node.operand_count, sizeof(IrExpr *));
  if (node.op >= IR_LOCAL) node.reads |= IR_READS_FRAME;
  return arena_copy(unfolder->arena, &node, 1, sizeof node);
}

static IrExpr *new_operation(Unfolder *unfolder, IrOp op, IrExpr **operands, size_t count) {
  return new_node(unfolder, (IrExpr){op, .operand_count = (uint32_t)count, .operands = operands,
                                     .span = operands[count - 1]->span});
}

static IrExpr *new_integer(Unfolder *unfolder, int64_t integer, Span span) {
  return new_node(unfolder, (IrExpr){IR_INTEGER, .integer = integer, .span = span});
}

static IrExpr *new_slot(Unfolder *unfolder, IrOp op, IrExpr *definition) {
  return new_node(unfolder,
                  (IrExpr){op, unfolder->slot_count++, .definition = definition, .span = definition->span});
}

/* ---- New `let`s ---- */

static IrExpr *add_let(Unfolder *unfolder, IrExpr *expr) {
  IrExpr *let = new_slot(unfolder, IR_LAZY, expr);
  ARRAY_PUSH(&unfolder->steps, {.clause = {IR_CLAUSE_LET, let->index, .expr = expr}, .span = expr->span});
  return let;
}

static bool is_written_out(const IrExpr *expr) {
  return (expr->op == IR_LIST || expr->op == IR_TUPLE) && expr->operand_count <= MOST_PASSES;
}

/* An expression that is cheap to repeat: a leaf, or a list or tuple of such. */
static IrExpr *name(Unfolder *unfolder, IrExpr *expr, bool is_required) {
  if (unfolder->nodes++ > MOST_NODES) return expr;
  if (is_written_out(expr)) {
    IrExpr *copy = new_node(unfolder, *expr);
    for (size_t i = 0; i < copy->operand_count; i++)
      copy->operands[i] = name(unfolder, copy->operands[i], true);
    return copy;
  }
  if (expr->op >= IR_STUCK) expr = add_let(unfolder, expr);
  if (is_required && expr->op == IR_LAZY) ARRAY_PUSH(&unfolder->required, expr);
  if (is_required && (expr->op == IR_CONSTANT || expr->op == IR_MODEL_LET))
    ARRAY_PUSH(&unfolder->required, add_let(unfolder, expr));
  return expr;
}

static Substitute compute_now(Unfolder *unfolder, IrExpr *expr, Substitute *frame) {
  return (Substitute){name(unfolder, unfold(unfolder, expr, frame), true), sources_of(expr, frame), false};
}

static bool is_binding(const IrClause *clause) {
  return clause->kind == IR_CLAUSE_LET || clause->kind == IR_CLAUSE_BIND;
}

static void bind(Unfolder *unfolder, const IrClause *clause, Substitute *frame) {
  frame[clause->slot] = clause->kind == IR_CLAUSE_LET
                            ? (Substitute){clause->expr, sources_of(clause->expr, frame), true}
                            : compute_now(unfolder, clause->expr, frame);
}

static IrExpr *read_slot(Unfolder *unfolder, IrExpr *expr, Substitute *frame) {
  Substitute *slot = &frame[expr->index];
  if (slot->is_pending) slot->expr = name(unfolder, unfold(unfolder, slot->expr, frame), false);
  slot->is_pending = false;
  return slot->expr ? slot->expr : expr;
}

/* ---- What stays as it is, in new slots ---- */

static void set_slots(IrClauses clauses, Substitute *frame, Sources sources) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].kind != IR_CLAUSE_IF)
      frame[clauses.items[i].slot] = (Substitute){.sources = sources};
}

static IrClauses copy_clauses(Unfolder *unfolder, IrClauses clauses, Substitute *frame) {
  clauses.items = arena_copy(unfolder->arena, clauses.items, clauses.count, sizeof(IrClause));
  for (size_t i = 0; i < clauses.count; i++) {
    IrClause *clause = &clauses.items[i];
    clause->filter = NULL; /* it points into the written code */
    clause->expr = unfold(unfolder, clause->expr, frame);
    if (clause->kind == IR_CLAUSE_IF) continue;
    IrExpr *slot = new_slot(unfolder, clause->kind == IR_CLAUSE_LET ? IR_LAZY : IR_LOCAL, clause->expr);
    frame[clause->slot] = (Substitute){slot, FROM_LOOP, false};
    clause->slot = slot->index;
  }
  return clauses;
}

static IrExpr *copy_node(Unfolder *unfolder, const IrExpr *expr, Substitute *frame) {
  IrExpr *copy = new_node(unfolder, *expr);
  copy->clauses = copy_clauses(unfolder, expr->clauses, frame);
  for (size_t i = 0; i < copy->operand_count; i++)
    copy->operands[i] = unfold(unfolder, expr->operands[i], frame);
  return copy;
}

/* ---- Loops ---- */

static bool needs_no_frame(const IrExpr *expr) {
  for (size_t i = 0; i < expr->operand_count; i++)
    if (expr->operands[i] && !needs_no_frame(expr->operands[i])) return false;
  return expr->op != IR_LOCAL && expr->op != IR_LAZY && !expr->clauses.count;
}

/* An end of a range, as in the sample. A state variable by itself is sure to change. */
static bool find_end(Unfolder *unfolder, IrExpr *end, int64_t *integer) {
  if (!needs_no_frame(end) || end->op == IR_STATE) return false;
  Value value = evaluate(unfolder->sample, end);
  machine_drop_error(unfolder->sample->machine);
  *integer = value_is_small(value) ? value_small(value) : INT64_MAX;
  value_release(value);
  return *integer > INT32_MIN && *integer < INT32_MAX;
}

/* Where they differ, `not` of a number fails. */
static void require_equal(Unfolder *unfolder, IrExpr *expr, IrExpr *expected) {
  if (expr->op < IR_STATE) return;
  IrExpr *zero = new_integer(unfolder, 0, expr->span);
  IrExpr *operands[] = {new_operation(unfolder, IR_EQUAL, (IrExpr *[]){expr, expected}, 2), zero,
                        new_operation(unfolder, IR_NOT, &zero, 1)};
  name(unfolder, new_operation(unfolder, IR_IF, operands, COUNT_OF(operands)), true);
}

/* The elements of a `for` as a list of several, or NULL. */
static IrExpr *find_elements(Unfolder *unfolder, const IrClause *clause, Substitute *frame) {
  IrOp op = clause->expr->op;
  if (clause->kind != IR_CLAUSE_FOR || (op != IR_RANGE && op != IR_LIST && op != IR_LOCAL && op != IR_LAZY))
    return NULL;
  IrExpr *all = unfold(unfolder, clause->expr, frame), *elements[MOST_PASSES];
  if (all->op == IR_LIST && is_written_out(all) && all->operand_count > 1) return name(unfolder, all, true);
  int64_t first, last;
  if (all->op != IR_RANGE || all->operand_count != 2 || !find_end(unfolder, all->operands[0], &first) ||
      !find_end(unfolder, all->operands[1], &last) || last <= first || last - first >= MOST_PASSES)
    return NULL;
  require_equal(unfolder, all->operands[0], new_integer(unfolder, first, all->span));
  require_equal(unfolder, all->operands[1], new_integer(unfolder, last, all->span));
  for (int64_t i = first; i <= last; i++) elements[i - first] = new_integer(unfolder, i, all->span);
  return new_operation(unfolder, IR_LIST, elements, (size_t)(last - first + 1));
}

static bool adds_up(IrReducer reducer) {
  return reducer == IR_REDUCE_LIST || reducer == IR_REDUCE_SUM || reducer == IR_REDUCE_COUNT;
}

static bool may_unroll(const IrExpr *loop) {
  for (size_t i = 1; i < loop->clauses.count; i++) {
    const IrClause *clause = &loop->clauses.items[i];
    if (!is_binding(clause) && (clause->kind != IR_CLAUSE_IF || !adds_up(loop->reducer))) return false;
  }
  return adds_up(loop->reducer) || loop->reducer == IR_REDUCE_MIN || loop->reducer == IR_REDUCE_MAX;
}

/* A sum with one term for each element, also for a list: [a] + (if c then [b] else []). An element's
   condition may be NULL. */
static IrExpr *add_up(Unfolder *unfolder, const IrExpr *list, IrExpr **conditions, IrReducer reducer) {
  IrExpr *zero =
      new_node(unfolder, (IrExpr){reducer == IR_REDUCE_LIST ? IR_LIST : IR_INTEGER, .span = list->span});
  IrExpr *one = new_integer(unfolder, 1, list->span), *sum = zero;
  for (size_t i = 0; i < list->operand_count; i++) {
    IrExpr *term = list->operands[i];
    if (reducer == IR_REDUCE_LIST) term = new_operation(unfolder, IR_LIST, &term, 1);
    if (reducer == IR_REDUCE_COUNT) term = new_operation(unfolder, IR_IF, (IrExpr *[]){term, one, zero}, 3);
    if (conditions[i]) term = new_operation(unfolder, IR_IF, (IrExpr *[]){conditions[i], term, zero}, 3);
    sum = new_operation(unfolder, IR_ADD, (IrExpr *[]){sum, term}, 2);
  }
  return sum;
}

static bool indexes_several_draws(const IrExpr *expr, const Substitute *frame) {
  return expr->op == IR_INDEX && expr->operand_count == 2 &&
         __builtin_popcountll(sources_of(expr->operands[0], frame) / FROM_FIRST_DRAW) > 1;
}

/* The length of a written-out list of draws that the slot indexes somewhere in the expression, or 0. */
static uint32_t count_places(const IrExpr *expr, uint32_t slot, const Substitute *frame) {
  if (!expr) return 0;
  if (indexes_several_draws(expr, frame) && expr->operands[1]->op == IR_LOCAL &&
      expr->operands[1]->index == slot) {
    const IrExpr *list = expr->operands[0];
    if (list->op == IR_LOCAL || list->op == IR_LAZY) list = frame[list->index].expr;
    if (list && is_written_out(list)) return list->operand_count;
  }
  uint32_t count = 0;
  for (size_t i = 0; !count && i < expr->operand_count; i++)
    count = count_places(expr->operands[i], slot, frame);
  return count;
}

/* The list [1, ..., count], and for each the condition that it is among the chosen. They must ascend. */
static IrExpr *choose_places(Unfolder *unfolder, IrExpr *chosen, uint32_t count, IrExpr **conditions) {
  IrExpr *places[MOST_PASSES];
  chosen = new_operation(unfolder, IR_BUILTIN, &chosen, 1);
  chosen->builtin = BUILTIN_LIST;
  chosen = name(unfolder, chosen, false);
  for (uint32_t i = 0; i < count; i++) {
    places[i] = new_integer(unfolder, i + 1, chosen->span);
    conditions[i] = new_operation(unfolder, IR_IN, (IrExpr *[]){places[i], chosen}, 2);
  }
  IrExpr *list = new_operation(unfolder, IR_LIST, places, count);
  require_equal(unfolder, chosen, add_up(unfolder, list, conditions, IR_REDUCE_LIST));
  return list;
}

/* As find_elements(). A loop over some places of a list of draws goes over them all, with conditions. A range
   up to a `len` is more likely to have them all. */
static IrExpr *find_passes(Unfolder *unfolder, const IrExpr *loop, Substitute *frame, IrExpr **conditions) {
  const IrClause *first = loop->clauses.items;
  IrExpr *all = first->expr;
  uint32_t count =
      first->kind == IR_CLAUSE_FOR && adds_up(loop->reducer) && sources_of(all, frame) == FROM_STATE
          ? count_places(loop->operands[0], first->slot, frame)
          : 0;
  IrExpr *list = !count || (all->op == IR_RANGE && all->operands[1]->op == IR_BUILTIN)
                     ? find_elements(unfolder, first, frame)
                     : NULL;
  return list || !count ? list : choose_places(unfolder, unfold(unfolder, all, frame), count, conditions);
}

/* Binds a name, or adds to the condition of a pass. */
static void unfold_clause(Unfolder *unfolder, const IrClause *clause, Substitute *frame, IrExpr **condition) {
  if (is_binding(clause)) {
    bind(unfolder, clause, frame);
    return;
  }
  IrExpr *test = unfold(unfolder, clause->expr, frame);
  *condition = *condition ? new_operation(unfolder, IR_AND, (IrExpr *[]){*condition, test}, 2) : test;
}

/* NULL if the loop must stay. */
static IrExpr *unroll_loop(Unfolder *unfolder, const IrExpr *loop, Substitute *frame) {
  const IrClause *clauses = loop->clauses.items;
  IrExpr *conditions[MOST_PASSES] = {0};
  IrExpr *list = may_unroll(loop) ? find_passes(unfolder, loop, frame, conditions) : NULL;
  if (!list) return NULL;
  for (size_t pass = 0; pass < list->operand_count; pass++) {
    frame[clauses->slot] = (Substitute){list->operands[pass], sources_of(clauses->expr, frame), false};
    for (size_t i = 1; i < loop->clauses.count; i++)
      unfold_clause(unfolder, &clauses[i], frame, &conditions[pass]);
    list->operands[pass] = unfold(unfolder, loop->operands[0], frame);
  }
  if (loop->reducer == IR_REDUCE_LIST && !*conditions) return list;
  if (adds_up(loop->reducer)) return add_up(unfolder, list, conditions, loop->reducer);
  list->op = IR_REDUCE;
  list->reducer = loop->reducer;
  return list;
}

/* NULL unless it is like [a, b, c][1..n]. */
static IrExpr *unroll_slice(Unfolder *unfolder, const IrExpr *slice) {
  IrExpr *list = slice->operands[0], *range = slice->operands[1], *conditions[MOST_PASSES];
  if (list->op != IR_LIST || !list->operand_count || !is_written_out(list) || range->op != IR_RANGE ||
      range->operand_count != 2)
    return NULL;
  choose_places(unfolder, range, list->operand_count, conditions);
  return add_up(unfolder, name(unfolder, list, true), conditions, IR_REDUCE_LIST);
}

/* ---- Expressions ---- */

static IrExpr *inline_call(Unfolder *unfolder, const IrExpr *call, Substitute *frame) {
  const IrFunction *function = call->function;
  Substitute *callee = memory_zeroed(function->body.slot_count + 1, sizeof *callee);
  for (size_t i = 0; i < call->operand_count; i++)
    if (call->operands[i]) callee[i] = compute_now(unfolder, call->operands[i], frame);
  for (size_t i = 0; i < call->operand_count; i++)
    if (!call->operands[i]) callee[i] = compute_now(unfolder, function->defaults[i], callee);
  IrExpr *body = unfold(unfolder, function->body.expr, callee);
  free(callee);
  return body;
}

/* What an index, a pattern or `len` takes from a list or tuple that is written out, or NULL. */
static IrExpr *pick_element(Unfolder *unfolder, const IrExpr *expr) {
  if (expr->op == IR_BUILTIN && expr->builtin == BUILTIN_LEN && is_written_out(expr->operands[0]))
    return new_integer(unfolder, name(unfolder, expr->operands[0], true)->operand_count, expr->span);
  bool is_index = expr->op == IR_INDEX && expr->operand_count == 2 && expr->operands[1]->op == IR_INTEGER;
  if ((!is_index && expr->op != IR_UNPACK) || !is_written_out(expr->operands[0])) return NULL;
  int64_t count = expr->operands[0]->operand_count,
          at = is_index ? expr->operands[1]->integer - 1 : expr->index;
  if (at < 0 || at >= count || (!is_index && expr->integer != count)) return NULL;
  return name(unfolder, expr->operands[0], true)->operands[at];
}

/* NULL if it must stay. */
static IrExpr *open_up(Unfolder *unfolder, const IrExpr *expr, Substitute *frame) {
  if (expr->op == IR_LOOP) return unroll_loop(unfolder, expr, frame);
  if (expr->op == IR_CALL) return expr->function->recursive ? NULL : inline_call(unfolder, expr, frame);
  if (expr->op != IR_BLOCK) return NULL;
  for (size_t i = 0; i < expr->clauses.count; i++) bind(unfolder, &expr->clauses.items[i], frame);
  return unfold(unfolder, expr->operands[0], frame);
}

/* Without its index, such a loop might cost more than all that unfolding saves. */
static bool has_filter(IrClauses clauses) {
  for (size_t i = 0; i < clauses.count; i++)
    if (clauses.items[i].filter) return true;
  return false;
}

static IrExpr *unfold(Unfolder *unfolder, IrExpr *expr, Substitute *frame) {
  if (!expr || unfolder->nodes++ > MOST_NODES) return expr;
  if (expr->op == IR_LOCAL || expr->op == IR_LAZY) return read_slot(unfolder, expr, frame);
  if (expr->op <= IR_STUCK || (frame == unfolder->outermost && !(expr->reads & IR_READS_FRAME))) return expr;
  Sources sources = sources_of(expr, frame);
  bool is_mixed = sources & (sources - 1) && !(sources & FROM_LOOP);
  IrExpr *opened = is_mixed ? open_up(unfolder, expr, frame) : NULL, *copy = NULL;
  if (!opened) {
    if (has_filter(expr->clauses)) unfolder->nodes += MOST_NODES;
    copy = copy_node(unfolder, expr, frame);
    if (!(sources & FROM_LOOP)) opened = pick_element(unfolder, copy);
    if (!opened && is_mixed && indexes_several_draws(expr, frame)) opened = unroll_slice(unfolder, copy);
  }
  set_slots(expr->clauses, frame, 0);
  unfolder->has_changed |= opened != NULL;
  return opened ? opened : copy;
}

/* ---- Lines ---- */

static void copy_effect(Unfolder *unfolder, IrStep step) {
  Substitute *frame = unfolder->outermost;
  if (has_filter(step.clauses)) unfolder->nodes += MOST_NODES;
  step.clauses = copy_clauses(unfolder, step.clauses, frame);
  step.expr = unfold(unfolder, step.expr, frame);
  step.assignments =
      arena_copy(unfolder->arena, step.assignments, step.assignment_count, sizeof(IrAssignment));
  for (size_t at = 0; at < step.assignment_count; at++) {
    IrAssignment *set = &step.assignments[at];
    set->value = unfold(unfolder, set->value, frame);
    set->indices = arena_copy(unfolder->arena, set->indices, set->index_count, sizeof(IrExpr *));
    for (size_t i = 0; i < set->index_count; i++) set->indices[i] = unfold(unfolder, set->indices[i], frame);
  }
  ARRAY_PUSH(&unfolder->steps, step);
}

/* A `next`, `cost` or `reward` line becomes one for each pass through its first clauses. */
static void unfold_effect(Unfolder *unfolder, IrStep step) {
  Substitute *frame = unfolder->outermost;
  const IrClause *first = step.clauses.items;
  IrExpr *list = step.clauses.count ? find_elements(unfolder, first, frame) : NULL;
  if (unfolder->nodes++ > MOST_NODES) return;
  if (!list && (!step.clauses.count || !is_binding(first))) {
    copy_effect(unfolder, step);
    return;
  }
  unfolder->has_changed = true;
  step.clauses.items++;
  step.clauses.count--;
  for (size_t pass = 0; pass < (list ? list->operand_count : 1); pass++) {
    set_slots(step.clauses, frame, 0);
    if (list)
      frame[first->slot] = (Substitute){list->operands[pass], sources_of(first->expr, frame), false};
    else
      bind(unfolder, first, frame);
    unfold_effect(unfolder, step);
  }
}

/* No `let` above the draw can read what is drawn, so in its `with` that counts as a loop's variable. */
static void unfold_draw(Unfolder *unfolder, IrStep draw, Sources source) {
  Substitute *frame = unfolder->outermost;
  draw.clause.expr = unfold(unfolder, draw.clause.expr, frame);
  frame[draw.clause.slot].sources = FROM_LOOP;
  set_slots(draw.clauses, frame, FROM_LOOP);
  draw.expr = unfold(unfolder, draw.expr, frame);
  frame[draw.clause.slot].sources = source;
  set_slots(draw.clauses, frame, source);
  ARRAY_PUSH(&unfolder->steps, draw);
}

static void unfold_steps(Unfolder *unfolder, const IrDecision *decision) {
  unsigned draws = 0;
  for (const IrStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
    bool binds = step->kind == IR_STEP_CLAUSE && step->clause.kind != IR_CLAUSE_IF;
    if (step_is_draw(step)) {
      unfold_draw(unfolder, *step, (Sources)FROM_FIRST_DRAW << draws++);
    } else if (!draws) {
      if (binds) unfolder->outermost[step->clause.slot].sources = FROM_STATE;
      ARRAY_PUSH(&unfolder->steps, *step);
    } else if (binds) {
      bind(unfolder, &step->clause, unfolder->outermost);
    } else {
      unfold_effect(unfolder, *step);
    }
  }
}

bool draws_unfold(const IrDecision *decision, Frame *sample, Arena *arena, UnfoldedDecision *unfolded) {
  Unfolder unfolder = {arena, sample, memory_zeroed(decision->slot_count, sizeof(Substitute)),
                       .slot_count = decision->slot_count};
  unfold_steps(&unfolder, decision);
  bool is_of_use = unfolder.has_changed && unfolder.nodes <= MOST_NODES;
  if (is_of_use) {
    unfolded->decision = *decision;
    unfolded->decision.steps = arena_copy(arena, unfolder.steps.items, unfolder.steps.count, sizeof(IrStep));
    unfolded->decision.step_count = (uint32_t)unfolder.steps.count;
    unfolded->decision.slot_count = unfolder.slot_count;
    unfolded->required =
        arena_copy(arena, unfolder.required.items, unfolder.required.count, sizeof(IrExpr *));
    unfolded->required_count = unfolder.required.count;
  }
  free(unfolder.outermost);
  ARRAY_FREE(&unfolder.steps);
  ARRAY_FREE(&unfolder.required);
  return is_of_use;
}
