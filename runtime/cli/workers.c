#include "runtime/cli/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/cli/watch.h"
#include "support/array.h"

enum { GLANCE_MILLISECONDS = 50, LONGEST_ALARM = 1000000 };

typedef struct Worker {
  pid_t id;
  int pipe;
  size_t job;
  double deadline;
  JobResult result;
} Worker;

typedef ARRAY(Worker) Workers;

static void on_signal(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler};
  sigemptyset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

/* ---- In a worker ---- */

static void end_group(int number) {
  (void)number;
  kill(-getpid(), SIGKILL);
}

static void isolate(double seconds) {
  setpgid(0, 0);
  int nowhere = open("/dev/null", O_RDWR);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && nowhere >= 0; stream++) dup2(nowhere, stream);
  if (nowhere > STDERR_FILENO) close(nowhere);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  on_signal(SIGTERM, end_group);
  on_signal(SIGALRM, end_group);
  on_signal(SIGPROF, SIG_DFL);
  if (seconds <= 0) return;
  alarm((unsigned)fmin(CLOCK_ALLOWANCE * seconds + 2, LONGEST_ALARM));
  double whole, fraction = modf(fmin(seconds, LONGEST_ALARM), &whole);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {(time_t)whole, (suseconds_t)(fraction * 1e6)}},
            NULL);
}

/* A reply starts with its length, so that one that was cut short is known. */
static _Noreturn void serve(const Jobs *jobs, size_t job, int pipe) {
  isolate(jobs->seconds);
  Buffer reply = {0};
  jobs->work(jobs->context, job, &reply);
  FILE *out = fdopen(pipe, "w");
  bool sent = out && fwrite(&reply.length, sizeof reply.length, 1, out) &&
              fwrite(buffer_string(&reply), 1, reply.length, out) == reply.length && fflush(out) == 0;
  buffer_free(&reply);
  if (!sent) end_group(0);
  exit(0);
}

/* ---- In the parent ---- */

static int start(const Jobs *jobs, size_t job, Workers *workers) {
  int ends[2];
  if (pipe(ends)) return errno;
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  fcntl(ends[1], F_SETFD, FD_CLOEXEC);
  pid_t id = fork();
  int error = id < 0 ? errno : 0;
  if (id == 0) {
    ARRAY_EACH (other, workers) close(other->pipe);
    close(ends[0]);
    serve(jobs, job, ends[1]);
  }
  close(ends[1]);
  if (error) {
    close(ends[0]);
    return error;
  }
  setpgid(id, id); /* here too, so that the group exists before it may have to be killed */
  ARRAY_PUSH(workers,
             {id, ends[0], job,
              .deadline = jobs->seconds > 0 ? watch_seconds() + CLOCK_ALLOWANCE * jobs->seconds : INFINITY});
  return 0;
}

/* Whether the pipe has closed. */
static bool drain(Worker *worker) {
  char bytes[4096];
  ssize_t length;
  while ((length = read(worker->pipe, bytes, sizeof bytes)) > 0)
    buffer_add_bytes(&worker->result.reply, bytes, (size_t)length);
  return length == 0;
}

/* It is left to be waited for, so that its id cannot pass to another process before its group is killed. */
static bool has_exited(const Worker *worker) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)worker->id, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
}

static bool is_over(Worker *worker) {
  bool exited = has_exited(worker);
  return drain(worker) || exited || watch_seconds() > worker->deadline;
}

static void stop(Worker *worker) {
  int status = 0;
  kill(-worker->id, SIGKILL);
  while (waitpid(worker->id, &status, 0) < 0 && errno == EINTR) continue;
  close(worker->pipe);
  worker->result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  worker->result.timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
}

static void unwrap(JobResult *result) {
  Buffer *reply = &result->reply;
  size_t length;
  if (reply->length < sizeof length) return;
  memcpy(&length, reply->bytes, sizeof length);
  result->replied = length == reply->length - sizeof length;
  if (!result->replied) return;
  memmove(reply->bytes, reply->bytes + sizeof length, length);
  buffer_truncate(reply, length);
}

static void await_any(const Workers *workers) {
  struct pollfd *pipes = memory_new(workers->count, sizeof *pipes);
  for (size_t i = 0; i < workers->count; i++)
    pipes[i] = (struct pollfd){.fd = workers->items[i].pipe, .events = POLLIN};
  poll(pipes, (nfds_t)workers->count, GLANCE_MILLISECONDS);
  free(pipes);
}

static void collect_finished(const Jobs *jobs, Workers *workers) {
  for (size_t i = workers->count; i-- > 0;) {
    Worker *worker = &workers->items[i];
    if (!is_over(worker)) continue;
    stop(worker);
    unwrap(&worker->result);
    jobs->collect(jobs->context, worker->job, &worker->result);
    buffer_free(&worker->result.reply);
    *worker = ARRAY_POP(workers);
  }
}

static void note_interrupt(int number) {
  (void)number;
  interrupt_raise();
}

/* Workers are outside the terminal's process group, so Ctrl-C reaches them only through this process. */
static void watch_signals(void) {
  on_signal(SIGINT, note_interrupt);
  on_signal(SIGTERM, note_interrupt);
  on_signal(SIGCHLD, SIG_DFL);
}

int workers_run(const Jobs *jobs) {
  Workers workers = {0};
  size_t next = 0;
  int error = 0;
  watch_signals();
  fflush(NULL);
  while ((next < jobs->count || workers.count) && !interrupt_is_pending()) {
    while (next < jobs->count && workers.count < jobs->at_once && !(error = start(jobs, next, &workers)))
      next++;
    if (!workers.count) break; /* otherwise there will be room when one has finished */
    await_any(&workers);
    collect_finished(jobs, &workers);
  }
  ARRAY_EACH (worker, &workers) {
    stop(worker);
    buffer_free(&worker->result.reply);
  }
  ARRAY_FREE(&workers);
  return interrupt_is_pending() ? EINTR : error;
}
