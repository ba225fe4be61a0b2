/* The best totals over 1, 2, 3, ... steps: the rounds of value iteration, and the passes of Bellman-Ford. */
#include "runtime/report/model/rows.h"

enum { MOST_ROWS = 30, MOST_COLUMNS = 8, MOST_WORKED_STATES = 6, FIRST_TWO_WAY_ROUNDS = 3 };

static Number discount_of(const StateRows *rows) {
  return position_instance(rows->solution->subject)->discount;
}

static const char *value_text(const StateRows *rows, Number total) {
  Number shown =
      model_flip(position_model(rows->solution->subject), number_is_none(total) ? NUMBER_INFINITY : total);
  const char *text = totals_number(rows->report, shown);
  number_release(shown);
  return text;
}

/* Of a round that starts from 0 or from the one before. */
static Number greatest_change(const Rounds *rounds, const Round *round) {
  Number greatest = NUMBER_ZERO;
  for (size_t state = 0; state < rounds->count; state++) {
    if (number_is_none(round->values[state])) continue;
    Number before = round == rounds->horizons.items ? NUMBER_NONE : round[-1].values[state];
    Number change = number_subtract(round->values[state], number_is_none(before) ? NUMBER_ZERO : before);
    number_replace(&change, number_abs(change));
    number_replace(&greatest, number_retain(number_greater(greatest, change)));
    number_release(change);
  }
  return greatest;
}

/* ---- A column for each round ---- */

/* Bellman-Ford keeps a decision until a pass does strictly better. Those that tie later may form a cycle. */
static void keep_last_improvement(StateRow *row, const RoundList *passes) {
  const Round *pass = &ARRAY_LAST(passes);
  while (pass > passes->items && number_equal(pass[-1].values[row->index], pass->values[row->index])) pass--;
  if (row->chosen.count) row->chosen.items[0] = pass->choices[row->index];
}

static bool add_row(const StateRows *rows, StateRow *row, const RoundList *horizons, Excerpt columns,
                    Table *table) {
  bool passes = !rows->solution->has_nature;
  rows_add_cells(rows, row->position, row->position, table);
  size_t first_answer = table->cells.count;
  for (size_t i = 0; i < horizons->count; i++) {
    if (i == columns.head && i < columns.tail) table_cell(table, "…");
    if (!excerpt_shows(columns, i)) continue;
    Number value = horizons->items[i].values[row->index];
    table_cell(table, "%s", value_text(rows, value));
    if (passes && !number_equal(value, i ? horizons->items[i - 1].values[row->index] : NUMBER_NONE))
      table_mark(table);
  }
  if (passes) keep_last_improvement(row, horizons);
  table_cell(table, "%s", rows_chosen(rows, row));
  bool ok = passes || rows_look_up(rows, row, 0);
  if (!passes) table_cell(table, "%s", totals_number(rows->report, row->value));
  rows_answers_from(table, first_answer);
  return ok;
}

static bool write_columns(StateRows *rows, const RoundList *horizons) {
  Report *report = rows->report;
  bool passes = !rows->solution->has_nature, ok = true;
  Excerpt columns = report_excerpt(report, horizons->count, MOST_COLUMNS),
          excerpt = report_excerpt(report, rows->list.count, MOST_ROWS);
  Table *table = document_table(report->document);
  rows_add_columns(rows, table);
  for (size_t i = 0; i < horizons->count; i++) {
    if (i == columns.head && i < columns.tail) table_column(table, ALIGN_RIGHT, "…");
    if (excerpt_shows(columns, i))
      table_column(table, ALIGN_RIGHT,
                   passes ? document_format(report->document, "pass %zu", i + 1)
                          : document_indexed(report->document, "f", i + 1));
    if (!i) table_rule_column(table);
  }
  table_column(table, ALIGN_LEFT,
               passes ? "best"
                      : document_format(report->document, "best for %s",
                                        document_indexed(report->document, "f", horizons->count)));
  table_rule_column(table);
  if (!passes)
    table_column(table, ALIGN_RIGHT,
                 position_model(rows->solution->subject)->objective.total == IR_TOTAL_AVERAGE ? "g" : "f*");
  rounds_load(rows, &ARRAY_LAST(horizons));
  for (size_t i = 0; ok && i < rows->list.count; i++)
    if (excerpt_row(excerpt, table, i, "states"))
      ok = add_row(rows, &rows->list.items[i], horizons, columns, table);
  return ok;
}

/* ---- Bellman-Ford ---- */

static bool write_passes(StateRows *rows, const Rounds *rounds) {
  Document *document = rows->report->document;
  document_heading(document, "The Bellman-Ford algorithm");
  document_paragraph(document,
                     "At first f is known only in the terminal states, and is %s in all others. Each pass "
                     "puts the values of the pass before into the functional equation, so pass n finds the "
                     "best plans of at most n steps. A * marks each value that a pass improves.",
                     value_text(rows, NUMBER_NONE));
  if (!write_columns(rows, &rounds->horizons)) return false;
  if (rounds->values_settled)
    document_paragraph(document, "Pass %zu changes nothing, so these values are optimal.",
                       rounds->horizons.count);
  else
    document_note(document, "The later passes are left out.");
  return true;
}

