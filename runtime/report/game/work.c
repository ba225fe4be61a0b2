/* What --explain adds for an impartial game, the mex table, and for one without a value, the table of
 * outcomes. */
#include "runtime/report/game/games.h"

#include "support/utf8.h"

enum { MOST_ROWS = 40, MOST_OPTIONS = 14, FIRST_OPTIONS = 4, OPTIONS_WIDTH = 48, NUMBERS_WIDTH = 24 };

/* ---- The mex table ---- */

/* A game's parameters would fill the table, so if all its positions share them, and their states are numbers,
   Subtraction({1, 3, 4}, 7) is written S(7). Gives one such position, or else VALUE_NONE. */
static Value find_abbreviated(const Values *positions) {
  Value first = positions->items[0];
  const IrModel *model = position_model(first);
  if (!model->state_count || model->state_count == model->argument_count) return VALUE_NONE;
  ARRAY_EACH (position, positions) {
    if (position_key(*position) != position_key(first)) return VALUE_NONE;
    for (size_t i = 0; i < model->state_count; i++)
      if (!value_is_number(value_compound(*position)->items[i])) return VALUE_NONE;
  }
  return first;
}

static const char *name_in_table(Report *report, Value game, Value abbreviated) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  bool is_short = count && !value_is_none(abbreviated);
  for (size_t i = 0; is_short && i < count; i++)
    is_short = value_kind(parts[i]) == VALUE_POSITION && position_key(parts[i]) == position_key(abbreviated);
  if (!is_short) return report_game_position(report, game);
  const IrModel *model = position_model(abbreviated);
  uint32_t initial;
  int length = (int)utf8_decode(model->name, strlen(model->name), &initial);
  Buffer name = {0};
  for (size_t i = 0; i < count; i++) {
    buffer_format(&name, "%s%.*s", i ? " + " : "", length, model->name);
    for (size_t state = 0; state < model->state_count; state++)
      buffer_format(&name, "%s%s", state ? ", " : "(",
                    report_value(report, value_compound(parts[i])->items[state]));
    buffer_add_char(&name, ')');
  }
  return document_take(report->document, &name);
}

/* "3", or for a sum "1 ⊕ 2 = 3". NULL on an error. */
static const char *nim_sum_of(Report *report, Value option, const Game *value) {
  size_t count;
  const Value *parts = sum_parts(&option, &count);
  Buffer text = {0};
  for (size_t i = 0; count > 1 && i < count; i++) {
    const Game *part = game_values_get(report->session, report->span, parts[i]);
    if (!part) break;
    buffer_format(&text, "%u %s ", game_nim_heap(part), i + 1 < count ? "⊕" : "=");
  }
  buffer_format(&text, "%u", game_nim_heap(value));
  const char *sum = document_take(report->document, &text);
  return report->machine->error ? NULL : sum;
}

/* A position's options flow over as many rows as they need. */
typedef struct OptionLines {
  Table *table;
  Value abbreviated;
  Buffer names, numbers; /* of the row that is not written yet */
  size_t written;
} OptionLines;

static void end_line(OptionLines *lines, const Game *value) {
  Table *table = lines->table;
  if (lines->written) table_text_row(table, "", NULL);
  table_cell(table, "%s", lines->names.length ? lines->names.bytes : "none");
  table_cell(table, "%s", buffer_string(&lines->numbers));
  if (lines->numbers.length) table_answer(table);
  if (!lines->written++) {
    table_cell(table, "%u", game_nim_heap(value));
    table_answer(table);
  }
  buffer_free(&lines->names);
  buffer_free(&lines->numbers);
}

static bool overflows(const Buffer *line, const char *more, size_t width) {
  return line->length &&
         utf8_count(line->bytes, line->length) + strlen(", ") + utf8_count(more, strlen(more)) > width;
}

/* An option whose name would not tell it from the others is called by its move. */
static bool add_option(Report *report, OptionLines *lines, const GameMove *move, Value option,
                       const Game *value) {
  const char *name = name_in_table(report, option, lines->abbreviated),
             *number = nim_sum_of(report, option, move->value);
  if (!number) return false;
  if (name_is_shortened(name)) name = report_game_move(report, move);
  if (overflows(&lines->names, name, OPTIONS_WIDTH) || overflows(&lines->numbers, number, NUMBERS_WIDTH))
    end_line(lines, value);
  const char *comma = lines->names.length ? ", " : "";
  buffer_format(&lines->names, "%s%s", comma, name);
  buffer_format(&lines->numbers, "%s%s", comma, number);
  return true;
}

