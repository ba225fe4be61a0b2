#include "runtime/engine/position_graph.h"

#include "runtime/engine/games.h"
#include "runtime/solve/total.h"

/* ---- The rules of play ---- */

PlayRules play_rules_of(Value start) {
  Subject subject = subject_of(start);
  const Instance *instance = sum_instance(start);
  PlayRules rules = {.kind = subject == SUBJECT_MODEL       ? PLAY_MODEL
                             : subject == SUBJECT_MINIMAX   ? PLAY_MINIMAX
                             : subject == SUBJECT_MATRIX    ? PLAY_MATRIX
                             : game_play_is_partizan(start) ? PLAY_PARTIZAN
                                                            : PLAY_IMPARTIAL,
                     .misere = subject == SUBJECT_MISERE,
                     .model = instance ? instance->key.model : NULL,
                     .objective = {.maximize = true, .total = IR_TOTAL_SUM, .amount = IR_AMOUNT_REWARD},
                     .discount = NUMBER_ONE,
                     .neutral = NUMBER_ZERO};
  rules.is_combinatorial = rules.kind == PLAY_IMPARTIAL || rules.kind == PLAY_PARTIZAN;
  if (rules.kind == PLAY_MODEL) {
    INVARIANT(instance);
    rules.objective = rules.model->objective;
    rules.discount = instance->discount;
    rules.neutral = model_neutral_amount(rules.model);
  }
  rules.infeasible = rules.objective.maximize ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
  return rules;
}

Number rules_combine(const PlayRules *rules, Number total, Number amount, uint64_t depth) {
  Number weight =
      number_equal(rules->discount, NUMBER_ONE) ? NUMBER_ONE : number_power(rules->discount, (int64_t)depth);
  Number combined = total_combine((Total)rules->objective.total, total, weight, amount);
  number_release(weight);
  return number_is_none(combined) ? rules->infeasible : combined;
}

const char *rules_amount_name(const PlayRules *rules) {
  static const char *const NAMES[] = {
      [IR_AMOUNT_STEPS] = "steps", [IR_AMOUNT_COST] = "cost", [IR_AMOUNT_REWARD] = "reward"};
  return NAMES[rules->objective.amount];
}

bool rules_show_amount(const PlayRules *rules, Number amount) {
  if (rules->is_combinatorial || rules->objective.amount == IR_AMOUNT_STEPS) return false;
  return number_is_infinite(rules->neutral) ? !number_is_infinite(amount)
                                            : !number_equal(amount, rules->neutral);
}

/* ---- Positions ---- */

Value graph_without_ended_parts(const PositionGraph *graph, Value sum) {
  if (!graph->rules.is_combinatorial || !value_is_stored_as(sum, VALUE_SUM)) return value_retain(sum);
  return sum_map(graph->machine, graph->span, sum, moves_unless_ended);
}

bool position_graph_add(PositionGraph *graph, Value position, PositionId *id) {
  Value stored = graph->normalize ? graph->normalize(graph->owner, position) : value_retain(position);
  if (value_is_none(stored)) return false;
  *id = (PositionId)pool_add(&graph->positions, stored);
  if (*id == graph->nodes.count) ARRAY_PUSH(&graph->nodes, {.terminal_amount = NUMBER_ZERO});
  value_release(stored);
  return true;
}

/* ---- Moves ---- */

/* Until a move is linked, its `outcome` is this. */
static const uint32_t UNLINKED = UINT32_MAX;

static void push_move(PositionGraph *graph, PositionId id, PositionMove move) {
  PositionNode *node = &graph->nodes.items[id];
  if (!node->move_count) node->first_move = (uint32_t)graph->moves.count;
  node->move_count++;
  ARRAY_PUSH(&graph->moves, move);
}

/* `next` is where a leaf leads. */
static bool push_outcome(PositionGraph *graph, Outcome outcome, Value next) {
  if (outcome.kind == OUTCOME_CERTAIN && !position_graph_add(graph, next, &outcome.first_part)) return false;
  number_retain(outcome.probability);
  number_retain(outcome.amount);
  ARRAY_PUSH(&graph->outcomes, outcome);
  return machine_spend(graph->machine, graph->span, 4);
}

