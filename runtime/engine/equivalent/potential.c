/* The potentials of totals.h: which positions are feasible, a policy for them, and its values. */
#include "runtime/engine/equivalent/totals.h"

#include "runtime/linalg/linear.h"

/* ---- Least fixed points ---- */

typedef bool JoinRule(void *context, const bool *members, PositionId id);

/* Adds to `members` each position that the rule admits. It is asked again whenever a successor has joined. */
static void grow(const PositionGraph *graph, const Digraph *sources, bool *members, JoinRule *rule,
                 void *context) {
  Indices joined = {0};
  for (PositionId id = 0; id < graph->nodes.count; id++)
    if (!members[id] && rule(context, members, id)) ARRAY_PUSH(&joined, id);
  ARRAY_EACH (id, &joined) members[*id] = true;
  for (size_t i = 0; i < joined.count; i++)
    EACH_EDGE (edge, sources, joined.items[i]) {
      PositionId source = sources->targets.items[edge];
      if (members[source] || !rule(context, members, source)) continue;
      members[source] = true;
      ARRAY_PUSH(&joined, source);
    }
  ARRAY_FREE(&joined);
}

/* Whether it may lead to a member, whatever the adversary does. */
static bool may_reach(const bool *members, const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN) return members[outcome->first_part];
  bool needs_all = outcome->kind == OUTCOME_ADVERSARY;
  EACH_BRANCH (branch, outcome)
    if (may_reach(members, branch) != needs_all) return !needs_all;
  return needs_all;
}

static bool cannot_avoid(void *context, const bool *members, PositionId id) {
  const PositionGraph *graph = context;
  MOVES_EACH (move, graph, id)
    if (!may_reach(members, graph_outcome(graph, move))) return false;
  return graph->nodes.items[id].terminal || graph->nodes.items[id].move_count;
}

bool play_surely_ends(const PositionGraph *graph) {
  Digraph sources = graph_sources(graph, graph->nodes.count);
  bool *ends = memory_zeroed(graph->nodes.count, sizeof *ends), all = true;
  grow(graph, &sources, ends, cannot_avoid, (void *)graph);
  for (PositionId id = 0; id < graph->nodes.count; id++) all &= ends[id];
  free(ends);
  digraph_free(&sources);
  return all;
}

/* ---- Feasible positions, and the policy ---- */

bool potential_is_feasible(const Potential *potential, const PositionMove *move) {
  LEAVES_EACH (leaf, graph_outcome(potential->graph, move))
    if (number_is_infinite(leaf->amount) || potential->is_infeasible[leaf->first_part]) return false;
  return true;
}

static const PositionMove *first_feasible(const Potential *potential, PositionId id) {
  MOVES_EACH (move, potential->graph, id)
    if (potential_is_feasible(potential, move)) return move;
  return NULL;
}

static bool is_dead_end(void *context, const bool *members, PositionId id) {
  (void)members;
  const Potential *potential = context;
  const PositionNode *node = &potential->graph->nodes.items[id];
  return node->terminal ? number_is_infinite(node->terminal_amount) : !first_feasible(potential, id);
}

typedef struct PolicySearch {
  Potential *potential;
  const PositionMove **by_shape; /* the move of the first position with each shape that came near the end */
} PolicySearch;

static bool nears_the_end(void *context, const bool *members, PositionId id) {
  const PolicySearch *search = context;
  const Potential *potential = search->potential;
  if (potential->is_infeasible[id]) return false;
  MOVES_EACH (move, potential->graph, id) {
    if (!potential_is_feasible(potential, move) || !may_reach(members, graph_outcome(potential->graph, move)))
      continue;
    const PositionMove **chosen = &search->by_shape[potential->shapes->block_of[id]];
    if (!*chosen) *chosen = move;
    return true;
  }
  return potential->graph->nodes.items[id].terminal;
}

/* One round of the search for a policy that surely ends. Gives whether it ruled more positions out. */
static bool rule_out(PolicySearch *search, const Digraph *sources) {
  Potential *potential = search->potential;
  const PositionGraph *graph = potential->graph;
  bool must_end =
      graph->rules.objective.total == IR_TOTAL_SUM && number_equal(graph->rules.discount, NUMBER_ONE);
  bool *ends = memory_zeroed(graph->nodes.count, sizeof *ends), more = false;
  for (size_t i = 0; i < potential->shapes->blocks.count; i++) search->by_shape[i] = NULL;
  grow(graph, sources, potential->is_infeasible, is_dead_end, potential);
  grow(graph, sources, ends, nears_the_end, search);
  for (PositionId id = 0; must_end && id < graph->nodes.count; id++)
    if (!ends[id] && !potential->is_infeasible[id]) more = potential->is_infeasible[id] = true;
  free(ends);
  return more;
}

