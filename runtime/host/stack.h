/* A check that the host's stack does not overflow. */
#ifndef ORMSC_RUNTIME_HOST_STACK_H
#define ORMSC_RUNTIME_HOST_STACK_H

#include <stdint.h>

#include "support/memory.h"

/* The lowest address that this thread's stack should reach; 0 outside the library's calls. */
extern _Thread_local uintptr_t stack_limit;

/* WebAssembly keeps calls on a stack of the engine's, which a program cannot see, and only variables whose
   address is taken on its own. This takes so much of the visible stack. */
#ifdef __wasm__
#define STACK_MIRROR(bytes)                                                                                  \
  char frame[bytes];                                                                                         \
  __asm__ volatile("" : : "r"(frame))
#else
#define STACK_MIRROR(bytes) (void)0
#endif

/* For a function that may recurse: it takes as much of the visible stack as of the hidden one. */
static ALWAYS_INLINE void stack_mirror_frame(void) {
  STACK_MIRROR(128);
}

/* For a recursion that follows the nesting of a value, and has no way to fail. Values nest as deep as the
   heap allows, so a stack that runs out is treated like an allocation that fails. */
static ALWAYS_INLINE void stack_check(void) {
  STACK_MIRROR(192); /* much is inlined into these recursions */
  if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < stack_limit)) memory_give_up(SHORTAGE_OF_STACK, 0);
}

#endif