/* "0..4, 6, 7". */
static void write_runs(Buffer *out, Value set) {
  const Compound *numbers = value_compound(set);
  for (size_t first = 0, last = 0; first < numbers->count; first = ++last) {
    int64_t start = value_small(numbers->items[first]);
    while (last + 1 < numbers->count &&
           value_small(numbers->items[last + 1]) == start + (int64_t)(last + 1 - first))
      last++;
    if (last == first + 1) last = first;
    buffer_format(out, "%s%d", first ? ", " : "", (int)start);
    if (last > first) buffer_format(out, "..%d", (int)value_small(numbers->items[last]));
  }
}

static bool write_mex(Report *report, Table *table, Value position, const GameMoves *moves,
                      Value abbreviated) {
  const Game *value = game_values_get(report->session, report->span, position);
  OptionLines lines = {table, .abbreviated = abbreviated};
  Pool seen = {0};
  Values rest = {0};
  bool fine = value;
  for (size_t i = 0; fine && i < moves->count; i++) {
    Value option = game_trimmed(report, moves->items[i].result);
    size_t known = seen.values.count;
    fine = !value_is_none(option);
    if (fine && pool_add(&seen, option) == known) {
      if (report->options.full || moves->count <= MOST_OPTIONS || known < FIRST_OPTIONS)
        fine = add_option(report, &lines, &moves->items[i], option, value);
      else
        ARRAY_PUSH(&rest, value_of_int(game_nim_heap(moves->items[i].value)));
    }
    value_release(option);
  }
  if (value) end_line(&lines, value);
  if (rest.count) {
    report->shortened = true;
    buffer_format(&lines.names, "… %s more", document_count(report->document, rest.count));
    Value numbers = set_take(&rest);
    write_runs(&lines.numbers, numbers);
    end_line(&lines, value);
    value_release(numbers);
  }
  pool_free(&seen);
  return fine;
}

static Table *start_mex_table(Report *report, Value abbreviated) {
  Document *document = report->document;
  document_heading(document, "The mex table");
  document_paragraph(
      document, "A position's Grundy number is the least number that none of its options has: their mex. "
                "An option that is a sum has the nim-sum (⊕) of its parts' numbers.");
  if (!value_is_none(abbreviated))
    document_paragraph(document, "%s is short for %s, and so on.",
                       name_in_table(report, abbreviated, abbreviated),
                       report_game_position(report, abbreviated));
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, "position");
  table_column(table, ALIGN_LEFT, "options");
  table_column(table, ALIGN_LEFT, "their numbers");
  table_column(table, ALIGN_RIGHT, "mex");
  return table;
}

/* ---- The table of outcomes ---- */

static bool write_outcome(Report *report, Table *table, Value position, const GameMoves *moves) {
  const char *outcome = game_play_outcome(report->session, report->span, position);
  if (!outcome) return false;
  table_cell(table, "%s", outcome);
  table_answer(table);
  static const GameOutcome columns[] = {GAME_WIN, GAME_DRAW, GAME_LOSS};
  size_t outcomes[3] = {0};
  ARRAY_EACH (move, moves) outcomes[move->outcome]++;
  for (size_t i = 0; i + 2 < table->columns.count; i++) {
    table_cell(table, "%zu", outcomes[columns[i]]);
    table_answer(table);
  }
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

/* ---- Either table ---- */

static bool write_row(Report *report, Table *table, Value position, bool by_mex, Value abbreviated) {
  GameMoves moves = {0};
  table_text_row(table, name_in_table(report, position, abbreviated), NULL);
  bool fine = game_play_moves(report->session, report->span, position, NULL, PLAYER_LEFT, &moves) &&
              (by_mex ? write_mex(report, table, position, &moves, abbreviated)
                      : write_outcome(report, table, position, &moves)) &&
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
    Value abbreviated = by_mex ? find_abbreviated(&positions) : VALUE_NONE;
    Table *table =
        by_mex ? start_mex_table(report, abbreviated) : start_outcome_table(report->document, game);
    value_sort(positions.items, positions.count);
    Excerpt excerpt = report_excerpt(report, positions.count, MOST_ROWS);
    for (size_t i = 0; fine && i < positions.count; i++)
      if (excerpt_row(excerpt, table, i, "positions"))
        fine = write_row(report, table, positions.items[i], by_mex, abbreviated);
  }
  values_free(&positions);
  value_release(states);
  return fine;
}
