#include "runtime/eval/enclose.h"

#include "runtime/eval/builtins/builtins.h"

enum { MOST_BALLS = 64, PENALTY = 16, MOST_DEPTH = 1 << 17 };

/* The error to aim for in a `value`, as a share of the last place. */
static const double AIM = 1e-5;
/* A number that is multiplied by this before it is rounded needs more digits than a ball has. */
static const double TOO_FINE = 5e13;

static Ball (*const FUNCTIONS[BUILTIN_COUNT])(Ball) = {
    [BUILTIN_ABS] = ball_abs, [BUILTIN_SQRT] = ball_sqrt, [BUILTIN_LN] = ball_ln,
    [BUILTIN_EXP] = ball_exp, [BUILTIN_SIN] = ball_sin,   [BUILTIN_COS] = ball_cos,
    [BUILTIN_TAN] = ball_tan, [BUILTIN_ATAN] = ball_atan};

/* A frame, with a ball for some of the slots that have no exact value yet. */
typedef struct BallFrame {
  Frame *exact;
  Ball *balls;
  uint64_t enclosed; /* a bit for each slot that has one */
  uint64_t owed;     /* the arguments among them, which the evaluator could not work out by itself */
  struct BallFrame *caller;
  const IrExpr *call;
  double aim; /* the error that the site can probably bear in a `value` */
} BallFrame;

/* Unknown if the value is no number or is out of range, and after an error. */
typedef Ball Encloser(BallFrame *frame, const IrExpr *expr);
static inline Encloser *encloser_of(IrOp op);

static ALWAYS_INLINE Ball enclose(BallFrame *frame, const IrExpr *expr) {
  stack_mirror_frame();
  Value known = evaluate_peek(frame->exact, expr);
  return known.bits ? ball_of_value(known) : encloser_of(expr->op)(frame, expr);
}

static uint64_t bit_of(uint32_t slot) {
  return slot < MOST_BALLS ? (uint64_t)1 << slot : 0;
}

static Ball keep(BallFrame *frame, uint32_t slot, Ball ball) {
  if (!ball_is_known(ball)) return ball;
  frame->enclosed |= bit_of(slot);
  return frame->balls[slot] = ball;
}

static bool settle(BallSite *site, bool is_decided) {
  if (is_decided)
    site_earn(site);
  else if (site->credit >= 0)
    site->credit -= PENALTY;
  return is_decided;
}

/* ---- Handing over to the evaluator ---- */

/* Marks work that has been done once in balls, so that its questions are not counted twice. */
static Value repeat(Frame *frame, const IrExpr *expr, Handler handler) {
  frame->machine->enclosing.repeats++;
  Value value = handler(frame, expr);
  frame->machine->enclosing.repeats--;
  return value;
}

static Value evaluate_any(Frame *frame, const IrExpr *expr) {
  return evaluate(frame, expr);
}

static bool pay_arguments(BallFrame *frame) {
  if (frame->caller->owed && !pay_arguments(frame->caller)) return false;
  for (; frame->owed; frame->owed &= frame->owed - 1) {
    int slot = __builtin_ctzll(frame->owed);
    frame->exact->slots[slot] = repeat(frame->caller->exact, frame->call->operands[slot], evaluate_any);
    if (value_is_none(frame->exact->slots[slot])) return false;
  }
  return true;
}

/* Lets the evaluator take the expression. False after an error. */
static inline bool make_exact(BallFrame *frame, const IrExpr *expr) {
  return LIKELY(!frame->owed) || !(expr->reads & IR_READS_FRAME) || pay_arguments(frame);
}

static Ball take(Value value) {
  Ball ball = ball_of_value(value);
  value_release(value);
  return ball;
}

static Ball by_evaluator(BallFrame *frame, const IrExpr *expr) {
  return make_exact(frame, expr) ? take(evaluate(frame->exact, expr)) : BALL_UNKNOWN;
}

