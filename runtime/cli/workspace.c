#include "runtime/cli/workspace.h"

#include <string.h>
#include <strings.h>

#include "runtime/cli/statistics.h"
#include "runtime/cli/watch.h"
#include "runtime/cli/watchdog.h"
#include "runtime/eval/position.h"
#include "runtime/eval/queries.h"
#include "runtime/host/embedded.h"
#include "runtime/host/system.h"
#include "runtime/value/text.h"

const char *query_keyword(const IrQuery *query) {
  static const char *const KEYWORDS[] = {[IR_QUERY_SOLVE] = "solve",
                                         [IR_QUERY_PRINT] = "print",
                                         [IR_QUERY_TABLE] = "table",
                                         [IR_QUERY_ASSERT] = "assert"};
  return KEYWORDS[query->kind];
}

/* ---- Opening and closing ---- */

static bool names_matrix_game(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".tsv") == 0 ||
                       strcasecmp(extension, ".nfg") == 0);
}

/* Puts a program that solves the matrix game in the place of its file. */
static void wrap_matrix_game(Arena *arena, CompileOptions *options) {
  Buffer quoted = {0}, program = {0};
  Value path = text_of_string(options->path);
  value_write(&quoted, path);
  buffer_format(&program, "solve matrix(%s)\nlet game = matrix(%s)\n", quoted.bytes, quoted.bytes);
  options->path = "command line";
  options->text = arena_string(arena, program.bytes, program.length);
  options->length = program.length;
  value_release(path);
  buffer_free(&quoted);
  buffer_free(&program);
}

CompileOptions workspace_begin(Workspace *workspace, Invocation *invocation, const char *path) {
  const Options *options = &invocation->options;
  size_t memory_limit = options->memory_limit ? options->memory_limit : system_memory_available() / 5 * 4;
  *workspace = (Workspace){.invocation = invocation,
                           .console = &invocation->console,
                           .budget = budget_start(options->time_limit, memory_limit),
                           .is_data = names_matrix_game(path)};
  watch_start(workspace);
  CompileOptions compiling = {.files = &POSIX_FILES,
                              .path = path,
                              .defines = options->defines.items,
                              .define_count = options->defines.count,
                              .expressions = options->expressions.items,
                              .expression_count = options->expressions.count,
                              .modules = embedded_stdlib.files,
                              .module_count = embedded_stdlib.count,
                              .no_optimize = options->no_optimize};
  if (workspace->is_data) wrap_matrix_game(&workspace->arena, &compiling);
  return compiling;
}

Status workspace_load(Workspace *workspace, const CompileOptions *options) {
  Diagnostics diagnostics = {0};
  workspace->program = compile(&workspace->arena, options, &diagnostics);
  console_show_all(workspace->console, &diagnostics);
  return workspace->program ? STATUS_DONE : STATUS_ERROR;
}

void workspace_start_session(Workspace *workspace) {
  const Options *options = &workspace->invocation->options;
  const unsigned heuristics = WITHOUT_DEEPENING | WITHOUT_HISTORY | WITHOUT_ASPIRATION | WITHOUT_MINIMAL;
  Settings settings = {.method = options->method,
                       .verify = options->verify,
                       .statistics = options->stats,
                       .search_without = heuristics & ~options->search,
                       .native = (NativeMode)options->native};
  workspace->session =
      session_new(workspace->program, &workspace->budget, settings, workspace->invocation->stack_bytes);
  watch_interrupts();
}

Status workspace_open(Workspace *workspace, Invocation *invocation, const char *path) {
  CompileOptions options = workspace_begin(workspace, invocation, path);
  Status status = workspace_load(workspace, &options);
  if (status) return status;
  workspace_start_session(workspace);
  watchdog_start(workspace);
  return STATUS_DONE;
}

void workspace_close(Workspace *workspace) {
  watchdog_stop(workspace);
  console_end_progress(workspace->console);
  if (workspace->session) {
    workspace_show_warnings(workspace);
    if (workspace->invocation->options.stats) statistics_show(workspace->console, workspace->session);
  }
  watch_stop(workspace);
  if (workspace->session) session_free(workspace->session);
  arena_free(&workspace->arena);
}

/* ---- Messages ---- */

void workspace_show_warnings(Workspace *workspace) {
  console_show_all(workspace->console, &session_machine(workspace->session)->messages.warnings);
}

/* The program that stands for a data file is nothing that its user wrote. */
static void forget_places_in(Diagnostic *error, const Source *source) {
  if (error->span.source == source) error->span = (Span){0};
  size_t kept = 0;
  ARRAY_EACH (note, &error->notes) {
    if (note->span.source == source)
      free(note->text);
    else
      error->notes.items[kept++] = *note;
  }
  error->notes.count = kept;
}

