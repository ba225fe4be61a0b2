/* Grading. The exercise is first read alone, which settles what each test is worth before any answer is seen.
   A job compiles the exercise with one answer and runs one test; all that it can say is whether that passed,
   and why not. */
#include "runtime/library/context.h"

#include <string.h>

#include "runtime/tools/grade/grade.h"
#include "runtime/tools/seal/seal.h"
#include "support/invariant.h"

/* A job's reply is these texts, each ended by a NUL. */
enum {
  FIELD_PASSED,
  FIELD_REMARKS,
  FIELD_FEEDBACK,
  FIELD_HINT,
  FIELD_CAUSE,
  FIELD_MILLISECONDS,
  FIELD_COUNT
};
enum { LONGEST_FIELD = 8000 };

typedef struct Grader {
  const char *exercise;
  ARRAY(const char *) allowed;  /* resolved */
  ARRAY(const char *) refusals; /* for each answer; most are NULL */
  Gradebook book;
  Personal personal;
  bool met_fault;
} Grader;

void grader_free(Grader *grader) {
  if (!grader) return;
  ARRAY_FREE(&grader->allowed);
  ARRAY_FREE(&grader->refusals);
  gradebook_free(&grader->book);
  free(grader);
}

Gradebook *grader_book(Grader *grader) {
  INVARIANT(grader);
  return &grader->book;
}

const char *grader_exercise(const Grader *grader) {
  return grader->exercise;
}

static const char *keep(Grader *grader, const char *text) {
  return text ? arena_string(&grader->book.arena, text, strlen(text)) : NULL;
}

/* ---- The exercise and the answers ---- */

static OrmscStatus read_exercise(Ormsc *ormsc) {
  if (personal_settle(ormsc, &ormsc->grader->book.arena, &ormsc->grader->personal)) return ORMSC_ERROR;
  if (ormsc->program->test_count)
    return gradebook_read_tests(&ormsc->grader->book, ormsc->session) ? ORMSC_DONE : context_fail(ormsc);
  Diagnostic *error = PLACELESS_ERROR("%s has no `test` blocks", ormsc->path);
  diagnostic_help(error, "name the exercise first, and then the answers");
  return output_message(ormsc, error);
}

static OrmscStatus allow(Ormsc *ormsc, const char *path) {
  char *real = files_resolve(&ormsc->host->files, path);
  if (!real)
    return output_message(ormsc, PLACELESS_ERROR("cannot find %s, which %s names", path,
                                                 word_for(ormsc->host, ORMSC_WORD_ALLOW)));
  ARRAY_PUSH(&ormsc->grader->allowed, keep(ormsc->grader, real));
  free(real);
  return ORMSC_DONE;
}

OrmscStatus ormsc_grade_begin(Ormsc *ormsc, const char *exercise, size_t *test_count) {
  grader_free(ormsc->grader);
  Grader *grader = ormsc->grader = memory_zeroed(1, sizeof *grader);
  grader->exercise = keep(grader, exercise);
  OrmscStatus status = context_run(ormsc, exercise, NULL, read_exercise);
  const OrmscTexts *allowed = &ormsc->options->allowed;
  for (size_t i = 0; !status && i < allowed->count; i++) status = allow(ormsc, allowed->items[i]);
  *test_count = grader->book.criteria.count;
  return status;
}

void ormsc_grade_add(Ormsc *ormsc, const char *answer, const char *refusal) {
  INVARIANT(ormsc->grader);
  gradebook_add_submission(&ormsc->grader->book, answer);
  ARRAY_PUSH(&ormsc->grader->refusals, keep(ormsc->grader, refusal));
}

/* ---- One test of one answer ---- */

typedef struct GradingJob {
  size_t answer, test;
  Buffer fields[FIELD_COUNT];
} GradingJob;

static GradingJob job_numbered(const Grader *grader, size_t number) {
  INVARIANT(grader && number < grader->book.submissions.count * grader->book.criteria.count);
  return (GradingJob){.answer = number / grader->book.criteria.count,
                      .test = number % grader->book.criteria.count};
}

/* NULL if the answer is marked with the values that are written in the exercise. */
static const OwnValues *own_values(const Ormsc *ormsc, const Submission *submission) {
  const Personal *personal = &ormsc->grader->personal;
  const char *id = submission->student ? submission->student->id : ormsc->options->student;
  for (size_t i = 0; id && i < personal->count; i++)
    if (strcmp(personal->students[i].id, id) == 0) return &personal->students[i];
  return NULL;
}

static bool load_answer(Ormsc *ormsc, size_t answer, Buffer *remarks) {
  const Grader *grader = ormsc->grader;
  CompileOptions options = context_begin(ormsc, grader->exercise, NULL);
  if (grader->refusals.items[answer]) {
    buffer_format(remarks, "error: this answer cannot be marked: %s\n", grader->refusals.items[answer]);
    return false;
  }
  options.answer = grader->book.submissions.items[answer].path;
  options.partial = ormsc->options->partial;
  const OwnValues *own = own_values(ormsc, &grader->book.submissions.items[answer]);
  if (own) options.personal = own->defines;
  options.allowed = grader->allowed.items;
  options.allowed_count = grader->allowed.count;
  Diagnostics problems = {0};
  bool is_right = context_compile(ormsc, &options, &problems);
  grade_write_problems(remarks, &problems, options.answer);
  if (is_right && grader->personal.count) personal_write_remark(remarks, ormsc->program->answer, own);
  diagnostics_free(&problems);
  return is_right;
}

