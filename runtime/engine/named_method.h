/* What --method names, and its refusals. It holds for the whole file, in which there may be several kinds of
   model and game. */
#ifndef ORMSC_RUNTIME_ENGINE_NAMED_METHOD_H
#define ORMSC_RUNTIME_ENGINE_NAMED_METHOD_H

#include "runtime/engine/task.h"

/* The names beside those of runtime/solve/paths/method.h. */
#define NAMED_POLICY_ITERATION "policy-iteration"
#define NAMED_VALUE_ITERATION "value-iteration"
#define NAMED_RETROGRADE "retrograde"

/* NULL if the choice is left to the runtime. */
const char *named_method(const Session *session);
bool named_method_is(const Session *session, const char *name);

/* Fails with "`--method bfs` would not be right for `Tank`: REASON". */
void named_method_refuse(Task *task, const char *reason);

/* For `subjects` with no methods to choose from, such as "matrix games". It fails if one is named, unless
   that can be meant for something else in the program. */
bool named_method_check_none(Session *session, Span span, const char *subjects);

#endif
