/* What the operating system knows about time and memory. */
#ifndef ORMSC_RUNTIME_HOST_SYSTEM_H
#define ORMSC_RUNTIME_HOST_SYSTEM_H

#include <stddef.h>

/* On a clock that never goes back. */
double system_seconds(void);

/* In bytes. Where the system does not say what is in use, as without /proc, the allocator's count stands for
   it; that includes blocks not yet written to, and so is capped by the peak. */
size_t system_memory_used(void);
size_t system_memory_allocated(void);
size_t system_memory_peak(void);
/* The least of what the machine has, what its container allows and `ulimit -v`. */
size_t system_memory_available(void);
/* Hands back to the system what the allocator has kept of freed blocks. */
void system_memory_trim(void);

#endif
