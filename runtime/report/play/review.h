/* The last words of `play`: how it ended, and how far from optimal the humans' moves were. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_REVIEW_H
#define ORMSC_RUNTIME_REPORT_PLAY_REVIEW_H

#include "runtime/query/play/record.h"
#include "runtime/report/report.h"

/* The solver has `patience` seconds. False on an error. */
bool report_review(Report *report, const Record *record, double patience);

#endif
