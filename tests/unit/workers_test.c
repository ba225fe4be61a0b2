#include "runtime/cli/workers.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "tests/helpers/testing.h"

enum { JOB_REPLIES, JOB_EXITS, JOB_IS_KILLED, JOB_HANGS, JOB_SPINS, JOB_COUNT };
enum { LONG_REPLY = 300000, PATIENCE_MILLISECONDS = 5000 };

/* Each job first starts a process that would wait for ever. */
static void work(void *context, size_t job, Buffer *reply) {
  (void)context;
  if (fork() == 0 || job == JOB_HANGS)
    while (true) pause();
  if (job == JOB_SPINS)
    while (true) getppid();
  if (job == JOB_EXITS) _exit(3);
  if (job == JOB_IS_KILLED) raise(SIGKILL);
  buffer_repeat(reply, "x", LONG_REPLY);
}

static void collect(void *context, size_t job, const JobResult *result) {
  ((JobResult *)context)[job] = *result;
}

static void every_job_ends_and_leaves_nothing_running(void **state) {
  (void)state;
  int witness[2]; /* it closes when the last process that inherited it is gone */
  assert_int_equal(pipe(witness), 0);
  JobResult results[JOB_COUNT] = {0};
  assert_int_equal(workers_run(&(Jobs){JOB_COUNT, 3, 0.3, results, work, collect}), 0);

  for (size_t job = 0; job < JOB_COUNT; job++) {
    assert_int_equal(results[job].replied, job == JOB_REPLIES);
    assert_int_equal(results[job].timed_out, job == JOB_SPINS);
  }
  assert_int_equal(results[JOB_REPLIES].reply.length, LONG_REPLY);
  assert_int_equal(results[JOB_EXITS].status, 3);
  assert_int_equal(results[JOB_IS_KILLED].status, -1);

  close(witness[1]);
  assert_int_equal(poll(&(struct pollfd){.fd = witness[0], .events = POLLIN}, 1, PATIENCE_MILLISECONDS), 1);
  close(witness[0]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_job_ends_and_leaves_nothing_running)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
