/* The best plan so far: in the line of progress, and before the error of a `solve` that was stopped. */
#include "runtime/report/model/incumbent.h"

#include "runtime/library/context.h"

static const double SECONDS_FOR_THE_TABLE = 0.5;

static const char *show_number(Document *texts, Number number) {
  Buffer text = {0};
  number_write_estimate(&text, number);
  return document_take(texts, &text);
}

const char *incumbent_progress(Ormsc *ormsc, Document *texts) {
  Number numbers[2] = {{0}};
  if (ormsc->session) session_gap(ormsc->session, &numbers[0], &numbers[1]);
  Buffer text = {0};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    if (!number_is_none(numbers[i]))
      buffer_format(&text, "%s %s, ", i ? "bound" : "best", show_number(texts, numbers[i]));
    number_release(numbers[i]);
  }
  return document_take(texts, &text);
}

/* NULL if the plan's labels or pictures fail. */
static Document *write_report(Ormsc *ormsc, const Incumbent *incumbent, bool may_evaluate) {
  Machine *machine = session_machine(ormsc->session);
  Document *document = output_new_document();
  json_text(document->fields, "query", "solve");
  json_count(document->fields, "line", span_line(incumbent->span));
  document->fields->style = &machine->digits;
  ReportOptions options = {.full = ormsc->options->full, .json = ormsc->options->json};
  Report report = report_start(ormsc->session, incumbent->span, options, document);
  if (report_incumbent(&report, incumbent, may_evaluate) && !machine->error) return document;
  machine_drop_error(machine);
  document_free(document);
  return NULL;
}

static void hand_on(Ormsc *ormsc, const Incumbent *incumbent, Document *document) {
  const char *value = json_member(document->fields, "value")->text,
             *bound = json_member(document->fields, "bound")->text;
  bool maximizes = position_model(incumbent->position)->objective.maximize;
  output_document(ormsc,
                  (OrmscOutput){.lower = maximizes ? value : bound,
                                .upper = maximizes ? bound : value,
                                .place = place_of(ormsc->query->span),
                                .stands_apart = ormsc->has_shown_result && !ormsc->options->json},
                  document);
}

/* The table has a small budget of its own. If a solver is still at work, it was stopped inside an allocation.
 */
void incumbent_show(Ormsc *ormsc) {
  Incumbent incumbent = session_take_incumbent(ormsc->session);
  if (ormsc->budget.overrun && !number_is_none(incumbent.bound) && !ormsc->options->worksheet) {
    Machine *machine = session_machine(ormsc->session);
    Budget spare = budget_start(ormsc->host, SECONDS_FOR_THE_TABLE, 0);
    spare.clock = ORMSC_CLOCK_PROCESSOR;
    spare.started = spare.last_measured = budget_now(&spare);
    machine->budget = &spare;
    Document *document = session_is_solving(ormsc->session) ? NULL : write_report(ormsc, &incumbent, true);
    if (!document) document = write_report(ormsc, &incumbent, false);
    machine->budget = &ormsc->budget;
    hand_on(ormsc, &incumbent, document);
  }
  incumbent_free(&incumbent);
}