static NEVER_INLINE Ball again_by_evaluator(BallFrame *frame, const IrExpr *expr) {
  return make_exact(frame, expr) ? take(repeat(frame->exact, expr, evaluate_any)) : BALL_UNKNOWN;
}

/* For a step on known balls, such as the root of what may be 0. */
static ALWAYS_INLINE Ball or_exactly(BallFrame *frame, const IrExpr *expr, Ball result) {
  return LIKELY(ball_is_known(result)) ? result : again_by_evaluator(frame, expr);
}

/* ---- Conditions ---- */

/* VALUE_NONE if the balls do not decide it. */
static Value compare(BallFrame *frame, const IrExpr *expr) {
  Ball a = enclose(frame, expr->operands[0]), b = ball_is_known(a) ? enclose(frame, expr->operands[1]) : a;
  if (!ball_is_known(b)) return VALUE_NONE;
  if (ball_less(a, b)) return value_of_bool(expr->op <= IR_LESS_EQUAL);
  if (ball_less(b, a)) return value_of_bool(expr->op >= IR_GREATER);
  if (!ball_is_exact(a) || !ball_is_exact(b)) return VALUE_NONE;
  return value_of_bool(expr->op == IR_LESS_EQUAL || expr->op == IR_GREATER_EQUAL);
}

static Value condition_of(Frame *frame, const IrExpr *expr) {
  return evaluate_condition(frame, expr);
}

/* VALUE_NONE after an error. */
static Value decide(BallFrame *frame, const IrExpr *expr) {
  Machine *machine = frame->exact->machine;
  if (expr->op < IR_LESS || expr->op > IR_GREATER_EQUAL || site_of(machine, expr)->credit < 0)
    return make_exact(frame, expr) ? evaluate_condition(frame->exact, expr) : VALUE_NONE;
  Value truth = compare(frame, expr);
  if (!value_is_none(truth) || machine->error) return truth;
  site_of(machine, expr)->credit = -PENALTY;
  return make_exact(frame, expr) ? repeat(frame->exact, expr, condition_of) : VALUE_NONE;
}

/* ---- Clauses and loops ---- */

/* As clause_run(). */
static LoopControl run_clause(BallFrame *frame, const IrClause *clause) {
  if (clause->kind == IR_CLAUSE_IF) {
    Value truth = decide(frame, clause->expr);
    return value_is_true(truth) ? LOOP_CONTINUE : truth.bits ? LOOP_BREAK : LOOP_ERROR;
  }
  frame->enclosed &= ~bit_of(clause->slot);
  if (clause->kind == IR_CLAUSE_BIND && !make_exact(frame, clause->expr)) return LOOP_ERROR;
  return clause_run(frame->exact, clause);
}

static Ball enclose_block(BallFrame *frame, const IrExpr *expr) {
  for (size_t i = 0; i < expr->clauses.count; i++)
    if (run_clause(frame, &expr->clauses.items[i]) == LOOP_ERROR) return BALL_UNKNOWN;
  return enclose(frame, expr->operands[0]);
}

typedef struct BallFold {
  IrReducer reducer;
  Ball result;
  BallSum sum;
  /* For argmin, and argmax with its keys negated. `result` is the least key so far. */
  const Value *candidate;
  Value leader; /* owned */
  Ball rival;   /* the least of the other keys, but for exact ones that an exact key has beaten or tied */
} BallFold;

static void offer_key(BallFold *fold, Ball key) {
  bool leads = value_is_none(fold->leader) || key.middle < fold->result.middle;
  if (!leads && ball_is_exact(key) && ball_is_exact(fold->result)) return;
  fold->rival = ball_lesser(fold->rival, leads ? fold->result : key);
  if (!leads) return;
  fold->result = key;
  value_replace(&fold->leader, value_retain(*fold->candidate));
}

