/* A class's marks, and the forms in which they leave: for people, for a spreadsheet, for Gradescope and for
   tools that read JUnit. Nothing of a hidden test is kept here but its score, so no form can show more. */
#ifndef ORMSC_RUNTIME_REPORT_MARKS_H
#define ORMSC_RUNTIME_REPORT_MARKS_H

#include "runtime/report/json.h"

typedef struct Criterion {
  const char *name;
  Number points;
  bool hidden;
  const char *hint; /* NULL if it has none, or one that depends on the answer */
} Criterion;

typedef struct Mark {
  bool passed;
  const char *feedback, *hint; /* may be empty */
} Mark;

/* One student's answer. */
typedef struct Script {
  const char *path, *name; /* the name is the path, made fit to show */
  const char *remarks;     /* its own errors and warnings; may be empty */
  Mark *marks;             /* one for each criterion */
} Script;

/* A zeroed one is empty. */
typedef struct Gradebook {
  Arena arena;
  ARRAY(Criterion) criteria;
  ARRAY(Script) scripts;
} Gradebook;

/* A copy in the arena, in which "?" stands for what is not UTF-8 or could steer a terminal. A newline is kept
   only in `lines`. */
const char *gradebook_keep(Gradebook *book, const char *text, bool lines);
bool gradebook_is_perfect(const Gradebook *book);
void gradebook_free(Gradebook *book);

void marks_write_text(Buffer *out, const Gradebook *book);
void marks_write_csv(Buffer *out, const Gradebook *book);
/* Of the first script: Gradescope marks one at a time. */
void marks_write_gradescope(Buffer *out, const Gradebook *book);
void marks_write_junit(Buffer *out, const Gradebook *book);
/* For --json. */
void marks_add_fields(Json *fields, const Gradebook *book);

#endif
