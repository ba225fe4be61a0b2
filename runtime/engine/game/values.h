/* The values of impartial and partizan positions. A sum is valued part by part, so it costs the sum of its
   parts' work. */
#ifndef ORMSC_RUNTIME_ENGINE_GAME_VALUES_H
#define ORMSC_RUNTIME_ENGINE_GAME_VALUES_H

#include "runtime/engine/session.h"
#include "runtime/eval/games.h"

/* NULL on an error, as for misère play or a cycle. */
const Game *game_values_get(Session *session, Span span, Value game);

/* Under `--method retrograde`, who wins is found without values. */
bool game_values_are_off(const Session *session);

/* Like game_values_get(), but `value` is NULL, and that is no error, where play is misère or has a cycle, or
   values are off. */
bool game_values_try(Session *session, Span span, Value game, const Game **value);

/* For a part whose value was never sought: warns if it has a cycle because a move changes nothing. */
bool game_values_look_at_cycle(Session *session, Span span, Value part);
/* Of a part without a value: fails if its sums can grow without end, so that they could never be
   played out. */
bool game_values_rule_out_growth(Session *session, Span span, Value part);

/* Adds each position that the parts can reach, nearest first. Splits and signs are taken apart. */
bool game_values_positions(Session *session, Span span, Value game, Values *positions);

#endif
