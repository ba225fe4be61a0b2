#include "runtime/report/model/plan.h"

#include "runtime/eval/moves.h"
#include "runtime/eval/position.h"
#include "runtime/report/model/policy.h"
#include "runtime/report/picture.h"
#include "runtime/value/print.h"
#include "support/utf8.h"

enum { MOST_ROWS = 40, WIDEST_BESIDE_PICTURE = 24, MOST_TREE_NODES = 60, DEEPEST_TREE = 200 };

const char *plan_amount_name(IrObjective objective) {
  static const char *const names[] = {"steps", "cost", "reward"};
  return names[objective.amount];
}

/* ---- Playing a plan through ---- */

/* Where a plan stands after a step. It owns all but the decision, which is VALUE_NONE at the start. */
typedef struct Leg {
  Value decision, position;
  Number amount, total;
  Number weight; /* that the discount leaves to the next amount */
} Leg;

typedef ARRAY(Leg) Legs;

static void leg_release(const Leg *leg) {
  value_release(leg->position);
  number_release(leg->amount);
  number_release(leg->total);
  number_release(leg->weight);
}

/* The total after the leg and one more amount. */
static Number accumulate(IrTotal kind, const Leg *leg, Number amount) {
  if (kind == IR_TOTAL_PRODUCT) return number_multiply(leg->total, amount);
  if (kind != IR_TOTAL_SUM)
    return number_retain(number_less(leg->total, amount) == (kind == IR_TOTAL_MAX) ? amount : leg->total);
  Number total = number_multiply(leg->weight, amount);
  number_replace(&total, number_add(leg->total, total));
  return total;
}

static bool take_decision(Report *report, Moves *moves, Value position, Value decision, Leg *leg) {
  if (!moves_find(report->machine, report->span, position, decision, moves)) return false;
  const Outcome *outcome = moves_outcome(moves, 0);
  *leg =
      (Leg){decision, value_retain(moves_position(moves, outcome)), .amount = number_retain(outcome->amount)};
  return true;
}

/* The amount of the `terminal` line, owned; NUMBER_NONE if it changes no total. */
static bool find_ending(Report *report, Value position, Number *amount) {
  *amount = NUMBER_NONE;
  if (value_kind(position) != VALUE_POSITION) return true;
  Moves moves = {0};
  bool ok = moves_list(report->machine, report->span, position, &moves);
  if (ok && !number_equal(moves.tree.terminal_amount, model_neutral_amount(position_model(position))))
    *amount = number_retain(moves.tree.terminal_amount);
  moves_free(&moves);
  return ok;
}

/* Keeps the start and the steps that the excerpt shows, which include the last. */
static bool play_through(Report *report, Value start, const Compound *plan, Excerpt excerpt, Legs *legs) {
  const IrModel *model = position_model(start);
  Moves moves = {0};
  bool ok = true;
  ARRAY_PUSH(legs,
             {.position = value_retain(start), .total = model_neutral_amount(model), .weight = NUMBER_ONE});
  for (size_t step = 0; step < plan->count; step++) {
    Leg leg;
    ok = take_decision(report, &moves, ARRAY_LAST(legs).position, plan->items[step], &leg);
    if (!ok) break;
    leg.total = accumulate(model->objective.total, &ARRAY_LAST(legs), leg.amount);
    leg.weight = number_multiply(ARRAY_LAST(legs).weight, position_instance(start)->discount);
    if (!excerpt_shows(excerpt, step)) leg_release(&ARRAY_POP(legs));
    ARRAY_PUSH(legs, leg);
  }
  moves_free(&moves);
  return ok;
}

/* ---- The table ---- */

typedef struct PlanTable {
  Report *report;
  Sheet *sheet;
  const IrModel *model;
  bool by_variable; /* all positions are of one instance, which has a column for each variable */
  bool *shown;      /* by variable */
} PlanTable;

static bool is_narrow(Value value) {
  Buffer text = {0};
  value_write_briefly(&text, value, 4 * (size_t)WIDEST_BESIDE_PICTURE);
  bool narrow = utf8_width(buffer_string(&text), text.length) <= WIDEST_BESIDE_PICTURE;
  buffer_free(&text);
  return narrow;
}

