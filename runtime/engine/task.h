/* One run of a solver on a position. Opening a task finds the position's space and what solvers have kept
   about it; closing it counts the work, and completes the message if the run failed.

     Task task;
     task_open(&task, session, call->span, position, (SpaceOptions){0});
     bool solved = some_method(&task.context, task.start, ...);
     if (task.context.failure == FAILURE_SOLVER) machine_fail(...);
     task_close(&task);

   A model's expressions may ask questions while it is being solved. Those get a space and solvers of their
   own, so no solver is ever entered twice. */
#ifndef ORMSC_RUNTIME_ENGINE_TASK_H
#define ORMSC_RUNTIME_ENGINE_TASK_H

#include "runtime/engine/session.h"
#include "runtime/model/model_space.h"
#include "runtime/solve/context.h"

typedef struct Kept {
  void (*free)(void *memory);
  void *memory;
} Kept;

/* A space, and what solvers have kept about it. While no task is open on it, any allocation may free it to
 * make room. */
typedef struct Study {
  ModelSpace *space;
  Native *native; /* may be NULL */
  SpaceOptions options;
  ARRAY(Kept) kept;
  bool busy;
  uint64_t expansions; /* by the tasks that have closed */
  struct Study *next;
} Study;

/* Frees the whole chain. */
void studies_free(Study *study);
/* Frees those on which no task is open. */
void studies_forget(Session *session);

/* The running counts of the budget and of big numbers. */
typedef struct Counts {
  uint64_t work, work_between_states, states, number_words;
} Counts;

typedef struct Task {
  Session *session;
  Span span;
  Value position; /* borrowed */
  Study *study;
  ModelSpace *space;
  SolveContext context;
  Word *start; /* the position's state, not reduced by symmetry */
  double started;
  Counts at_start;
  struct Task *outer;
} Task;

/* Only the engine looks inside. */
struct Session {
  Machine *machine;
  OrmscOptions settings;
  Statistics statistics;
  struct Task *task; /* the innermost one that is open */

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
};

/* Tasks close in the reverse order of opening. */
void task_open(Task *task, Session *session, Span span, Value position, SpaceOptions options);
/* After a failure, it adds the way to the culprit or the summary of a limit. Work is counted under
   `context.method`, if that is set. */
void task_close(Task *task);

/* A place for a solver's memory of this space, NULL at first. It is known by the function that frees it, and
   the pointer to it is valid until the next call. */
void **task_kept(Task *task, void (*free_memory)(void *memory));

/* The model's name, or "a sum". */
const char *task_subject(const Task *task);

/* Writes the decisions that lead along a trail, "add(2), add(2)", with the middle of a long one left out. */
void task_write_path(Task *task, const StateList *trail, Buffer *out);

#endif
