/* What a message says about a solver's run that went wrong. task.h declares the rest of this file's work. */
#ifndef ORMSC_RUNTIME_ENGINE_FAILURE_H
#define ORMSC_RUNTIME_ENGINE_FAILURE_H

#include "runtime/engine/task.h"

/* Adds the way to the culprit, or the summary of a limit, to the machine's error. */
void failure_complete(Task *task);

#endif
