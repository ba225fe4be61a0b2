/* Lists, tuples and maps that hold balls. They are ordinary values, so the evaluator's own indexing, and the
   functions that only move elements about, work on them. Those never look into a ball, except to word an
   error, and such an error is found again exactly. */
#include "runtime/eval/ball_frame.h"
#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/handlers.h"

static const bool MOVES_ELEMENTS[BUILTIN_COUNT] = {
    [BUILTIN_LAST] = true,   [BUILTIN_REVERSE] = true, [BUILTIN_LIST] = true,
    [BUILTIN_VALUES] = true, [BUILTIN_ZIP] = true,     [BUILTIN_TRANSPOSE] = true};

static Enclosure exact(Value value) {
  return (Enclosure){value, true};
}

static Enclosure enclosure_of_ball(Ball ball) {
  if (!ball_is_known(ball)) return exact(VALUE_NONE);
  if (ball_is_exact(ball)) return exact(value_of_number(ball_middle(ball)));
  Compound *box = compound_with_room(VALUE_BALL, 0, sizeof ball / sizeof(Value));
  memcpy(box->items, &ball, sizeof ball);
  return (Enclosure){value_of_compound(box), false};
}

Ball enclosure_split(Enclosure enclosure, Enclosure *other) {
  if (other && !value_is_stored_as(enclosure.value, VALUE_BALL)) {
    *other = enclosure;
    return BALL_UNKNOWN;
  }
  Ball ball = ball_of_value(enclosure.value);
  value_release(enclosure.value);
  return ball;
}

/* It looks only so far, and takes what is longer or deeper to hold a ball. */
static bool is_plainly_exact(Value value, unsigned depth) {
  if (!value_is_pointer(value) || value_kind(value) < VALUE_BALL || value_kind(value) == VALUE_SET)
    return true;
  const Compound *parts = value_compound(value);
  if (!depth || value_kind(value) == VALUE_BALL || compound_is_long(parts)) return false;
  for (size_t i = 0; i < compound_item_count(parts); i++)
    if (!is_plainly_exact(parts->items[i], depth - 1)) return false;
  return true;
}

Enclosure enclosure_of_part(Value part) {
  return (Enclosure){value_retain(part), is_plainly_exact(part, 2)};
}

/* ---- Slots ---- */

bool hold_in_slot(BallFrame *frame, uint32_t slot, Enclosure enclosure) {
  forget_slots(frame, bit_of(slot));
  frame->own |= bit_of(slot);
  value_replace(&frame->exact->slots[slot], enclosure.is_exact ? enclosure.value : VALUE_NONE);
  if (enclosure.is_exact || value_is_none(enclosure.value)) return !value_is_none(enclosure.value);
  if (value_is_stored_as(enclosure.value, VALUE_BALL)) {
    frame->balls |= bit_of(slot);
    frame->slots[slot].ball = enclosure_split(enclosure, NULL);
  } else {
    frame->tables |= bit_of(slot);
    frame->slots[slot].table = enclosure.value;
  }
  return true;
}

Value enclose_exact_local(Frame *exact, const IrExpr *local) {
  BallFrame *frame = exact->enclosing;
  if (!evaluate_has_stack(exact->machine, local->span)) return VALUE_NONE;
  TableLoop *loop = frame->loops;
  while (loop && loop->clause->slot != local->index) loop = loop->outer;
  Value value;
  if (loop) {
    loop->exact = evaluate_again(exact, loop->clause->expr);
    value = value_is_none(loop->exact) ? VALUE_NONE : collection_at(loop->exact, loop->position);
  } else if (frame->call && local->index < frame->call->operand_count) {
    const IrExpr *argument = frame->call->operands[local->index];
    if (frame->call->function->recursive) site_of(exact->machine, argument)->credit = -PENALTY;
    value = evaluate_again(frame->caller->exact, argument);
  } else {
    value = evaluate_again(exact, local->definition);
  }
  return value_retain(exact->slots[local->index] = value);
}

static Enclosure enclose_variable(BallFrame *frame, const IrExpr *expr) {
  uint64_t bit = bit_of(expr->index);
  if (frame->balls & bit) return enclosure_of_ball(frame->slots[expr->index].ball);
  if (frame->tables & bit) return (Enclosure){value_retain(frame->slots[expr->index].table), false};
  /* A `let` from outside the site would be worked out again each time that the site is. */
  if (expr->op == IR_LOCAL || !enclose_is_lookup(frame->exact, expr) ||
      machine_stack_is_low(frame->exact->machine))
    return exact(evaluate(frame->exact, expr));
  Enclosure result = enclose_any(frame, expr->definition);
  if (result.is_exact)
    value_replace(&frame->exact->slots[expr->index], value_retain(result.value));
  else if (frame->own & bit)
    hold_in_slot(frame, expr->index, (Enclosure){value_retain(result.value), false});
  return result;
}

/* ---- Where tables may be ---- */

