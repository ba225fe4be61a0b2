#include "runtime/tools/play/play.h"

#include "lang/passes/story.h"
#include "runtime/data/payoffs.h"
#include "runtime/report/game/games.h"
#include "runtime/report/hidden/wording.h"
#include "runtime/report/picture.h"
#include "support/utf8.h"

enum {
  MOST_DESCRIBED = 12, /* more moves than this are listed by name alone, in columns */
  MOST_LISTED = 64,
  LIST_WIDTH = 78,
  WIDEST_RESULT = 60,
  MOST_PAYOFFS_ACROSS = 14,
};

/* A name may be typed, so its numbers are exact. */
static Report exact_report(const Report *report) {
  Report exact = *report;
  exact.style = (NumberStyle){0};
  return exact;
}

const char *move_name(Report *report, const Match *match, const MatchState *state, Value decision) {
  Report exact = exact_report(report);
  if (match->rules.kind == PLAY_MATRIX) return report_value(&exact, decision);
  if (!match->hidden) return report_move(&exact, (NamedMove){state->position, decision, state->mover});
  size_t move = collection_find(hidden_situation(match->hidden, state->node)->decisions, decision);
  return move_in_words(&exact, match->hidden, state->node, move);
}

const char *legal_move_name(Report *report, const MatchHistory *history, const LegalMoves *legal,
                            size_t move) {
  return move_name(report, history->match, &history->now, legal_decision(legal, move));
}

const char *legal_move_notation(Report *report, const LegalMoves *legal, size_t move) {
  Report exact = exact_report(report);
  Value decision = legal_decision(legal, move);
  return position_has_secrets(legal->position)
             ? decision_in_words(&exact, position_model(legal->position), decision)
             : report_value(&exact, decision);
}

const char *mover_name(const MatchHistory *history, Player player) {
  if (history_is_human(history, player) && history_human_count(history) == 1) return "You";
  return history->match->rules.kind == PLAY_MODEL ? history->match->agents[player].name : player_name(player);
}

const char *total_so_far(Report *report, const MatchHistory *history) {
  const Match *match = history->match;
  const MatchState *now = &history->now;
  uint64_t divisor = match->rules.kind == PLAY_MATRIX ? now->steps / 2
                     : match_is_average(match)        ? now->steps
                                                      : 1;
  if (match_has_pairs(match))
    return document_format(report->document, "%s a round", pairs_totals(report, history, 0, divisor));
  Number total = number_divide(now->total, number_of_int(divisor ? (int64_t)divisor : 1));
  const char *text = wording_total(report, match, report_number(report, total));
  number_release(total);
  return match->rules.kind == PLAY_MATRIX ? document_format(report->document, "%s a round", text) : text;
}

/* ---- Positions ---- */

static bool is_position(Value value) {
  return value_is_stored_as(value, VALUE_POSITION);
}

/* "mug = [3, 5, 0]": the state, without what a picture shows and what is as it was `before`, which may be
   VALUE_NONE. */
static const char *describe_state(Report *report, Value position, Value before) {
  const IrModel *model = position_model(position);
  Buffer out = {0};
  for (size_t i = 0; i < model->state_count - (model->kind == IR_MINIMAX); i++) {
    Value value = position_argument(position, model->states[i]);
    if (state_is_for_show(model, (uint32_t)i)) continue;
    if (picture_exists(position) && value_is_collection(value)) continue;
    if (!value_is_none(before) && value_equal(value, position_argument(before, model->states[i]))) continue;
    buffer_format(&out, "%s%s %s", out.length ? ", " : "", model->states[i]->name, report_is(report, value));
  }
  return document_take(report->document, &out);
}

/* A part of a model's sum. It is known by its state, if its parameters are those of `other`. */
static const char *describe_part(Report *report, Value part, Value other) {
  const char *state =
      position_key(part) == position_key(other) ? describe_state(report, part, VALUE_NONE) : "";
  return *state ? document_format(report->document, "(%s)", state) : report_game_position(report, part);
}

static const char *describe_split(Report *report, Value before, Value after) {
  size_t count;
  const Value *parts = sum_parts(&after, &count);
  Buffer out = {0};
  for (size_t i = 0; i < count; i++)
    buffer_format(&out, "%s%s", i ? " + " : "", describe_part(report, parts[i], before));
  return document_take(report->document, &out);
}

/* An error in a position that a move would lead to is reported only if play gets there. */
static void pass_over_error(Machine *machine) {
  if (!machine->budget->overrun) machine_drop_error(machine);
}

/* NULL unless it fits in a line. */
static const char *small_picture(Report *report, Value position) {
  Picture *picture;
  if (!report_picture(report, position, &picture)) pass_over_error(report->machine);
  return picture && !strchr(picture->lines, '\n') && line_width(picture->lines) <= WIDEST_RESULT
             ? picture->lines
             : NULL;
}

