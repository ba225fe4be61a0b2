#include "runtime/report/games.h"

#include "runtime/conway/thermograph.h"
#include "runtime/engine/games.h"
#include "runtime/eval/position.h"
#include "runtime/eval/written_games.h"
#include "runtime/model/traits.h"
#include "runtime/report/game/form.h"
#include "runtime/report/game/position.h"
#include "runtime/report/game/work.h"
#include "support/invariant.h"

enum { MOST_PARTS = 24, MOST_MOVES = 16, WIDEST_SUM = 80 };

typedef struct Solution {
  Report *report;
  Value game;
  WrittenGame written;
  const WrittenPart *parts;
  size_t part_count;
  bool partizan;

  const Game *value;    /* NULL under misère play or with cycles */
  GameList part_values; /* likewise */
  const char *outcome;
  GameOutcome outcomes[2]; /* of each player, moving first */
  GameMoves moves[2];      /* in an impartial game, only Left's */
} Solution;

static Player last_player(const Solution *solution) {
  return solution->partizan ? PLAYER_RIGHT : PLAYER_LEFT;
}

/* The moves are those of the real position, and their values come from the reduced ones. */
static bool check_moves(const Solution *solution) {
  Machine *machine = solution->report->machine;
  for (Player player = PLAYER_LEFT; player <= last_player(solution); player++) {
    GameOutcome best = solution->moves[player].count ? GAME_LOSS : solution->outcomes[player];
    ARRAY_EACH (move, &solution->moves[player])
      if (best != GAME_WIN && move->outcome != GAME_LOSS) best = move->outcome;
    if (best == solution->outcomes[player]) continue;
    INVARIANT(traits_of(machine->program, solution->game).has_symmetry);
    machine_fail(machine, solution->report->span,
                 "the game's `symmetry` is wrong: who wins %s does not fit the positions that follow it",
                 machine_show(machine, solution->game));
    machine_help(machine, "run with `--verify` to see the first position where it is wrong");
    return false;
  }
  return true;
}

static bool solve(Solution *solution) {
  Session *session = solution->report->session;
  Span span = solution->report->span;
  if (!games_obey_settings(session, span, solution->game)) return false;
  for (size_t i = 0; i < solution->part_count; i++) {
    ARRAY_PUSH(&solution->part_values, NULL);
    if (!game_values_try(session, span, solution->parts[i].game, &ARRAY_LAST(&solution->part_values)))
      return false;
  }
  for (Player player = PLAYER_LEFT; player <= last_player(solution); player++)
    if (!game_play_outcome_for(session, span, solution->game, player, &solution->outcomes[player]) ||
        !game_play_written_moves(session, span, solution->game, &solution->written, player,
                                 &solution->moves[player]))
      return false;
  solution->outcome = game_play_outcome(session, span, solution->game);
  return solution->outcome && check_moves(solution) &&
         game_values_try(session, span, solution->game, &solution->value);
}

static bool by_grundy(const Solution *solution) {
  return solution->value && !solution->partizan && value_has_positions(solution->game);
}

static Value position_after(const Solution *solution, const GameMove *move) {
  return solution->part_count > 1 ? written_game_sum(&solution->written, move->part, move->result)
                                  : value_retain(move->result);
}

/* ---- For programs ---- */

static void add_game(Json *parent, const char *key, const Game *game) {
  Value value = game ? value_of_game(game) : VALUE_NONE;
  json_value(parent, key, value);
  value_release(value);
}

static void add_moves(const Solution *solution, const char *key, GameOutcome outcome) {
  Json *list = json_array(solution->report->document->fields, key);
  for (Player player = PLAYER_LEFT; player <= last_player(solution); player++)
    for (size_t i = 0; i < solution->moves[player].count; i++) {
      const GameMove *move = &solution->moves[player].items[i];
      if (move->outcome != outcome) continue;
      Json *entry = json_object(list, NULL);
      Value after = position_after(solution, move);
      if (solution->partizan) json_text(entry, "player", player_name(player));
      json_count(entry, "part", move->part + 1);
      json_value(entry, "decision", move->decision);
      json_value(entry, "position", after);
      add_game(entry, "value", move->value);
      value_release(after);
    }
}

