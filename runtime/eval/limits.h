/* The limits on time, memory, stack and the size of values, and where the work went when one is reached. */
#ifndef ORMSC_RUNTIME_EVAL_LIMITS_H
#define ORMSC_RUNTIME_EVAL_LIMITS_H

#include "runtime/eval/messages.h"
#include "runtime/host/budget.h"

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

enum { PROFILE_SPOTS = 32 };

typedef struct MachineLimits {
  uintptr_t stack_floor;
  size_t recursion, waiting_bytes; /* the calls that wait for each other, and what their arguments take */
  /* The machine is working out cases that may never occur, as for a kernel's tables. Whatever the user would
     notice (a question, a warning, reading a file, a huge value) fails instead. */
  bool speculative;
  /* A sampling profile: the place that polls the budget is charged with all work since the last poll. */
  HotSpot spots[PROFILE_SPOTS];
  uint64_t period; /* a new one begins with each outermost task */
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

#endif
