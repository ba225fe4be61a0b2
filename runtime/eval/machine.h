/* The machine runs one program: it holds the constants, the memoised calls and the instances of models.

   Errors are returned. A function that fails leaves its message in `error` and gives VALUE_NONE, false or
   NULL; callers release what they hold, may add notes, and fail in turn. */
#ifndef ORMSC_RUNTIME_EVAL_MACHINE_H
#define ORMSC_RUNTIME_EVAL_MACHINE_H

#include "lang/diagnostic.h"
#include "runtime/host/budget.h"
#include "runtime/host/stack.h"
#include "runtime/value/pool.h"
#include "support/arena.h"

typedef struct Machine Machine;

/* A call of a built-in function or a question. */
typedef struct Call {
  Machine *machine;
  Builtin builtin;
  const Value *arguments; /* borrowed; one for each parameter, VALUE_NONE where an optional one is left out */
  size_t count;
  Span span;
  const IrExpr *expr; /* the IR_BUILTIN, or NULL if the call is not written in the program */
} Call;

/* The results of a recursive `def`, by its arguments. */
typedef struct Memo {
  Pool keys;
  Values results;
  bool is_in_use; /* entries are known by their numbers, so it may not be emptied */
} Memo;

void memo_empty(Memo *memo);
/* Frees the array too. */
void memos_free(Memo *memos, size_t count);

/* A constant or a `let` whose value is being computed, and the one that asked for it. */
typedef struct Pending {
  const IrVariable *variable;
  const void *owner;
  const struct Pending *outer;
  size_t depth; /* how many are outside it */
} Pending;

/* A place in the program, with the work that was spent there in all, and in its latest period. */
typedef struct HotSpot {
  Span span;
  uint64_t work, period, period_work;
} HotSpot;

typedef struct Allotment {
  Span span;
  size_t count;
  uint64_t work; /* the budget's, at the time */
} Allotment;

enum { PROFILE_SPOTS = 32 };

/* Where the work goes, for the message at a limit. The place that polls the budget is charged with all work
   since the last poll, which comes right on average and costs nothing in between. */
typedef struct Profile {
  HotSpot spots[PROFILE_SPOTS];
  uint64_t period;      /* a new one begins with each outermost task */
  Allotment collection; /* the latest large one */
} Profile;

struct Machine {
  const IrProgram *program;
  Budget *budget;
  struct GameStore *games;
  Diagnostic *error;
  bool error_names_call;
  size_t notes_on_limit; /* that machine_fail_budget() gave the error */
  const char *reason;    /* why the latest `equivalent` was false, for an `assert` to show; or NULL */
  Diagnostics warnings;  /* for the command to show and free */

  /* The one way down the layers: runtime/engine/ answers the questions. */
  Value (*ask)(void *context, const Call *call);
  void *ask_context;

  Value *literals, *constants;
  Memo *memos; /* for each function */
  Pool instance_keys;
  ARRAY(struct Instance *) instances;
  struct Instance **recent_instances; /* for each model */
  bool **offered; /* for each model, NULL until its decisions are listed: whether each has been available */
  Values scratch; /* a stack for the elements of collections being built */
  struct Changes *spare_changes;
  const Pending *pending;
  ARRAY(Span) warned;
  Arena texts;
  uintptr_t stack_floor;
  size_t recursion, waiting_bytes; /* the calls that wait for each other, and what their arguments take */
  size_t restartable; /* the calls and tasks under way that build on what earlier ones left: see budget.h */
  /* It is working out cases that may never occur, for a kernel. What would show (a question, a warning,
     reading a file) fails instead, and so leaves no trace. */
  bool on_trial;
  Profile profile;
};

/* `stack_bytes` is how much stack the caller has left. */
Machine *machine_new(const IrProgram *program, Budget *budget, size_t stack_bytes);
void machine_free(Machine *machine);
/* Frees what can be worked out again and is not in use. */
void machine_forget(Machine *machine);

/* Sets the error and gives VALUE_NONE. An earlier error stays, and then this one is dropped. */
Value machine_fail(Machine *machine, Span span, const char *format, ...) PRINTF_LIKE(3);
/* Adds a "help:" line to the error and gives VALUE_NONE. */
Value machine_help(Machine *machine, const char *format, ...) PRINTF_LIKE(2);
/* The caller frees it. */
Diagnostic *machine_take_error(Machine *machine);
/* Forgets the error, if there is one. */
void machine_drop_error(Machine *machine);
/* A new warning, to add notes to; NULL if this place has had one already, or it fails `on_trial`. */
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

/* Fails because of `on_trial`, and gives VALUE_NONE. */
Value machine_fail_trial(Machine *machine);

/* The message for a budget that has run out. The caller frees it. */
Diagnostic *machine_limit_error(const Budget *budget, Span span);
/* Sets the error that says which limit was reached, and gives false. */
bool machine_fail_budget(Machine *machine, Span span);
/* The same when it is the system that refuses memory. */
void machine_fail_system_memory(Machine *machine, Span span);

bool machine_poll(Machine *machine, Span span);

static inline bool machine_spend(Machine *machine, Span span, uint64_t work) {
  return budget_deduct(machine->budget, work) || machine_poll(machine, span);
}

/* Its `work` is that of the whole run, or of this period. */
HotSpot machine_hottest_spot(const Machine *machine, bool in_this_period);
void machine_note_hot_spot(Machine *machine, Diagnostic *error, Span spot);

/* Fails, and makes the store usable again, if a calculation with game values has given up. */
bool machine_check_games(Machine *machine, Span span);

/* Each fails unless a collection of so many elements, or a number of so many bits, may be built. */
bool machine_allow_elements(Machine *machine, Span span, double count);
bool machine_allow_bits(Machine *machine, Span span, double bits);
/* machine_allow_elements(), with other advice. */
bool machine_allow_many(Machine *machine, Span span, double count, const char *advice);

static inline bool machine_stack_is_low(const Machine *machine) {
  return (uintptr_t)__builtin_frame_address(0) < machine->stack_floor;
}

/* Where argument `index` is written. */
Span call_span(const Call *call, size_t index);
/* Fails with "`sqrt` needs WANTED, but this is the list [1, 2]". */
Value call_refuse(const Call *call, size_t index, const char *wanted);

#endif
