/* The limits of a call, and the last resorts for work that does not notice them.

   A solver usually finds a limit in its budget and fails in the ordinary way. But one large allocation can
   pass the limit on memory, and any can fail; then the memory guard gives the same summary, and has the host
   end the process. And one call of GMP can outlast the time limit; for that the caller may keep a watchdog.
 */
#include "runtime/library/context.h"

enum {
  GUARDED_BYTES = 1 << 20, /* smaller allocations are left to the budget */
  RESERVE_BYTES = 1 << 20, /* kept back for the last message */
};

static const double PROGRESS_DELAY = 1, PROGRESS_INTERVAL = 0.2, SUGGESTION_DELAY = 3;
/* A solver gets longer, since its own summary says more than a watchdog can. */
static const double GRACE_SECONDS = 0.25, SOLVER_GRACE_SECONDS = 2;

/* ---- Memory ---- */

/* Work that can start again with less is let past the limit, just far enough to stop in the ordinary way. */
static bool allows(void *context, size_t bytes) {
  Ormsc *ormsc = context;
  Budget *budget = &ormsc->budget;
  if (budget_make_room(budget, bytes)) return true;
  budget_run_out_of_memory(budget, bytes);
  size_t needed = budget->memory_used + bytes;
  return ormsc->session && session_machine(ormsc->session)->cache.restartable &&
         needed / 2 < budget->memory_limit && needed < budget_memory(budget, ORMSC_MEMORY_AVAILABLE);
}

static bool reclaims(void *context) {
  return budget_reclaim(&((Ormsc *)context)->budget) >= GUARDED_BYTES;
}

static void report_exhaustion(Ormsc *ormsc, Shortage shortage, size_t bytes) {
  Machine *machine = session_machine(ormsc->session);
  Span span = session_open_question(ormsc->session);
  if (!span.source && ormsc->query) span = ormsc->query->span;
  bool is_at_limit = ormsc->budget.overrun == OVERRUN_MEMORY;
  machine_drop_error(machine);
  budget_run_out_of_memory(&ormsc->budget, bytes);
  if (shortage == SHORTAGE_OF_STACK) {
    machine_fail(machine, span, "a value here is nested too deeply for the memory that there is");
    machine_help(machine, "keep a long history in one flat list, as in `xs + [x]`, instead of `[xs, x]`");
  } else {
    if (is_at_limit)
      machine_fail_budget(machine, span);
    else
      machine_fail_system_memory(machine, span);
    session_summarize(ormsc->session, machine->error);
  }
  context_fail(ormsc);
  if (ormsc->options->statistics) statistics_show(ormsc);
}

static void exhausted(void *context, Shortage shortage, size_t bytes) {
  Ormsc *ormsc = context;
  free(ormsc->reserve);
  memory_set_guard(ormsc->outer_guard);
  if (ormsc->session)
    report_exhaustion(ormsc, shortage, bytes);
  else
    output_message(ormsc, PLACELESS_ERROR("there is not enough memory to read the file"));
  if (ormsc->host->end) ormsc->host->end(ormsc->host->context, ORMSC_LIMIT);
}

/* ---- Progress ---- */

static void show_progress(void *context, const Budget *budget) {
  Ormsc *ormsc = context;
  if (ormsc->options->statistics && ormsc->session) profile_sample(&ormsc->profile, ormsc->session);
  double elapsed = budget_elapsed(budget);
  if (elapsed < PROGRESS_DELAY || elapsed - ormsc->progress_shown_at < PROGRESS_INTERVAL) return;
  ormsc->progress_shown_at = elapsed;
  Document *texts = document_new();
  const char *gap = incumbent_progress(ormsc, texts), *visits = *gap ? "visits" : "visits to states";
  const char *states =
      budget->states ? document_format(texts, "%s %s, ", document_count(texts, budget->states), visits) : "";
  const char *line = document_format(texts, "working: %s%s%zu MB, %.0f s", gap, states,
                                     budget_memory(budget, ORMSC_MEMORY_USED) >> 20, elapsed);
  if (elapsed >= SUGGESTION_DELAY && ormsc->query && ormsc->query->kind != IR_QUERY_ASSERT &&
      session_would_gain_by_estimate(ormsc->session))
    line = document_format(texts, "%s; try %s 1e-6", line,
                           machine_word(session_machine(ormsc->session), ORMSC_WORD_WITHIN));
  output_send(ormsc, (OrmscOutput){ORMSC_IS_PROGRESS, .text = line});
  document_free(texts);
}

