#include "runtime/tools/play/play.h"

bool history_open(MatchHistory *history, Match *match) {
  *history = (MatchHistory){.match = match};
  return match_state_start(&history->now, match);
}

void history_close(MatchHistory *history) {
  history_rewind(history, 0);
  match_state_free(&history->now);
  ARRAY_FREE(&history->entries);
}

bool history_move(MatchHistory *history, size_t move) {
  ARRAY_PUSH(&history->entries, {.before = match_state_copy(&history->now)});
  return match_state_step(&history->now, history->match, move, &ARRAY_LAST(&history->entries).transition);
}

void history_rewind(MatchHistory *history, size_t count) {
  while (history->entries.count > count) {
    HistoryEntry entry = ARRAY_POP(&history->entries);
    match_state_free(&history->now);
    history->now = entry.before;
    transition_free(&entry.transition);
  }
}

size_t history_human_count(const MatchHistory *history) {
  return (size_t)history_is_human(history, PLAYER_LEFT) + history_is_human(history, PLAYER_RIGHT);
}

size_t history_last_human_move(const MatchHistory *history) {
  for (size_t i = history->entries.count; i--;)
    if (history_is_human(history, history->entries.items[i].before.mover)) return i;
  return NOT_FOUND;
}

Number *history_mixture(const MatchHistory *history, Player player, size_t count) {
  int64_t rounds = (int64_t)history->entries.count / 2;
  Number *mix = mixture_new(count);
  for (int64_t round = 0; round < rounds; round++) {
    Number *share = &mix[history->entries.items[2 * round + player].transition.move];
    number_replace(share, number_add(*share, number_of_ratio(1, rounds)));
  }
  return mix;
}

/* ---- The review ---- */

static bool review_entry(Match *match, const HistoryEntry *entry, Review *review) {
  MoveJudgement judgement;
  size_t better = 0;
  bool judged = judge_move(match, &entry->before, entry->transition.move, &judgement);
  const LegalMoves *legal = judged && !judgement.optimal ? match_state_moves(&entry->before, match) : NULL;
  if (!legal || !agent_choose(match, &(Agent){AGENT_OPTIMAL, .name = NULL}, &entry->before, &better)) {
    judgement_free(&judgement);
    return judged && judgement.optimal;
  }
  Number loss = regret(judgement.best, judgement.chosen);
  number_replace(&review->loss, number_add(review->loss, loss));
  number_release(loss);
  ARRAY_PUSH(&review->mistakes, {entry, judgement, value_retain(legal_decision(legal, better))});
  return true;
}

bool history_review(const MatchHistory *history, double patience, Review *review) {
  *review = (Review){.loss = NUMBER_ZERO};
  TimeBox box = time_box_start(history->match->machine, patience);
  bool ok = true;
  for (size_t i = history->entries.count; i--;) {
    const HistoryEntry *entry = &history->entries.items[i];
    if (!history_is_human(history, entry->before.mover)) continue;
    ok = ok && review_entry(history->match, entry, review);
    review->moves++;
    review->judged += ok;
  }
  if (ok) review->optimum = optimum_at_start(history->match);
  ok = time_box_finish(&box);
  review->reason = box.reason;
  return ok;
}

void review_free(Review *review) {
  ARRAY_EACH (mistake, &review->mistakes) {
    judgement_free(&mistake->judgement);
    value_release(mistake->better);
  }
  ARRAY_FREE(&review->mistakes);
  number_release(review->loss);
  number_release(review->optimum);
}
