/* Ends the process when work goes on past the time limit or Ctrl-C without looking at its budget, as one
   call of GMP can for many seconds. The work is not disturbed: a thread of its own writes the message, from
   what never changes, between two whole pieces of output. */
#ifndef ORMSC_RUNTIME_CLI_WATCHDOG_H
#define ORMSC_RUNTIME_CLI_WATCHDOG_H

#include "runtime/cli/workspace.h"

/* Without a thread to spare, the budget alone keeps the limits. */
void watchdog_start(Workspace *workspace);
void watchdog_stop(Workspace *workspace);

#endif
