#include "runtime/eval/ball_frame.h"
#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/handlers.h"

enum { MOST_DEPTH = 1 << 17, MOST_CHAINED = 1 << 14 };

/* The error to aim for in a `value`, as a share of the last place. */
static const double AIM = 1e-5;
/* A number that is multiplied by this before it is rounded needs more digits than a ball has. */
static const double TOO_FINE = 5e13;

static Ball (*const FUNCTIONS[BUILTIN_COUNT])(Ball) = {
    [BUILTIN_ABS] = ball_abs, [BUILTIN_SQRT] = ball_sqrt, [BUILTIN_LN] = ball_ln,
    [BUILTIN_EXP] = ball_exp, [BUILTIN_SIN] = ball_sin,   [BUILTIN_COS] = ball_cos,
    [BUILTIN_TAN] = ball_tan, [BUILTIN_ATAN] = ball_atan};

static Ball keep(BallFrame *frame, uint32_t slot, Ball ball) {
  if (!ball_is_known(ball)) return ball;
  frame->balls |= bit_of(slot);
  return frame->slots[slot].ball = ball;
}

static bool settle(BallSite *site, bool is_decided) {
  if (is_decided)
    site_earn(site);
  else if (site->credit >= 0)
    site->credit -= PENALTY;
  return is_decided;
}

/* ---- Handing over to the evaluator ---- */

static Value evaluate_any(Frame *frame, const IrExpr *expr) {
  return evaluate(frame, expr);
}

Value evaluate_again(Frame *frame, const IrExpr *expr) {
  return repeat(frame, expr, evaluate_any);
}

static Ball by_evaluator_or(BallFrame *frame, const IrExpr *expr, Enclosure *other) {
  return enclosure_split((Enclosure){evaluate(frame->exact, expr), true}, other);
}

static NEVER_INLINE Ball again_by_evaluator(BallFrame *frame, const IrExpr *expr) {
  return take(evaluate_again(frame->exact, expr));
}

static Ball by_table(BallFrame *frame, const IrExpr *expr) {
  return take(enclose_any(frame, expr).value);
}

bool is_whole(const Frame *frame, const IrExpr *expr) {
  if (expr->op == IR_LOCAL && expr->definition && expr->definition->op == IR_RANGE)
    return expr->definition->operand_count == 2 && expr->definition->operands[0]->op == IR_INTEGER;
  if (expr->op == IR_FLOOR_DIVIDE || expr->op == IR_MODULO) return true;
  if (expr->op < IR_NEGATE) return value_is_small(evaluate_peek(frame, expr));
  if (expr->op == IR_LOOP && expr->reducer <= IR_REDUCE_SUM && expr->operand_count == 1 &&
      expr->clauses.count == 1)
    return expr->clauses.items->expr->op == IR_RANGE && is_whole(frame, expr->operands[0]);
  if (expr->op == IR_POWER)
    return expr->operands[1]->op == IR_INTEGER && expr->operands[1]->integer == 2 &&
           is_whole(frame, expr->operands[0]);
  bool keeps_whole =
      expr->op == IR_BUILTIN ? expr->builtin == BUILTIN_ABS : expr->op <= IR_IF && expr->op != IR_DIVIDE;
  for (uint32_t i = 0; keeps_whole && i < expr->operand_count; i++)
    keeps_whole = is_whole(frame, expr->operands[i]);
  return keeps_whole;
}

/* For a step on known balls, such as the root of what may be 0. */
static ALWAYS_INLINE Ball or_exactly(BallFrame *frame, const IrExpr *expr, Ball result) {
  return LIKELY(ball_is_known(result)) ? result : again_by_evaluator(frame, expr);
}

/* ---- Calls and variables ---- */

/* A number is passed as a ball once it has been seen to be a fraction, and a table at once. A memo needs
   exact arguments, so a recursion that hands a table on goes without one, in a single chain of calls. */
