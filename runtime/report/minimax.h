/* What `solve` says about a minimax game. */
#ifndef ORMSC_RUNTIME_REPORT_MINIMAX_H
#define ORMSC_RUNTIME_REPORT_MINIMAX_H

#include "runtime/report/report.h"

/* `subject` is borrowed. False on an error, which is left in the machine. */
bool report_minimax(Report *report, Value subject);

#endif