/* ---- A call ---- */

void limits_renew(Ormsc *ormsc) {
  const OrmscOptions *options = ormsc->options;
  Budget *budget = &ormsc->budget;
  if (!ormsc->session) *budget = budget_start(ormsc->host, 0, 0);
  /* A mark must not depend on how busy the machine is. */
  budget->clock = ormsc->grader ? ORMSC_CLOCK_PROCESSOR : ORMSC_CLOCK_WALL;
  budget->started = budget->last_measured = budget_now(budget);
  budget->overrun = OVERRUN_NONE;
  budget->time_limit = options->time_limit;
  size_t given = options->memory_limit < SIZE_MAX ? (size_t)options->memory_limit : SIZE_MAX;
  budget->memory_limit = given ? given : budget_memory(budget, ORMSC_MEMORY_AVAILABLE) / 5 * 4;
  budget->jobs = ormsc->grader ? 1 : options->jobs; /* there the cores go to other tests */
  budget->eager = options->eager;
  budget->cancelled = &ormsc->cancelled;
  budget->on_progress = show_progress;
  budget->progress_context = ormsc;
  ormsc->progress_shown_at = 0;
}

void limits_start(Ormsc *ormsc) {
  limits_renew(ormsc);
  ormsc->outer_guard = memory_set_guard((MemoryGuard){allows, exhausted, ormsc, GUARDED_BYTES, reclaims});
  ormsc->reserve = malloc(RESERVE_BYTES);
  if (!ormsc->session) return;
  machine_set_stack(session_machine(ormsc->session), ormsc->stack_bytes);
  limits_set_watchable(ormsc, true);
}

void limits_stop(Ormsc *ormsc) {
  limits_set_watchable(ormsc, false);
  memory_set_guard(ormsc->outer_guard);
  free(ormsc->reserve);
  ormsc->cancelled = false;
}

/* ---- From another thread ---- */

bool ormsc_cancel(Ormsc *ormsc) {
  ormsc->cancelled = true;
  return !ormsc->is_reading;
}

bool ormsc_is_cancelled(const Ormsc *ormsc) {
  return ormsc->cancelled;
}

/* `watchable` is a lock: a watchdog takes the session out of it for a moment, and meanwhile the working
   thread cannot free the program. */
void limits_set_watchable(Ormsc *ormsc, bool is_watchable) {
  if (is_watchable) ormsc->watchable = ormsc->session;
  while (!is_watchable && ormsc->is_watchable && !atomic_exchange(&ormsc->watchable, NULL)) continue;
  ormsc->is_watchable = is_watchable;
}

/* Reads what the working thread may be writing. */
#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)

static Overrun unnoticed_overrun(Ormsc *ormsc) {
  if (PEEK(ormsc->budget.overrun)) return OVERRUN_NONE;
  if (ormsc->cancelled) return OVERRUN_INTERRUPT;
  double started, limit = ormsc->options->time_limit;
  __atomic_load(&ormsc->budget.started, &started, __ATOMIC_RELAXED);
  return limit > 0 && budget_now(&ormsc->budget) - started > limit ? OVERRUN_TIME : OVERRUN_NONE;
}

double ormsc_grace(Ormsc *ormsc) {
  Session *session = atomic_exchange(&ormsc->watchable, NULL);
  if (!session) return 0;
  double grace = !unnoticed_overrun(ormsc)     ? 0
                 : session_is_solving(session) ? SOLVER_GRACE_SECONDS
                                               : GRACE_SECONDS;
  ormsc->watchable = session;
  return grace;
}

OrmscStatus ormsc_abandon(Ormsc *ormsc) {
  Session *session = atomic_exchange(&ormsc->watchable, NULL);
  if (!session) return ORMSC_DONE;
  Budget budget = {.overrun = unnoticed_overrun(ormsc), .time_limit = ormsc->options->time_limit};
  if (!budget.overrun) {
    ormsc->watchable = session;
    return ORMSC_DONE;
  }
  const IrQuery *query = ormsc->is_data ? NULL : PEEK(ormsc->query);
  Diagnostic *error = machine_limit_error(&budget, query ? query->span : (Span){0});
  diagnostic_context(error, "it was in one long step, such as working with numbers of millions of digits");
  return context_fail_with(ormsc, error, budget.overrun);
}
