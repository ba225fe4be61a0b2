/* The gradebook, and its forms: for people, for a spreadsheet, for Gradescope, and for tools that read JUnit.
 */
#include "runtime/tools/grade/grade.h"

#include "runtime/render/render.h"
#include "support/encoding.h"
#include "support/utf8.h"

enum { SCORE_PLACES = 4 };

/* ---- The gradebook ---- */

const char *gradebook_keep(Gradebook *book, const char *text, bool lines) {
  Buffer clean = {0};
  encoding_write_showable(&clean, text, lines);
  const char *kept = arena_string(&book->arena, buffer_string(&clean), clean.length);
  buffer_free(&clean);
  return kept;
}

void gradebook_add_submission(Gradebook *book, const char *path) {
  ARRAY_PUSH(&book->submissions, {.path = arena_string(&book->arena, path, strlen(path)),
                                  .name = gradebook_keep(book, path, false),
                                  .remarks = "",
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
  arena_free(&book->arena);
}

/* ---- Scores ---- */

/* Borrowed. */
static Number score_of(const Gradebook *book, const Submission *submission, size_t index) {
  return submission->marks[index].passed ? book->criteria.items[index].points : NUMBER_ZERO;
}

/* As a decimal, since a spreadsheet takes 1/2 for a date. */
static void write_score(Buffer *out, const char *before, Number score) {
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

static void write_submission(Buffer *out, const Gradebook *book, const Submission *submission) {
  buffer_add(out, submission->name);
  write_score(out, ": ", submission->score);
  write_score(out, " of ", book->max_score);
  buffer_add(out, "\n");
  write_indented(out, submission->remarks);
  for (size_t i = 0; i < book->criteria.count; i++) {
    buffer_format(out, "  %s %s", submission->marks[i].passed ? "passed" : "FAILED",
                  book->criteria.items[i].name);
    write_score(out, " (", score_of(book, submission, i));
    write_score(out, " of ", book->criteria.items[i].points);
    buffer_add(out, ")\n");
    write_indented(out, submission->marks[i].comment);
  }
}

static void write_summary(Buffer *out, const Gradebook *book) {
  Number sum = NUMBER_ZERO;
  size_t perfect = 0;
  ARRAY_EACH (submission, &book->submissions) {
    number_replace(&sum, number_add(sum, submission->score));
    perfect += !submission->failures;
  }
  number_replace(&sum, number_divide(sum, number_of_small((int64_t)book->submissions.count)));
  buffer_format(out, "\n%zu answers, %zu with full marks", book->submissions.count, perfect);
  write_score(out, "; the mean is ", sum);
  write_score(out, " of ", book->max_score);
  buffer_add(out, "\n");
  number_release(sum);
}

static void write_text(Buffer *out, const Gradebook *book) {
  ARRAY_EACH (submission, &book->submissions) {
    if (submission > book->submissions.items) buffer_add(out, "\n");
    write_submission(out, book, submission);
  }
  if (book->submissions.count > 1) write_summary(out, book);
}

/* ---- CSV ---- */

static void write_csv(Buffer *out, const Gradebook *book) {
  buffer_add(out, "answer,score,max_score");
  ARRAY_EACH (criterion, &book->criteria) {
    buffer_add(out, ",");
    csv_write_cell(out, criterion->name);
  }
  buffer_add(out, "\n");
  ARRAY_EACH (submission, &book->submissions) {
    csv_write_cell(out, submission->name);
    write_score(out, ",", submission->score);
    write_score(out, ",", book->max_score);
    for (size_t i = 0; i < book->criteria.count; i++) write_score(out, ",", score_of(book, submission, i));
    buffer_add(out, "\n");
  }
}

/* ---- Gradescope. Its scores are JSON numbers, and "text" keeps it from reading a message as HTML. ---- */

static void write_member(Buffer *out, const char *key, const char *text) {
  buffer_format(out, ", \"%s\": ", key);
  json_write_string(out, text, strlen(text));
}

static void write_gradescope_test(Buffer *out, const Gradebook *book, const Submission *submission,
                                  size_t index) {
  write_score(out, "\n  {\"score\": ", score_of(book, submission, index));
  write_score(out, ", \"max_score\": ", book->criteria.items[index].points);
  write_member(out, "name", book->criteria.items[index].name);
  write_member(out, "status", submission->marks[index].passed ? "passed" : "failed");
  write_member(out, "visibility", "visible");
  write_member(out, "output", submission->marks[index].comment);
  buffer_add(out, index + 1 < book->criteria.count ? "}," : "}");
}

static void write_gradescope(Buffer *out, const Gradebook *book) {
  const Submission *submission = book->submissions.items;
  write_score(out, "{\"score\": ", submission->score);
  write_member(out, "output", submission->remarks);
  write_member(out, "output_format", "text");
  write_member(out, "test_output_format", "text");
  write_member(out, "test_name_format", "text");
  write_member(out, "stdout_visibility", "hidden");
  buffer_add(out, ", \"tests\": [");
  for (size_t i = 0; i < book->criteria.count; i++) write_gradescope_test(out, book, submission, i);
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

static void write_testcase(Buffer *out, const Gradebook *book, const Submission *submission, size_t index) {
  const TestMark *mark = &submission->marks[index];
  write_xml(out, "    <testcase classname=\"", submission->name, "\"");
  write_xml(out, " name=\"", book->criteria.items[index].name, mark->passed ? "\"/>\n" : "\">\n");
  if (mark->passed) return;
  write_score(out, "      <failure message=\"0 of ", book->criteria.items[index].points);
  write_xml(out, "\">", mark->comment, "</failure>\n    </testcase>\n");
}

static void write_testsuite(Buffer *out, const Gradebook *book, const Submission *submission) {
  write_xml(out, "  <testsuite name=\"", submission->name, "\"");
  buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", book->criteria.count,
                submission->failures);
  write_score(out, "    <properties><property name=\"score\" value=\"", submission->score);
  write_score(out, "\"/><property name=\"max_score\" value=\"", book->max_score);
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

void marks_write(Buffer *out, const Gradebook *book, OrmscMarks format) {
  switch (format) {
  case ORMSC_MARKS_TEXT: write_text(out, book); break;
  case ORMSC_MARKS_CSV: write_csv(out, book); break;
  case ORMSC_MARKS_GRADESCOPE: write_gradescope(out, book); break;
  case ORMSC_MARKS_JUNIT: write_junit(out, book); break;
  }
}

/* ---- JSON ---- */

static void add_submission(Json *object, const Gradebook *book, const Submission *submission) {
  json_text(object, "answer", submission->name);
  json_number(object, "score", submission->score);
  json_text(object, "remarks", submission->remarks);
  Json *tests = json_array(object, "tests");
  for (size_t i = 0; i < book->criteria.count; i++) {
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
