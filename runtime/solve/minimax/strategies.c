/* A loop with chance, by strategy iteration (Hoffman and Karp): Right improves its strategy until it is the
   best reply to Left's, then Left improves once, and so on. A pair of strategies is a Markov chain, which is
   solved exactly. Floating point only suggests the first pair.

   Switching to better moves is not enough here. A player who stands to lose may be able to keep play going
   for ever, for 0, by moves that each look no better than the present ones. So a player with no better move
   looks for such a refuge. When there is neither, the strategy is optimal. */
#include <math.h>

#include "runtime/linalg/linear.h"
#include "runtime/solve/minimax/loop.h"
#include "runtime/solve/minimax/window.h"

enum { MOST_SWEEPS = 200 };

typedef struct Strategies {
  const GameLoop *loop;
  size_t *chosen; /* a move for each member */
} Strategies;

static GameNode *member(const GameLoop *loop, size_t i) {
  return &loop->game->nodes.items[loop->members[i]];
}

/* ---- The first pair, by value iteration ---- */

static double rough_worth(const GameLoop *loop, const double *values, size_t move) {
  double worth = 0;
  EACH_GAME_BRANCH (branch, loop->game, move) {
    StateId next = branch->successor;
    double rest = loop_holds(loop, next) ? values[loop->index[next]]
                                         : number_to_double(branch->reward) +
                                               number_to_double(loop->game->nodes.items[next].value);
    worth += number_to_double(branch->probability) * rest;
  }
  return worth;
}

/* Gives whether any value still moved. */
static bool sweep(const Strategies *strategies, double *values) {
  const GameLoop *loop = strategies->loop;
  bool moved = false;
  for (size_t i = 0; i < loop->count; i++) {
    double sign = member(loop, i)->mover == PLAYER_LEFT ? 1 : -1, best = 0;
    EACH_GRAPH_MOVE (move, &loop->game->graph, loop->members[i]) {
      double worth = rough_worth(loop, values, move);
      if (move != loop->game->graph.first_move.items[loop->members[i]] && !(sign * worth > sign * best))
        continue;
      best = worth;
      strategies->chosen[i] = move;
    }
    moved |= fabs(best - values[i]) > 1e-9 * fabs(best);
    values[i] = best;
  }
  return moved;
}

static bool guess(const Strategies *strategies) {
  const GameLoop *loop = strategies->loop;
  double *values = memory_zeroed(loop->count, sizeof *values);
  bool ok = true;
  for (int i = 0; ok && i < MOST_SWEEPS && sweep(strategies, values); i++)
    ok = inquiry_spend(loop->inquiry, 4 * loop->count);
  free(values);
  return ok;
}

/* ---- Evaluation ---- */

/* Ends the wait of each member from which play can be forced out of those that wait. */
static void attract_outwards(const GameLoop *loop) {
  Attractor *attractor = loop->attractor;
  for (size_t i = 0; i < loop->count; i++)
    EACH_GRAPH_MOVE (move, &loop->game->graph, loop->members[i]) {
      EACH_GAME_BRANCH (branch, loop->game, move) {
        if (!attractor->waiting[branch->successor]) attractor_strike(attractor, move);
      }
    }
  for (StateId node; (node = attractor_take(attractor)) != STATE_NONE;) attractor_spread(attractor, node);
}

static void add_equation(const GameLoop *loop, size_t move, LinearSystem *system) {
  Number constant = NUMBER_ZERO;
  EACH_GAME_BRANCH (branch, loop->game, move) {
    if (loop_holds(loop, branch->successor))
      linear_add_term(system, loop->index[branch->successor], branch->probability);
    else
      branch_weigh(branch, loop->game->nodes.items[branch->successor].value, &constant);
  }
  linear_end_row(system, constant);
  number_release(constant);
}

