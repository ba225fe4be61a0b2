#include "runtime/report/play/review.h"

#include "runtime/eval/player.h"
#include "runtime/report/play/scene.h"
#include "runtime/report/play/wording.h"

enum { MOST_MISTAKES_SHOWN = 12 };

/* ---- The result ---- */

static const char *describe_total(Report *report, const Record *record) {
  const Match *match = record->match;
  const Standing *now = &record->now;
  uint64_t divisor = match->kind == MATCH_MATRIX ? now->steps / 2 : match_is_average(match) ? now->steps : 1;
  Number total = number_divide(now->total, number_of_int(divisor ? (int64_t)divisor : 1));
  const char *text = wording_total(report, match, wording_number(report, total));
  number_release(total);
  return match->kind == MATCH_MATRIX ? document_format(report->document, "%s a round", text) : text;
}

static const char *describe_win(Report *report, const Record *record, Player winner) {
  if (record_human_count(record) == 1 && record_is_human(record, winner)) return "you win";
  return document_format(report->document, "%s wins", player_name(winner));
}

static void write_result(Report *report, const Record *record) {
  const Match *match = record->match;
  const Standing *now = &record->now;
  Document *document = report->document;
  Player ahead = number_sign(now->total) > 0 ? PLAYER_LEFT : PLAYER_RIGHT;
  const char *length = !now->steps                   ? "no move"
                       : match->kind == MATCH_MATRIX ? report_counted(report, now->steps / 2, "round")
                                                     : report_counted(report, now->steps, "move");
  bool has_total = match->objective.amount != IR_AMOUNT_STEPS && now->steps &&
                   !number_is_infinite(now->total) &&
                   (match->kind == MATCH_MODEL || match->kind == MATCH_MATRIX);
  if (now->ending == ENDING_DEAD_END)
    document_heading(document, "Play has stopped in a dead end, after %s.", length);
  else if (!now->ending)
    document_heading(document, "Stopped after %s%s%s.", length, has_total ? ", with " : "",
                     has_total ? describe_total(report, record) : "");
  else if (match->kind == MATCH_GAME)
    document_heading(document, "%s cannot move, so %s.", report_mover(record, now->mover),
                     describe_win(report, record, ahead));
  else if (match->kind == MATCH_MINIMAX && number_sign(now->total))
    document_heading(document, "The end: %s, with %s.", describe_win(report, record, ahead),
                     describe_total(report, record));
  else if (match_is_average(match))
    document_heading(document, "The end, after %s. Play that ends has a long-run average of 0.", length);
  else
    document_heading(document, "The end: %s.", describe_total(report, record));
}

/* ---- Mistakes ---- */

static const char *describe_prospect(Report *report, const Match *match, Number prospect) {
  return match->kind == MATCH_GAME || number_is_infinite(prospect) ? wording_prospect(report, match, prospect)
                                                                   : wording_number(report, prospect);
}

static void add_mistake(Report *report, const Record *record, const Mistake *mistake, Sheet *sheet) {
  const Match *match = record->match;
  const Standing *before = &mistake->entry->before;
  sheet_row(sheet);
  sheet_cell(sheet, "%s", document_count(report->document, before->steps + 1));
  if (record_human_count(record) > 1) sheet_cell(sheet, "%s", player_name(before->mover));
  sheet_cell(sheet, "%s", report_move_name(report, match, before->position, mistake->entry->turn.decision));
  sheet_cell(sheet, "%s", describe_prospect(report, match, mistake->judgement.chosen));
  sheet_cell(sheet, "%s", report_move_name(report, match, before->position, mistake->better));
  sheet_cell(sheet, "%s", describe_prospect(report, match, mistake->judgement.best));
}

static void write_mistakes(Report *report, const Record *record, const Review *review) {
  const char *measure = record->match->kind == MATCH_GAME ? "then" : wording_measure(report, record->match);
  Sheet *sheet = document_sheet(report->document);
  sheet_column(sheet, ALIGN_RIGHT, "move");
  if (record_human_count(record) > 1) sheet_column(sheet, ALIGN_LEFT, "by");
  for (size_t i = 0; i < 2; i++) {
    sheet_column(sheet, ALIGN_LEFT, i ? "better" : "played");
    sheet_rule_column(sheet);
    sheet_column(sheet, ALIGN_LEFT, measure);
  }
  size_t count = review->mistakes.count,
         shown = count > MOST_MISTAKES_SHOWN + 1 ? MOST_MISTAKES_SHOWN : count;
  for (size_t i = 1; i <= shown; i++) add_mistake(report, record, &review->mistakes.items[count - i], sheet);
  if (shown < count) sheet_gap(sheet, count - shown, "mistakes");
}

static const char *describe_moves(Report *report, const Review *review) {
  if (review->judged == 1) return review->moves == 1 ? "your one move" : "your last move";
  return document_format(report->document, "your %s%s", review->judged < review->moves ? "last " : "",
                         report_counted(report, review->judged, "move"));
}