static bool is_written_list(const Machine *machine, const IrExpr *expr) {
  if (expr->op == IR_CONSTANT && !machine->program->constants[expr->index]->name)
    expr = machine->program->constants[expr->index]->value.expr;
  if (expr->op == IR_ADD)
    return is_written_list(machine, expr->operands[1]) || is_written_list(machine, expr->operands[0]);
  return expr->op == IR_LIST || (expr->op == IR_LOOP && expr->reducer == IR_REDUCE_LIST);
}

bool may_be_table(const Machine *machine, const IrExpr *expr) {
  switch (expr->op) {
  case IR_CONSTANT:
  case IR_LOCAL:
  case IR_LAZY:
  case IR_IF:
  case IR_LIST:
  case IR_TUPLE:
  case IR_MAP:
  case IR_INDEX:
  case IR_UNPACK:
  case IR_CALL:
  case IR_BLOCK: return true;
  case IR_ADD: return is_written_list(machine, expr);
  case IR_BUILTIN: return MOVES_ELEMENTS[expr->builtin];
  case IR_LOOP: return expr->reducer == IR_REDUCE_LIST || expr->reducer == IR_REDUCE_MAP;
  default: return false;
  }
}

static const IrExpr *whole_of(const IrExpr *expr) {
  while (expr->op == IR_INDEX || expr->op == IR_UNPACK) expr = expr->operands[0];
  return expr;
}

bool enclose_is_lookup(const Frame *frame, const IrExpr *expr) {
  for (expr = whole_of(expr); !evaluate_peek(frame, expr).bits; expr = whole_of(expr->definition)) {
    if (expr->op == IR_CALL) return expr->function->recursive;
    if (expr->op != IR_LAZY) return expr->op == IR_CONSTANT || expr->op == IR_LOCAL;
    if (frame->enclosing && frame->enclosing->own & bit_of(expr->index)) return true;
  }
  return false;
}

typedef struct TableSearch {
  const Machine *machine;
  bool or_untried;
  unsigned steps_left;
} TableSearch;

/* `held` has a bit for each slot with a ball or a table. */
static bool finds_table(TableSearch *search, const IrExpr *expr, uint64_t held) {
  if (!expr || !search->steps_left) return false;
  search->steps_left--;
  const Machine *machine = search->machine;
  if (expr->op == IR_LOCAL || expr->op == IR_LAZY)
    return held & bit_of(expr->index) || (expr->op == IR_LAZY && finds_table(search, expr->definition, held));
  if (expr->op == IR_CONSTANT && !machine->cache.constants[expr->index].bits &&
      machine->enclosing.tables[expr->index].bits)
    return true;
  const IrExpr *whole = whole_of(expr);
  if (whole != expr && whole->op == IR_CONSTANT && search->or_untried &&
      !machine->cache.constants[whole->index].bits && !machine->program->constants[whole->index]->is_param)
    return true;
  if (whole != expr && whole->op == IR_CALL && whole->function->recursive) {
    const Memo *memo = &machine->cache.memos[whole->function->index];
    if (memo->tables.count || (search->or_untried && !memo->results.count)) return true;
  }
  for (uint32_t i = 0; i < expr->clauses.count; i++)
    if (finds_table(search, expr->clauses.items[i].expr, held)) return true;
  for (uint32_t i = 0; i < expr->operand_count; i++)
    if (finds_table(search, expr->operands[i], held)) return true;
  return expr->op == IR_CALL && finds_table(search, expr->function->body.expr, 0);
}

bool reads_table(const Frame *frame, const IrExpr *expr, bool or_untried) {
  enum { MOST_STEPS = 100 };
  const BallFrame *enclosing = frame->enclosing;
  return finds_table(&(TableSearch){frame->machine, or_untried, MOST_STEPS}, expr,
                     enclosing ? enclosing->balls | enclosing->tables : 0);
}

/* ---- Expressions ---- */

/* For what the evaluator's own code has made of operands that may hold balls. */
static Enclosure made_of(Machine *machine, Value result, bool is_exact) {
  if (UNLIKELY(machine->error)) { /* which may be no more than a warning, while the machine is speculating */
    machine->enclosing.lacks_notes |= !is_exact;
    value_replace(&result, VALUE_NONE);
  }
  return (Enclosure){result, is_exact || is_plainly_exact(result, 2)};
}

/* By indices, which are exact, or by a pattern. */
static Enclosure enclose_part(BallFrame *frame, const IrExpr *expr) {
  Machine *machine = frame->exact->machine;
  Enclosure whole = enclose_any(frame, expr->operands[0]);
  size_t count = expr->operand_count - 1;
  Value indices[count + 1], part = VALUE_NONE;
  if (whole.value.bits && expr->op == IR_UNPACK) {
    part = indexing_unpack(machine, expr, whole.value);
  } else if (whole.value.bits && evaluate_each(frame->exact, expr->operands + 1, count, indices)) {
    if (count == 1 && value_is_small(indices[0]))
      part = value_retain(evaluate_plain_element(whole.value, value_small(indices[0])));
    if (!part.bits) part = indexing_read(frame->exact, expr, whole.value, indices, count);
    value_release_all(indices, count);
  }
  value_release(whole.value);
  return made_of(machine, part, whole.is_exact);
}

