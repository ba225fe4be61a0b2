/* A stack large enough for a `def` that recurses a million deep. Only the part that is used takes memory. */
#ifndef ORMSC_RUNTIME_BASE_STACK_H
#define ORMSC_RUNTIME_BASE_STACK_H

#include <stddef.h>

/* Gives what `work` gives. `work` learns how many bytes of stack it may use: at most a third of the
   memory, so that a recursion without end is refused long before the machine is full. */
int stack_run(int (*work)(void *context, size_t stack_bytes), void *context);

#endif
