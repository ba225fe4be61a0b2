/* The rounds of policy iteration, as a textbook works them: the policy's equations, their solution, and the
   test of every decision by that solution. The rounds of the other iterations are asked for here too. */
#include "runtime/report/model/rows.h"

#include "runtime/linalg/markov.h"
#include "support/invariant.h"

enum {
  MOST_STATES = 500,
  MOST_TESTS = 160,
  MOST_POLICIES = 12,
  MOST_HORIZONS = 6,
  MOST_CLASSES = 8,
  MOST_FULL_ROUNDS = 50,
  EASY_DENOMINATOR = 20, /* totals with a larger one are hard to compare */
  MOST_PASSES = 1000,
};

static const IrModel *model_of(const StateRows *rows) {
  return position_model(rows->solution->subject);
}

/* Takes a total in the solvers' sign, where NUMBER_NONE is infeasible. */
static Number in_model_sign(const StateRows *rows, Number total, Number origin) {
  Number shifted = number_is_none(total) ? NUMBER_INFINITY : number_subtract(total, origin);
  number_replace(&shifted, model_flip(model_of(rows), shifted));
  return shifted;
}

void rounds_load(StateRows *rows, const Round *round) {
  ARRAY_EACH (row, &rows->list) {
    number_replace(&row->value, in_model_sign(rows, round->values[row->index], NUMBER_ZERO));
    row->chosen.count = 0;
    if (round->choices[row->index] != NO_MOVE) ARRAY_PUSH(&row->chosen, round->choices[row->index]);
    rows_forget_totals(row);
    row->verdict = NULL;
  }
}

/* Where gains differ they are compared first, so each entry starts with its own. */
static void prefix_gains(const StateRows *rows, const StateRow *row, const MoveTests *tests) {
  for (size_t move = 0; move < tests->count; move++) {
    Entry *entry = &row->entries[move];
    if (!entry->sum) continue;
    Number gain = in_model_sign(rows, tests->gains[move], NUMBER_ZERO);
    const char *text = totals_number(rows->report, gain);
    *entry = (Entry){document_format(rows->report->document, "%s; %s", text, entry->sum),
                     .total = document_format(rows->report->document, "%s; %s", text, entry->total)};
    number_release(gain);
  }
}

bool rounds_write_tests(StateRows *rows, const Round *round, Number origin, TotalsColumns columns) {
  ARRAY_EACH (row, &rows->list) {
    const MoveTests *tests = &round->tests[row->index];
    if (!tests->count) number_replace(&row->value, NUMBER_NONE);
    row->chosen.count = 0;
    ARRAY_EACH (move, &tests->best) ARRAY_PUSH(&row->chosen, *move);
    for (size_t move = 0; move < tests->count; move++)
      ARRAY_PUSH(&row->totals, number_is_none(tests->totals[move])
                                   ? NUMBER_NONE
                                   : in_model_sign(rows, tests->totals[move], origin));
  }
  if (!totals_work_out(rows)) return false;
  ARRAY_EACH (row, &rows->list)
    if (columns.with_gains && !number_is_none(row->value)) prefix_gains(rows, row, &round->tests[row->index]);
  columns.is_sample = true;
  totals_write(rows, columns, totals_layout(rows, columns, true));
  return true;
}

/* ---- Policy iteration ---- */

typedef struct PolicyRounds {
  Report *report;
  StateRows *rows;
  const TwoWay *two_way;
  const Rounds *rounds;
} PolicyRounds;

static PolicyGains gains_of(const PolicyRounds *self, const Round *round) {
  if (model_of(self->rows)->objective.total != IR_TOTAL_AVERAGE) return GAINS_NONE;
  /* An end has the gain 0. */
  Number common = round->equations.pattern.count > self->rounds->count ? NUMBER_ZERO : NUMBER_NONE;
  for (size_t state = 0; state < self->rounds->count; state++) {
    if (number_is_none(round->values[state])) continue;
    if (!number_is_none(common) && !number_equal(common, round->values[state])) return GAINS_DIFFER;
    common = round->values[state];
  }
  return GAINS_ALIKE;
}

/* Only the differences of biases matter, and by hand one sets the last to 0. Gives that row, or NULL where an
   end is worth 0 already. */
