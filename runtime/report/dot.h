/* A playbook as a diagram in Graphviz's DOT language. Positions are boxes with their values, nature's draws
   are small nodes of their own, and optimal moves are bold. A legend under the diagram explains the rest. */
#ifndef ORMSC_RUNTIME_REPORT_DOT_H
#define ORMSC_RUNTIME_REPORT_DOT_H

#include "runtime/query/playbook/tours.h"
#include "runtime/report/report.h"

/* `tour` is that of tour_by_depth(). False if a `view` fails. */
bool dot_write(Buffer *out, Report *report, const Playbook *playbook, Tour tour);

#endif
