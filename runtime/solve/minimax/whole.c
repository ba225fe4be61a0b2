#include "runtime/solve/minimax/whole.h"

#include "runtime/solve/components.h"
#include "runtime/solve/minimax/loop.h"
#include "runtime/solve/minimax/window.h"

/* A state whose value is known already ends the graph, like a terminal one. */
static bool explore(Inquiry *inquiry, const GameKnowledge *knowledge, GameGraph *graph, size_t most_states) {
  Expansion expansion = {0};
  bool ok = true;
  for (const Word *state; graph->table.count <= most_states && (state = game_graph_open_state(graph));) {
    Number known = knowledge_value(knowledge, state);
    if (!number_is_none(known)) {
      game_graph_close(graph, PLAYER_LEFT, known);
      continue;
    }
    ok = inquiry_expand(inquiry, state, &expansion);
    if (!ok) break;
    for (size_t move = 0; move < expansion.move_count; move++)
      game_graph_add_move(graph, inquiry->space, &expansion, move);
    game_graph_close(graph, expansion.mover, expansion.terminal ? expansion.terminal_amount : NUMBER_NONE);
  }
  expansion_free(&expansion);
  return ok;
}

static bool find_components(const GameGraph *graph, Inquiry *inquiry, Components *components) {
  size_t *first = memory_zeroed(graph->nodes.count + 1, sizeof *first);
  uint32_t *targets = memory_new(graph->branches.count, sizeof *targets);
  for (size_t i = 0; i < graph->branches.count; i++) targets[i] = graph->branches.items[i].successor;
  for (size_t node = 0; node < graph->nodes.count; node++) {
    size_t end_move = graph->nodes.items[node].end_move;
    first[node + 1] = end_move ? graph->moves.items[end_move - 1].end_branch : 0;
  }
  bool ok = components_find(&(Digraph){graph->nodes.count, first, targets}, inquiry->budget, components);
  free(first);
  free(targets);
  return ok || inquiry_fail(inquiry, FAILURE_BUDGET, NULL);
}

/* ---- Faults ---- */

static bool fail_at(const GameLoop *loop, StateId node, MinimaxFault fault, WholeResult *result) {
  result->fault = fault;
  return inquiry_fail(loop->inquiry, FAILURE_SOLVER, table_state(&loop->graph->table, node));
}

/* The shortest cycle that starts with the step from `from` to `to`. */
static void trace_cycle(const GameLoop *loop, StateId from, StateId to) {
  const GameGraph *graph = loop->graph;
  StateId *before = memory_new(loop->count, sizeof *before), *queue = memory_new(loop->count, sizeof *queue);
  for (size_t i = 0; i < loop->count; i++) before[i] = STATE_NONE;
  before[loop->index[to]] = from;
  queue[0] = to;
  for (size_t served = 0, count = 1; served < count; served++) EACH_GAME_MOVE(move, graph, queue[served]) {
      EACH_GAME_BRANCH(branch, graph, move) {
        if (!loop_holds(loop, branch->successor) || before[loop->index[branch->successor]] != STATE_NONE)
          continue;
        before[loop->index[branch->successor]] = queue[served];
        queue[count++] = branch->successor;
      }
    }
  Trail *cycle = &loop->inquiry->cycle;
  size_t words = graph->table.words;
  cycle->count = 0;
  trail_add(cycle, table_state(&graph->table, from), words);
  StateId node = from;
  do {
    node = before[loop->index[node]];
    trail_add(cycle, table_state(&graph->table, node), words);
  } while (node != from);
  trail_reverse(cycle, words);
  free(before);
  free(queue);
}

/* ---- One component ---- */

/* Finds the method that the component needs, and refuses a reward inside it. */
static bool classify(const GameLoop *loop, WholeMethod *method, WholeResult *result) {
  const GameGraph *graph = loop->graph;
  *method = WHOLE_INDUCTION;
  for (size_t i = 0; i < loop->count; i++) EACH_GAME_MOVE(move, graph, loop->members[i]) {
      bool by_chance = graph->moves.items[move].end_branch - graph->moves.items[move].first_branch > 1;
      EACH_GAME_BRANCH(branch, graph, move) {
        if (!loop_holds(loop, branch->successor)) continue;
        if (*method != WHOLE_STRATEGIES) *method = by_chance ? WHOLE_STRATEGIES : WHOLE_RETROGRADE;
        if (!number_sign(branch->reward)) continue;
        trace_cycle(loop, loop->members[i], branch->successor);
        return fail_at(loop, loop->members[i], MINIMAX_REWARD_ON_CYCLE, result);
      }
    }
  return true;
}