/* A picture says more than a long list, and needs the room. */
static void choose_columns(PlanTable *table, const Legs *legs) {
  Value start = legs->items[0].position;
  table->by_variable = true;
  for (size_t i = 0; i < legs->count; i++)
    if (value_kind(legs->items[i].position) == VALUE_POSITION)
      table->by_variable &= position_key(legs->items[i].position) == position_key(start);
  for (uint32_t variable = 0; table->by_variable && variable < table->model->state_count; variable++) {
    table->shown[variable] = true;
    for (size_t i = 0; picture_exists(start) && i < legs->count; i++)
      if (value_kind(legs->items[i].position) == VALUE_POSITION)
        table->shown[variable] &= is_narrow(value_compound(legs->items[i].position)->items[variable]);
  }
}

static bool has_amounts(const PlanTable *table) {
  return table->model->objective.amount != IR_AMOUNT_STEPS;
}

static void add_columns(const PlanTable *table, Value start) {
  static const char *const totals[] = {"total", "largest", "smallest", "product"};
  sheet_column(table->sheet, ALIGN_RIGHT, "step");
  sheet_column(table->sheet, ALIGN_LEFT, "decision");
  if (has_amounts(table)) {
    sheet_column(table->sheet, ALIGN_RIGHT, plan_amount_name(table->model->objective));
    bool discounted = number_less(position_instance(start)->discount, NUMBER_ONE);
    sheet_column(table->sheet, ALIGN_RIGHT,
                 discounted ? "discounted total" : totals[table->model->objective.total]);
  }
  if (!table->by_variable) sheet_column(table->sheet, ALIGN_LEFT, "position");
  for (uint32_t variable = 0; variable < table->model->state_count; variable++)
    if (table->shown[variable])
      sheet_column(table->sheet,
                   value_is_number(value_compound(start)->items[variable]) ? ALIGN_RIGHT : ALIGN_LEFT,
                   table->model->states[variable]->name);
}

/* An infinite number here is only what stands for "no amount". */
static void add_amounts(const PlanTable *table, Number amount, Number total) {
  const Number both[] = {amount, total};
  for (size_t i = 0; has_amounts(table) && i < COUNT_OF(both); i++)
    sheet_cell(
        table->sheet, "%s",
        number_is_none(amount) || number_is_infinite(both[i]) ? "" : report_fraction(table->report, both[i]));
}

static bool add_leg(const PlanTable *table, size_t step, const Leg *leg) {
  Report *report = table->report;
  sheet_row(table->sheet);
  sheet_cell(table->sheet, "%zu", step);
  sheet_cell(table->sheet, "%s", step ? report_value(report, leg->decision) : "");
  add_amounts(table, leg->amount, leg->total);
  if (value_kind(leg->position) != VALUE_POSITION) return true;
  if (!table->by_variable) sheet_cell(table->sheet, "%s", report_value(report, leg->position));
  for (uint32_t variable = 0; variable < table->model->state_count; variable++)
    if (table->shown[variable])
      sheet_cell(table->sheet, "%s", report_value(report, value_compound(leg->position)->items[variable]));
  const char *picture;
  if (!report_picture(report, leg->position, &picture)) return false;
  sheet_picture(table->sheet, picture);
  return true;
}

static bool add_ending(const PlanTable *table, const Leg *last) {
  Number amount;
  if (!find_ending(table->report, last->position, &amount)) return false;
  if (number_is_none(amount)) return true;
  Number total = accumulate(table->model->objective.total, last, amount);
  sheet_row(table->sheet);
  sheet_cell(table->sheet, "%s", "");
  sheet_cell(table->sheet, "at the end");
  add_amounts(table, amount, total);
  number_release(amount);
  number_release(total);
  return true;
}

static bool write_table(Report *report, const Legs *legs, Excerpt excerpt) {
  const IrModel *model = position_model(legs->items[0].position);
  if (legs->count == 1) document_paragraph(report->document, "Play has already ended.");
  PlanTable table = {report, document_sheet(report->document), model,
                     .shown = memory_zeroed(model->state_count, sizeof(bool))};
  choose_columns(&table, legs);
  add_columns(&table, legs->items[0].position);
  bool ok = true;
  for (size_t i = 0; ok && i < legs->count; i++) {
    if (i == excerpt.head) sheet_gap(table.sheet, excerpt.tail - excerpt.head, "steps");
    ok = add_leg(&table, i < excerpt.head ? i : i + excerpt.tail - excerpt.head, &legs->items[i]);
  }
  ok = ok && add_ending(&table, &ARRAY_LAST(legs));
  free(table.shown);
  return ok;
}

