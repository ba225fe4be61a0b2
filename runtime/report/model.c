#include "runtime/report/model.h"

bool report_model(Report *report, Value subject) {
  Value value = session_ask(report->session, report->span, BUILTIN_VALUE, &subject, 1);
  if (value_is_none(value)) return false;
  document_headline(report->document, NULL, "%s: %s", report_title(report), report_value(report, value));
  json_text(report->document->fields, "kind", "model");
  json_value(report->document->fields, "value", value);
  value_release(value);
  return true;
}