/* Gives each member the value 0, for a start, and checks that every move then has a worth. */
static bool prepare_loop(const GameLoop *loop, WholeMethod method, WholeResult *result) {
  for (size_t i = 0; i < loop->count; i++) loop->graph->nodes.items[loop->members[i]].value = NUMBER_ZERO;
  for (size_t i = 0; i < loop->count; i++) EACH_GAME_MOVE(move, loop->graph, loop->members[i]) {
      Number worth = game_graph_worth(loop->graph, move);
      if (number_is_none(worth)) return fail_at(loop, loop->members[i], MINIMAX_INFINITIES_CLASH, result);
      if (number_is_infinite(worth) && method == WHOLE_STRATEGIES)
        return fail_at(loop, loop->members[i], MINIMAX_INFINITY_ON_CYCLE, result);
      number_release(worth);
    }
  return true;
}

static bool take_best_move(const GameLoop *loop, WholeResult *result) {
  StateId id = loop->members[0];
  GameNode *node = &loop->graph->nodes.items[id];
  EACH_GAME_MOVE(move, loop->graph, id) {
    Number worth = game_graph_worth(loop->graph, move);
    if (number_is_none(worth)) return fail_at(loop, id, MINIMAX_INFINITIES_CLASH, result);
    if (move == node->first_move || player_prefers(node->mover, worth, node->value))
      number_replace(&node->value, number_retain(worth));
    number_release(worth);
  }
  return inquiry_spend(loop->inquiry, 1 + number_size(node->value) / 16);
}

static bool solve_component(const GameLoop *loop, WholeResult *result) {
  WholeMethod method;
  if (!classify(loop, &method, result)) return false;
  if (method > result->method) result->method = method;
  if (method == WHOLE_INDUCTION) return take_best_move(loop, result);
  if (!loop->attractor->graph) *loop->attractor = attractor_new(loop->graph);
  return prepare_loop(loop, method, result) &&
         (method == WHOLE_RETROGRADE ? loop_solve_retrograde(loop) : loop_solve_by_strategies(loop));
}

static bool solve_components(Inquiry *inquiry, GameGraph *graph, WholeResult *result) {
  Components components = {0};
  Attractor attractor = {0};
  uint32_t *index = memory_new(graph->nodes.count, sizeof *index);
  for (size_t node = 0; node < graph->nodes.count; node++) index[node] = LOOP_OUTSIDE;
  bool ok = find_components(graph, inquiry, &components);
  for (size_t c = 0; ok && c < components.count; c++) {
    const StateId *members = components.members + components.first[c];
    GameLoop loop = {inquiry, graph, &attractor, components.first[c + 1] - components.first[c],
                     members, index};
    for (uint32_t i = 0; i < loop.count; i++) index[members[i]] = i;
    ok = solve_component(&loop, result);
    for (uint32_t i = 0; i < loop.count; i++) index[members[i]] = LOOP_OUTSIDE;
  }
  free(index);
  attractor_free(&attractor);
  components_free(&components);
  return ok;
}

bool whole_solve(Inquiry *inquiry, GameKnowledge *knowledge, const Word *state, size_t most_states,
                 WholeResult *result) {
  GameGraph graph = game_graph_new(inquiry->space, state);
  *result = (WholeResult){0};
  bool ok = explore(inquiry, knowledge, &graph, most_states);
  result->too_large = graph.table.count > most_states;
  if (ok && !result->too_large) {
    ok = solve_components(inquiry, &graph, result);
    for (StateId node = 0; ok && node < graph.nodes.count; node++)
      knowledge_set_value(knowledge, table_state(&graph.table, node), graph.nodes.items[node].value);
  }
  game_graph_free(&graph);
  return ok;
}
