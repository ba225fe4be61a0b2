#include "runtime/tools/play/play.h"

enum { MOST_MISTAKES_SHOWN = 12 };

/* ---- The result ---- */

static const char *describe_win(Report *report, const MatchHistory *history, Player winner) {
  if (history_human_count(history) == 1 && history_is_human(history, winner)) return "you win";
  return document_format(report->document, "%s wins", player_name(winner));
}

static void write_result(Report *report, const MatchHistory *history) {
  const Match *match = history->match;
  const MatchState *now = &history->now;
  Document *document = report->document;
  Player ahead = number_sign(now->total) > 0 ? PLAYER_LEFT : PLAYER_RIGHT;
  const char *length = !now->steps                        ? "no move"
                       : match->rules.kind == PLAY_MATRIX ? report_counted(report, now->steps / 2, "round")
                                                          : report_counted(report, now->steps, "move");
  bool has_total =
      match->rules.objective.amount != IR_AMOUNT_STEPS && !number_is_infinite(now->total) &&
      (match->rules.kind == PLAY_MATRIX ? now->steps >= 2 : match->rules.kind == PLAY_MODEL && now->steps);
  if (now->ending == ENDING_DEAD_END)
    document_heading(document, "Play has stopped in a dead end, after %s.", length);
  else if (!now->ending)
    document_heading(document, "Stopped after %s%s%s.", length, has_total ? ", with " : "",
                     has_total ? total_so_far(report, history) : "");
  else if (match->rules.is_combinatorial)
    document_heading(document, "%s cannot move, so %s.", mover_name(history, now->mover),
                     describe_win(report, history, ahead));
  else if (match->rules.kind == PLAY_MINIMAX && number_sign(now->total))
    document_heading(document, "The end: %s, with %s.", describe_win(report, history, ahead),
                     total_so_far(report, history));
  else if (match_is_average(match))
    document_heading(document, "The end, after %s. Play that ends has a long-run average of 0.", length);
  else
    document_heading(document, "The end: %s.", total_so_far(report, history));
}

/* ---- Mistakes ---- */

static void add_mistake(Report *report, const MatchHistory *history, const ReviewedMistake *mistake,
                        Table *table) {
  const Match *match = history->match;
  const MatchState *before = &mistake->entry->before;
  table_row(table);
  table_cell(table, "%s", document_count(report->document, before->steps + 1));
  if (history_human_count(history) > 1) table_cell(table, "%s", player_name(before->mover));
  table_cell(table, "%s", move_name(report, match, before, mistake->entry->transition.decision));
  table_cell(table, "%s", wording_bare_optimum(report, match, mistake->judgement.chosen));
  table_cell(table, "%s", move_name(report, match, before, mistake->better));
  table_cell(table, "%s", wording_bare_optimum(report, match, mistake->judgement.best));
}

static void write_mistakes(Report *report, const MatchHistory *history, const Review *review) {
  const char *measure =
      history->match->rules.is_combinatorial ? "then" : wording_measure(report, history->match);
  Table *table = document_table(report->document);
  table_column(table, ALIGN_RIGHT, "move");
  if (history_human_count(history) > 1) table_column(table, ALIGN_LEFT, "by");
  for (size_t i = 0; i < 2; i++) {
    table_column(table, ALIGN_LEFT, i ? "better" : "played");
    table_rule_column(table);
    table_column(table, ALIGN_LEFT, measure);
  }
  size_t count = review->mistakes.count,
         shown = count > MOST_MISTAKES_SHOWN + 1 ? MOST_MISTAKES_SHOWN : count;
  for (size_t i = 1; i <= shown; i++) add_mistake(report, history, &review->mistakes.items[count - i], table);
  if (shown < count) table_gap(table, count - shown, "mistakes");
}

static const char *describe_moves(Report *report, const Review *review) {
  if (review->judged == 1) return review->moves == 1 ? "your one move" : "your last move";
  return document_format(report->document, "your %s%s", review->judged < review->moves ? "last " : "",
                         report_counted(report, review->judged, "move"));
}

static bool losses_add_up(const MatchHistory *history, const Review *review) {
  const Match *match = history->match;
  return !match->rules.is_combinatorial && match->rules.objective.total == IR_TOTAL_SUM &&
         history_human_count(history) == 1 && !number_is_infinite(review->loss);
}

