/* The evaluator walks the IR, and so defines what the language means. Each operation has a handler; integers
   and variables that already have a value are read in place, without one. */
#ifndef ORMSC_RUNTIME_EVAL_EVALUATE_H
#define ORMSC_RUNTIME_EVAL_EVALUATE_H

#include "runtime/eval/instance.h"

/* One state of one instance, with what has been computed in it so far. */
typedef struct Scope {
  const IrModel *model;
  Instance *instance; /* NULL while a position's parameters are still being found */
  const Value *params;
  Value *state; /* borrowed; one more than the model has, for a partizan game's `turn` */
  Value *lets;  /* borrowed where the instance has them too */
  Memo *memos;  /* of the recursive `def`s that read the state; NULL until one is called */
} Scope;

/* How many values of storage a scope needs. */
static inline size_t scope_size(const IrModel *model) {
  return (size_t)model->state_count + 1 + model->let_count;
}

/* `instance` and `state` may be NULL. */
void scope_open(Scope *scope, const IrModel *model, Instance *instance, const Value *state, Value *storage);
void scope_close(Machine *machine, Scope *scope);

/* Declares `scope`, with its storage on the stack, and opens it. */
#define SCOPE_OPEN(scope, model, instance, state)                                                            \
  Value scope##_storage[scope_size(model)];                                                                  \
  Scope scope;                                                                                               \
  scope_open(&(scope), model, instance, state, scope##_storage)
#define SCOPE_OPEN_AT(scope, position)                                                                       \
  SCOPE_OPEN(scope, position_model(position), position_instance(position), value_compound(position)->items)

/* Sets `state`, borrowing, to the values of `next` and the scope's own where those are VALUE_NONE. */
static inline void scope_next_state(const Scope *scope, const Value *next, Value *state) {
  for (size_t i = 0; i < scope->model->state_count; i++)
    state[i] = value_is_none(next[i]) ? scope->state[i] : next[i];
}

typedef struct Frame {
  Machine *machine;
  Scope *scope; /* NULL at file level */
  Value *slots;
  const Value *places[IR_LAZY - IR_CONSTANT + 1]; /* where each kind of variable is */
  struct BallFrame *enclosing;                    /* while it is also at work in balls: see enclose.h */
} Frame;

static inline void frame_open(Frame *frame, Machine *machine, Scope *scope, Value *slots, size_t slot_count) {
  for (size_t i = 0; i < slot_count; i++) slots[i] = VALUE_NONE;
  *frame = (Frame){machine,
                   scope,
                   slots,
                   {machine->cache.constants, scope ? scope->params : NULL, scope ? scope->state : NULL,
                    scope ? scope->lets : NULL, slots, slots},
                   NULL};
}

/* Declares `frame`, with its slots on the stack, and opens it. */
#define FRAME_OPEN(frame, machine, scope, slot_count)                                                        \
  Value frame##_slots[(slot_count) + 1];                                                                     \
  Frame frame;                                                                                               \
  frame_open(&(frame), machine, scope, frame##_slots, slot_count)

static inline void frame_close(const Frame *frame, size_t slot_count) {
  value_release_all(frame->slots, slot_count);
}

typedef Value (*Handler)(Frame *frame, const IrExpr *expr);
extern const Handler EVALUATE_HANDLERS[IR_OP_COUNT];

/* The value, borrowed, if it can be had without work; else VALUE_NONE. */
static ALWAYS_INLINE Value evaluate_peek(const Frame *frame, const IrExpr *expr) {
  unsigned place = (unsigned)expr->op - IR_CONSTANT;
  if (place < COUNT_OF(frame->places)) return frame->places[place][expr->index];
  return expr->op == IR_INTEGER ? value_of_number(number_of_small(expr->integer)) : VALUE_NONE;
}

/* Borrowed; VALUE_NONE unless this is a stored list or a tuple with that element. */
static ALWAYS_INLINE Value evaluate_plain_element(Value list, int64_t index) {
  if (LIKELY(value_is_stored_as(list, VALUE_LIST)) || value_is_stored_as(list, VALUE_TUPLE))
    return (uint64_t)index - 1 < value_compound(list)->count ? value_compound(list)->items[index - 1]
                                                             : VALUE_NONE;
  if (!value_is_pair(list) || (uint64_t)index - 1 >= 2) return VALUE_NONE;
  return value_of_number(number_of_small(index == 1 ? pair_first(list) : pair_second(list)));
}

/* As evaluate_peek(), and it also sees `xs[i]`. */
static ALWAYS_INLINE Value evaluate_peek_indexed(const Frame *frame, const IrExpr *expr) {
  if (expr->op != IR_INDEX) return evaluate_peek(frame, expr);
  Value index = evaluate_peek(frame, expr->operands[1]);
  if (expr->operand_count != 2 || !value_is_small(index)) return VALUE_NONE;
  return evaluate_plain_element(evaluate_peek(frame, expr->operands[0]), value_small(index));
}

static ALWAYS_INLINE Value evaluate(Frame *frame, const IrExpr *expr) {
  stack_mirror_frame();
  Value known = evaluate_peek(frame, expr);
  return known.bits ? value_retain(known) : EVALUATE_HANDLERS[expr->op](frame, expr);
}

/* Whether evaluate_peek_indexed() shows both operands to be small integers. A handler that asks this first,
   and leaves the rest to another function, calls nothing in the commonest case and so saves no registers. */
static ALWAYS_INLINE bool evaluate_two_integers(const Frame *frame, const IrExpr *expr, Value *a, Value *b) {
  return value_is_small(*a = evaluate_peek_indexed(frame, expr->operands[0])) &&
         value_is_small(*b = evaluate_peek_indexed(frame, expr->operands[1]));
}

/* As evaluate(), where a bool is expected. A call through a table is dear in WebAssembly, so there the
   commonest conditions go without one. */
static ALWAYS_INLINE Value evaluate_truth(Frame *frame, const IrExpr *expr) {
#ifdef __wasm__
  Value a, b;
  if ((expr->op == IR_EQUAL || expr->op == IR_NOT_EQUAL) && evaluate_two_integers(frame, expr, &a, &b))
    return value_of_bool((a.bits == b.bits) == (expr->op == IR_EQUAL));
#endif
  return evaluate(frame, expr);
}

/* Takes a value that is no bool, or VALUE_NONE, and fails. */
Value evaluate_refuse_condition(Frame *frame, const IrExpr *expr, Value value);

/* VALUE_TRUE, VALUE_FALSE or VALUE_NONE. */
static ALWAYS_INLINE Value evaluate_condition(Frame *frame, const IrExpr *expr) {
  Value truth = evaluate_truth(frame, expr);
  return LIKELY(value_is_bool(truth)) ? truth : evaluate_refuse_condition(frame, expr, truth);
}

/* Both operands, or neither. */
static ALWAYS_INLINE bool evaluate_both(Frame *frame, const IrExpr *expr, Value *a, Value *b) {
  *a = evaluate(frame, expr->operands[0]);
  if (UNLIKELY(value_is_none(*a))) return false;
  *b = evaluate(frame, expr->operands[1]);
  if (LIKELY(!value_is_none(*b))) return true;
  value_release(*a);
  return false;
}

/* All of them, or none. An expression that is NULL gives VALUE_NONE. */
bool evaluate_each(Frame *frame, IrExpr *const *exprs, size_t count, Value *values);

/* In a frame of its own. */
Value evaluate_code(Machine *machine, Scope *scope, const IrCode *code);
/* Gives up the value, and fails, unless it is a number. `role` is as in "a cost must be a number". */
Number evaluate_as_number(Machine *machine, Span span, Value value, const char *role);
/* Fails, and gives false, if there is no room for another call. */
bool evaluate_has_stack(Machine *machine, Span span);

/* Adds "in Tank(level = 4)" and then `detail` to the machine's error. */
void scope_note(Machine *machine, const Scope *scope, const char *detail);

/* Whether any decision is available. The rest of running decisions is in runtime/model/. */
bool scope_has_decision(Machine *machine, Scope *scope, bool *any);
/* The model's entry in `cache.offered`. */
static inline bool *scope_offered(Machine *machine, const Scope *scope) {
  bool **offered = &machine->cache.offered[scope->model->index];
  if (UNLIKELY(!*offered)) *offered = memory_zeroed(scope->model->decision_count, sizeof(bool));
  return *offered;
}

static inline bool step_is_draw(const IrStep *step) {
  return step->kind == IR_STEP_CHANCE || step->kind == IR_STEP_ADVERSARY;
}

/* ---- Clauses ---- */

/* What a pass of a loop asks for. */
typedef enum LoopControl { LOOP_CONTINUE, LOOP_BREAK, LOOP_ERROR } LoopControl;

/* Takes what the clause's expression gave, which may be VALUE_NONE, and starts on it. */
bool clause_iterator_of(Machine *machine, const IrClause *clause, Value collection, Iterator *iterator);
/* Takes the two ends of an IR_RANGE. */
Value evaluate_range_from(Frame *frame, const IrExpr *expr, Value first, Value last);

/* Takes the iterator of a `for`, which has not begun, and may give one that leaves out elements on which the
   clause's filter is sure to be false (filters.c). */
Iterator filter_narrow(Frame *frame, const struct IrFilter *filter, Iterator all);

static ALWAYS_INLINE Iterator clause_narrow(Frame *frame, const IrClause *clause, Iterator all) {
  enum { FEW = 16 };
  bool may_pay = UNLIKELY(clause->filter) && (all.remaining > FEW || frame->machine->budget->eager);
  return may_pay ? filter_narrow(frame, clause->filter, all) : all;
}

/* Starts on the collection of a `for`, `chance` or `adversary`. For small integers `a..b` it builds
   nothing. */
static ALWAYS_INLINE bool clause_iterator(Frame *frame, const IrClause *clause, Iterator *iterator) {
  const IrExpr *expr = clause->expr;
  Value collection, first, last;
  if (expr->op == IR_RANGE && expr->operand_count == 2) {
    if (!evaluate_both(frame, expr, &first, &last)) return false;
    if (LIKELY(value_both_small(first, last))) {
      *iterator = clause_narrow(frame, clause, iterator_of_integers(value_small(first), value_small(last)));
      return true;
    }
    collection = evaluate_range_from(frame, expr, first, last);
  } else {
    collection = evaluate(frame, expr);
  }
  if (value_is_stored_as(collection, VALUE_LIST) || value_is_stored_as(collection, VALUE_SET)) {
    *iterator = clause_narrow(frame, clause, iterator_take_stored(collection));
    return true;
  }
  Iterator other; /* so that the caller's may stay in registers */
  if (!clause_iterator_of(frame->machine, clause, collection, &other)) return false;
  *iterator = clause_narrow(frame, clause, other);
  return true;
}

/* Runs a clause other than a `for`: LOOP_BREAK if an `if` does not hold. */
static ALWAYS_INLINE LoopControl clause_run(Frame *frame, const IrClause *clause) {
  if (clause->kind == IR_CLAUSE_IF) {
    Value truth = evaluate_condition(frame, clause->expr);
    return value_is_true(truth) ? LOOP_CONTINUE : truth.bits ? LOOP_BREAK : LOOP_ERROR;
  }
  Value value = clause->kind == IR_CLAUSE_BIND ? evaluate(frame, clause->expr) : VALUE_NONE;
  value_replace(&frame->slots[clause->slot], value);
  return value.bits || clause->kind == IR_CLAUSE_LET ? LOOP_CONTINUE : LOOP_ERROR;
}

/* Runs lets and binds. */
bool clauses_bind(Frame *frame, IrClauses clauses);
typedef LoopControl (*ClausePass)(Frame *frame, void *context);
/* Calls `pass` for each pass through the clauses, for as long as it gives LOOP_CONTINUE. */
LoopControl clauses_run(Frame *frame, IrClauses clauses, ClausePass pass, void *context);

/* Takes the iterator, and runs the `inner` clauses for each of its elements. With a constant `pass` it
   compiles to a loop without a call. */
static ALWAYS_INLINE LoopControl clauses_iterate(Frame *frame, const IrClause *loop, Iterator iterator,
                                                 IrClauses inner, ClausePass pass, void *context) {
  LoopControl control = LOOP_CONTINUE;
  while (control == LOOP_CONTINUE && iterator.remaining) {
    value_replace(&frame->slots[loop->slot], iterator_next(&iterator));
    if (UNLIKELY(!machine_spend(frame->machine, loop->expr->span, 1)))
      control = LOOP_ERROR;
    else
      control = inner.count ? clauses_run(frame, inner, pass, context) : pass(frame, context);
  }
  iterator_free(&iterator);
  return control;
}

/* clauses_run(), in line, for clauses that start with a `for`. */
static ALWAYS_INLINE LoopControl clauses_loop(Frame *frame, IrClauses clauses, ClausePass pass,
                                              void *context) {
  Iterator iterator;
  if (!clause_iterator(frame, clauses.items, &iterator)) return LOOP_ERROR;
  return clauses_iterate(frame, clauses.items, iterator, (IrClauses){clauses.items + 1, clauses.count - 1},
                         pass, context);
}

#endif
