/* Where a match stands, and the step from one standing to the next. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_STANDING_H
#define ORMSC_RUNTIME_QUERY_PLAY_STANDING_H

#include "runtime/query/play/match.h"

typedef enum Ending {
  ENDING_NOT_YET,
  ENDING_FINISHED,
  ENDING_DEAD_END, /* of a model: no decision is left, or the total has become infinitely bad */
} Ending;

/* A part of a model's sum, and the steps that led to it, by which it is discounted. */
typedef struct WaitingPart {
  Value position;
  uint64_t depth;
} WaitingPart;

/* It owns its values. */
typedef struct Standing {
  Value position; /* after the end, the last one: 0 after `finish` */
  Player mover;
  uint64_t depth, steps;
  ARRAY(WaitingPart) waiting; /* the next one is last */
  Number total;
  double rounded_total; /* instead, if the match rounds off */
  Ending ending;
  bool passed_horizon;
} Standing;

/* What happened in a step. It owns its values. */
typedef struct Turn {
  size_t move;
  Value decision, result;
  Number amount;
  Number probability; /* of all that chance drew */
  bool by_adversary;  /* it had a choice */
} Turn;

/* The standing must be freed either way. */
bool standing_start(Standing *standing, Match *match);
Standing standing_copy(const Standing *standing);
void standing_free(Standing *standing);

static inline Scene *standing_scene(const Standing *standing, Match *match) {
  return match_scene(match, standing->position, standing->mover);
}

/* Makes the move and lets nature draw. `turn` may be NULL; if not, it must be freed either way. */
bool standing_step(Standing *standing, Match *match, size_t move, Turn *turn);
void turn_free(Turn *turn);

#endif
