/* Comprehensions, and min, sum, all and their kin: each folds the elements that a loop feeds it. */
#include "runtime/eval/enclose.h"
#include "runtime/eval/games.h"
#include "runtime/eval/handlers.h"
#include "runtime/number/fixed.h"

typedef struct Reduction {
  const IrExpr *expr;
  const IrExpr *element; /* the expression that gives the next element */
  Value result;          /* VALUE_NONE before the first element, where no neutral one is known */
  Value best;            /* the key of argmin and argmax */
  size_t base;           /* its own scratch values start here */
  Fixed decimals;        /* terms of a sum that have yet to join its result, which is then a number */
} Reduction;

/* Takes the element. */
static LoopControl refuse(Machine *machine, const Reduction *reduction, Value element, const char *wanted) {
  machine_fail(machine, reduction->element->span, "`%s` needs %s, but it meets %s",
               ir_reducer_name(reduction->expr->reducer), wanted, machine_describe(machine, element));
  if (value_is_bool(element))
    machine_help(machine, "`count` counts how many are true");
  else if (value_is_collection(element))
    machine_help(machine, "to go through every element of every row, write `x for row in rows for x in row`");
  else if (reduction->expr->reducer == IR_REDUCE_COUNT)
    machine_help(machine, "`len(xs)` gives the number of elements; `count(x > 0 for x in xs)` counts some");
  else if (reduction->expr->reducer == IR_REDUCE_ALL || reduction->expr->reducer == IR_REDUCE_ANY)
    machine_help(machine, "give it conditions, as in `%s(x == 4 for x in xs)`",
                 ir_reducer_name(reduction->expr->reducer));
  value_release(element);
  return LOOP_ERROR;
}

static LoopControl keep(Machine *machine, const Reduction *reduction, Value element) {
  if (value_is_none(element)) return LOOP_ERROR;
  ARRAY_PUSH(&machine->scratch, element);
  size_t count = (machine->scratch.count - reduction->base) >> (reduction->expr->reducer == IR_REDUCE_MAP);
  if (LIKELY(count <= LIMIT_ELEMENTS)) return LOOP_CONTINUE;
  return machine_allow_elements(machine, reduction->expr->span, (double)count) ? LOOP_CONTINUE : LOOP_ERROR;
}

static inline LoopControl pass_collect(Frame *frame, void *context) {
  const Reduction *reduction = context;
  return keep(frame->machine, reduction, evaluate(frame, reduction->element));
}

static LoopControl pass_map(Frame *frame, void *context) {
  const Reduction *reduction = context;
  if (pass_collect(frame, context) != LOOP_CONTINUE) return LOOP_ERROR;
  return keep(frame->machine, reduction, evaluate(frame, reduction->expr->operands[1]));
}

/* Takes the element. */
static LoopControl fold(Machine *machine, Reduction *reduction, IrOp op, Value element) {
  if (value_is_none(reduction->result)) {
    reduction->result = element;
    return LOOP_CONTINUE;
  }
  value_replace(&reduction->result,
                arithmetic_apply(machine, reduction->expr->span, op, reduction->result, element));
  value_release(element);
  return value_is_none(reduction->result) ? LOOP_ERROR : LOOP_CONTINUE;
}

static void settle_decimals(Reduction *reduction) {
  Number sum = fixed_to_number(FIXED_DECIMAL, reduction->decimals);
  value_replace(&reduction->result, value_of_number(number_add(value_number(reduction->result), sum)));
  number_release(sum);
  reduction->decimals = 0;
}

/* A sum of inexact numbers soon outgrows a word, and would take memory at each step. */
static bool add_decimal(Reduction *reduction, Value term) {
  Fixed fixed;
  if (value_is_none(reduction->result) || !value_is_number(reduction->result) || !value_is_number(term) ||
      !fixed_of_number(FIXED_DECIMAL, value_number(term), &fixed))
    return false;
  reduction->decimals += fixed;
  if (!fixed_is_modest(FIXED_DECIMAL, reduction->decimals)) settle_decimals(reduction);
  value_release(term);
  return true;
}

