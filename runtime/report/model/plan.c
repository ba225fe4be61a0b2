/* An optimal plan in a report: a table of its steps, or a tree if positions split. */
#include "runtime/report/model/rows.h"

#include "lang/passes/story.h"
#include "runtime/engine/replay.h"
#include "runtime/report/picture.h"
#include "runtime/report/words.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

enum { MOST_ROWS = 40, WIDEST_BESIDE_PICTURE = 24, MOST_TREE_NODES = 60, DEEPEST_TREE = 200 };

const char *plan_amount_name(IrObjective objective) {
  static const char *const names[] = {"steps", "cost", "reward"};
  return names[objective.amount];
}

/* After replay_end(): whether the `terminal` line changes the total. */
static bool ending_has_amount(const Replay *replay) {
  return !number_equal(replay->amount, model_neutral_amount(position_model(replay->start)));
}

/* ---- The table ---- */

typedef struct PlanTable {
  Report *report;
  Table *table;
  const IrModel *model;
  bool by_variable; /* all positions are of one instance, which has a column for each variable */
  bool has_map;     /* its view is drawn once, above the table */
  bool *shown;      /* by variable */
  bool speaks;
} PlanTable;

static bool is_narrow(Value value) {
  Buffer text = {0};
  value_write_briefly(&text, value, 4 * (size_t)WIDEST_BESIDE_PICTURE);
  bool narrow = utf8_width(buffer_string(&text), text.length) <= WIDEST_BESIDE_PICTURE;
  buffer_free(&text);
  return narrow;
}

/* A picture says more than a long list, and needs the room. */
static void choose_columns(PlanTable *plan, const ReplaySteps *steps) {
  Value start = steps->items[0].position;
  plan->by_variable = true;
  for (size_t i = 0; i < steps->count; i++)
    if (value_kind(steps->items[i].position) == VALUE_POSITION)
      plan->by_variable &= position_key(steps->items[i].position) == position_key(start);
  for (uint32_t variable = 0; plan->by_variable && variable < plan->model->state_count; variable++) {
    plan->shown[variable] = !state_is_for_show(plan->model, variable);
    for (size_t i = 0; picture_exists(start) && i < steps->count; i++)
      if (value_kind(steps->items[i].position) == VALUE_POSITION)
        plan->shown[variable] &= is_narrow(value_compound(steps->items[i].position)->items[variable]);
  }
}

/* Whether the two views show a network, and differ at most in how it is marked. */
static bool is_same_map(Value a, Value b) {
  size_t count, other_count, networks = 0;
  const Value *panels = picture_panels(&a, &count), *others = picture_panels(&b, &other_count);
  bool is_same = count == other_count;
  for (size_t i = 0; is_same && i < count; i++) {
    Value title, other_title;
    Value view = picture_untitled(panels[i], &title), other = picture_untitled(others[i], &other_title);
    bool are_networks =
        value_is_picture_of(view, PICTURE_NETWORK) && value_is_picture_of(other, PICTURE_NETWORK);
    networks += are_networks;
    is_same = are_networks ? value_equal(picture_arguments(view)[NETWORK_EDGES],
                                         picture_arguments(other)[NETWORK_EDGES]) &&
                                 value_is_none(title) == value_is_none(other_title) &&
                                 (value_is_none(title) || value_equal(title, other_title))
                           : value_equal(panels[i], others[i]);
  }
  return is_same && networks;
}

/* A network that keeps its edges only marks what the columns say, so it is drawn once: at the start, or at
   the end if the model remembers something for it, such as a route. */
