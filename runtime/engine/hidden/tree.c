/* Unfolds a game into its tree, and writes down its sequence form on the way. */
#include "runtime/engine/hidden/hidden.h"

#include "runtime/engine/task.h"
#include "runtime/solve/minimax/branches.h"

typedef struct Unfolding {
  HiddenGame *game;
  Machine *machine;
  WordTable memories[2]; /* number the situations, by the sequence that leads there and by what is seen */
  Indices latest;        /* by position: the last node that has it */
  GameBranches branches;
} Unfolding;

/* ---- Ways ---- */

Indices hidden_path(const HiddenGame *game, uint32_t node) {
  Indices path = {0};
  for (uint32_t at = node; at != NO_NODE; at = game->nodes.items[at].parent) ARRAY_PUSH(&path, 0);
  for (size_t i = path.count; i--; node = game->nodes.items[node].parent) path.items[i] = node;
  return path;
}

uint32_t hidden_child(const HiddenGame *game, uint32_t node, size_t move, Value position, Number reward) {
  const HiddenNode *nodes = game->nodes.items;
  size_t id = pool_find(&game->graph.positions, position);
  for (uint32_t child = nodes[node].first_child; child < nodes[node].end_child; child++)
    if (nodes[child].move == move && nodes[child].position == id && number_equal(nodes[child].reward, reward))
      return child;
  UNREACHABLE();
}

/* The decisions from an ancestor down to the node. */
static const char *show_way(const HiddenGame *game, uint32_t from, uint32_t to) {
  enum { MOST_SHOWN = 20 };
  Indices path = hidden_path(game, to);
  Buffer text = {0};
  for (size_t i = 1, shown = 0; i < path.count && shown <= MOST_SHOWN; i++) {
    if (path.items[i] <= from) continue;
    Value decision =
        situation_decision(hidden_situation(game, path.items[i - 1]), game->nodes.items[path.items[i]].move);
    buffer_format(&text, "%s%s", shown ? ", " : "",
                  shown < MOST_SHOWN ? machine_show(game->graph.machine, decision) : "…");
    shown++;
  }
  ARRAY_FREE(&path);
  return machine_keep(game->graph.machine, &text);
}

const char *hidden_show_node(const HiddenGame *game, uint32_t node) {
  Buffer text = {0};
  buffer_add(&text, machine_show(game->graph.machine, hidden_position(game, node)));
  if (node) buffer_format(&text, ", reached by %s", show_way(game, 0, node));
  return machine_keep(game->graph.machine, &text);
}

/* ---- What the sequence form cannot take ---- */

/* Positions are numbered as they turn up, so only a step to a lower number can close a cycle. */
static bool check_no_cycle(const HiddenGame *game, uint32_t node) {
  const HiddenNode *nodes = game->nodes.items;
  Machine *machine = game->graph.machine;
  uint32_t earlier = nodes[node].parent;
  if (earlier == NO_NODE || nodes[earlier].position < nodes[node].position) return true;
  size_t steps = 0;
  for (; earlier != NO_NODE && nodes[earlier].position != nodes[node].position; steps++)
    earlier = nodes[earlier].parent;
  if (earlier == NO_NODE) return machine_spend(machine, game->graph.span, steps / 8);
  machine_fail(machine, game->graph.span,
               "a game with `sees` must end, but play in `%s` can go round a cycle", game->model->name);
  diagnostic_context(machine->error, "from %s", hidden_show_node(game, earlier));
  diagnostic_context(machine->error, "it comes back by %s", show_way(game, earlier, node));
  machine_help(machine, "count the rounds in a `state`, and end play after the last by a `terminal` line");
  return false;
}

static bool check_size(const HiddenGame *game, uint32_t node) {
  if (game->nodes.count <= LIMIT_TREE_NODES) return true;
  Machine *machine = game->graph.machine;
  machine_fail(machine, game->graph.span, "the tree of `%s` is too large: it has more than %d nodes",
               game->model->name, LIMIT_TREE_NODES);
  diagnostic_context(machine->error, "it had been unfolded as far as %s", hidden_show_node(game, node));
  machine_help(machine, "with `sees`, each way to a position counts, since the players remember it: try "
                        "fewer cards or rounds, and check that play must end");
  return false;
}

static bool check_finite(const HiddenGame *game, uint32_t node, Number reward) {
  if (!number_is_infinite(reward)) return true;
  Machine *machine = game->graph.machine;
  machine_fail(machine, game->graph.span, "in a game with `sees` a reward must be finite, but one is %s",
               machine_show(machine, value_of_number(reward)));
  diagnostic_context(machine->error, "in %s", hidden_show_node(game, node));
  machine_help(machine, "the players weigh their risks, so give a number, such as 1 for a win");
  return false;
}

