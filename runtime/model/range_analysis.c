#include "runtime/model/range_analysis.h"

enum { MOST_WORK = 20000, DEEPEST = 200 };

static ValueInterval never_negative(void) {
  return interval_of_numbers(NUMBER_ZERO, NUMBER_INFINITY);
}

AbstractFrame abstract_frame_new(RangeAnalysis *analysis, uint32_t slot_count) {
  AbstractFrame frame = {
      .analysis = analysis, .slots = memory_new(slot_count, sizeof(ValueInterval)), .slot_count = slot_count};
  for (uint32_t slot = 0; slot < slot_count; slot++) frame.slots[slot] = interval_of_anything();
  return frame;
}

void abstract_frame_free(AbstractFrame *frame) {
  free(frame->slots);
  ARRAY_FREE(&frame->facts);
}

/* ---- Facts ---- */

static const IrCode *code_of_let(const AbstractFrame *frame, const IrExpr *let) {
  return &frame->analysis->model->lets[let->index]->value;
}

/* What a `let` stands for. */
static const IrExpr *resolve(const AbstractFrame *frame, const IrExpr *expr) {
  for (size_t depth = 0; depth < DEEPEST && (expr->op == IR_LAZY || expr->op == IR_MODEL_LET); depth++)
    expr = expr->op == IR_LAZY ? expr->definition : code_of_let(frame, expr)->expr;
  return expr;
}

/* Facts about the state alone hold in the frame of a model's `let` too. */
static void share_facts(const AbstractFrame *from, size_t first, AbstractFrame *to) {
  for (size_t i = first; i < from->facts.count; i++) {
    Inequality fact = from->facts.items[i];
    if (!((fact.greater->reads | fact.lesser->reads) & IR_READS_FRAME)) ARRAY_PUSH(&to->facts, fact);
  }
}

static AbstractFrame frame_of_let(const AbstractFrame *outer, const IrExpr *let) {
  AbstractFrame frame = abstract_frame_new(outer->analysis, code_of_let(outer, let)->slot_count);
  share_facts(outer, 0, &frame);
  return frame;
}

static ValueInterval of_let(const AbstractFrame *outer, const IrExpr *let,
                            ValueInterval (*look)(AbstractFrame *, const IrExpr *)) {
  AbstractFrame frame = frame_of_let(outer, let);
  ValueInterval interval = look(&frame, code_of_let(outer, let)->expr);
  abstract_frame_free(&frame);
  return interval;
}

/* Whether two expressions of one frame surely have the same value. */
static bool same(const AbstractFrame *frame, const IrExpr *a, const IrExpr *b) {
  a = resolve(frame, a);
  b = resolve(frame, b);
  if (a == b) return true;
  if (++frame->analysis->work > MOST_WORK) return false;
  if (a->op != b->op || a->index != b->index || a->operand_count != b->operand_count) return false;
  if (a->op == IR_INTEGER || a->op == IR_BOOL) return a->integer == b->integer;
  bool is_variable = a->op == IR_LITERAL || (a->op >= IR_CONSTANT && a->op <= IR_LOCAL);
  if (!is_variable && (a->op < IR_NEGATE || a->op > IR_POWER) && a->op != IR_INDEX) return false;
  for (uint32_t i = 0; i < a->operand_count; i++)
    if (!same(frame, a->operands[i], b->operands[i])) return false;
  return true;
}

static void add_fact(AbstractFrame *frame, const IrExpr *greater, Relation relation, const IrExpr *lesser) {
  Inequality fact = {relation, resolve(frame, greater), resolve(frame, lesser), analyse(frame, greater),
                     analyse(frame, lesser)};
  /* Lists and sets are ordered in other ways. */
  if (fact.of_greater.is_number || fact.of_lesser.is_number) ARRAY_PUSH(&frame->facts, fact);
}

static void assume(AbstractFrame *frame, const IrExpr *condition, bool holds);

static void assume_let(AbstractFrame *outer, const IrExpr *let, bool holds) {
  AbstractFrame frame = frame_of_let(outer, let);
  size_t shared = frame.facts.count;
  assume(&frame, code_of_let(outer, let)->expr, holds);
  share_facts(&frame, shared, outer);
  abstract_frame_free(&frame);
}

