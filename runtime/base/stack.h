/* A stack large enough for a `def` that recurses a million deep. Only the part that is used takes memory. */
#ifndef ORMSC_RUNTIME_BASE_STACK_H
#define ORMSC_RUNTIME_BASE_STACK_H

#include <stddef.h>

/* Gives what `work` gives. `work` learns how many bytes of stack it may use: fewer where memory is tight. */
int stack_run(int (*work)(void *context, size_t stack_bytes), void *context);

#endif
