/* --explain for minimax games: an alpha-beta search as a table, with its windows and cut-offs. Each function
   gives false on an error, which is left in the machine. */
#ifndef ORMSC_RUNTIME_REPORT_MINIMAX_TRACE_H
#define ORMSC_RUNTIME_REPORT_MINIMAX_TRACE_H

#include "runtime/query/minimax_search.h"
#include "runtime/report/report.h"

bool report_alphabeta(Report *report, AlphaBetaQuestion question);
/* The same, at a depth that suits the game. */
bool report_minimax_search(Report *report, Value position);

#endif
