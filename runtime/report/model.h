/* What `solve` says about a model's position, or a sum of them. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_H
#define ORMSC_RUNTIME_REPORT_MODEL_H

#include "runtime/report/report.h"

/* `subject` is borrowed. False on an error, which is left in the machine. */
bool report_model(Report *report, Value subject);

#endif
