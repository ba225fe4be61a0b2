/* What --explain adds for an impartial game, the mex table, and for one without a value, the table of
 * outcomes. */
#include "runtime/report/game/games.h"

enum { MOST_ROWS = 40 };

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

static Table *start_mex_table(Document *document) {
  document_heading(document, "The mex table");
  document_paragraph(
      document, "A position's Grundy number is the least number that none of its options has: their mex. "
                "An option that is a sum has the nim-sum of its parts' numbers.");
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, "position");
  table_column(table, ALIGN_LEFT, "its options' numbers");
  table_column(table, ALIGN_RIGHT, "mex");
  return table;
}

static bool write_outcome(Report *report, Table *table, Value position, const GameMoves *moves) {
  const char *outcome = game_play_outcome(report->session, report->span, position);
  if (!outcome) return false;
  table_cell(table, "%s", outcome);
  static const GameOutcome columns[] = {GAME_WIN, GAME_DRAW, GAME_LOSS};
  size_t outcomes[3] = {0};
  ARRAY_EACH (move, moves) outcomes[move->outcome]++;
  for (size_t i = 0; i + 2 < table->columns.count; i++) table_cell(table, "%zu", outcomes[columns[i]]);
  return true;
}

static Table *start_outcome_table(Document *document, Value game) {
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
  return table;
}

static bool write_row(Report *report, Table *table, Value position, bool by_mex) {
  GameMoves moves = {0};
  table_text_row(table, report_game_position(report, position), NULL);
  bool fine = game_play_moves(report->session, report->span, position, NULL, PLAYER_LEFT, &moves) &&
              (by_mex ? write_mex : write_outcome)(report, table, position, &moves) &&
              report_game_row_picture(report, table, position);
  game_moves_free(&moves);
  return fine;
}

/* Sorts the positions: in most games, the small ones come late in play, and are worked out first. */
bool report_game_work(Report *report, Value game, bool by_mex) {
  Values positions = {0};
  Value states = by_mex ? VALUE_NONE : session_ask(report->session, report->span, BUILTIN_STATES, &game, 1);
  bool fine = by_mex ? game_values_positions(report->session, report->span, game, &positions)
                     : !value_is_none(states);
  for (size_t i = 0; !value_is_none(states) && i < collection_count(states); i++)
    ARRAY_PUSH(&positions, collection_at(states, i));
  if (fine && positions.count) {
    Table *table = by_mex ? start_mex_table(report->document) : start_outcome_table(report->document, game);
    value_sort(positions.items, positions.count);
    Excerpt excerpt = report_excerpt(report, positions.count, MOST_ROWS);
    for (size_t i = 0; fine && i < positions.count; i++)
      if (excerpt_row(excerpt, table, i, "positions"))
        fine = write_row(report, table, positions.items[i], by_mex);
  }
  values_free(&positions);
  value_release(states);
  return fine;
}
