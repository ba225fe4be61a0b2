/* `ormsc fmt`. */
#include <string.h>

#include "runtime/cli/command.h"

typedef struct FormatCommand {
  Console *console;
  OrmscStatus (*show)(void *console, const OrmscOutput *output); /* the console's own listener */
  const char *path;
} FormatCommand;

static OrmscStatus report_untidy(Console *console, const char *path) {
  Buffer line = {0};
  buffer_format(&line, "%s: not formatted\n", strcmp(path, "-") == 0 ? "<stdin>" : path);
  OrmscStatus status = console_write_buffer(console, &line);
  return status ? status : ORMSC_FAILED;
}

static OrmscStatus take_output(void *user, const OrmscOutput *output) {
  const FormatCommand *command = user;
  Console *console = command->console;
  if (output->role != ORMSC_IS_RESULT) return command->show(console, output);
  bool is_tidy = strcmp(output->kind, "unchanged") == 0, is_piped = strcmp(command->path, "-") == 0;
  if (console->options.only_checks) return is_tidy ? ORMSC_DONE : report_untidy(console, command->path);
  if (is_tidy && !is_piped) return ORMSC_DONE;
  console->options.output = is_piped ? NULL : command->path;
  return command->show(console, output);
}

OrmscStatus command_format(Console *console) {
  OrmscOptions *options = &console->options.library;
  FormatCommand command = {console, .show = options->listen};
  options->listen = take_output;
  options->user = &command;
  OrmscStatus worst = ORMSC_DONE;
  for (size_t i = 0; i < console->options.operands.count && worst <= ORMSC_ERROR; i++) {
    command.path = console->options.operands.items[i];
    OrmscStatus status = ormsc_format(console->ormsc, command.path, NULL);
    if (status > worst) worst = status;
  }
  options->listen = command.show;
  options->user = console;
  return worst;
}
