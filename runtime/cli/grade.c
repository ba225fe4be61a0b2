/* `ormsc grade`: finds the answers, and has each test of each run in a process of its own. */
#include "runtime/cli/command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "runtime/cli/answers.h"
#include "runtime/cli/watch.h"
#include "runtime/cli/workers.h"
#include "support/file.h"

/* A test notices its limit by itself, and can then say more than if it is killed. */
static const double GRACE_SECONDS = 1;

typedef struct Marking {
  Console *console;
  size_t tests, answers, jobs_done;
} Marking;

/* ---- The answers ---- */

static OrmscStatus check_flags(Console *console) {
  const OrmscOptions *options = &console->options.library;
  if ((options->marks == ORMSC_MARKS_CANVAS || options->marks == ORMSC_MARKS_MOODLE) && !options->roster)
    return console_fail(console, "export its gradebook as CSV, and give that file with `--roster`",
                        "marks for %s need its list of students",
                        options->marks == ORMSC_MARKS_CANVAS ? "Canvas" : "Moodle");
  if (options->marks == ORMSC_MARKS_GRADESCOPE && options->roster)
    return console_fail(console, "for a whole class, use `--format csv`",
                        "Gradescope's results are for one answer, so they take no roster");
  if (options->marks == ORMSC_MARKS_GRADESCOPE && options->reveal && options->show_hidden == ORMSC_SHOW_NOW)
    return console_fail(console, "hold them back with `--show-hidden`",
                        "with `--reveal`, Gradescope would show students the hidden tests at once");
  return ORMSC_DONE;
}

static OrmscStatus find_answers(Marking *marking, Answers *answers) {
  Console *console = marking->console;
  OrmscStatus status = answers_offer(answers, console);
  if (!status) status = ormsc_grade_collect(console->ormsc, &marking->answers);
  if (status) return status;
  if (!marking->answers)
    return console_fail(console, "in a folder, the files that end in .orms are marked",
                        "there are no answers to mark");
  if (console->options.library.marks == ORMSC_MARKS_GRADESCOPE && marking->answers > 1)
    return console_fail(console, "for a whole class, use `--format csv`",
                        "Gradescope's results are for one answer, but there are %zu", marking->answers);
  return ORMSC_DONE;
}

/* ---- The marking ---- */

static void work(void *context, size_t job, Buffer *reply) {
  size_t length;
  char *bytes = ormsc_grade_run(((Marking *)context)->console->ormsc, job, &length);
  buffer_add_bytes(reply, bytes, length);
  free(bytes);
}

static OrmscJobEnd end_of(const JobResult *result) {
  if (result->replied) return ORMSC_JOB_REPLIED;
  if (result->timed_out) return ORMSC_JOB_OUT_OF_TIME;
  if (result->status == ORMSC_LIMIT) return ORMSC_JOB_OUT_OF_MEMORY;
  return result->status == ORMSC_FAULT ? ORMSC_JOB_FAULT : ORMSC_JOB_VANISHED;
}

static void collect(void *context, size_t job, const JobResult *result) {
  Marking *marking = context;
  Buffer line = {0};
  buffer_format(&line, "marking: %zu of %zu tests", ++marking->jobs_done, marking->tests * marking->answers);
  console_progress(marking->console, line.bytes);
  buffer_free(&line);
  ormsc_grade_record(marking->console->ormsc, job, end_of(result), result->reply.bytes);
}

static OrmscStatus mark_all(Marking *marking) {
  Console *console = marking->console;
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
  size_t at_once = console->options.jobs ? console->options.jobs : cores > 1 ? (size_t)cores : 1;
  double seconds = console->options.library.time_limit + GRACE_SECONDS;
  int error =
      workers_run(&(Jobs){marking->tests * marking->answers, at_once, seconds, marking, work, collect});
  if (!error) return ORMSC_DONE;
  if (error != EINTR) return console_fail(console, NULL, "cannot start a process: %s", strerror(error));
  console_fail(console, NULL, "interrupted; no marks were written");
  return ORMSC_CANCELLED;
}

/* ---- The results ---- */

typedef struct ResultFiles {
  Console *console;
  OrmscStatus (*listen)(void *user, const OrmscOutput *output); /* the console's */
} ResultFiles;

/* The console writes each result to its `output`, so that is pointed at the result's own file. */
static OrmscStatus direct_result(void *user, const OrmscOutput *output) {
  const ResultFiles *files = user;
  Options *options = &files->console->options;
  const char *marks = options->output,
             *kind = output->role == ORMSC_IS_RESULT && output->kind ? output->kind : "";
  char *path = strcmp(kind, "feedback") == 0 ? file_join(options->feedback, output->value) : NULL;
  if (path || strcmp(kind, "summary") == 0) options->output = path ? path : options->summary;
  OrmscStatus status = files->listen(files->console, output);
  options->output = marks;
  free(path);
  return status;
}

static OrmscStatus write_results(Console *console) {
  OrmscOptions *options = &console->options.library;
  ResultFiles files = {console, options->listen};
  options->listen = direct_result;
  options->user = &files;
  OrmscStatus status = ormsc_grade_end(console->ormsc);
  options->listen = files.listen;
  options->user = console;
  return status;
}

OrmscStatus command_grade(Console *console) {
  const char *exercise = console->options.operands.items[0];
  if (strcmp(exercise, "-") == 0)
    return console_fail(console, "save it, and give the file's name",
                        "an exercise cannot come from standard input");
  if (check_flags(console)) return ORMSC_ERROR;
  console->model = exercise;
  console->options.library.feedback = console->options.feedback;
  console->options.library.summary = console->options.summary;
  Marking marking = {.console = console};
  Answers answers = {0};
  Watchdog *watchdog = watchdog_start(console->ormsc);
  OrmscStatus status = ormsc_grade_begin(console->ormsc, exercise, &marking.tests);
  watchdog_stop(watchdog); /* before any fork() */
  if (!status) status = find_answers(&marking, &answers);
  if (!status) status = console_make_folder(console, console->options.feedback);
  if (!status) status = mark_all(&marking);
  if (!status) status = write_results(console);
  answers_free(&answers);
  return status;
}
