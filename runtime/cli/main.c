#include <signal.h>

#include "runtime/cli/arguments.h"
#include "runtime/cli/fault.h"
#include "runtime/cli/help.h"
#include "runtime/cli/version.h"
#include "runtime/cli/watch.h"
#include "runtime/host/stack.h"

static Status show_version(Console *console) {
  Buffer text = {0};
  buffer_add(&text, "ormsc " ORMSC_VERSION "\n");
  return console_write(console, &text);
}

static Status dispatch(Invocation *invocation, const Command *command) {
  if (invocation->options.version) return show_version(&invocation->console);
  if (invocation->options.help) return help_show(&invocation->console, command);
  if (command) return command->run(invocation);
  help_show(&invocation->console, NULL);
  return STATUS_ERROR;
}

static int run_command_line(void *words, size_t stack_bytes) {
  Invocation invocation = {.stack_bytes = stack_bytes};
  fault_watch(&invocation.console);
  watch_without_workspace();
  const Command *command;
  Diagnostic *error = arguments_read(words, &command, &invocation.options);
  invocation.console = console_open(&invocation.options);
  Status status = error ? console_fail(&invocation.console, error) : dispatch(&invocation, command);
  options_free(&invocation.options);
  fault_watch(NULL);
  return (int)status;
}

int main(int count, char **words) {
  /* A closed pipe or an overlong file is then a failed write, after which the command cleans up. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  number_use_guarded_memory();
  return stack_run(run_command_line, words + (count > 0));
}
