/* What a report says of where a Markov chain goes, and of what that comes to. */
#include "runtime/report/chain/chain.h"

#include "runtime/report/model/model.h"

enum {
  MOST_EXITS = 8, /* recurrent classes that get a table or a column each */
  STEPS_SHOWN = 4,
  HORIZONS_SHOWN = 3,
  WORK_ON_TOTALS = 300000,
};

static Budget *budget_of(const ChainReport *out) {
  return out->report->machine->budget;
}

static bool shows_equations(const ChainReport *out) {
  return out->report->options.explain && out->count <= CHAIN_MOST_COLUMNS;
}

/* A class of one state goes by that state's label. */
static const char *name_class(ChainReport *out, const ChainClass *class) {
  return class->members.count > 1 ? chain_show_class(out, class) : out->rows[class->members.items[0]].label;
}

/* ---- Where the chain goes ---- */

static bool write_distributions(ChainReport *out) {
  Report *report = out->report;
  const LinearSystem *steps = &out->chain->steps;
  bool ok = true, is_periodic = false;
  for (uint64_t n = 1; ok && n <= STEPS_SHOWN; n++)
    ok = markov_after(steps, budget_of(out), 0, n, chain_add_column(out, report_counted(report, n, "step")));
  if (!ok || !markov_long_run(steps, budget_of(out), 0, chain_add_column(out, "long run"))) return false;
  for (size_t id = 0; id < out->count; id++) {
    bool is_reached = !id;
    ARRAY_EACH (column, &out->columns) is_reached |= number_sign(column->numbers[id]) != 0;
    if (!is_reached && out->count > CHAIN_MOST_COLUMNS) out->columns.items[0].numbers[id] = NUMBER_NONE;
  }
  const ChainState *start = out->rows;
  while (start->id) start++;
  document_heading(report->document, "State probabilities, from %s%s%s",
                   strcmp(out->name, "position") ? out->name : "", strcmp(out->name, "position") ? " = " : "",
                   start->label);
  chain_write_columns(out, CELLS_ANSWERS);
  ARRAY_EACH (class, &out->classes) is_periodic |= class->is_recurrent && class->period > 1;
  if (!is_periodic) return true;
  document_paragraph(report->document,
                     "In a periodic class the probabilities need not settle. The long run is "
                     "the share of the steps that are spent in each state.");
  document_answer(report->document);
  return true;
}

static bool write_steady_state(ChainReport *out, const ChainClass *class) {
  Number *shares = chain_add_column(out, "probability π"),
         *returns = chain_add_column(out, "mean return time 1/π");
  if (!markov_long_run(&out->chain->steps, budget_of(out), out->rows[class->members.items[0]].id, shares))
    return false;
  for (size_t id = 0; id < out->count; id++) {
    returns[id] = number_divide(NUMBER_ONE, shares[id]);
    if (!number_sign(shares[id])) shares[id] = NUMBER_NONE;
  }
  if (out->classes.count > 1)
    document_heading(out->report->document, "Steady state within the class %s", chain_show_class(out, class));
  else
    document_heading(out->report->document, "Steady state (the stationary distribution)");
  if (shows_equations(out)) chain_write_balance(out, class);
  chain_write_columns(out, CELLS_ANSWERS_IN_FULL);
  return true;
}

/* A column for the transient states: the probability of entering the class or, without one, the expected
   steps until any recurrent class is entered. */
static bool add_passage(ChainReport *out, const ChainClass *goal, const char *header) {
  const LinearSystem *steps = &out->chain->steps;
  LinearSystem transient = {0};
  for (uint32_t id = 0; id < out->count; id++) {
    Number constant = goal ? NUMBER_ZERO : NUMBER_ONE;
    EACH_EDGE (edge, &steps->pattern, id) {
      const ChainClass *next = chain_class_at(out, steps->pattern.targets.items[edge]);
      if (next == goal) number_replace(&constant, number_add(constant, steps->weights.items[edge]));
      if (!next->is_recurrent)
        linear_add_term(&transient, steps->pattern.targets.items[edge], steps->weights.items[edge]);
    }
    linear_end_row(&transient, constant);
    number_release(constant);
  }
  if (shows_equations(out)) {
    document_paragraph(
        out->report->document,
        goal ? "By the first step, the probability f of ending %s:" : "By the first step, the %s m:", header);
    chain_write_first_steps(out, goal ? "f" : "m", transient.constants.items);
  }
  Number *column = chain_add_column(out, header);
  bool solved = linear_solve(&transient, budget_of(out), column);
  for (uint32_t id = 0; id < out->count; id++)
    if (chain_class_at(out, id)->is_recurrent) number_replace(&column[id], NUMBER_NONE);
  linear_free(&transient);
  return solved;
}

