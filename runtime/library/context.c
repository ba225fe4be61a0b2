#include "runtime/library/context.h"

#include <string.h>
#include <strings.h>

#include "runtime/host/embedded.h"
#include "runtime/tools/lsp/lsp.h"
#include "runtime/tools/page/page.h"
#include "runtime/value/text.h"

/* ---- Calls ---- */

typedef struct LibraryCall {
  Ormsc *ormsc;
  OrmscStatus (*work)(Ormsc *ormsc, void *argument);
  void *argument;
} LibraryCall;

static int call_within_limits(void *argument, size_t stack_bytes) {
  const LibraryCall *call = argument;
  call->ormsc->stack_bytes = stack_bytes;
  /* The last eighth is for what runs between two checks, and for the last message. */
  uintptr_t outer_limit = stack_limit;
  stack_limit = (uintptr_t)__builtin_frame_address(0) - stack_bytes / 8 * 7;
  limits_start(call->ormsc);
  OrmscStatus status = call->work(call->ormsc, call->argument);
  limits_stop(call->ormsc);
  stack_limit = outer_limit;
  return (int)status;
}

OrmscStatus context_call(Ormsc *ormsc, OrmscStatus (*work)(Ormsc *ormsc, void *argument), void *argument) {
  enum { CALLERS_STACK_BYTES = 512 << 10 };
  const OrmscHost *host = ormsc->host;
  LibraryCall call = {ormsc, work, argument};
  return (OrmscStatus)(host->with_stack ? host->with_stack(host->context, call_within_limits, &call)
                                        : call_within_limits(&call, CALLERS_STACK_BYTES));
}

Ormsc *ormsc_open(const OrmscHost *host, const OrmscOptions *options) {
  static atomic_flag has_guarded_gmp = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&has_guarded_gmp)) number_use_guarded_memory();
  Ormsc *ormsc = memory_zeroed(1, sizeof *ormsc);
  ormsc->host = host ? host : &ORMSC_DEFAULT_HOST;
  ormsc->options = options;
  return ormsc;
}

static OrmscStatus end_program(Ormsc *ormsc, void *unused) {
  (void)unused;
  context_end(ormsc);
  return ORMSC_DONE;
}

void ormsc_close(Ormsc *ormsc) {
  if (!ormsc) return;
  if (ormsc->session) context_call(ormsc, end_program, NULL);
  grader_free(ormsc->grader);
  lsp_free(ormsc->server);
  free(ormsc);
}

/* ---- Programs ---- */

/* The built-in function that makes a game of such a file. NULL for a program. */
static const char *loader_of(const char *path) {
  const char *extension = strrchr(path, '.');
  if (!extension) return NULL;
  if (!strcasecmp(extension, ".efg")) return "read";
  return !strcasecmp(extension, ".csv") || !strcasecmp(extension, ".tsv") || !strcasecmp(extension, ".nfg")
             ? "matrix"
             : NULL;
}

/* Puts a program that solves the game in the place of its file. */
static void wrap_game(Arena *arena, CompileOptions *options) {
  const char *loader = loader_of(options->path);
  Buffer quoted = {0}, program = {0};
  Value path = text_of_string(options->path);
  value_write(&quoted, path);
  buffer_format(&program, "solve %s(%s)\nlet game = %s(%s)\n", loader, quoted.bytes, loader, quoted.bytes);
  options->path = "command line";
  options->text = arena_string(arena, program.bytes, program.length);
  options->length = program.length;
  value_release(path);
  buffer_free(&quoted);
  buffer_free(&program);
}

CompileOptions context_begin(Ormsc *ormsc, const char *path, const char *text) {
  if (ormsc->session) {
    context_end(ormsc);
    limits_renew(ormsc);
  }
  const OrmscOptions *options = ormsc->options;
  ormsc->path = path;
  ormsc->warned_of_fractions = false;
  ormsc->is_data = loader_of(path);
  CompileOptions compiling = {.host = ormsc->host,
                              .path = path,
                              .text = text,
                              .length = text ? strlen(text) : 0,
                              .defines = options->defines.items,
                              .define_count = options->defines.count,
                              .expressions = options->expressions.items,
                              .expression_count = options->expressions.count,
                              .modules = embedded_stdlib.files,
                              .module_count = embedded_stdlib.count,
                              .no_optimize = options->no_optimize};
  if (ormsc->is_data) wrap_game(&ormsc->arena, &compiling);
  return compiling;
}

bool context_compile(Ormsc *ormsc, const CompileOptions *options, Diagnostics *problems) {
  ormsc->is_reading = true;
  ormsc->program = compile(&ormsc->arena, options, problems);
  ormsc->is_reading = false;
  return ormsc->program;
}

