/* Starts work again when a guess at its domains has turned out wrong: see model/trial.h. Each time the guess
   has had another round, and after a few there is none, so this ends. */
#include "runtime/engine/task.h"
#include "runtime/model/guess.h"

/* A table may ask about many small instances of one model, and each should not learn the same again. */
typedef struct TrialHistory {
  unsigned outgrown; /* how many first trials were */
  size_t guesses;    /* that are kept */
  bool seemed_endless;
} TrialHistory;

static TrialHistory *history_of(Session *session, const IrModel *model) {
  if (!session->histories)
    session->histories = memory_zeroed(session->machine->program->model_count, sizeof(TrialHistory));
  return &session->histories[model->index];
}

static SpaceTrial first_trial(const TrialHistory *history) {
  enum { MOST_DOUBLINGS = 4 };
  return (SpaceTrial){.is_first = true,
                      .is_hopeful = !history->seemed_endless,
                      .doublings = history->outgrown < MOST_DOUBLINGS ? history->outgrown : MOST_DOUBLINGS};
}

static Guess **place_of_guess(Session *session, const Instance *instance) {
  while (session->guesses.count <= instance->index) ARRAY_PUSH(&session->guesses, NULL);
  return &session->guesses.items[instance->index];
}

static Guess *guess_of(Session *session, Instance *instance) {
  Guess **place = place_of_guess(session, instance);
  if (*place) return *place;
  history_of(session, instance->key.model)->guesses++;
  return *place = guess_new(instance);
}

static void forget_guesses(Session *session) {
  ARRAY_EACH (guess, &session->guesses) {
    if (*guess) history_of(session, (*guess)->instance->key.model)->guesses--;
    guess_free(*guess);
  }
  ARRAY_FREE(&session->guesses);
}

/* A guess holds thousands of values, and a table may ask about thousands of instances. */
static bool keeps_many_guesses(const Session *session) {
  enum { MANY = 32 };
  for (size_t i = 0; session->histories && i < session->machine->program->model_count; i++)
    if (session->histories[i].guesses > MANY) return true;
  return false;
}

bool restart_run(Session *session, bool (*attempt)(void *context), void (*discard)(void *context),
                 void *context) {
  Machine *machine = session->machine;
  bool outer_outgrown = session->outgrown, fine;
  session->attempts++;
  for (;; discard(context)) {
    session->outgrown = false;
    fine = attempt(context);
    if (!session->outgrown || (machine->budget->overrun && machine->budget->overrun != OVERRUN_TIME)) break;
    machine->budget->overrun = OVERRUN_NONE;
    machine_drop_error(machine);
  }
  session->attempts--;
  session->outgrown = outer_outgrown;
  if (!session->attempts && keeps_many_guesses(session)) forget_guesses(session);
  return fine;
}

ModelSpace *restart_new_space(Session *session, Span span, Value position, SpaceOptions options) {
  Instance *instance = value_is_stored_as(position, VALUE_POSITION) ? position_instance(position) : NULL;
  bool is_guessed = instance && !options.policy && !options.without_known && !options.without_guess &&
                    guess_is_needed(instance);
  /* A first trial has no kernel, so it is left out if one is wanted from the start. */
  bool is_first = is_guessed && !*place_of_guess(session, instance) && session->attempts &&
                  session->settings.native != ORMSC_NATIVE_ALWAYS &&
                  session->settings.native != ORMSC_NATIVE_CHECK;
  if (is_guessed && !is_first) {
    guess_renew(guess_of(session, instance), session->machine, span, position);
    options.layout = guess_layout(guess_of(session, instance));
    history_of(session, instance->key.model)->seemed_endless = !options.layout || !options.layout->bounded;
  }
  ModelSpace *space = model_space_new(session->machine, span, position, options);
  if (is_first) space->trial = first_trial(history_of(session, instance->key.model));
  if (is_guessed && !is_first) space->trial.states_ahead = guess_of(session, instance)->states_ahead;
  space->trial.states_before = session->machine->budget->states;
  return space;
}

void restart_open(Task *task) {
  model_space_allow_stop(task->space, task->session->attempts);
}