static bool write_absorption(ChainReport *out) {
  Document *document = out->report->document;
  document_heading(document, "Absorption");
  bool has_columns = out->recurrent_count > 1 && out->recurrent_count <= MOST_EXITS;
  ARRAY_EACH (class, &out->classes)
    if (has_columns && class->is_recurrent &&
        !add_passage(out, class, document_format(document, "in %s", name_class(out, class))))
      return false;
  if (!add_passage(out, NULL, "expected steps")) return false;
  document_paragraph(document, "From each transient state, %sthe expected steps until %s is entered:",
                     has_columns ? "the probability of ending in each recurrent class, and " : "",
                     has_columns ? "one" : "a recurrent class");
  chain_write_columns(out, CELLS_ANSWERS_IN_FULL);
  return true;
}

/* ---- What it comes to ---- */

/* Without a horizon, of all of play. Terminal states are left out. */
static bool add_values(ChainReport *out, const char *header, Value horizon) {
  Number *column = chain_add_column(out, header);
  for (size_t id = 0; id < out->count; id++) {
    Value arguments[] = {out->chain->positions.items[id], VALUE_NONE, horizon};
    if (!number_is_none(out->chain->endings.items[id])) continue;
    column[id] =
        value_number(session_ask(out->report->session, out->report->span, BUILTIN_VALUE, arguments, 3));
    if (number_is_none(column[id])) return false;
  }
  return true;
}

static bool write_values(ChainReport *out) {
  Report *report = out->report;
  IrObjective objective = position_model(out->solution->subject)->objective;
  for (uint64_t n = 1; n <= HORIZONS_SHOWN; n++)
    if (!add_values(out, report_counted(report, n, "step"), value_of_int((int64_t)n))) return false;
  if (objective.total == IR_TOTAL_AVERAGE) {
    Number *gains = chain_add_column(out, "average per step");
    if (!chain_gains(out->chain, budget_of(out), gains, chain_add_column(out, "bias"))) return false;
  } else if (!add_values(out, "all steps", VALUE_NONE)) {
    return false;
  }
  bool is_discounted = number_less(position_instance(out->solution->subject)->discount, NUMBER_ONE);
  document_heading(report->document, "Expected %s%s, from each state", is_discounted ? "discounted " : "",
                   plan_amount_name(objective));
  if (shows_equations(out)) chain_write_value_equations(out);
  chain_write_columns(out, CELLS_ANSWERS);
  return true;
}

/* There may be infinitely many, or more than are worth the work; then they are left out. */
static bool write_totals(ChainReport *out) {
  Report *report = out->report;
  Budget *budget = budget_of(out);
  budget->work_limit = budget->work + WORK_ON_TOTALS;
  Value totals = totals_find(report->session, report->span, out->solution->subject, NULL);
  if (budget->overrun == OVERRUN_TIME && budget->work > budget->work_limit) budget->overrun = OVERRUN_NONE;
  budget->work_limit = 0;
  if (budget->overrun && value_is_none(totals)) return false;
  machine_drop_error(report->machine);
  size_t count = value_is_none(totals) ? 0 : collection_count(totals);
  if (count > 1) {
    document_heading(report->document, "Distribution of the total");
    Table *table = document_table(report->document);
    table_column(table, ALIGN_RIGHT, plan_amount_name(position_model(out->solution->subject)->objective));
    table_column(table, ALIGN_RIGHT, "probability");
    table_rule_column(table);
    Excerpt excerpt = report_excerpt(report, count, CHAIN_MOST_ROWS);
    for (size_t i = 0; i < count; i++) {
      if (!excerpt_row(excerpt, table, i, "totals")) continue;
      table_text_row(table, chain_show_term(out, value_number(value_compound(totals)->items[i])),
                     chain_show_term(out, value_number(map_value(totals, i))), NULL);
      table_answer(table);
    }
  }
  value_release(totals);
  return true;
}

bool chain_write_results(ChainReport *out) {
  bool ok = write_distributions(out);
  size_t shown = 0;
  ARRAY_EACH (class, &out->classes)
    if (class->is_recurrent && class->members.count > 1 && shown++ < MOST_EXITS)
      ok = ok && write_steady_state(out, class);
  ok = ok && (out->recurrent_count == out->classes.count || write_absorption(out));
  IrObjective objective = position_model(out->solution->subject)->objective;
  if (out->solution->result.feasible)
    ok = ok && (objective.amount == IR_AMOUNT_STEPS || write_values(out)) &&
         (objective.total != IR_TOTAL_SUM || write_totals(out));
  return ok;
}
