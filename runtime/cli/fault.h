/* What happens when ormsc itself goes wrong: after a broken invariant or a fatal signal it says so, and ends
   with ORMSC_FAULT. The heap may be damaged by then, so the message is written without it. */
#ifndef ORMSC_RUNTIME_CLI_FAULT_H
#define ORMSC_RUNTIME_CLI_FAULT_H

#include "runtime/cli/console.h"

/* Call it in the thread that works, whose stack may overflow. The console, if any, is read when a fault
   comes. A signal that already has a handler, such as a sanitizer's, keeps it. */
void fault_watch(const Console *console);

#endif
