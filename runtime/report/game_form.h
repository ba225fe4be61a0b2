/* Game values in reports, and how --explain arrives at them: by dropping dominated options and bypassing
   reversible ones. */
#ifndef ORMSC_RUNTIME_REPORT_GAME_FORM_H
#define ORMSC_RUNTIME_REPORT_GAME_FORM_H

#include "runtime/query/game_play.h"
#include "runtime/report/report.h"

/* As report_value() writes it. */
const char *report_game(Report *report, const Game *game);
/* The decision; or for a move in a bare value, "to 1/2". */
const char *report_game_move(Report *report, Value game, const GameMove *move);

/* Simplifies the first few parts of a sum, and then the whole. False on an error. */
bool report_game_forms(Report *report, Value game, const Game *value);

#endif
