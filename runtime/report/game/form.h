/* How --explain arrives at a canonical form: by dropping dominated options and bypassing reversible ones. */
#ifndef ORMSC_RUNTIME_REPORT_GAME_FORM_H
#define ORMSC_RUNTIME_REPORT_GAME_FORM_H

#include "runtime/report/game/position.h"

/* Simplifies the first few parts of a sum, and then the whole, whose `moves` are given. False on an error. */
bool report_game_forms(Report *report, const WrittenGame *written, const GameMoves moves[2],
                       const Game *value);

#endif
