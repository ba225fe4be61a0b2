/* The working of a sum: each part's target in a nim-sum, the reply to each opening move, and a comparison of
   two games by who wins their difference. */
#include "runtime/report/game/games.h"

#include "runtime/value/text.h"

enum { MOST_PARTS = 24, MOST_OPENINGS = 16, MOST_LISTED = 3, WIDEST_LEFT_OVER = 36 };
/* Each reply is sought among about as many moves as there are openings. */
enum { COSTLY_OPENINGS = 10000, FEW_OPENINGS = 3 };

/* ---- Targets ---- */

static const char *winning_moves_in(Report *report, const Solution *solution, size_t part) {
  Buffer list = {0};
  size_t count = 0;
  ARRAY_EACH (move, &solution->moves[PLAYER_LEFT])
    if (move->part == part && move->outcome == GAME_WIN && (count++ < MOST_LISTED || report->options.full))
      buffer_format(&list, "%s%s", list.length ? " or " : "", report_game_move(report, move));
  if (count > MOST_LISTED && !report->options.full) {
    buffer_format(&list, " or %zu more", count - MOST_LISTED);
    report->shortened = true;
  }
  return count ? document_take(report->document, &list) : "no move";
}

void report_game_targets(Report *report, const Solution *solution) {
  Document *document = report->document;
  uint32_t total = game_nim_heap(solution->result.form);
  document_heading(document, "Each part's target");
  document_paragraph(
      document, "To leave the nim-sum 0, a move must turn a part's number into its target: that number ⊕ the "
                "nim-sum. By the mex rule a lower target can always be reached, and a higher one only "
                "sometimes.");
  Table *table = document_table(document);
  static const char *const HEADERS[] = {"part", "position", "number", "target", "reached by"};
  for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
    table_column(table, i == 0 || i == 2 ? ALIGN_RIGHT : ALIGN_LEFT, HEADERS[i]);
  Excerpt excerpt = report_excerpt(report, solution->written.parts.count, MOST_PARTS);
  for (size_t i = 0; i < solution->written.parts.count; i++) {
    if (!excerpt_row(excerpt, table, i, "parts")) continue;
    uint32_t number = game_nim_heap(solution->part_forms.items[i]);
    table_text_row(table, document_count(document, i + 1),
                   report_game_part(report, &solution->written.parts.items[i]), NULL);
    table_cell(table, "%u", number);
    table_answer(table);
    table_cell(table, "%u ⊕ %u = %u", number, total, number ^ total);
    table_answer(table);
    table_cell(table, "%s", winning_moves_in(report, solution, i));
    table_answer(table);
  }
}

/* ---- Replies ---- */

/* "{2|-1} → 2". Where that would not tell the moves apart, "part 1, place((1, 1))"; `part` counts from 0 in
   the sum as it was at the start. */
static const char *move_in_sum(Report *report, const WrittenGame *written, const GameMove *move,
                               size_t part) {
  const char *change = document_format(report->document, "%s → %s",
                                       report_game_part(report, &written->parts.items[move->part]),
                                       report_game_position(report, move->result));
  if (!name_is_shortened(change)) return change;
  return document_format(report->document, "part %zu, %s", part + 1, report_game_move(report, move));
}

typedef struct Opening {
  GameMove move;                                /* it owns the result, which is trimmed */
  const char *name, *reply, *left_over, *value; /* the last two are after the reply, if there is one */
} Opening;

/* One that leaves the value 0 is the plainest. NULL if none wins. */
static GameMove *choose_reply(const GameMoves *replies) {
  GameMove *chosen = NULL;
  ARRAY_EACH (reply, replies) {
    if (reply->outcome != GAME_WIN) continue;
    if (reply->value && number_equal(game_as_number(reply->value), NUMBER_ZERO)) return reply;
    if (!chosen) chosen = reply;
  }
  return chosen;
}

static void note_reply(Report *report, const WrittenGame *before, const WrittenGame *after,
                       const GameMove *reply, Opening *opening) {
  size_t opened = opening->move.part, pieces = after->parts.count + 1 - before->parts.count;
  size_t part = reply->part < opened            ? reply->part
                : reply->part < opened + pieces ? opened
                                                : reply->part + 1 - pieces;
  WrittenGame left_over = written_game_after(after, reply);
  opening->reply = move_in_sum(report, after, reply, part);
  opening->left_over = report_game_sum(report, &left_over);
  opening->value = reply->value ? report_game(report, reply->value) : "";
  ARRAY_FREE(&left_over.parts);
}

static bool answer_opening(Report *report, const Solution *solution, Player opener, Opening *opening) {
  const GameMove *move = &opening->move;
  WrittenGame after = written_game_after(&solution->written, move);
  Value game = written_game_sum(&solution->written, move->part, move->result);
  GameMoves replies = {0};
  bool fine = move->outcome != GAME_LOSS ||
              game_play_moves(report->session, report->span, game, &after, player_opponent(opener), &replies);
  GameMove *reply = fine ? choose_reply(&replies) : NULL;
  if (reply) value_replace(&reply->result, game_trimmed(report, reply->result));
  fine = fine && !report->machine->error;
  opening->reply = move->outcome == GAME_WIN    ? "none wins"
                   : move->outcome == GAME_DRAW ? "none wins: a draw"
                                                : "has no move, and so wins";
  opening->left_over = report_game_sum(report, &after);
  opening->value = move->value ? report_game(report, move->value) : "";
  if (fine && reply) note_reply(report, &solution->written, &after, reply, opening);
  game_moves_free(&replies);
  value_release(game);
  ARRAY_FREE(&after.parts);
  return fine;
}

