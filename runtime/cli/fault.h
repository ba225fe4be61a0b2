/* What happens when ormsc itself goes wrong: after a broken invariant or a fatal signal it says so, and ends
   with STATUS_FAULT. The heap may be damaged by then, so the message is written without it. */
#ifndef ORMSC_RUNTIME_CLI_FAULT_H
#define ORMSC_RUNTIME_CLI_FAULT_H

#include "runtime/cli/console.h"

#define FAULT_MESSAGE "this is a fault of ormsc"
#define FAULT_HELP                                                                                           \
  "please report it to those who maintain ormsc, with this message, your command and your files"

/* Call it in the thread that works, whose stack may overflow. The console, if any, is read when a fault
   comes. A signal that already has a handler, such as a sanitizer's, keeps it. */
void fault_watch(const Console *console);

#endif
