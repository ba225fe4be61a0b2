/* The questions `plan`, `plans` and `ways`, about the position of a task. */
#ifndef ORMSC_RUNTIME_QUERY_MODEL_PLANS_H
#define ORMSC_RUNTIME_QUERY_MODEL_PLANS_H

#include "runtime/query/task.h"

/* Whether `plan` has an answer. */
bool plans_exist(Task *task, bool *exist);

Value plans_one(Task *task);
Value plans_all(Task *task);
Value plans_count(Task *task);

#endif