static bool on_one_line(Span a, Span b) {
  return a.source == b.source && span_line(a) == span_line(b);
}

static void note_query(Diagnostic *error, const IrQuery *query) {
  if (!query || !query->span.source || on_one_line(error->span, query->span)) return;
  ARRAY_EACH (note, &error->notes)
    if (on_one_line(note->span, query->span)) return;
  diagnostic_place(error, query->span, "while answering this");
}

static Status status_after(Overrun overrun) {
  return overrun == OVERRUN_INTERRUPT ? STATUS_INTERRUPTED : overrun ? STATUS_LIMIT : STATUS_ERROR;
}

/* A solver's summary has advice of its own; a limit that is reached elsewhere needs some. */
static void help_at_limit(Diagnostic *error, Overrun overrun) {
  ARRAY_EACH (note, &error->notes)
    if (note->kind == NOTE_HELP) return;
  if (overrun == OVERRUN_MEMORY)
    diagnostic_help(error, "build smaller collections, or raise the limit with --memory-limit");
  if (overrun == OVERRUN_TIME)
    diagnostic_help(error, "try smaller parameters, or raise the limit with --time-limit");
}

/* A solver's summary says where the work went; so should a time limit that is reached elsewhere. */
static void note_hot_spot(Workspace *workspace, Diagnostic *error) {
  const Budget *budget = &workspace->budget;
  if (!budget->overrun || budget->overrun == OVERRUN_MEMORY || error->notes.count) return;
  HotSpot hottest = machine_hottest_spot(session_machine(workspace->session), false);
  if (hottest.work > budget->work / 4)
    machine_note_hot_spot(session_machine(workspace->session), error, hottest.span);
}

Status workspace_fail(Workspace *workspace) {
  workspace_show_warnings(workspace);
  Diagnostic *error = machine_take_error(session_machine(workspace->session));
  note_hot_spot(workspace, error);
  note_query(error, workspace->query);
  return workspace_fail_with(workspace, error, workspace->budget.overrun);
}

Status workspace_fail_with(Workspace *workspace, Diagnostic *error, Overrun overrun) {
  help_at_limit(error, overrun);
  if (workspace->is_data) forget_places_in(error, workspace->program->source);
  console_fail(workspace->console, error);
  return status_after(overrun);
}

bool workspace_is_in_time(Workspace *workspace) {
  return budget_is_in_time(&workspace->budget) ||
         machine_fail_budget(session_machine(workspace->session),
                             workspace->query ? workspace->query->span : (Span){0});
}

/* ---- The subject ---- */

static Value first_value(Workspace *workspace, const IrQuery *query, Span *span) {
  workspace->query = query;
  *span = query->exprs[0]->span;
  Values cells = {0};
  bool evaluated = query_evaluate(session_machine(workspace->session), query, &cells);
  Value first = evaluated ? value_retain(cells.items[0]) : VALUE_NONE;
  values_free(&cells);
  return first;
}

static Value start_of_last_model(Machine *machine, Span *span) {
  const IrProgram *program = machine->program;
  const IrModel *last = NULL;
  for (size_t i = 0; i < program->model_count; i++)
    if (program->models[i]->span.source == program->source) last = program->models[i];
  if (!last) {
    machine_fail(machine, (Span){0}, "%s has no `solve` line and no model", program->source->name);
    return machine_help(machine, "name a position with -e, as in -e 'Hanoi(3)'");
  }
  *span = last->span;
  Value *defaults = memory_zeroed(last->argument_count, sizeof *defaults);
  Value start = position_new(machine, last->span, last, defaults);
  free(defaults);
  return start;
}

Value workspace_subject(Workspace *workspace, Span *span) {
  const IrProgram *program = workspace->program;
  size_t given = workspace->invocation->options.expressions.count;
  if (given > 1)
    return machine_fail(session_machine(workspace->session), (Span){0},
                        "this command works on one position, but -e gives %zu", given);
  for (size_t i = 0; i < program->query_count; i++)
    if (given || program->queries[i].kind == IR_QUERY_SOLVE)
      return first_value(workspace, &program->queries[i], span);
  return start_of_last_model(session_machine(workspace->session), span);
}

Status workspace_use_subject(Invocation *invocation,
                             Status (*use)(Workspace *workspace, Span span, Value subject)) {
  Workspace workspace;
  Span span = {0};
  Status status = workspace_open(&workspace, invocation, invocation->options.operands.items[0]);
  Value subject = status ? VALUE_NONE : workspace_subject(&workspace, &span);
  if (!status) status = value_is_none(subject) ? workspace_fail(&workspace) : use(&workspace, span, subject);
  value_release(subject);
  workspace_close(&workspace);
  return status;
}
