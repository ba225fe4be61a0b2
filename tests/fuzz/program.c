/* Whole programs: compiled, and for the evaluator also run, with the work shown. */
#include "lang/analysis.h"
#include "runtime/eval/queries.h"
#include "runtime/host/embedded.h"
#include "runtime/render/render.h"
#include "runtime/report/report.h"
#include "tests/fuzz/fuzz.h"

enum { STACK_BYTES = 2 << 20 };

static void show_all(Diagnostics *diagnostics) {
  ARRAY_EACH (diagnostic, diagnostics) fuzz_show(*diagnostic);
  ARRAY_FREE(diagnostics);
}

/* It is given no files, so a made-up program can import and read nothing. */
static const IrProgram *compile_alone(Arena *arena, const char *bytes, size_t length) {
  Analysis analysis = {0};
  CompileOptions options = {.analysis = &analysis,
                            .path = "input.orms",
                            .text = length ? bytes : "",
                            .length = length,
                            .modules = embedded_stdlib.files,
                            .module_count = embedded_stdlib.count};
  Diagnostics diagnostics = {0};
  const IrProgram *program = compile(arena, &options, &diagnostics);
  FUZZ_REQUIRE(program || diagnostics.count);
  analysis_free(&analysis);
  show_all(&diagnostics);
  return program;
}

void fuzz_source(const char *bytes, size_t length) {
  Arena arena = {0};
  compile_alone(&arena, bytes, length);
  arena_free(&arena);
}

static bool fill_document(Session *session, const IrQuery *query, const Values *cells, ReportOptions options,
                          Document *document) {
  switch (query->kind) {
  case IR_QUERY_TABLE: return report_table(session_machine(session), query, cells, options.json, document);
  case IR_QUERY_GRID: return report_grid(session_machine(session), query, cells, options.json, document);
  case IR_QUERY_PRINT: return report_print(session_machine(session), query, cells, false, document);
  default: return report_solve(session, query->exprs[0]->span, cells->items[0], options, document);
  }
}

static void write_every_way(const Document *document) {
  Buffer out = {0};
  render_text(&out, document, false);
  render_latex(&out, document, true);
  render_html(&out, document);
  render_csv(&out, document);
  buffer_free(&out);
}

static bool answer(Session *session, const IrQuery *query, ReportOptions options) {
  if (query->kind == IR_QUERY_ASSERT) return query_assert(session_machine(session), query) == VERDICT_HOLDS;
  Values cells = {0};
  Document *document = document_new();
  bool answered = query_evaluate(session_machine(session), query, &cells) &&
                  fill_document(session, query, &cells, options, document);
  if (answered) write_every_way(document);
  document_free(document);
  values_free(&cells);
  return answered;
}

static void run_queries(const IrProgram *program, OrmscOptions settings, ReportOptions options) {
  Budget budget = fuzz_budget();
  Session *session = session_new(program, &budget, settings, STACK_BYTES);
  bool answered = true;
  for (size_t i = 0; answered && i < program->query_count && budget_poll(&budget); i++)
    answered = answer(session, &program->queries[i], options);
  Diagnostic *error = machine_take_error(session_machine(session));
  FUZZ_REQUIRE(answered == !error);
  if (error) fuzz_show(error);
  show_all(&session_machine(session)->messages.warnings);
  session_free(session);
}

/* The length picks the flags, so that an ordinary file is a seed as it stands. */
void fuzz_evaluator(const char *bytes, size_t length) {
  Arena arena = {0};
  const IrProgram *program = compile_alone(&arena, bytes, length);
  if (program)
    run_queries(program, (OrmscOptions){.native = ORMSC_NATIVE_NEVER, .verify = length % 5 == 0},
                (ReportOptions){.explain = length % 2 == 0, .json = length % 7 == 0});
  arena_free(&arena);
}
