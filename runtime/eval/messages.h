/* The machine's errors and warnings. A function that fails leaves its message in `machine->error` and gives
   VALUE_NONE, false or NULL; callers release what they hold, may add notes, and fail in turn. */
#ifndef ORMSC_RUNTIME_EVAL_MESSAGES_H
#define ORMSC_RUNTIME_EVAL_MESSAGES_H

#include "lang/diagnostic.h"
#include "runtime/eval/call.h"
#include "support/arena.h"

typedef struct MachineMessages {
  bool error_names_call; /* the error already has its note "in the call f(3)" */
  size_t notes_on_limit; /* how many notes machine_fail_budget() gave the error */
  const char *reason;    /* why the latest `equivalent` was false, for an `assert` to show; or NULL */
  Diagnostics warnings;  /* for the command to show and free */
  ARRAY(Span) warned;
  Arena texts;
} MachineMessages;

/* Sets the error and gives VALUE_NONE. An earlier error stays, and then this one is dropped. */
Value machine_fail(Machine *machine, Span span, const char *format, ...) PRINTF_LIKE(3);
/* Adds a "help:" line to the error and gives VALUE_NONE. */
Value machine_help(Machine *machine, const char *format, ...) PRINTF_LIKE(2);
/* The caller frees it. */
Diagnostic *machine_take_error(Machine *machine);
/* Forgets the error, if there is one. */
void machine_drop_error(Machine *machine);
/* A new warning, to add notes to; NULL if this place has had one already, or the machine is speculating. */
Diagnostic *machine_warn(Machine *machine, Span span, const char *format, ...) PRINTF_LIKE(3);

/* Whether a note on where the error happened would help: not at a limit, nor after many such notes. */
bool machine_wants_context(const Machine *machine);

/* Frees the buffer, and gives a copy of its text that lives as long as the machine. */
const char *machine_keep(Machine *machine, Buffer *text);
/* A value, shortened, for a message. The text lives as long as the machine. */
const char *machine_show(Machine *machine, Value value);
/* The same with its kind: "the list [1, 2]", "the number 3". */
const char *machine_describe(Machine *machine, Value value);
/* The source text, on one line and shortened. */
const char *machine_quote(Machine *machine, Span span);

#endif
