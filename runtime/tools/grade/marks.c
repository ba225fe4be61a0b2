/* The gradebook, and its forms: for people, for a spreadsheet, for Gradescope, and for tools that read JUnit.
 */
#include "runtime/tools/grade/grade.h"

#include "runtime/render/render.h"
#include "runtime/tools/grade/class.h"
#include "support/encoding.h"
#include "support/utf8.h"

enum { SCORE_PLACES = 4 };

/* ---- The gradebook ---- */

const char *gradebook_keep(Gradebook *book, const char *text, bool lines) {
  Buffer clean = {0};
  encoding_write_showable(&clean, text, lines);
  return arena_take(&book->arena, &clean);
}

void gradebook_add_submission(Gradebook *book, const char *path) {
  ARRAY_PUSH(&book->submissions, {.path = arena_string(&book->arena, path, strlen(path)),
                                  .name = gradebook_keep(book, path, false),
                                  .remarks = "",
                                  .notes = "",
                                  .score = NUMBER_ZERO,
                                  .marks = arena_new(&book->arena, book->criteria.count, sizeof(TestMark))});
}

void gradebook_mark(Gradebook *book, Submission *submission, size_t criterion, TestMark mark) {
  INVARIANT(criterion < book->criteria.count && !submission->marks[criterion].comment);
  Buffer comment = {0};
  buffer_format(&comment, *mark.hint ? "%shint: %s\n" : "%s%s", mark.feedback, mark.hint);
  submission->marks[criterion] = (TestMark){mark.passed,
                                            gradebook_keep(book, mark.feedback, true),
                                            gradebook_keep(book, mark.hint, true),
                                            gradebook_keep(book, buffer_string(&comment), true),
                                            mark.seconds,
                                            gradebook_keep(book, mark.cause ? mark.cause : "", true)};
  buffer_free(&comment);
  if (mark.passed)
    number_replace(&submission->score, number_add(submission->score, book->criteria.items[criterion].points));
  submission->failures += !mark.passed;
  book->failures += !mark.passed;
}

void gradebook_free(Gradebook *book) {
  ARRAY_EACH (criterion, &book->criteria) number_release(criterion->points);
  ARRAY_EACH (submission, &book->submissions) number_release(submission->score);
  number_release(book->max_score);
  ARRAY_FREE(&book->criteria);
  ARRAY_FREE(&book->submissions);
  class_free(book->class);
  arena_free(&book->arena);
}

/* ---- Scores ---- */

/* Borrowed. */
static Number score_of(const Gradebook *book, const Submission *submission, size_t index) {
  return submission->marks[index].passed ? book->criteria.items[index].points : NUMBER_ZERO;
}

void marks_write_score(Buffer *out, const char *before, Number score) {
  buffer_add(out, before);
  number_write_decimal(out, score, SCORE_PLACES);
  size_t length = out->length;
  while (out->bytes[length - 1] == '0') length--;
  buffer_truncate(out, length - (out->bytes[length - 1] == '.'));
}

/* ---- Text ---- */

static void write_indented(Buffer *out, const char *lines) {
  for (; *lines; lines = line_after(lines)) buffer_format(out, "    %.*s\n", (int)line_length(lines), lines);
}

static void write_submission(Buffer *out, const Gradebook *book, const Submission *submission, bool hides) {
  buffer_add(out, submission->name);
  if (submission->standing == STANDING_OPEN) {
    buffer_add(out, ": no mark");
  } else {
    marks_write_score(out, ": ", submission->score);
    marks_write_score(out, " of ", book->max_score);
  }
  buffer_add(out, "\n");
  write_indented(out, submission->remarks);
  for (size_t i = 0, hidden = 0; i < book->criteria.count && !submission->standing; i++) {
    bool is_secret = hides && book->criteria.items[i].hidden;
    buffer_add(out, submission->marks[i].passed ? "  passed " : "  FAILED ");
    if (is_secret)
      buffer_format(out, "hidden test %zu", ++hidden);
    else
      buffer_add(out, book->criteria.items[i].name);
    marks_write_score(out, " (", score_of(book, submission, i));
    marks_write_score(out, " of ", book->criteria.items[i].points);
    buffer_add(out, ")\n");
    if (!is_secret) write_indented(out, submission->marks[i].comment);
  }
}

void marks_write_feedback(Buffer *out, const Gradebook *book, const Submission *submission, bool reveals) {
  write_submission(out, book, submission, reveals);
}

