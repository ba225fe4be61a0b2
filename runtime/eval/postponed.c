/* Recursion that is deeper than the stack, which in a browser holds some hundreds of calls.

   A `def` has no effects, and a recursive one remembers its results. So when the stack runs out, the calls
   fail and unwind as after any error, and on the way one of them is noted. A call near the top then makes
   that one itself, with the stack nearly empty, and starts again; this time the result is in the memo. The
   noted call may run out in turn, so they are kept in a list.

   The call that is noted is not the deepest, but one with a quarter of the stack left. Otherwise the calls
   around it would run out again at once. If no call can be noted or made, the error stands.

   A call with a wide loop over deep recursions would start again for each element, and take quadratic time.
   So when one call has failed often, those below it catch up by themselves, down to half of the stack. If the
   loop lies lower still, such a call fails often in turn, and has itself postponed, which moves the loop up.
 */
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

enum { MANY_FAILURES = 8 };

typedef struct WaitingCall {
  PostponedCall postponed; /* without a `call` for the one that catches up */
  unsigned failures;
} WaitingCall;

/* Leaves the error standing, and the waiting call to one nearer the top. */
static void hand_over(const Frame *callee, const IrExpr *call, WaitingCall *waiting) {
  MachineLimits *limits = &callee->machine->limits;
  if (!waiting->postponed.call) {
    postpone(callee, call);
    return;
  }
  values_free(&limits->postponed.arguments);
  limits->postponed = waiting->postponed;
  waiting->postponed = (PostponedCall){0};
}

/* Makes the postponed calls, the deepest first, and then the callee's own. */
static Value catch_up(Frame *callee, const IrExpr *call, bool is_at_top) {
  Machine *machine = callee->machine;
  MachineLimits *limits = &machine->limits;
  PostponedCall *noted = &limits->postponed;
  bool caught_sooner = limits->catches_sooner;
  ARRAY(WaitingCall) waiting = {0};
  ARRAY_PUSH(&waiting, (WaitingCall){0});
  Value result = VALUE_NONE;
  while (value_is_none(result)) {
    WaitingCall *last = &ARRAY_LAST(&waiting);
    if (machine->error) {
      bool is_deeper = noted->call && (waiting.count == 1 || noted->recursion > last->postponed.recursion);
      if (!limits->lacks_stack || !is_deeper) {
        caught_sooner &= is_at_top; /* its neighbours would fare no better */
        break;
      }
      if (++last->failures > MANY_FAILURES && !is_at_top) {
        hand_over(callee, call, last);
        caught_sooner = false;
        break;
      }
      /* After a hand-over the calls in between are better kept here, where they are not lost. */
      if (last->failures > MANY_FAILURES && !limits->catches_sooner) last->failures = 0;
      ARRAY_PUSH(&waiting, {.postponed = *noted});
      *noted = (PostponedCall){0};
      machine_drop_error(machine);
      last = &ARRAY_LAST(&waiting);
    }
    limits->catches_sooner = is_at_top && last->failures >= MANY_FAILURES;
    if (waiting.count == 1)
      result = evaluate(callee, call->function->body.expr);
    else if (run_postponed(machine, &last->postponed))
      values_free(&waiting.items[--waiting.count].postponed.arguments);
  }
  limits->catches_sooner = caught_sooner;
  /* A call nearer the top has more room, and may yet succeed. */
  if (has_quarters_left(machine, 3)) limits->lacks_stack = false;
  ARRAY_EACH (each, &waiting) values_free(&each->postponed.arguments);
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
    return catch_up(callee, call, true);
  else if (machine->limits.catches_sooner && has_quarters_left(machine, 2))
    return catch_up(callee, call, false);
  return VALUE_NONE;
}
