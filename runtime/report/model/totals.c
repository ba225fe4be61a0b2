/* The table at the heart of a dynamic program: for each state, what each decision comes to, and the best of
   them. It has a column for each decision, as in Hillier and Lieberman, or where that is too wide a line for
   each, as in Winston. */
#include "runtime/report/model/rows.h"

#include "runtime/value/collection.h"

enum {
  HARD_FRACTION = 24, /* bits */
  MOST_LINES = 120,
  FEW_ENDS = 8,
  MOST_LINES_FOR_SUMS = 24, /* where a bare table would do */
  GAP = 3,                  /* between columns, with room for a mark */
};

/* ---- Sums ---- */

void totals_fit_style(Report *report, Number number, uint64_t most_below) {
  if (number_is_none(number) || number_is_infinite(number) || number_is_integer(number)) return;
  if (!report->style.estimates || report->style.rounds || report->rounds_alike) return;
  NumberView view;
  bool is_hard = number_size(number) > HARD_FRACTION ||
                 mpz_get_d(mpq_denref(number_view(number, &view))) > (double)most_below;
  report->rounds_alike = !report_is_exact(report, number) || (is_hard && report_shows_bar(report, number));
  report->style.decimals |= report->rounds_alike;
}

const char *totals_number(Report *report, Number number) {
  if (number_is_infinite(number)) return number_sign(number) < 0 ? "-∞" : "∞";
  if (!report->rounds_alike) return report_term(report, number);
  Buffer text = {0};
  number_write_estimate(&text, number);
  return document_take(report->document, &text);
}

bool totals_is_exact(Report *report, Number number) {
  if (!report->rounds_alike) return report_is_exact(report, number);
  Buffer text = {0};
  bool exact = number_write_estimate(&text, number);
  buffer_free(&text);
  return exact;
}

static bool is_finite(Number number) {
  return !number_is_none(number) && !number_is_infinite(number);
}

const char *totals_sum(Report *report, Value start, Number amount, Number rest, Number total) {
  if (!is_finite(amount) || !is_finite(rest) || !is_finite(total)) return totals_number(report, total);
  Document *document = report->document;
  IrTotal kind = position_model(start)->objective.total;
  const char *first = totals_number(report, amount), *second = totals_number(report, rest);
  const char *equals = document_format(document, "%s %s", totals_is_exact(report, total) ? "=" : "≈",
                                       totals_number(report, total));
  if (kind == IR_TOTAL_MAX || kind == IR_TOTAL_MIN)
    return document_format(document, "%s(%s, %s) %s", kind == IR_TOTAL_MAX ? "max" : "min", first, second,
                           equals);
  if (kind == IR_TOTAL_PRODUCT) return document_format(document, "%s × %s %s", first, second, equals);
  Number discount = position_instance(start)->discount;
  const char *factor = number_equal(discount, NUMBER_ONE)
                           ? ""
                           : document_format(document, "%s × ", report_term(report, discount));
  return document_format(document, "%s %s %s%s %s", first, *second == '-' ? "-" : "+", factor,
                         second + (*second == '-'), equals);
}

const char *totals_in_words(Report *report, const Solution *solution, const char *function) {
  static const char *const before[] = {"", "the larger of ", "the smaller of ", "", ""};
  static const char *const joint[] = {"plus", "and", "and", "times", "plus"};
  IrObjective objective = position_model(solution->subject)->objective;
  bool counts = objective.amount == IR_AMOUNT_STEPS;
  bool discounted = number_less(position_instance(solution->subject)->discount, NUMBER_ONE);
  return document_format(
      report->document, "%s%s%s %s the %s%s of the next state%s%s", before[objective.total],
      counts ? "" : "its ", counts ? "1" : plan_amount_name(objective), joint[objective.total],
      discounted ? "discounted " : "", function, solution->has_chance ? ", on average" : "",
      solution->has_adversary ? ", in the worst case" : "");
}

