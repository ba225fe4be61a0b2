/* One run of a solver on a position. Opening a task finds the position's space and its solver; closing it
   counts the work, and words the failure if there was one.

     Task task;
     Result result;
     task_open(&task, session, call->span, position, (SpaceOptions){0});
     bool solved = task_solve(&task, task.start, (Request){.wants = WANT_BEST}, &result);
     task_close(&task);

   A model's expressions may ask questions while it is being solved. Those get a space and a solver of their
   own, so no solver is ever entered twice. */
#ifndef ORMSC_RUNTIME_ENGINE_TASK_H
#define ORMSC_RUNTIME_ENGINE_TASK_H

#include "runtime/engine/session.h"
#include "runtime/model/model_space.h"
#include "runtime/solve/context.h"
#include "runtime/solve/solver.h"

/* A space, and what has been learnt about it. While it is not in use, any allocation may free it to make
 * room. */
typedef struct SpaceCache {
  ModelSpace *space;
  Native *native; /* may be NULL */
  SpaceOptions options;
  Solver *solver;                  /* NULL until it is needed, like the next two */
  struct ModelVariant *variants;   /* see model_variant.c */
  struct HorizonSpace *horizon;    /* see horizon.c */
  struct ValueInterval *invariant; /* if not NULL, the solver is right only where this holds */
  StateTable verified;             /* the states in which `bound`, `symmetry` and `known` have been checked */
  bool busy;                       /* a task is open on it */
  size_t solutions;                /* that refer to its states */
  uint64_t expansions;             /* by the tasks that have closed */
  struct SpaceCache *next;
} SpaceCache;

/* Frees those that are not in use. */
void caches_forget(Session *session);
void variants_free(struct ModelVariant *variants);
void horizon_free(struct HorizonSpace *horizon);

/* The running counts of the budget and of big numbers. */
typedef struct Counts {
  uint64_t work, work_between_states, states, number_words;
} Counts;

typedef struct Task {
  Session *session;
  Span span;
  Value position; /* borrowed */
  SpaceCache *cache;
  ModelSpace *space;
  SolveContext context;
  Word *start; /* the position's state, not reduced by symmetry */
  double started;
  Counts at_start;
  double within;     /* the error that its question allows, for messages */
  bool takes_within; /* its question is a `solve`, or a `value` that the program has written */
  struct Task *outer;
} Task;

/* Only the engine looks inside. */
struct Session {
  Machine *machine;
  OrmscOptions settings;
  Statistics statistics;
  struct Task *task; /* the innermost one that is open */

  ARRAY(SpaceCache *) caches;   /* chains: of sums, then of each instance by its index */
  uint64_t states_at_last_look; /* at how much memory the caches take */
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
  Incumbent incumbent;
  bool without_known; /* while `known` lines are being checked */
  bool may_recover;   /* memory ran out in a task that built on earlier ones */

  ARRAY(struct Guess *) guesses;  /* of each instance by its index; NULL before its first trial is over */
  struct TrialHistory *histories; /* of each model; NULL until one is needed */
  size_t attempts;                /* how many calls of restart_run() are open */
  bool outgrown;                  /* the innermost must start again */
};

/* Tasks close in the reverse order of opening. */
void task_open(Task *task, Session *session, Span span, Value position, SpaceOptions options);
/* The same in a space that is known to hold the position. */
void task_open_in(Task *task, Session *session, Span span, Value position, SpaceCache *cache);
/* Work is counted under `context.method`, if that is set. */
void task_close(Task *task);

/* The Result has the model's own sign, and the caller frees it either way. Unless the request names a method,
   it takes the one that the settings name. */
bool task_solve(Task *task, const Word *state, Request request, Result *result);
/* The same for any position that play can reach. */
bool task_solve_position(Task *task, Value position, Request request, Result *result);

/* For slips_warn_unavailable(): a question was about this position. Opening a task notes that by itself. */
void session_note_start(Session *session, Value position);
/* METHOD_AUTOMATIC if the settings name none, and METHOD_COUNT if there is none of that name. */
Method session_method(const Session *session);
/* The model's name, or "a sum". */
const char *task_subject(const Task *task);

/* If the session wants its plans, has the solver show them as it finds them (incumbent.c). */
void task_keep_incumbent(Task *task);
/* When such a task closes. */
void task_settle_incumbent(Task *task);
/* For a stopped task of a `solve` that would end in a plan. Else NULL, and also if it has one to show. */
const char *task_why_no_incumbent(const Task *task);

/* ---- Starting again with a better guess at the domains (restart.c) ---- */

/* Gives what `attempt` does. If that must be made again, `discard` first frees what it has left. */
bool restart_run(Session *session, bool (*attempt)(void *context), void (*discard)(void *context),
                 void *context);
/* model_space_new(), with the best guess so far. */
ModelSpace *restart_new_space(Session *session, Span span, Value position, SpaceOptions options);
/* When the task opens, when it closes, and when the session ends. */
void restart_open(Task *task);
void restart_close(Task *task);
void restart_free(Session *session);
/* Tells the statistics what was guessed for one of the model's spaces. */
void restart_remark(Session *session, const IrModel *model);

/* ---- Messages (faults.c, paths.c, summary.c, slips.c) ---- */

/* Sets the machine's error to what the context's fault means. */
void task_explain_fault(Task *task);
/* Fails because a plan from the position does better than its bound. The numbers have the model's sign. */
void task_refuse_bound(Task *task, Value position, Number claimed, Number achieved);

/* The decisions that lead along a path, "add(2), add(2)", with the middle of a long one left out. The texts
   live as long as the machine. */
const char *task_show_path(Task *task, const StateList *path);
const char *task_show_state(Task *task, const Word *state);
/* Adds the way from the start to the context's culprit to the machine's error. */
void task_note_way(Task *task);

/* When the task opens. */
void summary_start(Task *task);
/* When it closes for want of budget: sets the machine's error, or adds to that of an inner task. */
void summary_complete_error(Task *task);

/* If a move on the task's cycle changes nothing, gives a sentence that says so, and its place. Else NULL. */
const char *slips_find_idle_move(Task *task, Span *span);
#define SLIPS_IDLE_MOVE_HELP                                                                                 \
  "rule that move out with a `when` line, or check the decision's ranges and its `next` or `become` line"

#endif
