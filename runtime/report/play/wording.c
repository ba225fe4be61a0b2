#include "runtime/report/play/wording.h"

Report wording_report(const Match *match, Document *document) {
  return (Report){
      .session = match->session, .machine = match->machine, .span = match->span, .document = document};
}

const char *wording_measure(Report *report, const Match *match) {
  static const char *const AMOUNTS[] = {
      [IR_AMOUNT_STEPS] = "steps", [IR_AMOUNT_COST] = "cost", [IR_AMOUNT_REWARD] = "reward"};
  if (match->kind != MATCH_MODEL) return "Left's payoff";
  const char *amount = AMOUNTS[match->objective.amount];
  switch (match->objective.total) {
  case IR_TOTAL_MAX: return document_format(report->document, "largest %s", amount);
  case IR_TOTAL_MIN: return document_format(report->document, "smallest %s", amount);
  case IR_TOTAL_PRODUCT: return document_format(report->document, "product of %ss", amount);
  case IR_TOTAL_AVERAGE: return document_format(report->document, "%s per step", amount);
  default:
    return match_is_discounted(match) ? document_format(report->document, "discounted %s", amount) : amount;
  }
}

const char *wording_total(Report *report, const Match *match, const char *number) {
  const char *measure = wording_measure(report, match);
  if (match->objective.amount != IR_AMOUNT_STEPS)
    return document_format(report->document, "%s %s", measure, number);
  bool is_one = strcmp(number, "1") == 0;
  return document_format(report->document, "%s %.*s", number, (int)strlen(measure) - is_one, measure);
}

const char *wording_number(Report *report, Number number) {
  enum { LONGEST_FRACTION = 40 }; /* bits */
  if (report->options.full || number_is_infinite(number) || number_is_integer(number) ||
      number_size(number) <= LONGEST_FRACTION)
    return report_number(report, number);
  return document_format(report->document, "≈ %s", report_decimal(report, number));
}

const char *wording_prospect(Report *report, const Match *match, Number prospect) {
  if (match->kind == MATCH_GAME)
    return number_sign(prospect) > 0 ? "Left wins" : number_sign(prospect) < 0 ? "Right wins" : "a draw";
  if (match->kind == MATCH_MODEL && number_equal(prospect, match_infeasible(match))) return "infeasible";
  return wording_total(report, match, wording_number(report, prospect));
}
