/* `ormsc run`: answers the queries in order, and stops at the first that fails. */
#include "runtime/cli/workspace.h"
#include "runtime/engine/slips.h"
#include "runtime/eval/queries.h"
#include "runtime/report/minimax/trace.h"
#include "runtime/report/queries.h"

static bool fill_document(Workspace *workspace, const IrQuery *query, const Values *cells,
                          Document *document) {
  const Options *options = &workspace->invocation->options;
  Machine *machine = session_machine(workspace->session);
  if (query->kind == IR_QUERY_TABLE) return report_table(machine, query, cells, options->json, document);
  if (query->kind == IR_QUERY_PRINT) {
    bool as_row = !options->json && options->format == FORMAT_CSV;
    return report_print(machine, query, cells, as_row, document);
  }
  ReportOptions reporting = {.full = options->full, .explain = options->explain, .json = options->json};
  return report_solve(workspace->session, query->exprs[0]->span, cells->items[0], reporting, document);
}

static bool evaluate(Workspace *workspace, const IrQuery *query, Document *document) {
  Values cells = {0};
  bool answered = query_evaluate(session_machine(workspace->session), query, &cells) &&
                  fill_document(workspace, query, &cells, document);
  if (answered) slips_warn_infeasible(workspace->session, &cells);
  values_free(&cells);
  return answered;
}

/* After the result comes the trace of each alpha-beta search that it took. */
static bool evaluate_with_traces(Workspace *workspace, const IrQuery *query, Document *document) {
  Report report = {.session = workspace->session,
                   .machine = session_machine(workspace->session),
                   .span = query->span,
                   .options = {.full = workspace->invocation->options.full, .explain = true},
                   .document = document};
  SearchLog log;
  search_log_start(&log, report.machine);
  bool answered = evaluate(workspace, query, document);
  if (!search_log_finish(&log, answered ? &report : NULL)) return false;
  report_finish(&report);
  return answered;
}

/* A blank line sets off a report, and parts two tables. In LaTeX it starts every paragraph. */
static bool needs_blank_line(const Console *console, const IrQuery *before, const IrQuery *query) {
  if (!before || console->json) return false;
  if (console->format == FORMAT_LATEX) return true;
  return before->kind == IR_QUERY_SOLVE || query->kind == IR_QUERY_SOLVE ||
         (before->kind == IR_QUERY_TABLE && query->kind == IR_QUERY_TABLE);
}

static Status write_blank_line(Console *console) {
  Buffer line = {0};
  buffer_add_char(&line, '\n');
  return console_write(console, &line);
}

static Document *start_document(const IrQuery *query) {
  Document *document = console_new_document();
  json_text(document->fields, "query", query_keyword(query));
  if (query->span.source) json_count(document->fields, "line", span_line(query->span));
  return document;
}

/* NULL on an error, which is left in the machine. */
static Document *document_of(Workspace *workspace, const IrQuery *query) {
  const Options *options = &workspace->invocation->options;
  bool traces = options->explain && !options->json && query->kind != IR_QUERY_SOLVE;
  Document *document = start_document(query);
  if ((traces ? evaluate_with_traces : evaluate)(workspace, query, document) &&
      workspace_is_in_time(workspace))
    return document;
  document_free(document);
  return NULL;
}

/* `before` is the last query that showed something, or NULL. */
static Status answer(Workspace *workspace, const IrQuery *before, const IrQuery *query) {
  Document *document = document_of(workspace, query);
  if (session_recover(workspace->session) && !document) document = document_of(workspace, query);
  if (!document) return workspace_fail(workspace);
  workspace_show_warnings(workspace);
  Console *console = workspace->console;
  Status status = needs_blank_line(console, before, query) ? write_blank_line(console) : STATUS_DONE;
  if (!status) status = console_write_document(console, document);
  document_free(document);
  return status;
}

static Status check_assertion(Workspace *workspace, const IrQuery *query) {
  Verdict verdict = query_assert(session_machine(workspace->session), query);
  if (verdict == VERDICT_ERROR || (verdict == VERDICT_HOLDS && !workspace_is_in_time(workspace)))
    return workspace_fail(workspace);
  workspace_show_warnings(workspace);
  Document *document = start_document(query);
  json_text(document->fields, "kind", "assertion");
  json_bool(document->fields, "holds", verdict == VERDICT_HOLDS);
  Status status = console_write_document(workspace->console, document);
  document_free(document);
  if (verdict == VERDICT_HOLDS) return status;
  workspace_fail(workspace);
  return STATUS_FAILED;
}

static Status run_query(Workspace *workspace, const IrQuery *before, const IrQuery *query) {
  workspace->query = query;
  if (!budget_poll(&workspace->budget)) {
    machine_fail_budget(session_machine(workspace->session), query->span);
    return workspace_fail(workspace);
  }
  return query->kind == IR_QUERY_ASSERT ? check_assertion(workspace, query)
                                        : answer(workspace, before, query);
}

Status command_run(Invocation *invocation) {
  Workspace workspace;
  Status status = workspace_open(&workspace, invocation, invocation->options.operands.items[0]);
  const IrQuery *before = NULL;
  for (size_t i = 0; !status && i < workspace.program->query_count; i++) {
    const IrQuery *query = &workspace.program->queries[i];
    status = run_query(&workspace, before, query);
    if (query->kind != IR_QUERY_ASSERT) before = query;
  }
  if (workspace.session && status <= STATUS_ERROR) slips_warn_unavailable(workspace.session);
  workspace_close(&workspace);
  return status;
}