/* A collection that is written out, two lists joined, or a function that only moves elements. */
static Enclosure rearrange(BallFrame *frame, const IrExpr *expr) {
  Machine *machine = frame->exact->machine;
  size_t base = machine->scratch.count, count = expr->operand_count;
  bool is_exact = true;
  for (size_t i = 0; i < count; i++) {
    Enclosure next = expr->op == IR_MAP && i % 2 == 0 ? exact(evaluate(frame->exact, expr->operands[i]))
                                                      : enclose_any(frame, expr->operands[i]);
    if (value_is_none(next.value)) {
      values_truncate(&machine->scratch, base);
      return next;
    }
    is_exact &= next.is_exact;
    ARRAY_PUSH(&machine->scratch, next.value);
  }
  if (expr->op >= IR_LIST && expr->op <= IR_MAP) {
    ValueKind kind = expr->op == IR_LIST ? VALUE_LIST : expr->op == IR_TUPLE ? VALUE_TUPLE : VALUE_MAP;
    return (Enclosure){building_finish(machine, expr, kind, base), is_exact};
  }
  Value operands[count], result = VALUE_NONE; /* a function may move the scratch stack */
  memcpy(operands, machine->scratch.items + base, sizeof operands);
  if (expr->op == IR_BUILTIN)
    result = builtin_call(&(Call){machine, expr->builtin, operands, count, expr->span, .expr = expr});
  else if (is_exact || (value_kind(operands[0]) == VALUE_LIST && value_kind(operands[1]) == VALUE_LIST))
    result = arithmetic_apply(machine, expr->span, IR_ADD, operands[0], operands[1]);
  values_truncate(&machine->scratch, base);
  return made_of(machine, result, is_exact);
}

/* It may be no number after all, as in `p + (0, 1)`, or too large a one. */
static Enclosure enclose_arithmetic(BallFrame *frame, const IrExpr *expr) {
  BallSite *site = site_of(frame->exact->machine, expr);
  Value value = VALUE_NONE;
  if (site->credit < 0 || !is_worth_a_ball(frame->exact, expr)) {
    value = evaluate(frame->exact, expr);
    if (site->credit < 0 && is_fractional(value)) site_earn(site);
    return exact(value);
  }
  Ball ball = enclose_definition(frame, expr, &value);
  if (value.bits) return exact(value);
  if (!ball_is_known(ball)) site->credit = -PENALTY;
  return enclosure_of_ball(ball);
}

static Enclosure enclose_by_kind(BallFrame *frame, const IrExpr *expr) {
  if (!may_be_table(frame->exact->machine, expr)) return enclose_arithmetic(frame, expr);
  if (expr->op == IR_LOCAL || expr->op == IR_LAZY) return enclose_variable(frame, expr);
  if (expr->op == IR_IF || expr->op >= IR_BLOCK) return enclose_control(frame, expr);
  if (expr->op == IR_INDEX || expr->op == IR_UNPACK)
    return evaluate_peek(frame->exact, whole_of(expr)).bits ? exact(evaluate(frame->exact, expr))
                                                            : enclose_part(frame, expr);
  if (expr->op != IR_CALL && expr->op != IR_CONSTANT) return rearrange(frame, expr);
  Enclosure other = {0};
  Ball ball = (expr->op == IR_CALL ? enclose_call_or : enclose_constant_or)(frame, expr, &other);
  return other.value.bits ? other : enclosure_of_ball(ball);
}

Enclosure enclose_any(BallFrame *frame, const IrExpr *expr) {
  stack_mirror_frame();
  Value known = evaluate_peek(frame->exact, expr);
  if (known.bits) return exact(value_retain(known));
  Enclosure result = enclose_by_kind(frame, expr);
  return result.value.bits || frame->exact->machine->error ? result
                                                           : exact(evaluate_again(frame->exact, expr));
}

Value enclose_shape(BallFrame *frame, const IrExpr *expr) {
  if (expr->op == IR_BUILTIN) return rearrange(frame, expr).value;
  const IrExpr *right = expr->operands[1], *whole = without_keys(right);
  Value element = evaluate(frame->exact, expr->operands[0]);
  Enclosure collection = value_is_none(element) ? exact(VALUE_NONE) : enclose_any(frame, whole);
  if (value_is_stored_as(collection.value, VALUE_MAP) ||
      (collection.value.bits && collection.is_exact && whole == right)) {
    Value truth = operator_finish(frame->exact, expr, element, collection.value);
    if (value_is_none(truth)) frame->exact->machine->enclosing.lacks_notes = true;
    return truth;
  }
  value_release(element);
  value_release(collection.value);
  return VALUE_NONE;
}