static void assume(AbstractFrame *frame, const IrExpr *condition, bool holds) {
  if (++frame->analysis->work > MOST_WORK) return;
  IrExpr *const *operands = condition->operands;
  Relation order =
      holds == (condition->op == IR_LESS || condition->op == IR_GREATER) ? RELATION_ABOVE : RELATION_AT_LEAST;
  switch (condition->op) {
  case IR_LAZY: assume(frame, condition->definition, holds); break;
  case IR_MODEL_LET: assume_let(frame, condition, holds); break;
  case IR_NOT: assume(frame, operands[0], !holds); break;
  case IR_AND:
  case IR_OR:
    for (uint32_t i = 0; holds == (condition->op == IR_AND) && i < condition->operand_count; i++)
      assume(frame, operands[i], holds);
    break;
  case IR_BLOCK:
    for (uint32_t i = 0; i < condition->clauses.count; i++)
      analyse_clause(frame, &condition->clauses.items[i]);
    assume(frame, operands[0], holds);
    break;
  case IR_LESS:
  case IR_LESS_EQUAL: add_fact(frame, operands[holds], order, operands[!holds]); break;
  case IR_GREATER:
  case IR_GREATER_EQUAL: add_fact(frame, operands[!holds], order, operands[holds]); break;
  case IR_EQUAL:
  case IR_NOT_EQUAL:
    if (holds == (condition->op == IR_NOT_EQUAL)) add_fact(frame, operands[0], RELATION_UNEQUAL, operands[1]);
    break;
  default: break;
  }
}

/* An integer that differs from an end of its interval lies at least 1 inside. */
static ValueInterval without(ValueInterval interval, Number number) {
  if (!interval.is_number || !interval.is_integer || !number_is_small(number)) return interval;
  Number above = number_add(number, NUMBER_ONE), below = number_subtract(number, NUMBER_ONE);
  if (number_equal(interval.least, number) && number_is_small(above)) interval.least = above;
  if (number_equal(interval.most, number) && number_is_small(below)) interval.most = below;
  number_release(above);
  number_release(below);
  return interval;
}

/* What a fact says of the one side, given the `other`. */
static ValueInterval narrow_by(ValueInterval interval, Relation relation, bool is_greater,
                               ValueInterval other) {
  if (relation == RELATION_UNEQUAL)
    return other.is_number && number_equal(other.least, other.most) ? without(interval, other.least)
                                                                    : interval;
  interval.is_number = true;
  if (is_greater)
    interval.least = number_greater(interval.least, other.least);
  else
    interval.most = number_lesser(interval.most, other.most);
  return relation == RELATION_ABOVE ? without(interval, is_greater ? other.least : other.most) : interval;
}

static ValueInterval narrow(const AbstractFrame *frame, const IrExpr *expr, ValueInterval interval) {
  for (size_t i = 0; i < frame->facts.count; i++) {
    const Inequality *fact = &frame->facts.items[i];
    if (same(frame, fact->greater, expr))
      interval = narrow_by(interval, fact->relation, true, fact->of_lesser);
    if (same(frame, fact->lesser, expr))
      interval = narrow_by(interval, fact->relation, false, fact->of_greater);
    if (expr->op == IR_SUBTRACT && fact->relation != RELATION_UNEQUAL && !interval_never_negative(interval) &&
        same(frame, fact->greater, expr->operands[0]) && same(frame, fact->lesser, expr->operands[1]))
      interval.least = NUMBER_ZERO;
  }
  return interval;
}

void analyse_clause(AbstractFrame *frame, const IrClause *clause) {
  if (clause->kind == IR_CLAUSE_IF) assume(frame, clause->expr, true);
  if (clause->kind != IR_CLAUSE_FOR && clause->kind != IR_CLAUSE_BIND) return;
  ValueInterval interval = analyse(frame, clause->expr);
  if (clause->kind == IR_CLAUSE_FOR) {
    interval = interval_of_element(&frame->analysis->keep, interval);
    interval.is_number |= clause->expr->op == IR_RANGE;
  }
  frame->slots[clause->slot] = interval;
}

AbstractFrame abstract_frame_of_lines(RangeAnalysis *analysis, const IrStep *steps, uint32_t step_count,
                                      uint32_t slot_count, bool is_decision) {
  AbstractFrame frame = abstract_frame_new(analysis, slot_count);
  analysis->work = 0;
  for (uint32_t i = 0; is_decision && i < analysis->model->terminal_count; i++) {
    const IrTerminal *terminal = &analysis->model->terminals[i];
    AbstractFrame own = abstract_frame_new(analysis, terminal->slot_count);
    assume(&own, terminal->condition, false);
    share_facts(&own, 0, &frame);
    abstract_frame_free(&own);
  }
  analysis->work = 0;
  for (uint32_t i = 0; i < step_count; i++)
    if (steps[i].kind == IR_STEP_CLAUSE) analyse_clause(&frame, &steps[i].clause);
  return frame;
}