static bool bind_argument(BallFrame *callee, uint32_t slot) {
  BallFrame *caller = callee->caller;
  const IrExpr *argument = callee->call->operands[slot];
  Value *place = &callee->exact->slots[slot];
  if ((*place = value_retain(evaluate_peek(caller->exact, argument))).bits) return true;
  Machine *machine = caller->exact->machine;
  BallSite *site = site_of(machine, argument);
  bool is_recursive = callee->call->function->recursive, may_enclose = !is_recursive && bit_of(slot);
  if (may_enclose && !site->credit && (!site->is_plain || caller->loops))
    site->is_plain = !reads_table(caller->exact, argument, true);
  if ((may_enclose || (caller->may_chain && bit_of(slot))) && site->credit >= 0 &&
      may_be_table(machine, argument) && (is_recursive || !site->credit)) {
    if (!hold_in_slot(callee, slot, enclose_any(caller, argument))) return false;
    if (may_enclose && (callee->balls & bit_of(slot) || is_fractional(*place))) site_earn(site);
    return true;
  }
  if (may_enclose && site->credit >= site->is_plain) {
    if (ball_is_known(keep(callee, slot, enclose(caller, argument)))) {
      if (!ball_is_exact(callee->slots[slot].ball)) site_earn(site);
      return true;
    }
    site->credit = -PENALTY;
  }
  if (machine->error) return false;
  *place = evaluate(caller->exact, argument);
  if (may_enclose && is_fractional(*place)) site_earn(site);
  return !value_is_none(*place);
}

static Ball enclose_body(void *context) {
  BallFrame *callee = context;
  const IrExpr *body = callee->call->function->body.expr;
  return callee->other ? enclosure_split(enclose_any(callee, body), callee->other) : enclose(callee, body);
}

/* The error lacks its notes on the calls and constants that it came through, so the site starts again. */
static Ball leave(Machine *machine, Ball result) {
  if (UNLIKELY(!ball_is_known(result))) machine->enclosing.lacks_notes = machine->error;
  return result;
}

Ball enclose_call_or(BallFrame *frame, const IrExpr *expr, Enclosure *other) {
  const IrFunction *function = expr->function;
  Machine *machine = frame->exact->machine;
  /* Deeper recursion is most likely endless, and the evaluator will say so. */
  if (machine_stack_is_low(machine) || machine->limits.recursion > MOST_DEPTH) return BALL_UNKNOWN;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (!expr->operands[i]) return by_evaluator_or(frame, expr, other);
  size_t slot_count = function->body.slot_count;
  FRAME_OPEN(exact, machine, function->model ? frame->exact->scope : NULL, slot_count);
  BallSlot slots[slot_count + 1];
  BallFrame callee = {&exact,
                      slots,
                      .caller = frame,
                      .call = expr,
                      .other = other,
                      .aim = frame->aim,
                      .may_chain = function->recursive && machine->limits.recursion < MOST_CHAINED};
  exact.enclosing = &callee;
  bool going = true;
  for (uint32_t i = 0; going && i < expr->operand_count; i++) going = bind_argument(&callee, i);
  Ball result = BALL_UNKNOWN;
  if (going && machine_spend(machine, expr->span, 1)) {
    bool is_chained = function->recursive && callee.balls | callee.tables;
    if (is_chained) frame->may_chain = false;
    machine->limits.recursion += is_chained;
    result = leave(machine, function->recursive && !is_chained
                                ? call_enclose_memoised(&exact, expr, enclose_body, &callee, other)
                                : enclose_body(&callee));
    machine->limits.recursion -= is_chained;
  }
  forget_slots(&callee, callee.tables);
  frame_close(&exact, slot_count);
  return result;
}

static Ball enclose_call(BallFrame *frame, const IrExpr *expr) {
  return enclose_call_or(frame, expr, NULL);
}

static bool is_value(const IrExpr *expr) {
  return expr->op == IR_BUILTIN && expr->builtin == BUILTIN_VALUE;
}

/* An exact answer also goes to `place`, unless that is NULL. */
static Ball enclose_value(BallFrame *frame, const IrExpr *expr, Value *place) {
  Machine *machine = frame->exact->machine;
  if (machine->limits.speculative) return by_evaluator(frame, expr); /* which refuses questions */
  Value arguments[expr->operand_count + 1];
  if (!evaluate_each(frame->exact, expr->operands, expr->operand_count, arguments)) return BALL_UNKNOWN;
  Leeway leeway = {.aim = frame->aim};
  Call call = {machine, BUILTIN_VALUE, arguments, expr->operand_count, expr->span, expr, &leeway};
  Value answer = machine->questions.ask(machine->questions.context, &call);
  value_release_all(arguments, expr->operand_count);
  if (place && leeway.error == 0) value_replace(place, value_retain(answer));
  Ball ball = take(answer);
  return leeway.error > 0 ? ball_rounded(ball.middle, ball.radius + leeway.error) : ball;
}

Ball enclose_definition(BallFrame *frame, const IrExpr *definition, Value *place) {
  if (is_value(definition)) return enclose_value(frame, definition, place);
  Ball ball = enclose(frame, definition);
  if (ball_is_exact(ball)) value_replace(place, value_of_number(ball_middle(ball)));
  return ball;
}

