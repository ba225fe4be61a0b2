/* Questions about matrix games. */
#ifndef ORMSC_RUNTIME_QUERY_MATRICES_H
#define ORMSC_RUNTIME_QUERY_MATRICES_H

#include "runtime/query/session.h"

/* The session has checked that the question can be asked of the first argument. */
Value matrices_answer(Session *session, const Call *call);

#endif