static inline LoopControl pass_sum(Frame *frame, void *context) {
  Reduction *reduction = context;
  Machine *machine = frame->machine;
  Value term = evaluate(frame, reduction->element);
  if (LIKELY(value_both_small(term, reduction->result))) {
    reduction->result = value_of_int(value_small(reduction->result) + value_small(term));
    return LOOP_CONTINUE;
  }
  if (value_is_none(term)) return LOOP_ERROR;
  if (add_decimal(reduction, term)) return LOOP_CONTINUE;
  if (reduction->decimals) settle_decimals(reduction);
  /* From the first position on, the terms are kept and added at the end: one by one would be quadratic. */
  if (value_has_positions(term) || machine->scratch.count > reduction->base) {
    if (!value_is_none(reduction->result)) ARRAY_PUSH(&machine->scratch, reduction->result);
    reduction->result = VALUE_NONE;
    return keep(machine, reduction, term);
  }
  ValueKind kind = value_kind(term);
  if (kind != VALUE_NUMBER && kind != VALUE_GAME && kind != VALUE_TUPLE)
    return refuse(machine, reduction, term, "numbers");
  return fold(machine, reduction, IR_ADD, term);
}

static LoopControl pass_product(Frame *frame, void *context) {
  Reduction *reduction = context;
  Value factor = evaluate(frame, reduction->element);
  if (value_is_none(factor)) return LOOP_ERROR;
  if (!value_is_number(factor)) return refuse(frame->machine, reduction, factor, "numbers");
  return fold(frame->machine, reduction, IR_MULTIPLY, factor);
}

/* Takes the key. */
static inline LoopControl offer_key(Frame *frame, Reduction *reduction, Value key) {
  IrReducer reducer = reduction->expr->reducer;
  Value rival = value_is_none(reduction->best) ? key : reduction->best;
  if (value_is_none(key)) return LOOP_ERROR;
  if (!value_is_small(key) && UNLIKELY(value_tag(key) == VALUE_TAG_GAME || value_has_positions(key))) {
    refuse(frame->machine, reduction, key, "things that have an order, such as numbers or text");
    machine_help(
        frame->machine,
        "`value(p)` gives what a model's position is worth; `compare(g, h)` says how two games stand");
    return LOOP_ERROR;
  }
  if (!value_both_small(key, rival) &&
      !comparison_check(frame->machine, reduction->expr->span, rival, key, FOR_ORDER)) {
    value_release(key);
    return LOOP_ERROR;
  }
  int order = value_order(key, rival);
  if (!value_is_none(reduction->best) &&
      (reducer == IR_REDUCE_MIN || reducer == IR_REDUCE_ARGMIN ? order >= 0 : order <= 0)) {
    value_release(key);
    return LOOP_CONTINUE;
  }
  value_replace(&reduction->best, key);
  Value answer = reducer >= IR_REDUCE_ARGMIN ? frame->slots[reduction->expr->clauses.items->slot] : key;
  value_replace(&reduction->result, value_retain(answer));
  return LOOP_CONTINUE;
}

static LoopControl pass_extreme(Frame *frame, void *context) {
  Reduction *reduction = context;
  return offer_key(frame, reduction, evaluate(frame, reduction->element));
}

static Value exclusive_or(Value a, Value b) {
  if (value_both_small(a, b)) return value_of_int(value_small(a) ^ value_small(b));
  NumberView x, y;
  mpq_t result;
  mpq_init(result);
  mpz_xor(mpq_numref(result), mpq_numref(number_view(value_number(a), &x)),
          mpq_numref(number_view(value_number(b), &y)));
  return value_of_number(number_take_mpq(result));
}

