/* A check that the host's stack does not overflow. */
#ifndef ORMSC_RUNTIME_HOST_STACK_H
#define ORMSC_RUNTIME_HOST_STACK_H

#include <stdint.h>

#include "support/memory.h"

/* The lowest address that this thread's stack should reach; 0 outside the library's calls. */
extern _Thread_local uintptr_t stack_limit;

/* WebAssembly keeps calls on a stack of the engine's, which a program cannot see, and only variables whose
   address is taken on its own. A function that may recurse calls this, to take as much of the visible stack
   as it takes of the hidden one. */
static ALWAYS_INLINE void stack_mirror_frame(void) {
#ifdef __wasm__
  char frame[128];
  __asm__ volatile("" : : "r"(frame));
#endif
}

/* For a recursion that follows the nesting of a value, and has no way to fail. Values nest as deep as the
   heap allows, so a stack that runs out is treated like an allocation that fails. */
static ALWAYS_INLINE void stack_check(void) {
#ifdef __wasm__
  char frame[192]; /* as above, but much is inlined into these recursions */
  __asm__ volatile("" : : "r"(frame));
#endif
  if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < stack_limit)) memory_give_up(SHORTAGE_OF_STACK, 0);
}

#endif
