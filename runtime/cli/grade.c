/* `ormsc grade`. This process reads only the exercise, and so settles what each test is worth before any
   answer is seen. A worker compiles the exercise with one answer and runs one test; all that it can say is
   whether that passed, and why not. */
#include "runtime/cli/workspace.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/cli/fault.h"
#include "runtime/cli/watch.h"
#include "runtime/cli/workers.h"
#include "runtime/render/render.h"
#include "runtime/tools/grade/grade.h"
#include "support/file.h"

/* A test notices its limit by itself, and can then say more than if it is killed. */
static const double GRACE_SECONDS = 1;

/* A worker's reply is these texts, each ended by a NUL. */
enum { FIELD_PASSED, FIELD_REMARKS, FIELD_FEEDBACK, FIELD_HINT, FIELD_COUNT };
enum { LONGEST_FIELD = 8000 };

typedef struct Grader {
  Invocation *invocation;
  const char *exercise;
  Words allowed; /* resolved */
  Gradebook book;
  size_t done;
  bool met_fault;
} Grader;

static Status refuse(Grader *grader, Diagnostic *error, const char *help) {
  if (help) diagnostic_help(error, "%s", help);
  return console_fail(&grader->invocation->console, error);
}

#define PROBLEM(...) diagnostic_new(SEVERITY_ERROR, (Span){0}, __VA_ARGS__)

/* ---- The exercise ---- */

static Status read_exercise(Grader *grader) {
  if (strcmp(grader->exercise, "-") == 0)
    return refuse(grader, PROBLEM("an exercise cannot come from standard input"),
                  "save it, and give the file's name");
  Workspace workspace;
  Status status = workspace_open(&workspace, grader->invocation, grader->exercise);
  if (!status && !workspace.program->test_count)
    status = refuse(grader, PROBLEM("%s has no `test` blocks", grader->exercise),
                    "name the exercise first, and then the answers");
  if (!status && !gradebook_read_tests(&grader->book, workspace.session)) status = workspace_fail(&workspace);
  workspace_close(&workspace);
  return status;
}

static Status resolve_allowed(Grader *grader) {
  ARRAY_EACH (path, &grader->invocation->options.allowed) {
    char *real = realpath(*path, NULL);
    if (!real) return refuse(grader, PROBLEM("cannot find %s, which --allow names", *path), NULL);
    ARRAY_PUSH(&grader->allowed, arena_string(&grader->book.arena, real, strlen(real)));
    free(real);
  }
  return STATUS_DONE;
}

/* ---- The answers ---- */

static Status refuse_path(Grader *grader, const char *path) {
  const char *reason = errno == ENOENT ? "there is no such file or folder" : strerror(errno);
  return refuse(grader, PROBLEM("cannot read %s: %s", gradebook_keep(&grader->book, path, false), reason),
                NULL);
}

/* It may be a student's work. */
static void pass_over(Grader *grader, const char *path) {
  Diagnostic *warning =
      diagnostic_new(SEVERITY_WARNING, (Span){0}, "%s is not marked, as it is not a .orms file",
                     gradebook_keep(&grader->book, path, false));
  console_show(&grader->invocation->console, warning);
  diagnostic_free(warning);
}

static Status gather_folder(Grader *grader, const char *folder);

static Status gather_entry(Grader *grader, const char *path) {
  struct stat facts;
  if (lstat(path, &facts)) return refuse_path(grader, path);
  if (S_ISDIR(facts.st_mode)) return gather_folder(grader, path);
  const char *extension = strrchr(path, '.');
  if (extension && strcasecmp(extension, ".orms") == 0)
    gradebook_add_submission(&grader->book, path);
  else
    pass_over(grader, path);
  return STATUS_DONE;
}

static Status gather_folder(Grader *grader, const char *folder) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  if (count < 0) return refuse_path(grader, folder);
  Status status = STATUS_DONE;
  for (int i = 0; i < count; i++) {
    char *path = file_join(folder, entries[i]->d_name);
    if (!status && entries[i]->d_name[0] != '.') status = gather_entry(grader, path);
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
  return status;
}