/* xor and mex. */
static LoopControl pass_natural(Frame *frame, void *context) {
  Reduction *reduction = context;
  Value element = evaluate(frame, reduction->element);
  if (value_is_none(element)) return LOOP_ERROR;
  if (!value_is_natural(element))
    return refuse(frame->machine, reduction, element, "whole numbers from 0 up");
  if (reduction->expr->reducer == IR_REDUCE_MEX) return keep(frame->machine, reduction, element);
  value_replace(&reduction->result, exclusive_or(reduction->result, element));
  value_release(element);
  return LOOP_CONTINUE;
}

static LoopControl refuse_truth(Frame *frame, const Reduction *reduction, Value element) {
  return value_is_none(element) ? LOOP_ERROR : refuse(frame->machine, reduction, element, "true or false");
}

/* all and any: the first element that differs from the neutral one decides. */
static inline LoopControl pass_quantifier(Frame *frame, void *context) {
  Reduction *reduction = context;
  Value truth = evaluate(frame, reduction->element);
  if (truth.bits == reduction->result.bits) return LOOP_CONTINUE;
  if (!value_is_bool(truth)) return refuse_truth(frame, reduction, truth);
  reduction->result = truth;
  return LOOP_BREAK;
}

static inline LoopControl pass_count(Frame *frame, void *context) {
  Reduction *reduction = context;
  Value truth = evaluate(frame, reduction->element);
  if (!value_is_bool(truth)) return refuse_truth(frame, reduction, truth);
  reduction->result = value_of_int(value_small(reduction->result) + value_is_true(truth));
  return LOOP_CONTINUE;
}

static LoopControl pass_first(Frame *frame, void *context) {
  Reduction *reduction = context;
  reduction->result = evaluate(frame, reduction->element);
  return value_is_none(reduction->result) ? LOOP_ERROR : LOOP_BREAK;
}

static const ClausePass PASSES[] = {
    [IR_REDUCE_LIST] = pass_collect,   [IR_REDUCE_SET] = pass_collect,     [IR_REDUCE_MAP] = pass_map,
    [IR_REDUCE_SUM] = pass_sum,        [IR_REDUCE_PRODUCT] = pass_product, [IR_REDUCE_MIN] = pass_extreme,
    [IR_REDUCE_MAX] = pass_extreme,    [IR_REDUCE_XOR] = pass_natural,     [IR_REDUCE_MEX] = pass_natural,
    [IR_REDUCE_ALL] = pass_quantifier, [IR_REDUCE_ANY] = pass_quantifier,  [IR_REDUCE_COUNT] = pass_count,
    [IR_REDUCE_FIRST] = pass_first,    [IR_REDUCE_ARGMIN] = pass_extreme,  [IR_REDUCE_ARGMAX] = pass_extreme,
};

static inline Reduction start(const Machine *machine, const IrExpr *expr) {
  Reduction reduction = {.expr = expr, .element = expr->operands[0], .base = machine->scratch.count};
  if (expr->reducer == IR_REDUCE_ALL || expr->reducer == IR_REDUCE_ANY)
    reduction.result = value_of_bool(expr->reducer == IR_REDUCE_ALL);
  if (expr->reducer == IR_REDUCE_XOR || expr->reducer == IR_REDUCE_COUNT) reduction.result = VALUE_ZERO;
  return reduction;
}

static Value least_excluded(const Values *naturals, size_t base) {
  size_t count = naturals->count - base, least = 0;
  bool *seen = memory_zeroed(count + 1, sizeof *seen);
  for (size_t i = base; i < naturals->count; i++)
    if (value_is_small(naturals->items[i]) && (uint64_t)value_small(naturals->items[i]) < count)
      seen[value_small(naturals->items[i])] = true;
  while (seen[least]) least++;
  free(seen);
  return value_of_int((int64_t)least);
}