static const StateRow *find_origin(const PolicyRounds *self, const Round *round) {
  for (size_t i = self->rows->list.count; i-- && round->equations.pattern.count == self->rounds->count;)
    if (!number_is_none(round->biases[self->rows->list.items[i].index])) return &self->rows->list.items[i];
  return NULL;
}

/* Gives whether the equations need not name their decisions. */
static bool write_policy(const PolicyRounds *self, const Round *round) {
  Document *document = self->report->document;
  size_t first = document->blocks.count;
  bool is_first = round == self->rounds->policies.items;
  if (self->two_way->rows) {
    document_paragraph(document, "The policy%s:", is_first ? two_way_legend(self->two_way) : "");
    two_way_policy(self->two_way, !is_first);
    return true;
  }
  bool has_rules = rules_write(self->rows, "The policy is");
  if (!is_first) document_answers_from(document, first);
  return has_rules;
}

static bool shows_only_changes(const PolicyRounds *self, const Round *round) {
  return round->is_tested && self->rounds->count > FEW_STATES && !self->report->options.full &&
         !self->report->document->is_worksheet;
}

/* Under an average the equations leave one f free in each recurrent class. Gives "Set f(3) = 0. ", or "". */
static const char *fix_free_values(const PolicyRounds *self, const Round *round, const StateRow *origin) {
  Report *report = self->report;
  const Digraph *chain = &round->equations.pattern;
  Components classes = components_find(chain);
  bool *is_done = memory_zeroed(classes.count, sizeof *is_done);
  for (size_t i = 0; i < classes.count; i++) is_done[i] = !markov_is_closed(chain, &classes, i);
  Buffer text = {0};
  size_t count = 0;
  for (size_t i = self->rows->list.count; i--;) {
    const StateRow *row = &self->rows->list.items[i];
    if (number_is_none(round->biases[row->index]) || is_done[classes.of[row->index]]) continue;
    is_done[classes.of[row->index]] = true;
    if (count++ >= MOST_CLASSES) continue;
    buffer_format(&text, "%sf(%s) %s", text.length ? ", " : "",
                  state_arguments(report, self->rows->solution->subject, row->position),
                  report_equals(report, row->value));
  }
  free(is_done);
  components_free(&classes);
  const char *values = document_take(report->document, &text);
  if (origin && count == 1)
    return document_format(report->document, "Set f(%s) = 0. ",
                           state_arguments(report, self->rows->solution->subject, origin->position));
  return !count ? ""
                : document_format(report->document, "One f is free in each recurrent class: set %s%s. ",
                                  values, count > MOST_CLASSES ? ", and so on" : "");
}

static void write_equations(const PolicyRounds *self, const Round *round, PolicyGains gains,
                            const StateRow *origin) {
  Document *document = self->report->document;
  bool named = !write_policy(self, round), is_first = round == self->rounds->policies.items;
  const Round *before = !is_first && shows_only_changes(self, round) ? round - 1 : NULL;
  const char *fixed = gains ? fix_free_values(self, round, origin) : "";
  /* They would give the last round's answer away. */
  if (!is_first && document->is_worksheet) {
    document_paragraph(document, "Value determination. %sWrite down the new policy's equations.", fixed);
    return;
  }
  document_paragraph(document, "Value determination. %s%s:", fixed,
                     before             ? "These equations are new, and the others stay"
                     : round->is_tested ? "The policy's equations are"
                                        : "A few of the policy's equations are");
  equations_write(self->rows, round, before, gains, named);
}

static void write_solution(const PolicyRounds *self, const Round *round, PolicyGains gains) {
  Document *document = self->report->document;
  if (!self->two_way->rows || gains == GAINS_DIFFER) {
    document_paragraph(document, "The solution%s is:", round->is_tested ? "" : ", in those states,");
    equations_write_solution(self->rows, round, gains);
    return;
  }
  Number gain = in_model_sign(self->rows, round->values[0], NUMBER_ZERO);
  if (gains)
    document_paragraph(document, "The solution is g %s, with these values of f:",
                       document->is_worksheet ? "= " DOCUMENT_BLANK : report_equals(self->report, gain));
  else
    document_paragraph(document, "The solution f is:");
  number_release(gain);
  two_way_values(self->two_way);
}

/* What the policy's own decision comes to, by its equation. */
static const char *present_total(const PolicyRounds *self, const Round *round, const StateRow *row,
                                 PolicyGains gains) {
  Number total = in_model_sign(self->rows, round->values[row->index], NUMBER_ZERO);
  if (gains) number_replace(&total, number_add(total, row->value));
  const char *text = totals_number(self->report, total);
  number_release(total);
  return text;
}

