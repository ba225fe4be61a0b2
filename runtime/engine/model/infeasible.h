/* Why the position of a task is infeasible. */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_INFEASIBLE_H
#define ORMSC_RUNTIME_ENGINE_MODEL_INFEASIBLE_H

#include "runtime/engine/task.h"

/* In whole sentences. */
bool infeasible_explain(Task *task, Buffer *out);

/* The texts live as long as the machine. */
typedef struct Infeasibility {
  const char *reason;           /* a clause */
  const char *example, *advice; /* whole sentences; the advice may be NULL */
} Infeasibility;

/* For a model with nature. */
bool infeasible_explain_nature(Task *task, Infeasibility *why);

/* Fails with "there is no THING", and the reason. Gives VALUE_NONE. */
Value infeasible_fail(Task *task, const char *thing);

#endif
