/* ormsc_run(): answers the queries in order, and stops at the first that fails. */
#include "runtime/engine/session.h"
#include "runtime/eval/queries.h"
#include "runtime/library/context.h"
#include "runtime/report/model/model.h"

static bool fill_document(Ormsc *ormsc, const IrQuery *query, const Values *cells, Document *document) {
  const OrmscOptions *options = ormsc->options;
  Machine *machine = session_machine(ormsc->session);
  if (query->kind == IR_QUERY_TABLE) return report_table(machine, query, cells, options->json, document);
  bool names_results = document->is_worksheet || handout_is_whole(options);
  if (query->kind == IR_QUERY_GRID) {
    if (names_results) report_name_grid(machine, query, document);
    return report_grid(machine, query, cells, options->json, document);
  }
  if (query->kind == IR_QUERY_PRINT) {
    bool as_row = !options->json && options->format == ORMSC_CSV;
    if (!report_print(machine, query, cells, as_row, document)) return false;
    if (names_results) report_name_printed(machine, query, cells, document);
    return true;
  }
  ReportOptions reporting = {.full = options->full,
                             .explain = options->explain || document->is_worksheet || options->start_policy,
                             .tableaux = options->tableaux,
                             .json = options->json};
  session_keep_incumbent(ormsc->session, cells->items[0]);
  if (!report_solve(ormsc->session, query->exprs[0]->span, cells->items[0], reporting, document))
    return false;
  session_keep_incumbent(ormsc->session, VALUE_NONE);
  return true;
}

/* A report has the ± in its headline. Other results are bare numbers, so a warning goes with the first.
   A typeset page is read without the warning, so there each also gets a note. */
static void mark_estimates(Ormsc *ormsc, const IrQuery *query, Document *document) {
  Machine *machine = session_machine(ormsc->session);
  const char *within = report_error(document, ormsc->options->within);
  machine->digits.decimals = true;
  if (query->kind != IR_QUERY_SOLVE) json_text(document->fields, "within", within);
  if (ormsc->options->json && query->kind != IR_QUERY_SOLVE) return;
  Diagnostic *warning =
      machine_warn(machine, (Span){0}, "under `%s`, the values of models are estimates, each ± %s",
                   machine_word(machine, ORMSC_WORD_WITHIN), within);
  if (warning)
    diagnostic_context(
        warning, "what is worked out from them, such as a comparison, can differ from the exact answer");
}

static bool evaluate(Ormsc *ormsc, const IrQuery *query, Document *document) {
  Machine *machine = session_machine(ormsc->session);
  NumberStyle style = machine->digits;
  Values cells = {0};
  bool answered = query_evaluate(machine, query, &cells);
  bool is_estimate = answered && session_shows_estimates(ormsc->session, query);
  if (is_estimate) mark_estimates(ormsc, query, document);
  answered = answered && fill_document(ormsc, query, &cells, document);
  machine->digits = style;
  bool is_typeset = ormsc->options->format == ORMSC_LATEX || ormsc->options->format == ORMSC_HTML;
  if (answered && is_estimate && is_typeset && query->kind != IR_QUERY_SOLVE)
    document_note(document, "The values of models are estimates, each ± %s.",
                  report_error(document, ormsc->options->within));
  if (answered) slips_warn_infeasible(ormsc->session, &cells);
  values_free(&cells);
  return answered;
}

/* After the result comes the working of the questions that it asked. */
static bool evaluate_with_traces(Ormsc *ormsc, const IrQuery *query, Document *document) {
  ReportOptions options = {.full = ormsc->options->full, .explain = true};
  Report report = report_start(ormsc->session, query->span, options, document);
  QuestionLog log;
  question_log_start(&log, &report);
  if (!question_log_finish(&log, evaluate(ormsc, query, document))) return false;
  report_finish(&report);
  return true;
}

static bool is_tabular(const IrQuery *query) {
  return query->kind == IR_QUERY_TABLE || query->kind == IR_QUERY_GRID;
}

/* A blank line sets off a report, and parts two tables. In LaTeX it starts every paragraph. */
static bool needs_blank_line(const OrmscOptions *options, const IrQuery *before, const IrQuery *query) {
  if (!before || options->json) return false;
  if (handout_is_wanted(options)) return true;
  return before->kind == IR_QUERY_SOLVE || query->kind == IR_QUERY_SOLVE ||
         (is_tabular(before) && is_tabular(query));
}