static bool losses_add_up(const Record *record, const Review *review) {
  const Match *match = record->match;
  return match->kind != MATCH_GAME && match->objective.total == IR_TOTAL_SUM &&
         record_human_count(record) == 1 && !number_is_infinite(review->loss);
}

static void write_verdict(Report *report, const Record *record, const Review *review) {
  size_t count = review->mistakes.count;
  if (!count) {
    document_paragraph(report->document, "There was no mistake in %s.", describe_moves(report, review));
    return;
  }
  const char *loss = losses_add_up(record, review)
                         ? document_format(report->document, ", which lost %s%s",
                                           wording_number(report, review->loss), count > 1 ? " in all" : "")
                         : "";
  document_paragraph(report->document, "There %s %s in %s%s.", count > 1 ? "were" : "was",
                     report_counted(report, count, "mistake"), describe_moves(report, review), loss);
}

/* A model's total is its optimum, made worse by each mistake; what is left over is nature's doing. */
static void write_luck(Report *report, const Record *record, const Review *review) {
  const Match *match = record->match;
  if (match->kind != MATCH_MODEL || record->now.ending != ENDING_FINISHED || !losses_add_up(record, review) ||
      number_is_none(review->optimum) || number_is_infinite(review->optimum) || !review->moves)
    return;
  Number due = (match->objective.maximize ? number_subtract : number_add)(review->optimum, review->loss);
  Judgement luck = {due, record->now.total, false};
  Number size = judgement_loss(&luck);
  if (number_sign(size))
    document_paragraph(report->document, "Luck was %s you, by %s.",
                       match_prefers(match, PLAYER_LEFT, record->now.total, due) ? "with" : "against",
                       wording_number(report, size));
  number_release(size);
  number_release(due);
}

/* ---- A matrix game's mixes ---- */

/* How often the player has chosen each strategy, in the rounds that are complete. */
static Number *observed_mix(const Record *record, Player player, size_t count) {
  int64_t rounds = (int64_t)record->entries.count / 2;
  Number *mix = memory_new(count, sizeof *mix);
  for (size_t i = 0; i < count; i++) mix[i] = NUMBER_ZERO;
  for (int64_t round = 0; round < rounds; round++) {
    Number *share = &mix[record->entries.items[2 * round + player].turn.move];
    number_replace(share, number_add(*share, number_of_ratio(1, rounds)));
  }
  return mix;
}

/* No single choice is a mistake in a matrix game; a mix is, if the opponent can exploit it. */
static bool write_mix(Report *report, const Record *record, Player player) {
  Match *match = record->match;
  Player opponent = player_opponent(player);
  size_t count = matrix_strategies(&match->payoffs, (MatrixSide)player), reply = 0;
  Number *mix = observed_mix(record, player, count), worst = NUMBER_NONE;
  for (size_t i = 0; i < matrix_strategies(&match->payoffs, (MatrixSide)opponent); i++) {
    Number mean = prospect_against(match, opponent, i, mix);
    if (!i || match_prefers(match, opponent, mean, worst))
      number_replace(&worst, number_retain(mean)), reply = i;
    number_release(mean);
  }
  const Scene *scene = match_scene(match, opponent == PLAYER_LEFT ? match->start : value_of_int(1), opponent);
  if (scene)
    document_paragraph(
        report->document,
        "If %s knew how often %s chose each strategy, the best reply would be %s, and Left's mean "
        "payoff %s.",
        player_name(opponent), record_human_count(record) > 1 ? player_name(player) : "you",
        report_value(report, scene_decision(scene, reply)), wording_number(report, worst));
  number_release(worst);
  number_free_array(mix, count);
  return scene;
}

static bool write_mixes(Report *report, const Record *record) {
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    if (record_is_human(record, player) && record->entries.count > 1 && !write_mix(report, record, player))
      return false;
  return true;
}

static bool write_review(Report *report, const Record *record, const Review *review) {
  if (!number_is_none(review->optimum))
    document_paragraph(report->document, "With best play from the start: %s.",
                       wording_prospect(report, record->match, review->optimum));
  if (record->match->kind == MATCH_MATRIX) return write_mixes(report, record);
  bool is_hopeless =
      record->match->kind == MATCH_MODEL && number_equal(review->optimum, match_infeasible(record->match));
  if (review->judged && !is_hopeless) write_verdict(report, record, review);
  if (review->mistakes.count) write_mistakes(report, record, review);
  write_luck(report, record, review);
  if (review->reason)
    document_note(report->document, "%s: %s.",
                  review->judged == review->moves ? "The optimum is not known"
                  : review->judged                ? "The earlier moves could not be judged"
                                                  : "The moves could not be judged",
                  review->reason);
  return true;
}

bool report_review(Report *report, const Record *record, double patience) {
  write_result(report, record);
  if (!record->entries.count && !record->now.ending) return true;
  Review review;
  bool ok = record_review(record, patience, &review) && write_review(report, record, &review);
  review_free(&review);
  return ok;
}
