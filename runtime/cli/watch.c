#include "runtime/cli/watch.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "support/memory.h"

static void end_briefly(void *context, Shortage shortage, size_t bytes) {
  (void)context, (void)shortage, (void)bytes;
  fputs("error: there is no memory left\n", stderr);
  _exit(ORMSC_LIMIT);
}

void watch_memory(void) {
  memory_set_guard((MemoryGuard){.exhausted = end_briefly});
}

void watch_writes(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

double watch_seconds(void) {
  return ORMSC_DEFAULT_HOST.seconds(ORMSC_DEFAULT_HOST.context, ORMSC_CLOCK_WALL);
}

/* ---- Ctrl-C ---- */

/* Some programs, such as `timeout`, send a signal twice at once: to the process, and to its group. */
static const double ECHO_SECONDS = 0.2;

static Ormsc *volatile interruptible;

void interrupt_raise(void) {
  /* Nothing has been made while a file is being read, so there is nothing to tidy or to report. */
  if (interruptible && !ormsc_cancel(interruptible)) _exit(ORMSC_CANCELLED);
}

bool interrupt_is_pending(void) {
  return interruptible && ormsc_is_cancelled(interruptible);
}

static void on_interrupt(int signal_number) {
  static double first_at;
  (void)signal_number;
  double now = watch_seconds();
  if (!interrupt_is_pending()) first_at = now;
  if (now - first_at > ECHO_SECONDS) _exit(ORMSC_CANCELLED);
  interrupt_raise();
}

void watch_interrupts(Ormsc *ormsc) {
  interruptible = ormsc;
  struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
}

/* ---- The watchdog ---- */

enum { GLANCE_NANOSECONDS = 50000000, SECOND_NANOSECONDS = 1000000000, STACK_BYTES = 1 << 18 };

struct Watchdog {
  Ormsc *ormsc;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t dismissal;
  bool is_dismissed;
};

/* False once the watchdog is dismissed. */
static bool doze(Watchdog *watchdog) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += (until.tv_nsec + GLANCE_NANOSECONDS) / SECOND_NANOSECONDS;
  until.tv_nsec = (until.tv_nsec + GLANCE_NANOSECONDS) % SECOND_NANOSECONDS;
  pthread_mutex_lock(&watchdog->lock);
  if (!watchdog->is_dismissed) pthread_cond_timedwait(&watchdog->dismissal, &watchdog->lock, &until);
  bool is_wanted = !watchdog->is_dismissed;
  pthread_mutex_unlock(&watchdog->lock);
  return is_wanted;
}

/* It counts the processor's time, so that a busy machine or a slow reader is not taken for a long step. */
static void *keep_watch(void *context) {
  Watchdog *watchdog = context;
  watch_memory();
  clock_t last_in_time = clock();
  while (doze(watchdog)) {
    double grace = ormsc_grace(watchdog->ormsc);
    if (grace <= 0) last_in_time = clock();
    if (grace <= 0 || (double)(clock() - last_in_time) < grace * CLOCKS_PER_SEC) continue;
    flockfile(stdout);
    flockfile(stderr);
    OrmscStatus status = ormsc_abandon(watchdog->ormsc);
    if (status) _exit((int)status);
    funlockfile(stderr);
    funlockfile(stdout);
  }
  return NULL;
}

/* The new thread takes no signals. */
static bool start_thread(Watchdog *watchdog) {
  pthread_attr_t attributes;
  sigset_t all, before;
  if (pthread_attr_init(&attributes)) return false;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  bool started = !pthread_create(&watchdog->thread, &attributes, keep_watch, watchdog);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

Watchdog *watchdog_start(Ormsc *ormsc) {
  Watchdog *watchdog = memory_new(1, sizeof *watchdog);
  *watchdog = (Watchdog){ormsc, .lock = PTHREAD_MUTEX_INITIALIZER, .dismissal = PTHREAD_COND_INITIALIZER};
  if (start_thread(watchdog)) return watchdog;
  free(watchdog);
  return NULL;
}

void watchdog_stop(Watchdog *watchdog) {
  if (!watchdog) return;
  pthread_mutex_lock(&watchdog->lock);
  watchdog->is_dismissed = true;
  pthread_cond_signal(&watchdog->dismissal);
  pthread_mutex_unlock(&watchdog->lock);
  pthread_join(watchdog->thread, NULL);
  free(watchdog);
}
