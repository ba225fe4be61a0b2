#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/mdp/results.h"
#include "runtime/solve/shared_draws.h"

/* What lies beyond a dead leaf has not been solved. */
static void follow_live_leaves(Explorer *explorer, size_t move, Total total, FollowedDraws *followed) {
  const Expansion *expansion = &explorer->expansion;
  const Outcome *root = &expansion->outcomes.items[expansion->moves.items[move].outcome];
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    if (!amount_is_dead(total, leaf->amount)) shared_follow_leaf(expansion, leaf, explorer->table, followed);
}

bool mdp_policy_states(MdpSolver *mdp, SolveContext *context, const Word *start, bool every_state,
                       StateList *states) {
  StateTable table = table_new(context->space);
  Explorer explorer = explorer_start(context, &table, start);
  explorer.expansion.may_share = !context->space->simple;
  FollowedDraws followed = {0};
  EXPLORE (&explorer) {
    StateId id = results_id(mdp, explorer_state(&explorer));
    if (!every_state && mdp->choices.items[id] == NO_MOVE) continue;
    state_list_add(states, explorer_state(&explorer), table.words);
    if (!explorer_expand(&explorer)) break;
    expansion_spell_out(&explorer.expansion);
    for (uint32_t move = 0; move < explorer.expansion.move_count; move++)
      if (every_state || move == mdp->choices.items[id])
        follow_live_leaves(&explorer, move, mdp->objective.total, &followed);
  }
  ARRAY_FREE(&followed);
  bool ok = explorer_is_complete(&explorer);
  explorer_free(&explorer);
  table_free(&table);
  return ok;
}

/* Follows the infeasible successors of the state just expanded. Gives the kind of obstacle that the state is.
 */
static ObstacleKind inspect(MdpSolver *mdp, Explorer *explorer, bool *can_end) {
  Expansion *expansion = &explorer->expansion;
  if (!expansion->move_count) return expansion->terminal ? OBSTACLE_INFINITE : OBSTACLE_STUCK;
  ObstacleKind kind = OBSTACLE_ENDLESS;
  expansion_spell_out(expansion);
  ARRAY_EACH (leaf, &expansion->outcomes) {
    if (leaf->kind != OUTCOME_CERTAIN) continue;
    if (amount_is_dead(mdp->objective.total, leaf->amount)) {
      kind = OBSTACLE_INFINITE;
      continue;
    }
    bool feasible = true;
    for (uint32_t part = leaf->first_part; part < leaf->first_part + leaf->part_count; part++) {
      StateId id = results_id(mdp, expansion_successor(expansion, mdp->table.words, part));
      if (!number_is_none(mdp->values.items[id])) continue;
      explorer_follow(explorer, part);
      feasible = false;
    }
    *can_end |= feasible;
  }
  return kind;
}

/* Without dead ends, play is caught in a component that leads to no other infeasible one, such as the first.
 */
static StateId find_trap(const Digraph *infeasible) {
  Components components = components_find(infeasible);
  StateId trap = 0;
  while (components.of[trap]) trap++;
  components_free(&components);
  return trap;
}

bool mdp_find_obstacle(MdpSolver *mdp, SolveContext *context, const Word *start, Obstacle *obstacle) {
  StateTable table = table_new(context->space);
  StateGraph graph = {0};
  Explorer explorer = explorer_start(context, &table, start);
  explorer.graph = &graph;
  explorer.keeps_parents = true;
  *obstacle = (Obstacle){.kind = OBSTACLE_ENDLESS};
  StateId found = STATE_NONE;
  EXPLORE (&explorer) {
    if (!explorer_expand(&explorer)) break;
    ObstacleKind kind = inspect(mdp, &explorer, &obstacle->can_end);
    if (kind >= obstacle->kind) continue;
    obstacle->kind = kind;
    found = explorer.at;
  }
  bool ok = explorer_is_complete(&explorer);
  if (ok) explorer_path(&explorer, found == STATE_NONE ? find_trap(&graph.edges) : found, &obstacle->way);
  explorer_free(&explorer);
  graph_free(&graph);
  table_free(&table);
  return ok;
}
