/* Conditions, blocks and loops in balls: see enclose.h. */
#include "runtime/eval/ball_frame.h"
#include "runtime/eval/handlers.h"

/* ---- Conditions ---- */

Value enclose_comparison(BallFrame *frame, const IrExpr *expr) {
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
    return evaluate_condition(frame->exact, expr);
  Value truth = enclose_comparison(frame, expr);
  if (!value_is_none(truth) || machine->error) return truth;
  site_of(machine, expr)->credit = -PENALTY;
  return repeat(frame->exact, expr, condition_of);
}

/* ---- Clauses and loops ---- */

/* As clause_run(). */
static LoopControl run_clause(BallFrame *frame, const IrClause *clause) {
  if (clause->kind == IR_CLAUSE_IF) {
    Value truth = decide(frame, clause->expr);
    return value_is_true(truth) ? LOOP_CONTINUE : truth.bits ? LOOP_BREAK : LOOP_ERROR;
  }
  uint64_t bit = bit_of(clause->slot);
  if (clause->kind == IR_CLAUSE_BIND && clause->expr->op == IR_UNPACK && bit && frame->tables)
    return hold_in_slot(frame, clause->slot, enclose_any(frame, clause->expr)) ? LOOP_CONTINUE : LOOP_ERROR;
  forget_slots(frame, bit);
  frame->own |= bit;
  return clause_run(frame->exact, clause);
}

static bool run_clauses(BallFrame *frame, const IrExpr *block) {
  for (size_t i = 0; i < block->clauses.count; i++)
    if (run_clause(frame, &block->clauses.items[i]) == LOOP_ERROR) return false;
  return true;
}

/* From `first` on. The evaluator may bind these slots next, and would not know to clear them. */
static void end_clauses(BallFrame *frame, const IrExpr *expr, size_t first) {
  for (size_t i = first; i < expr->clauses.count; i++)
    if (expr->clauses.items[i].kind != IR_CLAUSE_IF) forget_slots(frame, bit_of(expr->clauses.items[i].slot));
}

Ball enclose_block(BallFrame *frame, const IrExpr *expr) {
  Ball result = run_clauses(frame, expr) ? enclose(frame, expr->operands[0]) : BALL_UNKNOWN;
  end_clauses(frame, expr, 0);
  return result;
}

