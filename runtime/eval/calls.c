/* Calls of `def`s, built-in functions, questions and models. */
#include <limits.h>

#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/enclose.h"
#include "runtime/eval/handlers.h"
#include "runtime/value/text.h"

/* Stands in a memo for a call that has not returned. No value has this word. */
#define STILL_RUNNING ((Value){2 << VALUE_TAG_BITS | VALUE_TAG_BOOL})

static const char *show_call(Machine *machine, const IrFunction *function, const Value *arguments) {
  Buffer text = {0};
  buffer_format(&text, "%s(", function->name);
  for (size_t i = 0; i < function->parameter_count; i++)
    buffer_format(&text, "%s%s", i ? ", " : "", machine_show(machine, arguments[i]));
  buffer_add_char(&text, ')');
  return machine_keep(machine, &text);
}

/* Arguments that grow with each call would fill the memory long before the depth reached its limit. */
static bool is_too_deep(const Machine *machine) {
  enum { SHALLOW = 1000 };
  if (machine->limits.recursion >= LIMIT_RECURSION) return true;
  size_t memory = machine->budget->memory_limit;
  return machine->limits.recursion > SHALLOW && (machine->limits.waiting_bytes > LIMIT_WAITING_BYTES ||
                                                 (memory && machine->limits.waiting_bytes > memory / 3));
}

static NEVER_INLINE Value refuse_recursion(const Frame *callee, const IrExpr *call, bool circular) {
  Machine *machine = callee->machine;
  if (!circular && !is_too_deep(machine)) postponed_allow(machine);
  const char *name = call->function->name, *shown = show_call(machine, call->function, callee->slots);
  if (circular)
    machine_fail(machine, call->span, "`%s` recurses for ever: %s needs its own result", name, shown);
  else
    machine_fail(machine, call->span, "`%s` recurses too deeply: %zu calls are waiting at %s", name,
                 machine->limits.recursion, shown);
  machine_help(machine,
               "each call must come nearer to a base case, as in `if n == 0 then 1 else n * %s(n - 1)`",
               name);
  if (circular || machine->limits.recursion >= LIMIT_RECURSION) return VALUE_NONE;
  return machine_help(
      machine, "if it does end, the waiting calls need too much memory: work upwards, with a comprehension");
}

static size_t own_items(const Compound *compound) {
  if (!compound_is_view(compound)) return compound->count;
  const Compound *whole = compound_extras(compound)->whole;
  return whole->counted.references == 1 ? whole->count : 0;
}

/* Roughly, the memory that only this call's arguments hold. */
static size_t own_bytes(const Frame *callee, const IrFunction *function) {
  size_t bytes = 0;
  for (size_t i = 0; i < function->parameter_count; i++) {
    Value argument = callee->slots[i];
    if (!value_is_pointer(argument) || value_counted(argument)->references > 1) continue;
    bytes += value_is_number(argument)                  ? number_size(value_number(argument)) / CHAR_BIT
             : value_is_stored_as(argument, VALUE_TEXT) ? text_own_bytes(argument)
                                                        : own_items(value_compound(argument)) * sizeof(Value);
  }
  return bytes;
}

static bool belongs_to_scope(const Frame *callee, const IrFunction *function) {
  return function->model && (function->reads & IR_READS_STATE || !callee->scope->instance);
}

static Memo *memo_of(const Frame *callee, const IrFunction *function) {
  Machine *machine = callee->machine;
  if (!belongs_to_scope(callee, function)) return &machine->cache.memos[function->index];
  if (!callee->scope->memos)
    callee->scope->memos = memory_zeroed(machine->program->function_count, sizeof(Memo));
  return &callee->scope->memos[function->index];
}

/* The place of this call in the memo. It is kept out of line, so that its array is off the stack while the
   recursion goes on. */
