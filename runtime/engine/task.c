#include "runtime/engine/task.h"

#include <string.h>

#include "runtime/engine/failure.h"
#include "runtime/engine/summary.h"
#include "runtime/eval/position.h"
#include "runtime/value/order.h"

static bool same_options(SpaceOptions a, SpaceOptions b) {
  return a.without_symmetry == b.without_symmetry && a.without_bound == b.without_bound &&
         a.whole == b.whole && a.unordered == b.unordered && a.policy == b.policy;
}

/* So that an option which changes nothing does not cost a second space. */
static SpaceOptions simplified(SpaceOptions options, Value position) {
  if (!value_is_stored_as(position, VALUE_POSITION) || position_model(position)->has_become) return options;
  const IrModel *model = position_model(position);
  return (SpaceOptions){.without_symmetry = options.without_symmetry && model->symmetry_count,
                        .without_bound = options.without_bound && model->bound.expr,
                        .policy = options.policy};
}

/* A space of guests alone was shaped for the models in its first position. In games, only the kind of play
   bears on that shape. */
static bool serves(const Study *study, Value position) {
  const ModelSpace *space = study->space;
  if (model_space_instance(space)) return true;
  return model_space_subject(space) == subject_of(position) &&
         (model_space_subject(space) != SUBJECT_MODEL ||
          value_equal(model_space_interned(space)->values.items[0], position));
}

static Study *find_study(Session *session, Span span, Value position, SpaceOptions options) {
  size_t chain = value_is_stored_as(position, VALUE_POSITION) ? 1 + position_instance(position)->index : 0;
  while (session->studies.count <= chain) ARRAY_PUSH(&session->studies, NULL);
  Study **first = &session->studies.items[chain];
  for (Study *study = *first; study; study = study->next)
    if (!study->busy && same_options(study->options, options) && serves(study, position)) return study;
  Study study = {.space = model_space_new(session->machine, span, position, options), .options = options};
  study.native = native_attach(study.space, session->settings.native);
  Study *added = memory_copy(&study, 1, sizeof study);
  added->next = *first;
  return *first = added;
}

void studies_free(Study *study) {
  while (study) {
    Study *next = study->next;
    ARRAY_EACH (kept, &study->kept)
      if (kept->memory) kept->free(kept->memory);
    ARRAY_FREE(&study->kept);
    native_free(study->native);
    model_space_free(study->space);
    free(study);
    study = next;
  }
}

static void note_start(Session *session, Value position) {
  enum { MOST_STARTS = 64 };
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; i < count && session->starts.values.count < MOST_STARTS; i++)
    if (value_has_positions(parts[i])) pool_add(&session->starts, sum_unsigned_part(parts[i]));
}

static bool builds_on_earlier_work(const Study *study) {
  return study->expansions > 0;
}

void task_open(Task *task, Session *session, Span span, Value position, SpaceOptions options) {
  Study *study = find_study(session, span, position, simplified(options, position));
  study->busy = true;
  session->machine->cache.restartable += builds_on_earlier_work(study);
  *task = (Task){.session = session,
                 .span = span,
                 .position = position,
                 .study = study,
                 .space = study->space,
                 .context = solve_context_start(space_of(study->space), session->machine->budget),
                 .start = memory_new(space_of(study->space)->words, sizeof(Word)),
                 .started = budget_now(session->machine->budget),
                 .outer = session->task};
  note_start(session, position);
  summary_start(task);
  model_space_set_span(study->space, span);
  session->task = task;
  model_space_pack(task->space, position, task->start);
}

void **task_kept(Task *task, void (*free_memory)(void *memory)) {
  ARRAY_EACH (kept, &task->study->kept)
    if (kept->free == free_memory) return &kept->memory;
  ARRAY_PUSH(&task->study->kept, {.free = free_memory});
  return &ARRAY_LAST(&task->study->kept).memory;
}

const char *task_subject(const Task *task) {
  return model_space_instance(task->space) ? model_space_model(task->space)->name : "a sum";
}

static Statistic *statistic_of(Session *session, const char *subject, const char *method) {
  ARRAY_EACH (statistic, &session->statistics.methods)
    if (statistic->subject == subject && !strcmp(statistic->method, method)) return statistic;
  ARRAY_PUSH(&session->statistics.methods, {.subject = subject, .method = method});
  return &ARRAY_LAST(&session->statistics.methods);
}

void studies_forget(Session *session) {
  ARRAY_EACH (chain, &session->studies)
    for (Study **link = chain; *link;) {
      Study *study = *link;
      if (study->busy) {
        link = &study->next;
        continue;
      }
      *link = study->next;
      study->next = NULL;
      studies_free(study);
    }
}

/* Once half the memory is taken, what is kept about other spaces makes way. That costs only time. */
static void forget_if_crowded(Session *session) {
  enum { STATES_BETWEEN_LOOKS = 1 << 16 };
  const Budget *budget = session->machine->budget;
  if (budget->states - session->states_at_last_look < STATES_BETWEEN_LOOKS) return;
  session->states_at_last_look = budget->states;
  if (!budget_has_room(budget, budget->memory_limit / 2)) studies_forget(session);
}

void task_close(Task *task) {
  SolveContext *context = &task->context;
  if (context->method) {
    Statistic *statistic = statistic_of(task->session, task_subject(task), context->method);
    statistic->runs++;
    statistic->states += context->states;
    statistic->expansions += context->expansions;
    statistic->seconds += budget_now(task->session->machine->budget) - task->started;
  }
  if (context->failure) failure_complete(task);
  forget_if_crowded(task->session);
  task->session->task = task->outer;
  if (builds_on_earlier_work(task->study)) {
    task->session->machine->cache.restartable--;
    task->session->may_recover |= context->budget->overrun == OVERRUN_MEMORY;
  }
  task->study->expansions += context->expansions;
  task->study->busy = false;
  solve_context_free(context);
  free(task->start);
}
