/* --verify: solves a position without its `bound` and `symmetry`, and checks both against the true values. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_VERIFY_H
#define ORMSC_RUNTIME_ENGINE_MODEL_VERIFY_H

#include "runtime/engine/session.h"

typedef enum Verified {
  VERIFIED_FAILED,
  VERIFIED_NOTHING,    /* it was not asked for, or there is nothing to check */
  VERIFIED_NEARBY,     /* it is out of reach without them: only that no plan near the start beats the bound */
  VERIFIED_ANSWER,     /* there are too many states: only the value and those of one optimal plan */
  VERIFIED_EVERYWHERE, /* in every state that can be reached */
} Verified;

/* A failure shows the first state, nearest the start, where either is wrong. Each position is
   checked once. */
Verified verify_position(Session *session, Span span, Value position);

#endif
