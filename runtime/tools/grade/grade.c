#include "runtime/tools/grade/grade.h"

#include "runtime/eval/evaluate.h"
#include "runtime/eval/queries.h"
#include "runtime/value/text.h"

/* ---- Messages ---- */

static bool is_in_answer(Span span, const char *answer) {
  return span.source && span.source->folder && strcmp(span.source->name, answer) == 0;
}

/* Without the places that are not the answer's. */
static void write_redacted(Buffer *out, const Diagnostic *diagnostic, const char *answer) {
  Diagnostic shown = {diagnostic->severity, .message = diagnostic->message};
  if (is_in_answer(diagnostic->span, answer) && diagnostic->span.end) shown.span = diagnostic->span;
  ARRAY_EACH (note, &diagnostic->notes)
    if (note->kind != NOTE_PLACE || is_in_answer(note->span, answer)) ARRAY_PUSH(&shown.notes, *note);
  diagnostic_write(out, &shown, false);
  ARRAY_FREE(&shown.notes);
}

static void write_line_only(Buffer *out, Span span) {
  const char *slash = strrchr(span.source->name, '/');
  buffer_format(out, "error: the exercise cannot work with this answer: it stops at line %zu of %s\n",
                span_line(span), slash ? slash + 1 : span.source->name);
  buffer_add(
      out,
      "  help: check that your names, arguments and results are of the kinds that the exercise asks for\n");
}

void grade_write_problems(Buffer *out, const Diagnostics *problems, const char *answer) {
  ARRAY_EACH (problem, problems) {
    Span span = (*problem)->span;
    if (!span.source || is_in_answer(span, answer))
      write_redacted(out, *problem, answer);
    else if ((*problem)->severity == SEVERITY_ERROR)
      write_line_only(out, span);
  }
}

/* The exercise's author wrote the message of an `error(...)` for the student to read. */
static bool is_call_of_error(Span span) {
  return strncmp(span.source->text + span.start, "error(", strlen("error(")) == 0;
}

/* What does not depend on how the answer is written: no place, and nothing of its states. The notes of an
   `assert` have those only after their first lines. */
static void write_cause(Buffer *out, const Diagnostic *error, bool is_assertion) {
  ARRAY_EACH (note, &error->notes)
    if (is_assertion && note->kind == NOTE_CONTEXT)
      buffer_format(out, "%s%.*s", out->length ? "; " : "", (int)strcspn(note->text, "\n"), note->text);
  if (!out->length) buffer_add(out, error->message);
}

static void write_failure(Buffer *out, Buffer *cause, const Machine *machine, const IrTest *test,
                          Verdict verdict) {
  const Diagnostic *error = machine->error;
  const Source *answer = machine->program->answer;
  Span span = error->span;
  if (!span.source || !span.source->folder || span.source == answer || span_covers(test->span, span)) {
    write_redacted(out, error, answer->name);
    if (verdict == VERDICT_FAILS && test->assert_count > 1) buffer_add(cause, error->message);
    write_cause(cause, error, verdict == VERDICT_FAILS);
  } else if (machine->budget->overrun || is_call_of_error(span)) {
    buffer_format(out, "error: %s\n", error->message);
    write_cause(cause, error, false);
  } else {
    write_line_only(out, span);
    buffer_format(cause, "the exercise stops at its line %zu", span_line(span));
  }
  ARRAY_EACH (warning, &machine->messages.warnings)
    if ((*warning)->span.source == answer || span_covers(test->span, (*warning)->span))
      write_redacted(out, *warning, answer->name);
}

/* ---- A test's lines ---- */

static Value evaluate_line(Machine *machine, const IrTest *test, const IrExpr *line) {
  FRAME_OPEN(frame, machine, NULL, test->slot_count);
  Value value = clauses_bind(&frame, test->lets) ? evaluate(&frame, line) : VALUE_NONE;
  frame_close(&frame, test->slot_count);
  return value;
}