static bool add_map(PlanTable *plan, const ReplaySteps *steps) {
  Value start = steps->items[0].position;
  plan->has_map = plan->by_variable && picture_exists(start);
  bool remembers = false;
  for (uint32_t variable = 0; variable < plan->model->state_count; variable++) {
    bool is_for_show = state_is_for_show(plan->model, variable);
    plan->has_map &= plan->shown[variable] || is_for_show;
    remembers |= is_for_show;
  }
  Value first = VALUE_NONE;
  bool ok = true;
  for (size_t i = 0; plan->has_map && i < steps->count; i++) {
    if (value_kind(steps->items[i].position) != VALUE_POSITION) continue;
    Value view = picture_view(plan->report->machine, steps->items[i].position, &plan->report->board);
    ok = !value_is_none(view);
    if (!i) first = value_retain(view);
    plan->has_map = ok && is_same_map(view, first);
    if (plan->has_map && remembers) value_replace(&first, value_retain(view));
    value_release(view);
  }
  if (plan->has_map) document_picture(plan->report->document, first, plan->report->style);
  value_release(first);
  return ok;
}

static bool fit_board(Report *report, const ReplaySteps *steps) {
  ARRAY_EACH (step, steps)
    if (!picture_exists(step->position) ||
        !picture_fit_board(report->machine, step->position, &report->board))
      break;
  return !report->machine->error;
}

/* Of several views, those after the first are drawn only when they change. */
static bool add_picture(const PlanTable *plan, const ReplayStep *step, const ReplayStep *before) {
  Report *report = plan->report;
  if (plan->has_map || !picture_exists(step->position)) return true;
  Value view = picture_view(report->machine, step->position, &report->board);
  if (value_is_none(view)) return false;
  if (before && value_is_picture_of(view, PICTURE_BESIDE) && picture_exists(before->position)) {
    Value old = picture_view(report->machine, before->position, &report->board);
    value_replace(&view, value_is_none(old) ? VALUE_NONE : picture_without_repeats(view, old));
    value_release(old);
    if (value_is_none(view)) return false;
  }
  Picture *picture = document_new_picture(report->document, view, report->style);
  value_release(view);
  if (*picture->lines && (!before || !report->document->is_worksheet)) table_picture(plan->table, picture);
  return true;
}

static bool has_amounts(const PlanTable *plan) {
  return plan->model->objective.amount != IR_AMOUNT_STEPS;
}

static void add_columns(const PlanTable *plan, Value start) {
  static const char *const totals[] = {"total", "largest", "smallest", "product"};
  table_column(plan->table, ALIGN_RIGHT, "step");
  table_column(plan->table, ALIGN_LEFT, "decision");
  if (plan->speaks) table_column(plan->table, ALIGN_LEFT, "what happens");
  if (has_amounts(plan)) {
    table_column(plan->table, ALIGN_RIGHT, plan_amount_name(plan->model->objective));
    bool discounted = number_less(position_instance(start)->discount, NUMBER_ONE);
    table_column(plan->table, ALIGN_RIGHT,
                 discounted ? "discounted total" : totals[plan->model->objective.total]);
  }
  if (!plan->by_variable) table_column(plan->table, ALIGN_LEFT, "position");
  for (uint32_t variable = 0; variable < plan->model->state_count; variable++)
    if (plan->shown[variable])
      table_column(plan->table,
                   value_is_number(value_compound(start)->items[variable]) ? ALIGN_RIGHT : ALIGN_LEFT,
                   plan->model->states[variable]->name);
}

/* An infinite number here is only what stands for "no amount". */
static void add_amounts(const PlanTable *plan, Number amount, Number total) {
  const Number both[] = {amount, total};
  for (size_t i = 0; has_amounts(plan) && i < COUNT_OF(both); i++)
    table_cell(
        plan->table, "%s",
        number_is_none(amount) || number_is_infinite(both[i]) ? "" : report_fraction(plan->report, both[i]));
}

static bool add_step(const PlanTable *plan, size_t number, const ReplayStep *step) {
  Report *report = plan->report;
  table_row(plan->table);
  table_cell(plan->table, "%zu", number);
  table_cell(plan->table, "%s", number ? report_move(report, step_move(step)) : "");
  if (plan->speaks) table_cell(plan->table, "%s", number ? report_said(report, step_move(step)) : "");
  add_amounts(plan, step->amount, step->total);
  if (value_kind(step->position) != VALUE_POSITION) return true;
  if (!plan->by_variable) table_cell(plan->table, "%s", report_value(report, step->position));
  for (uint32_t variable = 0; variable < plan->model->state_count; variable++)
    if (plan->shown[variable])
      table_cell(plan->table, "%s", report_value(report, value_compound(step->position)->items[variable]));
  return add_picture(plan, step, number ? step - 1 : NULL);
}