static void write_summary(Buffer *out, const Gradebook *book) {
  Number sum = NUMBER_ZERO;
  size_t perfect = 0, count = 0;
  ARRAY_EACH (submission, &book->submissions) {
    number_replace(&sum, number_add(sum, submission->score));
    perfect += !submission->failures;
    count += submission->standing == STANDING_MARKED;
  }
  if (!count) return;
  number_replace(&sum, number_divide(sum, number_of_small((int64_t)count)));
  buffer_format(out, "\n%zu answer%s, %zu with full marks", count, plural(count), perfect);
  marks_write_score(out, "; the mean is ", sum);
  marks_write_score(out, " of ", book->max_score);
  buffer_add(out, "\n");
  number_release(sum);
}

static void write_text(Buffer *out, const Gradebook *book) {
  ARRAY_EACH (submission, &book->submissions) {
    if (submission > book->submissions.items) buffer_add(out, "\n");
    write_submission(out, book, submission, false);
  }
  if (book->submissions.count > 1) write_summary(out, book);
}

/* ---- CSV ---- */

/* As one cell, with "; " between them. */
static void write_csv_lines(Buffer *out, const char *lines) {
  Buffer joined = {0}, shown = {0};
  for (; *lines; lines = line_after(lines))
    buffer_format(&joined, "%s%.*s", joined.length ? "; " : "", (int)line_length(lines), lines);
  encoding_write_showable(&shown, buffer_string(&joined), false);
  csv_write_cell(out, buffer_string(&shown));
  buffer_free(&joined);
  buffer_free(&shown);
}

static void write_csv_score(Buffer *out, const Submission *submission, Number score) {
  buffer_add(out, ",");
  if (submission->standing != STANDING_OPEN) marks_write_score(out, "", score);
}

static void write_csv_row(Buffer *out, const Gradebook *book, const Submission *submission, bool has_roster) {
  if (has_roster) {
    csv_write_cell(out, submission->student ? submission->student->name : "");
    buffer_add(out, ",");
    csv_write_cell(out, submission->student ? submission->student->id : "");
    buffer_add(out, ",");
  }
  write_csv_lines(out, has_roster ? submission->path : submission->name);
  write_csv_score(out, submission, submission->score);
  marks_write_score(out, ",", book->max_score);
  for (size_t i = 0; i < book->criteria.count; i++)
    write_csv_score(out, submission, score_of(book, submission, i));
  if (has_roster) {
    buffer_add(out, ",");
    write_csv_lines(out, submission->notes);
  }
  buffer_add(out, "\n");
}

static void write_csv(Buffer *out, const Gradebook *book) {
  bool has_roster = book->class && book->class->roster;
  buffer_add(out, has_roster ? "student,id,answer,score,max_score" : "answer,score,max_score");
  ARRAY_EACH (criterion, &book->criteria) {
    buffer_add(out, ",");
    csv_write_cell(out, criterion->name);
  }
  buffer_add(out, has_roster ? ",remarks\n" : "\n");
  ARRAY_EACH (submission, &book->submissions) write_csv_row(out, book, submission, has_roster);
}

/* ---- Gradescope. Its scores are JSON numbers, and "text" keeps it from reading a message as HTML. ---- */

static void write_member(Buffer *out, const char *key, const char *text) {
  buffer_format(out, ", \"%s\": ", key);
  json_write_string(out, text, strlen(text));
}

static void write_gradescope_test(Buffer *out, const Gradebook *book, const Submission *submission,
                                  size_t index, OrmscShowHidden when) {
  static const char *const VISIBILITIES[] = {"visible", "after_due_date", "after_published", "hidden"};
  marks_write_score(out, "\n  {\"score\": ", score_of(book, submission, index));
  marks_write_score(out, ", \"max_score\": ", book->criteria.items[index].points);
  write_member(out, "name", book->criteria.items[index].name);
  write_member(out, "status", submission->marks[index].passed ? "passed" : "failed");
  write_member(out, "visibility", VISIBILITIES[book->criteria.items[index].hidden ? when : ORMSC_SHOW_NOW]);
  write_member(out, "output", submission->marks[index].comment);
  buffer_add(out, index + 1 < book->criteria.count ? "}," : "}");
}

static void write_gradescope(Buffer *out, const Gradebook *book, OrmscShowHidden when) {
  const Submission *submission = book->submissions.items;
  marks_write_score(out, "{\"score\": ", submission->score);
  write_member(out, "output", submission->remarks);
  write_member(out, "output_format", "text");
  write_member(out, "test_output_format", "text");
  write_member(out, "test_name_format", "text");
  write_member(out, "stdout_visibility", "hidden");
  buffer_add(out, ", \"tests\": [");
  for (size_t i = 0; i < book->criteria.count; i++) write_gradescope_test(out, book, submission, i, when);
  buffer_add(out, "\n]}\n");
}

/* ---- JUnit ---- */

