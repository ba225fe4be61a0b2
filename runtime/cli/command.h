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
OrmscStatus command_seal(Console *console);
OrmscStatus command_handout(Console *console);
OrmscStatus command_format(Console *console);
OrmscStatus command_lsp(Console *console);
OrmscStatus command_examples(Console *console);
OrmscStatus command_help(Console *console);
OrmscStatus command_completion(Console *console);
OrmscStatus command_manual(Console *console);

/* In live_page.c. The page that `make` publishes gets the solver, and the files that it needs. */
OrmscStatus live_page_make(Console *console, OrmscStatus (*make)(Console *console));

/* ---- arguments.c ---- */

/* Reads the command line. Flags may stand anywhere, as `--flag value`, `--flag=value` or `-Dn=3`; after `--`
   every word is an operand.

   `words` ends with NULL. `*command` is NULL if none is named. Gives NULL, or the first error, which the
   caller frees; the other flags are read all the same, so that --json and --color apply to it. */
UsageError *arguments_read(char *const *words, const Command **command, Options *options);

/* ---- companion.c ---- */

/* Where the environment's `variable` says; or else, seen from this program, `built` in the build's folder or
   the file of that name that `make install` has put in place. `path` stays empty if there is none. */
void companion_find(const OrmscFiles *files, const char *variable, const char *built, Buffer *path);
/* Of the path's folder, with its last slash. */
size_t folder_length(const char *path);

/* ---- help.c: --help, and the words that it shares with the man page ---- */

#define HELP_TAGLINE "exact solutions of sequential-decision models, combinatorial games and matrix games"

/* For one command, or with NULL for the whole program. */
OrmscStatus help_show(Console *console, const Command *command);

/* "-D, --define NAME=EXPR". */
void help_write_synopsis(Buffer *out, const Option *option);
/* Its help, its choices and its default. */
void help_write_description(Buffer *out, const Option *option);

#endif
