/* A stack large enough for a `def` that recurses a million deep. Only the part that is used takes memory. */
#ifndef ORMSC_RUNTIME_HOST_STACK_H
#define ORMSC_RUNTIME_HOST_STACK_H

#include <stdint.h>

#include "support/memory.h"

/* Gives what `work` gives. `work` learns how many bytes of stack it may use: at most a third of the
   memory, so that a recursion without end is refused long before the machine is full. */
int stack_run(int (*work)(void *context, size_t stack_bytes), void *context);

/* The lowest address that this thread's stack should reach; 0 outside stack_run(). */
extern _Thread_local uintptr_t stack_limit;

/* For a recursion that follows the nesting of a value, and has no way to fail. Values nest as deep as the
   heap allows, so a stack that runs out is treated like an allocation that fails. */
static inline void stack_check(void) {
  if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < stack_limit)) memory_give_up(SHORTAGE_OF_STACK, 0);
}

/* Hands back to the system what an earlier, deeper recursion took. */
void stack_trim(void);

#endif