/* 1 unless the test says otherwise. NUMBER_NONE on an error. */
static Number points_of(Machine *machine, const IrTest *test) {
  if (!test->points) return NUMBER_ONE;
  Span span = test->points->span;
  Number points = evaluate_as_number(machine, span, evaluate_line(machine, test, test->points), "`points`");
  if (number_is_none(points) || (number_sign(points) >= 0 && !number_is_infinite(points))) return points;
  machine_fail(machine, span, "`points` must be finite and not negative, but this is %s",
               machine_show(machine, value_of_number(points)));
  number_release(points);
  return NUMBER_NONE;
}

static bool write_hint(Machine *machine, const IrTest *test, Buffer *hint) {
  if (!test->hint) return true;
  Value value = evaluate_line(machine, test, test->hint);
  if (!value_is_none(value)) value_print_within(hint, value, LIMIT_PRINTED_BYTES, machine->digits, NULL);
  value_release(value);
  return !value_is_none(value);
}

static bool is_secret(Session *session, const IrTest *test) {
  return test->hidden && !session_settings(session)->reveal;
}

/* NULL if it cannot be known without an answer. */
static const char *fixed_hint(Gradebook *book, Session *session, const IrTest *test) {
  Machine *machine = session_machine(session);
  Buffer hint = {0};
  bool is_known = is_secret(session, test) || write_hint(machine, test, &hint);
  const char *kept = is_known ? gradebook_keep(book, buffer_string(&hint), true) : NULL;
  machine_drop_error(machine);
  buffer_free(&hint);
  return kept;
}

static bool is_taken(const Gradebook *book, const char *name) {
  ARRAY_EACH (criterion, &book->criteria)
    if (strcmp(criterion->name, name) == 0) return true;
  return false;
}

/* Spreadsheets and readers of JUnit know a test by its name, so a repeated one gets a number. */
static const char *unique_name(Gradebook *book, const char *wanted) {
  const char *name = gradebook_keep(book, wanted, false);
  for (size_t copy = 2; is_taken(book, name); copy++) {
    Buffer numbered = {0};
    buffer_format(&numbered, "%s (%zu)", wanted, copy);
    name = gradebook_keep(book, numbered.bytes, false);
    buffer_free(&numbered);
  }
  return name;
}

bool gradebook_read_tests(Gradebook *book, Session *session) {
  Machine *machine = session_machine(session);
  const IrProgram *program = machine->program;
  size_t hidden = 0;
  book->max_score = NUMBER_ZERO;
  for (const IrTest *test = program->tests; test < program->tests + program->test_count; test++) {
    Number points = points_of(machine, test);
    if (number_is_none(points)) return false;
    number_replace(&book->max_score, number_add(book->max_score, points));
    Buffer name = {0};
    if (test->hidden) buffer_format(&name, "hidden test %zu", ++hidden);
    if (!is_secret(session, test)) buffer_format(&name, "%s%s", test->hidden ? ": " : "", test->name);
    Criterion criterion = {unique_name(book, buffer_string(&name)), points, test->hidden,
                           fixed_hint(book, session, test)};
    ARRAY_PUSH(&book->criteria, criterion);
    buffer_free(&name);
  }
  return true;
}

bool grade_run_test(const Gradebook *book, size_t index, Session *session, Buffer *feedback, Buffer *hint,
                    Buffer *cause) {
  Machine *machine = session_machine(session);
  if (index >= machine->program->test_count) return false; /* the exercise's file has changed meanwhile */
  const IrTest *test = &machine->program->tests[index];
  FRAME_OPEN(frame, machine, NULL, test->slot_count);
  Verdict verdict = clauses_bind(&frame, test->lets) ? VERDICT_HOLDS : VERDICT_ERROR;
  for (size_t i = 0; i < test->assert_count && verdict == VERDICT_HOLDS; i++)
    verdict = query_check(&frame, test->asserts[i]);
  bool passes = verdict == VERDICT_HOLDS;
  frame_close(&frame, test->slot_count);
  if (!passes && !is_secret(session, test)) write_failure(feedback, cause, machine, test, verdict);
  machine_drop_error(machine);
  if (passes) return true;
  if (book->criteria.items[index].hint)
    buffer_add(hint, book->criteria.items[index].hint);
  else
    write_hint(machine, test, hint);
  return false;
}
