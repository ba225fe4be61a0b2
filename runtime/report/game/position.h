/* Games as their reports write and draw them. A report may name several positions in a line, so it writes
   them as a textbook would, Kayles(5) + Kayles(3), without the names of the arguments. */
#ifndef ORMSC_RUNTIME_REPORT_GAME_POSITION_H
#define ORMSC_RUNTIME_REPORT_GAME_POSITION_H

#include "runtime/engine/game/play.h"
#include "runtime/report/report.h"

/* As report_value() writes it. */
const char *report_game(Report *report, const Game *game);
/* A position, a sum or a value. A long parameter, and a collection that a picture shows, become "…". */
const char *report_game_position(Report *report, Value game);
/* With its written options, where those are not the canonical ones. */
const char *report_game_part(Report *report, const WrittenPart *part);
/* The decision; or for a move in a bare value, "to 1/2". */
const char *report_game_move(Report *report, const GameMove *move);

/* The pictures of a sum's parts side by side; NULL if some part has none. False if a `view` fails. */
bool report_game_picture(Report *report, Value game, const char **lines);

#endif
