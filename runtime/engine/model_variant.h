/* Exact values of a model that has been changed a little, for tools that need more than its optimum. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_VARIANT_H
#define ORMSC_RUNTIME_ENGINE_MODEL_VARIANT_H

#include "runtime/engine/session.h"

/* The changes, as bits. */
enum {
  VARIANT_RANDOM = 1,      /* chance makes every decision, each equally likely */
  VARIANT_FAR_SIGHTED = 2, /* the total is the sum under variant_far_discount() */
  VARIANT_HURRIED = 4,     /* only the steps count, and the dead ends */
};

/* So near to 1 that the long-run average counts first, and then the way there. */
Number variant_far_discount(void);

/* Of one position, in the model's own sign. `policy` may be NULL. NUMBER_NONE on an error. */
Number variant_value(Session *session, Span span, Value position, const IrPolicy *policy, unsigned changes);
/* The ordinal of the move that is sure to end play soonest, whatever the amounts; NOT_FOUND if none is sure
 * to. */
bool variant_quickest_move(Session *session, Span span, Value position, size_t *move);

#endif