/* Whether a ball of it can spare any work. */
static bool is_arithmetic(const IrExpr *expr) {
  return (expr->op >= IR_NEGATE && expr->op <= IR_POWER) || expr->op == IR_CALL || expr->op == IR_IF ||
         expr->op >= IR_BLOCK || is_value(expr) || (expr->op == IR_BUILTIN && FUNCTIONS[expr->builtin]);
}

/* Such as `i / 10 - 0.5`, which takes less room than a ball. */
static bool is_short(const Frame *frame, const IrExpr *expr) {
  if (expr->op < IR_ADD || expr->op > IR_DIVIDE) return expr->op == IR_LITERAL || is_whole(frame, expr);
  return is_short(frame, expr->operands[0]) && is_short(frame, expr->operands[1]);
}

bool is_worth_a_ball(const Frame *frame, const IrExpr *expr) {
  bool folds = expr->op < IR_LOOP || (expr->reducer >= IR_REDUCE_SUM && expr->reducer <= IR_REDUCE_MAX);
  return is_arithmetic(expr) && expr->op != IR_NOT && folds && !is_short(frame, expr);
}

/* One that has not been needed exactly so far. A `param` always is, since reports show those that were read.
 */
Ball enclose_constant_or(BallFrame *frame, const IrExpr *expr, Enclosure *other) {
  Machine *machine = frame->exact->machine;
  const IrVariable *constant = machine->program->constants[expr->index];
  Value *place = &machine->cache.constants[expr->index], *table = &machine->enclosing.tables[expr->index];
  if (table->bits) return enclosure_split((Enclosure){value_retain(*table), false}, other);
  Ball *known = &machine->enclosing.constants[expr->index];
  if (!ball_is_exact(*known)) return *known; /* unknown while it is being worked out, and if it is no ball */
  if (constant->is_param || constant->domain) return by_evaluator_or(frame, expr, other);
  const IrExpr *definition = constant->value.expr;
  bool is_any = may_be_table(machine, definition) && (other || !is_arithmetic(definition));
  /* A table that a model's lines read is wanted exactly in any case, for its amounts or its kernel. */
  if (is_any ? machine->limits.open_tasks > 0 : !is_arithmetic(definition))
    return by_evaluator_or(frame, expr, other);
  *known = BALL_UNKNOWN;
  if (machine_stack_is_low(machine)) return BALL_UNKNOWN;
  size_t slot_count = constant->value.slot_count;
  FRAME_OPEN(exact, machine, NULL, slot_count);
  BallSlot slots[slot_count + 1];
  BallFrame own = {&exact, slots, .aim = frame->aim};
  exact.enclosing = &own;
  Enclosure whole = {0};
  *known = is_any || other ? enclosure_split(enclose_any(&own, definition), &whole)
                           : enclose_definition(&own, definition, place);
  frame_close(&exact, slot_count);
  if (!whole.value.bits) return leave(machine, *known);
  value_replace(whole.is_exact ? place : table, value_retain(whole.value));
  *known = (Ball){0}; /* if the table is dropped for want of memory, the exact value would take even more */
  return enclosure_split(whole, other);
}

static Ball enclose_constant(BallFrame *frame, const IrExpr *expr) {
  return enclose_constant_or(frame, expr, NULL);
}

static Ball enclose_slot(BallFrame *frame, const IrExpr *expr) {
  if (frame->balls & bit_of(expr->index)) return frame->slots[expr->index].ball;
  if (expr->op == IR_LOCAL || !bit_of(expr->index) || frame->tables & bit_of(expr->index) ||
      !is_arithmetic(expr->definition) || machine_stack_is_low(frame->exact->machine))
    return by_table(frame, expr);
  return keep(frame, expr->index,
              enclose_definition(frame, expr->definition, &frame->exact->slots[expr->index]));
}

static Ball enclose_builtin(BallFrame *frame, const IrExpr *expr) {
  if (is_value(expr)) return enclose_value(frame, expr, NULL);
  if (!FUNCTIONS[expr->builtin]) return by_table(frame, expr);
  Ball x = enclose(frame, expr->operands[0]);
  return ball_is_known(x) ? or_exactly(frame, expr, FUNCTIONS[expr->builtin](x)) : x;
}

/* ---- Expressions ---- */