/* A member that never leaves the loop is worth 0. */
static LinearSystem equations(const Strategies *strategies) {
  const GameLoop *loop = strategies->loop;
  Attractor *attractor = loop->attractor;
  for (size_t i = 0; i < loop->count; i++) {
    EACH_GRAPH_MOVE (move, &loop->game->graph, loop->members[i])
      attractor->awaited[move] = move == strategies->chosen[i];
    attractor_await(attractor, loop->members[i], false);
  }
  attract_outwards(loop);
  LinearSystem system = {0};
  for (size_t i = 0; i < loop->count; i++) {
    if (attractor->waiting[loop->members[i]])
      linear_end_row(&system, NUMBER_ZERO);
    else
      add_equation(loop, strategies->chosen[i], &system);
    attractor->waiting[loop->members[i]] = 0;
  }
  return system;
}

static bool evaluate(const Strategies *strategies) {
  const GameLoop *loop = strategies->loop;
  LinearSystem system = equations(strategies);
  Number *values = memory_zeroed(loop->count, sizeof *values);
  bool ok = linear_solve(&system, loop->inquiry->budget, values);
  for (size_t i = 0; ok && i < loop->count; i++) number_replace(&member(loop, i)->value, values[i]);
  free(values);
  linear_free(&system);
  return ok ? inquiry_spend(loop->inquiry, loop->count) : inquiry_fail(loop->inquiry, FAILURE_BUDGET, NULL);
}

/* ---- Improvement ---- */

static bool switch_to_better(const Strategies *strategies, Player player) {
  const GameLoop *loop = strategies->loop;
  bool switched = false;
  for (size_t i = 0; i < loop->count; i++) {
    if (member(loop, i)->mover != player) continue;
    Number best = number_retain(member(loop, i)->value);
    size_t present = strategies->chosen[i];
    EACH_GRAPH_MOVE (move, &loop->game->graph, loop->members[i]) {
      if (move == present) continue;
      Number worth = game_graph_worth(loop->game, move);
      if (player_prefers(player, worth, best)) {
        number_replace(&best, number_retain(worth));
        strategies->chosen[i] = move;
        switched = true;
      }
      number_release(worth);
    }
    number_release(best);
  }
  return switched;
}

/* Right only replies to Left's present strategy, whereas Left must reckon with all of Right's moves. */
static void await_level_moves(const Strategies *strategies, size_t i, Player player) {
  const GameLoop *loop = strategies->loop;
  const GameNode *node = member(loop, i);
  bool is_fixed = player == PLAYER_RIGHT && node->mover == PLAYER_LEFT;
  EACH_GRAPH_MOVE (move, &loop->game->graph, loop->members[i]) {
    bool is_chosen = move == strategies->chosen[i];
    Number worth = is_chosen || is_fixed ? NUMBER_NONE : game_graph_worth(loop->game, move);
    loop->attractor->awaited[move] = is_chosen || number_equal(worth, node->value);
    number_release(worth);
  }
  attractor_await(loop->attractor, loop->members[i], node->mover == player);
}

/* The refuge is where the player stands to lose and, while both keep the value, cannot be forced out. */
static bool switch_to_refuge(const Strategies *strategies, Player player) {
  const GameLoop *loop = strategies->loop;
  Attractor *attractor = loop->attractor;
  for (size_t i = 0; i < loop->count; i++)
    if (player_prefers(player, NUMBER_ZERO, member(loop, i)->value)) await_level_moves(strategies, i, player);
  attract_outwards(loop);
  bool found = false;
  for (size_t i = 0; i < loop->count; i++) {
    if (!attractor->waiting[loop->members[i]]) continue;
    attractor->waiting[loop->members[i]] = 0;
    found = true;
    if (member(loop, i)->mover != player) continue;
    EACH_GRAPH_MOVE (move, &loop->game->graph, loop->members[i]) {
      if (attractor->awaited[move]) strategies->chosen[i] = move;
    }
  }
  return found;
}

static bool improve(const Strategies *strategies, Player player) {
  return switch_to_better(strategies, player) || switch_to_refuge(strategies, player);
}

bool loop_solve_by_strategies(const GameLoop *loop) {
  Strategies strategies = {loop, memory_new(loop->count, sizeof(size_t))};
  bool ok = guess(&strategies) && evaluate(&strategies);
  while (ok && (improve(&strategies, PLAYER_RIGHT) || improve(&strategies, PLAYER_LEFT)))
    ok = evaluate(&strategies);
  free(strategies.chosen);
  return ok;
}