/* A file, or each .orms file in a folder and in those below it, in the order of their names. */
static Status gather(Grader *grader, const char *path) {
  struct stat facts;
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
    return gather_folder(grader, arena_string(&grader->book.arena, path, length));
  if (lstat(path, &facts)) return refuse_path(grader, path);
  gradebook_add_submission(&grader->book, path);
  return STATUS_DONE;
}

/* Why the file cannot be marked, or NULL. A link, which an archive can hold, might lead to the reference. */
static const char *refusal_of(const char *path) {
  struct stat facts;
  if (lstat(path, &facts) || S_ISREG(facts.st_mode)) return NULL;
  return S_ISLNK(facts.st_mode) ? "it is a link to another file" : "it is not an ordinary file";
}

static Status find_answers(Grader *grader) {
  const Options *options = &grader->invocation->options;
  Gradebook *book = &grader->book;
  for (size_t i = 1; i < options->operands.count; i++) {
    Status status = gather(grader, options->operands.items[i]);
    if (status) return status;
  }
  if (!book->submissions.count)
    return refuse(grader, PROBLEM("there are no answers to mark"),
                  "in a folder, the files that end in .orms are marked");
  if (options->marks == MARKS_GRADESCOPE && book->submissions.count > 1)
    return refuse(
        grader,
        PROBLEM("Gradescope's results are for one answer, but there are %zu", book->submissions.count),
        "for a whole class, use `--format csv`");
  return STATUS_DONE;
}

/* ---- One test of one answer ---- */

/* At the memory limit a worker only exits: `collect` words the message from its status. */
static void give_up(void *context, Shortage shortage, size_t bytes) {
  (void)context, (void)shortage, (void)bytes;
  _exit(STATUS_LIMIT);
}

static bool load_answer(const Grader *grader, Workspace *workspace, const char *path, Buffer *remarks) {
  CompileOptions options = workspace_begin(workspace, grader->invocation, grader->exercise);
  MemoryGuard guard = watch_guard(workspace);
  guard.exhausted = give_up;
  memory_set_guard(guard);
  const char *refusal = refusal_of(path);
  if (refusal) {
    buffer_format(remarks, "error: this answer cannot be marked: %s\n", refusal);
    return false;
  }
  options.answer = path;
  options.allowed = grader->allowed.items;
  options.allowed_count = grader->allowed.count;
  Diagnostics problems = {0};
  workspace->program = compile(&workspace->arena, &options, &problems);
  grade_write_problems(remarks, &problems, path);
  diagnostics_free(&problems);
  return workspace->program;
}

static void work(void *context, size_t job, Buffer *reply) {
  const Grader *grader = context;
  size_t width = grader->book.criteria.count;
  Buffer fields[FIELD_COUNT] = {{0}};
  Workspace workspace;
  if (load_answer(grader, &workspace, grader->book.submissions.items[job / width].path,
                  &fields[FIELD_REMARKS])) {
    workspace_start_session(&workspace);
    if (grade_run_test(&grader->book, job % width, workspace.session, &fields[FIELD_FEEDBACK],
                       &fields[FIELD_HINT]))
      buffer_add(&fields[FIELD_PASSED], "passed");
  }
  workspace_close(&workspace);
  for (Buffer *field = fields; field < fields + FIELD_COUNT; field++) {
    buffer_format(reply, "%.*s%s", LONGEST_FIELD, buffer_string(field),
                  field->length > LONGEST_FIELD ? " …\n" : "");
    buffer_add_bytes(reply, "", 1);
    buffer_free(field);
  }
}

static void write_limit(Buffer *out, const Options *options, const JobResult *result) {
  if (result->timed_out)
    buffer_format(out, "error: the time limit of %g s was reached\n", options->time_limit);
  else
    buffer_format(out, "error: the memory limit of %zu MB was reached\n",
                  (size_t)(options->memory_limit >> 20));
  buffer_add(out, "  help: look for a `state` that can grow for ever, or a very large collection\n");
}

