/* What the solver tells the player to move. It has `patience` seconds, and says so if they are too few. Each
   is false on an error. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_ADVICE_H
#define ORMSC_RUNTIME_REPORT_PLAY_ADVICE_H

#include "runtime/query/play/record.h"
#include "runtime/report/report.h"

/* One optimal move. In a game that is too large to solve, a search's move. */
bool report_hint(Report *report, const Record *record, double patience);
/* What each move is worth. */
bool report_move_values(Report *report, const Record *record, double patience);

#endif
