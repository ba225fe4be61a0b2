#include "runtime/engine/answers.h"

#include "runtime/model/range_analysis.h"

static bool same_options(SpaceOptions a, SpaceOptions b) {
  return a.without_symmetry == b.without_symmetry && a.without_bound == b.without_bound &&
         a.without_known == b.without_known && a.without_guess == b.without_guess && a.whole == b.whole &&
         a.unordered == b.unordered && a.policy == b.policy && a.pure == b.pure;
}

/* So that an option which changes nothing does not cost a second space. */
static SpaceOptions simplified(SpaceOptions options, Value position) {
  if (!value_is_stored_as(position, VALUE_POSITION) || position_model(position)->has_become) return options;
  const IrModel *model = position_model(position);
  return (SpaceOptions){.without_symmetry = options.without_symmetry && model->symmetry_count,
                        .without_bound =
                            options.without_bound && (model->bound.expr || model->preference_count),
                        .without_known = options.without_known && model->known_count,
                        .without_guess = options.without_guess,
                        .policy = options.policy,
                        .pure = options.pure && !model->has_chance};
}

/* A space of guests alone was shaped for the models in its first position. In games, only the kind of play
   bears on that shape. */
static bool serves(const SpaceCache *cache, Value position) {
  const ModelSpace *space = cache->space;
  if (space->instance)
    return !space->trial.is_over && (!cache->invariant || invariant_holds(cache->invariant, position));
  return space->subject == subject_of(position) &&
         (space->subject != SUBJECT_MODEL || value_equal(space->interned.values.items[0], position));
}

static void cache_free(SpaceCache *cache) {
  solver_free(cache->solver);
  free(cache->invariant);
  variants_free(cache->variants);
  horizon_free(cache->horizon);
  table_free(&cache->verified);
  native_free(cache->native);
  model_space_free(cache->space);
  free(cache);
}

/* Frees those that are not in use: all, or only those whose trial is over. */
static void forget_in_chain(SpaceCache **link, bool all) {
  while (*link) {
    SpaceCache *cache = *link;
    if (cache->busy || cache->solutions || !(all || cache->space->trial.is_over)) {
      link = &cache->next;
      continue;
    }
    *link = cache->next;
    cache_free(cache);
  }
}

static SpaceCache *find_cache(Session *session, Span span, Value position, SpaceOptions options) {
  size_t chain = value_is_stored_as(position, VALUE_POSITION) ? 1 + position_instance(position)->index : 0;
  while (session->caches.count <= chain) ARRAY_PUSH(&session->caches, NULL);
  SpaceCache **first = &session->caches.items[chain];
  for (SpaceCache *cache = *first; cache; cache = cache->next)
    if (!cache->busy && same_options(cache->options, options) && serves(cache, position)) return cache;
  forget_in_chain(first, false);
  SpaceCache cache = {.space = restart_new_space(session, span, position, options), .options = options};
  cache.verified = table_new(space_of(cache.space));
  if (!cache.space->trial.is_first) cache.native = native_attach(cache.space, session->settings.native);
  SpaceCache *added = memory_copy(&cache, 1, sizeof cache);
  added->next = *first;
  return *first = added;
}

void session_note_start(Session *session, Value position) {
  enum { MOST_STARTS = 64 };
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; i < count && session->starts.values.count < MOST_STARTS; i++)
    if (value_has_positions(parts[i])) pool_add(&session->starts, sum_unsigned_part(parts[i]));
}

static bool builds_on_earlier_work(const SpaceCache *cache) {
  return cache->expansions > 0;
}

static void forget_error(void *machine) {
  machine_drop_error(machine);
}

void task_open(Task *task, Session *session, Span span, Value position, SpaceOptions options) {
  task_open_in(task, session, span, position,
               find_cache(session, span, position, simplified(options, position)));
  session_note_start(session, position);
}

void task_open_in(Task *task, Session *session, Span span, Value position, SpaceCache *cache) {
  INVARIANT(!cache->busy);
  cache->busy = true;
  session->machine->cache.restartable += builds_on_earlier_work(cache);
  *task = (Task){.session = session,
                 .span = span,
                 .position = position,
                 .cache = cache,
                 .space = cache->space,
                 .context = solve_context_start(space_of(cache->space), session->machine->budget),
                 .start = memory_new(space_of(cache->space)->words, sizeof(Word)),
                 .started = budget_now(session->machine->budget),
                 .outer = session->task};
  task->context.forget_error = forget_error;
  task->context.owner = session->machine;
  summary_start(task);
  cache->space->span = span;
  restart_open(task);
  session->task = task;
  session->machine->limits.open_tasks++;
  model_space_pack(task->space, position, task->start);
}

/* ---- Solving ---- */

/* A question that fails here is asked again by the solver. Within other questions that would double the work
   at each level, so there none is asked. */