static const PositionMove *first_like(const Potential *potential, PositionId id, const PositionMove *model) {
  MOVES_EACH (move, potential->graph, id)
    if (moves_are_alike(potential->shapes, move, model)) return move;
  return NULL;
}

bool potential_start(Potential *potential) {
  const PositionGraph *graph = potential->graph;
  size_t count = graph->nodes.count;
  potential->is_infeasible = memory_zeroed(count, sizeof(bool));
  potential->taken = memory_zeroed(count, sizeof(PositionMove *));
  potential->is_transient = memory_zeroed(graph->moves.count, sizeof(bool));
  potential->values = memory_zeroed(count, sizeof(Number));
  potential->shifted = memory_zeroed(graph->outcomes.count, sizeof(Number));
  Digraph sources = graph_sources(graph, count);
  PolicySearch search = {potential, memory_zeroed(potential->shapes->blocks.count, sizeof(PositionMove *))};
  bool fine = true;
  while (fine && rule_out(&search, &sources)) fine = machine_spend(graph->machine, graph->span, count);
  for (PositionId id = 0; fine && id < count; id++) {
    const PositionNode *node = &graph->nodes.items[id];
    potential->values[id] =
        node->terminal && !potential->is_infeasible[id] ? number_retain(node->terminal_amount) : NUMBER_ZERO;
    if (node->terminal || potential->is_infeasible[id]) continue;
    const PositionMove **chosen = &search.by_shape[potential->shapes->block_of[id]];
    if (!*chosen) *chosen = first_feasible(potential, id);
    potential->taken[id] = first_like(potential, id, *chosen);
    INVARIANT(potential->taken[id]);
    fine = machine_spend(graph->machine, graph->span, 4 * (uint64_t)node->move_count);
  }
  free((void *)search.by_shape);
  digraph_free(&sources);
  return fine;
}

void potential_free(Potential *potential) {
  free(potential->is_infeasible);
  free(potential->is_transient);
  free((void *)potential->taken);
  number_free_array(potential->values, potential->graph->nodes.count);
  number_free_array(potential->shifted, potential->graph->outcomes.count);
}

/* ---- Its values, by policy iteration on what the shapes leave open ---- */

static bool is_worse(const Potential *potential, Number a, Number b) {
  return potential->graph->rules.objective.maximize ? number_less(a, b) : number_less(b, a);
}

Number potential_after(const Potential *potential, const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    Number total = number_retain(outcome->amount);
    number_add_product(&total, potential->graph->rules.discount, potential->values[outcome->first_part]);
    return total;
  }
  Number total = outcome->kind == OUTCOME_CHANCE ? NUMBER_ZERO : NUMBER_NONE;
  EACH_BRANCH (branch, outcome) {
    Number value = potential_after(potential, branch);
    if (outcome->kind == OUTCOME_CHANCE)
      number_add_product(&total, branch->probability, value);
    else if (number_is_none(total) || is_worse(potential, value, total))
      number_replace(&total, number_retain(value));
    number_release(value);
  }
  return total;
}

typedef struct Evaluation {
  Potential *potential;
  bool *is_open; /* each move: it has the shape of the policy's */
  Components components;
} Evaluation;

/* Takes the worst of the open moves, and gives its value. */
static Number take_worst(const Evaluation *evaluation, PositionId id) {
  const Potential *potential = evaluation->potential;
  const PositionGraph *graph = potential->graph;
  Number worst = NUMBER_NONE;
  MOVES_EACH (move, graph, id) {
    if (!evaluation->is_open[move - graph->moves.items]) continue;
    Number value = potential_after(potential, graph_outcome(graph, move));
    if (number_is_none(worst) || is_worse(potential, value, worst)) {
      number_replace(&worst, number_retain(value));
      potential->taken[id] = move;
    }
    number_release(value);
  }
  return worst;
}

/* Adds the terms of an outcome that is reached with probability `weight`, with the adversary's worst reply.
 */
static void add_terms(const Evaluation *evaluation, PositionId id, const Outcome *outcome, Number weight,
                      LinearSystem *system, Number *constant) {
  const Potential *potential = evaluation->potential;
  const Components *components = &evaluation->components;
  Number value = outcome->kind == OUTCOME_CHANCE ? NUMBER_NONE : potential_after(potential, outcome);
  if (outcome->kind != OUTCOME_CERTAIN) {
    EACH_BRANCH (branch, outcome) {
      Number own = outcome->kind == OUTCOME_CHANCE ? NUMBER_NONE : potential_after(potential, branch);
      Number share = number_multiply(weight, branch->probability);
      bool counts = number_equal(own, value);
      if (counts) add_terms(evaluation, id, branch, share, system, constant);
      number_release(share);
      number_release(own);
      if (counts && outcome->kind == OUTCOME_ADVERSARY) break;
    }
  } else if (components->of[outcome->first_part] != components->of[id]) {
    number_add_product(constant, weight, value);
  } else {
    Number discounted = number_multiply(weight, potential->graph->rules.discount);
    linear_add_term(system, components->place[outcome->first_part], discounted);
    number_add_product(constant, weight, outcome->amount);
    number_release(discounted);
  }
  number_release(value);
}

