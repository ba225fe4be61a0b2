/* Lines from standard input. A terminal gets libedit's editing and history. That library is loaded only
   then, since it would slow the start of every command; without it, the terminal's own editing serves. A line
   from a pipe is echoed, so that the output reads as it would on a terminal. */
#ifndef ORMSC_RUNTIME_CLI_PROMPT_H
#define ORMSC_RUNTIME_CLI_PROMPT_H

#include "runtime/cli/console.h"

/* Between these two, the library can ask for lines. */
void prompt_open(Console *console);
void prompt_close(Console *console);

#endif
