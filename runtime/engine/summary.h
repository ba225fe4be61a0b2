/* The summary of a task that reached a limit: how far it came, where its work went, and what to try. It is
 * judged from counts of work, which a busy machine does not change. */
#ifndef ORMSC_RUNTIME_ENGINE_SUMMARY_H
#define ORMSC_RUNTIME_ENGINE_SUMMARY_H

#include "runtime/engine/task.h"

/* When the task opens. */
void summary_start(Task *task);
/* When it closes for want of budget: sets the machine's error, or adds to that of an inner task. */
void summary_complete_error(Task *task);

#endif
