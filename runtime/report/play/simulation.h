/* What `simulate` says: the mean with its confidence interval beside the exact values, a histogram, and
   whatever keeps the runs from telling the whole truth. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_SIMULATION_H
#define ORMSC_RUNTIME_REPORT_PLAY_SIMULATION_H

#include "runtime/query/play/simulation.h"
#include "runtime/report/report.h"

void report_simulation(const Match *match, const Simulation *simulation, ReportOptions options,
                       Document *document);

#endif