static bool fold_in(BallFold *fold, Ball next) {
  if (!ball_is_known(next)) return false;
  switch (fold->reducer) {
  case IR_REDUCE_SUM: ball_sum_add(&fold->sum, next); return ball_is_known(fold->sum.sum);
  case IR_REDUCE_PRODUCT: fold->result = ball_multiply(fold->result, next); break;
  case IR_REDUCE_MIN: fold->result = ball_lesser(fold->result, next); break;
  case IR_REDUCE_ARGMIN: offer_key(fold, next); break;
  case IR_REDUCE_ARGMAX: offer_key(fold, ball_negate(next)); break;
  default: fold->result = ball_greater(fold->result, next);
  }
  return ball_is_known(fold->result);
}

/* Folds the loop's element in for each pass through the clauses from `first` on. */
static bool run_loop(BallFrame *frame, const IrExpr *loop, size_t first, BallFold *fold) {
  const IrClause *clauses = loop->clauses.items;
  for (; first < loop->clauses.count && clauses[first].kind != IR_CLAUSE_FOR; first++) {
    LoopControl control = run_clause(frame, &clauses[first]);
    if (control != LOOP_CONTINUE) return control == LOOP_BREAK;
  }
  if (first == loop->clauses.count) return fold_in(fold, enclose(frame, loop->operands[0]));
  const IrClause *clause = &clauses[first];
  Frame *exact = frame->exact;
  Iterator elements;
  if (!make_exact(frame, clause->filter ? loop : clause->expr) || !clause_iterator(exact, clause, &elements))
    return false;
  bool going = true;
  while (going && elements.remaining) {
    value_replace(&exact->slots[clause->slot], iterator_next(&elements));
    going = machine_spend(exact->machine, clause->expr->span, 1) && run_loop(frame, loop, first + 1, fold);
  }
  iterator_free(&elements);
  return going;
}

static Ball enclose_reduction(BallFrame *frame, const IrExpr *expr) {
  const IrExpr *loop = expr;
  if (expr->op == IR_LOOP && expr->clauses.items->implicit) loop = expr->clauses.items->expr;
  bool is_comprehension = loop->op == IR_LOOP && loop->reducer == IR_REDUCE_LIST;
  if (expr->reducer < IR_REDUCE_SUM || expr->reducer > IR_REDUCE_MAX || (loop != expr && !is_comprehension))
    return by_evaluator(frame, expr);
  double neutral = expr->reducer == IR_REDUCE_MIN ? INFINITY : expr->reducer == IR_REDUCE_MAX ? -INFINITY : 1;
  BallFold fold = {.reducer = expr->reducer, .result = {neutral, 0}};
  bool going = expr->op == IR_REDUCE || run_loop(frame, loop, 0, &fold);
  for (size_t i = 0; going && expr->op == IR_REDUCE && i < expr->operand_count; i++)
    going = fold_in(&fold, enclose(frame, expr->operands[i]));
  return !going ? BALL_UNKNOWN : expr->reducer == IR_REDUCE_SUM ? ball_sum_total(fold.sum) : fold.result;
}

/* ---- Calls and variables ---- */

/* An argument is passed as a ball once it has been seen to be a fraction. A memo needs exact ones. */
static bool bind_argument(BallFrame *callee, uint32_t slot) {
  BallFrame *caller = callee->caller;
  const IrExpr *argument = callee->call->operands[slot];
  Value *place = &callee->exact->slots[slot];
  if ((*place = value_retain(evaluate_peek(caller->exact, argument))).bits) return true;
  Machine *machine = caller->exact->machine;
  BallSite *site = site_of(machine, argument);
  bool may_enclose = !callee->call->function->recursive && bit_of(slot);
  if (may_enclose && site->credit > 0) {
    if (ball_is_known(keep(callee, slot, enclose(caller, argument)))) {
      callee->owed |= bit_of(slot);
      return true;
    }
    site->credit = -PENALTY;
  }
  if (machine->error || !make_exact(caller, argument)) return false;
  *place = evaluate(caller->exact, argument);
  if (may_enclose && is_fractional(*place)) site_earn(site);
  return !value_is_none(*place);
}

