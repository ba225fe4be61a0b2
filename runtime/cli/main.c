#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "runtime/cli/command.h"
#include "runtime/cli/watch.h"

static OrmscStatus dispatch(Console *console, const Command *command) {
  if (console->options.version) return console_write(console, "ormsc " ORMSC_VERSION "\n");
  if (console->options.help) return help_show(console, command);
  if (command) return command->run(console);
  help_show(console, NULL);
  return ORMSC_ERROR;
}

static int run_command_line(void *words, size_t stack_bytes) {
  (void)stack_bytes;
  Console console = {0};
  fault_watch(&console);
  watch_memory();
  const Command *command;
  UsageError *error = arguments_read(words, &command, &console.options);
  console_open(&console);
  watch_interrupts(console.ormsc);
  OrmscStatus status = error ? console_refuse(&console, error) : dispatch(&console, command);
  watch_interrupts(NULL);
  console_close(&console);
  fault_watch(NULL);
  return (int)status;
}

int main(int count, char **words) {
  watch_writes();
#ifdef M_ARENA_MAX
  /* A thread's own arena would grow by many small steps, and reserve much address space. */
  mallopt(M_ARENA_MAX, 1);
#endif
  /* The library's calls then stay in this one thread, which has a stack for the report of a fault. */
  return ORMSC_DEFAULT_HOST.with_stack(ORMSC_DEFAULT_HOST.context, run_command_line, words + (count > 0));
}
