/* Runs the system's C compiler ($CC, else cc) in the background, without a shell, and loads what it makes.

   The work is done in a private temporary folder by a forked keeper process. The keeper stops the compiler
   and removes the folder as soon as its pipe from this process closes, so that happens however this process
   ends, even by SIGKILL. */
#ifndef ORMSC_RUNTIME_NATIVE_COMPILER_H
#define ORMSC_RUNTIME_NATIVE_COMPILER_H

#include <sys/types.h>

#include "support/buffer.h"

/* A zeroed one is not running. */
typedef struct Compilation {
  pid_t keeper;
  int channel;
} Compilation;

/* False if no process could be started. */
bool compilation_start(Compilation *compilation, const Buffer *source);
/* Waits at most so long. */
bool compilation_is_done(const Compilation *compilation, int milliseconds);
/* Ends a compilation that is done. Gives a handle for dlsym(), or NULL and the reason. */
void *compilation_finish(Compilation *compilation, const char **problem);
void compilation_cancel(Compilation *compilation);

#endif