static bool write_improvement(const PolicyRounds *self, const Round *round, const Round *next,
                              PolicyGains gains, Number origin) {
  Document *document = self->report->document;
  StateRows *rows = self->rows;
  bool only_changes = next && shows_only_changes(self, round);
  size_t changes = 0;
  ARRAY_EACH (row, &rows->list) {
    uint32_t choice = (next ? next : round)->choices[row->index];
    bool stays = choice == round->choices[row->index];
    changes += !stays;
    const char *present = rows_chosen(rows, row);
    row->policy = round == self->rounds->policies.items ? present : document_fill_in(document, present);
    row->policy_total = present_total(self, round, row, gains);
    row->verdict = stays ? "" : report_value(self->report, row->decisions.items[choice]);
    if (stays && only_changes) number_replace(&row->value, NUMBER_NONE);
  }
  document_paragraph(document, "Policy improvement. By these values, the totals%s are%s:",
                     only_changes       ? " in the states where the policy can do better"
                     : round->is_tested ? ""
                                        : " in those states",
                     gains == GAINS_DIFFER ? " (each after the mean g of the next state, which counts first)"
                                           : "");
  bool ok = rounds_write_tests(rows, round, origin,
                               (TotalsColumns){.best = changes || document->is_worksheet ? "change to" : NULL,
                                               .with_policy = true,
                                               .with_gains = gains == GAINS_DIFFER});
  if (changes)
    document_paragraph(document, "The policy changes in %s.", report_counted(self->report, changes, "state"));
  else
    document_paragraph(document, "No decision does better in any state, so this policy is optimal.");
  document_answer(document);
  return ok;
}

static bool write_round(const PolicyRounds *self, const Round *round, const Round *next) {
  PolicyGains gains = gains_of(self, round);
  const StateRow *origin = find_origin(self, round);
  Number offset = origin ? round->biases[origin->index] : NUMBER_ZERO;
  rounds_load(self->rows, round);
  ARRAY_EACH (row, &self->rows->list) {
    if (gains) number_replace(&row->value, in_model_sign(self->rows, round->biases[row->index], offset));
    number_replace(&row->basis, number_retain(row->value));
  }
  document_heading(self->report->document, "Round %zu", (size_t)(round - self->rounds->policies.items) + 1);
  write_equations(self, round, gains, origin);
  write_solution(self, round, gains);
  return write_improvement(self, round, next, gains, offset);
}

/* All rounds have one style. */
static void fit_style(const PolicyRounds *self) {
  ARRAY_EACH (round, &self->rounds->policies) {
    const StateRow *origin = find_origin(self, round);
    for (size_t state = 0; state < self->rounds->count; state++) {
      Number relative = in_model_sign(self->rows, round->biases[state],
                                      origin ? round->biases[origin->index] : NUMBER_ZERO);
      totals_fit_style(self->report, round->values[state], EASY_DENOMINATOR);
      totals_fit_style(self->report, relative, EASY_DENOMINATOR);
      number_release(relative);
    }
  }
}

static bool write_policy_iteration(const PolicyRounds *self, const IrPolicy *start) {
  Report *report = self->report;
  const Rounds *rounds = self->rounds;
  fit_style(self);
  document_heading(report->document, "Policy iteration");
  document_paragraph(
      report->document,
      "Start with %s%s. In each round, solve the policy's equations for %s, and then change its decision "
      "wherever another does strictly better by those values. A decision's total is %s, and * marks the "
      "best.%s",
      start ? "the policy " : "",
      start                    ? start->name
      : rounds->start_is_unfit ? "a policy that is sure to end"
                               : "the first feasible decision in each state",
      model_of(self->rows)->objective.total == IR_TOTAL_AVERAGE ? "g and f" : "f",
      totals_in_words(report, self->rows->solution, "f"),
      self->rows->solution->has_adversary ? " In the equations the adversary makes its worst reply." : "");
  if (model_of(self->rows)->terminal_count)
    document_paragraph(report->document,
                       "A terminal state has no equation: where it has an amount, that is in the constants.");
  size_t count = rounds->policies.count - !rounds->policy_settled;
  for (size_t i = 0; i < count; i++)
    if (!write_round(self, &rounds->policies.items[i],
                     i + 1 < rounds->policies.count ? &rounds->policies.items[i + 1] : NULL))
      return false;
  if (!rounds->policy_settled) document_note(report->document, "The later rounds are left out.");
  report->shortened |=
      !report->options.full && !(rounds->policy_settled && rounds->policies.items[0].is_tested);
  return true;
}

