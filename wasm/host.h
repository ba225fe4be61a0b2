/* What the default host in WebAssembly asks of JavaScript: see wasm/instance.js. */
#ifndef ORMSC_WASM_HOST_H
#define ORMSC_WASM_HOST_H

#include "include/ormsc.h"

#define IMPORTED(name) __attribute__((import_module("host"), import_name(name)))
#define EXPORTED(name) __attribute__((export_name(name)))

/* These two give 0 or an errno. What they set is from malloc(). `context` is that of the OrmscFiles. */
IMPORTED("read") int host_read(void *context, const char *path, size_t limit, char **bytes, size_t *length);
IMPORTED("resolve") int host_resolve(void *context, const char *path, char **resolved);

IMPORTED("seconds") double host_seconds(void);
/* The memory that may be used, and the engine's own stack. */
IMPORTED("heapBytes") size_t host_heap_bytes(void);
IMPORTED("stackBytes") size_t host_stack_bytes(void);

/* Each ends the instance. */
IMPORTED("end") _Noreturn void host_end(int status);
IMPORTED("fault") _Noreturn void host_fault(const char *claim, const char *file, int line);

/* If it is set, it is called before each large allocation, which is the one sign of life from a long step. */
extern void (*host_on_large_allocation)(void);

#endif
