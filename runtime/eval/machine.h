/* The machine runs one program. Its parts are its messages, its questions, its cache, its sites and its
 * limits. */
#ifndef ORMSC_RUNTIME_EVAL_MACHINE_H
#define ORMSC_RUNTIME_EVAL_MACHINE_H

#include "lang/diagnostic.h"
#include "runtime/host/budget.h"
#include "runtime/host/stack.h"
#include "runtime/number/ball.h"
#include "runtime/number/style.h"
#include "runtime/value/collection.h"
#include "support/words.h"

typedef struct Machine Machine;

/* ---- Errors and warnings (messages.c). A function that fails leaves its message in `machine->error` and
   gives VALUE_NONE, false or NULL; callers release what they hold, may add notes, and fail in turn. ---- */

typedef struct MachineMessages {
  bool error_names_call; /* the error already has its note "in the call f(3)" */
  size_t notes_on_limit; /* how many notes machine_fail_budget() gave the error */
  const char *reason;    /* why the latest `equivalent` was false, for an `assert` to show; or NULL */
  Diagnostics warnings;  /* for the command to show and free */
  ARRAY(Span) warned;
  Arena texts;
  struct Feedback *feedback; /* while machine_write_feedback() is at work */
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
/* Runs `write`, in which machine_show() rounds as --digits says, but keeps enough places that the different
   numbers in the text read differently. It may run twice. Other messages are exact, as that is often their
   point. */
void machine_write_feedback(Machine *machine, Buffer *out, void (*write)(Buffer *out, void *context),
                            void *context);
/* The source text, on one line and shortened. */
const char *machine_quote(Machine *machine, Span span);
const char *machine_quote_up_to(Machine *machine, Span span, size_t most);

/* ---- Calls of built-in functions, and the way from the evaluator to the questions ---- */

/* Lets `value` answer with a number that is only near: see enclose.h. */
typedef struct Leeway {
  double aim;   /* the error that is hoped for */
  double error; /* the answerer sets the one that it has proven */
} Leeway;

/* A call of a built-in function or a question. */
typedef struct Call {
  Machine *machine;
  Builtin builtin;
  const Value *arguments; /* borrowed; one for each parameter, VALUE_NONE where an optional one is left out */
  size_t count;
  Span span;
  const IrExpr *expr; /* the IR_BUILTIN, or NULL if the call is not written in the program */
  Leeway *leeway;     /* may be NULL */
} Call;

/* Where argument `index` is written. */
Span call_span(const Call *call, size_t index);
/* Fails with "`sqrt` needs WANTED, but this is the list [1, 2]". */
Value call_refuse(const Call *call, size_t index, const char *wanted);

/* Questions such as `value(p)` need a solver. This callback is the evaluator's only way to one. */
typedef struct MachineQuestions {
  Value (*ask)(void *context, const Call *call);
  void *context;
} MachineQuestions;

/* ---- What is remembered: constants, the results of recursive calls, and the instances of models ---- */

/* The results of a recursive `def`, by its arguments. */
typedef struct Memo {
  Pool keys;
  Values results;
  Balls balls;    /* for calls without a result: see enclose.h */
  Values tables;  /* likewise */
  bool is_in_use; /* entries are known by their numbers, so it may not be emptied */
} Memo;

void memo_empty(Memo *memo);
/* Frees the array too. */
void memos_free(Memo *memos, size_t count);

typedef struct MachineCache {
  Value *literals, *constants; /* a constant is VALUE_NONE until it is first read */
  Memo *memos;                 /* for each function */
  Memo layouts;                /* the places of the nodes of the latest networks */
  struct FilterCache *filters; /* for each filter; NULL until one is met */
  Pool instance_keys;
  ARRAY(struct Instance *) instances;
  struct Instance **recent_instances; /* for each model */
  bool **offered; /* for each model, NULL until its decisions are listed: whether each has been available */
  size_t restartable; /* the calls and tasks under way that build on what earlier ones left: see budget.h */
  bool used_known;    /* some `known` line has given a value */
} MachineCache;

/* Frees what can be worked out again and is not in use. */
void machine_forget(Machine *machine);
/* Its part in filters.c. */
void filters_forget(Machine *machine);

/* ---- Where floating point is tried first (enclose.h) ---- */

typedef struct BallSite {
  int8_t credit;
  bool is_busy;
  bool is_plain; /* it has been seen to read no table */
} BallSite;

enum { ENCLOSING_SITES = 1024 };

typedef struct MachineEnclosing {
  BallSite sites[ENCLOSING_SITES]; /* by a hash of their place; two may share one */
  Ball *constants;                 /* zeroed until one is tried */
  Value *tables;                   /* for the constants that hold balls */
  size_t open_sites;               /* that are being tried in balls */
  size_t repeats;                  /* how many open evaluations do again what was tried in balls */
  bool lacks_notes;                /* the error is not as the evaluator would word it */
} MachineEnclosing;

/* ---- Limits on time, memory, stack and size, and where the work went when one is reached (limits.c) ---- */

/* A place in the program, with the work that was spent there in all, and in its latest period. */
typedef struct HotSpot {
  Span span;
  uint64_t work, period, period_work;
} HotSpot;

typedef struct LargeCollection {
  Span span;
  size_t count;
  uint64_t work; /* the budget's, when it was allowed */
} LargeCollection;

/* A call of a recursive `def` that ran out of stack, to be made again where there is more: see postponed.c.
 */
typedef struct PostponedCall {
  const IrExpr *call; /* NULL for none */
  struct Scope *scope;
  Values arguments;
  size_t recursion, waiting_bytes; /* as they were */
} PostponedCall;

enum { PROFILE_SPOTS = 32 };

typedef struct MachineLimits {
  uintptr_t stack_floor;
  size_t stack_room; /* above that floor, at the start */
  bool lacks_stack;  /* that is the only reason for the error */
  PostponedCall postponed;
  bool catches_sooner;
  size_t recursion, waiting_bytes; /* the calls that wait for each other, and what their arguments take */
  /* The machine is working out cases that may never occur, as for a kernel's tables. Whatever the user would
     notice (a question, a warning, reading a file, a huge value) fails instead. */
  bool speculative;
  unsigned open_tasks; /* solves that are under way */
  /* A sampling profile: the place that polls the budget is charged with all work since the last poll. */
  HotSpot spots[PROFILE_SPOTS];
  uint64_t period; /* a new one begins with each outermost task */
  Span polling;    /* the place that is polling the budget just now, if any */
  LargeCollection latest_large;
} MachineLimits;

/* Polls the budget, and charges `span` with the work. False, with the error set, if it has run out. */
bool machine_poll(Machine *machine, Span span);
/* Fails because the machine is `speculative`, and gives VALUE_NONE. */
Value machine_fail_speculation(Machine *machine);

/* The message for a budget that has run out. The caller frees it. */
Diagnostic *machine_limit_error(const Budget *budget, Span span);
/* Sets the error that says which limit was reached, and gives false. */
bool machine_fail_budget(Machine *machine, Span span);
/* The same when it is the system that refuses memory. */
void machine_fail_system_memory(Machine *machine, Span span);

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

/* ---- The whole ---- */

struct Machine {
  const IrProgram *program;
  Budget *budget;
  struct GameStore *games;
  Diagnostic *error; /* NULL unless something has failed */

  NumberStyle digits;     /* of results: exact, or as --digits says */
  bool has_read_decimals; /* in a data file */

  /* The evaluator's working storage. */
  Values scratch; /* a stack for the elements of collections being built */
  struct Changes *spare_changes;
  const struct PendingVariable *pending; /* the innermost constant or `let` that is being computed */

  MachineMessages messages;
  MachineCache cache;
  MachineLimits limits;
  MachineQuestions questions;
  MachineEnclosing enclosing;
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