static void add_heat(Json *fields, const Game *value, const Thermograph *graph) {
  Json *stops = json_array(fields, "stops");
  json_number(stops, NULL, game_stop(value, SIDE_LEFT));
  json_number(stops, NULL, game_stop(value, SIDE_RIGHT));
  json_number(fields, "mean", graph->mean);
  json_number(fields, "temperature", graph->temperature);
}

static void add_fields(const Solution *solution, const Thermograph *graph) {
  Json *fields = solution->report->document->fields;
  json_text(fields, "kind", solution->partizan ? "partizan" : "impartial");
  add_game(fields, "value", solution->value);
  json_text(fields, "outcome", solution->outcome);
  json_bool(fields, "misere", subject_of(solution->game) == SUBJECT_MISERE);
  if (by_grundy(solution)) json_number(fields, "grundy", number_of_small(game_nim_heap(solution->value)));
  if (graph) add_heat(fields, solution->value, graph);
  Json *parts = json_array(fields, "parts");
  for (size_t i = 0; i < solution->part_count; i++) {
    Json *part = json_object(parts, NULL);
    json_value(part, "position", solution->parts[i].game);
    add_game(part, "value", solution->part_values.items[i]);
  }
  add_moves(solution, "winning_moves", GAME_WIN);
  if (!solution->value) add_moves(solution, "drawing_moves", GAME_DRAW);
}

/* ---- The headline ---- */

static const char *who_wins(const Solution *solution) {
  switch (*solution->outcome) {
  case 'N': return "the first player wins";
  case 'P': return "the second player wins";
  case 'L': return "Left wins, whoever starts";
  case 'R': return "Right wins, whoever starts";
  default: break;
  }
  if (!solution->partizan || solution->outcomes[PLAYER_LEFT] == solution->outcomes[PLAYER_RIGHT])
    return "a draw";
  return solution->outcomes[PLAYER_LEFT] == GAME_DRAW ? "a draw if Left starts" : "a draw if Right starts";
}

static void write_headline(const Solution *solution) {
  Report *report = solution->report;
  const char *title = report_title(report), *winner = who_wins(solution);
  if (by_grundy(solution))
    document_headline(report->document, "Sprague-Grundy theory", "%s: Grundy number %u, so %s", title,
                      game_nim_heap(solution->value), winner);
  else if (solution->value)
    document_headline(report->document, "canonical forms", "%s: value %s, so %s", title,
                      report_game(report, solution->value), winner);
  else
    document_headline(report->document,
                      subject_of(solution->game) == SUBJECT_MISERE ? "misère play, retrograde analysis"
                                                                   : "retrograde analysis",
                      "%s: %s", title, winner);
}

/* ---- The parts ---- */

static void write_value_cells(const Solution *solution, Table *sheet, const Game *value, int digits) {
  if (!by_grundy(solution)) {
    table_cell(sheet, "%s", value ? report_game(solution->report, value) : "none");
    return;
  }
  char binary[33] = {0};
  for (int i = 0; i < digits; i++) binary[i] = game_nim_heap(value) >> (digits - 1 - i) & 1 ? '1' : '0';
  table_cell(sheet, "%u", game_nim_heap(value));
  table_cell(sheet, "%s", binary);
}

static int binary_digits(const Solution *solution) {
  int digits = 1;
  for (size_t i = 0; by_grundy(solution) && i < solution->part_count; i++)
    while (game_nim_heap(solution->part_values.items[i]) >> digits) digits++;
  return digits;
}

static bool add_picture(Report *report, Table *sheet, Value position) {
  const char *picture;
  if (!report_game_picture(report, position, &picture)) return false;
  table_picture(sheet, picture);
  return true;
}

