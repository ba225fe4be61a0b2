/* A decision tree: a square for each state, with a branch for each decision, and below it what nature may
   make of that. Each node has the value from there on. The tree shows as much of the rejected decisions as
   fits. */
#include "runtime/report/model/rows.h"

#include "runtime/engine/replay.h"
#include "runtime/report/words.h"
#include "runtime/value/collection.h"

/* How much of the rejected decisions is drawn. */
typedef enum Detail {
  DETAIL_SUBTREES,
  DETAIL_VALUES,
  DETAIL_BEST_VALUE, /* several share one branch */
  DETAIL_COUNT,
} Detail;

static const size_t MOST_NODES[DETAIL_COUNT] = {40, 60, 120};
enum { MOST_NAMED_DRAWS = 4 };

/* A state that is being drawn. */
typedef struct TreeState {
  StateRow row;
  Moves moves;
  Draws draws;
  ARRAY(const char *) said; /* by outcome */
  const struct TreeState *parent;
} TreeState;

typedef struct Drawing {
  Report *report;
  StateRows rows; /* none, but they say whose */
  Detail detail;
  size_t node_count;
  bool has_decisions, has_rejections;
  const TreeState *state; /* the innermost */
} Drawing;

/* NULL once the drawing is given up. */
static DocumentTree *add_node(Drawing *drawing, DocumentTree *parent, const char *edge) {
  if (drawing->node_count++ == MOST_NODES[drawing->detail]) return NULL;
  DocumentTree *node =
      parent ? document_tree_add(parent, "%s", "") : document_tree(drawing->report->document, "%s", "");
  node->edge = edge;
  return node;
}

static Value start_of(const Drawing *drawing) {
  return drawing->rows.solution->subject;
}

/* ---- Values. Each is NUMBER_NONE on an error ---- */

static Number value_of_parts(const Drawing *drawing, Value position) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  Number sum = count ? NUMBER_ZERO : model_neutral_amount(position_model(start_of(drawing)));
  for (size_t i = 0; i < count && !number_is_none(sum); i++) {
    Result result;
    bool solved = solution_look_up(drawing->rows.solution, parts[i], (Request){0}, &result);
    number_replace(&sum, solved ? number_add(sum, result.lower) : NUMBER_NONE);
    result_free(&result);
  }
  return sum;
}

static Number join(const Drawing *drawing, Number amount, Number rest) {
  if (number_is_none(rest) || number_is_none(amount)) return number_retain(rest);
  return replay_join(start_of(drawing), amount, rest);
}

/* `paid`: the step's amount stands further up, and is left out. */
static Number value_of_outcome(const Drawing *drawing, const Outcome *outcome, bool paid) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    Number value = value_of_parts(drawing, moves_position(&drawing->state->moves, outcome));
    number_replace(&value, join(drawing, paid ? NUMBER_NONE : outcome->amount, value));
    return value;
  }
  bool maximize = position_model(start_of(drawing))->objective.maximize;
  Number value = outcome->kind == OUTCOME_CHANCE ? NUMBER_ZERO
                 : maximize                      ? NUMBER_INFINITY
                                                 : NUMBER_MINUS_INFINITY;
  EACH_BRANCH (branch, outcome) {
    Number own = number_is_none(value) ? NUMBER_NONE : value_of_outcome(drawing, branch, paid);
    if (number_is_none(own))
      number_replace(&value, NUMBER_NONE);
    else if (outcome->kind == OUTCOME_CHANCE)
      number_add_product(&value, branch->probability, own);
    else
      number_replace(&value, number_retain((maximize ? number_lesser : number_greater)(value, own)));
    number_release(own);
  }
  return value;
}

/* Takes `rest`, and gives the node "4 + 7 = 11", or just the one number that counts. */
static bool set_value(const Drawing *drawing, DocumentTree *node, Number amount, Number rest, bool ends) {
  Value start = start_of(drawing);
  Number total = join(drawing, amount, rest);
  bool plain = ends || number_is_none(amount) || number_equal(total, rest);
  if (!number_is_none(total))
    node->value = totals_sum(drawing->report, start, plain ? NUMBER_NONE : amount, rest, total);
  number_release(total);
  number_release(rest);
  return node->value;
}

