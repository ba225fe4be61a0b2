/* Watches over a workspace while it works: its memory, its progress, and Ctrl-C.

   A solver usually notices a limit in its budget and fails in the ordinary way. One large allocation can pass
   the limit at a stroke, though, and any can fail; then the guard gives the same summary, and ends the
   process with STATUS_LIMIT. */
#ifndef ORMSC_RUNTIME_CLI_WATCH_H
#define ORMSC_RUNTIME_CLI_WATCH_H

#include "runtime/cli/workspace.h"

/* Until a workspace is watched, and afterwards, a failed allocation gets one plain line and STATUS_LIMIT. */
void watch_without_workspace(void);
void watch_start(Workspace *workspace);
void watch_stop(Workspace *workspace);
/* The one that watch_start() sets. */
MemoryGuard watch_guard(Workspace *workspace);

/* From now on Ctrl-C only sets budget_interrupted. A second one, while that is set, ends the process. */
void watch_interrupts(void);

#endif