static void add_ending(const PlanTable *plan, const Replay *ended) {
  table_row(plan->table);
  table_cell(plan->table, "%s", "");
  table_cell(plan->table, "at the end");
  if (plan->speaks) table_cell(plan->table, "%s", "");
  size_t first_answer = plan->table->cells.count;
  add_amounts(plan, ended->amount, ended->total);
  rows_answers_from(plan->table, first_answer);
}

/* Where steps are what counts, a worksheet with a row for each would tell the answer. */
static void add_spare_rows(const PlanTable *plan, size_t length) {
  enum { ROUND = 10 };
  for (size_t step = 1; step <= (length / ROUND + 1) * ROUND && step <= MOST_ROWS; step++) {
    table_row(plan->table);
    table_cell(plan->table, "%zu", step);
    for (size_t i = 1; i < plan->table->columns.count; i++) {
      table_cell(plan->table, "%s", DOCUMENT_BLANK);
      table_answer(plan->table);
    }
  }
  document_note(plan->report->document, "The plan need not have as many steps as the table has rows.");
}

static bool write_table(Report *report, const ReplaySteps *steps, Excerpt excerpt, const Replay *ended) {
  const IrModel *model = position_model(steps->items[0].position);
  if (steps->count == 1) document_paragraph(report->document, "The start is a terminal state.");
  PlanTable plan = {report, .model = model, .shown = memory_zeroed(model->state_count, sizeof(bool)),
                    .speaks = !report->document->is_worksheet && report_steps_speak(report, steps)};
  choose_columns(&plan, steps);
  bool ok = fit_board(report, steps) && add_map(&plan, steps);
  plan.table = document_table(report->document);
  add_columns(&plan, steps->items[0].position);
  bool hides_length = report->document->is_worksheet && !has_amounts(&plan);
  for (size_t i = 0; ok && i < (hides_length ? 1 : steps->count); i++) {
    if (i == excerpt.head) table_gap(plan.table, excerpt.tail - excerpt.head, "steps");
    size_t first_answer = plan.table->cells.count + 1;
    ok = add_step(&plan, i < excerpt.head ? i : i + excerpt.tail - excerpt.head, &steps->items[i]);
    if (i) rows_answers_from(plan.table, first_answer);
  }
  if (hides_length)
    add_spare_rows(&plan, steps->count - 1);
  else if (ok && ending_has_amount(ended))
    add_ending(&plan, ended);
  if (!report->document->is_worksheet) report_tell(report, report_ending(report, ended->position));
  free(plan.shown);
  return ok;
}

static void write_steps(const ReplaySteps *steps, Json *array) {
  for (size_t i = 1; i < steps->count; i++) {
    Json *step = json_object(array, NULL);
    json_value(step, "decision", steps->items[i].decision);
    json_number(step, "amount", steps->items[i].amount);
    json_number(step, "total", steps->items[i].total);
    Value position = steps->items[i].position;
    Json *state = json_object(step, "state");
    for (uint32_t k = 0; value_kind(position) == VALUE_POSITION && k < position_model(position)->state_count;
         k++)
      json_value(state, position_model(position)->states[k]->name, value_compound(position)->items[k]);
  }
}

static bool write_sequence(Report *report, Replay *replay, const Plan *plan, size_t length, Json *fields) {
  size_t rows = length + 1;
  Excerpt excerpt = report->options.json ? (Excerpt){rows, rows} : report_excerpt(report, rows, MOST_ROWS);
  ReplaySteps steps = {0};
  bool ok = replay_steps(replay, plan, length, excerpt.head, excerpt.tail, &steps) && replay_end(replay);
  if (ok && report->options.json) write_steps(&steps, json_array(fields, "steps"));
  ok = ok && (report->options.json || write_table(report, &steps, excerpt, replay));
  replay_steps_free(&steps);
  return ok;
}

