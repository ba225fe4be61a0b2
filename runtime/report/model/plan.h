/* An optimal plan in a report: a table of its steps, or a tree if positions split. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_PLAN_H
#define ORMSC_RUNTIME_REPORT_MODEL_PLAN_H

#include "runtime/report/report.h"

/* The position has a plan. For --json it adds the fields `plan`, with the
   decisions, and unless they split `steps`, with the amount and the position after each. */
bool report_plan(Report *report, Value position, Json *fields);

/* "steps", "cost" or "reward". */
const char *plan_amount_name(IrObjective objective);

#endif
