/* What a player sees: the position, the numbered moves, and what each turn brought. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_SCENE_H
#define ORMSC_RUNTIME_REPORT_PLAY_SCENE_H

#include "runtime/query/play/record.h"
#include "runtime/report/report.h"

/* "pour(1, 2)", "(2, take(1))", "to 1/2". */
const char *report_move_name(Report *report, const Match *match, Value position, Value decision);
/* "You" if that player is the only human; else "Left", "Right", or in a model the agent's name. */
const char *report_mover(const Record *record, Player player);

/* These are false if the model fails. */
bool report_standing(Report *report, const Record *record);
/* A long list is cut short, unless `all`. */
bool report_moves(Report *report, const Record *record, bool all);
/* The last move. In a matrix game, the last round, once it is complete. */
void report_turn(Report *report, const Record *record);

#endif
