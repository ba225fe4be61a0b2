/* Questions about minimax games. */
#ifndef ORMSC_RUNTIME_QUERY_MINIMAX_H
#define ORMSC_RUNTIME_QUERY_MINIMAX_H

#include "runtime/query/session.h"

/* The session has checked that the question can be asked of the first argument. */
Value minimax_answer(Session *session, const Call *call);

#endif
