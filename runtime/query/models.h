/* Questions about a model's positions, and sums of them. */
#ifndef ORMSC_RUNTIME_QUERY_MODELS_H
#define ORMSC_RUNTIME_QUERY_MODELS_H

#include "runtime/query/session.h"

/* The session has checked that the question can be asked of the first argument. */
Value models_answer(Session *session, const Call *call);

#endif