/* Every choice that is left open ends, or is discounted, so each system has a solution. */
static bool solve_cycles(const Evaluation *evaluation, const uint32_t *members, size_t count) {
  const Potential *potential = evaluation->potential;
  const PositionGraph *graph = potential->graph;
  Number *solution = memory_new(count, sizeof *solution);
  bool fine = true;
  while (fine) {
    LinearSystem system = {0};
    bool is_solved = true;
    for (size_t i = 0; i < count; i++) {
      Number worst = take_worst(evaluation, members[i]), constant = NUMBER_ZERO;
      is_solved &= number_equal(worst, potential->values[members[i]]);
      add_terms(evaluation, members[i], graph_outcome(graph, potential->taken[members[i]]), NUMBER_ONE,
                &system, &constant);
      linear_end_row(&system, constant);
      number_release(constant);
      number_release(worst);
    }
    fine = is_solved || linear_solve(&system, graph->machine->budget, solution);
    linear_free(&system);
    if (is_solved) break;
    for (size_t i = 0; fine && i < count; i++) number_replace(&potential->values[members[i]], solution[i]);
  }
  free(solution);
  INVARIANT(fine || graph->machine->budget->overrun);
  return fine || machine_fail_budget(graph->machine, graph->span);
}

static Digraph open_moves(const Evaluation *evaluation) {
  const Potential *potential = evaluation->potential;
  const PositionGraph *graph = potential->graph;
  Digraph successors = {0};
  for (PositionId id = 0; id < graph->nodes.count; id++) {
    MOVES_EACH (move, graph, id) {
      if (!potential->taken[id] || !moves_are_alike(potential->shapes, move, potential->taken[id])) continue;
      evaluation->is_open[move - graph->moves.items] = true;
      LEAVES_EACH (leaf, graph_outcome(graph, move)) digraph_add_edge(&successors, leaf->first_part);
    }
    digraph_end_node(&successors);
  }
  return successors;
}

bool potential_solve(Potential *potential) {
  const PositionGraph *graph = potential->graph;
  Evaluation evaluation = {potential, .is_open = memory_zeroed(graph->moves.count, sizeof(bool))};
  Digraph successors = open_moves(&evaluation);
  const Components *components = &evaluation.components;
  evaluation.components = components_find(&successors);
  bool fine = true;
  for (size_t i = 0; fine && i < components->count; i++) {
    const uint32_t *members = components->members + components->first[i];
    if (components_is_cyclic(components, &successors, i))
      fine = solve_cycles(&evaluation, members, components->first[i + 1] - components->first[i]);
    else if (potential->taken[*members])
      number_replace(&potential->values[*members], take_worst(&evaluation, *members));
    fine =
        fine && machine_spend(graph->machine, graph->span, 8 + number_size(potential->values[*members]) / 8);
  }
  components_free(&evaluation.components);
  digraph_free(&successors);
  free(evaluation.is_open);
  return fine;
}

/* ---- Shifted amounts ---- */

/* All outcomes of chance get one amount. Those of an adversary differ by what it gives away. */
static void shift_leaves(const Potential *potential, const Outcome *outcome, Number amount) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    potential->shifted[outcome - potential->graph->outcomes.items] = number_retain(amount);
    return;
  }
  bool is_chosen = outcome->kind == OUTCOME_ADVERSARY && !number_is_infinite(amount);
  Number worst = is_chosen ? potential_after(potential, outcome) : NUMBER_ZERO;
  EACH_BRANCH (branch, outcome) {
    Number own = is_chosen ? potential_after(potential, branch) : NUMBER_ZERO;
    number_replace(&own, number_subtract(own, worst));
    number_replace(&own, number_add(own, amount));
    shift_leaves(potential, branch, own);
    number_release(own);
  }
  number_release(worst);
}

bool potential_shift(Potential *potential) {
  const PositionGraph *graph = potential->graph;
  for (PositionId id = 0; id < graph->nodes.count; id++)
    MOVES_EACH (move, graph, id) {
      const Outcome *root = graph_outcome(graph, move);
      bool counts = !potential->is_infeasible[id] && potential_is_feasible(potential, move);
      Number amount = counts ? potential_after(potential, root) : NUMBER_INFINITY;
      number_replace(&amount, number_subtract(amount, potential->values[id]));
      if (counts && potential->is_transient[move - graph->moves.items]) number_replace(&amount, NUMBER_ZERO);
      shift_leaves(potential, root, amount);
      number_release(amount);
      uint64_t work = root->size * (4 + number_size(potential->values[id]) / 8);
      if (!machine_spend(graph->machine, graph->span, work)) return false;
    }
  return true;
}
