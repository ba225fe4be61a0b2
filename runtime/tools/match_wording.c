#include "runtime/tools/match.h"

const char *wording_measure(Report *report, const Match *match) {
  if (match->rules.kind != PLAY_MODEL) return "Left's payoff";
  const char *amount = rules_amount_name(&match->rules);
  switch (match->rules.objective.total) {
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
  if (match->rules.objective.amount != IR_AMOUNT_STEPS)
    return document_format(report->document, "%s %s", measure, number);
  bool is_one = strcmp(number, "1") == 0;
  return document_format(report->document, "%s %.*s", number, (int)strlen(measure) - is_one, measure);
}

const char *wording_optimum(Report *report, const Match *match, Number optimum) {
  if (match->rules.is_combinatorial)
    return number_sign(optimum) > 0 ? "Left wins" : number_sign(optimum) < 0 ? "Right wins" : "a draw";
  if (rules_is_infeasible(&match->rules, optimum) && !match_keeps_best(match)) return "infeasible";
  return wording_total(report, match, report_number(report, optimum));
}

const char *wording_bare_optimum(Report *report, const Match *match, Number optimum) {
  return match->rules.is_combinatorial || number_is_infinite(optimum)
             ? wording_optimum(report, match, optimum)
             : report_number(report, optimum);
}