static ALWAYS_INLINE Ball apply(BallFrame *frame, const IrExpr *expr, Ball (*operation)(Ball, Ball)) {
  Ball a = enclose(frame, expr->operands[0]);
  if (UNLIKELY(!ball_is_known(a))) return a;
  Ball b = enclose(frame, expr->operands[1]);
  return LIKELY(ball_is_known(b)) ? or_exactly(frame, expr, operation(a, b)) : b;
}

static Ball enclose_add(BallFrame *frame, const IrExpr *expr) {
  return apply(frame, expr, ball_add);
}

static Ball enclose_subtract(BallFrame *frame, const IrExpr *expr) {
  return apply(frame, expr, ball_subtract);
}

static Ball enclose_multiply(BallFrame *frame, const IrExpr *expr) {
  return apply(frame, expr, ball_multiply);
}

static Ball enclose_divide(BallFrame *frame, const IrExpr *expr) {
  return apply(frame, expr, ball_divide);
}

static Ball enclose_power(BallFrame *frame, const IrExpr *expr) {
  return apply(frame, expr, ball_power);
}

static Ball enclose_negate(BallFrame *frame, const IrExpr *expr) {
  return ball_negate(enclose(frame, expr->operands[0]));
}

static Ball enclose_literal(BallFrame *frame, const IrExpr *expr) {
  return ball_of_value(frame->exact->machine->cache.literals[expr->index]);
}

/* Coordinates are so common that they go without the evaluator. */
static Ball enclose_index(BallFrame *frame, const IrExpr *expr) {
  Value whole = evaluate_peek(frame->exact, expr->operands[0]),
        index = evaluate_peek(frame->exact, expr->operands[1]);
  if (!whole.bits && expr->operands[0]->op == IR_LOCAL && frame->tables & bit_of(expr->operands[0]->index))
    whole = frame->slots[expr->operands[0]->index].table;
  bool is_plain = expr->operand_count == 2 && value_is_small(index) &&
                  (value_is_stored_as(whole, VALUE_TUPLE) || value_is_stored_as(whole, VALUE_LIST)) &&
                  (uint64_t)value_small(index) - 1 < value_compound(whole)->count;
  return is_plain ? ball_of_value(value_compound(whole)->items[value_small(index) - 1])
                  : by_table(frame, expr);
}

Encloser *const ENCLOSERS[IR_OP_COUNT] = {
    [IR_LITERAL] = enclose_literal,
    [IR_CONSTANT] = enclose_constant,
    [IR_LOCAL] = enclose_slot,
    [IR_LAZY] = enclose_slot,
    [IR_NEGATE] = enclose_negate,
    [IR_ADD] = enclose_add,
    [IR_SUBTRACT] = enclose_subtract,
    [IR_MULTIPLY] = enclose_multiply,
    [IR_DIVIDE] = enclose_divide,
    [IR_POWER] = enclose_power,
    [IR_IF] = enclose_if,
    [IR_INDEX] = enclose_index,
    [IR_UNPACK] = by_table,
    [IR_CALL] = enclose_call,
    [IR_BUILTIN] = enclose_builtin,
    [IR_BLOCK] = enclose_block,
    [IR_LOOP] = enclose_reduction,
    [IR_REDUCE] = enclose_reduction,
};

/* ---- Sites ---- */

/* Roughly, the product of the constant factors that can be seen at a glance, as in `value(p) * 10^30`. */
static double factor_in(const Machine *machine, const IrExpr *expr, unsigned depth) {
  if (expr->op == IR_INTEGER) return fabs((double)expr->integer);
  if (expr->op == IR_LITERAL) return fabs(ball_of_value(machine->cache.literals[expr->index]).middle);
  if (!depth--) return 1;
  if (expr->op == IR_CONSTANT && machine->program->constants[expr->index]->value.expr)
    return factor_in(machine, machine->program->constants[expr->index]->value.expr, depth);
  if (expr->op != IR_MULTIPLY && expr->op != IR_POWER) return 1;
  double a = factor_in(machine, expr->operands[0], depth), b = factor_in(machine, expr->operands[1], depth);
  return expr->op == IR_POWER ? pow(a, b) : a * b;
}

/* The error that a `value` in the site should have; 0 if the site wants more digits than a double has. */
static double aim_of(const Frame *frame, const IrExpr *expr) {
  enum { DEPTH = 3 };
  if (expr->op != IR_BUILTIN) return BALL_USUAL_AIM;
  double scale = fmax(1, factor_in(frame->machine, expr->operands[0], DEPTH));
  if (expr->builtin == BUILTIN_DECIMAL) {
    Value places = evaluate_peek(frame, expr->operands[1]);
    scale *= pow(10, value_is_small(places) ? (double)value_small(places)
                                            : factor_in(frame->machine, expr->operands[1], DEPTH));
  }
  return scale < TOO_FINE ? fmin(AIM / scale, BALL_USUAL_AIM) : 0;
}

