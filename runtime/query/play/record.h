/* A match as it has been played so far: what can be undone, and what is reviewed at the end. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_RECORD_H
#define ORMSC_RUNTIME_QUERY_PLAY_RECORD_H

#include "runtime/query/play/prospects.h"

typedef struct RecordEntry {
  Standing before;
  Turn turn;
} RecordEntry;

typedef struct Record {
  Match *match;
  Standing now;
  ARRAY(RecordEntry) entries;
} Record;

/* It must be closed either way. */
bool record_open(Record *record, Match *match);
void record_close(Record *record);

bool record_move(Record *record, size_t move);
/* Takes back all but the first `count` moves. */
void record_rewind(Record *record, size_t count);

static inline bool record_is_human(const Record *record, Player player) {
  return record->match->agents[player].kind == AGENT_HUMAN;
}

size_t record_human_count(const Record *record);
/* The index of the last move that a human made, or NOT_FOUND. */
size_t record_last_human_move(const Record *record);

typedef struct Mistake {
  const RecordEntry *entry;
  Judgement judgement;
  Value better; /* an optimal decision */
} Mistake;

/* The humans' moves, judged from the last one back, since the last are the easiest. */
typedef struct Review {
  size_t moves, judged;
  ARRAY(Mistake) mistakes; /* the latest first */
  Number loss;             /* of them all, where totals are sums */
  Number optimum;          /* at the start; NUMBER_NONE if it is not known */
  const char *reason;      /* why the solver did not get that far */
} Review;

/* It must be freed either way. `patience` is in seconds. */
bool record_review(const Record *record, double patience, Review *review);
void review_free(Review *review);

#endif
