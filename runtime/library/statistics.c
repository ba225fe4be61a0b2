/* The work of each method, the solvers' remarks, and the time and memory of the whole run. */
#include "runtime/library/context.h"

static void add_table(Document *document, const Statistics *statistics) {
  static const char *const HEADERS[] = {"model", "method", "runs", "states", "expansions", "seconds"};
  Table *sheet = document_table(document);
  for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
    table_column(sheet, i < 2 ? ALIGN_LEFT : ALIGN_RIGHT, HEADERS[i]);
  ARRAY_EACH (statistic, &statistics->methods) {
    table_row(sheet);
    table_cell(sheet, "%s", statistic->subject);
    table_cell(sheet, "%s", statistic->method);
    table_cell(sheet, "%s", document_count(document, statistic->runs));
    table_cell(sheet, "%s", document_count(document, statistic->states));
    table_cell(sheet, "%s", document_count(document, statistic->expansions));
    table_cell(sheet, "%.3f", statistic->seconds);
  }
}

static void add_methods(Json *methods, const Statistics *statistics) {
  ARRAY_EACH (statistic, &statistics->methods) {
    Json *object = json_object(methods, NULL);
    json_text(object, "model", statistic->subject);
    json_text(object, "method", statistic->method);
    json_count(object, "runs", statistic->runs);
    json_count(object, "states", statistic->states);
    json_count(object, "expansions", statistic->expansions);
    json_measure(object, "seconds", statistic->seconds);
  }
}

void statistics_show(Ormsc *ormsc) {
  double seconds = budget_elapsed(&ormsc->budget);
  profile_remark(&ormsc->profile, ormsc->session);
  session_remark_on_kernels(ormsc->session);
  const Statistics *statistics = session_statistics(ormsc->session);
  size_t peak = budget_memory(&ormsc->budget, ORMSC_MEMORY_PEAK);
  Document *document = output_new_document();
  document_heading(document, "Statistics: %.3f s, %.1f MB at the peak", seconds, (double)peak / (1 << 20));
  if (statistics->methods.count) add_table(document, statistics);
  json_text(document->fields, "kind", "statistics");
  json_measure(document->fields, "seconds", seconds);
  json_count(document->fields, "peak_bytes", peak);
  add_methods(json_array(document->fields, "methods"), statistics);
  Json *remarks = json_array(document->fields, "remarks");
  ARRAY_EACH (remark, &statistics->remarks) {
    document_paragraph(document, "%s", *remark);
    json_text(remarks, NULL, *remark);
  }
  output_document(ormsc, (OrmscOutput){.role = ORMSC_IS_STATISTICS}, document);
}
