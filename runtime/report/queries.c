/* What `print` and `table` show. */
#include "runtime/report/report.h"

#include "runtime/value/text.h"
#include "runtime/value/value.h"

/* Gives the text of cell `index`, which lasts until `text` changes, or NULL on an error. */
static const char *print_cell(Machine *machine, const IrQuery *query, const Values *cells, size_t index,
                              Buffer *text) {
  Span span = query->exprs[index % query->expr_count]->span;
  buffer_truncate(text, 0);
  bool is_whole =
      value_print_within(text, cells->items[index], LIMIT_PRINTED_BYTES, machine->digits, machine->budget);
  if (!machine_spend(machine, span, 1)) return NULL;
  if (is_whole) return buffer_string(text);
  machine_fail(machine, span, "this is too long to print: it would take more than %d MB",
               LIMIT_PRINTED_BYTES >> 20);
  machine_help(machine, "print a part of it, as in `xs[1..10]`, or its length, `len(xs)`");
  return NULL;
}

bool report_print(Machine *machine, const IrQuery *query, const Values *cells, bool as_row,
                  Document *document) {
  Buffer text = {0}, line = {0};
  json_text(document->fields, "kind", "values");
  Json *values = json_array(document->fields, "values");
  Table *table = as_row ? document_table(document) : NULL;
  if (table) {
    table->flush = true;
    table_row(table);
  }
  const char *cell = "";
  for (size_t i = 0; i < cells->count && (cell = print_cell(machine, query, cells, i, &text)); i++) {
    buffer_format(&line, "%s%s", i ? " " : "", cell);
    json_text(values, NULL, cell);
    if (!table) continue;
    table_column(table, ALIGN_LEFT, "");
    table_cell(table, "%s", cell);
  }
  json_text(document->fields, "value", buffer_string(&line));
  if (!table) document_verbatim(document, buffer_string(&line));
  buffer_free(&text);
  buffer_free(&line);
  return cell;
}

static Align alignment_of(const Values *cells, size_t column, size_t columns) {
  for (size_t i = column; i < cells->count; i += columns)
    if (!value_is_number(cells->items[i])) return ALIGN_LEFT;
  return ALIGN_RIGHT;
}

bool report_table(Machine *machine, const IrQuery *query, const Values *cells, bool json,
                  Document *document) {
  size_t columns = query->expr_count;
  Table *table = document_table(document);
  table->flush = true;
  json_text(document->fields, "kind", "table");
  Json *headers = json_array(document->fields, "columns"), *rows = json_array(document->fields, "rows");
  for (size_t i = 0; i < columns; i++) {
    const char *header = machine_quote_up_to(machine, query->exprs[i]->span, SIZE_MAX);
    table_column(table, alignment_of(cells, i, columns), header);
    json_text(headers, NULL, header);
  }
  Buffer text = {0};
  Json *row = NULL;
  const char *cell = "";
  for (size_t i = 0; i < cells->count && (cell = print_cell(machine, query, cells, i, &text)); i++) {
    if (json) {
      if (i % columns == 0) row = json_array(rows, NULL);
      json_text(row, NULL, cell);
    } else {
      if (i % columns == 0) table_row(table);
      table_cell(table, "%s", cell);
    }
  }
  buffer_free(&text);
  return cell;
}