ValueInterval analyse_within(AbstractFrame *frame, const IrClauses *clauses, const IrExpr *expr) {
  size_t fact_count = frame->facts.count;
  for (uint32_t i = 0; i < clauses->count; i++) analyse_clause(frame, &clauses->items[i]);
  ValueInterval interval = analyse(frame, expr);
  frame->facts.count = fact_count;
  return interval;
}

/* ---- Expressions ---- */

static bool is_constant(const RangeAnalysis *analysis, const IrExpr *expr) {
  return analysis->is_other_instance ? expr->op <= IR_CONSTANT : !(expr->reads & ~IR_READS_PARAM);
}

/* An error here may lie where play never comes, so it is left for the solver to meet. */
static ValueInterval of_constant(AbstractFrame *frame, const IrExpr *expr) {
  RangeAnalysis *analysis = frame->analysis;
  Value value = instance_evaluate(analysis->machine, analysis->instance, expr, frame->slot_count);
  if (!value_is_none(value)) return interval_of_value(&analysis->keep, value);
  machine_drop_error(analysis->machine);
  return interval_of_anything();
}

static ValueInterval of_branch(AbstractFrame *frame, const IrExpr *expr, bool holds) {
  size_t fact_count = frame->facts.count;
  assume(frame, expr->operands[0], holds);
  ValueInterval interval = analyse(frame, expr->operands[holds ? 1 : 2]);
  frame->facts.count = fact_count;
  return interval;
}

static ValueInterval of_choice(AbstractFrame *frame, const IrExpr *expr) {
  if (is_constant(frame->analysis, expr->operands[0])) {
    Value decided = analyse(frame, expr->operands[0]).candidates;
    if (value_is_none(decided)) return interval_of_anything();
    return analyse(frame, expr->operands[value_is_true(value_compound(decided)->items[0]) ? 1 : 2]);
  }
  ValueInterval first = of_branch(frame, expr, true);
  return interval_hull(first, of_branch(frame, expr, false));
}

/* A recursive call is taken to be never negative. That is sound by induction, if the body then turns out to
   be so for any arguments. */
static ValueInterval of_call(AbstractFrame *frame, const IrExpr *expr) {
  const IrFunction *function = expr->function;
  for (const AbstractFrame *open = frame; open; open = open->caller)
    if (open->function == function) return interval_any_shape(never_negative());
  AbstractFrame callee = abstract_frame_new(frame->analysis, function->body.slot_count);
  callee.function = function;
  callee.caller = frame;
  for (uint32_t i = 0; !function->recursive && i < function->parameter_count; i++)
    callee.slots[i] =
        expr->operands[i] ? analyse(frame, expr->operands[i]) : analyse(&callee, function->defaults[i]);
  ValueInterval interval = analyse(&callee, function->body.expr);
  abstract_frame_free(&callee);
  if (!function->recursive) return interval;
  return interval_never_negative(interval) ? interval_any_shape(never_negative()) : interval_of_anything();
}

static ValueInterval of_operands(AbstractFrame *frame, const IrExpr *expr, uint32_t count) {
  ValueInterval interval = {.least = NUMBER_ZERO, .most = NUMBER_ZERO};
  for (uint32_t i = 0; i < count; i++) {
    if (!expr->operands[i]) continue;
    ValueInterval operand = analyse(frame, expr->operands[i]);
    interval = i ? interval_hull(interval, operand) : operand;
  }
  return interval_any_shape(interval);
}

static ValueInterval keeping_sign(bool is_never_negative, bool is_number) {
  ValueInterval interval = is_never_negative ? never_negative() : interval_of_anything();
  interval.is_number = is_number;
  return interval;
}

