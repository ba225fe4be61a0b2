/* What `solve` says about a model when a limit or an interruption has stopped it. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_INCUMBENT_H
#define ORMSC_RUNTIME_REPORT_MODEL_INCUMBENT_H

#include "runtime/report/report.h"

/* With `may_evaluate` the plan is the usual table, which can fail. Without, it is a list of decisions. */
bool report_incumbent(Report *report, const Incumbent *incumbent, bool may_evaluate);

#endif