static Ball enclose_body(void *context) {
  BallFrame *callee = context;
  return enclose(callee, callee->call->function->body.expr);
}

/* The error lacks its notes on the calls and constants that it came through, so the site starts again. */
static Ball leave(Machine *machine, Ball result) {
  if (UNLIKELY(!ball_is_known(result))) machine->enclosing.lacks_notes = machine->error;
  return result;
}

static Ball enclose_call(BallFrame *frame, const IrExpr *expr) {
  const IrFunction *function = expr->function;
  Machine *machine = frame->exact->machine;
  /* Deeper recursion is most likely endless, and the evaluator will say so. */
  if (machine_stack_is_low(machine) || machine->limits.recursion > MOST_DEPTH) return BALL_UNKNOWN;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (!expr->operands[i]) return by_evaluator(frame, expr);
  size_t slot_count = function->body.slot_count;
  FRAME_OPEN(exact, machine, function->model ? frame->exact->scope : NULL, slot_count);
  Ball balls[slot_count + 1], result = BALL_UNKNOWN;
  BallFrame callee = {.exact = &exact, .balls = balls, .caller = frame, .call = expr, .aim = frame->aim};
  bool going = true;
  for (uint32_t i = 0; going && i < expr->operand_count; i++) going = bind_argument(&callee, i);
  if (going && machine_spend(machine, expr->span, 1))
    result = leave(machine, function->recursive ? call_enclose_memoised(&exact, expr, enclose_body, &callee)
                                                : enclose_body(&callee));
  frame_close(&exact, slot_count);
  return result;
}

static bool is_value(const IrExpr *expr) {
  return expr->op == IR_BUILTIN && expr->builtin == BUILTIN_VALUE;
}

/* An exact answer also goes to `place`, unless that is NULL. */
static Ball enclose_value(BallFrame *frame, const IrExpr *expr, Value *place) {
  Machine *machine = frame->exact->machine;
  if (machine->limits.speculative) return by_evaluator(frame, expr); /* which refuses questions */
  Value arguments[expr->operand_count + 1];
  if (!make_exact(frame, expr) ||
      !evaluate_each(frame->exact, expr->operands, expr->operand_count, arguments))
    return BALL_UNKNOWN;
  Leeway leeway = {.aim = frame->aim};
  Call call = {machine, BUILTIN_VALUE, arguments, expr->operand_count, expr->span, expr, &leeway};
  Value answer = machine->questions.ask(machine->questions.context, &call);
  value_release_all(arguments, expr->operand_count);
  if (place && leeway.error == 0) value_replace(place, value_retain(answer));
  Ball ball = take(answer);
  return leeway.error > 0 ? ball_rounded(ball.middle, ball.radius + leeway.error) : ball;
}