/* The answer may well be right, so both the student and the instructor are told, even of a hidden test. */
static void write_unmarked(Buffer *out, Grader *grader, const Submission *submission,
                           const Criterion *criterion, bool is_fault) {
  const char *cause = is_fault ? FAULT_MESSAGE : "its process ended without a result";
  refuse(grader,
         PROBLEM("\"%s\" could not be marked for %s, and scores 0: %s", criterion->name, submission->name,
                 cause),
         is_fault ? "mark it by hand; " FAULT_HELP : "mark this answer again, or by hand");
  grader->met_fault |= is_fault;
  buffer_format(out, "error: this test could not be marked: %s\n", cause);
  buffer_add(out, "  help: your answer may be right; please tell your instructor\n");
}

static void show_progress(Grader *grader) {
  Buffer line = {0};
  buffer_format(&line, "marking: %zu of %zu tests (Ctrl-C stops)", ++grader->done,
                grader->book.criteria.count * grader->book.submissions.count);
  if (grader->invocation->console.shows_progress) console_progress(&grader->invocation->console, line.bytes);
  buffer_free(&line);
}

static void collect(void *context, size_t job, const JobResult *result) {
  Grader *grader = context;
  Gradebook *book = &grader->book;
  Submission *submission = &book->submissions.items[job / book->criteria.count];
  size_t index = job % book->criteria.count;
  const Criterion *criterion = &book->criteria.items[index];
  show_progress(grader);
  Buffer failure = {0};
  TestMark mark = {.hint = ""};
  if (result->replied) {
    const char *fields[FIELD_COUNT], *at = result->reply.bytes;
    for (size_t i = 0; i < FIELD_COUNT; i++, at += strlen(at) + 1) fields[i] = at;
    submission->remarks = gradebook_keep(book, fields[FIELD_REMARKS], true);
    mark = (TestMark){*fields[FIELD_PASSED], fields[FIELD_FEEDBACK], .hint = fields[FIELD_HINT]};
  } else if (result->timed_out || result->status == STATUS_LIMIT) {
    if (!criterion->hidden) write_limit(&failure, &grader->invocation->options, result);
    if (criterion->hint) mark.hint = criterion->hint;
  } else {
    write_unmarked(&failure, grader, submission, criterion, result->status == STATUS_FAULT);
  }
  if (!result->replied) mark.feedback = buffer_string(&failure);
  gradebook_mark(book, submission, index, mark);
  buffer_free(&failure);
}

/* ---- The class ---- */

static Status mark_all(Grader *grader) {
  const Options *options = &grader->invocation->options;
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
  Jobs jobs = {.count = grader->book.submissions.count * grader->book.criteria.count,
               .at_once = options->jobs ? options->jobs
                          : cores > 1   ? (size_t)cores
                                        : 1,
               .seconds = options->time_limit > 0 ? options->time_limit + GRACE_SECONDS : 0,
               .context = grader,
               .work = work,
               .collect = collect};
  int error = workers_run(&jobs);
  if (!error) return STATUS_DONE;
  if (error != EINTR) return refuse(grader, PROBLEM("cannot start a process: %s", strerror(error)), NULL);
  refuse(grader, PROBLEM("interrupted; no marks were written"), NULL);
  return STATUS_INTERRUPTED;
}

static Status publish(Grader *grader) {
  const char *path = grader->invocation->options.output;
  Buffer text = {0};
  if (grader->invocation->options.json) {
    Document *document = console_new_document();
    marks_add_fields(document->fields, &grader->book);
    render_json(&text, document);
    document_free(document);
  } else {
    marks_write(&text, &grader->book, grader->invocation->options.marks);
  }
  if (!path) return console_write(&grader->invocation->console, &text);
  Status status = console_write_file(&grader->invocation->console, path, &text);
  buffer_free(&text);
  return status;
}

Status command_grade(Invocation *invocation) {
  Status (*const stages[])(Grader *) = {read_exercise, resolve_allowed, find_answers, mark_all, publish};
  Grader grader = {invocation, .exercise = invocation->options.operands.items[0]};
  Status status = STATUS_DONE;
  for (size_t i = 0; i < COUNT_OF(stages) && !status; i++) status = stages[i](&grader);
  if (!status && grader.met_fault) status = STATUS_FAULT;
  if (!status && grader.book.failures) status = STATUS_FAILED;
  ARRAY_FREE(&grader.allowed);
  gradebook_free(&grader.book);
  return status;
}
