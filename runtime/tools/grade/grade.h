/* `grade`, without its processes and files: marking one test of one answer, and a class's marks in the forms
   in which they leave.

   A message is shown to a student if its place is in the answer, in a standard module or in the test itself,
   and only the answer's source is ever quoted. Of an error anywhere else, which may be the reference, only
   the line is told. Nothing of a hidden test is kept but its score, unless the option `reveal` is set. */
#ifndef ORMSC_RUNTIME_TOOLS_GRADE_GRADE_H
#define ORMSC_RUNTIME_TOOLS_GRADE_GRADE_H

#include "runtime/engine/session.h"
#include "runtime/report/json.h"
#include "runtime/tools/grade/roster.h"

typedef struct Criterion {
  const char *name;
  Number points;
  bool hidden;
  const char *hint; /* NULL if it has none, or one that depends on the answer */
} Criterion;

typedef struct TestMark {
  bool passed;
  const char *feedback, *hint; /* may be empty */
  const char *comment;         /* both together, as the student reads them */
  double seconds;              /* of the processor */
  /* The same for two answers just when they fail by the same counter-example; may be empty. */
  const char *cause;
} TestMark;

/* The cause in each test of an answer that does not compile. */
#define GRADE_NOT_RUN "the answer has errors, and cannot be run"

typedef enum Standing {
  STANDING_MARKED,
  STANDING_MISSING, /* there is no answer, and the score is 0 */
  STANDING_OPEN,    /* there is no score: see class.h */
} Standing;

/* One student's answer. */
typedef struct Submission {
  const char *path, *name; /* the name is the path, made fit to show */
  const char *remarks;     /* its own errors and warnings; may be empty */
  TestMark *marks;         /* one for each criterion */
  Number score;
  size_t failures;
  const Student *student; /* NULL without a roster, or if it does not settle whose answer this is */
  Standing standing;
  const char *notes;  /* lines on what was handed in, which are among the remarks too */
  const char *prefix; /* see PathLabel; may be NULL */
} Submission;

/* It starts zeroed. */
typedef struct Gradebook {
  Arena arena;
  ARRAY(Criterion) criteria;
  ARRAY(Submission) submissions;
  Number max_score;
  size_t failures; /* of all submissions */
  struct Class *class;
} Gradebook;

/* Adds the criteria, from the session of the exercise alone. False on an error, which is left in the machine.
 */
bool gradebook_read_tests(Gradebook *book, Session *session);
/* After that, adds an answer that has no marks yet. */
void gradebook_add_submission(Gradebook *book, const char *path);
/* Once for each criterion. The texts are copied. */
void gradebook_mark(Gradebook *book, Submission *submission, size_t criterion, TestMark mark);
/* A copy in the arena, made by encoding_write_showable(). */
const char *gradebook_keep(Gradebook *book, const char *text, bool lines);
void gradebook_free(Gradebook *book);

/* ---- One answer ---- */

/* Writes what may be shown of the messages from compile(). `answer` is the name of the answer's file. */
void grade_write_problems(Buffer *out, const Diagnostics *problems, const char *answer);
/* Whether the answer that was compiled into the session's program passes that test. If not, `feedback` says
   why and `cause` is as in TestMark, unless the test is hidden and not to be revealed. */
bool grade_run_test(const Gradebook *book, size_t index, Session *session, Buffer *feedback, Buffer *hint,
                    Buffer *cause);

/* ---- The marks ---- */

/* Gradescope gets only the first submission, as it marks one at a time. class.h has the course systems. */
void marks_write(Buffer *out, const Gradebook *book, const OrmscOptions *options);
/* For the student, and so with nothing of hidden tests but their scores, even if the book `reveals` more. */
void marks_write_feedback(Buffer *out, const Gradebook *book, const Submission *submission, bool reveals);
/* As a decimal, since a spreadsheet takes 1/2 for a date. */
void marks_write_score(Buffer *out, const char *before, Number score);
/* For --json. */
void marks_add_fields(Json *fields, const Gradebook *book);

#endif
