/* What `solve` says about impartial and partizan games, their sums, and game values. */
#ifndef ORMSC_RUNTIME_REPORT_GAMES_H
#define ORMSC_RUNTIME_REPORT_GAMES_H

#include "runtime/report/report.h"

/* `subject` is borrowed. False on an error, which is left in the machine. */
bool report_games(Report *report, Value subject);

#endif