static bool write_parts(const Solution *solution) {
  Report *report = solution->report;
  Table *sheet = document_table(report->document);
  bool valued = false;
  for (size_t i = 0; i < solution->part_count; i++) valued |= solution->part_values.items[i] != NULL;
  table_column(sheet, ALIGN_RIGHT, "part");
  table_column(sheet, ALIGN_LEFT, "position");
  if (by_grundy(solution)) table_column(sheet, ALIGN_RIGHT, "Grundy number");
  if (valued)
    table_column(sheet, by_grundy(solution) ? ALIGN_RIGHT : ALIGN_LEFT,
                 by_grundy(solution) ? "in binary" : "value");
  int digits = binary_digits(solution);
  Excerpt excerpt = report_excerpt(report, solution->part_count, MOST_PARTS);
  for (size_t i = 0; i < solution->part_count; i++) {
    if (i == excerpt.head) table_gap(sheet, excerpt.tail - excerpt.head, "parts");
    if (!excerpt_shows(excerpt, i)) continue;
    table_row(sheet);
    table_cell(sheet, "%zu", i + 1);
    table_cell(sheet, "%s", report_game_part(report, &solution->parts[i]));
    if (valued) write_value_cells(solution, sheet, solution->part_values.items[i], digits);
    if (!add_picture(report, sheet, solution->parts[i].game)) return false;
  }
  if (!solution->value) return true;
  table_row(sheet);
  table_rule_row(sheet);
  table_cell(sheet, "%s", "");
  table_cell(sheet, "%s", by_grundy(solution) ? "nim-sum" : "total");
  write_value_cells(solution, sheet, solution->value, digits);
  return true;
}

static bool write_start(const Solution *solution) {
  const char *picture;
  if (solution->part_count > 1) return write_parts(solution);
  if (!report_game_picture(solution->report, solution->game, &picture)) return false;
  if (picture) document_preformatted(solution->report->document, picture);
  return true;
}

static void write_heat(Report *report, const Game *value, const Thermograph *graph) {
  if (number_sign(graph->temperature) <= 0) return;
  document_paragraph(report->document,
                     "Left's stop is %s and Right's is %s. The mean is %s and the temperature %s.",
                     report_fraction(report, game_stop(value, SIDE_LEFT)),
                     report_fraction(report, game_stop(value, SIDE_RIGHT)),
                     report_fraction(report, graph->mean), report_fraction(report, graph->temperature));
}

/* ---- The moves ---- */

/* A long sum is not written out again for each move, nor is one with a shortened part. */
static bool shows_whole_sums(const Solution *solution) {
  size_t width = 0;
  for (size_t i = 0; i < solution->part_count && width <= WIDEST_SUM; i++) {
    const char *part = report_game_position(solution->report, solution->parts[i].game);
    width += strstr(part, "…") ? WIDEST_SUM + 1 : strlen(part) + strlen(" + ");
  }
  return solution->part_count == 1 || width <= WIDEST_SUM;
}

static bool write_move(const Solution *solution, Table *sheet, const GameMove *move, bool whole) {
  Report *report = solution->report;
  Value after = whole ? position_after(solution, move) : value_retain(move->result);
  table_row(sheet);
  if (solution->part_count > 1) table_cell(sheet, "%zu", move->part + 1);
  table_cell(sheet, "%s", report_game_move(report, move));
  table_cell(sheet, "%s", report_game_position(report, after));
  value_release(after);
  if (solution->partizan && solution->value) table_cell(sheet, "%s", report_game(report, move->value));
  return add_picture(report, sheet, move->result);
}

static bool write_moves(const Solution *solution, Player player) {
  Report *report = solution->report;
  const GameMoves *moves = &solution->moves[player];
  bool whole = shows_whole_sums(solution);
  Table *sheet = document_table(report->document);
  if (solution->part_count > 1) table_column(sheet, ALIGN_RIGHT, "part");
  table_column(sheet, ALIGN_LEFT, "move");
  table_column(sheet, ALIGN_LEFT, whole ? "leads to" : "the part becomes");
  if (solution->partizan && solution->value)
    table_column(sheet, ALIGN_LEFT, solution->part_count > 1 ? "new total" : "value");

  size_t count = 0, row = 0;
  for (size_t i = 0; i < moves->count; i++) count += moves->items[i].outcome == solution->outcomes[player];
  Excerpt excerpt = report_excerpt(report, count, MOST_MOVES);
  for (size_t i = 0; i < moves->count; i++) {
    if (moves->items[i].outcome != solution->outcomes[player]) continue;
    if (row == excerpt.head) table_gap(sheet, excerpt.tail - excerpt.head, "moves");
    if (excerpt_shows(excerpt, row++) && !write_move(solution, sheet, &moves->items[i], whole)) return false;
  }
  return true;
}

