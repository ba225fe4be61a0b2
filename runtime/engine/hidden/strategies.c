/* Strategies in a game with secrets: the optimal ones, those of policies, and the names of their situations.
 */
#include "runtime/engine/hidden/hidden.h"

#include "runtime/data/payoffs.h"
#include "runtime/value/text.h"

/* ---- Optimal strategies ---- */

/* A pair of lists, which the session can remember. */
static Value find_behaviours(const HiddenGame *game) {
  Machine *machine = game->graph.machine;
  const uint32_t *counts = game->form.sequences;
  Number *behaviours[2];
  if (!hidden_solve_subgames(game, behaviours)) {
    machine_fail_budget(machine, game->graph.span);
    diagnostic_context(machine->error, "it was solving the sequence form of `%s`, with %u × %u sequences",
                       game->model->name, counts[PLAYER_LEFT], counts[PLAYER_RIGHT]);
    if (machine->budget->overrun == OVERRUN_INTERRUPT) return VALUE_NONE;
    return machine_help(machine, "try fewer cards, rounds or decisions, or raise the limit");
  }
  if (session_settings(game->session)->statistics)
    session_remark(game->session, "%s: %zu nodes, %u × %u sequences: sequence form, certified",
                   game->model->name, game->nodes.count, counts[PLAYER_LEFT], counts[PLAYER_RIGHT]);
  Value lists[2];
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    lists[player] = payoffs_list(behaviours[player], counts[player]);
    number_free_array(behaviours[player], counts[player]);
  }
  return list_of(lists, 2);
}

bool hidden_solve(HiddenGame *game) {
  if (game->solution.plans[PLAYER_LEFT]) return true;
  Value key = pair_of(text_of_string("behaviours"), value_retain(hidden_position(game, 0)));
  Value lists = session_recall(game->session, key);
  if (value_is_none(lists)) lists = find_behaviours(game);
  if (!value_is_none(lists)) session_remember(game->session, key, lists);
  value_release(key);
  if (value_is_none(lists)) return false;
  Number *behaviours[2];
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    behaviours[player] = memory_new(game->form.sequences[player], sizeof(Number));
    for (size_t i = 0; i < game->form.sequences[player]; i++)
      behaviours[player][i] = value_number(collection_at(value_compound(lists)->items[player], i));
  }
  value_release(lists);
  game->solution = sequence_solution_certify(&game->form, behaviours);
  return true;
}

Number hidden_reach(const HiddenGame *game, uint32_t node) {
  Player other = player_opponent(game->nodes.items[node].mover);
  Number reach = NUMBER_ZERO;
  ARRAY_EACH (id, &hidden_situation(game, node)->nodes)
    number_add_product(&reach, game->nodes.items[*id].chance,
                       game->solution.plans[other][game->nodes.items[*id].sequences[other]]);
  return reach;
}

Number hidden_move_value(const HiddenGame *game, uint32_t node, size_t move) {
  const Number *worths = game->solution.worths[game->nodes.items[node].mover];
  Number value = hidden_reach(game, node);
  number_replace(&value, number_divide(worths[hidden_set(game, node)->first + move], value));
  return value;
}

/* ---- Policies ---- */

static bool refuse_peeking(const HiddenGame *game, const IrPolicy *policy, uint32_t node, Value given,
                           Value earlier) {
  Machine *machine = game->graph.machine;
  Player mover = game->nodes.items[node].mover;
  const Situation *situation = hidden_situation(game, node);
  machine_fail(machine, policy->rule.expr->span, "the policy `%s` uses what %s cannot see", policy->name,
               player_name(mover));
  diagnostic_context(machine->error, "it gives %s in %s", machine_show(machine, earlier),
                     hidden_show_node(game, situation->nodes.items[0]));
  diagnostic_context(machine->error, "but %s in %s", machine_show(machine, given),
                     hidden_show_node(game, node));
  machine_help(machine, "%s sees %s in both, and cannot tell them apart: decide by that alone",
               player_name(mover), machine_show(machine, situation->seen));
  diagnostic_place(machine->error, game->model->sees[mover].span, "this is what %s sees", player_name(mover));
  return false;
}

