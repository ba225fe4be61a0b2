/* --help, and the words that it shares with the man page. */
#ifndef ORMSC_RUNTIME_CLI_HELP_H
#define ORMSC_RUNTIME_CLI_HELP_H

#include "runtime/cli/command.h"

#define HELP_TAGLINE "exact solutions of sequential-decision models, combinatorial games and matrix games"

/* For one command, or with NULL for the whole program. */
OrmscStatus help_show(Console *console, const Command *command);

/* "-D, --define NAME=EXPR". */
void help_write_synopsis(Buffer *out, const Option *option);
/* Its help, its choices and its default. */
void help_write_description(Buffer *out, const Option *option);

#endif
