/* Reads the command line. Flags may stand anywhere, as `--flag value`, `--flag=value` or `-Dn=3`; after `--`
   every word is an operand. */
#ifndef ORMSC_RUNTIME_CLI_ARGUMENTS_H
#define ORMSC_RUNTIME_CLI_ARGUMENTS_H

#include "runtime/cli/command.h"

/* `words` ends with NULL. `*command` is NULL if none is named. Gives NULL, or the first error, which the
   caller frees; the other flags are read all the same, so that --json and --color apply to it. */
UsageError *arguments_read(char *const *words, const Command **command, Options *options);

#endif