/* The step's mean amount; NUMBER_NONE if that depends on the adversary. */
static Number mean_amount(const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN) return number_retain(outcome->amount);
  Number mean = outcome->kind == OUTCOME_CHANCE ? NUMBER_ZERO : mean_amount(outcome + 1);
  EACH_BRANCH (branch, outcome) {
    Number amount = is_finite(mean) ? mean_amount(branch) : NUMBER_NONE;
    if (is_finite(amount) && outcome->kind == OUTCOME_CHANCE)
      number_add_product(&mean, branch->probability, amount);
    else if (!is_finite(amount) || !number_equal(mean, amount))
      number_replace(&mean, NUMBER_NONE);
    number_release(amount);
  }
  return mean;
}

static bool goes_on(const Moves *moves, const Outcome *root) {
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    if (leaf->kind == OUTCOME_CERTAIN && !sum_is_empty(moves_position(moves, leaf))) return true;
  return false;
}

/* In a sum the rest follows from the total, whichever values that was worked out by. */
static bool find_rest(const StateRows *rows, const Moves *moves, const Outcome *root, Number amount,
                      Number total, Number *rest) {
  Value start = rows->solution->subject;
  IrTotal kind = position_model(start)->objective.total;
  if (!is_finite(amount) || !is_finite(total) || !goes_on(moves, root)) return true;
  if (kind == IR_TOTAL_SUM || kind == IR_TOTAL_AVERAGE) {
    *rest = number_subtract(total, amount);
    number_replace(rest, number_divide(*rest, position_instance(start)->discount));
    return true;
  }
  if (!rows->are_optimal || root->kind != OUTCOME_CERTAIN ||
      value_kind(moves_position(moves, root)) != VALUE_POSITION)
    return true;
  Result next;
  bool solved = solution_look_up(rows->solution, moves_position(moves, root), (Request){0}, &next);
  *rest = number_retain(next.lower);
  result_free(&next);
  return solved;
}

static bool is_chosen(const StateRow *row, size_t move) {
  ARRAY_EACH (chosen, &row->chosen)
    if (*chosen == move) return true;
  return false;
}

static bool work_out_row(const StateRows *rows, StateRow *row, Moves *moves) {
  Report *report = rows->report;
  bool ok = rows_list_moves(rows, row, moves), all = row->totals.count <= MOST_LINES || report->options.full;
  row->entries = arena_new(&report->document->arena, row->decisions.count + 1, sizeof *row->entries);
  for (size_t move = 0; ok && move < row->totals.count; move++) {
    Number total = row->totals.items[move], rest = NUMBER_NONE;
    if (number_is_none(total) || !(all || (row->chosen.count && move == row->chosen.items[0]))) continue;
    Number amount = mean_amount(moves_outcome(moves, move));
    ok = find_rest(rows, moves, moves_outcome(moves, move), amount, total, &rest);
    row->entries[move] = (Entry){totals_sum(report, rows->solution->subject, amount, rest, total),
                                 .total = totals_number(report, total)};
    if (ok && is_finite(rest))
      row->entries[move].mean = means_write(rows, moves, moves_outcome(moves, move), amount, rest, total);
    ok = ok && !report->machine->error;
    number_release(amount);
    number_release(rest);
  }
  return ok;
}

bool totals_work_out(StateRows *rows) {
  Moves moves = {0};
  bool ok = true;
  ARRAY_EACH (row, &rows->list) ok = ok && (number_is_none(row->value) || work_out_row(rows, row, &moves));
  moves_free(&moves);
  return ok;
}

/* ---- The table ---- */

typedef struct TotalsTable {
  const StateRows *rows;
  TotalsColumns columns;
  TotalsLayout layout;
  Table *table;
  Value decisions; /* the set of those that have a column */
  size_t state_columns;
  bool has_decisions; /* some row is not terminal */
  bool has_choices;   /* some row has several decisions */
} TotalsTable;

