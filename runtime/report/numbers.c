/* Numbers as reports show them, in the report's style: see runtime/number/style.h. */
#include <string.h>

#include "runtime/report/report.h"

enum {
  LONGEST_INTEGER = 60, /* digits */
  KEPT_DIGITS = 8,      /* at each end of a longer one */
};

const char *report_fraction(Report *report, Number number) {
  Buffer out = {0};
  number_write_styled(&out, number, report->style);
  const char *text = document_take(report->document, &out);
  size_t length = strlen(text);
  if (report->options.full || length <= LONGEST_INTEGER || !number_is_integer(number)) return text;
  report->shortened = true;
  return document_format(report->document, "%.*s…%s", KEPT_DIGITS, text, text + length - KEPT_DIGITS);
}

const char *report_term(Report *report, Number number) {
  const char *text = report_fraction(report, number);
  return number_is_estimated(number, report->style) ? text + strlen(ABOUT) : text;
}

bool report_is_exact(Report *report, Number number) {
  if (report->style.rounds) return number_places(number) <= report->style.places;
  return !number_is_estimated(number, report->style);
}

const char *report_equals(Report *report, Number number) {
  return document_format(report->document, "%s%s", report_is_exact(report, number) ? "= " : ABOUT,
                         report_term(report, number));
}

const char *report_is(Report *report, Value value) {
  const char *text = report_value(report, value);
  return value_is_number(value) && number_is_estimated(value_number(value), report->style)
             ? text
             : document_format(report->document, "= %s", text);
}

bool report_shows_bar(Report *report, Number number) {
  return !number_is_integer(number) && strchr(report_fraction(report, number), '/');
}

const char *report_decimal(Report *report, Number number) {
  if (report->style.rounds ||
      (report->style.decimals && report->style.estimates && !report_shows_bar(report, number)))
    return report_term(report, number);
  Buffer out = {0};
  number_write_estimate(&out, number);
  return document_take(report->document, &out);
}

const char *report_number(Report *report, Number number) {
  if (report->style.rounds && !report_is_exact(report, number)) return report_equals(report, number);
  const char *text = report_fraction(report, number);
  Buffer exact = {0}, decimal = {0};
  /* Here there is room for a fraction that would be out of place in a column of decimals. */
  if (number_is_estimated(number, report->style) && !number_is_long(number) &&
      number_places(number) == SIZE_MAX) {
    number_write(&exact, number);
    text = document_take(report->document, &exact);
  }
  if (!strchr(text, '/') && !strstr(text, "…")) return text;
  const char *sign = number_write_estimate(&decimal, number) ? "= " : ABOUT;
  return document_format(report->document, "%s %s%s", text, sign, document_take(report->document, &decimal));
}