/* Empty if only a large picture could tell. */
static const char *describe_change(Report *report, const Match *match, Value before, Value after) {
  if (!match->rules.is_combinatorial && value_equal(after, VALUE_ZERO)) return "the end";
  if (is_position(before) && is_position(after) && position_key(before) == position_key(after)) {
    if (value_equal(before, after)) return "no change";
    const char *state = describe_state(report, after, before),
               *picture = *state ? NULL : small_picture(report, after);
    return picture ? picture : *state || picture_exists(after) ? state : "only the turn passes";
  }
  if (match->rules.kind == PLAY_MODEL) return describe_split(report, before, after);
  Value live = graph_without_ended_parts(&match->graph, after);
  if (value_is_none(live)) pass_over_error(report->machine);
  const char *text = value_is_none(live)             ? ""
                     : value_equal(live, VALUE_ZERO) ? "nothing"
                                                     : report_game_position(report, live);
  value_release(live);
  return strstr(text, "…") ? "" : text;
}

static void write_payoffs(Report *report, const Match *match) {
  const Matrix *payoffs = &match->payoffs;
  if (payoffs->columns > MOST_PAYOFFS_ACROSS || payoffs->rows > PICTURE_LINES) return;
  Table *table = document_table(report->document);
  table_column(table, ALIGN_LEFT, "");
  for (size_t column = 0; column < payoffs->columns; column++) {
    table_column(table, ALIGN_RIGHT,
                 report_value(report, payoffs_label(match->start, MATRIX_COLUMNS, column)));
    if (!column) table_rule_column(table);
  }
  for (size_t row = 0; row < payoffs->rows; row++) {
    table_text_row(table, report_value(report, payoffs_label(match->start, MATRIX_ROWS, row)), NULL);
    if (!row) table_rule_row(table);
    for (size_t column = 0; column < payoffs->columns; column++) {
      const char *left = report_fraction(report, matrix_payoff(payoffs, MATRIX_ROWS, row, column));
      if (match_has_pairs(match))
        table_cell(table, "(%s, %s)", left,
                   report_fraction(
                       report, *bimatrix_at(&match->pairs.game, MATRIX_COLUMNS, (MatrixCell){row, column})));
      else
        table_cell(table, "%s", left);
    }
  }
}

static bool write_position(Report *report, const Match *match, Value position) {
  Picture *picture;
  if (match->rules.is_combinatorial ? value_equal(position, VALUE_ZERO) : !is_position(position)) return true;
  if (!report_game_picture(report, position, &picture)) return false;
  const char *text = match->rules.is_combinatorial ? report_game_position(report, position)
                                                   : describe_state(report, position, VALUE_NONE);
  if (picture && match->rules.is_combinatorial && strstr(text, "…")) text = "";
  if (picture) text = document_format(report->document, "%s%s%s", picture->lines, *text ? "\n" : "", text);
  if (*text) document_preformatted(report->document, text);
  return true;
}

static void write_progress(Report *report, const MatchHistory *history) {
  const Match *match = history->match;
  const MatchState *now = &history->now;
  if (now->waiting.count) {
    Buffer parts = {0};
    for (size_t i = now->waiting.count; i--;)
      buffer_format(&parts, "%s%s", describe_part(report, now->waiting.items[i].position, now->position),
                    i ? ", " : "");
    document_note(report->document, "After this part: %s.", document_take(report->document, &parts));
  }
  bool has_total =
      match->rules.kind == PLAY_MODEL ? !number_is_infinite(now->total) : number_sign(now->total);
  if (now->steps && has_total) document_note(report->document, "So far: %s.", total_so_far(report, history));
}

bool show_state(Report *report, const MatchHistory *history) {
  if (history_keeps_secrets(history)) return show_sight(report, history);
  if (history->match->rules.kind == PLAY_MATRIX) {
    write_payoffs(report, history->match);
    return true;
  }
  if (!write_position(report, history->match, history->now.position)) return false;
  if (!history->now.ending) write_progress(report, history);
  return true;
}

/* ---- Moves ---- */

const char *describe_step(Report *report, const Match *match, Value before, Value after, Number amount) {
  const char *change = describe_change(report, match, before, after);
  if (!rules_show_amount(&match->rules, amount)) return change;
  return document_format(report->document, "%s %s%s%s", rules_amount_name(&match->rules),
                         report_fraction(report, amount), *change ? "; " : "", change);
}

static const char *describe_leaf(Report *report, const Match *match, const LegalMoves *legal,
                                 const Outcome *leaf) {
  return describe_step(report, match, legal->position, match_successor(match, leaf), leaf->amount);
}

