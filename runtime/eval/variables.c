/* Constants and `let`s, which are computed when they are first read, and the scopes that keep them. */
#include "runtime/eval/enclose.h"
#include "runtime/eval/handlers.h"

void scope_open(Scope *scope, const IrModel *model, Instance *instance, const Value *state, Value *storage) {
  *scope = (Scope){.model = model,
                   .instance = instance,
                   .params = instance ? instance->key.params : NULL,
                   .state = storage,
                   .lets = storage + model->state_count + 1};
  for (size_t i = 0; i < model->state_count; i++) scope->state[i] = state ? state[i] : VALUE_NONE;
  scope->state[model->state_count] = VALUE_NONE;
  for (size_t i = 0; i < model->let_count; i++) scope->lets[i] = instance ? instance->lets[i] : VALUE_NONE;
  if (instance) instance->open_scopes++;
}

void scope_close(Machine *machine, Scope *scope) {
  for (size_t i = 0; i < scope->model->let_count; i++)
    if (!scope->instance || value_is_none(scope->instance->lets[i])) value_release(scope->lets[i]);
  if (scope->instance) scope->instance->open_scopes--;
  if (scope->memos) memos_free(scope->memos, machine->program->function_count);
}

/* A constant or a `let` whose value is being computed. The chain of them shows a circular definition. */
typedef struct PendingVariable {
  const IrVariable *variable;
  const void *owner; /* its scope or instance, which tells apart the copies of one variable */
  const struct PendingVariable *outer;
  size_t depth; /* how many are outside it */
} PendingVariable;

/* Adds the links from `first` to `link`, in the order in which they were needed. */
static void trace_circle(Machine *machine, const PendingVariable *first, const PendingVariable *link,
                         Buffer *circle) {
  if (link == first) return;
  trace_circle(machine, first, link->outer, circle);
  if (!link->variable->name) return;
  buffer_format(circle, "%s → ", link->variable->name);
  diagnostic_place(machine->error, link->variable->span, "by way of `%s`", link->variable->name);
}

static Value refuse_circle(Machine *machine, const PendingVariable *first, const Span *use) {
  const char *name = machine_quote(machine, first->variable->span);
  machine_fail(machine, first->variable->span, "`%s` is defined in terms of itself: it needs its own value",
               name);
  Buffer circle = {0};
  trace_circle(machine, first, machine->pending, &circle);
  diagnostic_context(machine->error, "the circle is %s → %s%s", name, machine_keep(machine, &circle), name);
  diagnostic_place(machine->error, *use, "it is needed again here");
  return machine_help(machine, "give it a value that does not need itself");
}

static Value compute(Machine *machine, Scope *scope, const IrVariable *variable, const void *owner,
                     const Span *use) {
  /* Below this depth only short circles are sought; longer ones end at the limit of the stack. */
  enum { SHALLOW = 1000, SHORT = 16 };
  const PendingVariable *earlier = machine->pending;
  size_t depth = earlier ? earlier->depth + 1 : 0;
  for (size_t left = depth <= SHALLOW ? depth : SHORT; earlier && left--; earlier = earlier->outer)
    if (earlier->variable == variable && earlier->owner == owner) return refuse_circle(machine, earlier, use);
  if (!evaluate_has_stack(machine, variable->span)) return VALUE_NONE;
  PendingVariable pending = {variable, owner, machine->pending, depth};
  machine->pending = &pending;
  Value value = evaluate_code(machine, scope, &variable->value);
  machine->pending = pending.outer;
  return value;
}

Value handle_constant(Frame *frame, const IrExpr *expr) {
  Machine *machine = frame->machine;
  const IrVariable *constant = machine->program->constants[expr->index];
  if (!constant->value.expr) {
    machine_fail(machine, expr->span, "`%s` has no value", constant->name);
    return machine_help(machine, "give it one with `%s %s=…`", machine_word(machine, ORMSC_WORD_DEFINE),
                        constant->name);
  }
  Value value = compute(machine, NULL, constant, NULL, &expr->span);
  if (value_is_none(value)) return VALUE_NONE;
  value_replace(&machine->enclosing.tables[expr->index], VALUE_NONE);
  /* It is stored first, since its domain may mention it. */
  machine->cache.constants[expr->index] = value;
  if (domain_check_param(machine, NULL, constant->span, constant, value)) return value_retain(value);
  value_replace(&machine->cache.constants[expr->index], VALUE_NONE);
  return VALUE_NONE;
}

Value handle_model_let(Frame *frame, const IrExpr *expr) {
  Scope *scope = frame->scope;
  const IrVariable *let = scope->model->lets[expr->index];
  Value *place = &scope->lets[let->index];
  if (!value_is_none(*place)) return value_retain(*place);
  bool is_shared = scope->instance && !(let->value.expr->reads & IR_READS_STATE);
  if (!is_shared) return value_retain(*place = compute(frame->machine, scope, let, scope, &expr->span));
  Value *shared = &scope->instance->lets[let->index];
  if (value_is_none(*shared)) *shared = compute(frame->machine, scope, let, scope->instance, &expr->span);
  return value_retain(*place = *shared);
}

Value handle_lazy(Frame *frame, const IrExpr *expr) {
  if (UNLIKELY(machine_stack_is_low(frame->machine)) && !evaluate_has_stack(frame->machine, expr->span))
    return VALUE_NONE;
  return value_retain(frame->slots[expr->index] = evaluate(frame, expr->definition));
}

Value handle_unknown_yet(Frame *frame, const IrExpr *expr) {
  Machine *machine = frame->machine;
  if (expr->op == IR_LOCAL && frame->enclosing) return enclose_exact_local(frame, expr);
  if (expr->op == IR_STATE && expr->index == frame->scope->model->state_count)
    return machine_fail(machine, expr->span,
                        "in a partizan game, `turn` is known only while moves are listed");
  return machine_fail(machine, expr->span, "`%s` has no value yet here", machine_quote(machine, expr->span));
}