static NEVER_INLINE size_t memo_entry(Memo *memo, const Frame *callee, const IrFunction *function) {
  Value parts[function->parameter_count + 1];
  size_t count = 0;
  for (; count < function->parameter_count; count++) parts[count] = value_retain(callee->slots[count]);
  if (function->model && !belongs_to_scope(callee, function))
    parts[count++] = value_of_int((int64_t)callee->scope->instance->index);
  Value key = count == 1 ? parts[0] : tuple_of(parts, count);
  size_t entry = pool_add(&memo->keys, key);
  value_release(key);
  return entry;
}

/* The key that memo_entry() would build, borrowed, if it needs no building; else VALUE_NONE. */
static ALWAYS_INLINE Value plain_key(const Value *arguments, const IrFunction *function) {
  if (function->model) return VALUE_NONE;
  if (function->parameter_count == 1) return arguments[0];
  if (function->parameter_count != 2 || !value_both_small(arguments[0], arguments[1])) return VALUE_NONE;
  int64_t first = value_small(arguments[0]), second = value_small(arguments[1]);
  return pair_fits(first, second) ? pair_of_fitting(first, second) : VALUE_NONE;
}

/* What the call would hold while it waits. */
static ALWAYS_INLINE size_t bytes_held(Value key, const Frame *callee, const IrFunction *function) {
  return value_tag(key) ? 0 : own_bytes(callee, function);
}

/* Adds the call to the memo if it is new. */
static ALWAYS_INLINE size_t find_entry(Memo *memo, Value key, const Frame *callee,
                                       const IrFunction *function) {
  size_t entry = value_is_none(key) ? memo_entry(memo, callee, function) : pool_add(&memo->keys, key);
  if (entry == memo->results.count) ARRAY_PUSH(&memo->results, VALUE_NONE);
  return entry;
}

static ALWAYS_INLINE Value run_in_memo(Frame *callee, const IrExpr *call, Memo *memo, bool is_outermost) {
  Machine *machine = callee->machine;
  Value key = plain_key(callee->slots, call->function);
  size_t bytes = bytes_held(key, callee, call->function);
  size_t entry = find_entry(memo, key, callee, call->function);
  Value result = memo->results.items[entry];
  if (result.bits == STILL_RUNNING.bits) return refuse_recursion(callee, call, true);
  if (!value_is_none(result)) return value_retain(result);
  if (is_too_deep(machine) || machine_stack_is_low(machine)) return refuse_recursion(callee, call, false);
  memo->results.items[entry] = STILL_RUNNING;
  machine->limits.recursion++;
  machine->limits.waiting_bytes += bytes;
  result = evaluate(callee, call->function->body.expr);
  if (UNLIKELY(value_is_none(result)) && machine->limits.lacks_stack)
    result = postponed_unwind(callee, call, is_outermost);
  machine->limits.waiting_bytes -= bytes;
  machine->limits.recursion--;
  return memo->results.items[entry] = value_retain(result);
}

/* When memory runs out, earlier results may be to blame: then the call starts again without them. */
static NEVER_INLINE Value restart_if_crowded(Frame *callee, const IrExpr *call, Memo *memo, Value result) {
  if (!budget_recover(callee->machine->budget) || !value_is_none(result)) return result;
  machine_drop_error(callee->machine);
  memo_empty(memo);
  memo->is_in_use = true;
  result = run_in_memo(callee, call, memo, true);
  memo->is_in_use = false;
  return result;
}

static NEVER_INLINE Value run_memoised(Frame *callee, const IrExpr *call) {
  Machine *machine = callee->machine;
  Memo *memo = memo_of(callee, call->function);
  if (memo->is_in_use) return run_in_memo(callee, call, memo, false);
  bool inherits = memo->results.count;
  machine->cache.restartable += inherits;
  memo->is_in_use = true;
  Value result = run_in_memo(callee, call, memo, true);
  memo->is_in_use = false;
  machine->cache.restartable -= inherits;
  return UNLIKELY(machine->budget->overrun) && inherits ? restart_if_crowded(callee, call, memo, result)
                                                        : result;
}

