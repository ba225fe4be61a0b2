/* A component with chance, by strategy iteration (Hoffman and Karp): Right improves its strategy until it is
   the best reply to Left's, then Left improves once, and so on. A pair of strategies is a Markov chain, which
   is solved exactly. Floating point only suggests the first pair.

   Switching to better moves is not enough here. A player who stands to lose may be able to keep play going
   for ever, for 0, by moves that each look no better than the present ones. So a player with no better move
   looks for such a trap. When there is neither, the strategy is optimal. */
#include <math.h>

#include "runtime/linalg/linear.h"
#include "runtime/solve/minimax/game_graph.h"

enum { MOST_SWEEPS = 200 };

typedef struct Strategies {
  const GameComponent *component;
  size_t *chosen; /* a move for each member */
} Strategies;

static GameNode *member(const GameComponent *component, size_t i) {
  return &component->game->nodes.items[component->members[i]];
}

/* ---- The first pair, by value iteration ---- */

static double rough_worth(const GameComponent *component, const double *values, size_t move) {
  double worth = 0;
  EACH_GAME_BRANCH (branch, component->game, move) {
    StateId next = branch->successor;
    double rest =
        component_holds(component, next)
            ? values[component->index[next]]
            : number_to_double(branch->reward) + number_to_double(component->game->nodes.items[next].value);
    worth += number_to_double(branch->probability) * rest;
  }
  return worth;
}

/* Gives whether any value still moved. */
static bool sweep(const Strategies *strategies, double *values) {
  const GameComponent *component = strategies->component;
  bool moved = false;
  for (size_t i = 0; i < component->count; i++) {
    double sign = member(component, i)->mover == PLAYER_LEFT ? 1 : -1, best = 0;
    EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i]) {
      double worth = rough_worth(component, values, move);
      if (move != component->game->graph.first_move.items[component->members[i]] &&
          !(sign * worth > sign * best))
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
  const GameComponent *component = strategies->component;
  double *values = memory_zeroed(component->count, sizeof *values);
  bool ok = true;
  for (int i = 0; ok && i < MOST_SWEEPS && sweep(strategies, values); i++)
    ok = solve_spend(component->context, 4 * component->count);
  free(values);
  return ok;
}

/* ---- Evaluation ---- */

/* Ends the wait of each member from which play can be forced out of those that wait. */
static void attract_outwards(const GameComponent *component) {
  Attractor *attractor = component->attractor;
  for (size_t i = 0; i < component->count; i++)
    EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i]) {
      EACH_GAME_BRANCH (branch, component->game, move) {
        if (!attractor->waiting[branch->successor]) attractor_strike(attractor, move);
      }
    }
  for (StateId node; (node = attractor_take(attractor)) != STATE_NONE;) attractor_spread(attractor, node);
}

/* Every exit has a finite worth, so no sum here is undefined. */
static void add_equation(const GameComponent *component, size_t move, LinearSystem *system) {
  Number constant = NUMBER_ZERO;
  EACH_GAME_BRANCH (branch, component->game, move) {
    if (component_holds(component, branch->successor))
      linear_add_term(system, component->index[branch->successor], branch->probability);
    else
      branch_weigh(branch, component->game->nodes.items[branch->successor].value, &constant);
  }
  linear_end_row(system, constant);
  number_release(constant);
}

/* A member that never leaves the component is worth 0. */
static LinearSystem equations(const Strategies *strategies) {
  const GameComponent *component = strategies->component;
  Attractor *attractor = component->attractor;
  for (size_t i = 0; i < component->count; i++) {
    EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i])
      attractor->awaited[move] = move == strategies->chosen[i];
    attractor_await(attractor, component->members[i], false);
  }
  attract_outwards(component);
  LinearSystem system = {0};
  for (size_t i = 0; i < component->count; i++) {
    if (attractor->waiting[component->members[i]])
      linear_end_row(&system, NUMBER_ZERO);
    else
      add_equation(component, strategies->chosen[i], &system);
    attractor->waiting[component->members[i]] = 0;
  }
  return system;
}

static bool evaluate(const Strategies *strategies) {
  const GameComponent *component = strategies->component;
  LinearSystem system = equations(strategies);
  Number *values = memory_zeroed(component->count, sizeof *values);
  bool ok = linear_solve(&system, component->context->budget, values);
  for (size_t i = 0; ok && i < component->count; i++) number_replace(&member(component, i)->value, values[i]);
  free(values);
  linear_free(&system);
  return ok ? solve_spend(component->context, component->count)
            : solve_fail(component->context, FAILURE_BUDGET, NULL);
}

/* ---- Improvement ---- */

static bool switch_to_better(const Strategies *strategies, Player player) {
  const GameComponent *component = strategies->component;
  bool switched = false;
  for (size_t i = 0; i < component->count; i++) {
    if (member(component, i)->mover != player) continue;
    Number best = number_retain(member(component, i)->value);
    size_t present = strategies->chosen[i];
    EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i]) {
      if (move == present) continue;
      Number worth = game_graph_worth(component->game, move);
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
static void await_value_keeping_moves(const Strategies *strategies, size_t i, Player player) {
  const GameComponent *component = strategies->component;
  const GameNode *node = member(component, i);
  bool is_fixed = player == PLAYER_RIGHT && node->mover == PLAYER_LEFT;
  EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i]) {
    bool is_chosen = move == strategies->chosen[i];
    Number worth = is_chosen || is_fixed ? NUMBER_NONE : game_graph_worth(component->game, move);
    component->attractor->awaited[move] = is_chosen || number_equal(worth, node->value);
    number_release(worth);
  }
  attractor_await(component->attractor, component->members[i], node->mover == player);
}

/* The trap is where the player stands to lose and, while both keep the value, cannot be forced out. */
static bool switch_to_trap(const Strategies *strategies, Player player) {
  const GameComponent *component = strategies->component;
  Attractor *attractor = component->attractor;
  for (size_t i = 0; i < component->count; i++)
    if (player_prefers(player, NUMBER_ZERO, member(component, i)->value))
      await_value_keeping_moves(strategies, i, player);
  attract_outwards(component);
  bool found = false;
  for (size_t i = 0; i < component->count; i++) {
    if (!attractor->waiting[component->members[i]]) continue;
    attractor->waiting[component->members[i]] = 0;
    found = true;
    if (member(component, i)->mover != player) continue;
    EACH_GRAPH_MOVE (move, &component->game->graph, component->members[i]) {
      if (attractor->awaited[move]) strategies->chosen[i] = move;
    }
  }
  return found;
}

static bool improve(const Strategies *strategies, Player player) {
  return switch_to_better(strategies, player) || switch_to_trap(strategies, player);
}

bool cyclic_solve_by_strategies(const GameComponent *component) {
  Strategies strategies = {component, memory_new(component->count, sizeof(size_t))};
  bool ok = guess(&strategies) && evaluate(&strategies);
  while (ok && (improve(&strategies, PLAYER_RIGHT) || improve(&strategies, PLAYER_LEFT)))
    ok = evaluate(&strategies);
  free(strategies.chosen);
  return ok;
}