static ValueInterval of_builtin(AbstractFrame *frame, const IrExpr *expr) {
  switch (expr->builtin) {
  case BUILTIN_ABS:
  case BUILTIN_GCD:
  case BUILTIN_FACTORIAL:
  case BUILTIN_SQRT:
  case BUILTIN_EXP:
  case BUILTIN_PI:
  case BUILTIN_LEN:
  case BUILTIN_INDEX:
  case BUILTIN_ERROR: return never_negative();
  case BUILTIN_SIGN:
  case BUILTIN_FLOOR:
  case BUILTIN_CEIL:
  case BUILTIN_ROUND:
  case BUILTIN_BINOMIAL: return keeping_sign(interval_never_negative(of_operands(frame, expr, 1)), true);
  case BUILTIN_LAST:
  case BUILTIN_SORT:
  case BUILTIN_REVERSE:
  case BUILTIN_LIST:
  case BUILTIN_SET:
  case BUILTIN_KEYS:
  case BUILTIN_VALUES:
  case BUILTIN_TRANSPOSE:
  case BUILTIN_PERMUTATIONS:
  case BUILTIN_SUBSETS:
  case BUILTIN_FILL: return of_operands(frame, expr, 1);
  case BUILTIN_ZIP:
  case BUILTIN_INTERSECTION:
  case BUILTIN_REPLACE: return of_operands(frame, expr, expr->operand_count);
  default: return interval_of_anything();
  }
}

static ValueInterval of_reduction(IrReducer reducer, ValueInterval term, bool may_be_empty) {
  term.candidates = VALUE_NONE;
  switch (reducer) {
  case IR_REDUCE_LIST:
  case IR_REDUCE_SET: return interval_any_shape(term);
  case IR_REDUCE_SUM: return interval_repeated(term);
  case IR_REDUCE_PRODUCT:
  case IR_REDUCE_XOR: return keeping_sign(interval_never_negative(term), term.is_number);
  case IR_REDUCE_MIN:
    return may_be_empty ? interval_hull(term, interval_of_numbers(NUMBER_INFINITY, NUMBER_INFINITY)) : term;
  case IR_REDUCE_MAX:
    return may_be_empty
               ? interval_hull(term, interval_of_numbers(NUMBER_MINUS_INFINITY, NUMBER_MINUS_INFINITY))
               : term;
  case IR_REDUCE_FIRST: return term;
  case IR_REDUCE_MEX:
  case IR_REDUCE_COUNT: return never_negative();
  default: return interval_of_anything();
  }
}

static ValueInterval of_loop(AbstractFrame *frame, const IrExpr *expr) {
  ValueInterval term = analyse_within(frame, &expr->clauses, expr->operands[0]);
  if (expr->reducer != IR_REDUCE_MAP) return of_reduction(expr->reducer, term, true);
  return interval_any_shape(interval_hull(term, analyse_within(frame, &expr->clauses, expr->operands[1])));
}

static ValueInterval of_several(AbstractFrame *frame, const IrExpr *expr) {
  ValueInterval all = analyse(frame, expr->operands[0]);
  for (uint32_t i = 1; i < expr->operand_count; i++) {
    ValueInterval next = analyse(frame, expr->operands[i]), either = interval_hull(all, next);
    if (all.is_number || next.is_number) {
      if (expr->reducer == IR_REDUCE_MAX) either.least = number_greater(all.least, next.least);
      if (expr->reducer == IR_REDUCE_MIN) either.most = number_lesser(all.most, next.most);
      either.is_number = true;
    }
    all = either;
  }
  return of_reduction(expr->reducer, all, false);
}

/* Without a step, a range that would run backwards is empty. */
static ValueInterval of_range(AbstractFrame *frame, const IrExpr *expr) {
  if (expr->operand_count > 2) {
    ValueInterval ends = of_operands(frame, expr, 2);
    ends.is_integer &= analyse(frame, expr->operands[2]).is_integer;
    return ends;
  }
  ValueInterval first = analyse(frame, expr->operands[0]);
  Number most = number_greater(first.least, analyse(frame, expr->operands[1]).most);
  return (ValueInterval){.least = first.least, .most = most, .is_integer = first.is_integer};
}

static ValueInterval of_index(AbstractFrame *frame, const IrExpr *expr) {
  ValueInterval interval = analyse(frame, expr->operands[0]);
  for (uint32_t i = 1; i < expr->operand_count; i++)
    interval = interval_of_item(&frame->analysis->keep, interval, analyse(frame, expr->operands[i]));
  return interval;
}

