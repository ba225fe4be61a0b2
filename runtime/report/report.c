#include "runtime/report/report.h"

#include <ctype.h>

#include "lang/passes/passes.h"
#include "runtime/engine/hidden/hidden.h"
#include "runtime/report/picture.h"
#include "runtime/report/words.h"
#include "runtime/value/text.h"
#include "support/buffer.h"

enum { LONGEST_VALUE = 100 }; /* bytes */

static bool report_solution(Report *report, Value subject) {
  Solution solution;
  Subject kind = subject_of(subject);
  if (kind >= SUBJECT_GAME) report->style.decimals = false; /* their notation has fractions */
  bool done = solution_find(report->session, report->span, subject, &solution) &&
              (kind == SUBJECT_MINIMAX  ? report_minimax
               : kind == SUBJECT_MATRIX ? report_matrix
                                        : report_games)(report, &solution);
  solution_free(&solution);
  return done;
}

static bool dispatch(Report *report, Value subject) {
  if (position_has_secrets(subject)) return report_hidden(report, subject);
  if (subject_of(subject) == SUBJECT_MODEL) return report_model(report, subject);
  if (subject_of(subject) != SUBJECT_OTHER) return report_solution(report, subject);
  if (value_kind(subject) == VALUE_PICTURE) {
    report_drawing(report, subject);
    return true;
  }
  Machine *machine = report->machine;
  machine_fail(machine, report->span, "`solve` needs a position, a game or a matrix game, but this is %s",
               machine_describe(machine, subject));
  machine_help(machine, value_kind(subject) == VALUE_LIST
                            ? "to show a value, use `print`; for a table of payoffs, `solve matrix(…)`"
                            : "to show a value, use `print`");
  return false;
}

Report report_start(Session *session, Span span, ReportOptions options, Document *document) {
  Machine *machine = session_machine(session);
  NumberStyle style = machine->digits;
  style.decimals = rests_on_decimals(machine->program, span, machine->has_read_decimals);
  style.estimates = !options.full;
  return (Report){session, machine, span, options, document, .style = style};
}

/* It stands under the headline, which is block `first`. */
static void insert_goal(Report *report, Value subject, size_t first) {
  size_t last = report->document->blocks.count;
  report_tell(report, report_goal(report, subject));
  DocumentBlock *blocks = report->document->blocks.items;
  if (report->document->blocks.count == last || last == first) return;
  DocumentBlock goal = blocks[last];
  memmove(&blocks[first + 2], &blocks[first + 1], (last - first - 1) * sizeof *blocks);
  blocks[first + 1] = goal;
}

bool report_solve(Session *session, Span span, Value subject, ReportOptions options, Document *document) {
  Report report = report_start(session, span, options, document);
  size_t first = document->blocks.count;
  if (!dispatch(&report, subject)) return false;
  if (!options.json) insert_goal(&report, subject, first);
  report_finish(&report);
  return !report.machine->error;
}

void report_finish(Report *report) {
  if (report->shortened)
    document_note(report->document, "This report is shortened: %s shows all of it.",
                  machine_word(report->machine, ORMSC_WORD_FULL));
}

const char *report_value(Report *report, Value value) {
  if (value_is_number(value)) return report_fraction(report, value_number(value));
  Buffer out = {0};
  value_print_within(&out, value, LIMIT_PRINTED_BYTES, report->style, NULL);
  if (!report->options.full && out.length > LONGEST_VALUE) {
    report->shortened = true;
    buffer_truncate(&out, 0);
    value_write_in_style(&out, value, LONGEST_VALUE, report->style);
  }
  return document_take(report->document, &out);
}

const char *report_counted(Report *report, uint64_t count, const char *noun) {
  return document_format(report->document, "%s %s%s", document_count(report->document, count), noun,
                         plural(count));
}

const char *report_method(Report *report, const Result *result) {
  return document_format(report->document, "%s, %s", method_title(result->method),
                         report_counted(report, result->state_count, "state"));
}

const char *report_title(Report *report) {
  return machine_quote(report->machine, report->span);
}

bool report_picture(Report *report, Value position, Picture **picture) {
  *picture = NULL;
  if (!picture_exists(position)) return true;
  Value view = picture_view(report->machine, position, &report->board);
  if (value_is_none(view)) return false;
  *picture = document_new_picture(report->document, view, report->style);
  value_release(view);
  if (!*(*picture)->lines) *picture = NULL;
  return true;
}

/* What stands between the line's keyword and its `in`. */
const char *report_drawn_name(Report *report, const IrStep *line) {
  const char *name = machine_quote(report->machine, line->span);
  while (isalpha((unsigned char)*name)) name++;
  name += *name == ' ';
  const char *end = strstr(name, " in");
  while (end && (isalnum((unsigned char)end[3]) || end[3] == '_')) end = strstr(end + 1, " in");
  return end ? document_format(report->document, "%.*s", (int)(end - name), name) : "it";
}

Excerpt report_excerpt(Report *report, size_t count, size_t most) {
  /* A gap of one row would save nothing. */
  if (report->options.full || count <= most + 1) return (Excerpt){count, count};
  report->shortened = true;
  return (Excerpt){most - most / 3, count - most / 3};
}
