/* The parts of the test runner. Each job runs in a process of its own, and keeps its text in an arena. */
#ifndef ORMSC_TESTS_RUNNER_RUNNER_H
#define ORMSC_TESTS_RUNNER_RUNNER_H

#include "support/arena.h"
#include "tests/helpers/process.h"

typedef struct Tally {
  size_t passed, failed;
} Tally;

typedef struct Job {
  const char *path;
  Arena arena;
  Tally tally;
  Buffer report; /* of the failures */
} Job;

typedef struct Lines {
  const char **items;
  size_t count;
} Lines;

/* ---- job.c ---- */

const char *job_format(Job *job, const char *format, ...) PRINTF_LIKE(2);
const char *job_quote(Job *job, const char *word);
/* Counts a test. `fault` is NULL if it passed; `line` is 0 for the whole file. */
void job_record(Job *job, size_t line, const char *fault);
/* NULL if the file cannot be read. */
const char *job_read(Job *job, const char *path);
Lines job_split(Job *job, const char *text, char separator);

bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *end);
const char *after_spaces(const char *text);

/* ---- compare.c. Each gives NULL, or the first difference. ---- */

const char *compare_exactly(Job *job, Lines wanted, Lines got);
/* Other lines may come before, between and after those that are wanted. */
const char *compare_in_order(Job *job, Lines wanted, Lines got);
/* A line that is only "…" or "..." stands for any lines, and a "…" inside a line for any text. */
const char *compare_with_gaps(Job *job, Lines wanted, Lines got);

/* ---- model.c ---- */

/* Runs a .orms file and checks its marks. Gives NULL, or what is wrong. */
const char *model_fault(Job *job, const char *path, bool is_case);
void model_test(Job *job);

/* ---- page.c ---- */

void page_test(Job *job);

#endif