/* The decision is available at `with`, and not at `without`. */
static bool refuse_difference(const HiddenGame *game, Value decision, uint32_t with, uint32_t without) {
  Machine *machine = game->graph.machine;
  Player mover = game->nodes.items[with].mover;
  const char *name = player_name(mover);
  machine_fail(machine, game->model->sees[mover].span,
               "%s cannot tell two positions apart, but may play %s in only one of them", name,
               machine_show(machine, decision));
  diagnostic_context(machine->error, "it is available in %s", hidden_show_node(game, with));
  diagnostic_context(machine->error, "but not in %s", hidden_show_node(game, without));
  machine_help(machine,
               "players know their own choices: let %s see more, or offer the same decisions in both", name);
  return false;
}

/* ---- Situations ---- */

/* NULL if the position has no such move. It is most likely the one with that number. */
static const PositionMove *find_move(const HiddenGame *game, uint32_t node, Value decision, size_t likely) {
  PositionId id = game->nodes.items[node].position;
  const PositionMove *moves = graph_moves(&game->graph, id);
  if (likely < game->graph.nodes.items[id].move_count && value_equal(moves[likely].decision, decision))
    return &moves[likely];
  MOVES_EACH (move, &game->graph, id)
    if (value_equal(move->decision, decision)) return move;
  return NULL;
}

/* VALUE_NONE if two have one name: a strategy could not say which it means. */
static Value decisions_at(const HiddenGame *game, uint32_t node) {
  Machine *machine = game->graph.machine;
  Pool distinct = {0};
  MOVES_EACH (move, &game->graph, game->nodes.items[node].position) {
    size_t count = distinct.values.count;
    if (pool_add(&distinct, move->decision) == count) continue;
    machine_fail(machine, model_decision(game->model, move->decision)->span,
                 "in a game with `sees` each decision needs a name of its own, but %s is offered twice",
                 machine_show(machine, move->decision));
    diagnostic_context(machine->error, "in %s", hidden_show_node(game, node));
    break;
  }
  Value list = machine->error ? VALUE_NONE : list_take(&distinct.values);
  pool_free(&distinct);
  return list;
}

static bool check_same_decisions(const HiddenGame *game, uint32_t node, Value own) {
  const Situation *situation = hidden_situation(game, node);
  if (value_equal(own, situation->decisions)) return true;
  uint32_t pair[] = {node, situation->nodes.items[0]};
  Value lists[] = {own, situation->decisions};
  for (size_t side = 0; side < 2; side++)
    for (size_t i = 0; i < collection_count(lists[side]); i++) {
      Value decision = value_compound(lists[side])->items[i];
      if (!find_move(game, pair[!side], decision, i))
        return refuse_difference(game, decision, pair[side], pair[!side]);
    }
  return true;
}

static bool join_situation(Unfolding *work, uint32_t id) {
  HiddenGame *game = work->game;
  HiddenNode *node = &game->nodes.items[id];
  const IrCode *line = &game->model->sees[node->mover].value;
  Value position = hidden_position(game, id);
  Value seen = line->expr ? position_evaluate(work->machine, position, line) : value_retain(position);
  if (value_is_none(seen)) return false;
  size_t sight = pool_add(&game->sights, seen);
  value_release(seen);
  Value decisions = decisions_at(game, id);
  if (value_is_none(decisions)) return false;
  bool is_new;
  Word memory = line->expr ? (Word)node->sequences[node->mover] << 32 | sight : id;
  node->situation = table_add(&work->memories[node->mover], &memory, &is_new);
  if (is_new) {
    ARRAY_PUSH(&game->situations[node->mover],
               {game->sights.values.items[sight], .decisions = value_retain(decisions)});
    sequence_form_add_set(&game->form, node->mover, node->sequences[node->mover],
                          collection_count(decisions));
  }
  ARRAY_PUSH(&game->situations[node->mover].items[node->situation].nodes, id);
  bool same = check_same_decisions(game, id, decisions);
  value_release(decisions);
  return same;
}

/* ---- Nodes ---- */

