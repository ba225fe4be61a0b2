#include "runtime/cli/watch.h"

#include <unistd.h>

#include "runtime/cli/statistics.h"
#include "runtime/host/system.h"

enum {
  GUARDED_BYTES = 1 << 20, /* smaller allocations are left to the budget */
  RESERVE_BYTES = 1 << 20, /* kept back for the last message */
};

static const double PROGRESS_DELAY = 1, PROGRESS_INTERVAL = 0.2;
/* Some programs, such as `timeout`, send a signal twice at once: to the process, and to its group. */
static const double ECHO_SECONDS = 0.2;

/* ---- Memory ---- */

/* Work that can start again with less is let past the limit, just far enough to stop in the ordinary way. */
static bool allows(void *context, size_t bytes) {
  Workspace *workspace = context;
  Budget *budget = &workspace->budget;
  if (budget_make_room(budget, bytes)) return true;
  budget_run_out_of_memory(budget, bytes);
  size_t needed = budget->memory_used + bytes;
  return workspace->session && session_machine(workspace->session)->cache.restartable &&
         needed / 2 < budget->memory_limit && needed < system_memory_available();
}

static bool reclaims(void *context) {
  return budget_reclaim(&((Workspace *)context)->budget) >= GUARDED_BYTES;
}

static void end_briefly(void *context, Shortage shortage, size_t bytes) {
  (void)context, (void)shortage, (void)bytes;
  fputs("error: there is no memory left\n", stderr);
  _exit(STATUS_LIMIT);
}

void watch_without_workspace(void) {
  memory_set_guard((MemoryGuard){.exhausted = end_briefly});
}

static void report_exhaustion(Workspace *workspace, Shortage shortage, size_t bytes) {
  Machine *machine = session_machine(workspace->session);
  Span span = session_open_question(workspace->session);
  if (!span.source && workspace->query) span = workspace->query->span;
  bool is_at_limit = workspace->budget.overrun == OVERRUN_MEMORY;
  machine_drop_error(machine);
  budget_run_out_of_memory(&workspace->budget, bytes);
  if (shortage == SHORTAGE_OF_STACK) {
    machine_fail(machine, span, "a value here is nested too deeply for the memory that there is");
    machine_help(machine, "keep a long history in one flat list, as in `xs + [x]`, instead of `[xs, x]`");
  } else {
    if (is_at_limit)
      machine_fail_budget(machine, span);
    else
      machine_fail_system_memory(machine, span);
    session_summarize(workspace->session, machine->error);
  }
  workspace_fail(workspace);
  if (workspace->invocation->options.stats) statistics_show(workspace->console, workspace->session);
}

static void exhausted(void *context, Shortage shortage, size_t bytes) {
  Workspace *workspace = context;
  free(workspace->reserve);
  watch_without_workspace();
  if (workspace->session)
    report_exhaustion(workspace, shortage, bytes);
  else
    console_fail(workspace->console,
                 diagnostic_new(SEVERITY_ERROR, (Span){0}, "there is not enough memory to read the file"));
  exit(STATUS_LIMIT);
}

MemoryGuard watch_guard(Workspace *workspace) {
  return (MemoryGuard){allows, exhausted, workspace, GUARDED_BYTES, reclaims};
}

/* ---- Progress ---- */

static void show_progress(void *context, const Budget *budget) {
  Workspace *workspace = context;
  double elapsed = budget_elapsed(budget);
  if (elapsed < PROGRESS_DELAY || elapsed - workspace->progress_shown_at < PROGRESS_INTERVAL) return;
  workspace->progress_shown_at = elapsed;
  Document *texts = document_new();
  const char *states =
      budget->states ? document_format(texts, "%s visits to states, ", document_count(texts, budget->states))
                     : "";
  console_progress(workspace->console, document_format(texts, "working: %s%zu MB, %.0f s (Ctrl-C stops)",
                                                       states, system_memory_used() >> 20, elapsed));
  document_free(texts);
}

void watch_start(Workspace *workspace) {
  memory_set_guard(watch_guard(workspace));
  workspace->reserve = malloc(RESERVE_BYTES);
  if (workspace->console->shows_progress) workspace->budget.on_progress = show_progress;
  workspace->budget.progress_context = workspace;
}

void watch_stop(Workspace *workspace) {
  watch_without_workspace();
  free(workspace->reserve);
}

/* ---- Ctrl-C ---- */

static void on_interrupt(int signal_number) {
  static double first_at;
  (void)signal_number;
  double now = system_seconds();
  if (!budget_interrupted) first_at = now;
  if (now - first_at > ECHO_SECONDS) _exit(STATUS_INTERRUPTED);
  budget_interrupted = 1;
}

void watch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
}
