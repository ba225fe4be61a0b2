/* `ormsc grade`: finds the answers, and has each test of each run in a process of its own. */
#include "runtime/cli/command.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/cli/watch.h"
#include "runtime/cli/workers.h"
#include "support/encoding.h"
#include "support/file.h"

/* A test notices its limit by itself, and can then say more than if it is killed. */
static const double GRACE_SECONDS = 1;

typedef struct Marking {
  Console *console;
  size_t tests, answers, jobs_done;
} Marking;

/* ---- The answers ---- */

/* A student may have chosen the path, so it is made safe to show. */
static OrmscStatus report_path(Marking *marking, OrmscRole role, const char *before, const char *path,
                               const char *after) {
  Buffer message = {0};
  buffer_add(&message, before);
  encoding_write_showable(&message, path, false);
  buffer_format(&message, "%s%s", *before ? ": " : "", after);
  ormsc_report(marking->console->ormsc, role, message.bytes, NULL);
  buffer_free(&message);
  return role == ORMSC_IS_ERROR ? ORMSC_ERROR : ORMSC_DONE;
}

static OrmscStatus refuse_path(Marking *marking, const char *path) {
  return report_path(marking, ORMSC_IS_ERROR, "cannot read ", path,
                     errno == ENOENT ? "there is no such file or folder" : strerror(errno));
}

/* A link, which an archive can hold, might lead to the reference solution. */
static OrmscStatus add_answer(Marking *marking, const char *path, mode_t mode) {
  const char *refusal = S_ISLNK(mode) ? "it is a link to another file" : "it is not an ordinary file";
  ormsc_grade_add(marking->console->ormsc, path, S_ISREG(mode) ? NULL : refusal);
  marking->answers++;
  return ORMSC_DONE;
}

static OrmscStatus gather_folder(Marking *marking, const char *folder);

static OrmscStatus gather_entry(Marking *marking, const char *path) {
  struct stat facts;
  if (lstat(path, &facts)) return refuse_path(marking, path);
  if (S_ISDIR(facts.st_mode)) return gather_folder(marking, path);
  const char *extension = strrchr(path, '.');
  if (extension && strcasecmp(extension, ".orms") == 0) return add_answer(marking, path, facts.st_mode);
  return report_path(marking, ORMSC_IS_WARNING, "", path, " is not marked, as it is not a .orms file");
}

static OrmscStatus gather_folder(Marking *marking, const char *folder) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  if (count < 0) return refuse_path(marking, folder);
  OrmscStatus status = ORMSC_DONE;
  for (int i = 0; i < count; i++) {
    char *path = file_join(folder, entries[i]->d_name);
    if (!status && entries[i]->d_name[0] != '.') status = gather_entry(marking, path);
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
  return status;
}

/* A file, or each .orms file in a folder and in those below it, in the order of their names. */
static OrmscStatus gather(Marking *marking, const char *path) {
  struct stat facts;
  if (stat(path, &facts) || !S_ISDIR(facts.st_mode))
    return lstat(path, &facts) ? refuse_path(marking, path) : add_answer(marking, path, facts.st_mode);
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  char *folder = memory_string(path, length);
  OrmscStatus status = gather_folder(marking, folder);
  free(folder);
  return status;
}

static OrmscStatus find_answers(Marking *marking) {
  Console *console = marking->console;
  for (size_t i = 1; i < console->options.operands.count; i++) {
    OrmscStatus status = gather(marking, console->options.operands.items[i]);
    if (status) return status;
  }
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

OrmscStatus command_grade(Console *console) {
  const char *exercise = console->options.operands.items[0];
  if (strcmp(exercise, "-") == 0)
    return console_fail(console, "save it, and give the file's name",
                        "an exercise cannot come from standard input");
  Marking marking = {.console = console};
  Watchdog *watchdog = watchdog_start(console->ormsc);
  OrmscStatus status = ormsc_grade_begin(console->ormsc, exercise, &marking.tests);
  watchdog_stop(watchdog); /* before any fork() */
  if (!status) status = find_answers(&marking);
  if (!status) status = mark_all(&marking);
  return status ? status : ormsc_grade_end(console->ormsc);
}