/* ---- The first policy ---- */

/* Leaves `*start` NULL if none is named, or only one for another model. */
static bool find_start(Report *report, const Solution *solution, const IrPolicy **start) {
  Machine *machine = report->machine;
  const char *name = session_settings(report->session)->start_policy;
  Buffer names = {0};
  bool exists = !name;
  for (size_t i = 0; name && i < machine->program->policy_count; i++) {
    const IrPolicy *policy = machine->program->policies[i];
    buffer_format(&names, "%s%s", i ? ", " : "", policy->name);
    if (strcmp(policy->name, name) != 0) continue;
    exists = true;
    if (policy->model == position_model(solution->subject)) *start = policy;
  }
  const char *known = document_take(report->document, &names),
             *flag = machine_word(machine, ORMSC_WORD_START);
  Method asked = report_asked_method(report);
  if (!exists) {
    machine_fail(machine, report->span, "`%s` needs the name of a policy, and there is none called `%s`",
                 flag, name);
    if (*known)
      machine_help(machine, "choose one of: %s", known);
    else
      machine_help(machine, "write one first, as in `policy %s for %s = …`", name,
                   position_model(solution->subject)->name);
  } else if (name && !*start) {
    machine_warn(machine, report->span, "`%s %s` is not used here: it is no policy for `%s`", flag, name,
                 position_model(solution->subject)->name);
  } else if (*start && asked && asked != METHOD_POLICY_ITERATION) {
    machine_fail(machine, report->span, "`%s` is for policy iteration, but the method is %s", flag,
                 method_title(asked));
    machine_help(machine, "leave `%s` out", machine_word(machine, ORMSC_WORD_METHOD));
  }
  return !machine->error;
}

static bool ask_policy(const StateRows *rows, const IrPolicy *policy, const StateRow *row, uint32_t *move) {
  Machine *machine = rows->report->machine;
  *move = NO_MOVE;
  if (position_model(row->position) != policy->model) return true;
  Value decision = moves_ask_policy(machine, policy, row->position, PLAYER_LEFT);
  if (value_is_none(decision)) return false;
  for (size_t i = row->decisions.count; i--;)
    if (value_equal(row->decisions.items[i], decision)) *move = (uint32_t)i;
  if (value_kind(decision) != VALUE_DECISION)
    machine_fail(machine, policy->rule.expr->span,
                 "policy iteration starts from one decision in each state, but in %s `%s` gives %s",
                 machine_show(machine, row->position), policy->name, machine_show(machine, decision));
  else if (*move == NO_MOVE)
    moves_refuse(machine, policy->rule.expr->span, row->position, decision, VALUE_NONE);
  value_release(decision);
  return *move != NO_MOVE;
}

/* Replaces a Result that has only the states by one with the rounds from the policy. */
static bool iterate_from(const StateRows *rows, const IrPolicy *policy, Request request, Result *result) {
  Machine *machine = rows->report->machine;
  uint32_t *moves = memory_new(rows->list.count, sizeof *moves);
  bool ok = true;
  ARRAY_EACH (row, &rows->list) ok = ok && ask_policy(rows, policy, row, &moves[row->index]);
  request.first_policy = moves;
  result_free(result);
  ok = ok && solution_look_up(rows->solution, rows->solution->subject, request, result);
  free(moves);
  if (!ok || (result->rounds.policies.count && !result->rounds.start_is_unfit)) return ok;
  if (!result->rounds.start_is_unfit) {
    machine_fail(machine, rows->report->span,
                 "there are no rounds of policy iteration to start from `%s`: they are not shown where "
                 "positions split on a cycle, nor for an average against an adversary",
                 policy->name);
    return false;
  }
  Value position = solution_position(rows->solution, result, result->rounds.unfit_state);
  machine_fail(machine, policy->span,
               "policy iteration cannot start from `%s`: from %s it may never end, or meet a dead end",
               policy->name, machine_show(machine, position));
  machine_help(machine, "choose a policy that has a finite value in every state, or leave `%s` out",
               machine_word(machine, ORMSC_WORD_START));
  value_release(position);
  return false;
}

