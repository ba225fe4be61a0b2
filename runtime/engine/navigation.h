/* The questions that only follow the rules, and optimize nothing. They are the same for models and games. */
#ifndef ORMSC_RUNTIME_ENGINE_NAVIGATION_H
#define ORMSC_RUNTIME_ENGINE_NAVIGATION_H

#include "runtime/engine/session.h"

Value navigation_decisions(Session *session, const Call *call);
Value navigation_after(Session *session, const Call *call);
Value navigation_outcomes(Session *session, const Call *call);
Value navigation_terminal(Session *session, const Call *call);
/* BUILTIN_STATES and BUILTIN_STATE_COUNT. */
Value navigation_states(Session *session, const Call *call);

#endif
