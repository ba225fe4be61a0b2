/* Recursion that is deeper than the stack, which in a browser holds some hundreds of calls.

   A `def` has no effects, and a recursive one remembers its results. So when the stack runs out, the calls
   fail and unwind as after any error, and on the way one of them is noted. A call near the top then makes
   that one itself, with the stack nearly empty, and starts again; this time the result is in the memo. The
   noted call may run out in turn, so they are kept in a list.

   The call that is noted is not the deepest, but one with a quarter of the stack left. Otherwise the calls
   around it would run out again at once. If no call can be noted or made, the error stands. */
#include "runtime/eval/handlers.h"

void postponed_allow(Machine *machine) {
  machine->limits.lacks_stack = !machine->error && !machine->limits.speculative;
}

static bool has_quarters_left(const Machine *machine, size_t quarters) {
  const MachineLimits *limits = &machine->limits;
  return (uintptr_t)__builtin_frame_address(0) >= limits->stack_floor + limits->stack_room / 4 * quarters;
}

static void postpone(const Frame *callee, const IrExpr *call) {
  MachineLimits *limits = &callee->machine->limits;
  values_free(&limits->postponed.arguments);
  limits->postponed = (PostponedCall){call, callee->scope, .recursion = limits->recursion - 1,
                                      .waiting_bytes = limits->waiting_bytes};
  for (size_t i = 0; i < call->function->parameter_count; i++)
    ARRAY_PUSH(&limits->postponed.arguments, value_retain(callee->slots[i]));
}

/* The calls that would be waiting for it are counted, so that the limits are those of an endless stack. */
static bool run_postponed(Machine *machine, const PostponedCall *postponed) {
  MachineLimits *limits = &machine->limits;
  size_t recursion = limits->recursion, waiting_bytes = limits->waiting_bytes;
  size_t slot_count = postponed->call->function->body.slot_count;
  FRAME_OPEN(callee, machine, postponed->scope, slot_count);
  for (size_t i = 0; i < postponed->arguments.count; i++)
    callee.slots[i] = value_retain(postponed->arguments.items[i]);
  limits->recursion = postponed->recursion;
  limits->waiting_bytes = postponed->waiting_bytes;
  Value result = call_run_body(&callee, postponed->call);
  limits->recursion = recursion;
  limits->waiting_bytes = waiting_bytes;
  frame_close(&callee, slot_count);
  value_release(result);
  return !value_is_none(result);
}

/* Makes the postponed calls, the deepest first, and then the callee's own. */
static Value catch_up(Frame *callee, const IrExpr *call) {
  Machine *machine = callee->machine;
  PostponedCall *noted = &machine->limits.postponed;
  ARRAY(PostponedCall) waiting = {0};
  Value result = VALUE_NONE;
  while (value_is_none(result)) {
    if (machine->error) {
      bool is_deeper = noted->call && (!waiting.count || noted->recursion > ARRAY_LAST(&waiting).recursion);
      if (!machine->limits.lacks_stack || !is_deeper) break;
      ARRAY_PUSH(&waiting, *noted);
      *noted = (PostponedCall){0};
      machine_drop_error(machine);
    }
    if (!waiting.count)
      result = evaluate(callee, call->function->body.expr);
    else if (run_postponed(machine, &ARRAY_LAST(&waiting)))
      values_free(&waiting.items[--waiting.count].arguments);
  }
  /* A call nearer the top has more room, and may yet succeed. */
  if (has_quarters_left(machine, 3)) machine->limits.lacks_stack = false;
  ARRAY_EACH (postponed, &waiting) values_free(&postponed->arguments);
  ARRAY_FREE(&waiting);
  return result;
}

Value postponed_unwind(Frame *callee, const IrExpr *call, bool is_outermost) {
  Machine *machine = callee->machine;
  const PostponedCall *noted = &machine->limits.postponed;
  if (!has_quarters_left(machine, 1)) return VALUE_NONE;
  /* Any other scope than the callee's own may have been closed on the way here. */
  if (!noted->call || (noted->scope && noted->scope != callee->scope))
    postpone(callee, call);
  else if (is_outermost || has_quarters_left(machine, 3))
    return catch_up(callee, call);
  return VALUE_NONE;
}
