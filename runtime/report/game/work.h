/* What --explain adds for an impartial game, the mex table, and for one without a value, the table of
 * outcomes. */
#ifndef ORMSC_RUNTIME_REPORT_GAME_WORK_H
#define ORMSC_RUNTIME_REPORT_GAME_WORK_H

#include "runtime/conway/game.h"
#include "runtime/report/report.h"

/* `value` is NULL if the game has none. False on an error. */
bool report_game_work(Report *report, Value game, const Game *value);

#endif