typedef struct BallFold {
  IrReducer reducer;
  Ball result;
  BallSum sum;
  size_t count;   /* of a comprehension's elements, which are on the machine's scratch stack; or of truths */
  bool has_balls; /* among those elements */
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

static bool collect(BallFrame *frame, const IrExpr *loop, BallFold *fold) {
  Machine *machine = frame->exact->machine;
  for (size_t i = 0; i < loop->operand_count; i++) {
    Enclosure next = i + 1 < loop->operand_count
                         ? (Enclosure){evaluate(frame->exact, loop->operands[i]), true}
                         : enclose_any(frame, loop->operands[i]);
    if (value_is_none(next.value)) return false;
    fold->has_balls |= !next.is_exact;
    ARRAY_PUSH(&machine->scratch, next.value);
  }
  return ++fold->count <= LIMIT_ELEMENTS || machine_allow_elements(machine, loop->span, (double)fold->count);
}

static bool run_pass(BallFrame *frame, const IrExpr *loop, BallFold *fold) {
  if (fold->reducer <= IR_REDUCE_MAP) return collect(frame, loop, fold);
  if (fold->reducer != IR_REDUCE_COUNT) return fold_in(fold, enclose(frame, loop->operands[0]));
  Value truth = decide(frame, loop->operands[0]);
  fold->count += value_is_true(truth);
  return !value_is_none(truth);
}

static bool run_from(BallFrame *frame, const IrExpr *loop, size_t first, BallFold *fold);

static bool is_row(Value value) {
  return value_is_stored_as(value, VALUE_LIST) || value_is_stored_as(value, VALUE_TUPLE);
}

/* Takes the table, which is a row. */
static bool run_through_table(BallFrame *frame, const IrExpr *loop, size_t first, BallFold *fold,
                              Value table) {
  TableLoop at = {&loop->clauses.items[first], .outer = frame->loops};
  frame->loops = &at;
  bool going = true;
  for (; going && at.position < value_compound(table)->count; at.position++) {
    hold_in_slot(frame, at.clause->slot,
                 at.exact.bits ? (Enclosure){collection_at(at.exact, at.position), true}
                               : enclosure_of_part(value_compound(table)->items[at.position]));
    going = machine_spend(frame->exact->machine, at.clause->expr->span, 1) &&
            run_from(frame, loop, first + 1, fold);
  }
  frame->loops = at.outer;
  value_release(at.exact);
  value_release(table);
  return going;
}

/* Folds the loop's element in for each pass through the clauses from `first` on. */
static bool run_from(BallFrame *frame, const IrExpr *loop, size_t first, BallFold *fold) {
  const IrClause *clauses = loop->clauses.items;
  for (; first < loop->clauses.count && clauses[first].kind != IR_CLAUSE_FOR; first++) {
    LoopControl control = run_clause(frame, &clauses[first]);
    if (control != LOOP_CONTINUE) return control == LOOP_BREAK;
  }
  if (first == loop->clauses.count) return run_pass(frame, loop, fold);
  const IrClause *clause = &clauses[first];
  Frame *exact = frame->exact;
  end_clauses(frame, loop, first); /* a filter's index binds them */
  Iterator elements;
  if (may_be_table(exact->machine, clause->expr) && bit_of(clause->slot) && (first || !fold->candidate)) {
    Enclosure all = enclose_any(frame, clause->expr);
    if (!all.is_exact && is_row(all.value)) return run_through_table(frame, loop, first, fold, all.value);
    /* A map gives only its keys, which are exact. */
    if (!clause_iterator_of(exact->machine, clause, all.value, &elements)) {
      exact->machine->enclosing.lacks_notes |= !all.is_exact;
      return false;
    }
    elements = clause_narrow(exact, clause, elements);
  } else if (!clause_iterator(exact, clause, &elements)) {
    return false;
  }
  bool going = true;
  while (going && elements.remaining) {
    value_replace(&exact->slots[clause->slot], iterator_next(&elements));
    going = machine_spend(exact->machine, clause->expr->span, 1) && run_from(frame, loop, first + 1, fold);
  }
  iterator_free(&elements);
  return going;
}

static bool run_loop(BallFrame *frame, const IrExpr *loop, BallFold *fold) {
  bool going = run_from(frame, loop, 0, fold);
  end_clauses(frame, loop, 0);
  return going;
}

Ball enclose_reduction(BallFrame *frame, const IrExpr *expr) {
  const IrExpr *loop = expr;
  if (expr->op == IR_LOOP && expr->clauses.items->implicit) loop = expr->clauses.items->expr;
  if (expr->reducer < IR_REDUCE_SUM || expr->reducer > IR_REDUCE_MAX || is_whole(frame->exact, expr))
    return by_evaluator(frame, expr);
  double neutral = expr->reducer == IR_REDUCE_MIN ? INFINITY : expr->reducer == IR_REDUCE_MAX ? -INFINITY : 1;
  BallFold fold = {.reducer = expr->reducer, .result = {neutral, 0}};
  bool going = true;
  if (expr->op == IR_REDUCE) {
    for (size_t i = 0; going && i < expr->operand_count; i++)
      going = fold_in(&fold, enclose(frame, expr->operands[i]));
  } else if (loop == expr || (loop->op == IR_LOOP && loop->reducer == IR_REDUCE_LIST)) {
    going = run_loop(frame, loop, &fold);
  } else if (expr->reducer == IR_REDUCE_PRODUCT) {
    going = run_loop(frame, expr, &fold);
  } else {
    Enclosure all = enclose_any(frame, loop);
    const Compound *row = is_row(all.value) ? value_compound(all.value) : &(Compound){0};
    if (all.is_exact && !(row->count && is_fractional(row->items[row->count - 1])))
      return take(reduce_collection(frame->exact, expr, all.value));
    going = is_row(all.value) && machine_spend(frame->exact->machine, loop->span, row->count);
    for (size_t i = 0; going && i < row->count; i++) going = fold_in(&fold, ball_of_value(row->items[i]));
    value_release(all.value);
  }
  return !going ? BALL_UNKNOWN : expr->reducer == IR_REDUCE_SUM ? ball_sum_total(fold.sum) : fold.result;
}

Enclosure enclose_control(BallFrame *frame, const IrExpr *expr) {
  Enclosure result = {VALUE_NONE, true};
  if (expr->op == IR_IF) {
    Value truth = decide(frame, expr->operands[0]);
    return value_is_none(truth) ? result : enclose_any(frame, expr->operands[value_is_true(truth) ? 1 : 2]);
  }
  if (expr->op == IR_BLOCK) {
    if (run_clauses(frame, expr)) result = enclose_any(frame, expr->operands[0]);
    end_clauses(frame, expr, 0);
    return result;
  }
  if (is_whole(frame->exact, expr)) return (Enclosure){evaluate(frame->exact, expr), true};
  Machine *machine = frame->exact->machine;
  size_t base = machine->scratch.count;
  BallFold fold = {.reducer = expr->reducer};
  if (run_loop(frame, expr, &fold))
    result = (Enclosure){
        building_finish(machine, expr, expr->reducer == IR_REDUCE_MAP ? VALUE_MAP : VALUE_LIST, base),
        !fold.has_balls};
  values_truncate(&machine->scratch, base);
  return result;
}

Ball enclose_if(BallFrame *frame, const IrExpr *expr) {
  Value truth = decide(frame, expr->operands[0]);
  return value_is_none(truth) ? BALL_UNKNOWN : enclose(frame, expr->operands[value_is_true(truth) ? 1 : 2]);
}

/* ---- Loops that are sites ---- */

Value enclose_argument(BallFrame *frame, const IrExpr *expr) {
  BallFold fold = {.reducer = expr->reducer,
                   .result = BALL_INFINITY,
                   .rival = BALL_INFINITY,
                   .candidate = &frame->exact->slots[expr->clauses.items->slot]};
  if (run_loop(frame, expr, &fold) && ball_less(fold.result, fold.rival)) return fold.leader;
  value_release(fold.leader);
  return VALUE_NONE;
}

/* Only a `count` that goes through a table gains by balls. Its comparisons would be sites anyway. */
Value enclose_count(BallFrame *frame, const IrExpr *expr, Handler exactly) {
  Machine *machine = frame->exact->machine;
  Enclosure first = enclose_any(frame, expr->clauses.items->expr);
  value_release(first.value);
  if (machine->error) return VALUE_NONE;
  if (first.is_exact) {
    site_of(machine, expr)->is_plain = expr->clauses.items->expr->op == IR_CONSTANT;
    return exactly(frame->exact, expr);
  }
  BallFold fold = {.reducer = IR_REDUCE_COUNT};
  if (run_loop(frame, expr, &fold)) return value_of_int((int64_t)fold.count);
  machine->enclosing.lacks_notes = true;
  return VALUE_NONE;
}
