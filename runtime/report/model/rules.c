/* A policy in a line or two: "order(6 - stock) if 0 ≤ stock ≤ 1; order(0) if 2 ≤ stock ≤ 6".

   Along one numeric variable, the states fall into runs in which the decision stays the same, or its one
   argument rises or falls in step with the variable. Each run is checked state by state, and names its own
   ends, so a rule says nothing of a state that was not looked at. A second variable gets a line for each of
   its values, and neighbours with the same rules share one. */
#include "runtime/report/model/rows.h"

#include "runtime/report/words.h"

enum { MOST_RUNS = 3, MOST_LINES = 6, STATES_PER_RUN = 3 };

typedef struct RulePoint {
  Value group, at, decision; /* borrowed; the first and the last may be VALUE_NONE */
  Value position;
} RulePoint;

typedef struct RuleRun {
  const RulePoint *first, *last;
  int slope; /* of the argument */
} RuleRun;

typedef struct RuleLine {
  Value first, last; /* of the second variable */
  const char *text;
  const char *levels; /* "s = 1 and S = 6", or "" */
} RuleLine;

typedef struct Rules {
  Report *report;
  const char *variable, *grouping; /* the second may be NULL */
  RuleLine lines[MOST_LINES];
  size_t line_count, run_count;
} Rules;

static int compare_points(const void *first, const void *second) {
  const RulePoint *a = first, *b = second;
  int order = value_is_none(a->group) ? 0 : value_order(a->group, b->group);
  return order ? order : value_order(a->at, b->at);
}

/* VALUE_NONE unless the decision has one argument, and that is a number. */
static Value argument_of(const RulePoint *point) {
  if (value_is_none(point->decision)) return VALUE_NONE;
  const Compound *decision = value_compound(point->decision);
  return decision->count == 1 && value_is_finite(decision->items[0]) ? decision->items[0] : VALUE_NONE;
}

/* The argument less slope * variable, which is the same all along a run. */
static Number offset_of(const RulePoint *point, int slope) {
  return (slope > 0 ? number_subtract : number_add)(value_number(argument_of(point)),
                                                    value_number(point->at));
}

static bool continues(const RulePoint *first, const RulePoint *next, int slope) {
  if (value_is_none(next->decision)) return false;
  if (!slope) return value_equal(first->decision, next->decision);
  if (value_is_none(argument_of(first)) || value_is_none(argument_of(next)) ||
      decision_name(first->decision) != decision_name(next->decision))
    return false;
  Number a = offset_of(first, slope), b = offset_of(next, slope);
  bool same = number_equal(a, b);
  number_release(a);
  number_release(b);
  return same;
}

static RuleRun longest_run(const RulePoint *first, const RulePoint *end) {
  RuleRun longest = {first, first, 0};
  for (int slope = -1; slope <= 1; slope++) {
    RuleRun run = {first, first, slope};
    while (run.last + 1 < end && continues(first, run.last + 1, slope)) run.last++;
    if (run.last > longest.last) longest = run;
  }
  return longest;
}

static const char *label_at(const Rules *rules, const RulePoint *point) {
  return report_label(rules->report, (NamedMove){point->position, point->decision, PLAYER_LEFT});
}

/* A rule is a formula, so it keeps the model's notation unless one label serves the whole run. */
static void write_decision(const Rules *rules, RuleRun run, Buffer *out) {
  if (!run.slope) {
    const char *label = label_at(rules, run.first);
    for (const RulePoint *point = run.first + 1; label && point <= run.last; point++)
      if (!report_same_label(label, label_at(rules, point))) label = NULL;
    buffer_add(out, label ? label : report_value(rules->report, run.first->decision));
    return;
  }
  Number offset = offset_of(run.first, run.slope);
  const char *name = decision_name(run.first->decision)->name,
             *number = report_fraction(rules->report, offset);
  if (!number_sign(offset))
    buffer_format(out, "%s(%s%s)", name, run.slope < 0 ? "-" : "", rules->variable);
  else if (run.slope < 0)
    buffer_format(out, "%s(%s - %s)", name, number, rules->variable);
  else
    buffer_format(out, "%s(%s %s %s)", name, rules->variable, *number == '-' ? "-" : "+",
                  number + (*number == '-'));
  number_release(offset);
}

static void write_range(Report *report, const char *variable, Value first, Value last, Buffer *out) {
  if (value_equal(first, last))
    buffer_format(out, "%s %s", variable, report_is(report, first));
  else
    buffer_format(out, "%s ≤ %s ≤ %s", report_value(report, first), variable, report_value(report, last));
}

/* Whether a stock is brought up to S from s and below, and is left alone above: the decision names either the
   level or the amount. */
