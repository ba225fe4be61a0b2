#include "runtime/report/model.h"

#include "runtime/engine/models.h"
#include "runtime/eval/position.h"
#include "runtime/report/model/equation.h"
#include "runtime/report/model/nature.h"
#include "runtime/report/model/plan.h"
#include "runtime/report/model/stages.h"

/* "6 steps", "cost 11", "largest cost 4". */
static const char *describe_value(Report *report, IrObjective objective, Number value) {
  static const char *const totals[] = {"", "largest ", "smallest ", "product of "};
  if (objective.amount == IR_AMOUNT_STEPS && number_is_small(value))
    return report_counted(report, (uint64_t)number_small(value), "step");
  return document_format(report->document, "%s%s%s %s", totals[objective.total], plan_amount_name(objective),
                         objective.total == IR_TOTAL_PRODUCT ? "s" : "", report_number(report, value));
}

static void write_headline(Report *report, const char *title, Value position, Number value,
                           const ModelAccount *account, Json *fields) {
  const char *method = document_format(report->document, "%s, %s", account->method,
                                       report_counted(report, account->states, "state"));
  document_headline(report->document, method, "%s: %s", title,
                    account->feasible ? describe_value(report, position_model(position)->objective, value)
                                      : "infeasible");
  json_number(fields, "value", value);
  json_bool(fields, "feasible", account->feasible);
  json_text(fields, "method", account->method);
  json_count(fields, "states", account->states);
}

static void write_assumptions(Report *report, const ModelAccount *account, Json *fields) {
  Json *assumed = json_array(fields, "rests_on");
  if (!account->rests_on_bound && !account->rests_on_symmetry) return;
  const char *lines = !account->rests_on_symmetry ? "`bound`"
                      : account->rests_on_bound   ? "`bound` and `symmetry`"
                                                  : "`symmetry`";
  if (account->verified == VERIFIED_EVERYWHERE) {
    document_note(report->document, "Verified: the model's %s held in every state that can be reached.",
                  lines);
  } else if (account->verified == VERIFIED_ANSWER) {
    document_note(report->document,
                  "Verified: the answer is the same without the model's %s. Only the states of an optimal "
                  "plan could be checked one by one.",
                  lines);
  } else {
    document_note(report->document, "This rests on the model's %s, which --verify %s.", lines,
                  account->verified == VERIFIED_NEARBY ? "could not check in full" : "checks");
    if (account->rests_on_bound) json_text(assumed, NULL, "bound");
    if (account->rests_on_symmetry) json_text(assumed, NULL, "symmetry");
  }
}

static bool write_infeasible(Report *report, const char *title, Value position, const char *reason,
                             Json *fields) {
  const char *picture;
  if (!report_picture(report, position, &picture)) return false;
  if (picture) document_preformatted(report->document, picture);
  document_paragraph(report->document, "%s", reason);
  json_text(fields, "reason", reason);
  machine_warn(report->machine, report->span, "%s is infeasible: no plan reaches the end", title);
  return true;
}

static bool write_without_nature(Report *report, const char *title, Value position, Number value,
                                 Json *fields) {
  ModelAccount account;
  Buffer reason = {0};
  bool ok = models_account(report->session, report->span, position, &account, &reason);
  if (ok) {
    write_headline(report, title, position, value, &account, fields);
    ok = account.feasible ? report_plan(report, position, fields)
                          : write_infeasible(report, title, position, buffer_string(&reason), fields);
    write_assumptions(report, &account, fields);
  }
  buffer_free(&reason);
  return ok;
}

static bool write_with_nature(Report *report, const char *title, Value position, Number value, Json *fields) {
  bool rests_on_symmetry;
  if (!report_nature_position(report, title, position, value, fields, &rests_on_symmetry)) return false;
  ModelAccount account = {.rests_on_symmetry = rests_on_symmetry,
                          .verified = verify_position(report->session, report->span, position)};
  write_assumptions(report, &account, fields);
  return true;
}

static bool write_position(Report *report, const char *title, Value position, Json *fields) {
  Value value = session_ask(report->session, report->span, BUILTIN_VALUE, &position, 1);
  if (value_is_none(value)) return false;
  bool ok = models_have_nature(report->session, report->span, position)
                ? write_with_nature(report, title, position, value_number(value), fields)
                : write_without_nature(report, title, position, value_number(value), fields);
  value_release(value);
  return ok;
}

static bool write_answer(Report *report, Value subject) {
  Json *fields = report->document->fields;
  json_text(fields, "kind", "model");
  size_t count;
  const Value *parts = sum_parts(&subject, &count);
  if (count == 1) return write_position(report, report_title(report), subject, fields);
  Value total = session_ask(report->session, report->span, BUILTIN_VALUE, &subject, 1);
  if (value_is_none(total)) return false;
  document_headline(report->document, NULL, "%s: %s, the sum of its parts' values", report_title(report),
                    report_number(report, value_number(total)));
  json_value(fields, "value", total);
  value_release(total);
  Json *array = json_array(fields, "parts");
  for (size_t i = 0; i < count; i++)
    if (!write_position(report, report_value(report, parts[i]), parts[i], json_object(array, NULL)))
      return false;
  return true;
}

static bool write_work(Report *report, Value subject) {
  size_t count;
  const Value *parts = sum_parts(&subject, &count);
  for (size_t i = 0; i < count; i++) {
    if (count > 1) document_heading(report->document, "Part %zu: %s", i + 1, report_value(report, parts[i]));
    if (!i || position_model(parts[i]) != position_model(parts[i - 1]))
      report_equation(report, position_model(parts[i]));
    if (!report_stages(report, parts[i])) return false;
    if (models_have_nature(report->session, report->span, parts[i]) &&
        !report_nature_rounds(report, parts[i]))
      return false;
  }
  return true;
}

bool report_model(Report *report, Value subject) {
  return write_answer(report, subject) &&
         (!report->options.explain || report->options.json || write_work(report, subject));
}