static Number find_floor(const Task *task) {
  if (space_of(task->space)->unit_steps) return NUMBER_ZERO;
  Machine *machine = task->session->machine;
  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative |= task->outer != NULL;
  Number floor = analyse_floor_from(machine, task->position, &task->cache->invariant);
  machine->limits.speculative = was_speculative;
  return floor;
}

static Solver *new_solver(const Task *task) {
  /* These solvers would play with open cards. */
  INVARIANT(!task->space->model || !ir_has_secrets(task->space->model));
  Subject subject = task->space->subject;
  SolverOptions options = {.family = subject == SUBJECT_MODEL ? family_of_model(space_of(task->space))
                                                              : subject_operations(task->position)->family,
                           .plain = model_space_plain(task->space),
                           .games = task->session->machine->games,
                           .partizan = subject == SUBJECT_PARTIZAN,
                           .misere = subject == SUBJECT_MISERE};
  model_space_warn_of_unused_preference(task->space);
  if (options.family == FAMILY_PATHS) options.floor = find_floor(task);
  Solver *solver = solver_new(space_of(task->space), options);
  number_release(options.floor);
  return solver;
}

static void turn_to_model_sign(const IrModel *model, Result *result) {
  Number lower = result->lower;
  result->lower = result->upper;
  result->upper = lower;
  number_replace(&result->lower, model_flip(model, result->lower));
  number_replace(&result->upper, model_flip(model, result->upper));
  if (!number_is_none(result->bias)) number_replace(&result->bias, model_flip(model, result->bias));
  ARRAY_EACH (value, &result->move_values) number_replace(value, model_flip(model, *value));
}

Method session_method(const Session *session) {
  return session->settings.method ? method_named(session->settings.method) : METHOD_AUTOMATIC;
}

/* The method in the settings is about the model as it is written, and not about a policy or a check of it. */
bool task_solve(Task *task, const Word *state, Request request, Result *result) {
  SpaceCache *cache = task->cache;
  bool is_model = task->space->subject == SUBJECT_MODEL;
  if (!cache->solver) cache->solver = new_solver(task);
  if (is_model && !request.method && !cache->options.policy && !cache->options.without_bound)
    request.method = session_method(task->session);
  bool solved = solver_solve(cache->solver, &task->context, state, request, result);
  const IrModel *model = task->space->model;
  if (is_model && model->objective.maximize) turn_to_model_sign(model, result);
  return solved;
}

bool task_solve_position(Task *task, Value position, Request request, Result *result) {
  Word state[space_of(task->space)->words];
  model_space_pack(task->space, position, state);
  return task_solve(task, state, request, result);
}

/* ---- Closing ---- */

const char *task_subject(const Task *task) {
  return task->space->instance ? task->space->model->name : "a sum";
}

static Statistic *statistic_of(Session *session, const char *subject, const char *method) {
  ARRAY_EACH (statistic, &session->statistics.methods)
    if (statistic->subject == subject && statistic->method == method) return statistic;
  ARRAY_PUSH(&session->statistics.methods, {.subject = subject, .method = method});
  return &ARRAY_LAST(&session->statistics.methods);
}

void caches_forget(Session *session) {
  ARRAY_EACH (chain, &session->caches) forget_in_chain(chain, true);
}

/* Once half the memory is taken, what is kept about other spaces makes way. That costs only time. */
static void forget_if_crowded(Session *session) {
  enum { STATES_BETWEEN_LOOKS = 1 << 16 };
  const Budget *budget = session->machine->budget;
  if (budget->states - session->states_at_last_look < STATES_BETWEEN_LOOKS) return;
  session->states_at_last_look = budget->states;
  if (!budget_has_room(budget, budget->memory_limit / 2)) caches_forget(session);
}

void task_close(Task *task) {
  SolveContext *context = &task->context;
  restart_close(task);
  if (context->method) {
    Statistic *statistic = statistic_of(task->session, task_subject(task), method_title(context->method));
    statistic->runs += !task->session->machine->enclosing.repeats || !statistic->runs || context->states;
    statistic->states += context->states;
    statistic->expansions += context->expansions;
    statistic->seconds += budget_now(task->session->machine->budget) - task->started;
  }
  Machine *machine = task->session->machine;
  if (context->failure == FAILURE_SOLVER && !machine->error) task_explain_fault(task);
  if (context->failure == FAILURE_BUDGET)
    summary_complete_error(task);
  else if (context->failure && machine->error && !task->session->outgrown && machine_wants_context(machine))
    task_note_way(task);
  forget_if_crowded(task->session);
  task->session->task = task->outer;
  machine->limits.open_tasks--;
  if (builds_on_earlier_work(task->cache)) {
    task->session->machine->cache.restartable--;
    task->session->may_recover |= context->budget->overrun == OVERRUN_MEMORY;
  }
  task->cache->expansions += context->expansions;
  task->cache->busy = false;
  solve_context_free(context);
  free(task->start);
}
