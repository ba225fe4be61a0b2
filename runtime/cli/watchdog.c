#include "runtime/cli/watchdog.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "runtime/cli/watch.h"
#include "runtime/host/system.h"

enum { GLANCE_NANOSECONDS = 50000000, SECOND_NANOSECONDS = 1000000000, STACK_BYTES = 1 << 18 };

/* In the processor's time, so that a busy machine or a slow reader is not taken for a long step. A solver
   gets longer, since its own summary says more. */
static const double GRACE_SECONDS = 0.25, SOLVER_GRACE_SECONDS = 2;

/* Reads what the working thread may be writing. */
#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)

typedef struct Watchdog {
  Workspace *workspace;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t dismissal;
  bool is_dismissed;
} Watchdog;

static Overrun unnoticed_overrun(Workspace *workspace) {
  if (PEEK(workspace->budget.overrun)) return OVERRUN_NONE;
  if (budget_interrupted) return OVERRUN_INTERRUPT;
  double started, limit = workspace->invocation->options.time_limit;
  __atomic_load(&workspace->budget.started, &started, __ATOMIC_RELAXED);
  return limit > 0 && system_seconds() - started > limit ? OVERRUN_TIME : OVERRUN_NONE;
}

static _Noreturn void end_process(Workspace *workspace, Overrun overrun) {
  const IrQuery *query = workspace->is_data ? NULL : PEEK(workspace->query);
  Budget budget = {.overrun = overrun, .time_limit = workspace->invocation->options.time_limit};
  Diagnostic *error = machine_limit_error(&budget, query ? query->span : (Span){0});
  diagnostic_context(error, "it was in one long step, such as working with numbers of millions of digits");
  fflush(stdout);
  _exit((int)workspace_fail_with(workspace, error, overrun));
}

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

static void *keep_watch(void *context) {
  Watchdog *watchdog = context;
  Workspace *workspace = watchdog->workspace;
  watch_without_workspace();
  clock_t last_in_time = clock();
  while (doze(watchdog)) {
    if (!unnoticed_overrun(workspace)) last_in_time = clock();
    double grace = session_is_solving(workspace->session) ? SOLVER_GRACE_SECONDS : GRACE_SECONDS;
    if ((double)(clock() - last_in_time) < grace * CLOCKS_PER_SEC) continue;
    flockfile(stdout);
    flockfile(stderr);
    Overrun overrun = unnoticed_overrun(workspace);
    if (overrun) end_process(workspace, overrun);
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

void watchdog_start(Workspace *workspace) {
  Watchdog *watchdog = memory_new(1, sizeof *watchdog);
  *watchdog = (Watchdog){workspace, .lock = PTHREAD_MUTEX_INITIALIZER, .dismissal = PTHREAD_COND_INITIALIZER};
  if (start_thread(watchdog))
    workspace->watchdog = watchdog;
  else
    free(watchdog);
}

void watchdog_stop(Workspace *workspace) {
  Watchdog *watchdog = workspace->watchdog;
  if (!watchdog) return;
  pthread_mutex_lock(&watchdog->lock);
  watchdog->is_dismissed = true;
  pthread_cond_signal(&watchdog->dismissal);
  pthread_mutex_unlock(&watchdog->lock);
  pthread_join(watchdog->thread, NULL);
  free(watchdog);
  workspace->watchdog = NULL;
}