static Value to_decimal(BallFrame *frame, const IrExpr *expr) {
  Ball x = enclose(frame, expr->operands[0]);
  if (!ball_is_known(x)) return VALUE_NONE;
  Ball places = by_evaluator(frame, expr->operands[1]), scale = ball_power((Ball){10, 0}, places);
  Ball digits = ball_round(ball_multiply(x, scale));
  if (!ball_is_exact(scale) || !(fabs(digits.middle) < BALL_WHOLE)) return VALUE_NONE;
  Value arguments[] = {value_of_number(number_of_ratio((int64_t)digits.middle, (int64_t)scale.middle)),
                       value_of_number(ball_middle(places))};
  Value text = builtin_decimal(&(Call){frame->exact->machine, BUILTIN_DECIMAL, arguments, COUNT_OF(arguments),
                                       .span = expr->span, .expr = expr});
  value_release(arguments[0]);
  return text;
}

static Value to_integer(BallFrame *frame, const IrExpr *expr) {
  Ball x = enclose(frame, expr->operands[0]);
  x = expr->builtin == BUILTIN_FLOOR  ? ball_floor(x)
      : expr->builtin == BUILTIN_CEIL ? ball_ceil(x)
                                      : ball_round(x);
  return ball_is_known(x) ? value_of_number(ball_middle(x)) : VALUE_NONE;
}

static Value answer(BallFrame *frame, const IrExpr *expr, Handler exactly) {
  if (expr->op == IR_LOOP)
    return expr->reducer == IR_REDUCE_COUNT ? enclose_count(frame, expr, exactly)
                                            : enclose_argument(frame, expr);
  if (expr->op <= IR_GREATER_EQUAL) return enclose_comparison(frame, expr);
  if (expr->op != IR_BUILTIN || is_shape(expr->builtin)) return enclose_shape(frame, expr);
  return expr->builtin == BUILTIN_DECIMAL ? to_decimal(frame, expr) : to_integer(frame, expr);
}

/* A site within another shares its frame, and so its tables. */
static NEVER_INLINE Value try_balls(Frame *frame, const IrExpr *expr, double aim, Handler exactly) {
  BallSlot slots[MOST_BALLS];
  BallFrame fresh = {.exact = frame, .slots = slots}, *outer = frame->enclosing;
  BallFrame *site = frame->enclosing = outer ? outer : &fresh;
  uint64_t before = site->balls | site->own;
  double outer_aim = site->aim;
  site->aim = aim;
  frame->machine->enclosing.open_sites++;
  Value result = answer(site, expr, exactly);
  frame->machine->enclosing.open_sites--;
  site->aim = outer_aim;
  forget_slots(site, ~before);
  frame->enclosing = outer;
  return result;
}

/* Whether the evaluator would give the same error. It might get past a memory limit, by forgetting. */
static bool error_stands(Machine *machine) {
  bool lacks_notes = machine->enclosing.lacks_notes;
  machine->enclosing.lacks_notes = false;
  return machine->error && (!lacks_notes || (machine->budget->overrun && !budget_recover(machine->budget)));
}

/* A site is not tried within itself, or a recursion might fail and start again at every level. */
Value enclose_site(Frame *frame, const IrExpr *expr, Handler exactly) {
  Machine *machine = frame->machine;
  BallSite *site = site_of(machine, expr);
  double aim = site->is_busy ? 0 : aim_of(frame, expr);
  if (aim == 0) return exactly(frame, expr);
  site->is_busy = true;
  Value result = try_balls(frame, expr, aim, exactly);
  if (!settle(site, !value_is_none(result)) && !error_stands(machine)) {
    machine_drop_error(machine);
    result = repeat(frame, expr, exactly);
  }
  site->is_busy = false;
  return result;
}

Value enclose_if_tabled(Frame *frame, const IrExpr *expr, Handler exactly) {
  BallSite *site = site_of(frame->machine, expr);
  bool is_new = !site->is_plain,
       has_slots = frame->enclosing && frame->enclosing->balls | frame->enclosing->tables;
  site->is_plain = true;
  if (site->credit < 0 || !(is_new || has_slots) || !reads_table(frame, expr, is_new))
    return exactly(frame, expr);
  Value result = enclose_site(frame, expr, exactly);
  if (site->credit > 0 && !reads_table(frame, expr, false)) site->credit = 0;
  return result;
}