/* Outcomes of one move that agree in position and reward are one. `first` is the move's first child. */
static void add_outcome(Unfolding *work, uint32_t parent, uint32_t move, size_t first,
                        const GameBranch *branch) {
  HiddenGame *game = work->game;
  while (work->latest.count <= branch->successor) ARRAY_PUSH(&work->latest, 0);
  for (size_t id = work->latest.items[branch->successor]; id >= first; id--) {
    HiddenNode *twin = &game->nodes.items[id];
    if (twin->position != branch->successor || !number_equal(twin->reward, branch->reward)) continue;
    number_replace(&twin->probability, number_add(twin->probability, branch->probability));
    number_add_product(&twin->chance, game->nodes.items[parent].chance, branch->probability);
    return;
  }
  const HiddenNode *above = &game->nodes.items[parent];
  HiddenNode child = {branch->successor,
                      parent,
                      move,
                      .situation = NO_NODE,
                      .sequences = {above->sequences[PLAYER_LEFT], above->sequences[PLAYER_RIGHT]},
                      .probability = number_retain(branch->probability),
                      .reward = number_retain(branch->reward),
                      .chance = number_multiply(above->chance, branch->probability),
                      .total = number_add(above->total, branch->reward)};
  child.sequences[above->mover] = hidden_set(game, parent)->first + move;
  work->latest.items[branch->successor] = (uint32_t)game->nodes.count;
  ARRAY_PUSH(&game->nodes, child);
}

static bool add_children(Unfolding *work, uint32_t id) {
  HiddenGame *game = work->game;
  const Situation *situation = hidden_situation(game, id);
  game->nodes.items[id].first_child = (uint32_t)game->nodes.count;
  for (uint32_t move = 0; move < situation_move_count(situation); move++) {
    size_t first = game->nodes.count;
    branches_clear(&work->branches);
    branches_flatten(
        &work->branches,
        graph_outcome(&game->graph, find_move(game, id, situation_decision(situation, move), move)),
        NUMBER_ONE);
    ARRAY_EACH (branch, &work->branches) {
      add_outcome(work, id, move, first, branch);
      if (!check_finite(game, id, branch->reward) || !check_size(game, id) ||
          !machine_spend(work->machine, game->graph.span, 4 + (game->nodes.count - first) / 1024))
        return false;
    }
  }
  game->nodes.items[id].end_child = (uint32_t)game->nodes.count;
  return true;
}

static bool visit(Unfolding *work, uint32_t id) {
  HiddenGame *game = work->game;
  HiddenNode *node = &game->nodes.items[id];
  if (!game->graph.nodes.items[node->position].expanded &&
      !position_graph_expand(&game->graph, node->position)) {
    if (id && machine_wants_context(work->machine))
      diagnostic_context(work->machine->error, "reached from the start by %s", show_way(game, 0, id));
    return false;
  }
  const PositionNode *rules = &game->graph.nodes.items[node->position];
  node->mover = rules->mover;
  if (!rules->terminal) return check_no_cycle(game, id) && join_situation(work, id) && add_children(work, id);
  if (!check_finite(game, id, rules->terminal_amount)) return false;
  number_replace(&node->total, number_add(node->total, rules->terminal_amount));
  sequence_form_add_payoff(&game->form, node->sequences, node->chance, node->total);
  return true;
}

HiddenGame *hidden_unfold(Session *session, Span span, Value start) {
  Machine *machine = session_machine(session);
  session_note_start(session, start);
  HiddenGame *game = memory_new(1, sizeof *game);
  *game = (HiddenGame){session, position_model(start),
                       .graph = {machine, span, .rules = play_rules_of(start)}, .form = sequence_form_new()};
  Unfolding work = {game, machine, .memories = {table_of_words(1, 0), table_of_words(1, 0)}};
  ARRAY_PUSH(&game->nodes, {.parent = NO_NODE,
                            .move = NO_NODE,
                            .situation = NO_NODE,
                            .probability = NUMBER_ONE,
                            .reward = NUMBER_ZERO,
                            .chance = NUMBER_ONE,
                            .total = NUMBER_ZERO});
  bool ok = position_graph_add(&game->graph, start, &game->nodes.items[0].position);
  for (uint32_t id = 0; ok && id < game->nodes.count; id++) ok = visit(&work, id);
  table_free(&work.memories[PLAYER_LEFT]);
  table_free(&work.memories[PLAYER_RIGHT]);
  ARRAY_FREE(&work.latest);
  branches_free(&work.branches);
  if (ok) return game;
  if (machine->budget->overrun)
    diagnostic_context(machine->error, "it was unfolding the tree of `%s`, and had %zu nodes",
                       game->model->name, game->nodes.count);
  hidden_free(game);
  return NULL;
}

void hidden_free(HiddenGame *game) {
  if (!game) return;
  ARRAY_EACH (node, &game->nodes) {
    number_release(node->probability);
    number_release(node->reward);
    number_release(node->chance);
    number_release(node->total);
  }
  ARRAY_FREE(&game->nodes);
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    ARRAY_EACH (situation, &game->situations[player]) {
      value_release(situation->decisions);
      ARRAY_FREE(&situation->nodes);
    }
    ARRAY_FREE(&game->situations[player]);
  }
  pool_free(&game->sights);
  sequence_solution_free(&game->form, &game->solution);
  sequence_form_free(&game->form);
  position_graph_free(&game->graph);
  free(game);
}
