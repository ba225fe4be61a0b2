/* The machine runs one program. Each of its four parts has a header of its own. */
#ifndef ORMSC_RUNTIME_EVAL_MACHINE_H
#define ORMSC_RUNTIME_EVAL_MACHINE_H

#include "runtime/eval/cache.h"
#include "runtime/eval/limits.h"
#include "runtime/host/stack.h"
#include "support/words.h"

struct Machine {
  const IrProgram *program;
  Budget *budget;
  struct GameStore *games;
  Diagnostic *error; /* NULL unless something has failed: see messages.h */

  /* The evaluator's working storage. */
  Values scratch; /* a stack for the elements of collections being built */
  struct Changes *spare_changes;
  const struct PendingVariable *pending; /* the innermost constant or `let` that is being computed */

  MachineMessages messages;
  MachineCache cache;
  MachineLimits limits;
  MachineQuestions questions;
};

/* `stack_bytes` is how much stack the caller has left. */
Machine *machine_new(const IrProgram *program, Budget *budget, size_t stack_bytes);
void machine_free(Machine *machine);
/* For a caller that goes on from another stack. */
void machine_set_stack(Machine *machine, size_t stack_bytes);

/* False, with the error set, when the budget has run out. */
static inline bool machine_spend(Machine *machine, Span span, uint64_t work) {
  return budget_deduct(machine->budget, work) || machine_poll(machine, span);
}

/* What a message calls a setting. */
static inline const char *machine_word(const Machine *machine, OrmscWord word) {
  return word_for(machine->budget->host, word);
}

static inline bool machine_stack_is_low(const Machine *machine) {
  return (uintptr_t)__builtin_frame_address(0) < machine->limits.stack_floor;
}

#endif
