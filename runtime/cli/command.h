/* The commands. Each has a row in the table in command.c; the long ones have files of their own. */
#ifndef ORMSC_RUNTIME_CLI_COMMAND_H
#define ORMSC_RUNTIME_CLI_COMMAND_H

#include "runtime/cli/console.h"

typedef struct Command {
  const char *name;
  OrmscStatus (*run)(Console *console);
  const char *operands; /* as help shows them */
  size_t least, most;   /* operands */
  const char *summary;  /* a line */
  const char *details;  /* lines of at most 80 columns */
  const char *example;  /* what follows "ormsc " */
} Command;

/* Ends with a row without a name. */
extern const Command COMMANDS[];

/* NULL if there is none. */
const Command *command_named(const char *name);
/* The error for a word that names no command. The caller frees it. */
UsageError *command_unknown(const char *word);

OrmscStatus command_grade(Console *console);
OrmscStatus command_examples(Console *console);
OrmscStatus command_help(Console *console);
OrmscStatus command_completion(Console *console);
OrmscStatus command_manual(Console *console);

#endif
