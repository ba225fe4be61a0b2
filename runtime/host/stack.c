#include "runtime/host/stack.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "runtime/host/system.h"

#define LARGEST_STACK ((size_t)4 << 30)
#define ORDINARY_STACK ((size_t)4 << 20)
#define GUARD_BYTES ((size_t)1 << 20) /* more than any frame, so that an overflow cannot leap over it */

typedef struct Job {
  int (*work)(void *context, size_t stack_bytes);
  void *context;
  size_t stack_bytes;
  int result;
} Job;

_Thread_local uintptr_t stack_limit;

/* The last eighth is for what runs between two checks, and for the last message. */
static void *run_job(void *argument) {
  Job *job = argument;
  stack_limit = (uintptr_t)__builtin_frame_address(0) - job->stack_bytes / 8 * 7;
  job->result = job->work(job->context, job->stack_bytes);
  stack_limit = 0;
  return NULL;
}

void stack_trim(void) {
  uintptr_t low = (stack_limit / GUARD_BYTES + 1) * GUARD_BYTES;
  uintptr_t high = ((uintptr_t)__builtin_frame_address(0) / GUARD_BYTES - 1) * GUARD_BYTES;
  if (stack_limit && low + ORDINARY_STACK < high) madvise((void *)low, high - low, MADV_DONTNEED);
}

/* Meanwhile every signal goes to the thread that works. */
static void await(pthread_t thread) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_join(thread, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool run_in_thread(Job *job) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes)) return false;
  bool started = !pthread_attr_setstacksize(&attributes, job->stack_bytes) &&
                 !pthread_attr_setguardsize(&attributes, GUARD_BYTES) &&
                 !pthread_create(&thread, &attributes, run_job, job);
  pthread_attr_destroy(&attributes);
  if (started) await(thread);
  return started;
}

int stack_run(int (*work)(void *context, size_t stack_bytes), void *context) {
#ifdef M_ARENA_MAX
  /* A thread's own arena would grow by many small steps, and reserve much address space. */
  mallopt(M_ARENA_MAX, 1);
#endif
  size_t share = system_memory_available() / 3;
  Job job = {.work = work, .context = context, .stack_bytes = share < LARGEST_STACK ? share : LARGEST_STACK};
  for (job.stack_bytes -= job.stack_bytes % ORDINARY_STACK; job.stack_bytes > ORDINARY_STACK;
       job.stack_bytes /= 2)
    if (run_in_thread(&job)) return job.result;
  job.stack_bytes = ORDINARY_STACK;
  run_job(&job);
  return job.result;
}
