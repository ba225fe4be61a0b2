/* What the operating system knows about time and memory. */
#ifndef ORMSC_RUNTIME_BASE_SYSTEM_H
#define ORMSC_RUNTIME_BASE_SYSTEM_H

#include <stddef.h>

/* On a clock that never goes back. */
double system_seconds(void);

/* In bytes. Where the present use cannot be read, the peak stands for it. */
size_t system_memory_used(void);
size_t system_memory_peak(void);
/* The least of what the machine has, what its container allows and `ulimit -v`. */
size_t system_memory_available(void);

#endif
