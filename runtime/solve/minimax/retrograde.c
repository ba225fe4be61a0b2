/* A loop without chance. Left gets at least v > 0 just where it can force play out by a move worth v or more.
   So its ways out are opened one by one, the best first, and each node is worth the one that first attracts
   it. Right does the same below 0, and what neither attracts is a draw. */
#include "runtime/solve/minimax/loop.h"
#include "runtime/solve/minimax/window.h"

typedef struct WayOut {
  Number worth;
  size_t move;
} WayOut;

typedef ARRAY(WayOut) WaysOut;

static int compare_ways(const void *a, const void *b) {
  return number_compare(((const WayOut *)a)->worth, ((const WayOut *)b)->worth);
}

static WaysOut sorted_ways_out(const GameLoop *loop) {
  const GameGraph *game = loop->game;
  WaysOut ways = {0};
  for (size_t i = 0; i < loop->count; i++)
    EACH_GRAPH_MOVE (move, &game->graph, loop->members[i]) {
      if (!loop_holds(loop, game->branches.items[game->graph.moves.first.items[move]].successor))
        ARRAY_PUSH(&ways, {game_graph_worth(game, move), move});
    }
  if (ways.count) qsort(ways.items, ways.count, sizeof *ways.items, compare_ways);
  return ways;
}

static void attract(const GameLoop *loop, const WaysOut *ways, Player player) {
  Attractor *attractor = loop->attractor;
  GameNode *nodes = loop->game->nodes.items;
  for (size_t i = 0; i < loop->count; i++)
    attractor_await_every_move(attractor, loop->members[i], nodes[loop->members[i]].mover != player);
  for (size_t i = 0; i < ways->count; i++) {
    const WayOut *way = &ways->items[player == PLAYER_LEFT ? ways->count - 1 - i : i];
    if (!player_prefers(player, way->worth, NUMBER_ZERO)) break;
    attractor_strike(attractor, way->move);
    for (StateId node; (node = attractor_take(attractor)) != STATE_NONE; attractor_spread(attractor, node))
      number_replace(&nodes[node].value, number_retain(way->worth));
  }
  for (size_t i = 0; i < loop->count; i++) attractor->waiting[loop->members[i]] = 0;
}

bool loop_solve_retrograde(const GameLoop *loop) {
  WaysOut ways = sorted_ways_out(loop);
  attract(loop, &ways, PLAYER_LEFT);
  attract(loop, &ways, PLAYER_RIGHT);
  ARRAY_EACH (way, &ways) number_release(way->worth);
  ARRAY_FREE(&ways);
  return inquiry_spend(loop->inquiry, loop->count);
}
