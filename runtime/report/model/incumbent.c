#include "runtime/report/model/incumbent.h"

#include "runtime/model/model_space.h"
#include "runtime/report/model/model.h"

enum { MOST_DECISIONS = 40 };

static const char *describe_total(Report *report, IrObjective objective, Number total) {
  static const char *const KINDS[] = {"", "largest ", "smallest ", "product of "};
  if (objective.amount == IR_AMOUNT_STEPS)
    return report_counted(report, (uint64_t)number_small(total), "step");
  return document_format(report->document, "%s%s%s %s", KINDS[objective.total], plan_amount_name(objective),
                         objective.total == IR_TOTAL_PRODUCT ? "s" : "", report_number(report, total));
}

static void write_gap(Report *report, const Incumbent *incumbent, bool maximizes) {
  bool has_bound = position_model(incumbent->position)->bound.expr;
  if (number_equal(incumbent->bound, incumbent->value)) {
    document_paragraph(report->document,
                       "The search was stopped, but it had proven this plan to be optimal.");
  } else if (number_is_infinite(incumbent->bound)) {
    document_paragraph(report->document, "The search was stopped, and a better plan may exist.");
    if (!has_bound)
      document_note(report->document,
                    "To learn how much better it could be, add a `bound` line to the model: a number that "
                    "the total still to come from a state can never %s.",
                    maximizes ? "exceed" : "fall below");
  } else {
    Number gap = maximizes ? number_subtract(incumbent->bound, incumbent->value)
                           : number_subtract(incumbent->value, incumbent->bound);
    document_paragraph(
        report->document,
        "The search was stopped. The optimum is at %s %s, so a better plan could gain at most %s.",
        maximizes ? "most" : "least", report_fraction(report, incumbent->bound),
        report_fraction(report, gap));
    if (!has_bound) document_note(report->document, "With a `bound` line it may prove more.");
    number_release(gap);
  }
}

static void write_list(Report *report, const Compound *decisions) {
  Excerpt excerpt = report_excerpt(report, decisions->count, MOST_DECISIONS);
  Buffer text = {0};
  for (size_t i = 0; i < decisions->count; i++)
    if (excerpt_shows(excerpt, i))
      buffer_format(&text, "%s%s", i ? ", " : "", report_value(report, decisions->items[i]));
    else if (i == excerpt.head)
      buffer_add(&text, ", …");
  document_paragraph(report->document, "The plan: %s.", document_take(report->document, &text));
}

static bool write_table(Report *report, const Incumbent *incumbent) {
  Solution solution = {report->session, report->span, incumbent->position, .plan = incumbent->decisions};
  ARRAY_EACH (step, &incumbent->steps) ARRAY_PUSH(&solution.result.plan.steps, *step);
  bool ok = report_plan(report, &solution, report->document->fields);
  plan_free(&solution.result.plan);
  return ok;
}

static void write_fields(const Incumbent *incumbent, Json *fields) {
  json_text(fields, "kind", "best_so_far");
  json_number(fields, "value", incumbent->value);
  json_number(fields, "bound", incumbent->bound);
  json_values(fields, "plan", value_compound(incumbent->decisions)->items,
              value_compound(incumbent->decisions)->count);
  Json *assumed = json_array(fields, "rests_on");
  if (incumbent->rests_on & RESTS_ON_BOUND) json_text(assumed, NULL, "bound");
  if (incumbent->rests_on & RESTS_ON_PREFERENCE) json_text(assumed, NULL, "prefer");
  if (incumbent->rests_on & RESTS_ON_SYMMETRY) json_text(assumed, NULL, "symmetry");
}

bool report_incumbent(Report *report, const Incumbent *incumbent, bool may_evaluate) {
  IrObjective objective = position_model(incumbent->position)->objective;
  write_fields(incumbent, report->document->fields);
  if (report->options.json) return true;
  document_headline(report->document, NULL, "%s, the best plan so far: %s", report_title(report),
                    describe_total(report, objective, incumbent->value));
  if (!may_evaluate)
    write_list(report, value_compound(incumbent->decisions));
  else if (!write_table(report, incumbent))
    return false;
  write_gap(report, incumbent, objective.maximize);
  if (incumbent->rests_on)
    document_note(report->document, "What is proven rests on the model's %s.",
                  aids_phrase(report->machine, incumbent->rests_on, "and"));
  report_finish(report);
  return true;
}