/* A method for finitely many states may meet an error where one that stops early would not come. */
static bool may_have_gone_too_far(const Task *task) {
  const SolveContext *context = &task->context;
  return context->failure == FAILURE_MODEL && task->space->subject == SUBJECT_MODEL &&
         family_of_model(space_of(task->space)) == FAMILY_PATHS &&
         (context->method == METHOD_BACKWARD_INDUCTION || context->method == METHOD_BELLMAN_FORD) &&
         space_of(task->space)->finite && !task->space->instance->layout->bounded;
}

static void keep_misfits(Guess *guess, const Task *task) {
  enum { MOST_KEPT = 1024 };
  ModelSpace *space = task->space;
  const Values *interned = &space->interned.values;
  Values states = {0};
  for (size_t left = interned->count, step = left / MOST_KEPT + 1; left >= step; left -= step)
    ARRAY_PUSH(&states, value_retain(interned->items[left - 1]));
  for (size_t at = 0; at < task->context.samples.count; at += space_of(space)->words)
    ARRAY_PUSH(&states, model_space_unpack(space, task->context.samples.items + at));
  ARRAY_EACH (state, &states)
    if (model_space_is_own(space, *state)) ARRAY_PUSH(&guess->misfits, value_retain(*state));
  values_free(&states);
}

/* The probe runs while the task is open, so that a real limit in it is explained by the task's work. False
   if one was reached. */
static bool probe_after_stop(Guess *guess, Task *task) {
  Machine *machine = task->session->machine;
  Budget *budget = machine->budget;
  if (budget->overrun != OVERRUN_TIME) return !budget->overrun;
  budget->overrun = OVERRUN_NONE;
  machine_drop_error(machine);
  guess_renew(guess, machine, task->span, task->position);
  bool is_in_budget = budget_poll(budget);
  if (is_in_budget) budget->overrun = OVERRUN_TIME;
  budget->until_poll = 0;
  machine_fail_budget(machine, task->span);
  return is_in_budget;
}

void restart_close(Task *task) {
  SpaceTrial *trial = &task->space->trial;
  bool is_doubted = may_have_gone_too_far(task), has_stopped = trial->has_stopped;
  /* Finding the way to an error expands more states, and by then it is too late to start again. */
  model_space_allow_stop(task->space, false);
  if (!trial->is_over && !is_doubted) return;
  Guess *guess = guess_of(task->session, task->space->instance);
  if (!trial->is_heeded) {
    keep_misfits(guess, task);
    guess->effort = task->cache->expansions + task->context.expansions;
    guess->is_fresh = false;
    history_of(task->session, task->space->model)->outgrown += trial->is_first;
  }
  guess->is_doubted |= is_doubted;
  trial->is_over = trial->is_heeded = true;
  trial->has_stopped = false;
  if (!(has_stopped ? probe_after_stop(guess, task) : is_doubted)) return;
  task->session->outgrown = true;
  task->context.method = METHOD_AUTOMATIC; /* which leaves it out of the statistics */
}

/* That of the latest instance. */
static const ModelSpace *guessed_space(const Session *session, const IrModel *model) {
  for (size_t chain = session->caches.count; chain--;)
    for (const SpaceCache *cache = session->caches.items[chain]; cache; cache = cache->next)
      if (cache->space->model == model && cache->space->options.layout) return cache->space;
  return NULL;
}

void restart_remark(Session *session, const IrModel *model) {
  const ModelSpace *space = guessed_space(session, model);
  if (!space) return;
  Buffer text = {0};
  for (size_t i = 0; i < model->state_count; i++) {
    const Field *field = &space->layout->fields[i];
    if (field->domain == space->instance->domains[i]) continue;
    buffer_format(&text, "%s`%s` in ", text.length ? ", " : "", model->states[i]->name);
    layout_write_field(&text, field);
  }
  session_remark(session, "%s: the states were packed for %s.", model->name, buffer_string(&text));
  buffer_free(&text);
}

void restart_free(Session *session) {
  forget_guesses(session);
  free(session->histories);
}
