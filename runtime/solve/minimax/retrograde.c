/* A component without chance. Left gets at least v > 0 just where it can force play out by a move worth v or
   more. So its ways out are opened one by one, the best first, and each node is worth the one that first
   attracts it. Right does the same below 0, and what neither attracts is a draw. */
#include "runtime/solve/minimax/game_graph.h"

typedef struct ComponentExit {
  Number worth;
  size_t move;
} ComponentExit;

typedef ARRAY(ComponentExit) ComponentExits;

static int compare_ways(const void *a, const void *b) {
  return number_compare(((const ComponentExit *)a)->worth, ((const ComponentExit *)b)->worth);
}

static ComponentExits sorted_ways_out(const GameComponent *component) {
  const GameGraph *game = component->game;
  ComponentExits ways = {0};
  for (size_t i = 0; i < component->count; i++)
    EACH_GRAPH_MOVE (move, &game->graph, component->members[i]) {
      if (!component_holds(component, game->branches.items[game->graph.moves.first.items[move]].successor))
        ARRAY_PUSH(&ways, {game_graph_worth(game, move), move});
    }
  if (ways.count) qsort(ways.items, ways.count, sizeof *ways.items, compare_ways);
  return ways;
}

static void attract(const GameComponent *component, const ComponentExits *ways, Player player) {
  Attractor *attractor = component->attractor;
  GameNode *nodes = component->game->nodes.items;
  for (size_t i = 0; i < component->count; i++)
    attractor_await_every_move(attractor, component->members[i],
                               nodes[component->members[i]].mover != player);
  for (size_t i = 0; i < ways->count; i++) {
    const ComponentExit *way = &ways->items[player == PLAYER_LEFT ? ways->count - 1 - i : i];
    if (!player_prefers(player, way->worth, NUMBER_ZERO)) break;
    attractor_strike(attractor, way->move);
    for (StateId node; (node = attractor_take(attractor)) != STATE_NONE; attractor_spread(attractor, node))
      number_replace(&nodes[node].value, number_retain(way->worth));
  }
  for (size_t i = 0; i < component->count; i++) attractor->waiting[component->members[i]] = 0;
}

bool cyclic_solve_retrograde(const GameComponent *component) {
  ComponentExits ways = sorted_ways_out(component);
  attract(component, &ways, PLAYER_LEFT);
  attract(component, &ways, PLAYER_RIGHT);
  ARRAY_EACH (way, &ways) number_release(way->worth);
  ARRAY_FREE(&ways);
  return solve_spend(component->context, component->count);
}
