/* --verify for impartial and partizan games: they are then solved without `symmetry`, and it is
   checked here. */
#ifndef ORMSC_RUNTIME_ENGINE_GAME_SYMMETRY_H
#define ORMSC_RUNTIME_ENGINE_GAME_SYMMETRY_H

#include "runtime/engine/session.h"

/* Fails at the first position that play can reach and whose `symmetry` has another value, or another outcome
   where there are no values. */
bool game_symmetry_verify(Session *session, Span span, Value game);

/* For any kind of game: fails unless a position is worth the same as the one that is stored for it. */
bool game_symmetry_agrees(Machine *machine, Value position, Value worth, Value stored, Value stored_worth);

#endif
