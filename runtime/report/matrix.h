/* What `solve` says about a matrix game. */
#ifndef ORMSC_RUNTIME_REPORT_MATRIX_H
#define ORMSC_RUNTIME_REPORT_MATRIX_H

#include "runtime/report/report.h"

/* `subject` is borrowed. False on an error, which is left in the machine. */
bool report_matrix(Report *report, Value subject);

#endif