static void add_columns(TotalsTable *self) {
  Table *table = self->table;
  rows_add_columns(self->rows, table);
  if (self->columns.with_policy) table_column(table, ALIGN_LEFT, "policy");
  if (self->columns.with_policy && self->layout == TOTALS_BEST) table_column(table, ALIGN_RIGHT, "its total");
  self->state_columns = table->columns.count;
  for (size_t i = 0; i < collection_count(self->decisions); i++)
    table_column(table, ALIGN_RIGHT,
                 report_value(self->rows->report, value_compound(self->decisions)->items[i]));
  if (self->has_decisions && self->layout == TOTALS_LONG) {
    table_column(table, ALIGN_LEFT, "decision");
    table_column(table, ALIGN_RIGHT, "total");
  }
  size_t after = table->columns.count;
  if (self->columns.value || self->layout == TOTALS_BEST)
    table_column(table, ALIGN_RIGHT, self->columns.value ? self->columns.value : "best total");
  if (self->has_decisions && self->columns.best) table_column(table, ALIGN_LEFT, self->columns.best);
  table->columns.items[self->state_columns].ruled = true;
  if (after < table->columns.count) table->columns.items[after].ruled = true;
}

static void add_entry(const TotalsTable *self, const StateRow *row, size_t move) {
  Entry entry = move < row->decisions.count ? row->entries[move] : (Entry){0};
  if (self->columns.with_means && entry.mean) entry.sum = entry.mean;
  table_cell(self->table, "%s", !entry.sum ? "" : self->layout == TOTALS_BARE ? entry.total : entry.sum);
  if (entry.sum) table_answer(self->table);
  if (is_chosen(row, move)) table_mark(self->table);
}

static void add_line(const TotalsTable *self, const StateRow *row, size_t move) {
  table_cell(self->table, "%s",
             move < row->decisions.count ? report_value(self->rows->report, row->decisions.items[move]) : "");
  add_entry(self, row, move);
}

static void add_outcome(const TotalsTable *self, const StateRow *row) {
  size_t first_answer = self->table->cells.count;
  if (self->layout == TOTALS_BEST && row->chosen.count)
    table_cell(self->table, "%s", row->entries[row->chosen.items[0]].sum);
  else if (self->columns.value || self->layout == TOTALS_BEST)
    table_cell(self->table, "%s", totals_number(self->rows->report, row->value));
  if (self->has_decisions && self->columns.best)
    table_cell(self->table, "%s", row->verdict ? row->verdict : rows_chosen(self->rows, row));
  rows_answers_from(self->table, first_answer);
}

/* The row stands for all the states up to `last`. */
static void add_row(const TotalsTable *self, const StateRow *row, const StateRow *last) {
  bool is_long = self->has_decisions && self->layout == TOTALS_LONG;
  rows_add_cells(self->rows, row->position, last->position, self->table);
  if (is_long && self->has_choices) table_rule_row(self->table);
  if (self->columns.with_policy) table_cell(self->table, "%s", row->policy);
  if (self->columns.with_policy && self->layout == TOTALS_BEST) {
    table_cell(self->table, "%s", row->policy_total);
    table_answer(self->table);
  }
  for (size_t i = 0; i < collection_count(self->decisions); i++) {
    size_t move = 0;
    while (move < row->decisions.count &&
           !value_equal(row->decisions.items[move], value_compound(self->decisions)->items[i]))
      move++;
    add_entry(self, row, move);
  }
  if (is_long) add_line(self, row, 0);
  add_outcome(self, row);
  for (size_t move = 1; is_long && move < row->decisions.count; move++) {
    table_row(self->table);
    for (size_t i = 0; i < self->state_columns; i++) table_cell(self->table, "%s", "");
    add_line(self, row, move);
  }
}

/* The set of the decisions in the rows that are shown. */
static Value collect_decisions(const StateRows *rows) {
  Values decisions = {0};
  ARRAY_EACH (row, &rows->list)
    for (size_t move = 0; !number_is_none(row->value) && move < row->decisions.count; move++)
      ARRAY_PUSH(&decisions, value_retain(row->decisions.items[move]));
  return set_take(&decisions);
}