/* `given` is a decision or a map from decisions to probabilities, and `shares` are those of the moves. */
static bool read_shares(const HiddenGame *game, const IrPolicy *policy, uint32_t node, Value given,
                        Number *shares) {
  bool is_mixed = value_kind(given) == VALUE_MAP;
  for (size_t i = 0; i < (is_mixed ? collection_count(given) : 1); i++) {
    Value decision = is_mixed ? value_compound(given)->items[i] : given;
    size_t move = collection_find(hidden_situation(game, node)->decisions, decision);
    if (move == NOT_FOUND)
      return moves_refuse(game->graph.machine, policy->rule.expr->span, hidden_position(game, node), decision,
                          VALUE_NONE);
    shares[move] = is_mixed ? number_retain(value_number(map_value(given, i))) : NUMBER_ONE;
  }
  return true;
}

static bool follow_in_situation(const HiddenGame *game, const IrPolicy *policy, const Situation *situation,
                                Number *shares) {
  Machine *machine = game->graph.machine;
  Value first = VALUE_NONE;
  bool ok = true;
  for (size_t i = 0; ok && i < situation->nodes.count; i++) {
    uint32_t node = situation->nodes.items[i];
    Value given =
        moves_ask_policy(machine, policy, hidden_position(game, node), game->nodes.items[node].mover);
    if (!i) first = value_retain(given);
    ok = !value_is_none(given) && machine_spend(machine, game->graph.span, 4) &&
         (i ? value_equal(given, first) || refuse_peeking(game, policy, node, given, first)
            : read_shares(game, policy, node, given, shares));
    value_release(given);
  }
  value_release(first);
  return ok;
}

/* It is asked only where it has a choice, and where its own decisions lead. */
Number *hidden_follow_policy(HiddenGame *game, const IrPolicy *policy, Player player) {
  size_t count = game->form.sequences[player];
  Number *behaviour = memory_new(count, sizeof *behaviour);
  for (size_t i = 0; i < count; i++) behaviour[i] = number_of_small(!i);
  for (size_t i = 0; i < game->situations[player].count; i++) {
    const InformationSet *set = &game->form.sets[player].items[i];
    if (!number_sign(behaviour[set->parent])) continue;
    if (set->end == set->first + 1) {
      behaviour[set->first] = NUMBER_ONE;
    } else if (!follow_in_situation(game, policy, &game->situations[player].items[i],
                                    behaviour + set->first)) {
      number_free_array(behaviour, count);
      return NULL;
    }
  }
  return behaviour;
}

/* ---- Names ---- */

bool hidden_needs_memory(const HiddenGame *game, Player player) {
  Pool seen = {0};
  size_t choices = 0;
  ARRAY_EACH (situation, &game->situations[player]) {
    if (situation_move_count(situation) == 1) continue;
    pool_add(&seen, situation->seen);
    choices++;
  }
  bool repeats = seen.values.count < choices;
  pool_free(&seen);
  return repeats;
}

Value hidden_memory(const HiddenGame *game, uint32_t node) {
  const HiddenNode *nodes = game->nodes.items;
  bool sees_all = !game->model->sees[nodes[node].mover].value.expr;
  Indices path = hidden_path(game, node);
  Values memory = {0};
  for (size_t i = 0; i < path.count; i++) {
    uint32_t at = path.items[i];
    if (!sees_all && nodes[at].mover != nodes[node].mover) continue;
    const Situation *situation = hidden_situation(game, at);
    ARRAY_PUSH(&memory, value_retain(sees_all ? hidden_position(game, at) : situation->seen));
    if (at == node) break;
    const HiddenNode *next = &nodes[path.items[i + 1]];
    ARRAY_PUSH(&memory, value_retain(situation_decision(situation, next->move)));
    /* Two outcomes may differ in nothing else. */
    if (sees_all && number_sign(next->reward))
      ARRAY_PUSH(&memory, value_of_number(number_retain(next->reward)));
  }
  ARRAY_FREE(&path);
  return list_take(&memory);
}
