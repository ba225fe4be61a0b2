/* --explain for minimax games: an alpha-beta search as a table, with its windows and cut-offs. Each function
   gives false on an error, which is left in the machine. */
#ifndef ORMSC_RUNTIME_REPORT_MINIMAX_TRACE_H
#define ORMSC_RUNTIME_REPORT_MINIMAX_TRACE_H

#include "runtime/report/report.h"

/* Traces a search at a depth that suits the game. */
bool report_minimax_search(Report *report, Value position);

/* Listens to the questions that a machine asks, and notes the calls of `alphabeta` and `leaves`. */
typedef struct SearchLog {
  Machine *machine;
  Value (*ask)(void *context, const Call *call); /* the machine's own */
  void *ask_context;
  Pool searches; /* the distinct (position, depth, alpha, beta) */
} SearchLog;

void search_log_start(SearchLog *log, Machine *machine);
/* Stops listening, frees the log, and adds a trace of each search to the report, unless that is NULL. */
bool search_log_finish(SearchLog *log, Report *report);

#endif