static void write_verdict(Report *report, const MatchHistory *history, const Review *review) {
  size_t count = review->mistakes.count;
  if (!count) {
    document_paragraph(report->document, "There was no mistake in %s.", describe_moves(report, review));
    return;
  }
  const char *loss = losses_add_up(history, review)
                         ? document_format(report->document, ", which lost %s%s",
                                           report_number(report, review->loss), count > 1 ? " in all" : "")
                         : "";
  document_paragraph(report->document, "There %s %s in %s%s.", count > 1 ? "were" : "was",
                     report_counted(report, count, "mistake"), describe_moves(report, review), loss);
}

/* A model's total is its optimum, made worse by each mistake; what is left over is nature's doing. */
static void write_luck(Report *report, const MatchHistory *history, const Review *review) {
  const Match *match = history->match;
  if (match->rules.kind != PLAY_MODEL || history->now.ending != ENDING_FINISHED ||
      !losses_add_up(history, review) || number_is_none(review->optimum) ||
      number_is_infinite(review->optimum) || !review->moves)
    return;
  Number due =
      (match->rules.objective.maximize ? number_subtract : number_add)(review->optimum, review->loss);
  Number size = regret(due, history->now.total);
  if (number_sign(size))
    document_paragraph(report->document, "Luck was %s you, by %s.",
                       match_prefers(match, PLAYER_LEFT, history->now.total, due) ? "with" : "against",
                       report_number(report, size));
  number_release(size);
  number_release(due);
}

/* ---- A matrix game's mixes ---- */

/* No single choice is a mistake in a matrix game; a mix is, if the opponent can exploit it. */
static bool write_mix(Report *report, const MatchHistory *history, Player player) {
  if (!history_is_human(history, player) || history->entries.count < 2) return true;
  Match *match = history->match;
  Player opponent = player_opponent(player);
  size_t count = matrix_strategies(&match->payoffs, (MatrixSide)player), reply = 0;
  Number *mix = history_mixture(history, player, count), worst = NUMBER_NONE;
  for (size_t i = 0; i < matrix_strategies(&match->payoffs, (MatrixSide)opponent); i++) {
    Number mean = matrix_expected(&match->payoffs, (MatrixSide)opponent, i, mix);
    if (!i || match_prefers(match, opponent, mean, worst))
      number_replace(&worst, number_retain(mean)), reply = i;
    number_release(mean);
  }
  const LegalMoves *legal =
      match_legal_moves(match, opponent == PLAYER_LEFT ? match->start : value_of_int(1), opponent);
  if (legal)
    document_paragraph(
        report->document,
        "If %s knew how often %s chose each strategy, the best reply would be %s, and Left's mean "
        "payoff %s.",
        player_name(opponent), history_human_count(history) > 1 ? player_name(player) : "you",
        report_value(report, legal_decision(legal, reply)), report_number(report, worst));
  number_release(worst);
  number_free_array(mix, count);
  return legal;
}

static bool write_review(Report *report, const MatchHistory *history, const Review *review) {
  if (!number_is_none(review->optimum))
    document_paragraph(report->document, "With best play from the start: %s.",
                       wording_optimum(report, history->match, review->optimum));
  if (history->match->rules.kind == PLAY_MATRIX)
    return write_mix(report, history, PLAYER_LEFT) && write_mix(report, history, PLAYER_RIGHT);
  if (review->judged && !rules_is_infeasible(&history->match->rules, review->optimum))
    write_verdict(report, history, review);
  if (review->mistakes.count) write_mistakes(report, history, review);
  if (review->judged && history->match->hidden)
    document_note(report->document, "Moves are judged by what you knew, against an optimal opponent. One who "
                                    "learnt your habits could also exploit a wrong mix of good moves.");
  write_luck(report, history, review);
  if (review->reason)
    document_note(report->document, "%s: %s.",
                  review->judged == review->moves ? "The optimum is not known"
                  : review->judged                ? "The earlier moves could not be judged"
                                                  : "The moves could not be judged",
                  review->reason);
  return true;
}

bool show_review(Report *report, const MatchHistory *history, double patience) {
  write_result(report, history);
  if (!history->entries.count && !history->now.ending) return true;
  if (match_has_pairs(history->match)) {
    pairs_review(report, history);
    return true;
  }
  Review review;
  bool ok = history_review(history, patience, &review) && write_review(report, history, &review);
  review_free(&review);
  return ok;
}