/* ---- All together ---- */

static Request request_for(const Report *report, const Solution *solution, const IrPolicy *start) {
  bool full = report->options.full;
  Method method = start                  ? METHOD_POLICY_ITERATION
                  : solution->has_nature ? report_asked_method(report)
                                         : METHOD_BELLMAN_FORD;
  return (Request){.method = method,
                   .wants = WANT_ROUNDS | (full ? WANT_HORIZONS : 0),
                   .most_states = full ? SIZE_MAX : MOST_STATES,
                   .most_rows = full ? MOST_FULL_ROUNDS : MOST_POLICIES,
                   .most_horizons = !solution->has_nature ? MOST_PASSES
                                    : full                ? MOST_FULL_ROUNDS
                                                          : MOST_HORIZONS,
                   .most_tests = full ? SIZE_MAX : MOST_TESTS};
}

/* The working must come to the answer, unless that rests on a hint of the model's. State 0 is the start. */
static void check_outcome(const StateRows *rows, const RoundList *list, bool settled) {
  const Result *answer = &rows->solution->result;
  if (!settled || answer->rests_on) return;
  Number value = in_model_sign(rows, ARRAY_LAST(list).values[0], NUMBER_ZERO);
  INVARIANT(number_equal(value, answer->lower));
  number_release(value);
}

static bool write_rounds(Report *report, const Solution *solution, const IrPolicy *start, Result *result) {
  StateRows rows = rows_of(report, solution, result, NULL, result->rounds.count);
  TwoWay two_way = two_way_of(&rows);
  PolicyRounds policies = {report, &rows, &two_way, &result->rounds};
  bool ok = rows_list_decisions(&rows, &two_way) &&
            (!start || iterate_from(&rows, start, request_for(report, solution, start), result)) &&
            (!result->rounds.policies.count || write_policy_iteration(&policies, start)) &&
            (!result->rounds.horizons.count || horizons_write(&rows, &two_way, &result->rounds));
  check_outcome(&rows, &result->rounds.policies, ok && result->rounds.policy_settled);
  check_outcome(&rows, &result->rounds.horizons,
                ok && result->rounds.values_settled && !solution->has_nature);
  two_way_free(&two_way);
  rows_free(&rows);
  return ok;
}

static bool find_and_write(Report *report, const Solution *solution, const IrPolicy *start, bool *shown) {
  Request request = request_for(report, solution, start);
  if (start) request.most_rows = request.most_horizons = 0;
  Result result;
  bool ok = solution_look_up(solution, solution->subject, request, &result);
  if (result.too_many_states) {
    document_note(report->document, "The %s are left out for more than %d states.",
                  solution->has_nature ? "rounds of the iteration" : "passes of Bellman-Ford", MOST_STATES);
    report->shortened = true;
  } else if (ok && result.rounds.count &&
             (start || result.rounds.policies.count || result.rounds.horizons.count)) {
    ok = write_rounds(report, solution, start, &result);
    *shown = solution->has_nature ? result.rounds.policy_settled : result.rounds.values_settled;
  }
  result_free(&result);
  return ok;
}

bool report_rounds(Report *report, const Solution *solution, bool *shown) {
  const IrPolicy *start = NULL;
  if (!find_start(report, solution, &start)) return false;
  IrTotal total = position_model(solution->subject)->objective.total;
  if (start && (!solution->has_nature || (total != IR_TOTAL_SUM && total != IR_TOTAL_AVERAGE))) {
    machine_fail(report->machine, report->span,
                 "`%s` is for policy iteration, which would not be right for `%s`: it needs %s",
                 machine_word(report->machine, ORMSC_WORD_START), start->model->name,
                 solution->has_nature ? "amounts that are added up"
                                      : "chance, an adversary, a discount or an average");
    return false;
  }
  if (!solution->has_nature && solution->result.method != METHOD_BELLMAN_FORD) return true;
  if (find_and_write(report, solution, start, shown)) return true;
  if (!start || !(solution->result.rests_on & RESTS_ON_SYMMETRY) || report->machine->budget->overrun)
    return false;
  /* A policy need not be defined, or do well, in the images that a symmetry has for the states of real play.
   */
  machine_drop_error(report->machine);
  Solution real = solution_view_without_symmetry(solution);
  bool ok = find_and_write(report, &real, start, shown);
  solution_free_view(&real);
  return ok;
}
