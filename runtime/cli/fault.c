/* What happens when ormsc itself goes wrong: after a broken invariant or a fatal signal it says so, and ends
   with ORMSC_FAULT. The heap may be damaged by then, so the message is written without it. */
#include "runtime/cli/console.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/invariant.h"

enum { LONGEST_CAUSE = 500, LONGEST_REPORT = 2 * LONGEST_CAUSE + 500, HANDLER_STACK_BYTES = 1 << 17 };

#define NOT_TO_BLAME "your model is not to blame"
#define IN_VERSION "in ormsc " ORMSC_VERSION ", "

static const struct {
  int number;
  const char *cause;
} FATAL_SIGNALS[] = {{SIGSEGV, "memory was misused or the stack overflowed (SIGSEGV)"},
                     {SIGBUS, "memory was misused (SIGBUS)"},
                     {SIGFPE, "an arithmetic instruction failed (SIGFPE)"},
                     {SIGILL, "an instruction was illegal (SIGILL)"},
                     {SIGABRT, "a library gave up (SIGABRT)"}};

_Static_assert(ORMSC_JSON_FORMAT == 1, "the report below names the format");

static const Console *watched;

/* In one write, so that no line is left half written. */
static void write_report(int file, const char *before, const char *cause, const char *after) {
  char text[LONGEST_REPORT], *end = stpcpy(text, before);
  for (; *cause; cause++) {
    if (file == STDOUT_FILENO && (*cause == '"' || *cause == '\\')) *end++ = '\\';
    *end++ = *cause;
  }
  end = stpcpy(end, after);
  if (write(file, text, (size_t)(end - text)) < 0) return; /* there is nowhere left to say so */
}

static _Noreturn void end_with_fault(const char *cause) {
  if (watched && watched->progress_is_up) write_report(STDERR_FILENO, CONSOLE_CLEAR_LINE, "", "");
  write_report(STDERR_FILENO, "error: " ORMSC_FAULT_MESSAGE "\n  " NOT_TO_BLAME "\n  " IN_VERSION, cause,
               "\n  help: " ORMSC_FAULT_HELP "\n");
  if (watched && watched->options.library.json)
    write_report(STDOUT_FILENO,
                 "{\"format\": 1, \"kind\": \"error\", \"error\": \"" ORMSC_FAULT_MESSAGE
                 "\", \"notes\": [{\"kind\": \"context\", \"text\": \"" NOT_TO_BLAME
                 "\"}, {\"kind\": \"context\", \"text\": \"" IN_VERSION,
                 cause, "\"}, {\"kind\": \"help\", \"text\": \"" ORMSC_FAULT_HELP "\"}]}\n");
  _exit(ORMSC_FAULT);
}

static void on_broken_invariant(const char *claim, const char *file, int line) {
  char cause[LONGEST_CAUSE];
  snprintf(cause, sizeof cause, "a check failed at %s:%d: %s", file, line, claim);
  end_with_fault(cause);
}

static void on_fatal_signal(int number) {
  for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
    if (FATAL_SIGNALS[i].number == number) end_with_fault(FATAL_SIGNALS[i].cause);
}

void fault_watch(const Console *console) {
  static char handler_stack[HANDLER_STACK_BYTES];
  watched = console;
  invariant_set_handler(on_broken_invariant);
  stack_t stack;
  if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK}, before;
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
    if (sigaction(FATAL_SIGNALS[i].number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
      sigaction(FATAL_SIGNALS[i].number, &action, NULL);
}
