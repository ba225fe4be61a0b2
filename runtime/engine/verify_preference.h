/* Checks a model's `prefer` lines against the true values of its states. */
#ifndef ORMSC_RUNTIME_ENGINE_VERIFY_PREFERENCE_H
#define ORMSC_RUNTIME_ENGINE_VERIFY_PREFERENCE_H

#include "runtime/engine/task.h"

/* Fails if one of the states is preferred to another, and is worth less. The task's space has no aids. */
bool verify_preference(Task *task, Method method, const Word *states, size_t count);

#endif
