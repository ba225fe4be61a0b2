/* What `solve` says about impartial and partizan games, their sums, and game values. */
#include "runtime/report/game/games.h"

#include "runtime/conway/thermograph.h"
#include "runtime/report/picture.h"
#include "runtime/report/words.h"

enum { MOST_PARTS = 24, MOST_MOVES = 16, WIDEST_SUM = 80 };

static bool by_grundy(const Solution *solution) {
  return solution->result.method == METHOD_GRUNDY;
}

static Value position_after(const Solution *solution, const GameMove *move) {
  return solution->written.parts.count > 1 ? written_game_sum(&solution->written, move->part, move->result)
                                           : value_retain(move->result);
}

/* ---- For programs ---- */

static void add_game(Json *parent, const char *key, const Game *game) {
  Value value = game ? value_of_game(game) : VALUE_NONE;
  json_value(parent, key, value);
  value_release(value);
}

static void add_moves(Report *report, const Solution *solution, const char *key, GameOutcome outcome) {
  Json *list = json_array(report->document->fields, key);
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    ARRAY_EACH (move, &solution->moves[player]) {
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

static void add_fields(Report *report, const Solution *solution, const Thermograph *graph) {
  Json *fields = report->document->fields;
  json_text(fields, "outcome", solution->outcome);
  json_bool(fields, "misere", subject_of(solution->subject) == SUBJECT_MISERE);
  if (by_grundy(solution))
    json_number(fields, "grundy", number_of_small(game_nim_heap(solution->result.form)));
  if (graph) add_heat(fields, solution->result.form, graph);
  Json *parts = json_array(fields, "parts");
  for (size_t i = 0; i < solution->written.parts.count; i++) {
    Json *part = json_object(parts, NULL);
    json_value(part, "position", solution->written.parts.items[i].game);
    add_game(part, "value", solution->part_forms.items[i]);
  }
  add_moves(report, solution, "winning_moves", GAME_WIN);
  if (!solution->result.form) add_moves(report, solution, "drawing_moves", GAME_DRAW);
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

static void write_headline(Report *report, const Solution *solution) {
  const char *title = report_title(report), *winner = who_wins(solution);
  if (by_grundy(solution))
    document_headline(report->document, "Sprague-Grundy theory", "%s: Grundy number %u, so %s", title,
                      game_nim_heap(solution->result.form), winner);
  else if (solution->result.form)
    document_headline(report->document, "canonical forms", "%s: value %s, so %s", title,
                      report_game(report, solution->result.form), winner);
  else
    document_headline(report->document,
                      subject_of(solution->subject) == SUBJECT_MISERE ? "misère play, retrograde analysis"
                                                                      : "retrograde analysis",
                      "%s: %s", title, winner);
}

/* ---- The parts ---- */

static void write_value_cells(Report *report, const Solution *solution, Table *table, const Game *value,
                              int digits) {
  if (!by_grundy(solution)) {
    table_cell(table, "%s", value ? report_game(report, value) : "none");
    table_answer(table);
    return;
  }
  char binary[33] = {0};
  for (int i = 0; i < digits; i++) binary[i] = game_nim_heap(value) >> (digits - 1 - i) & 1 ? '1' : '0';
  table_cell(table, "%u", game_nim_heap(value));
  table_answer(table);
  table_cell(table, "%s", binary);
  table_answer(table);
}

/* "A = {2|-1}", "-{-2 | 1} = {-1|2}". */
static const char *part_with_source(Report *report, const WrittenPart *part) {
  const char *game = report_game_part(report, part);
  const char *source = part->source.source ? machine_quote(report->machine, part->source) : "";
  if (!part->is_named && !(part->is_negated && *source == '{')) return game;
  return document_format(report->document, "%s%s = %s", part->is_negated ? "-" : "", source, game);
}

bool report_game_parts(Report *report, const Solution *solution) {
  Table *table = document_table(report->document);
  bool valued = false;
  int digits = 1;
  ARRAY_EACH (form, &solution->part_forms) {
    valued |= *form != NULL;
    while (by_grundy(solution) && game_nim_heap(*form) >> digits) digits++;
  }
  table_column(table, ALIGN_RIGHT, "part");
  table_column(table, ALIGN_LEFT, "position");
  if (by_grundy(solution)) table_column(table, ALIGN_RIGHT, "Grundy number");
  if (valued)
    table_column(table, by_grundy(solution) ? ALIGN_RIGHT : ALIGN_LEFT,
                 by_grundy(solution) ? "in binary" : "value");
  Excerpt excerpt = report_excerpt(report, solution->written.parts.count, MOST_PARTS);
  for (size_t i = 0; i < solution->written.parts.count; i++) {
    if (!excerpt_row(excerpt, table, i, "parts")) continue;
    table_row(table);
    table_cell(table, "%zu", i + 1);
    table_cell(table, "%s", part_with_source(report, &solution->written.parts.items[i]));
    if (valued) write_value_cells(report, solution, table, solution->part_forms.items[i], digits);
    if (!report_game_row_picture(report, table, solution->written.parts.items[i].game)) return false;
  }
  if (!solution->result.form) return true;
  table_text_row(table, "", by_grundy(solution) ? "nim-sum" : "total", NULL);
  table_rule_row(table);
  write_value_cells(report, solution, table, solution->result.form, digits);
  return true;
}

static void write_heat(Report *report, const Game *value, const Thermograph *graph) {
  if (number_sign(graph->temperature) <= 0 || report->document->is_worksheet) return;
  document_paragraph(report->document,
                     "Left's stop is %s and Right's is %s. The mean is %s and the temperature %s.",
                     report_fraction(report, game_stop(value, SIDE_LEFT)),
                     report_fraction(report, game_stop(value, SIDE_RIGHT)),
                     report_fraction(report, graph->mean), report_fraction(report, graph->temperature));
}

/* ---- The moves ---- */

/* A long sum is not written out again for each move, nor is one with a shortened part. */
static bool shows_whole_sums(Report *report, const Solution *solution) {
  size_t width = 0;
  for (size_t i = 0; i < solution->written.parts.count && width <= WIDEST_SUM; i++) {
    const char *part = report_game_part(report, &solution->written.parts.items[i]);
    width += name_is_shortened(part) ? WIDEST_SUM + 1 : strlen(part) + strlen(" + ");
  }
  return solution->written.parts.count == 1 || width <= WIDEST_SUM;
}

/* Whether a name would only have dots for what the picture beside it shows. */
static bool pictures_suffice(Report *report, const Solution *solution) {
  bool suffice = true, shortened = report->shortened;
  ARRAY_EACH (part, &solution->written.parts)
    suffice = suffice && value_has_positions(part->game) && picture_exists(sum_unsigned_part(part->game)) &&
              name_is_shortened(report_game_part(report, part));
  report->shortened = shortened;
  return suffice;
}

static bool write_move(Report *report, const Solution *solution, Table *table, const GameMove *move,
                       Player player, bool named, bool whole) {
  WrittenGame after = whole && solution->written.parts.count > 1
                          ? written_game_after(&solution->written, move)
                          : (WrittenGame){0};
  table_row(table);
  if (solution->written.parts.count > 1) table_cell(table, "%zu", move->part + 1);
  NamedMove own = {solution->written.parts.items[move->part].game, move->decision, player};
  bool is_decision = value_kind(move->decision) == VALUE_DECISION;
  const char *said = is_decision ? report_said(report, own) : "";
  table_cell(table, "%s%s%s", is_decision ? report_move(report, own) : report_game_move(report, move),
             *said ? ": " : "", said);
  if (named)
    table_cell(table, "%s",
               after.parts.count ? report_game_sum(report, &after)
                                 : report_game_position(report, move->result));
  ARRAY_FREE(&after.parts);
  if (solution->partizan && solution->result.form) table_cell(table, "%s", report_game(report, move->value));
  return report_game_row_picture(report, table, move->result);
}

static bool write_moves(Report *report, const Solution *solution, Player player) {
  const GameMoves *moves = &solution->moves[player];
  bool named = !pictures_suffice(report, solution), whole = named && shows_whole_sums(report, solution);
  Table *table = document_table(report->document);
  if (solution->written.parts.count > 1) table_column(table, ALIGN_RIGHT, "part");
  table_column(table, ALIGN_LEFT, "move");
  if (named) table_column(table, ALIGN_LEFT, whole ? "leads to" : "the part becomes");
  if (solution->partizan && solution->result.form)
    table_column(table, ALIGN_LEFT, solution->written.parts.count > 1 ? "new total" : "value");

  size_t count = 0, row = 0;
  for (size_t i = 0; i < moves->count; i++) count += moves->items[i].outcome == solution->outcomes[player];
  Excerpt excerpt = report_excerpt(report, count, MOST_MOVES);
  ARRAY_EACH (move, moves)
    if (move->outcome == solution->outcomes[player] && excerpt_row(excerpt, table, row++, "moves") &&
        !write_move(report, solution, table, move, player, named, whole))
      return false;
  return true;
}

static void write_options(Report *report, const Solution *solution, Player player, const char *subject) {
  Buffer options = {0};
  ARRAY_EACH (move, &solution->moves[player])
    if (move->outcome == GAME_WIN)
      buffer_format(&options, "%s%s", options.length ? " or " : "", report_game(report, move->value));
  document_paragraph(report->document, "%s %s%s.", subject,
                     options.length ? "wins by moving to " : "has no winning move", buffer_string(&options));
  buffer_free(&options);
}

static bool write_player(Report *report, const Solution *solution, Player player) {
  Document *document = report->document;
  const char *subject = solution->partizan
                            ? document_format(document, "%s, moving first,", player_name(player))
                            : "The first player";
  GameOutcome outcome = solution->outcomes[player];
  if (document->is_worksheet) {
    document_paragraph(document, "%s has these winning moves, if any: %s", subject,
                       DOCUMENT_BLANK DOCUMENT_BLANK);
  } else if (!value_has_positions(solution->subject) && solution->written.parts.count <= 1) {
    write_options(report, solution, player, subject);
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
    return write_moves(report, solution, player);
  }
  return true;
}

/* ---- All together ---- */

/* A game that is verified is solved without its `symmetry`. */
static void write_assumptions(Report *report, const Solution *solution) {
  bool symmetry = solution->result.rests_on & RESTS_ON_SYMMETRY && solution->verified == VERIFIED_NOTHING;
  bool known = solution->result.rests_on & RESTS_ON_KNOWN && solution->verified != VERIFIED_EVERYWHERE;
  Json *assumed = json_array(report->document->fields, "rests_on");
  if (symmetry) json_text(assumed, NULL, "symmetry");
  if (known) json_text(assumed, NULL, "known");
  if (symmetry || known)
    document_note(report->document, "The answer rests on the game's %s: %s %s.",
                  !known     ? "`symmetry`"
                  : symmetry ? "`symmetry` and `known`"
                             : "`known`",
                  machine_word(report->machine, ORMSC_WORD_VERIFY),
                  solution->verified == VERIFIED_NEARBY ? "could not check it in full"
                  : symmetry && known                   ? "checks them"
                                                        : "checks it");
  else if (solution->result.rests_on & RESTS_ON_KNOWN)
    document_note(report->document,
                  "Verified: the game's `known` held in every position that can be reached.");
}

static bool write_working(Report *report, const Solution *solution, bool is_bare, bool is_hot) {
  const Game *value = solution->result.form;
  bool is_sum = solution->written.parts.count > 1;
  if (value && (solution->partizan || is_bare))
    return (!is_sum || report_game_replies(report, solution)) && report_game_forms(report, solution) &&
           (!is_hot || report_thermograph(report, report_title(report), value));
  if (!report_game_work(report, solution->subject, value != NULL)) return false;
  if (!is_sum) return true;
  /* A worksheet must not tell by its tables whether the nim-sum is 0. */
  if (!value || !(game_nim_heap(value) || report->document->is_worksheet))
    return report_game_replies(report, solution);
  report_game_targets(report, solution);
  return true;
}

bool report_games(Report *report, const Solution *solution) {
  const Thermograph *graph = solution->partizan && solution->result.form
                                 ? game_thermograph(report->machine->games, solution->result.form)
                                 : NULL;
  if (!machine_check_games(report->machine, report->span)) return false;
  json_text(report->document->fields, "kind", solution->partizan ? "partizan" : "impartial");
  add_game(report->document->fields, "value", solution->result.form);
  if (report->options.json) {
    add_fields(report, solution, graph);
    write_assumptions(report, solution);
    return true;
  }
  write_headline(report, solution);
  Picture *picture = NULL;
  if (solution->written.parts.count > 1 ? !report_game_parts(report, solution)
                                        : !report_game_picture(report, solution->subject, &picture))
    return false;
  document_show(report->document, picture);
  if (graph) write_heat(report, solution->result.form, graph);
  if (!write_player(report, solution, PLAYER_LEFT)) return false;
  if (solution->partizan && !write_player(report, solution, PLAYER_RIGHT)) return false;
  if (solution->written.is_incomplete)
    document_note(report->document,
                  "A value that is not written out here has the moves of its canonical form.");
  const WrittenPart *first = solution->written.parts.items;
  bool is_bare = !value_has_positions(solution->subject) && solution->written.parts.count <= 1;
  if (is_bare && value_is_number(solution->subject) && !(solution->written.parts.count && first->has_options))
    document_note(report->document, "`solve` reads a number as a game, in its canonical form. To see a "
                                    "number, use `print`; for a model's worked answer, "
                                    "`solve` the model itself.");
  write_assumptions(report, solution);
  return !report->options.explain ||
         write_working(report, solution, is_bare, graph && number_sign(graph->temperature) > 0);
}