/* All that nature may do, if that fits in a line. */
static const char *describe_draw(Report *report, const Match *match, const LegalMoves *legal,
                                 const Outcome *draw) {
  bool by_chance = draw->kind == OUTCOME_CHANCE, is_short = true;
  Buffer out = {0};
  for (const Outcome *branch = draw + 1; is_short && branch < draw + draw->size; branch++) {
    const char *result = branch->kind == OUTCOME_CERTAIN ? describe_leaf(report, match, legal, branch) : "";
    buffer_format(&out, "%s%s", out.length ? "  or  " : "", result);
    if (by_chance) buffer_format(&out, " (%s)", report_fraction(report, branch->probability));
    is_short = *result && out.length <= WIDEST_RESULT;
  }
  const char *branches = document_take(report->document, &out);
  const char *decider = by_chance ? "chance decides" : "the adversary decides";
  Number least, most;
  if (is_short || !report_own_amounts(&match->rules, draw, &least, &most))
    return is_short ? branches : decider;
  bool varies = !number_equal(least, most);
  return document_format(report->document, "%s %s%s%s; %s", rules_amount_name(&match->rules),
                         report_fraction(report, least), varies ? " to " : "",
                         varies ? report_fraction(report, most) : "", decider);
}

/* In a sum of games, what becomes of the part in which the move is made. */
static const char *describe_move_in_sum(Report *report, const Match *match, const LegalMoves *legal,
                                        size_t move) {
  size_t before, after, index = (size_t)value_small(collection_at(legal_decision(legal, move), 0)) - 1;
  Value result = match_successor(match, legal_outcome(legal, move));
  Value part = sum_parts(&legal->position, &before)[index];
  const Value *parts = sum_parts(&result, &after);
  Value pieces = sum_join(parts + index, after + 1 - before);
  const char *text = describe_change(report, match, VALUE_NONE, pieces);
  value_release(pieces);
  return *text ? document_format(report->document, "%s in place of %s", text,
                                 report_game_position(report, part))
               : "";
}

static const char *describe_move(Report *report, const Match *match, const LegalMoves *legal, size_t move) {
  if (value_is_stored_as(legal->position, VALUE_SUM)) return describe_move_in_sum(report, match, legal, move);
  const Outcome *outcome = legal_outcome(legal, move);
  while (outcome->size > 1 && outcome->size == outcome[1].size + 1) outcome++;
  return (outcome->kind == OUTCOME_CERTAIN ? describe_leaf : describe_draw)(report, match, legal, outcome);
}

static void list_with_results(Report *report, const MatchHistory *history, const LegalMoves *legal) {
  Table *table = document_table(report->document);
  for (size_t i = 0; i < 3; i++) table_column(table, i ? ALIGN_LEFT : ALIGN_RIGHT, "");
  for (size_t move = 0; move < legal->count && !report->machine->error; move++) {
    const char *result = describe_move(report, history->match, legal, move);
    table_text_row(table, document_format(report->document, "%zu.", move + 1),
                   legal_move_name(report, history, legal, move), NULL);
    if (*result) table_cell(table, "→ %s", result);
  }
}

static void list_in_columns(Report *report, const MatchHistory *history, const LegalMoves *legal,
                            size_t count) {
  size_t widest = 0;
  for (size_t move = 0; move < count; move++) {
    const char *name = legal_move_name(report, history, legal, move);
    size_t width = utf8_width(name, strlen(name)) + sizeof "100.   ";
    if (width > widest) widest = width;
  }
  size_t across = widest && widest < LIST_WIDTH ? LIST_WIDTH / widest : 1;
  Table *table = document_table(report->document);
  for (size_t i = 0; i < 2 * across; i++) table_column(table, i % 2 ? ALIGN_LEFT : ALIGN_RIGHT, "");
  for (size_t move = 0; move < count; move++) {
    if (move % across == 0) table_row(table);
    table_cell(table, "%s%zu.", move % across ? " " : "", move + 1);
    table_cell(table, "%s", legal_move_name(report, history, legal, move));
  }
}

static bool names_say_it_all(Report *report, const Match *match, const LegalMoves *legal) {
  if (match->rules.kind == PLAY_MATRIX || legal->count > MOST_DESCRIBED ||
      !value_has_positions(legal->position))
    return true;
  for (size_t move = 0; move < legal->count; move++)
    if (*describe_move(report, match, legal, move)) return false;
  return true;
}

bool show_moves(Report *report, const MatchHistory *history, bool all) {
  const LegalMoves *legal = match_state_moves(&history->now, history->match);
  if (!legal) return false;
  size_t count = all || legal->count <= MOST_LISTED ? legal->count : MOST_LISTED;
  if (history_keeps_secrets(history) || names_say_it_all(report, history->match, legal))
    list_in_columns(report, history, legal, count);
  else
    list_with_results(report, history, legal);
  if (count < legal->count)
    document_note(report->document, "There are %s more: `moves` lists them all.",
                  document_count(report->document, legal->count - count));
  return true;
}
