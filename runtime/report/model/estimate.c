/* What a report says of a value that is not exact, but has a proven error. */
#include "runtime/report/model/model.h"

#include <string.h>

const char *report_error(Document *document, double error) {
  const char *text = document_format(document, "%g", error), *zero = strstr(text, "e-0");
  return zero ? document_format(document, "%.*se-%s", (int)(zero - text), text, zero + strlen("e-0")) : text;
}

/* All its places are shown, since rounding would add to the error. */
const char *report_estimate(Report *report, Number estimate, double error, Json *fields) {
  const char *within = report_error(report->document, error);
  Number radius = number_parse(within, strlen(within));
  Number lower = number_subtract(estimate, radius), upper = number_add(estimate, radius);
  json_text(fields, "within", within);
  json_number(fields, "lower", lower);
  json_number(fields, "upper", upper);
  number_release(radius);
  number_release(lower);
  number_release(upper);
  Buffer out = {0};
  number_write_styled(&out, estimate, (NumberStyle){.decimals = true});
  buffer_format(&out, " ± %s", within);
  return document_take(report->document, &out);
}

void report_estimate_note(Report *report, const Solution *solution) {
  if (solution->result.choice == NO_MOVE) return;
  document_note(report->document,
                "The values are estimates, each ± %s before a table rounds it. %s is proven to lose "
                "no more than that against an optimal one.",
                report_error(report->document, solution->result.error),
                subject_of(solution->subject) == SUBJECT_MINIMAX ? "Each player's strategy" : "The policy");
}

void report_estimate_work(Report *report, const Solution *solution) {
  bool is_average = position_model(solution->subject)->objective.total == IR_TOTAL_AVERAGE;
  document_paragraph(
      report->document,
      "The equation was solved in floating point, and then checked in every state, "
      "with each rounding error counted against the result. %s",
      is_average ? "Where play can stay for ever, the average lies between the least and the greatest "
                   "amount by which one more step changes the relative values."
                 : "That gave two tables of values, one that the equation can only raise and one that it "
                   "can only lower. The exact values lie between them.");
  document_note(report->document, "Without `%s`, the work is shown step by step.",
                machine_word(report->machine, ORMSC_WORD_WITHIN));
}
