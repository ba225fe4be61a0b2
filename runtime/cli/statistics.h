/* --stats: the work of each method, the solvers' remarks, and the time and memory of the whole run. */
#ifndef ORMSC_RUNTIME_CLI_STATISTICS_H
#define ORMSC_RUNTIME_CLI_STATISTICS_H

#include "runtime/cli/console.h"
#include "runtime/engine/session.h"

void statistics_show(Console *console, Session *session);

#endif
