/* runtime/cli/watch.h without signals or threads. JavaScript passes on a Ctrl-C whenever the clock is read,
   and the watchdog looks in at each large allocation, of which a long step of GMP makes many. */
#include "runtime/cli/watch.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/memory.h"
#include "wasm/host.h"

static void end_briefly(void *context, Shortage shortage, size_t bytes) {
  (void)context, (void)shortage, (void)bytes;
  fputs("error: there is no memory left\n", stderr);
  host_end(ORMSC_LIMIT);
}

void watch_memory(void) {
  memory_set_guard((MemoryGuard){.exhausted = end_briefly});
}

/* Node.js has seen to it. */
void watch_writes(void) {}

double watch_seconds(void) {
  return host_seconds();
}

/* ---- Ctrl-C ---- */

static Ormsc *interruptible;

void watch_interrupts(Ormsc *ormsc) {
  interruptible = ormsc;
}

EXPORTED("interrupt") void interrupt_raise(void) {
  if (interruptible && !ormsc_cancel(interruptible)) host_end(ORMSC_CANCELLED);
}

bool interrupt_is_pending(void) {
  return interruptible && ormsc_is_cancelled(interruptible);
}

/* ---- The watchdog ---- */

struct Watchdog {
  Ormsc *ormsc;
  double overdue_since; /* 0 while the work is in time */
};

static Watchdog the_watchdog;

static void look_in(void) {
  Watchdog *watchdog = &the_watchdog;
  double now = watch_seconds(), grace = ormsc_grace(watchdog->ormsc);
  if (grace <= 0 || watchdog->overdue_since <= 0) watchdog->overdue_since = grace > 0 ? now : 0;
  if (grace <= 0 || now - watchdog->overdue_since < grace) return;
  OrmscStatus status = ormsc_abandon(watchdog->ormsc);
  if (status) host_end((int)status);
}

Watchdog *watchdog_start(Ormsc *ormsc) {
  the_watchdog = (Watchdog){.ormsc = ormsc};
  host_on_large_allocation = look_in;
  return &the_watchdog;
}

void watchdog_stop(Watchdog *watchdog) {
  (void)watchdog;
  host_on_large_allocation = NULL;
}