/* The result where the passes have not made one. */
static Value conclude(Machine *machine, const Reduction *reduction) {
  const IrExpr *expr = reduction->expr;
  size_t kept = machine->scratch.count - reduction->base;
  switch (expr->reducer) {
  case IR_REDUCE_LIST: return building_finish(machine, expr, VALUE_LIST, reduction->base);
  case IR_REDUCE_SET: return building_finish(machine, expr, VALUE_SET, reduction->base);
  case IR_REDUCE_MAP: return building_finish(machine, expr, VALUE_MAP, reduction->base);
  case IR_REDUCE_SUM:
    return kept ? sum_of(machine, expr->span, machine->scratch.items + reduction->base, kept) : VALUE_ZERO;
  case IR_REDUCE_PRODUCT: return value_of_int(1);
  case IR_REDUCE_MIN: return value_of_number(NUMBER_INFINITY);
  case IR_REDUCE_MAX: return value_of_number(NUMBER_MINUS_INFINITY);
  case IR_REDUCE_MEX: return least_excluded(&machine->scratch, reduction->base);
  default:
    return machine_fail(machine, expr->span, "`%s` has no element to give: there are none",
                        ir_reducer_name(expr->reducer));
  }
}

static inline Value finish(Machine *machine, Reduction *reduction, LoopControl control) {
  value_release(reduction->best);
  if (UNLIKELY(reduction->decimals != 0)) settle_decimals(reduction);
  if (LIKELY(control != LOOP_ERROR && !value_is_none(reduction->result))) return reduction->result;
  value_replace(&reduction->result, control == LOOP_ERROR ? VALUE_NONE : conclude(machine, reduction));
  values_truncate(&machine->scratch, reduction->base);
  return reduction->result;
}

static ALWAYS_INLINE Value loop_with(Frame *frame, const IrExpr *expr, ClausePass pass) {
  Reduction reduction = start(frame->machine, expr);
  return finish(frame->machine, &reduction, clauses_loop(frame, expr->clauses, pass, &reduction));
}

static NEVER_INLINE Value loop_quantifier(Frame *frame, const IrExpr *expr) {
  return loop_with(frame, expr, pass_quantifier);
}

static NEVER_INLINE Value loop_in_general(Frame *frame, const IrExpr *expr) {
  return loop_with(frame, expr, PASSES[expr->reducer]);
}

/* sum, min or max of a range, from its ends. */
static Value reduce_range(Machine *machine, const IrExpr *expr, Value range) {
  Range parts = range_parts(range);
  if (!number_sign(parts.length))
    return conclude(machine, &(Reduction){.expr = expr, .base = machine->scratch.count});
  Number last = range_last(range);
  if (expr->reducer != IR_REDUCE_SUM) {
    if ((number_sign(parts.step) > 0) == (expr->reducer == IR_REDUCE_MIN))
      number_replace(&last, number_retain(parts.first));
    return value_of_number(last);
  }
  Number mean = number_add(parts.first, last);
  number_replace(&mean, number_divide(mean, number_of_small(2)));
  Value total = arithmetic_apply(machine, expr->span, IR_MULTIPLY, value_of_number(mean),
                                 value_of_number(parts.length));
  number_release(mean);
  number_release(last);
  return total;
}

/* VALUE_NONE unless this is a list or a set of small integers, and so is each step to the result. */
static Value reduce_integers(IrReducer reducer, Value collection) {
  if (!value_is_stored_as(collection, VALUE_LIST) && !value_is_stored_as(collection, VALUE_SET))
    return VALUE_NONE;
  const Compound *stored = value_compound(collection);
  int64_t result = 0;
  for (size_t i = 0; i < stored->count; i++) {
    if (!value_is_small(stored->items[i])) return VALUE_NONE;
    int64_t next = value_small(stored->items[i]);
    if (reducer == IR_REDUCE_SUM)
      result += next;
    else if (!i || (next < result) == (reducer == IR_REDUCE_MIN))
      result = next;
    if (result > NUMBER_SMALL_MAX || result < NUMBER_SMALL_MIN) return VALUE_NONE;
  }
  return stored->count ? value_of_int(result) : VALUE_NONE;
}