typedef ARRAY(Opening) Openings;

static void write_openings(Report *report, const Solution *solution, Player opener, const Openings *openings,
                           Excerpt excerpt) {
  Document *document = report->document;
  bool shows_sums = true, shows_values = solution->partizan && solution->result.form;
  ARRAY_EACH (opening, openings)
    if (opening->left_over)
      shows_sums &= !name_is_shortened(opening->left_over) && strlen(opening->left_over) <= WIDEST_LEFT_OVER;
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT,
               solution->partizan ? document_format(document, "%s opens", player_name(opener))
                                  : "opening move");
  table_column(table, ALIGN_LEFT,
               solution->partizan
                   ? document_format(document, "%s's reply", player_name(player_opponent(opener)))
                   : "reply");
  if (shows_sums) table_column(table, ALIGN_LEFT, "leaving");
  if (shows_values) table_column(table, ALIGN_LEFT, "value");
  for (size_t i = 0; i < openings->count; i++) {
    if (!excerpt_row(excerpt, table, i, "moves")) continue;
    const Opening *opening = &openings->items[i];
    const char *answers[] = {opening->reply, shows_sums ? opening->left_over : NULL,
                             shows_values ? opening->value : NULL};
    table_text_row(table, opening->name, NULL);
    for (size_t k = 0; k < COUNT_OF(answers); k++) {
      if (!answers[k]) continue;
      table_cell(table, "%s", answers[k]);
      table_answer(table);
    }
  }
}

/* Equal parts have the same moves, which are listed once. */
static bool list_openings(Report *report, const Solution *solution, Player opener, Openings *openings) {
  Pool names = {0};
  ARRAY_EACH (move, &solution->moves[opener]) {
    Opening opening = {.move = *move};
    opening.move.result = game_trimmed(report, move->result);
    if (value_is_none(opening.move.result)) break;
    opening.name = move_in_sum(report, &solution->written, &opening.move, move->part);
    Value text = text_of_string(opening.name);
    if (pool_add(&names, text) == openings->count)
      ARRAY_PUSH(openings, opening);
    else
      value_release(opening.move.result);
    value_release(text);
  }
  pool_free(&names);
  return !report->machine->error;
}

static bool write_replies(Report *report, const Solution *solution, Player opener) {
  Openings openings = {0};
  bool fine = list_openings(report, solution, opener, &openings);
  Excerpt excerpt =
      report_excerpt(report, openings.count, openings.count > COSTLY_OPENINGS ? FEW_OPENINGS : MOST_OPENINGS);
  for (size_t i = 0; fine && i < openings.count; i++)
    fine = !excerpt_shows(excerpt, i) || answer_opening(report, solution, opener, &openings.items[i]);
  if (!openings.count)
    document_paragraph(report->document, "%s has no opening move.",
                       solution->partizan ? player_name(opener) : "The first player");
  else if (fine)
    write_openings(report, solution, opener, &openings, excerpt);
  ARRAY_EACH (opening, &openings) value_release(opening->move.result);
  ARRAY_FREE(&openings);
  return fine;
}

static bool write_all_replies(Report *report, const Solution *solution) {
  document_paragraph(report->document, "%s",
                     solution->partizan && solution->result.form
                         ? "Right's reply wins if it leaves a value ≤ 0, and Left's if it leaves one ≥ 0."
                         : "A reply wins if it leaves a position that the next player loses.");
  return write_replies(report, solution, PLAYER_LEFT) &&
         (!solution->partizan || write_replies(report, solution, PLAYER_RIGHT));
}

bool report_game_replies(Report *report, const Solution *solution) {
  document_heading(report->document, "The reply to each opening move");
  return write_all_replies(report, solution);
}

/* ---- Comparisons ---- */

static void conclude(Report *report, const Solution *solution, const char *first, const char *second) {
  static const struct {
    char outcome;
    const char *winner, *relation;
  } VERDICTS[] = {{'P', "the second player", "="},
                  {'L', "Left, whoever starts", ">"},
                  {'R', "Right, whoever starts", "<"},
                  {'N', "the first player", "||"}};
  Document *document = report->document;
  for (size_t i = 0; i < COUNT_OF(VERDICTS); i++)
    if (VERDICTS[i].outcome == *solution->outcome)
      document_paragraph(document, "The difference is won by %s, so %s %s %s%s.",
                         document_fill_in(document, VERDICTS[i].winner), first,
                         document_fill_in(document, VERDICTS[i].relation), second,
                         *solution->outcome == 'N' && !document->is_worksheet ? ": they are confused" : "");
}

bool report_comparison(Report *report, const char *const names[2], const Value games[2]) {
  Value terms[] = {games[0], sum_negate(report->machine, report->span, games[1])};
  if (value_is_none(terms[1])) return false;
  Value difference = sum_join(terms, COUNT_OF(terms));
  Solution solution;
  bool fine = solution_find(report->session, report->span, difference, &solution);
  if (fine) {
    document_heading(report->document, "Comparing %s with %s", names[0], names[1]);
    document_paragraph(
        report->document,
        "Play their difference: the first game beside the negative of the second, in which Left "
        "and Right have changed places.");
  }
  fine = fine && (!solution.written.parts.count ||
                  (report_game_parts(report, &solution) && write_all_replies(report, &solution)));
  if (fine) conclude(report, &solution, names[0], names[1]);
  solution_free(&solution);
  value_release(difference);
  value_release(terms[1]);
  return fine;
}
