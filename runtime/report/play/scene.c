#include "runtime/report/play/scene.h"

#include "runtime/data/payoffs.h"
#include "runtime/eval/player.h"
#include "runtime/eval/position.h"
#include "runtime/report/game/position.h"
#include "runtime/report/picture.h"
#include "runtime/report/play/wording.h"
#include "runtime/value/order.h"
#include "support/utf8.h"

enum {
  MOST_DESCRIBED = 12, /* more moves than this are listed by name alone, in columns */
  MOST_LISTED = 64,
  LIST_WIDTH = 78,
  WIDEST_RESULT = 60,
  MOST_PAYOFFS_ACROSS = 14,
};

const char *report_move_name(Report *report, const Match *match, Value position, Value decision) {
  const char *name = report_value(report, decision);
  bool is_option = match->kind == MATCH_GAME && !value_has_positions(position);
  return is_option ? document_format(report->document, "to %s", name) : name;
}

const char *report_mover(const Record *record, Player player) {
  if (record_is_human(record, player) && record_human_count(record) == 1) return "You";
  return record->match->kind == MATCH_MODEL ? record->match->agents[player].name : player_name(player);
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
    if (picture_exists(position) && value_is_collection(value)) continue;
    if (!value_is_none(before) && value_equal(value, position_argument(before, model->states[i]))) continue;
    buffer_format(&out, "%s%s = %s", out.length ? ", " : "", model->states[i]->name,
                  report_value(report, value));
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

/* A fault in a position that a move would lead to has its turn when play gets there. */
static void pass_over_error(Machine *machine) {
  if (!machine->budget->overrun) machine_drop_error(machine);
}

/* NULL unless it fits in a line. */
static const char *small_picture(Report *report, Value position) {
  const char *picture;
  if (!report_picture(report, position, &picture)) pass_over_error(report->machine);
  return picture && !strchr(picture, '\n') && utf8_width(picture, strlen(picture)) <= WIDEST_RESULT ? picture
                                                                                                    : NULL;
}

/* Empty if only a large picture could tell. */
static const char *describe_change(Report *report, const Match *match, Value before, Value after) {
  if (match->kind != MATCH_GAME && value_equal(after, VALUE_ZERO)) return "the end";
  if (is_position(before) && is_position(after) && position_key(before) == position_key(after)) {
    if (value_equal(before, after)) return "no change";
    const char *state = describe_state(report, after, before),
               *picture = *state ? NULL : small_picture(report, after);
    return picture ? picture : *state || picture_exists(after) ? state : "only the turn passes";
  }
  if (match->kind == MATCH_MODEL) return describe_split(report, before, after);
  Value live = match_without_spent_parts(match, after);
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
  Sheet *sheet = document_sheet(report->document);
  for (size_t row = 0; row <= payoffs->rows; row++) {
    if (row) sheet_row(sheet);
    if (row == 1) sheet_rule_row(sheet);
    for (size_t column = 0; column <= payoffs->columns; column++) {
      Value cell =
          row && column
              ? value_retain(value_of_number(matrix_payoff(payoffs, MATRIX_ROWS, row - 1, column - 1)))
          : row    ? collection_at(payoffs_labels(match->start, MATRIX_ROWS), row - 1)
          : column ? collection_at(payoffs_labels(match->start, MATRIX_COLUMNS), column - 1)
                   : VALUE_NONE;
      const char *text = value_is_none(cell) ? "" : report_value(report, cell);
      if (row)
        sheet_cell(sheet, "%s", text);
      else
        sheet_column(sheet, column ? ALIGN_RIGHT : ALIGN_LEFT, text);
      if (!row && column == 1) sheet_rule_column(sheet);
      value_release(cell);
    }
  }
}

static bool write_position(Report *report, const Match *match, Value position) {
  const char *picture;
  if (match->kind == MATCH_GAME ? value_equal(position, VALUE_ZERO) : !is_position(position)) return true;
  if (!report_game_picture(report, position, &picture)) return false;
  const char *text = match->kind == MATCH_GAME ? report_game_position(report, position)
                                               : describe_state(report, position, VALUE_NONE);
  if (picture && match->kind == MATCH_GAME && strstr(text, "…")) text = "";
  if (picture) text = document_format(report->document, "%s%s%s", picture, *text ? "\n" : "", text);
  if (*text) document_preformatted(report->document, text);
  return true;
}

static void write_progress(Report *report, const Record *record) {
  const Match *match = record->match;
  const Standing *now = &record->now;
  if (now->waiting.count) {
    Buffer parts = {0};
    for (size_t i = now->waiting.count; i--;)
      buffer_format(&parts, "%s%s", describe_part(report, now->waiting.items[i].position, now->position),
                    i ? ", " : "");
    document_note(report->document, "After this part: %s.", document_take(report->document, &parts));
  }
  bool has_total = match->kind == MATCH_MODEL ? !number_is_infinite(now->total) : number_sign(now->total);
  if (!now->steps || !has_total) return;
  Number total = match_is_average(match) ? number_divide(now->total, number_of_int((int64_t)now->steps))
                                         : number_retain(now->total);
  document_note(report->document, "So far: %s.", wording_total(report, match, wording_number(report, total)));
  number_release(total);
}

bool report_standing(Report *report, const Record *record) {
  if (record->match->kind == MATCH_MATRIX) {
    write_payoffs(report, record->match);
    return true;
  }
  if (!write_position(report, record->match, record->now.position)) return false;
  if (!record->now.ending) write_progress(report, record);
  return true;
}

/* ---- Moves ---- */

/* Empty if the amount is not worth a mention. */
static const char *describe_amount(Report *report, const Match *match, Number amount) {
  bool is_neutral = match->objective.total == IR_TOTAL_PRODUCT ? number_equal(amount, NUMBER_ONE)
                    : match_adds(match)                        ? !number_sign(amount)
                                                               : number_is_infinite(amount);
  if (is_neutral || match->kind == MATCH_GAME || match->objective.amount == IR_AMOUNT_STEPS) return "";
  return document_format(report->document, "%s %s",
                         match->objective.amount == IR_AMOUNT_COST ? "cost" : "reward",
                         report_fraction(report, amount));
}

static const char *describe_step(Report *report, const Match *match, Value before, Value after,
                                 Number amount) {
  const char *change = describe_change(report, match, before, after),
             *paid = describe_amount(report, match, amount);
  return document_format(report->document, "%s%s%s", paid, *paid && *change ? "; " : "", change);
}

static const char *describe_leaf(Report *report, const Match *match, const Scene *scene,
                                 const Outcome *leaf) {
  return describe_step(report, match, scene->position, moves_position(&scene->moves, leaf), leaf->amount);
}

/* All that nature may do, if that is soon said. */
static const char *describe_draw(Report *report, const Match *match, const Scene *scene,
                                 const Outcome *draw) {
  bool by_chance = draw->kind == OUTCOME_CHANCE, is_short = true;
  Buffer out = {0};
  for (const Outcome *branch = draw + 1; is_short && branch < draw + draw->size; branch++) {
    const char *result = branch->kind == OUTCOME_CERTAIN ? describe_leaf(report, match, scene, branch) : "";
    buffer_format(&out, "%s%s", out.length ? "  or  " : "", result);
    if (by_chance) buffer_format(&out, " (%s)", report_fraction(report, branch->probability));
    is_short = *result && out.length <= WIDEST_RESULT;
  }
  const char *branches = document_take(report->document, &out);
  return is_short ? branches : by_chance ? "chance decides" : "the adversary decides";
}

/* In a sum of games, what becomes of the part in which the move is made. */
static const char *describe_move_in_sum(Report *report, const Match *match, const Scene *scene, size_t move) {
  size_t before, after, index = (size_t)value_small(collection_at(scene_decision(scene, move), 0)) - 1;
  Value result = moves_position(&scene->moves, scene_outcome(scene, move));
  Value part = sum_parts(&scene->position, &before)[index];
  const Value *parts = sum_parts(&result, &after);
  Value pieces = sum_join(parts + index, after + 1 - before);
  const char *text = describe_change(report, match, VALUE_NONE, pieces);
  value_release(pieces);
  return *text ? document_format(report->document, "%s in place of %s", text,
                                 report_game_position(report, part))
               : "";
}

static const char *describe_move(Report *report, const Match *match, const Scene *scene, size_t move) {
  if (value_is_stored_as(scene->position, VALUE_SUM)) return describe_move_in_sum(report, match, scene, move);
  const Outcome *outcome = scene_outcome(scene, move);
  while (outcome->size > 1 && outcome->size == outcome[1].size + 1) outcome++;
  return (outcome->kind == OUTCOME_CERTAIN ? describe_leaf : describe_draw)(report, match, scene, outcome);
}

static const char *name_of(Report *report, const Match *match, const Scene *scene, size_t move) {
  return report_move_name(report, match, scene->position, scene_decision(scene, move));
}

static void list_with_results(Report *report, const Match *match, const Scene *scene) {
  Sheet *sheet = document_sheet(report->document);
  for (size_t i = 0; i < 3; i++) sheet_column(sheet, i ? ALIGN_LEFT : ALIGN_RIGHT, "");
  for (size_t move = 0; move < scene->count; move++) {
    const char *result = describe_move(report, match, scene, move);
    sheet_row(sheet);
    sheet_cell(sheet, "%zu.", move + 1);
    sheet_cell(sheet, "%s", name_of(report, match, scene, move));
    if (*result) sheet_cell(sheet, "→ %s", result);
  }
}

static void list_in_columns(Report *report, const Match *match, const Scene *scene, size_t count) {
  size_t widest = 0;
  for (size_t move = 0; move < count; move++) {
    const char *name = name_of(report, match, scene, move);
    size_t width = utf8_width(name, strlen(name)) + sizeof "100.   ";
    if (width > widest) widest = width;
  }
  size_t across = widest && widest < LIST_WIDTH ? LIST_WIDTH / widest : 1;
  Sheet *sheet = document_sheet(report->document);
  for (size_t i = 0; i < 2 * across; i++) sheet_column(sheet, i % 2 ? ALIGN_LEFT : ALIGN_RIGHT, "");
  for (size_t move = 0; move < count; move++) {
    if (move % across == 0) sheet_row(sheet);
    sheet_cell(sheet, "%s%zu.", move % across ? " " : "", move + 1);
    sheet_cell(sheet, "%s", name_of(report, match, scene, move));
  }
}

static bool names_say_it_all(Report *report, const Match *match, const Scene *scene) {
  if (match->kind == MATCH_MATRIX || scene->count > MOST_DESCRIBED || !value_has_positions(scene->position))
    return true;
  for (size_t move = 0; move < scene->count; move++)
    if (*describe_move(report, match, scene, move)) return false;
  return true;
}

bool report_moves(Report *report, const Record *record, bool all) {
  const Scene *scene = standing_scene(&record->now, record->match);
  if (!scene) return false;
  size_t count = all || scene->count <= MOST_LISTED ? scene->count : MOST_LISTED;
  if (names_say_it_all(report, record->match, scene))
    list_in_columns(report, record->match, scene, count);
  else
    list_with_results(report, record->match, scene);
  if (count < scene->count)
    document_note(report->document, "There are %s more: `moves` lists them all.",
                  document_count(report->document, scene->count - count));
  return true;
}

/* ---- Turns ---- */

static const char *describe_choice(Report *report, const Record *record, const RecordEntry *entry) {
  const char *mover = report_mover(record, entry->before.mover);
  return document_format(
      report->document, "%s play%s %s", mover, strcmp(mover, "You") ? "s" : "",
      report_move_name(report, record->match, entry->before.position, entry->turn.decision));
}

static void write_round(Report *report, const Record *record, const RecordEntry *second) {
  document_paragraph(report->document, "%s. %s. Left's payoff is %s, and the total %s after %s.",
                     describe_choice(report, record, second - 1), describe_choice(report, record, second),
                     report_fraction(report, second->turn.amount), report_fraction(report, record->now.total),
                     report_counted(report, record->now.steps / 2, "round"));
}

void report_turn(Report *report, const Record *record) {
  const RecordEntry *entry = &ARRAY_LAST(&record->entries);
  const Turn *turn = &entry->turn;
  if (record->match->kind == MATCH_MATRIX) {
    if (entry->before.mover == PLAYER_RIGHT) write_round(report, record, entry);
    return;
  }
  const char *choice = describe_choice(report, record, entry);
  bool by_chance = !number_equal(turn->probability, NUMBER_ONE);
  if (!by_chance && !turn->by_adversary) {
    document_paragraph(report->document, "%s.", choice);
    return;
  }
  const char *chance =
      by_chance ? document_format(report->document, " (%s)", report_fraction(report, turn->probability)) : "";
  const char *result =
      describe_step(report, record->match, entry->before.position, turn->result, turn->amount);
  document_paragraph(report->document, "%s. %s%s%s%s%s.", choice, by_chance ? "Chance" : "The adversary",
                     chance, by_chance && turn->by_adversary ? " and the adversary decide" : " decides",
                     *result ? ": " : "", result);
}
