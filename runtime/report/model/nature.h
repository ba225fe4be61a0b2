/* What `solve` says about a model with nature, a discount or an average: the value, and the optimal policy
   over the states that it reaches. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_NATURE_H
#define ORMSC_RUNTIME_REPORT_MODEL_NATURE_H

#include "runtime/report/report.h"

/* The report on a position whose value is known, from the headline on. Both are borrowed. */
bool report_nature_position(Report *report, const char *title, Value position, Number value, Json *fields,
                            bool *rests_on_symmetry);

/* For --explain: the rounds of policy iteration and of value iteration, if the position's model
   has cycles. */
bool report_nature_rounds(Report *report, Value position);

#endif