/* ---- Value iteration ---- */

static const char *limit_of_values(const StateRows *rows) {
  IrTotal total = position_model(rows->solution->subject)->objective.total;
  if (total == IR_TOTAL_AVERAGE) return "In the long run each further step adds the gain g, on average.";
  if (total != IR_TOTAL_SUM) return "They come to the exact values f* after finitely many rounds.";
  if (number_less(discount_of(rows), NUMBER_ONE))
    return "They approach the exact values f*: each round multiplies the greatest error by the discount, or "
           "less.";
  return "They need not reach the exact values f*, which count only policies that end.";
}

static bool write_first_rounds(StateRows *rows, const RoundList *horizons) {
  Document *document = rows->report->document;
  for (size_t i = 0; i < horizons->count && horizons->items[i].is_tested; i++) {
    document_paragraph(document, "Round %zu, by the values %s:", i + 1, document_indexed(document, "f", i));
    if (i) rounds_load(rows, &horizons->items[i - 1]);
    ARRAY_EACH (row, &rows->list) number_replace(&row->basis, i ? number_retain(row->value) : NUMBER_ZERO);
    rounds_load(rows, &horizons->items[i]);
    TotalsColumns columns = {.value = document_indexed(document, "f", i + 1), .best = "best"};
    if (!rounds_write_tests(rows, &horizons->items[i], NUMBER_ZERO, columns)) return false;
  }
  return true;
}

static void write_two_way(const TwoWay *two_way, const RoundList *horizons) {
  Document *document = two_way->rows->report->document;
  for (size_t i = 0; i < horizons->count; i++) {
    if (i >= FIRST_TWO_WAY_ROUNDS && i + 1 < horizons->count && !two_way->rows->report->options.full)
      continue;
    rounds_load(two_way->rows, &horizons->items[i]);
    document_paragraph(document, "After round %zu, the values %s are:", i + 1,
                       document_indexed(document, "f", i + 1));
    two_way_values(two_way);
  }
  document_paragraph(document, "The decisions that attain them%s:", two_way_legend(two_way));
  two_way_policy(two_way, true);
}

/* No value is further from f* than discount / (1 - discount) times the last round's greatest change. */
static void write_error_bound(const StateRows *rows, const Rounds *rounds) {
  Report *report = rows->report;
  Number change = greatest_change(rounds, &ARRAY_LAST(&rounds->horizons)),
         rest = number_subtract(NUMBER_ONE, discount_of(rows));
  Number bound = number_multiply(change, discount_of(rows));
  number_replace(&bound, number_divide(bound, rest));
  const char *changed = document_fill_in(report->document, report_term(report, change));
  document_paragraph(
      report->document,
      "Round %zu changes no value by more than %s, so none is further from f* than %s × %s ÷ %s %s.",
      rounds->horizons.count, changed, changed, report_term(report, discount_of(rows)),
      report_term(report, rest),
      report->document->is_worksheet ? "= " DOCUMENT_BLANK : report_equals(report, bound));
  number_release(change);
  number_release(rest);
  number_release(bound);
}

static bool write_value_iteration(StateRows *rows, const TwoWay *two_way, const Rounds *rounds) {
  Document *document = rows->report->document;
  IrTotal total = position_model(rows->solution->subject)->objective.total;
  bool summed = total == IR_TOTAL_SUM || total == IR_TOTAL_AVERAGE,
       discounted = number_less(discount_of(rows), NUMBER_ONE);
  document_heading(document, "Value iteration");
  document_paragraph(document,
                     "%s, each round puts the last round's values into the functional equation, so round n "
                     "gives the best total %s n steps. %s",
                     summed ? "From f₀ = 0" : "With every state infeasible at first",
                     summed ? "of at most" : "that is sure to end within", limit_of_values(rows));
  if (rows->list.count <= MOST_WORKED_STATES && !write_first_rounds(rows, &rounds->horizons)) return false;
  if (!two_way->rows) document_paragraph(document, "The rounds side by side, and then the exact values:");
  if (two_way->rows)
    write_two_way(two_way, &rounds->horizons);
  else if (!write_columns(rows, &rounds->horizons))
    return false;
  if (rounds->values_settled)
    document_paragraph(document, "The last round changed nothing.");
  else if (discounted && !rounds->branches)
    write_error_bound(rows, rounds);
  else
    document_note(document, "The later rounds are left out.");
  if (!rounds->values_settled && discounted && rows->solution->result.method == METHOD_VALUE_ITERATION)
    document_paragraph(
        document,
        "The rounds go on until the values stand still. Then the equations of the best decisions are solved "
        "exactly, and the table below checks that no decision does better.");
  return true;
}

bool horizons_write(StateRows *rows, const TwoWay *two_way, const Rounds *rounds) {
  for (size_t state = 0; state < rounds->count; state++)
    totals_fit_style(rows->report, ARRAY_LAST(&rounds->horizons).values[state], UINT64_MAX);
  return rows->solution->has_nature ? write_value_iteration(rows, two_way, rounds)
                                    : write_passes(rows, rounds);
}