static void write_options(const Solution *solution, Player player, const char *subject) {
  Report *report = solution->report;
  Buffer options = {0};
  for (size_t i = 0; i < solution->moves[player].count; i++) {
    const GameMove *move = &solution->moves[player].items[i];
    if (move->outcome == GAME_WIN)
      buffer_format(&options, "%s%s", options.length ? " or " : "", report_game(report, move->value));
  }
  document_paragraph(report->document, "%s %s%s.", subject,
                     options.length ? "wins by moving to " : "has no winning move", buffer_string(&options));
  buffer_free(&options);
}

static bool write_player(const Solution *solution, Player player) {
  Document *document = solution->report->document;
  const char *subject = solution->partizan
                            ? document_format(document, "%s, moving first,", player_name(player))
                            : "The first player";
  GameOutcome outcome = solution->outcomes[player];
  if (!value_has_positions(solution->game) && solution->part_count <= 1) {
    write_options(solution, player, subject);
  } else if (!solution->moves[player].count) {
    document_paragraph(document, "%s has no move, and so %s.", subject,
                       outcome == GAME_WIN ? "wins" : "loses");
  } else if (outcome == GAME_LOSS) {
    document_paragraph(document, "%s has no winning move%s.", subject,
                       by_grundy(solution) ? ": every move leaves a Grundy number other than 0" : "");
  } else {
    document_paragraph(document, "%s %s%s:", subject,
                       outcome == GAME_WIN ? "wins by"
                                           : "cannot force a win, but can keep play going for ever by",
                       by_grundy(solution) ? " leaving the Grundy number 0" : "");
    return write_moves(solution, player);
  }
  return true;
}

/* ---- All together ---- */

static bool write_report(const Solution *solution) {
  Report *report = solution->report;
  const Thermograph *graph = solution->partizan && solution->value
                                 ? game_thermograph(report->machine->games, solution->value)
                                 : NULL;
  if (!machine_check_games(report->machine, report->span)) return false;
  if (report->options.json) {
    add_fields(solution, graph);
    return true;
  }
  write_headline(solution);
  if (!write_start(solution)) return false;
  if (graph) write_heat(report, solution->value, graph);
  for (Player player = PLAYER_LEFT; player <= last_player(solution); player++)
    if (!write_player(solution, player)) return false;
  if (solution->written.is_incomplete)
    document_note(report->document,
                  "A value that is not written out here has the moves of its canonical form.");
  if (value_is_number(solution->game) &&
      (!solution->part_count || (solution->part_count == 1 && !solution->parts->has_options)))
    document_note(report->document, "`solve` reads a number as a game, in its canonical form. To see a "
                                    "number, use `print`; for a model's worked answer, "
                                    "`solve` the model itself.");
  if (traits_of(report->machine->program, solution->game).has_symmetry &&
      !session_settings(report->session)->verify)
    document_note(report->document, "The answer rests on the game's `symmetry`: --verify checks it.");
  if (!report->options.explain) return true;
  bool by_forms = solution->value &&
                  (solution->partizan || (solution->part_count <= 1 && !value_has_positions(solution->game)));
  return by_forms ? report_game_forms(report, &solution->written, solution->moves, solution->value)
                  : report_game_work(report, solution->game, solution->value);
}

bool report_games(Report *report, Value subject) {
  Solution solution = {.report = report};
  bool fine = written_game_read(report->machine, report->span, subject, &solution.written);
  if (fine) {
    solution.parts = solution.written.parts.items;
    solution.part_count = solution.written.parts.count;
    solution.game =
        solution.part_count ? written_game_sum(&solution.written, 0, VALUE_NONE) : value_retain(subject);
    solution.partizan = game_play_is_written_partizan(&solution.written);
    fine = solve(&solution) && write_report(&solution);
  }
  ARRAY_FREE(&solution.part_values);
  game_moves_free(&solution.moves[PLAYER_LEFT]);
  game_moves_free(&solution.moves[PLAYER_RIGHT]);
  value_release(solution.game);
  written_game_free(&solution.written);
  return fine;
}
