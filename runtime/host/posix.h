/* The parts of the default host on a POSIX system. Only the files named posix* call the operating system, so
   a port replaces just these with its own ORMSC_DEFAULT_HOST. */
#ifndef ORMSC_RUNTIME_HOST_POSIX_H
#define ORMSC_RUNTIME_HOST_POSIX_H

#include "include/ormsc.h"
#include "support/sha256.h"

/* The allocator's count, which stands for the memory in use where there is no /proc. It includes blocks that
   are not yet written to, and so is capped by the peak. */
size_t posix_memory_allocated(void);

/* See OrmscCompiler. */
void *posix_compiler_start(const char *source);
bool posix_compiler_is_done(void *job, int milliseconds);
const char *posix_compiler_load(void *job);
void *posix_compiler_find(void *job, const char *name);
void posix_compiler_release(void *job);

/* The cache of kernels. Loading gives what dlopen() does, or NULL; storing copies the file `library`. */
Digest posix_cache_key(const char *flags, const char *source);
void *posix_cache_load(const Digest *key);
void posix_cache_store(const Digest *key, const char *library);

/* See OrmscThreads. */
size_t posix_threads_cores(void);
void *posix_threads_start(void (*work)(void *argument), void *argument);
void posix_threads_join(void *thread);

#endif
