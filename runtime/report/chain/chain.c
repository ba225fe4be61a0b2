#include "runtime/report/chain/chain.h"

enum { MOST_LISTED = 8 }; /* transitions from one state */

/* ---- States and classes ---- */

/* The end after `finish` comes last. */
static int compare_states(const void *one, const void *another) {
  Value a = ((const ChainState *)one)->position, b = ((const ChainState *)another)->position;
  return value_is_number(a) || value_is_number(b) ? value_is_number(a) - value_is_number(b)
                                                  : value_order(a, b);
}

/* The variables' values, or without a position their names. Several are put in brackets. */
static const char *show_variables(Report *report, const IrModel *model, Value position) {
  Buffer text = {0};
  for (uint32_t i = 0; i < model->state_count; i++)
    buffer_format(&text, "%s%s", i ? ", " : "",
                  value_is_none(position) ? model->states[i]->name
                                          : report_value(report, value_compound(position)->items[i]));
  return document_format(report->document, model->state_count > 1 ? "(%s)" : "%s",
                         document_take(report->document, &text));
}

static void label_states(ChainReport *out) {
  Value start = out->solution->subject;
  const IrModel *model = position_model(start);
  bool by_variables = model->state_count;
  for (uint32_t id = 0; id < out->count; id++) {
    Value position = out->chain->positions.items[id];
    out->rows[id] = (ChainState){position, id, "end"};
    by_variables &= value_is_number(position) || position_key(position) == position_key(start);
  }
  qsort(out->rows, out->count, sizeof *out->rows, compare_states);
  out->name = by_variables ? show_variables(out->report, model, VALUE_NONE) : "position";
  for (ChainState *row = out->rows; row < out->rows + out->count; row++)
    if (!value_is_number(row->position))
      row->label = by_variables ? show_variables(out->report, model, row->position)
                                : report_value(out->report, row->position);
}

static void classify(ChainReport *out) {
  const LinearSystem *steps = &out->chain->steps;
  Components components = components_find(&steps->pattern);
  size_t *numbers = memory_zeroed(components.count, sizeof *numbers); /* of each as a class, from 1 */
  for (uint32_t row = 0; row < out->count; row++) {
    uint32_t id = out->rows[row].id, component = components.of[id];
    if (!numbers[component]) {
      LinearSystem within = markov_restrict(steps, &components, component);
      ARRAY_PUSH(&out->classes, {.is_recurrent = markov_is_closed(&steps->pattern, &components, component),
                                 .period = markov_period(&within.pattern)});
      out->recurrent_count += ARRAY_LAST(&out->classes).is_recurrent;
      numbers[component] = out->classes.count;
      linear_free(&within);
    }
    out->class_of[id] = (uint32_t)numbers[component] - 1;
    ARRAY_PUSH(&out->classes.items[out->class_of[id]].members, row);
  }
  free(numbers);
  components_free(&components);
}

/* Several outcomes may lead from one state to the other. */
Number chain_transition(const ChainReport *out, uint32_t from, uint32_t to) {
  const LinearSystem *steps = &out->chain->steps;
  Number sum = NUMBER_ZERO;
  EACH_EDGE (edge, &steps->pattern, from)
    if (steps->pattern.targets.items[edge] == to)
      number_replace(&sum, number_add(sum, steps->weights.items[edge]));
  return sum;
}

/* ---- The matrix and the classes ---- */

static const char *list_transitions(ChainReport *out, uint32_t from) {
  Buffer text = {0};
  size_t count = 0;
  for (const ChainState *to = out->rows; to < out->rows + out->count; to++) {
    Number probability = chain_transition(out, from, to->id);
    if (number_sign(probability) && (++count <= MOST_LISTED || out->report->options.full))
      buffer_format(&text, "%s%s: %s", text.length ? ",  " : "", to->label,
                    chain_show_term(out, probability));
    number_release(probability);
  }
  if (count > MOST_LISTED && !out->report->options.full) {
    out->report->shortened = true;
    buffer_format(&text, ",  and %zu more", count - MOST_LISTED);
  }
  return document_take(out->report->document, &text);
}

static void write_matrix(ChainReport *out) {
  Document *document = out->report->document;
  bool fits = out->count <= CHAIN_MOST_COLUMNS;
  if (!out->solution->result.feasible && !report_is_bare_chain(out->solution, out->chain))
    document_heading(document, "Where it goes");
  document_paragraph(document, "With one decision in each state, this is a Markov chain. %s",
                     fits ? "Its transition matrix P leads from the state of a row to that of a column:"
                          : "The entries of its transition matrix P, other than 0:");
  if (fits) {
    for (const ChainState *to = out->rows; to < out->rows + out->count; to++) {
      Number *column = chain_add_column(out, to->label);
      for (uint32_t from = 0; from < out->count; from++) column[from] = chain_transition(out, from, to->id);
    }
    chain_write_columns(out, CELLS_GIVEN);
    return;
  }
  Table *table = document_table(document);
  table_column(table, ALIGN_RIGHT, out->name);
  table_column(table, ALIGN_LEFT, "next state: probability");
  table_rule_column(table);
  Excerpt excerpt = report_excerpt(out->report, out->count, CHAIN_MOST_ROWS);
  for (size_t row = 0; row < out->count; row++)
    if (excerpt_row(excerpt, table, row, "states"))
      table_text_row(table, out->rows[row].label, list_transitions(out, out->rows[row].id), NULL);
}

