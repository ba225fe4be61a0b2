/* Questions about impartial and partizan games, their sums, and game values. */
#ifndef ORMSC_RUNTIME_ENGINE_GAMES_H
#define ORMSC_RUNTIME_ENGINE_GAMES_H

#include "runtime/engine/session.h"

/* The session has checked that the question can be asked of the first argument. */
Value games_answer(Session *session, const Call *call);

/* What comes before any answer about `game`: checking --method, and under --verify its `symmetry`. */
bool games_obey_settings(Session *session, Span span, Value game);

#endif
