/* runtime/cli/workers.h without fork(). JavaScript does the same by other means: each job runs in another
   thread, in an instance that starts with a copy of this one's memory. */
#include "runtime/cli/workers.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/cli/watch.h"
#include "wasm/host.h"

enum { JOB_INTERRUPTED = -2, JOB_TIMED_OUT = -3 };

IMPORTED("startJobs") void host_start_jobs(const Jobs *jobs, size_t count, size_t at_once, double seconds);
/* Waits for a job to end, and gives its exit status or one of the above. After 0 it sets the reply, from
 * malloc(). */
IMPORTED("awaitJob") int host_await_job(size_t *job, char **reply, size_t *length);
IMPORTED("reply") void host_reply(const char *bytes, size_t length);

EXPORTED("run_job") void workers_run_job(const Jobs *jobs, size_t job) {
  Buffer reply = {0};
  jobs->work(jobs->context, job, &reply);
  host_reply(buffer_string(&reply), reply.length);
}

int workers_run(const Jobs *jobs) {
  host_start_jobs(jobs, jobs->count, jobs->at_once, jobs->seconds);
  for (size_t done = 0; done < jobs->count; done++) {
    size_t job, length = 0;
    char *bytes = NULL;
    int status = host_await_job(&job, &bytes, &length);
    if (status == JOB_INTERRUPTED || interrupt_is_pending()) return EINTR;
    JobResult result = {.replied = !status, .timed_out = status == JOB_TIMED_OUT, .status = status};
    if (bytes) buffer_add_bytes(&result.reply, bytes, length);
    jobs->collect(jobs->context, job, &result);
    buffer_free(&result.reply);
    free(bytes);
  }
  return 0;
}