/* ---- The tree ---- */

typedef struct PlanTree {
  Report *report;
  Replay *replay;
  const PlanStep *next;
  size_t nodes;
} PlanTree;

static void write_amount(const PlanTree *tree, Number amount, Buffer *out) {
  IrObjective objective = position_model(tree->replay->start)->objective;
  if (objective.amount != IR_AMOUNT_STEPS && number_sign(amount))
    buffer_format(out, " (%s %s)", plan_amount_name(objective), report_fraction(tree->report, amount));
}

static void write_said(const char *said, Buffer *out) {
  if (*said) buffer_format(out, " [%s]", said);
}

/* Writes the decisions up to the next split or the end. `part_count` is that of the split, or 0. */
static bool write_run(PlanTree *tree, uint32_t *part_count, Buffer *out) {
  Replay *replay = tree->replay;
  buffer_add(out, state_in_words(tree->report, replay->start, replay->position));
  size_t taken = 0;
  do {
    PlanStep step = *tree->next++;
    *part_count = step.part_count;
    if (step.move == NO_MOVE) break;
    Value before = value_retain(replay->position);
    bool moved = replay_move(replay, step.move);
    if (moved && (taken < MOST_ROWS || tree->report->options.full)) {
      NamedMove move = {before, replay->decision, PLAYER_LEFT};
      buffer_format(out, "%s%s", taken ? ", " : ": ", report_move(tree->report, move));
      write_said(report_said(tree->report, move), out);
      write_amount(tree, replay->amount, out);
    } else if (taken == MOST_ROWS) {
      buffer_add(out, ", …");
      tree->report->shortened = true;
    }
    value_release(before);
    if (!moved) return false;
    taken++;
  } while (*part_count == 1);
  if (*part_count) return true;
  if (!replay_end(replay)) return false;
  if (!taken || ending_has_amount(replay)) buffer_add(out, taken ? ", end" : ": end");
  write_said(report_ending(tree->report, replay->position), out);
  write_amount(tree, replay->amount, out);
  return true;
}

static void skip_parts(PlanTree *tree, size_t count) {
  for (; count; count--) count += tree->next++->part_count;
}

static bool add_part(PlanTree *tree, DocumentTree *parent, size_t depth) {
  Report *report = tree->report;
  Buffer text = {0};
  uint32_t count;
  bool ok = write_run(tree, &count, &text);
  bool cut =
      ok && count && (depth == DEEPEST_TREE || (tree->nodes >= MOST_TREE_NODES && !report->options.full));
  report->shortened |= cut && !report->options.full;
  if (cut) buffer_add(&text, ", …");
  if (cut) skip_parts(tree, count);
  DocumentTree *branch = parent ? document_tree_add(parent, "%s", text.bytes)
                                : document_tree(report->document, "%s", text.bytes);
  if (!parent) document_answer(report->document);
  tree->nodes++;
  Value sum = value_retain(tree->replay->position);
  for (size_t i = 0; ok && !cut && i < count; i++) {
    replay_enter_part(tree->replay, value_compound(sum)->items[i], NUMBER_ONE); /* the tree shows no totals */
    ok = add_part(tree, branch, depth + 1);
  }
  buffer_free(&text);
  value_release(sum);
  return ok;
}

bool report_plan(Report *report, const Solution *solution, Json *fields) {
  const Plan *plan = &solution->result.plan;
  const Compound *decisions = value_compound(solution->plan);
  if (report->options.json) json_values(fields, "plan", decisions->items, decisions->count);
  bool splits = decisions->count && value_kind(decisions->items[decisions->count - 1]) == VALUE_LIST;
  Replay replay = replay_start(report->machine, report->span, solution->subject);
  PlanTree tree = {report, &replay, plan->steps.items, 0};
  bool ok = splits ? report->options.json || add_part(&tree, NULL, 0)
                   : write_sequence(report, &replay, plan, decisions->count, fields);
  replay_free(&replay);
  return ok;
}