/* The amount that all leaves of a sum have, borrowed; else NUMBER_NONE. */
static Number common_amount(const Drawing *drawing, const Outcome *root) {
  Number common = root[root->size - 1].amount;
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    if (leaf->kind == OUTCOME_CERTAIN && !number_equal(leaf->amount, common)) return NUMBER_NONE;
  return position_model(start_of(drawing))->objective.total == IR_TOTAL_SUM ? common : NUMBER_NONE;
}

/* ---- Nature's branches ---- */

static const char *said_at(const TreeState *state, const Outcome *outcome) {
  return state->said.items[outcome - state->moves.tree.outcomes.items];
}

static bool same_leaf(const TreeState *state, const Outcome *a, const Outcome *b) {
  return a == b ||
         (a->kind == OUTCOME_CERTAIN && b->kind == OUTCOME_CERTAIN && number_equal(a->amount, b->amount) &&
          value_equal(moves_position(&state->moves, a), moves_position(&state->moves, b)) &&
          strcmp(said_at(state, a), said_at(state, b)) == 0);
}

/* Equal leaves are drawn once, where the first stands. */
static bool is_repeat(const TreeState *state, const Outcome *draw, const Outcome *branch) {
  const Outcome *first = draw + 1;
  while (!same_leaf(state, first, branch)) first += first->size;
  return first != branch;
}

static const Draw *draw_of(const TreeState *state, const Outcome *branch) {
  const Draw *draw = state->draws.list.items;
  while (draw->outcome != (size_t)(branch - state->moves.tree.outcomes.items)) draw++;
  return draw;
}

/* "oil (1/4)", "not oil", "demand = 2, 3 (0.5)", or what is said: for a branch and those that equal it. */
static const char *name_branch(const Drawing *drawing, const Outcome *draw, const Outcome *branch) {
  Report *report = drawing->report;
  const Draw *first = draw_of(drawing->state, branch);
  Buffer values = {0}, text = {0};
  Number probability = NUMBER_ZERO;
  Pool drawn = {0};
  EACH_BRANCH (other, draw) {
    if (!same_leaf(drawing->state, branch, other)) continue;
    number_replace(&probability, number_add(probability, other->probability));
    pool_add(&drawn, draw_of(drawing->state, other)->value);
  }
  size_t count = drawn.values.count;
  for (size_t i = 0; i < count && i < MOST_NAMED_DRAWS; i++)
    buffer_format(&values, "%s%s", i ? ", " : "", report_value(report, drawn.values.items[i]));
  pool_free(&drawn);
  if (*said_at(drawing->state, branch))
    buffer_add(&text, said_at(drawing->state, branch));
  else if (count == 1 && value_is_bool(first->value))
    buffer_format(&text, "%s%s", value_is_true(first->value) ? "" : "not ",
                  report_drawn_name(report, first->line));
  else
    buffer_format(&text, "%s = %s%s", report_drawn_name(report, first->line), values.bytes,
                  count > MOST_NAMED_DRAWS ? ", …" : "");
  if (draw->kind == OUTCOME_CHANCE) buffer_format(&text, " (%s)", report_fraction(report, probability));
  number_release(probability);
  buffer_free(&values);
  return document_take(report->document, &text);
}

/* A draw whose branches are all alike is no draw. */
static const Outcome *skip_idle_draws(const TreeState *state, const Outcome *outcome) {
  for (; outcome->kind != OUTCOME_CERTAIN; outcome++)
    EACH_BRANCH (other, outcome)
      if (!same_leaf(state, outcome + 1, other)) return outcome;
  return outcome;
}

/* Adds to the edge what is said at the outcomes from `first` to `last`, which have no edges of their own. */
static void add_said(const Drawing *drawing, DocumentTree *node, const Outcome *first, const Outcome *last) {
  for (const Outcome *outcome = first; outcome <= last; outcome++)
    if (*said_at(drawing->state, outcome))
      node->edge =
          document_format(drawing->report->document, "%s: %s", node->edge, said_at(drawing->state, outcome));
}

