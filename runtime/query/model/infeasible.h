/* Why the position of a task is infeasible. */
#ifndef ORMSC_RUNTIME_QUERY_MODEL_INFEASIBLE_H
#define ORMSC_RUNTIME_QUERY_MODEL_INFEASIBLE_H

#include "runtime/query/task.h"

/* In whole sentences. */
bool infeasible_explain(Task *task, Buffer *out);

/* Fails with "there is no THING", and the reason. Gives VALUE_NONE. */
Value infeasible_fail(Task *task, const char *thing);

#endif
