/* The commands. Each has a row in the table in command.c and a file of its own. */
#ifndef ORMSC_RUNTIME_CLI_COMMAND_H
#define ORMSC_RUNTIME_CLI_COMMAND_H

#include "runtime/cli/console.h"

/* What a command is given. */
typedef struct Invocation {
  Options options;
  Console console;
  size_t stack_bytes; /* see runtime/host/stack.h */
} Invocation;

typedef struct Command {
  const char *name;
  Status (*run)(Invocation *invocation);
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
Diagnostic *command_unknown(const char *word);

Status command_run(Invocation *invocation);
Status command_check(Invocation *invocation);
Status command_play(Invocation *invocation);
Status command_simulate(Invocation *invocation);
Status command_grade(Invocation *invocation);
Status command_graph(Invocation *invocation);
Status command_page(Invocation *invocation);
Status command_examples(Invocation *invocation);
Status command_help(Invocation *invocation);
Status command_completion(Invocation *invocation);
Status command_manual(Invocation *invocation);

#endif