/* In a long table of ends, neighbours of one value share a row. */
static const StateRow *last_alike(const TotalsTable *self, const StateRow *row) {
  const StateRows *rows = self->rows;
  if (self->has_decisions || !rows->model || rows->list.count <= FEW_ENDS) return row;
  while (row < &ARRAY_LAST(&rows->list) && number_equal(row->value, row[1].value) &&
         rows_are_neighbours(row->position, row[1].position))
    row++;
  return row;
}

static Table *make_table(const StateRows *rows, TotalsColumns columns, TotalsLayout layout) {
  TotalsTable self = {rows, columns, layout, .table = document_table(rows->report->document)};
  self.decisions =
      layout == TOTALS_WIDE || layout == TOTALS_BARE ? collect_decisions(rows) : set_take(&(Values){0});
  ARRAY_EACH (row, &rows->list) {
    if (number_is_none(row->value)) continue;
    self.has_decisions |= !row->terminal;
    self.has_choices |= row->decisions.count > 1;
  }
  add_columns(&self);
  size_t left_out = 0;
  for (size_t i = 0; i < rows->list.count; i++) {
    const StateRow *row = &rows->list.items[i];
    if (number_is_none(row->value)) {
      left_out++;
      continue;
    }
    if (left_out && !columns.is_sample) table_gap(self.table, left_out, "states");
    left_out = 0;
    const StateRow *last = last_alike(&self, row);
    add_row(&self, row, last);
    i += (size_t)(last - row);
  }
  value_release(self.decisions);
  return self.table;
}

/* Tries the layout, and takes it out of the document again. */
static bool fits(const StateRows *rows, TotalsColumns columns, TotalsLayout layout) {
  Value decisions = collect_decisions(rows);
  size_t width = layout == TOTALS_LONG ? 0 : GAP * collection_count(decisions);
  value_release(decisions);
  if (width > HANDOUT_WIDTH) return false;
  const Table *table = make_table(rows, columns, layout);
  rows->report->document->blocks.count--;
  width = 0;
  for (size_t i = 0; i < table->columns.count; i++) width += table_column_width(table, i, SIZE_MAX) + GAP;
  return width <= HANDOUT_WIDTH + (layout == TOTALS_LONG ? 4 : 2) * GAP;
}

static bool means_fit(const StateRows *rows, TotalsColumns columns) {
  ARRAY_EACH (row, &rows->list)
    for (size_t move = 0; !number_is_none(row->value) && move < row->decisions.count; move++)
      columns.with_means |= row->entries[move].mean != NULL;
  return columns.with_means && fits(rows, columns, TOTALS_LONG);
}

TotalsLayout totals_layout(const StateRows *rows, TotalsColumns columns, bool may_be_bare) {
  size_t lines = 0;
  bool has_namesakes = false; /* decisions of one name, which cannot share a column */
  ARRAY_EACH (row, &rows->list) {
    if (number_is_none(row->value)) continue;
    for (size_t move = 0; move < row->decisions.count; move++)
      if (!row->entries[move].sum) return TOTALS_BEST;
    lines += row->decisions.count;
    Pool names = {0};
    ARRAY_EACH (decision, &row->decisions) pool_add(&names, *decision);
    has_namesakes |= names.values.count < row->decisions.count;
    pool_free(&names);
  }
  if (lines <= MOST_LINES_FOR_SUMS && means_fit(rows, columns)) return TOTALS_LONG;
  if (!has_namesakes && fits(rows, columns, TOTALS_WIDE)) return TOTALS_WIDE;
  if (rows->report->options.full) return TOTALS_LONG;
  if (may_be_bare && !has_namesakes && (lines > MOST_LINES_FOR_SUMS || rows->list.count > FEW_STATES) &&
      fits(rows, columns, TOTALS_BARE))
    return TOTALS_BARE;
  return lines <= (may_be_bare ? MOST_LINES / 2 : MOST_LINES) ? TOTALS_LONG : TOTALS_BEST;
}

void totals_write(const StateRows *rows, TotalsColumns columns, TotalsLayout layout) {
  rows->report->shortened |= layout == TOTALS_BEST;
  columns.with_means = layout == TOTALS_LONG && means_fit(rows, columns);
  make_table(rows, columns, layout);
}
