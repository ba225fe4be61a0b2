/* Nature's part in a step. Chance draws by its probabilities. An adversary knows who is playing, and takes
   the branch that is worst for that agent; a human is taken to play on optimally. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_DRAWS_H
#define ORMSC_RUNTIME_QUERY_PLAY_DRAWS_H

#include "runtime/query/play/standing.h"

/* From a move's outcome to the leaf that happens; NULL on an error. It notes the draws in `turn`, which may
   be NULL. */
const Outcome *draws_follow(Match *match, Scene *scene, const Outcome *outcome, Turn *turn);

#endif
