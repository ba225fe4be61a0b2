/* Runs jobs side by side, each in a process of its own, so that none can hang, crash or starve another.

   A worker leads a process group, which is killed as a whole however the job ends. The shell that runs a C
   compiler has its own group, but stops and tidies up as soon as the worker is gone. A
   worker whose parent has been killed ends by itself when its time is up. Its only way out is a pipe. */
#ifndef ORMSC_RUNTIME_CLI_WORKERS_H
#define ORMSC_RUNTIME_CLI_WORKERS_H

#include "support/buffer.h"

/* A job that has not used up its processor time after so many times as long on the clock is given up. */
enum { CLOCK_ALLOWANCE = 10 };

typedef struct JobResult {
  Buffer reply;
  bool replied;   /* in full */
  bool timed_out; /* it used up its processor time */
  int status;     /* that it exited with, or -1 */
} JobResult;

typedef struct Jobs {
  size_t count, at_once;
  double seconds; /* of the processor, for each; 0 for no limit */
  void *context;
  void (*work)(void *context, size_t job, Buffer *reply);              /* in the worker */
  void (*collect)(void *context, size_t job, const JobResult *result); /* in this process, in any order */
} Jobs;

/* Gives 0, EINTR after Ctrl-C or the like, or the errno with which no process could be started. */
int workers_run(const Jobs *jobs);

#endif
