/* Whether two positions offer the same play for ever. */
#ifndef ORMSC_RUNTIME_QUERY_EQUIVALENT_H
#define ORMSC_RUNTIME_QUERY_EQUIVALENT_H

#include "runtime/query/session.h"

Value equivalent_answer(Session *session, const Call *call);

#endif