static const char *kind_of_class(const ChainClass *class) {
  return !class->is_recurrent ? "transient" : class->members.count > 1 ? "recurrent" : "absorbing";
}

static void write_classes(ChainReport *out) {
  Document *document = out->report->document;
  document_heading(document, "Communicating classes");
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, "class");
  table_column(table, ALIGN_LEFT, "kind");
  table_column(table, ALIGN_RIGHT, "period");
  Excerpt excerpt = report_excerpt(out->report, out->classes.count, CHAIN_MOST_COLUMNS);
  for (size_t i = 0; i < out->classes.count; i++) {
    const ChainClass *class = &out->classes.items[i];
    if (!excerpt_row(excerpt, table, i, "classes")) continue;
    table_row(table);
    const char *cells[] = {chain_show_class(out, class), kind_of_class(class),
                           class->period ? document_count(document, class->period) : "none"};
    for (size_t k = 0; k < COUNT_OF(cells); k++) {
      table_cell(table, "%s", cells[k]);
      table_answer(table);
    }
  }
  if (out->classes.count > 1) return;
  if (out->classes.items[0].period == 1)
    document_paragraph(document, "The chain is irreducible and aperiodic, and so ergodic.");
  else
    document_paragraph(document, "The chain is irreducible, and periodic with period %zu.",
                       out->classes.items[0].period);
  document_answer(document);
}

/* ---- All together ---- */

static bool write_blocks(ChainReport *out) {
  write_matrix(out);
  write_classes(out);
  if (!chain_write_results(out)) return false;
  if (out->is_rounded)
    document_note(out->report->document, "Long numbers are rounded here; `print` shows them exactly.");
  return true;
}

static bool write_fields(ChainReport *out, Json *fields) {
  Number *shares = chain_add_column(out, NULL);
  if (!markov_long_run(&out->chain->steps, out->report->machine->budget, 0, shares)) return false;
  Json *states = json_array(fields, "states"), *classes = json_array(fields, "classes");
  for (const ChainState *from = out->rows; from < out->rows + out->count; from++) {
    Json *state = json_object(states, NULL);
    json_value(state, "position", from->position);
    json_count(state, "class", out->class_of[from->id]);
    json_number(state, "stationary", shares[from->id]);
    Json *row = json_array(state, "transitions");
    for (size_t to = 0; to < out->count; to++) {
      Number probability = chain_transition(out, from->id, out->rows[to].id);
      Json *entry = number_sign(probability) ? json_object(row, NULL) : NULL;
      if (entry) json_count(entry, "to", to);
      if (entry) json_number(entry, "probability", probability);
      number_release(probability);
    }
  }
  ARRAY_EACH (class, &out->classes) {
    Json *entry = json_object(classes, NULL);
    json_text(entry, "kind", kind_of_class(class));
    json_count(entry, "period", class->period);
  }
  return true;
}

bool report_chain(Report *report, const Solution *solution, const Chain *chain, Json *fields) {
  size_t count = chain->positions.count;
  ChainReport out = {report,
                     solution,
                     chain,
                     count,
                     memory_new(count, sizeof(ChainState)),
                     .class_of = memory_new(count, sizeof(uint32_t))};
  label_states(&out);
  classify(&out);
  bool ok = report->options.json ? write_fields(&out, json_object(fields, "chain")) : write_blocks(&out);
  if (!ok && !report->machine->error) machine_fail_budget(report->machine, report->span);
  chain_drop_columns(&out);
  ARRAY_FREE(&out.columns);
  ARRAY_EACH (class, &out.classes) ARRAY_FREE(&class->members);
  ARRAY_FREE(&out.classes);
  free(out.rows);
  free(out.class_of);
  return ok;
}

/* Without chance, a model that ends has a plan, and one that should end but does not has a mistake. */
bool report_find_chain(Report *report, const Solution *solution, Chain *chain) {
  const IrModel *model = position_model(solution->subject);
  *chain = (Chain){.gave_up = true};
  bool adds_up = model->objective.total == IR_TOTAL_SUM || model->objective.total == IR_TOTAL_AVERAGE;
  bool goes_round = solution->result.feasible
                        ? value_is_none(solution->plan) && solution->result.choice != NO_MOVE
                        : !model->terminal_count && !model->has_finish;
  if (!adds_up || !(solution->has_chance || goes_round)) return true;
  if (!chain_find(report->session, report->span, solution->subject,
                  (ChainOptions){NULL, UINT64_MAX, .most_states = CHAIN_MOST_STATES}, chain))
    return false;
  size_t deciding = 0;
  ARRAY_EACH (ending, &chain->endings) deciding += number_is_none(*ending);
  /* The last decision of a larger problem is often forced. */
  bool is_last_step = deciding == 1 && solution->result.method == METHOD_BACKWARD_INDUCTION;
  chain->gave_up |= !deciding || (is_last_step && !report_has_one_decision(model));
  return true;
}

bool report_is_bare_chain(const Solution *solution, const Chain *chain) {
  const IrModel *model = position_model(solution->subject);
  ARRAY_EACH (ending, &chain->endings)
    if (!number_is_none(*ending)) return false;
  return !solution->result.feasible && solution->has_chance && model->objective.amount == IR_AMOUNT_STEPS &&
         !model->objective.maximize && !model->terminal_count && !model->has_finish;
}