bool position_graph_add_move(PositionGraph *graph, PositionId id, PositionMove move, Number amount,
                             Value next) {
  move.outcome = (uint32_t)graph->outcomes.count;
  push_move(graph, id, move);
  graph->nodes.items[id].expanded = true;
  return push_outcome(graph, (Outcome){OUTCOME_CERTAIN, 1, NUMBER_ONE, amount, 0, 1}, next);
}

bool position_graph_list(PositionGraph *graph, PositionId id) {
  PlayKind kind = graph->rules.kind;
  const Expansion *tree = &graph->listed.tree;
  PositionNode *node = &graph->nodes.items[id];
  INVARIANT(!node->expanded);
  MoveFilter filter = {.for_both_players = kind == PLAY_PARTIZAN, .skips_draws = graph->skips_draws};
  if (!machine_spend(graph->machine, graph->span, 8) ||
      !moves_filter(graph->machine, graph->span, graph_position(graph, id), filter, &graph->listed))
    return false;
  *node = (PositionNode){.expanded = true,
                         .terminal = tree->terminal && !graph->rules.is_combinatorial,
                         .mover = kind == PLAY_MINIMAX && !tree->terminal ? tree->mover : PLAYER_LEFT,
                         .terminal_amount = number_retain(tree->terminal_amount)};
  for (size_t i = 0; i < tree->move_count; i++) {
    Player player = graph->rules.is_combinatorial ? tree->moves.items[i].player : node->mover;
    /* A nimber lists its options for both players, and an impartial game needs them once. */
    if (kind == PLAY_IMPARTIAL && player == PLAYER_RIGHT) break;
    push_move(graph, id, (PositionMove){value_retain(graph->listed.decisions.items[i]), UNLINKED, player, 0});
  }
  return true;
}

static bool link_move(PositionGraph *graph, PositionMove *move, const Outcome *root) {
  move->outcome = (uint32_t)graph->outcomes.count;
  for (const Outcome *outcome = root; outcome < root + root->size; outcome++) {
    Value next = outcome->kind == OUTCOME_CERTAIN ? moves_position(&graph->listed, outcome) : VALUE_NONE;
    if (!push_outcome(graph, *outcome, next)) return false;
  }
  return true;
}

bool position_graph_link(PositionGraph *graph, PositionId id, uint32_t needed_tag) {
  PositionMove *moves = graph_moves(graph, id);
  uint32_t count = graph->nodes.items[id].move_count, kept = 0;
  bool ok = true;
  for (uint32_t i = 0; i < count; i++) {
    if (ok && (moves[i].tag & needed_tag) == needed_tag) {
      moves[kept] = moves[i];
      ok = link_move(graph, &moves[kept++], moves_outcome(&graph->listed, i));
    } else {
      value_release(moves[i].decision);
    }
  }
  graph->moves.count -= count - kept;
  graph->nodes.items[id].move_count = kept;
  return ok;
}

bool position_graph_expand(PositionGraph *graph, PositionId id) {
  if (position_graph_list(graph, id) && position_graph_link(graph, id, 0)) return true;
  position_graph_retract(graph, id);
  return false;
}

/* Drops the moves from `first` on, and their outcomes. */
static void truncate_moves(PositionGraph *graph, size_t first) {
  while (first < graph->moves.count && graph->outcomes.count > graph->moves.items[first].outcome) {
    Outcome outcome = ARRAY_POP(&graph->outcomes);
    number_release(outcome.probability);
    number_release(outcome.amount);
  }
  while (graph->moves.count > first) value_release(ARRAY_POP(&graph->moves).decision);
}

void position_graph_retract(PositionGraph *graph, PositionId id) {
  PositionNode *node = &graph->nodes.items[id];
  INVARIANT(!node->move_count || node->first_move + node->move_count == graph->moves.count);
  truncate_moves(graph, graph->moves.count - node->move_count);
  number_release(node->terminal_amount);
  *node = (PositionNode){.terminal_amount = NUMBER_ZERO};
}

void position_graph_free(PositionGraph *graph) {
  truncate_moves(graph, 0);
  ARRAY_EACH (node, &graph->nodes) number_release(node->terminal_amount);
  ARRAY_FREE(&graph->nodes);
  ARRAY_FREE(&graph->moves);
  ARRAY_FREE(&graph->outcomes);
  pool_free(&graph->positions);
  moves_free(&graph->listed);
  graph->listed = (Moves){0};
}
