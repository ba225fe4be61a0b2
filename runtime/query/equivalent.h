/* Whether two positions offer the same play for ever: whether they are bisimilar.

   equivalent/atlas.h explores what both can reach, level by level. equivalent/classes.h sorts those positions
   into classes that cannot be told apart, one decision deeper in each round. If a round parts the two starts,
   equivalent/difference.h reads the shortest counter-example back from the rounds. */
#ifndef ORMSC_RUNTIME_QUERY_EQUIVALENT_H
#define ORMSC_RUNTIME_QUERY_EQUIVALENT_H

#include "runtime/query/session.h"

/* When it gives false, the counter-example is in the machine's `reason`. */
Value equivalent_answer(Session *session, const Call *call);

#endif