void context_start_session(Ormsc *ormsc) {
  ormsc->profile = profile_start(&ormsc->budget);
  ormsc->session = session_new(ormsc->program, &ormsc->budget, *ormsc->options, ormsc->stack_bytes);
  limits_set_watchable(ormsc, true);
}

void context_end(Ormsc *ormsc) {
  limits_set_watchable(ormsc, false);
  stepper_free(ormsc->stepper);
  page_close(ormsc->live_page);
  Session *session = ormsc->session;
  if (session) context_show_warnings(ormsc);
  if (session && ormsc->options->statistics) statistics_show(ormsc);
  ormsc->stepper = NULL;
  ormsc->live_page = NULL;
  ormsc->session = NULL;
  ormsc->query = NULL;
  if (session) session_free(session);
  arena_free(&ormsc->arena);
}

typedef struct ProgramCall {
  const char *path, *text;
  OrmscStatus (*work)(Ormsc *ormsc);
} ProgramCall;

static OrmscStatus work_on_program(Ormsc *ormsc, void *argument) {
  const ProgramCall *call = argument;
  CompileOptions options = context_begin(ormsc, call->path, call->text);
  Diagnostics problems = {0};
  bool is_right = context_compile(ormsc, &options, &problems);
  output_messages(ormsc, &problems);
  if (is_right) context_start_session(ormsc);
  OrmscStatus status = is_right ? call->work(ormsc) : ORMSC_ERROR;
  OrmscStatus closing = handout_close(ormsc);
  if (!status) status = closing;
  if (status || !(ormsc->stepper || ormsc->live_page)) context_end(ormsc);
  return status;
}

OrmscStatus context_run(Ormsc *ormsc, const char *path, const char *text, OrmscStatus (*work)(Ormsc *ormsc)) {
  return context_call(ormsc, work_on_program, &(ProgramCall){path, text, work});
}

/* ---- Messages ---- */

void context_show_warnings(Ormsc *ormsc) {
  output_messages(ormsc, &session_machine(ormsc->session)->messages.warnings);
}

/* The program for a data file was generated, so places in it would mean nothing to the user. */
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

static OrmscStatus status_after(Overrun overrun) {
  return overrun == OVERRUN_INTERRUPT ? ORMSC_CANCELLED : overrun ? ORMSC_LIMIT : ORMSC_ERROR;
}

/* A solver's summary has advice of its own; a limit that is reached elsewhere needs some. */
static void help_at_limit(const OrmscHost *host, Diagnostic *error, Overrun overrun) {
  ARRAY_EACH (note, &error->notes)
    if (note->kind == NOTE_HELP) return;
  if (overrun == OVERRUN_MEMORY)
    diagnostic_help(error, "build smaller collections, or raise the limit with %s",
                    word_for(host, ORMSC_WORD_MEMORY_LIMIT));
  if (overrun == OVERRUN_TIME)
    diagnostic_help(error, "try smaller parameters, or raise the limit with %s",
                    word_for(host, ORMSC_WORD_TIME_LIMIT));
}

/* A solver's summary says where the work went; so should a time limit that is reached elsewhere. */
static void note_hot_spot(Ormsc *ormsc, Diagnostic *error) {
  const Budget *budget = &ormsc->budget;
  if (!budget->overrun || budget->overrun == OVERRUN_MEMORY || error->notes.count) return;
  HotSpot hottest = machine_hottest_spot(session_machine(ormsc->session), false);
  if (hottest.work > budget->work / 4)
    machine_note_hot_spot(session_machine(ormsc->session), error, hottest.span);
}

OrmscStatus context_fail(Ormsc *ormsc) {
  context_show_warnings(ormsc);
  Diagnostic *error = machine_take_error(session_machine(ormsc->session));
  note_hot_spot(ormsc, error);
  note_query(error, ormsc->query);
  incumbent_show(ormsc);
  return context_fail_with(ormsc, error, ormsc->budget.overrun);
}

OrmscStatus context_fail_with(Ormsc *ormsc, Diagnostic *error, Overrun overrun) {
  help_at_limit(ormsc->host, error, overrun);
  if (ormsc->is_data) forget_places_in(error, ormsc->program->source);
  output_message(ormsc, error);
  return status_after(overrun);
}

bool context_is_in_time(Ormsc *ormsc) {
  return budget_is_in_time(&ormsc->budget) ||
         machine_fail_budget(session_machine(ormsc->session), ormsc->query ? ormsc->query->span : (Span){0});
}