static OrmscStatus run_job(Ormsc *ormsc, void *argument) {
  GradingJob *job = argument;
  Buffer *fields = job->fields;
  if (load_answer(ormsc, job->answer, &fields[FIELD_REMARKS])) {
    context_start_session(ormsc);
    if (grade_run_test(&ormsc->grader->book, job->test, ormsc->session, &fields[FIELD_FEEDBACK],
                       &fields[FIELD_HINT], &fields[FIELD_CAUSE]))
      buffer_add(&fields[FIELD_PASSED], "passed");
    /* Those that the student may see are in the feedback. */
    diagnostics_free(&session_machine(ormsc->session)->messages.warnings);
  } else {
    buffer_add(&fields[FIELD_CAUSE], GRADE_NOT_RUN);
  }
  buffer_format(&fields[FIELD_MILLISECONDS], "%.0f", 1000 * budget_elapsed(&ormsc->budget));
  context_end(ormsc);
  return ORMSC_DONE;
}

/* It is cut at a space, so that no name is left in part. */
static void write_shortened(Buffer *out, const Buffer *field) {
  size_t length = field->length;
  if (length > LONGEST_FIELD) {
    length = LONGEST_FIELD;
    while (length > LONGEST_FIELD / 2 && !strchr(" \n", field->bytes[length])) length--;
  }
  buffer_format(out, "%.*s%s", (int)length, buffer_string(field), length < field->length ? " …\n" : "");
}

char *ormsc_grade_run(Ormsc *ormsc, size_t job, size_t *length) {
  GradingJob work = job_numbered(ormsc->grader, job);
  context_call(ormsc, run_job, &work);
  Buffer reply = {0};
  for (Buffer *field = work.fields; field < work.fields + FIELD_COUNT; field++) {
    write_shortened(&reply, field);
    buffer_add_bytes(&reply, "", 1);
    buffer_free(field);
  }
  *length = reply.length;
  return buffer_take(&reply);
}

/* ---- The marks ---- */

/* Gives the cause, in the words of a job that notices its limit by itself. */
static const char *write_limit(Buffer *out, Gradebook *book, const OrmscOptions *options, OrmscJobEnd end) {
  Buffer limit = {0};
  if (end == ORMSC_JOB_OUT_OF_TIME)
    buffer_format(&limit, "the time limit of %g s was reached", options->time_limit);
  else
    buffer_format(&limit, "the memory limit of %zu MB was reached", (size_t)(options->memory_limit >> 20));
  const char *cause = gradebook_keep(book, limit.bytes, false);
  buffer_free(&limit);
  buffer_format(out, "error: %s\n", cause);
  buffer_add(out, "  help: look for a `state` that can grow for ever, or a very large collection\n");
  return cause;
}

/* The answer may well be right, so both the student and the instructor are told, even of a hidden test. */
static void write_unmarked(Buffer *out, Ormsc *ormsc, const Submission *submission,
                           const Criterion *criterion, bool is_fault) {
  const char *cause = is_fault ? ORMSC_FAULT_MESSAGE : "its process stalled, or ended without a result";
  Diagnostic *error = PLACELESS_ERROR("\"%s\" could not be marked for %s, and scores 0: %s", criterion->name,
                                      submission->name, cause);
  diagnostic_help(error,
                  is_fault ? "mark it by hand; " ORMSC_FAULT_HELP : "mark this answer again, or by hand");
  output_message(ormsc, error);
  ormsc->grader->met_fault |= is_fault;
  buffer_format(out, "error: this test could not be marked: %s\n", cause);
  buffer_add(out, "  help: your answer may be right; please tell your instructor\n");
}

void ormsc_grade_record(Ormsc *ormsc, size_t job, OrmscJobEnd end, const char *reply) {
  GradingJob work = job_numbered(ormsc->grader, job);
  Gradebook *book = &ormsc->grader->book;
  Submission *submission = &book->submissions.items[work.answer];
  const Criterion *criterion = &book->criteria.items[work.test];
  Buffer failure = {0};
  TestMark mark = {.hint = ""};
  if (end == ORMSC_JOB_REPLIED) {
    const char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++, reply += strlen(reply) + 1) fields[i] = reply;
    submission->remarks = gradebook_keep(book, fields[FIELD_REMARKS], true);
    mark =
        (TestMark){*fields[FIELD_PASSED], fields[FIELD_FEEDBACK], .hint = fields[FIELD_HINT],
                   .seconds = strtod(fields[FIELD_MILLISECONDS], NULL) / 1000, .cause = fields[FIELD_CAUSE]};
  } else if (end == ORMSC_JOB_OUT_OF_TIME || end == ORMSC_JOB_OUT_OF_MEMORY) {
    if (!criterion->hidden || ormsc->options->reveal)
      mark.cause = write_limit(&failure, book, ormsc->options, end);
    if (end == ORMSC_JOB_OUT_OF_TIME) mark.seconds = ormsc->options->time_limit;
    if (criterion->hint) mark.hint = criterion->hint;
  } else {
    write_unmarked(&failure, ormsc, submission, criterion, end == ORMSC_JOB_FAULT);
  }
  if (end != ORMSC_JOB_REPLIED) mark.feedback = buffer_string(&failure);
  gradebook_mark(book, submission, work.test, mark);
  buffer_free(&failure);
}

OrmscStatus ormsc_grade_end(Ormsc *ormsc) {
  Grader *grader = ormsc->grader;
  INVARIANT(grader && grader->book.submissions.count);
  OrmscStatus status = class_send_marks(ormsc);
  if (!status) status = grader->met_fault ? ORMSC_FAULT : grader->book.failures ? ORMSC_FAILED : ORMSC_DONE;
  grader_free(grader);
  ormsc->grader = NULL;
  return status;
}
