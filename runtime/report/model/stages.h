/* For --explain: the tables of a textbook's dynamic program, from the last stage back to the first. Each has
   a row for each state, the total that each decision leads to, the best of them, f*, and the decisions that
   attain it. A model with cycles has no stages, and gets one table. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_STAGES_H
#define ORMSC_RUNTIME_REPORT_MODEL_STAGES_H

#include "runtime/report/report.h"

/* For a position of any model, with nature or without. */
bool report_stages(Report *report, Value position);

#endif
