/* What stops work from outside: Ctrl-C, a lack of memory, and a watchdog. */
#ifndef ORMSC_RUNTIME_CLI_WATCH_H
#define ORMSC_RUNTIME_CLI_WATCH_H

#include "include/ormsc.h"

/* A failed allocation of this thread, outside the library's calls, gets one plain line and ORMSC_LIMIT. */
void watch_memory(void);

/* A closed pipe or an overlong file is then a failed write, after which the command cleans up. */
void watch_writes(void);

/* Ctrl-C now cancels that context; a second one, before the first is noticed, ends the process. With NULL,
   nothing is left to cancel. */
void watch_interrupts(Ormsc *ormsc);
/* Both are safe in a signal handler. */
void interrupt_raise(void);
bool interrupt_is_pending(void);

/* On a clock that never goes back. */
double watch_seconds(void);

/* A thread that ends the process when work goes on past the time limit or Ctrl-C without noticing, as one
   call of GMP can for many seconds. Its message comes between two whole pieces of output. */
typedef struct Watchdog Watchdog;

/* NULL if there is no thread to spare; then the work alone keeps the limits. */
Watchdog *watchdog_start(Ormsc *ormsc);
void watchdog_stop(Watchdog *watchdog);

#endif
