#include "runtime/cli/command.h"

#include <string.h>

#include "support/spelling.h"

const Command COMMANDS[] = {
    {"run", command_run, "FILE", 1, 1, "answer a file's queries",
     "Runs the file's solve, print, table and assert lines from top to bottom. A file\n"
     "without any solves its last model. A .csv, .tsv or .nfg file is solved as a\n"
     "matrix game, which -e knows as `game`. The file - is standard input.",
     "run hanoi.orms -D n=4"},
    {"check", command_check, "FILE...", 1, SIZE_MAX, "find mistakes without solving",
     "Reports every mistake that can be found without solving, not only the first.", "check hanoi.orms"},
    {"examples", command_examples, "[NAME]", 0, 1, "list the built-in examples, or print one",
     "Without a name, lists the examples. With one, prints that example's source.",
     "examples hanoi > hanoi.orms"},
    {"help", command_help, "[COMMAND]", 0, 1, "show how to use a command",
     "Without a name, lists the commands. With one, shows its flags.", "help run"},
    {"completion", command_completion, "bash|zsh", 1, 1, "print a script for completion in a shell",
     "Prints the script with which the shell completes commands, flags and files.",
     "completion bash >> ~/.bashrc"},
    {"manual", command_manual, "", 0, 0, "print the man page", "Prints the man page's source.",
     "manual | man -l -"},
    {0},
};

const Command *command_named(const char *name) {
  for (const Command *command = COMMANDS; command->name; command++)
    if (strcmp(command->name, name) == 0) return command;
  return NULL;
}

Diagnostic *command_unknown(const char *word) {
  Spelling spelling = {.word = word};
  for (const Command *command = COMMANDS; command->name; command++) spelling_offer(&spelling, command->name);
  Diagnostic *error = diagnostic_new(SEVERITY_ERROR, (Span){0}, "there is no command `%s`", word);
  if (strpbrk(word, "./") || strcmp(word, "-") == 0)
    diagnostic_help(error, "to run this file, write `ormsc run %s`", word);
  else if (spelling.best || strcmp(word, "solve") == 0)
    diagnostic_help(error, "did you mean `%s`?", spelling.best ? spelling.best : "run");
  else
    diagnostic_help(error, "`ormsc --help` lists the commands");
  return error;
}