static void write_xml(Buffer *out, const char *before, const char *text, const char *after) {
  static const char SPECIAL[] = "&<>\"";
  static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  buffer_add(out, before);
  for (; *text; text++) {
    const char *special = strchr(SPECIAL, *text);
    if (special)
      buffer_add(out, ENTITIES[special - SPECIAL]);
    else
      buffer_add_char(out, *text);
  }
  buffer_add(out, after);
}

/* Jenkins takes what is before a dot for a package. */
static void write_classname(Buffer *out, const char *name) {
  char *plain = memory_string(name, strlen(name)), *ending = strrchr(plain, '.');
  if (ending && !strcmp(ending, ".orms")) *ending = '\0';
  for (char *dot = plain; (dot = strchr(dot, '.'));) *dot = '_';
  write_xml(out, " classname=\"", plain, "\"");
  free(plain);
}

/* GitLab shows only what is inside a testcase, so each failure repeats the answer's own errors. */
static void write_testcase(Buffer *out, const Gradebook *book, const Submission *submission, size_t index) {
  const TestMark *mark = &submission->marks[index];
  buffer_add(out, "    <testcase");
  write_classname(out, submission->name);
  write_xml(out, " name=\"", book->criteria.items[index].name, "\"");
  buffer_format(out, " time=\"%.3f\"%s>\n", mark->seconds, mark->passed ? "/" : "");
  if (mark->passed) return;
  marks_write_score(out, "      <failure message=\"0 of ", book->criteria.items[index].points);
  write_xml(out, "\">", submission->remarks, "");
  write_xml(out, "", mark->comment, "</failure>\n    </testcase>\n");
}

static void write_testsuite(Buffer *out, const Gradebook *book, const Submission *submission) {
  write_xml(out, "  <testsuite name=\"", submission->name, "\"");
  double seconds = 0;
  for (size_t i = 0; i < book->criteria.count; i++) seconds += submission->marks[i].seconds;
  buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"%.3f\">\n", book->criteria.count,
                submission->failures, seconds);
  marks_write_score(out, "    <properties><property name=\"score\" value=\"", submission->score);
  marks_write_score(out, "\"/><property name=\"max_score\" value=\"", book->max_score);
  buffer_add(out, "\"/></properties>\n");
  for (size_t i = 0; i < book->criteria.count; i++) write_testcase(out, book, submission, i);
  if (*submission->remarks) write_xml(out, "    <system-err>", submission->remarks, "</system-err>\n");
  buffer_add(out, "  </testsuite>\n");
}

static void write_junit(Buffer *out, const Gradebook *book) {
  buffer_format(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%zu\" failures=\"%zu\">\n",
                book->submissions.count * book->criteria.count, book->failures);
  ARRAY_EACH (submission, &book->submissions) write_testsuite(out, book, submission);
  buffer_add(out, "</testsuites>\n");
}

void marks_write(Buffer *out, const Gradebook *book, const OrmscOptions *options) {
  switch (options->marks) {
  case ORMSC_MARKS_CSV: write_csv(out, book); break;
  case ORMSC_MARKS_GRADESCOPE: write_gradescope(out, book, options->show_hidden); break;
  case ORMSC_MARKS_JUNIT: write_junit(out, book); break;
  default: write_text(out, book);
  }
}

/* ---- JSON ---- */

static void add_submission(Json *object, const Gradebook *book, const Submission *submission) {
  if (submission->student) {
    json_text(object, "student", submission->student->name);
    json_text(object, "id", submission->student->id);
  }
  Buffer path = {0};
  encoding_write_showable(&path, submission->path, false);
  json_text(object, "answer", buffer_string(&path));
  buffer_free(&path);
  if (submission->standing != STANDING_OPEN) json_number(object, "score", submission->score);
  json_text(object, "remarks", submission->remarks);
  Json *tests = json_array(object, "tests");
  for (size_t i = 0; i < book->criteria.count && submission->standing != STANDING_OPEN; i++) {
    Json *test = json_object(tests, NULL);
    json_text(test, "name", book->criteria.items[i].name);
    json_bool(test, "passed", submission->marks[i].passed);
    json_number(test, "score", score_of(book, submission, i));
    json_number(test, "max_score", book->criteria.items[i].points);
    json_text(test, "feedback", submission->marks[i].feedback);
    json_text(test, "hint", submission->marks[i].hint);
  }
}

void marks_add_fields(Json *fields, const Gradebook *book) {
  json_text(fields, "kind", "marks");
  json_number(fields, "max_score", book->max_score);
  Json *answers = json_array(fields, "answers");
  ARRAY_EACH (submission, &book->submissions) add_submission(json_object(answers, NULL), book, submission);
}