static const char *find_levels(Report *report, RuleRun low, RuleRun high) {
  Value kept = argument_of(high.first), ordered = argument_of(low.first);
  if (value_is_none(ordered) || low.last + 1 != high.first) return "";
  bool by_level = !low.slope && high.slope > 0 && value_equal(kept, high.first->at) &&
                  decision_name(low.first->decision) == decision_name(high.first->decision);
  bool by_amount = (low.slope < 0 || low.first == low.last) && !high.slope &&
                   (value_is_none(kept) ? low.slope < 0 : value_equal(kept, VALUE_ZERO));
  Number level = by_amount ? offset_of(low.first, -1) : number_retain(value_number(ordered));
  const char *levels = "";
  if ((by_level || by_amount) && number_less(value_number(low.last->at), level))
    levels = document_format(report->document, "s = %s and S = %s", report_value(report, low.last->at),
                             report_fraction(report, level));
  number_release(level);
  return levels;
}

/* False if the runs or the lines are too many. `*follows`: the group before this one has a line. */
static bool add_line(Rules *rules, const RulePoint *first, const RulePoint *end, bool *follows) {
  RuleRun runs[MOST_RUNS];
  size_t count = 0;
  for (const RulePoint *point = first; point < end; point++) {
    if (value_is_none(point->decision)) continue;
    if (count == MOST_RUNS) return false;
    runs[count] = longest_run(point, end);
    point = runs[count++].last;
  }
  Buffer out = {0};
  for (const RuleRun *run = runs; run < runs + count; run++) {
    if (out.length) buffer_add(&out, "; ");
    write_decision(rules, *run, &out);
    if (!rules->grouping && run->first == first && run->last + 1 == end) break;
    buffer_add(&out, " if ");
    write_range(rules->report, rules->variable, run->first->at, run->last->at, &out);
  }
  const char *text = document_take(rules->report->document, &out);
  bool joins = *follows && value_is_number(first->group) &&
               strcmp(rules->lines[rules->line_count - 1].text, text) == 0;
  *follows = count > 0;
  if (joins) rules->lines[rules->line_count - 1].last = first->group;
  if (joins || !count) return true;
  if (rules->line_count == MOST_LINES) return false;
  rules->lines[rules->line_count++] =
      (RuleLine){first->group, first->group, text,
                 count == 2 && !rules->grouping ? find_levels(rules->report, runs[0], runs[1]) : ""};
  rules->run_count += count;
  return true;
}

/* It leaves no lines if the policy has no short rules along that variable. */
static Rules find_rules(const StateRows *rows, uint32_t along, uint32_t by) {
  IrVariable *const *variables = rows->model->states;
  Rules rules = {rows->report, variables[along]->name, .grouping = by == along ? NULL : variables[by]->name};
  size_t count = rows->list.count, deciding = 0;
  RulePoint *points = memory_new(count, sizeof *points);
  bool found = true, follows = false;
  for (size_t i = 0; i < count; i++) {
    const StateRow *row = &rows->list.items[i];
    const Value *state = value_compound(row->position)->items;
    points[i] = (RulePoint){rules.grouping ? state[by] : VALUE_NONE, state[along],
                            row->chosen.count ? row->decisions.items[row->chosen.items[0]] : VALUE_NONE,
                            row->position};
    found &= value_is_finite(state[along]);
    deciding += row->chosen.count > 0;
  }
  qsort(points, count, sizeof *points, compare_points);
  for (const RulePoint *first = points, *end = first; found && first < points + count; first = end) {
    while (end < points + count && (!rules.grouping || value_equal(end->group, first->group))) end++;
    found = add_line(&rules, first, end, &follows);
  }
  if (!found || deciding < STATES_PER_RUN * rules.run_count) rules.line_count = 0;
  free(points);
  return rules;
}

bool rules_write(const StateRows *rows, const char *lead) {
  uint32_t varying[2];
  size_t count = rows_varying(rows, varying);
  if (!count || count > 2) return false;
  Rules rules = find_rules(rows, varying[count - 1], varying[0]);
  if (!rules.line_count && count == 2) rules = find_rules(rows, varying[0], varying[1]);
  if (!rules.line_count) return false;
  Document *document = rows->report->document;
  if (!rules.grouping) {
    const RuleLine *line = rules.lines;
    /* A rule that is broken across lines is hard to read. */
    bool fits = strlen(lead) + strlen(line->text) <= HANDOUT_WIDTH;
    if (!fits) document_paragraph(document, "%s:", lead);
    document_paragraph(document, "%s%s%s.", fits ? lead : "", fits ? ": " : "", line->text);
    if (*line->levels) document_paragraph(document, "This is an (s, S) policy, with %s.", line->levels);
    return true;
  }
  document_paragraph(document, "%s:", lead);
  Table *table = document_table(document);
  table_column(table, ALIGN_LEFT, "");
  table_column(table, ALIGN_LEFT, "");
  for (const RuleLine *line = rules.lines; line < rules.lines + rules.line_count; line++) {
    Buffer range = {0};
    write_range(rows->report, rules.grouping, line->first, line->last, &range);
    buffer_add(&range, ":");
    table_text_row(table, document_take(document, &range), line->text, NULL);
  }
  return true;
}