static bool draw_position(Drawing *drawing, DocumentTree *node, Value position);
static bool draw_outcome(Drawing *drawing, DocumentTree *node, const Outcome *outcome, bool paid);

static bool draw_branches(Drawing *drawing, DocumentTree *node, const Outcome *draw, bool paid) {
  node->shape = draw->kind == OUTCOME_CHANCE ? NODE_CHANCE : NODE_RIGHT;
  EACH_BRANCH (branch, draw) {
    if (is_repeat(drawing->state, draw, branch)) continue;
    DocumentTree *child = add_node(drawing, node, name_branch(drawing, draw, branch));
    if (!child || !draw_outcome(drawing, child, branch, paid)) return false;
  }
  return true;
}

static bool draw_outcome(Drawing *drawing, DocumentTree *node, const Outcome *outcome, bool paid) {
  const Moves *moves = &drawing->state->moves;
  const Outcome *first = outcome + 1;
  outcome = skip_idle_draws(drawing->state, outcome);
  add_said(drawing, node, first, outcome);
  if (outcome->kind == OUTCOME_CERTAIN) {
    Value next = moves_position(moves, outcome);
    return set_value(drawing, node, paid ? NUMBER_NONE : outcome->amount, value_of_parts(drawing, next),
                     sum_is_empty(next)) &&
           draw_position(drawing, node, next);
  }
  Number amount = paid ? NUMBER_NONE : common_amount(drawing, outcome);
  paid |= !number_is_none(amount);
  return draw_branches(drawing, node, outcome, paid) &&
         set_value(drawing, node, amount, value_of_outcome(drawing, outcome, paid), false);
}

/* ---- Decisions ---- */

static bool draw_decision(Drawing *drawing, DocumentTree *parent, uint32_t move) {
  const StateRow *row = &drawing->state->row;
  const Moves *moves = &drawing->state->moves;
  Number total = row->totals.items[move];
  NamedMove named = {row->position, moves->decisions.items[move], PLAYER_LEFT};
  DocumentTree *node = add_node(drawing, parent, report_move(drawing->report, named));
  if (!node) return false;
  node->rejected = !number_equal(total, row->value);
  drawing->has_rejections |= node->rejected;
  /* What lies beyond an infeasible decision may not have been solved. */
  if (move == row->chosen.items[0] || (drawing->detail == DETAIL_SUBTREES && !number_is_infinite(total))) {
    add_said(drawing, node, moves_outcome(moves, move), moves_outcome(moves, move));
    return draw_outcome(drawing, node, moves_outcome(moves, move), false);
  }
  if (!node->rejected) node->edge = document_format(drawing->report->document, "%s, as good", node->edge);
  node->value = totals_number(drawing->report, total);
  return true;
}

static bool draw_others(Drawing *drawing, DocumentTree *parent) {
  const StateRow *row = &drawing->state->row;
  bool maximize = position_model(start_of(drawing))->objective.maximize;
  Number best = maximize ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
  for (size_t move = 0; move < row->totals.count; move++)
    if (move != row->chosen.items[0])
      best = (maximize ? number_greater : number_lesser)(best, row->totals.items[move]);
  DocumentTree *node =
      add_node(drawing, parent,
               document_format(drawing->report->document, "the best of %s",
                               report_counted(drawing->report, row->totals.count - 1, "other")));
  if (!node) return false;
  node->value = totals_number(drawing->report, best);
  node->rejected = !number_equal(best, row->value);
  drawing->has_rejections |= node->rejected;
  return true;
}

static bool draw_decisions(Drawing *drawing, DocumentTree *node) {
  const StateRow *row = &drawing->state->row;
  if (!row->chosen.count) return true;
  /* In a Markov chain there is nothing to decide. */
  const IrModel *model = position_model(row->position);
  const Moves *moves = &drawing->state->moves;
  const Outcome *root = skip_idle_draws(drawing->state, moves_outcome(moves, 0));
  if (model->decision_count == 1 && !model->decisions[0].argument_count && root->kind != OUTCOME_CERTAIN)
    return draw_branches(drawing, node, root, false);
  node->shape = NODE_DECISION;
  drawing->has_decisions = true;
  if (drawing->detail == DETAIL_BEST_VALUE && row->totals.count > 2)
    return draw_decision(drawing, node, row->chosen.items[0]) && draw_others(drawing, node);
  for (uint32_t move = 0; move < row->totals.count; move++)
    if (!draw_decision(drawing, node, move)) return false;
  return true;
}