/* Fills the variable's place if its exact value turns up. */
static Ball enclose_definition(BallFrame *frame, const IrExpr *definition, Value *place) {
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

/* One that has not been needed exactly so far. A `param` always is, since reports show those that were read.
 */
static Ball enclose_constant(BallFrame *frame, const IrExpr *expr) {
  Machine *machine = frame->exact->machine;
  const IrVariable *constant = machine->program->constants[expr->index];
  if (constant->is_param || constant->domain || !is_arithmetic(constant->value.expr))
    return by_evaluator(frame, expr);
  Ball *known = &machine->enclosing.constants[expr->index];
  if (!ball_is_exact(*known)) return *known; /* unknown while it is being worked out, and after a failure */
  *known = BALL_UNKNOWN;
  if (machine_stack_is_low(machine)) return BALL_UNKNOWN;
  size_t slot_count = constant->value.slot_count;
  FRAME_OPEN(exact, machine, NULL, slot_count);
  Ball balls[slot_count + 1];
  BallFrame own = {.exact = &exact, .balls = balls, .aim = frame->aim};
  *known = enclose_definition(&own, constant->value.expr, &machine->cache.constants[expr->index]);
  frame_close(&exact, slot_count);
  return leave(machine, *known);
}

static Ball enclose_slot(BallFrame *frame, const IrExpr *expr) {
  if (frame->enclosed & bit_of(expr->index)) return frame->balls[expr->index];
  if (expr->op == IR_LOCAL || !bit_of(expr->index) || !is_arithmetic(expr->definition) ||
      machine_stack_is_low(frame->exact->machine))
    return by_evaluator(frame, expr);
  return keep(frame, expr->index,
              enclose_definition(frame, expr->definition, &frame->exact->slots[expr->index]));
}

static Ball enclose_builtin(BallFrame *frame, const IrExpr *expr) {
  if (is_value(expr)) return enclose_value(frame, expr, NULL);
  if (!FUNCTIONS[expr->builtin]) return by_evaluator(frame, expr);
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

static Ball enclose_if(BallFrame *frame, const IrExpr *expr) {
  Value truth = decide(frame, expr->operands[0]);
  return value_is_none(truth) ? BALL_UNKNOWN : enclose(frame, expr->operands[value_is_true(truth) ? 1 : 2]);
}

static Ball enclose_literal(BallFrame *frame, const IrExpr *expr) {
  return ball_of_value(frame->exact->machine->cache.literals[expr->index]);
}

/* Coordinates are so common that they go without the evaluator. */
static Ball enclose_index(BallFrame *frame, const IrExpr *expr) {
  Value whole = evaluate_peek(frame->exact, expr->operands[0]),
        index = evaluate_peek(frame->exact, expr->operands[1]);
  bool is_plain = expr->operand_count == 2 && value_is_small(index) &&
                  (value_is_stored_as(whole, VALUE_TUPLE) || value_is_stored_as(whole, VALUE_LIST)) &&
                  (uint64_t)value_small(index) - 1 < value_compound(whole)->count;
  return is_plain ? ball_of_value(value_compound(whole)->items[value_small(index) - 1])
                  : by_evaluator(frame, expr);
}

static Encloser *const ENCLOSERS[IR_OP_COUNT] = {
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
    [IR_CALL] = enclose_call,
    [IR_BUILTIN] = enclose_builtin,
    [IR_BLOCK] = enclose_block,
    [IR_LOOP] = enclose_reduction,
    [IR_REDUCE] = enclose_reduction,
};

static Encloser *encloser_of(IrOp op) {
  return ENCLOSERS[op] ? ENCLOSERS[op] : by_evaluator;
}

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

static Value to_argument(BallFrame *frame, const IrExpr *expr) {
  BallFold fold = {.reducer = expr->reducer,
                   .result = BALL_INFINITY,
                   .rival = BALL_INFINITY,
                   .candidate = &frame->exact->slots[expr->clauses.items->slot]};
  if (run_loop(frame, expr, 0, &fold) && ball_less(fold.result, fold.rival)) return fold.leader;
  value_release(fold.leader);
  return VALUE_NONE;
}

static NEVER_INLINE Value try_balls(Frame *frame, const IrExpr *expr, double aim) {
  Ball balls[MOST_BALLS];
  BallFrame site = {.exact = frame, .balls = balls, .aim = aim};
  if (expr->op == IR_LOOP) return to_argument(&site, expr);
  if (expr->op != IR_BUILTIN) return compare(&site, expr);
  return expr->builtin == BUILTIN_DECIMAL ? to_decimal(&site, expr) : to_integer(&site, expr);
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
  Value result = try_balls(frame, expr, aim);
  if (!settle(site, !value_is_none(result)) && !error_stands(machine)) {
    machine_drop_error(machine);
    result = repeat(frame, expr, exactly);
  }
  site->is_busy = false;
  return result;
}
