/* The tables of a report on a Markov chain, which have a row for each state. */
#include "runtime/report/chain/chain.h"

enum { NARROW = 3 };

const char *chain_show_class(ChainReport *out, const ChainClass *class) {
  Excerpt excerpt = report_excerpt(out->report, class->members.count, CHAIN_MOST_COLUMNS);
  Buffer text = {0};
  for (size_t i = 0; i < class->members.count; i++)
    if (excerpt_shows(excerpt, i) || i == excerpt.head)
      buffer_format(&text, "%s%s", i ? ", " : "",
                    excerpt_shows(excerpt, i) ? out->rows[class->members.items[i]].label : "…");
  return document_format(out->report->document, "{%s}", document_take(out->report->document, &text));
}

Number *chain_add_column(ChainReport *out, const char *header) {
  ARRAY_PUSH(&out->columns, {header, memory_zeroed(out->count, sizeof(Number))});
  return ARRAY_LAST(&out->columns).numbers;
}

void chain_drop_columns(ChainReport *out) {
  while (out->columns.count) number_free_array(ARRAY_POP(&out->columns).numbers, out->count);
}

const char *chain_show_term(ChainReport *out, Number number) {
  out->is_rounded |= !report_is_exact(out->report, number);
  return report_term(out->report, number);
}

/* Fractions beside rounded decimals are hard to compare, so if one must be rounded, all are decimals. */
static bool needs_decimals(const ChainReport *out, const ChainColumn *column) {
  for (size_t id = 0; id < out->count; id++)
    if (!number_is_none(column->numbers[id]) && !report_is_exact(out->report, column->numbers[id]))
      return true;
  return false;
}

void chain_write_columns(ChainReport *out, ChainCells cells) {
  Table *table = document_table(out->report->document);
  table_column(table, ALIGN_RIGHT, out->name);
  bool as_decimals[out->columns.count],
      in_full = cells == CELLS_ANSWERS_IN_FULL && out->columns.count <= NARROW;
  for (size_t i = 0; i < out->columns.count; i++) {
    table_column(table, ALIGN_RIGHT, out->columns.items[i].header);
    if (!i) table_rule_column(table);
    as_decimals[i] = needs_decimals(out, &out->columns.items[i]);
    out->is_rounded |= as_decimals[i];
  }
  size_t count = 0, at = 0;
  for (size_t id = 0; id < out->count; id++) count += !number_is_none(out->columns.items[0].numbers[id]);
  Excerpt excerpt = report_excerpt(out->report, count, CHAIN_MOST_ROWS);
  for (const ChainState *row = out->rows; row < out->rows + out->count; row++) {
    if (number_is_none(out->columns.items[0].numbers[row->id]) ||
        !excerpt_row(excerpt, table, at++, "states"))
      continue;
    table_text_row(table, row->label, NULL);
    for (size_t i = 0; i < out->columns.count; i++) {
      Number number = out->columns.items[i].numbers[row->id];
      table_cell(table, "%s",
                 (as_decimals[i] ? report_decimal
                  : in_full      ? report_number
                                 : report_term)(out->report, number));
      if (cells != CELLS_GIVEN) table_answer(table);
    }
  }
  chain_drop_columns(out);
}