static Document *start_document(const IrQuery *query) {
  static const char *const KEYWORDS[] = {[IR_QUERY_SOLVE] = "solve",
                                         [IR_QUERY_PRINT] = "print",
                                         [IR_QUERY_TABLE] = "table",
                                         [IR_QUERY_GRID] = "grid",
                                         [IR_QUERY_ASSERT] = "assert"};
  Document *document = output_new_document();
  json_text(document->fields, "query", KEYWORDS[query->kind]);
  if (query->span.source) json_count(document->fields, "line", span_line(query->span));
  return document;
}

/* NULL on an error, which is left in the machine. */
static Document *document_of(Ormsc *ormsc, const IrQuery *query) {
  const OrmscOptions *options = ormsc->options;
  bool traces = (options->explain || options->worksheet) && !options->json && query->kind != IR_QUERY_SOLVE;
  Document *document = start_document(query);
  document->is_worksheet = options->worksheet && !options->json;
  document->fields->style = &session_machine(ormsc->session)->digits;
  if ((traces ? evaluate_with_traces : evaluate)(ormsc, query, document) && context_is_in_time(ormsc))
    return document;
  document_free(document);
  return NULL;
}

/* `before` is the last query that showed something, or NULL. */
static OrmscStatus answer(Ormsc *ormsc, const IrQuery *before, const IrQuery *query) {
  Document *document = document_of(ormsc, query);
  if (session_recover(ormsc->session) && !document) document = document_of(ormsc, query);
  if (!document) return context_fail(ormsc);
  context_show_warnings(ormsc);
  bool follows_working = before && ormsc->showed_working;
  ormsc->showed_working = document->blocks.count > 1 && !ormsc->options->json;
  OrmscOutput output = {.place = place_of(query->span),
                        .stands_apart = follows_working || needs_blank_line(ormsc->options, before, query)};
  return output_document(ormsc, output, document);
}

static OrmscStatus check_assertion(Ormsc *ormsc, const IrQuery *query) {
  Verdict verdict = query_assert(session_machine(ormsc->session), query);
  if (verdict == VERDICT_ERROR || (verdict == VERDICT_HOLDS && !context_is_in_time(ormsc)))
    return context_fail(ormsc);
  context_show_warnings(ormsc);
  Document *document = start_document(query);
  json_text(document->fields, "kind", "assertion");
  json_bool(document->fields, "holds", verdict == VERDICT_HOLDS);
  OrmscStatus status = output_document(ormsc, (OrmscOutput){.place = place_of(query->span)}, document);
  if (verdict == VERDICT_HOLDS) return status;
  context_fail(ormsc);
  return ORMSC_FAILED;
}

static OrmscStatus run_query(Ormsc *ormsc, const IrQuery *before, const IrQuery *query) {
  ormsc->query = query;
  ormsc->has_shown_result = before;
  if (!budget_poll(&ormsc->budget)) {
    machine_fail_budget(session_machine(ormsc->session), query->span);
    return context_fail(ormsc);
  }
  return query->kind == IR_QUERY_ASSERT ? check_assertion(ormsc, query) : answer(ormsc, before, query);
}

static OrmscStatus run_queries(Ormsc *ormsc) {
  if (ormsc->program->is_sealed) {
    Diagnostic *error =
        PLACELESS_ERROR("%s is a sealed exercise, which can only mark an answer", ormsc->path);
    diagnostic_help(error, "to mark your answer, use `grade` with this file and yours");
    return output_message(ormsc, error);
  }
  OrmscStatus status = ORMSC_DONE;
  const IrQuery *before = NULL;
  for (size_t i = 0; !status && i < ormsc->program->query_count; i++) {
    const IrQuery *query = &ormsc->program->queries[i];
    status = run_query(ormsc, before, query);
    if (query->kind != IR_QUERY_ASSERT) before = query;
  }
  if (status <= ORMSC_ERROR) slips_warn_unavailable(ormsc->session);
  return status;
}

OrmscStatus ormsc_run(Ormsc *ormsc, const char *path, const char *text) {
  return context_run(ormsc, path, text, run_queries);
}