static void remember_ball(Memo *memo, size_t entry, Ball ball) {
  memo->results.items[entry] = ball_is_exact(ball) ? value_of_number(ball_middle(ball)) : VALUE_NONE;
  if (ball_is_exact(ball)) return;
  while (memo->balls.count <= entry) ARRAY_PUSH(&memo->balls, BALL_UNKNOWN);
  memo->balls.items[entry] = ball;
}

static void remember_other(Memo *memo, size_t entry, Enclosure other) {
  memo->results.items[entry] = other.is_exact ? value_retain(other.value) : VALUE_NONE;
  if (other.is_exact) return;
  while (memo->tables.count <= entry) ARRAY_PUSH(&memo->tables, VALUE_NONE);
  memo->tables.items[entry] = value_retain(other.value);
}

Ball call_enclose_memoised(Frame *callee, const IrExpr *call, Ball (*body)(void *context), void *context,
                           Enclosure *other) {
  Machine *machine = callee->machine;
  Memo *memo = memo_of(callee, call->function);
  bool was_in_use = memo->is_in_use, inherits = !was_in_use && memo->results.count;
  memo->is_in_use = true;
  machine->cache.restartable += inherits;
  Value key = plain_key(callee->slots, call->function);
  size_t bytes = bytes_held(key, callee, call->function);
  size_t entry = find_entry(memo, key, callee, call->function);
  Value result = memo->results.items[entry];
  Ball ball = entry < memo->balls.count ? memo->balls.items[entry] : BALL_UNKNOWN;
  if (!value_is_none(result)) {
    ball = other ? BALL_UNKNOWN : ball_of_value(result);
    if (other && result.bits != STILL_RUNNING.bits) *other = (Enclosure){value_retain(result), true};
  } else if (entry < memo->tables.count && memo->tables.items[entry].bits) {
    if (other) *other = (Enclosure){value_retain(memo->tables.items[entry]), false};
  } else if (!ball_is_known(ball) && !is_too_deep(machine)) {
    memo->results.items[entry] = STILL_RUNNING;
    machine->limits.recursion++;
    machine->limits.waiting_bytes += bytes;
    ball = body(context);
    machine->limits.waiting_bytes -= bytes;
    machine->limits.recursion--;
    if (other && other->value.bits)
      remember_other(memo, entry, *other);
    else
      remember_ball(memo, entry, ball);
  }
  machine->cache.restartable -= inherits;
  memo->is_in_use = was_in_use;
  return ball;
}

static bool is_in_users_file(Span span) {
  return span.source && span.source->folder;
}

/* An error that has its places only inside a standard module goes to the call, which the user can change. */
static bool move_to_call(Diagnostic *error, const IrExpr *call) {
  if (!is_in_users_file(call->span) || is_in_users_file(call->function->body.expr->span) ||
      !error->span.source || is_in_users_file(error->span))
    return false;
  ARRAY_EACH (note, &error->notes)
    if (is_in_users_file(note->span)) return false;
  size_t kept = 0;
  ARRAY_EACH (note, &error->notes) {
    if (note->kind == NOTE_PLACE)
      free(note->text);
    else
      error->notes.items[kept++] = *note;
  }
  error->notes.count = kept;
  error->span = call->span;
  return true;
}

/* Only the innermost call is named, as it has the values that the failing expression saw. */
static NEVER_INLINE void note_call(const Frame *callee, const IrExpr *call) {
  Machine *machine = callee->machine;
  Diagnostic *error = machine->error;
  if (machine->budget->overrun) return;
  if (move_to_call(error, call))
    diagnostic_context(error, "in the call %s", show_call(machine, call->function, callee->slots));
  else if (!machine->messages.error_names_call &&
           (call->span.source != error->span.source || call->span.start != error->span.start))
    diagnostic_place(error, call->span, "in the call %s", show_call(machine, call->function, callee->slots));
  machine->messages.error_names_call = true;
}

