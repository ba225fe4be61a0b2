/* Questions about a model's positions, and sums of them. The parts of a sum do not affect each other, so each
   is solved in its own space. */
#ifndef ORMSC_RUNTIME_ENGINE_MODELS_H
#define ORMSC_RUNTIME_ENGINE_MODELS_H

#include "runtime/engine/model/verify.h"
#include "runtime/solve/paths/plan.h"

/* The session has checked that the question can be asked of the first argument. */
Value models_answer(Session *session, const Call *call);

/* Whether a position is solved by the methods for models with nature. */
bool models_have_nature(Session *session, Span span, Value position);

/* The answer to `plan`. It leaves the ordinals of the moves in `plan`, which the caller frees. */
Value models_plan(Session *session, Span span, Value position, Plan *plan);

/* How a position without nature was solved. */
typedef struct ModelAccount {
  const char *method;
  uint64_t states;
  bool feasible, rests_on_bound, rests_on_symmetry;
  Verified verified;
} ModelAccount;

/* If the position is infeasible, `reason` gets some sentences that say why. */
bool models_account(Session *session, Span span, Value position, ModelAccount *account, Buffer *reason);

#endif
