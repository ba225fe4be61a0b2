/* --verify for minimax games: they are solved again without `symmetry`, to check it. */
#ifndef ORMSC_RUNTIME_ENGINE_MINIMAX_SYMMETRY_H
#define ORMSC_RUNTIME_ENGINE_MINIMAX_SYMMETRY_H

#include "runtime/engine/session.h"

/* Under --verify, fails at the first position whose `symmetry` changes its value. */
bool minimax_symmetry_verify(Session *session, Span span, Value position);

#endif