static ALWAYS_INLINE Value run_body(Frame *callee, const IrExpr *call) {
  const IrFunction *function = call->function;
  Machine *machine = callee->machine;
  if (!machine_spend(machine, call->span, 1)) return VALUE_NONE;
  if (!function->recursive && UNLIKELY(machine_stack_is_low(machine)) &&
      !evaluate_has_stack(machine, call->span))
    return VALUE_NONE;
  Value result = function->recursive ? run_memoised(callee, call) : evaluate(callee, function->body.expr);
  if (UNLIKELY(value_is_none(result))) note_call(callee, call);
  return result;
}

Value call_run_body(Frame *callee, const IrExpr *call) {
  return run_body(callee, call);
}

static ALWAYS_INLINE bool bind_arguments(Frame *caller, Frame *callee, const IrExpr *call) {
  bool complete = true;
  for (size_t i = 0; i < call->operand_count; i++) {
    if (!call->operands[i])
      complete = false;
    else if (value_is_none(callee->slots[i] = evaluate(caller, call->operands[i])))
      return false;
  }
  if (complete) return true;
  if (!evaluate_has_stack(caller->machine, call->span)) return false;
  for (size_t i = 0; i < call->operand_count; i++)
    if (!call->operands[i] && value_is_none(callee->slots[i] = evaluate(callee, call->function->defaults[i])))
      return false;
  return true;
}

bool call_bind_arguments(Frame *caller, Frame *callee, const IrExpr *call) {
  return bind_arguments(caller, callee, call);
}

Value handle_call(Frame *frame, const IrExpr *expr) {
  size_t slot_count = expr->function->body.slot_count;
  FRAME_OPEN(callee, frame->machine, expr->function->model ? frame->scope : NULL, slot_count);
  Value result = bind_arguments(frame, &callee, expr) ? run_body(&callee, expr) : VALUE_NONE;
  frame_close(&callee, slot_count);
  return result;
}

static Value call_builtin(Frame *frame, const IrExpr *expr) {
  Machine *machine = frame->machine;
  bool would_show = expr->builtin >= BUILTIN_FIRST_QUESTION || expr->builtin == BUILTIN_READ ||
                    expr->builtin == BUILTIN_MATRIX;
  if (UNLIKELY(would_show && machine->limits.speculative)) return machine_fail_speculation(machine);
  Value arguments[expr->operand_count + 1];
  if (!evaluate_each(frame, expr->operands, expr->operand_count, arguments)) return VALUE_NONE;
  Call call = {machine, expr->builtin, arguments, expr->operand_count, expr->span, .expr = expr};
  Value result = expr->builtin < BUILTIN_FIRST_QUESTION
                     ? builtin_call(&call)
                     : machine->questions.ask(machine->questions.context, &call);
  if (UNLIKELY(is_rounding(expr->builtin)) && is_long(arguments[0])) site_earn(site_of(machine, expr));
  value_release_all(arguments, expr->operand_count);
  if (UNLIKELY(machine->limits.speculative) && machine->error)
    value_replace(&result, VALUE_NONE); /* it has tried to warn */
  return result;
}

Value handle_builtin(Frame *frame, const IrExpr *expr) {
  if (UNLIKELY(is_rounding(expr->builtin)) && site_of(frame->machine, expr)->credit >= 0)
    return enclose_site(frame, expr, call_builtin);
  if (is_shape(expr->builtin) && enclose_wants_shape(frame, expr, expr->operands[0]))
    return enclose_site(frame, expr, call_builtin);
  return call_builtin(frame, expr);
}

Value handle_position(Frame *frame, const IrExpr *expr) {
  Value arguments[expr->operand_count + 1];
  if (!evaluate_each(frame, expr->operands, expr->operand_count, arguments)) return VALUE_NONE;
  Value position = position_new(frame->machine, expr->span, expr->model, arguments);
  value_release_all(arguments, expr->operand_count);
  return position;
}
