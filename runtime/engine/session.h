/* A session answers the questions of one program, and keeps what the solvers have learnt between them.
   Errors are left in its machine: see runtime/eval/machine.h. */
#ifndef ORMSC_RUNTIME_ENGINE_SESSION_H
#define ORMSC_RUNTIME_ENGINE_SESSION_H

#include "runtime/eval/games.h"
#include "runtime/eval/machine.h"
#include "runtime/native/native.h"

enum { LIMIT_NESTED_QUESTIONS = 20000 };

/* The work of one method on one model, added up over the questions. */
typedef struct Statistic {
  const char *subject; /* the model's name */
  const char *method;
  uint64_t runs, states, expansions;
  double seconds;
} Statistic;

typedef struct Statistics {
  ARRAY(Statistic) methods; /* in order of first use */
  ARRAY(char *) remarks;
} Statistics;

typedef struct Session Session;

/* `stack_bytes` is how much stack the caller has left: see runtime/host/stack.h. */
Session *session_new(const IrProgram *program, Budget *budget, OrmscOptions settings, size_t stack_bytes);
void session_free(Session *session);

Machine *session_machine(const Session *session);
const OrmscOptions *session_settings(const Session *session);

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

/* Says of each model whether a kernel or the evaluator expanded its states. */
void session_remark_on_kernels(Session *session);
const Statistics *session_statistics(const Session *session);

/* After a query: whether the setting `within` may have put estimates into its expressions. */
bool session_shows_estimates(const Session *session, const IrQuery *query);

/* Whether the question in hand is slow only because it is exact. */
bool session_would_gain_by_estimate(const Session *session);

/* Whether a solver is at work. Another thread may ask. */
bool session_is_solving(const Session *session);
/* For a limit that strikes where no error can be returned: the place of the question that is being solved, if
   any, and notes on how far the solvers have come. */
Span session_open_question(const Session *session);
void session_summarize(Session *session, Diagnostic *diagnostic);

/* ---- The best plan so far (incumbent.c) ---- */

/* Of the outermost open question, with its model's sign: the total of the best plan so far, and the bound
   that is proven. The caller owns both, and each is NUMBER_NONE while there is none. */
void session_gap(const Session *session, Number *achieved, Number *bound);

/* What a `solve` that was stopped has to show. A replay has borne the plan out. */
typedef struct Incumbent {
  Span span;
  Value position;
  Value decisions; /* VALUE_NONE if there is no plan */
  ARRAY(struct PlanStep) steps;
  Number value, bound; /* the bound is infinite if none is proven */
  unsigned rests_on;   /* what the bound rests on */
} Incumbent;

/* The next Solution for this position is to keep its best plan so far. */
void session_keep_incumbent(Session *session, Value position);
/* Hands that over, whether its task is still open or has failed. */
Incumbent session_take_incumbent(Session *session);
void incumbent_free(Incumbent *incumbent);

/* ---- Warnings about slips that show only when a model runs (slips.c). Neither fails. ---- */

/* After a `print` or a `table`: if it shows the infinite value of an infeasible model with nature, says why
 * it is so. */
void slips_warn_infeasible(Session *session, const Values *printed);

/* After the last query: names each decision that is available in no state that the queries' positions can
   reach. It stays silent if those states are too many to look through. */
void slips_warn_unavailable(Session *session);

#endif
