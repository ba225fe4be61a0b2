/* What --explain adds for an impartial game, the mex table, and for one without a value, the table of
 * outcomes. */
#include "runtime/report/game/games.h"

enum { MOST_ROWS = 40 };

typedef bool RowWriter(Report *report, Table *table, Value position, const GameMoves *moves);

static bool write_row(Report *report, Table *table, Value position, RowWriter *write_cells) {
  GameMoves moves = {0};
  const char *picture = NULL;
  table_row(table);
  table_cell(table, "%s", report_game_position(report, position));
  bool fine = game_play_moves(report->session, report->span, position, NULL, PLAYER_LEFT, &moves) &&
              write_cells(report, table, position, &moves) && report_game_picture(report, position, &picture);
  table_picture(table, picture);
  game_moves_free(&moves);
  return fine;
}

/* Sorts the positions: in most games, the small ones come late in play, and are worked out first. */
static bool write_rows(Report *report, Table *table, Values *positions, RowWriter *write_cells) {
  value_sort(positions->items, positions->count);
  Excerpt excerpt = report_excerpt(report, positions->count, MOST_ROWS);
  for (size_t i = 0; i < positions->count; i++) {
    if (excerpt_row(excerpt, table, i, "positions") &&
        !write_row(report, table, positions->items[i], write_cells))
      return false;
  }
  return true;
}

static bool write_mex(Report *report, Table *table, Value position, const GameMoves *moves) {
  const Game *value = game_values_get(report->session, report->span, position);
  if (!value) return false;
  Values numbers = {0};
  for (size_t i = 0; i < moves->count; i++)
    ARRAY_PUSH(&numbers, value_of_int(game_nim_heap(moves->items[i].value)));
  Value set = set_take(&numbers);
  table_cell(table, "%s", report_value(report, set));
  table_cell(table, "%u", game_nim_heap(value));
  value_release(set);
  return true;
}

static bool write_mex_table(Report *report, Values *positions) {
  Document *document = report->document;
  document_heading(document, "The mex table");
  document_paragraph(
      document, "A position's Grundy number is the least number that none of its options has: their mex. "
                "An option that is a sum has the nim-sum of its parts' numbers.");
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, "position");
  table_column(table, ALIGN_LEFT, "its options' numbers");
  table_column(table, ALIGN_RIGHT, "mex");
  return write_rows(report, table, positions, write_mex);
}

static bool explain_grundy(Report *report, Value game) {
  Values positions = {0};
  bool fine = game_values_positions(report->session, report->span, game, &positions) &&
              (!positions.count || write_mex_table(report, &positions));
  values_free(&positions);
  return fine;
}

static bool write_outcome(Report *report, Table *table, Value position, const GameMoves *moves) {
  const char *outcome = game_play_outcome(report->session, report->span, position);
  if (!outcome) return false;
  table_cell(table, "%s", outcome);
  size_t outcomes[3] = {0};
  for (size_t i = 0; i < moves->count; i++) outcomes[moves->items[i].outcome]++;
  if (table->columns.count == 2) return true;
  table_cell(table, "%zu", outcomes[GAME_WIN]);
  table_cell(table, "%zu", outcomes[GAME_DRAW]);
  table_cell(table, "%zu", outcomes[GAME_LOSS]);
  return true;
}

static bool explain_outcomes(Report *report, Value game) {
  Document *document = report->document;
  bool partizan = game_play_is_partizan(game);
  document_heading(document, "From the end of play backwards");
  document_paragraph(
      document,
      "A player without a move %s. A player wins if some move leaves the opponent lost, and loses "
      "if every move leaves the opponent winning; what is never settled so is a draw (D). The next "
      "player wins an N position, and the previous player a P position%s.",
      subject_of(game) == SUBJECT_MISERE ? "wins" : "loses", partizan ? "; Left wins L, and Right R" : "");
  Table *table = document_table(document);
  static const char *const headers[] = {"position", "outcome", "moves to P", "moves to D", "moves to N"};
  for (size_t i = 0; i < (partizan ? 2 : COUNT_OF(headers)); i++)
    table_column(table, i < 2 ? ALIGN_LEFT : ALIGN_RIGHT, headers[i]);
  Value states = session_ask(report->session, report->span, BUILTIN_STATES, &game, 1);
  if (value_is_none(states)) return false;
  Values positions = {0};
  for (size_t i = 0; i < collection_count(states); i++) ARRAY_PUSH(&positions, collection_at(states, i));
  bool fine = write_rows(report, table, &positions, write_outcome);
  values_free(&positions);
  value_release(states);
  return fine;
}

bool report_game_work(Report *report, Value game, const Game *value) {
  return value ? explain_grundy(report, game) : explain_outcomes(report, game);
}
