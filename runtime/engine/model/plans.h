/* The questions `plan`, `plans` and `ways`, about the position of a task. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_PLANS_H
#define ORMSC_RUNTIME_ENGINE_MODEL_PLANS_H

#include "runtime/engine/task.h"
#include "runtime/solve/paths/plan.h"

/* Whether `plan` has an answer. */
bool plans_exist(Task *task, bool *exist);

/* Gives the decisions, and leaves their ordinals in `plan`, which the caller frees. */
Value plans_one(Task *task, Plan *plan);
Value plans_all(Task *task);
Value plans_count(Task *task);

#endif