static ValueInterval of_remainder(ValueInterval a, ValueInterval b) {
  ValueInterval remainder = keeping_sign(interval_never_negative(b), a.is_number);
  remainder.is_integer = a.is_integer && b.is_integer;
  return remainder;
}

static ValueInterval of_arithmetic(AbstractFrame *frame, const IrExpr *expr) {
  Values *keep = &frame->analysis->keep;
  ValueInterval a = analyse(frame, expr->operands[0]), b = analyse(frame, expr->operands[1]);
  bool is_even = number_equal(b.least, b.most) && number_is_small(b.least) && number_small(b.least) % 2 == 0;
  switch (expr->op) {
  case IR_ADD: return interval_add(keep, a, b);
  case IR_SUBTRACT: return interval_subtract(keep, a, b);
  case IR_MULTIPLY:
    return same(frame, expr->operands[0], expr->operands[1]) ? never_negative()
                                                             : interval_multiply(keep, a, b);
  case IR_MODULO: return of_remainder(a, b);
  case IR_POWER: return keeping_sign(is_even || interval_never_negative(a), true);
  default: return keeping_sign(interval_never_negative(a) && interval_never_negative(b), a.is_number);
  }
}

static ValueInterval of_state(RangeAnalysis *analysis, uint32_t variable) {
  if (analysis->is_other_instance || variable == analysis->model->state_count) return interval_of_anything();
  ValueInterval declared = interval_of_domain(&analysis->keep, analysis->instance->domains[variable]);
  return analysis->invariant ? interval_meet(declared, analysis->invariant[variable]) : declared;
}

static ValueInterval of_operation(AbstractFrame *frame, const IrExpr *expr) {
  RangeAnalysis *analysis = frame->analysis;
  Values *keep = &analysis->keep;
  if (expr->op >= IR_ADD && expr->op <= IR_POWER) return of_arithmetic(frame, expr);
  switch (expr->op) {
  case IR_STATE: return of_state(analysis, expr->index);
  case IR_MODEL_LET: return of_let(frame, expr, analyse);
  case IR_LOCAL: return frame->slots[expr->index];
  case IR_LAZY: return analyse(frame, expr->definition);
  case IR_NEGATE: return interval_negate(keep, analyse(frame, expr->operands[0]));
  case IR_IF: return of_choice(frame, expr);
  case IR_RANGE: return of_range(frame, expr);
  case IR_LIST:
  case IR_TUPLE:
  case IR_SET:
  case IR_MAP: return of_operands(frame, expr, expr->operand_count);
  case IR_INDEX: return of_index(frame, expr);
  case IR_UNPACK: {
    Number index = number_of_small((int64_t)expr->index + 1);
    return interval_of_item(keep, analyse(frame, expr->operands[0]), interval_of_numbers(index, index));
  }
  case IR_CALL: return of_call(frame, expr);
  case IR_BUILTIN: return of_builtin(frame, expr);
  case IR_BLOCK: return analyse_within(frame, &expr->clauses, expr->operands[0]);
  case IR_LOOP: return of_loop(frame, expr);
  case IR_REDUCE: return of_several(frame, expr);
  default: return interval_of_anything();
  }
}

ValueInterval analyse(AbstractFrame *frame, const IrExpr *expr) {
  RangeAnalysis *analysis = frame->analysis;
  if (++analysis->work > MOST_WORK || analysis->depth == DEEPEST) return interval_of_anything();
  analysis->depth++;
  ValueInterval interval =
      is_constant(analysis, expr) ? of_constant(frame, expr) : narrow(frame, expr, of_operation(frame, expr));
  analysis->depth--;
  return interval;
}

ValueInterval analyse_amount(AbstractFrame *frame, const IrExpr *expr) {
  RangeAnalysis *analysis = frame->analysis;
  ValueInterval interval = analyse(frame, expr);
  if (interval_never_negative(interval) || analysis->work > MOST_WORK) return interval;
  if (expr->op == IR_LAZY) return analyse_amount(frame, expr->definition);
  if (expr->op == IR_MODEL_LET) return of_let(frame, expr, analyse_amount);
  if (expr->op == IR_LOOP && expr->reducer == IR_REDUCE_MAX)
    interval.least = analyse_within(frame, &expr->clauses, expr->operands[0]).least;
  if (expr->op != IR_ADD) return interval;
  ValueInterval first = analyse_amount(frame, expr->operands[0]);
  return interval_add(&analysis->keep, first, analyse_amount(frame, expr->operands[1]));
}
