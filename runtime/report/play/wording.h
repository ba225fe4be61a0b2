/* The phrases that `play` and `simulate` share. They live as long as the report's document. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_WORDING_H
#define ORMSC_RUNTIME_REPORT_PLAY_WORDING_H

#include "runtime/query/play/standing.h"
#include "runtime/report/report.h"

Report wording_report(const Match *match, Document *document);

/* What the total is: "steps", "discounted cost", "largest cost", "reward per step", "Left's payoff". */
const char *wording_measure(Report *report, const Match *match);
/* A total that is already written as a number: "6 steps", "cost 11", "Left's payoff -1". */
const char *wording_total(Report *report, const Match *match, const char *number);
/* A short fraction with its decimal, and of a long one only the decimal. */
const char *wording_number(Report *report, Number number);
/* One of prospects.h: "6 steps", "infeasible", "Right wins". */
const char *wording_prospect(Report *report, const Match *match, Number prospect);

#endif
