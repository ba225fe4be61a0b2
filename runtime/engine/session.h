/* A session answers the questions of one program, and keeps what the solvers have learnt between them.
   Errors are left in its machine: see runtime/eval/machine.h. */
#ifndef ORMSC_RUNTIME_ENGINE_SESSION_H
#define ORMSC_RUNTIME_ENGINE_SESSION_H

#include "runtime/eval/machine.h"
#include "runtime/eval/sum.h"
#include "runtime/native/native.h"

enum { LIMIT_NESTED_QUESTIONS = 20000 };

/* What --search can switch off. */
enum { WITHOUT_DEEPENING = 1, WITHOUT_HISTORY = 2, WITHOUT_ASPIRATION = 4, WITHOUT_MINIMAL = 8 };

/* All zero gives the defaults. */
typedef struct Settings {
  const char *method; /* --method; NULL lets the runtime choose */
  bool verify;
  bool statistics; /* --stats: extra work that only serves to report on the work is wanted */
  unsigned search_without;
  NativeMode native;
} Settings;

/* The work of one method on one model, added up over the questions. */
typedef struct Statistic {
  const char *subject; /* the model's name */
  const char *method;
  uint64_t runs, states, expansions;
  double seconds;
} Statistic;

typedef struct Session {
  Machine *machine;
  Settings settings;
  ARRAY(Statistic) statistics; /* in order of first use */
  ARRAY(char *) remarks;       /* further lines for --stats */
  struct Task *task;           /* the innermost one that is open */

  ARRAY(struct Study *) studies; /* chains: of sums, then of each instance by its index */
  uint64_t states_at_last_look;  /* at how much memory the studies take */
  const struct Asked *asked;
  Pool failed_questions; /* inner ones, while the outermost is open */
  Diagnostics failures;
  Pool starts; /* the first few positions that were solved */
  struct {
    Value position;
    const IrPolicy *policy;
    Span span;
  } infeasible; /* the latest `value` of that kind that a query asked for, in a model with nature */
  Memo remembered;
  bool may_recover; /* memory ran out in a task that built on earlier ones */
} Session;

/* `stack_bytes` is how much stack the caller has left: see runtime/host/stack.h. */
Session *session_new(const IrProgram *program, Budget *budget, Settings settings, size_t stack_bytes);
void session_free(Session *session);

/* Asks a question as a program would. The arguments are borrowed; those left out at the end may be
   omitted. */
Value session_ask(Session *session, Span span, Builtin question, const Value *arguments, size_t count);

/* To be called when work has ended, well or not. If it ran out of memory among what earlier questions left,
   and no task is open, this forgets all that and drops the error: then work that failed can be done again. */
bool session_recover(Session *session);

/* A store for finished answers that have no place in a solver, under any value as the key; both are borrowed.
   Recalling gives VALUE_NONE if there is none, or it has made way. */
void session_remember(Session *session, Value key, Value result);
Value session_recall(Session *session, Value key);

/* Adds a line for --stats, unless the same is there already. */
void session_remark(Session *session, const char *format, ...) PRINTF_LIKE(2);

/* Adds a line for each model that says whether a kernel or the evaluator expanded its states, and why. */
void session_remark_on_kernels(Session *session);

#endif
