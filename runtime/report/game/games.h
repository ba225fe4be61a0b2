/* What the parts of the report on an impartial or partizan game share. */
#ifndef ORMSC_RUNTIME_REPORT_GAME_GAMES_H
#define ORMSC_RUNTIME_REPORT_GAME_GAMES_H

#include "runtime/report/report.h"

/* ---- Positions (position.c). A line may name several, so they are written as a textbook would, Kayles(5) +
   Kayles(3), without the names of the arguments. ---- */

/* As report_value() writes it. */
const char *report_game(Report *report, const Game *game);
/* A position, a sum or a value. A long parameter, and a collection that a picture shows, become "…". */
const char *report_game_position(Report *report, Value game);
/* With its written options, where those are not the canonical ones. */
const char *report_game_part(Report *report, const WrittenPart *part);
/* The parts, each written so. */
const char *report_game_sum(Report *report, const WrittenGame *written);
/* The parts once a move is made. They are borrowed, so free only the array. */
WrittenGame written_game_after(const WrittenGame *written, const GameMove *move);
/* Without the parts in which play has ended, other than heaps that are not empty, unless nothing else is
 * left. VALUE_NONE on an error. */
Value game_trimmed(Report *report, Value game);
/* Whether a name was shortened, and so may not tell one position from another. */
static inline bool name_is_shortened(const char *name) {
  return strstr(name, "…");
}
/* The decision; or for a move in a bare value, "to 1/2". */
const char *report_game_move(Report *report, const GameMove *move);

/* The pictures of a sum's parts side by side; NULL if some part has none. False if a `view` fails. */
bool report_game_picture(Report *report, Value game, Picture **sum);
/* The same, beside the table's newest row. */
bool report_game_row_picture(Report *report, Table *table, Value game);

/* The table of a sum's parts, with their values (games.c). */
bool report_game_parts(Report *report, const Solution *solution);

/* ---- The working. Each gives false on an error. ---- */

/* How a canonical form comes about: of the first few parts of a sum, and then of the whole (form.c). */
bool report_game_forms(Report *report, const Solution *solution);
/* The mex table or, for a game without a value, the table of outcomes (work.c). */
bool report_game_work(Report *report, Value game, bool by_mex);
/* The number that each part of a nim-sum must be given, and the moves that do it (sums.c). */
void report_game_targets(Report *report, const Solution *solution);
/* A winning reply to each opening move (sums.c). */
bool report_game_replies(Report *report, const Solution *solution);

#endif
