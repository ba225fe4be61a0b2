/* Whether two positions offer the same play for ever: whether they are bisimilar.

   What both can reach is explored level by level, and sorted into blocks of positions that cannot be told
   apart, one decision deeper in each round. If a round separates the two starts, the shortest counter-example
   is read back from the rounds. See equivalent/bisimulation.h. */
#ifndef ORMSC_RUNTIME_ENGINE_EQUIVALENT_H
#define ORMSC_RUNTIME_ENGINE_EQUIVALENT_H

#include "runtime/engine/session.h"

/* When it gives false, the counter-example is in the machine's `reason`. */
Value equivalent_answer(Session *session, const Call *call);

#endif
