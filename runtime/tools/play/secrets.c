/* What a human is told in a game with secrets. All of it depends only on that player's situation: so the
 * opponent's moves, chance's draws and the rewards so far are told only by what is said on all ways there. */
#include "runtime/report/hidden/wording.h"
#include "runtime/tools/play/play.h"

bool history_keeps_secrets(const MatchHistory *history) {
  const HiddenGame *game = history->match->hidden;
  for (Player player = PLAYER_LEFT; game && player <= PLAYER_RIGHT; player++)
    if (history_is_human(history, player) && game->model->sees[player].value.expr) return true;
  return false;
}

static void write_sight(Report *report, const MatchHistory *history, Player player, Value seen, Value view) {
  const char *name = mover_name(history, player);
  if (!value_is_none(view)) document_picture(report->document, view, report->style);
  document_paragraph(report->document, "%s see%s %s.", name, strcmp(name, "You") ? "s" : "",
                     sight_in_words(report, history->match->hidden->model, player, seen));
}

static bool show_end(Report *report, const MatchHistory *history, Player player) {
  if (!history_is_human(history, player)) return true;
  EndSights ends;
  bool found = end_sights_find(history->match->hidden, player, &ends);
  const EndSight *end = found ? &ends.sights.items[ends.of_node[history->now.node]] : NULL;
  if (end) report_tell(report, news_in_words(report, end->said));
  if (end && !value_is_none(end->seen)) write_sight(report, history, player, end->seen, end->view);
  end_sights_free(&ends);
  return found;
}

bool show_sight(Report *report, const MatchHistory *history) {
  const HiddenGame *game = history->match->hidden;
  const MatchState *now = &history->now;
  if (now->ending) return show_end(report, history, PLAYER_LEFT) && show_end(report, history, PLAYER_RIGHT);
  if (!history_is_human(history, now->mover)) return true;
  GameNews news = {.game = game};
  Value view, said = news_of_situation(&news, now->node);
  news_free(&news);
  if (value_is_none(said)) return false;
  report_tell(report, news_in_words(report, said));
  value_release(said);
  if (!situation_view(game, now->node, &view)) return false;
  write_sight(report, history, now->mover, hidden_situation(game, now->node)->seen, view);
  value_release(view);
  return true;
}

void hint_at_situation(Report *report, const MatchHistory *history) {
  MoveJudgement judgement;
  if (!secrets_judge(history->match, &history->now, 0, &judgement)) return;
  document_paragraph(report->document, "Hint: %s.",
                     mix_in_words(report, history->match->hidden, history->now.node));
  if (!number_is_none(judgement.best))
    document_note(report->document, "From what you know, with best play: %s on average.",
                  wording_optimum(report, history->match, judgement.best));
  judgement_free(&judgement);
}