static bool find_sayings(Report *report, TreeState *state) {
  for (size_t move = 0; move < state->moves.tree.move_count; move++) {
    const Outcome *root = moves_outcome(&state->moves, move);
    const char *const *texts = report_said_at_nodes(
        report, (NamedMove){state->row.position, state->moves.decisions.items[move], PLAYER_LEFT}, root,
        false);
    for (size_t i = 0; i < root->size; i++) ARRAY_PUSH(&state->said, texts[i]);
  }
  return !report->machine->error;
}

static bool draw_state(Drawing *drawing, DocumentTree *node, Value position) {
  for (const TreeState *above = drawing->state; above; above = above->parent)
    if (value_equal(above->row.position, position)) return false;
  Report *report = drawing->report;
  TreeState state = {.row.position = value_retain(position), .parent = drawing->state};
  drawing->state = &state;
  node->text = state_in_words(report, start_of(drawing), position);
  const char *ending = report_ending(report, position);
  if (*ending) node->text = document_format(report->document, "end: %s", ending);
  bool going = !report->machine->error &&
               rows_look_up(&drawing->rows, &state.row, WANT_BEST | WANT_MOVE_VALUES) &&
               moves_filter(report->machine, report->span, position, (MoveFilter){.draws = &state.draws},
                            &state.moves) &&
               find_sayings(report, &state) && draw_decisions(drawing, node);
  drawing->state = state.parent;
  ARRAY_EACH (draw, &state.draws.list) value_release(draw->value);
  ARRAY_FREE(&state.draws.list);
  ARRAY_FREE(&state.said);
  moves_free(&state.moves);
  rows_free_row(&state.row);
  return going;
}

static bool draw_part(Drawing *drawing, DocumentTree *parent, const char *edge, Value position) {
  DocumentTree *node = add_node(drawing, parent, edge);
  return node && set_value(drawing, node, NUMBER_NONE, value_of_parts(drawing, position), false) &&
         draw_state(drawing, node, position);
}

static bool draw_position(Drawing *drawing, DocumentTree *node, Value position) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  if (count == 1) return draw_state(drawing, node, position);
  if (count) node->text = "a split";
  for (size_t i = 0; i < count; i++)
    if (!draw_part(drawing, node, document_format(drawing->report->document, "part %zu", i + 1), parts[i]))
      return false;
  return true;
}

static void write_key(const Drawing *drawing) {
  const Solution *solution = drawing->rows.solution;
  Document *document = drawing->report->document;
  IrObjective objective = position_model(solution->subject)->objective;
  document_note(
      document, "%s%s%sEach node has the %s from there on%s.",
      drawing->has_decisions ? "A square is a decision. " : "",
      solution->has_chance ? "At a circle chance draws. " : "",
      solution->has_adversary ? "At a triangle the adversary chooses. " : "",
      objective.amount == IR_AMOUNT_STEPS ? "number of steps" : plan_amount_name(objective),
      drawing->has_rejections && !document->is_worksheet ? ", and rejected decisions are crossed out" : "");
}

bool policy_tree(Report *report, const Solution *solution) {
  Document *document = report->document;
  Report before = *report;
  size_t block_count = document->blocks.count;
  for (Detail detail = 0; detail < DETAIL_COUNT && !report->machine->error; detail++) {
    Drawing drawing = {report, {report, .solution = solution}, .detail = detail};
    document_paragraph(document, "The decision tree:");
    if (draw_part(&drawing, NULL, NULL, solution->subject)) {
      write_key(&drawing);
      /* The shape of a pruned tree gives the policy away. */
      if (detail != DETAIL_SUBTREES) document_answers_from(document, block_count);
      return true;
    }
    *report = before;
    document->blocks.count = block_count;
  }
  return false;
}
