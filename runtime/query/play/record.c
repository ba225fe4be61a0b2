#include "runtime/query/play/record.h"

#include "runtime/query/play/agents.h"
#include "runtime/query/play/attempt.h"

bool record_open(Record *record, Match *match) {
  *record = (Record){.match = match};
  return standing_start(&record->now, match);
}

void record_close(Record *record) {
  record_rewind(record, 0);
  standing_free(&record->now);
  ARRAY_FREE(&record->entries);
}

bool record_move(Record *record, size_t move) {
  ARRAY_PUSH(&record->entries, {.before = standing_copy(&record->now)});
  return standing_step(&record->now, record->match, move, &ARRAY_LAST(&record->entries).turn);
}

void record_rewind(Record *record, size_t count) {
  while (record->entries.count > count) {
    RecordEntry entry = ARRAY_POP(&record->entries);
    standing_free(&record->now);
    record->now = entry.before;
    turn_free(&entry.turn);
  }
}

size_t record_human_count(const Record *record) {
  return (size_t)record_is_human(record, PLAYER_LEFT) + record_is_human(record, PLAYER_RIGHT);
}

size_t record_last_human_move(const Record *record) {
  for (size_t i = record->entries.count; i--;)
    if (record_is_human(record, record->entries.items[i].before.mover)) return i;
  return NOT_FOUND;
}

/* ---- The review ---- */

static Value better_decision(Match *match, const Standing *standing) {
  size_t move;
  const Scene *scene = standing_scene(standing, match);
  bool found = scene && agent_choose(match, &(Agent){AGENT_OPTIMAL, .name = NULL}, standing, &move);
  return found ? value_retain(scene_decision(scene, move)) : VALUE_NONE;
}

static bool review_entry(Match *match, const RecordEntry *entry, Review *review) {
  Mistake mistake = {.entry = entry};
  bool judged = prospect_judge(match, &entry->before, entry->turn.move, &mistake.judgement);
  if (judged && !mistake.judgement.optimal) {
    mistake.better = better_decision(match, &entry->before);
    judged = !value_is_none(mistake.better);
  }
  if (!judged || mistake.judgement.optimal) {
    judgement_free(&mistake.judgement);
    return judged;
  }
  Number loss = judgement_loss(&mistake.judgement);
  number_replace(&review->loss, number_add(review->loss, loss));
  number_release(loss);
  ARRAY_PUSH(&review->mistakes, mistake);
  return true;
}

bool record_review(const Record *record, double patience, Review *review) {
  *review = (Review){.loss = NUMBER_ZERO};
  Attempt attempt = attempt_start(record->match->machine, patience);
  bool ok = true;
  for (size_t i = record->entries.count; i--;) {
    const RecordEntry *entry = &record->entries.items[i];
    if (!record_is_human(record, entry->before.mover)) continue;
    ok = ok && review_entry(record->match, entry, review);
    review->moves++;
    review->judged += ok;
  }
  if (ok) review->optimum = prospect_at_start(record->match);
  ok = attempt_finish(&attempt);
  review->reason = attempt.reason;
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
