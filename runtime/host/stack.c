#include "runtime/host/stack.h"

enum { CALLERS_STACK_BYTES = 512 << 10 };

typedef struct StackCall {
  OrmscWork *work;
  void *argument;
} StackCall;

_Thread_local uintptr_t stack_limit;

/* The last eighth is for what runs between two checks, and for the last message. */
static int call_with_limit(void *argument, size_t stack_bytes) {
  const StackCall *call = argument;
  uintptr_t outer = stack_limit;
  stack_limit = (uintptr_t)__builtin_frame_address(0) - stack_bytes / 8 * 7;
  int result = call->work(call->argument, stack_bytes);
  stack_limit = outer;
  return result;
}

int stack_run(const OrmscHost *host, OrmscWork *work, void *argument) {
  StackCall call = {work, argument};
  return host->with_stack ? host->with_stack(host->context, call_with_limit, &call)
                          : call_with_limit(&call, CALLERS_STACK_BYTES);
}