static void write_steps(const Legs *legs, Json *steps) {
  for (size_t i = 1; i < legs->count; i++) {
    Json *step = json_object(steps, NULL);
    json_value(step, "decision", legs->items[i].decision);
    json_number(step, "amount", legs->items[i].amount);
    json_number(step, "total", legs->items[i].total);
    Value position = legs->items[i].position;
    Json *state = json_object(step, "state");
    for (uint32_t k = 0; value_kind(position) == VALUE_POSITION && k < position_model(position)->state_count;
         k++)
      json_value(state, position_model(position)->states[k]->name, value_compound(position)->items[k]);
  }
}

static bool write_sequence(Report *report, Value start, const Compound *plan, Json *fields) {
  size_t rows = (size_t)plan->count + 1;
  Excerpt excerpt = report->options.json ? (Excerpt){rows, rows} : report_excerpt(report, rows, MOST_ROWS);
  Legs legs = {0};
  bool ok = play_through(report, start, plan, excerpt, &legs);
  if (ok && report->options.json) write_steps(&legs, json_array(fields, "steps"));
  ok = ok && (report->options.json || write_table(report, &legs, excerpt));
  ARRAY_EACH (leg, &legs) leg_release(leg);
  ARRAY_FREE(&legs);
  return ok;
}

/* ---- The tree ---- */

typedef struct PlanTree {
  Report *report;
  Value start;
  size_t nodes;
} PlanTree;

static void write_amount(const PlanTree *tree, Number amount, Buffer *out) {
  IrObjective objective = position_model(tree->start)->objective;
  if (objective.amount != IR_AMOUNT_STEPS && !number_is_none(amount) && number_sign(amount))
    buffer_format(out, " (%s %s)", plan_amount_name(objective), report_fraction(tree->report, amount));
}

/* Writes the decisions up to the split or the end, and leaves `*position` there. Gives how many they are in
   `*taken`. */
static bool write_run(const PlanTree *tree, Value *position, const Compound *plan, size_t *taken,
                      Buffer *out) {
  Moves moves = {0};
  bool ok = true;
  policy_write_state(tree->report, tree->start, *position, out);
  for (*taken = 0; *taken < plan->count && value_kind(plan->items[*taken]) == VALUE_DECISION; ++*taken) {
    Leg leg;
    ok = take_decision(tree->report, &moves, *position, plan->items[*taken], &leg);
    if (!ok) break;
    if (*taken < MOST_ROWS || tree->report->options.full) {
      buffer_format(out, "%s%s", *taken ? ", " : ": ", report_value(tree->report, leg.decision));
      write_amount(tree, leg.amount, out);
    } else if (*taken == MOST_ROWS) {
      buffer_add(out, ", …");
      tree->report->shortened = true;
    }
    value_replace(position, value_retain(leg.position));
    leg_release(&leg);
  }
  moves_free(&moves);
  Number ending = NUMBER_NONE;
  ok = ok && find_ending(tree->report, *position, &ending);
  if (*taken == plan->count && (!*taken || !number_is_none(ending)))
    buffer_add(out, *taken ? ", end" : ": end");
  write_amount(tree, ending, out);
  number_release(ending);
  return ok;
}

static bool add_part(PlanTree *tree, Branch *parent, size_t depth, Value start, const Compound *plan) {
  Report *report = tree->report;
  Value position = value_retain(start);
  Buffer text = {0};
  size_t taken, count;
  bool ok = write_run(tree, &position, plan, &taken, &text);
  bool cut = taken < plan->count &&
             (depth == DEEPEST_TREE || (tree->nodes >= MOST_TREE_NODES && !report->options.full));
  report->shortened |= cut && !report->options.full;
  if (cut) buffer_add(&text, ", …");
  Branch *branch =
      parent ? branch_add(parent, "%s", text.bytes) : document_tree(report->document, "%s", text.bytes);
  tree->nodes++;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; ok && !cut && taken + i < plan->count; i++)
    ok = add_part(tree, branch, depth + 1, parts[i], value_compound(plan->items[taken + i]));
  buffer_free(&text);
  value_release(position);
  return ok;
}

bool report_plan(Report *report, Value position, Json *fields) {
  Value list = session_ask(report->session, report->span, BUILTIN_PLAN, &position, 1);
  if (value_is_none(list)) return false;
  const Compound *plan = value_compound(list);
  if (report->options.json) json_values(fields, "plan", plan->items, plan->count);
  bool splits = plan->count && value_kind(plan->items[plan->count - 1]) == VALUE_LIST;
  PlanTree tree = {report, position, 0};
  bool ok = splits ? report->options.json || add_part(&tree, NULL, 0, position, plan)
                   : write_sequence(report, position, plan, fields);
  value_release(list);
  return ok;
}
