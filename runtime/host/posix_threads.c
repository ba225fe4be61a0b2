/* The default host's threads. Each lives for one piece of work, so none is left when a call returns. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity() */
#endif
#include "runtime/host/posix.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct PosixThread {
  pthread_t thread;
  void (*work)(void *argument);
  void *argument;
} PosixThread;

size_t posix_threads_cores(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (!sched_getaffinity(0, sizeof allowed, &allowed)) return (size_t)CPU_COUNT(&allowed);
#endif
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 1 ? (size_t)online : 1;
}

static void *run(void *argument) {
  const PosixThread *self = argument;
  self->work(self->argument);
  return NULL;
}

/* The new thread inherits a mask that leaves it no signals but those of its own faults. */
static bool create(PosixThread *self, const pthread_attr_t *attributes) {
  static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++) sigdelset(&blocked, FAULTS[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  bool created = !pthread_create(&self->thread, attributes, run, self);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return created;
}

void *posix_threads_start(void (*work)(void *argument), void *argument) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes)) return NULL;
  PosixThread *self = malloc(sizeof *self);
  if (self) *self = (PosixThread){.work = work, .argument = argument};
  bool started =
      self && !pthread_attr_setstacksize(&attributes, ORMSC_THREAD_STACK) && create(self, &attributes);
  pthread_attr_destroy(&attributes);
  if (started) return self;
  free(self);
  return NULL;
}

void posix_threads_join(void *thread) {
  pthread_join(((PosixThread *)thread)->thread, NULL);
  free(thread);
}
