/* For --explain: a model's functional equation, in the words of its own source. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_EQUATION_H
#define ORMSC_RUNTIME_REPORT_MODEL_EQUATION_H

#include "runtime/report/report.h"

void report_equation(Report *report, const IrModel *model);

#endif
