/* Solves all that play can reach, with nothing pruned: stores the graph, and works back from its ends one
   strongly connected component at a time. A component without a cycle is one step of backward induction; for
   the others see game_graph.h. */
#include "runtime/solve/minimax/solver.h"

#include "runtime/solve/minimax/game_graph.h"

/* A state whose value is known already gets no moves, like a terminal one. */
static bool explore(Explorer *explorer, const TranspositionTable *transpositions, GameGraph *game) {
  const Expansion *expansion = &explorer->expansion;
  EXPLORE (explorer) {
    Number known = transposition_value(transpositions, explorer_state(explorer));
    if (!number_is_none(known)) {
      ARRAY_PUSH(&game->nodes, {PLAYER_LEFT, number_retain(known)});
      continue;
    }
    if (!explorer_expand(explorer)) return false;
    ARRAY_PUSH(&game->nodes, {expansion->mover,
                              expansion->terminal ? number_retain(expansion->terminal_amount) : NUMBER_NONE});
    for (size_t move = 0; move < expansion->move_count; move++) game_graph_add_move(game, explorer, move);
  }
  return true;
}

/* ---- Faults ---- */

static bool fail_at(const GameComponent *component, StateId node, Fault fault) {
  return solve_fault(component->context, fault, table_key(&component->game->table, node));
}

/* The shortest cycle that starts with the step from `from` to `to`. */
static void trace_cycle(const GameComponent *component, StateId from, StateId to) {
  const StateTable *table = &component->game->table;
  StateList *cycle = &component->context->cycle;
  Indices way_back = digraph_path(&component->game->graph.edges, to, from);
  cycle->count = 0;
  if (to != from) state_list_add(cycle, table_key(table, from), table->words);
  ARRAY_EACH (node, &way_back) state_list_add(cycle, table_key(table, *node), table->words);
  ARRAY_FREE(&way_back);
}

/* ---- One component ---- */

/* Finds the method that the component needs, and refuses a reward inside it. */
static bool classify(const GameComponent *component, Method *method) {
  const GameGraph *game = component->game;
  *method = METHOD_BACKWARD_INDUCTION;
  for (size_t i = 0; i < component->count; i++)
    EACH_GRAPH_MOVE (move, &game->graph, component->members[i]) {
      bool by_chance = digraph_degree(&game->graph.moves, move) > 1;
      EACH_GAME_BRANCH (branch, game, move) {
        if (!component_holds(component, branch->successor)) continue;
        if (*method != METHOD_STRATEGY_ITERATION)
          *method = by_chance ? METHOD_STRATEGY_ITERATION : METHOD_RETROGRADE;
        if (!number_sign(branch->reward)) continue;
        trace_cycle(component, component->members[i], branch->successor);
        return fail_at(component, component->members[i], FAULT_REWARD_ON_CYCLE);
      }
    }
  return true;
}

/* Gives each member the value 0, for a start, and checks that every move then has a worth. */
static bool prepare_loop(const GameComponent *component, Method method) {
  for (size_t i = 0; i < component->count; i++)
    component->game->nodes.items[component->members[i]].value = NUMBER_ZERO;
  for (size_t i = 0; i < component->count; i++)
    EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i]) {
      Number worth = game_graph_worth(component->game, move);
      if (number_is_none(worth)) return fail_at(component, component->members[i], FAULT_INFINITIES_CLASH);
      if (number_is_infinite(worth) && method == METHOD_STRATEGY_ITERATION)
        return fail_at(component, component->members[i], FAULT_INFINITY_ON_CYCLE);
      number_release(worth);
    }
  return true;
}

static bool take_best_move(const GameComponent *component) {
  StateId id = component->members[0];
  GameNode *node = &component->game->nodes.items[id];
  EACH_GRAPH_MOVE (move, &component->game->graph, id) {
    Number worth = game_graph_worth(component->game, move);
    if (number_is_none(worth)) return fail_at(component, id, FAULT_INFINITIES_CLASH);
    if (move == component->game->graph.first_move.items[id] ||
        player_prefers(node->mover, worth, node->value))
      number_replace(&node->value, number_retain(worth));
    number_release(worth);
  }
  return solve_spend(component->context, 1 + number_size(node->value) / 16);
}

static bool solve_component(const GameComponent *component, Method *most_general) {
  Method method;
  if (!classify(component, &method)) return false;
  if (method > *most_general) *most_general = method;
  if (method == METHOD_BACKWARD_INDUCTION) return take_best_move(component);
  if (!component->attractor->graph) *component->attractor = attractor_new(&component->game->graph);
  return prepare_loop(component, method) &&
         (method == METHOD_RETROGRADE ? cyclic_solve_retrograde(component)
                                      : cyclic_solve_by_strategies(component));
}

static bool solve_components(SolveContext *context, GameGraph *game, Method *most_general) {
  Components components = components_find(&game->graph.edges);
  Attractor attractor = {0};
  uint32_t *index = memory_new(game->nodes.count, sizeof *index);
  for (size_t node = 0; node < game->nodes.count; node++) index[node] = NO_NODE;
  bool ok = true;
  for (size_t c = 0; ok && c < components.count; c++) {
    const StateId *members = components.members + components.first[c];
    GameComponent component = {context, game, &attractor, components.first[c + 1] - components.first[c],
                               members, index};
    for (uint32_t i = 0; i < component.count; i++) index[members[i]] = i;
    ok = solve_component(&component, most_general);
    for (uint32_t i = 0; i < component.count; i++) index[members[i]] = NO_NODE;
  }
  free(index);
  attractor_free(&attractor);
  components_free(&components);
  return ok;
}

bool whole_solve(MinimaxSolver *solver, SolveContext *context, const Word *state) {
  TranspositionTable *transpositions = &solver->transpositions;
  GameGraph game;
  Explorer explorer = game_graph_start(&game, context, state);
  explorer.expansion.may_share = context->space->has_chance; /* in a game, that only merges equal branches */
  if (!solver->is_large) explorer.most_states = solver->small_game;
  bool ok = explore(&explorer, transpositions, &game), too_large = game.table.count > explorer.most_states;
  explorer_free(&explorer);
  solver->is_large |= too_large;
  if (ok && !too_large && solver->may_stop &&
      (game.table.count > solver->small_game || context->budget->eager)) {
    solver->has_stopped = true;
    ok = false;
  }
  if (ok && !too_large) {
    ok = solve_components(context, &game, &solver->method);
    for (StateId node = 0; ok && node < game.nodes.count; node++) {
      StateId id = transposition_add(transpositions, table_key(&game.table, node));
      number_replace(&transpositions->entries.items[id].lower, number_retain(game.nodes.items[node].value));
      number_replace(&transpositions->entries.items[id].upper, number_retain(game.nodes.items[node].value));
    }
  }
  game_graph_free(&game);
  return ok;
}