NEVER_INLINE Value reduce_collection(Frame *frame, const IrExpr *expr, Value collection) {
  const IrClause *loop = expr->clauses.items;
  if (value_is_stored_as(collection, VALUE_RANGE)) {
    value_replace(&collection, reduce_range(frame->machine, expr, collection));
    return collection;
  }
  Value plain = reduce_integers(expr->reducer, collection);
  if (!value_is_none(plain)) {
    if (!machine_spend(frame->machine, loop->expr->span, value_compound(collection)->count / 8))
      plain = VALUE_NONE;
    value_release(collection);
    return plain;
  }
  Iterator elements;
  if (!clause_iterator_of(frame->machine, loop, collection, &elements)) return VALUE_NONE;
  Reduction reduction = start(frame->machine, expr);
  return finish(frame->machine, &reduction,
                clauses_iterate(frame, loop, elements, (IrClauses){0}, PASSES[expr->reducer], &reduction));
}

Value handle_loop(Frame *frame, const IrExpr *expr) {
  IrReducer reducer = expr->reducer;
  if (reducer == IR_REDUCE_ALL || reducer == IR_REDUCE_ANY) return loop_quantifier(frame, expr);
  if (UNLIKELY(reducer >= IR_REDUCE_ARGMIN) && site_of(frame->machine, expr)->credit >= 0)
    return enclose_site(frame, expr, loop_in_general);
  bool knows_ranges = reducer == IR_REDUCE_SUM || reducer == IR_REDUCE_MIN || reducer == IR_REDUCE_MAX;
  const IrClause *first = expr->clauses.items;
  if (reducer == IR_REDUCE_COUNT && first->expr->op != IR_RANGE && !site_of(frame->machine, expr)->is_plain &&
      enclose_is_lookup(frame, first->expr))
    return enclose_site(frame, expr, loop_in_general);
  return knows_ranges && first->implicit ? reduce_collection(frame, expr, evaluate(frame, first->expr))
                                         : loop_in_general(frame, expr);
}

static NEVER_INLINE Value reduce_in_general(Frame *frame, const IrExpr *expr) {
  Reduction reduction = start(frame->machine, expr);
  LoopControl control = LOOP_CONTINUE;
  for (size_t i = 0; i < expr->operand_count && control == LOOP_CONTINUE; i++) {
    reduction.element = expr->operands[i];
    control = PASSES[expr->reducer](frame, &reduction);
  }
  return finish(frame->machine, &reduction, control);
}

/* The rest of a `min` or `max`, whose operand `from` gave a key that is no small integer. */
static NEVER_INLINE Value extreme_from(Frame *frame, const IrExpr *expr, Value best, Value key, size_t from) {
  Reduction reduction = {expr, expr->operands[from], best, best, frame->machine->scratch.count, 0};
  LoopControl control = offer_key(frame, &reduction, key);
  while (++from < expr->operand_count && control == LOOP_CONTINUE) {
    reduction.element = expr->operands[from];
    control = pass_extreme(frame, &reduction);
  }
  return finish(frame->machine, &reduction, control);
}

Value handle_reduce(Frame *frame, const IrExpr *expr) {
  if (expr->reducer != IR_REDUCE_MIN && expr->reducer != IR_REDUCE_MAX) return reduce_in_general(frame, expr);
  Value best = VALUE_NONE;
  for (size_t i = 0; i < expr->operand_count; i++) {
    Value key = evaluate(frame, expr->operands[i]);
    if (UNLIKELY(!value_is_small(key))) return extreme_from(frame, expr, best, key, i);
    if (!i || (value_small(key) < value_small(best)) == (expr->reducer == IR_REDUCE_MIN)) best = key;
  }
  return best;
}
