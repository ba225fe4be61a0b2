/* Totals under `average`: the biases that serve as potentials, and the search for a cycle or a policy whose
   averages differ. */
#include "runtime/engine/equivalent/totals.h"

#include "runtime/linalg/markov.h"

enum { MOST_POLICIES = 64 };
/* In the place of the label that a policy prefers: it has none; nor does it take a transient move. */
static const uint32_t NO_LABEL = UINT32_MAX, ONLY_RECURRENT = UINT32_MAX - 1;

/* ---- Moves that can be repeated for ever ---- */

/* One round of the search for end components. Gives whether it found more moves that leave theirs. */
static bool mark_leaving_moves(const Potential *potential) {
  const PositionGraph *graph = potential->graph;
  Digraph successors = {0};
  for (PositionId id = 0; id < graph->nodes.count; id++) {
    MOVES_EACH (move, graph, id)
      LEAVES_EACH (leaf, graph_outcome(graph, move))
        if (!potential->is_transient[move - graph->moves.items])
          digraph_add_edge(&successors, leaf->first_part);
    digraph_end_node(&successors);
  }
  Components components = components_find(&successors);
  bool more = false;
  for (PositionId id = 0; id < graph->nodes.count; id++)
    MOVES_EACH (move, graph, id) {
      bool *is_transient = &potential->is_transient[move - graph->moves.items];
      bool leaves = !potential_is_feasible(potential, move);
      LEAVES_EACH (leaf, graph_outcome(graph, move))
        leaves |= components.of[leaf->first_part] != components.of[id];
      if (leaves && !*is_transient) more = *is_transient = true;
    }
  components_free(&components);
  digraph_free(&successors);
  return more;
}

/* The sides must be treated alike, so a move counts wherever one of its shape does. */
static bool find_transient_moves(const Potential *potential) {
  const PositionGraph *graph = potential->graph;
  while (mark_leaving_moves(potential))
    if (!machine_spend(graph->machine, graph->span, graph->outcomes.count)) return false;
  Pool recurrent = {0};
  for (int pass = 0; pass < 2; pass++)
    for (PositionId id = 0; id < graph->nodes.count; id++)
      MOVES_EACH (move, graph, id) {
        bool *is_transient = &potential->is_transient[move - graph->moves.items];
        Value shape = pair_of(value_of_int(potential->shapes->block_of[id]), value_of_int(move->tag));
        if (!*is_transient) pool_add(&recurrent, shape);
        *is_transient = pool_find(&recurrent, shape) == NOT_FOUND;
        value_release(shape);
      }
  pool_free(&recurrent);
  return true;
}

/* ---- Policies that take one decision where they can, and elsewhere pick at random ---- */

/* A decision that is listed twice counts once. */
static MovePath choices_at(const Potential *potential, PositionId id, uint32_t label) {
  MovePath choices = {0};
  Pool labels = {0};
  MOVES_EACH (move, potential->graph, id) {
    if (!potential_is_feasible(potential, move)) continue;
    if (label == ONLY_RECURRENT && potential->is_transient[move - potential->graph->moves.items]) continue;
    if (move->tag == label) choices.count = 0;
    size_t known = labels.values.count;
    if (pool_add(&labels, value_of_int(move->tag)) == known) ARRAY_PUSH(&choices, move);
    if (move->tag == label) break;
  }
  pool_free(&labels);
  return choices;
}

static void add_steps(const Outcome *outcome, Number weight, LinearSystem *chain, Number *amount) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    linear_add_term(chain, outcome->first_part, weight);
    number_add_product(amount, weight, outcome->amount);
    return;
  }
  EACH_BRANCH (branch, outcome) {
    Number share = number_multiply(weight, branch->probability);
    add_steps(branch, share, chain, amount);
    number_release(share);
  }
}

/* Play that has ended stays where it is, for nothing. */
static bool evaluate(const Potential *potential, uint32_t label, Number *gains, Number *biases) {
  const PositionGraph *graph = potential->graph;
  LinearSystem chain = {0};
  for (PositionId id = 0; id < graph->nodes.count; id++) {
    MovePath choices = choices_at(potential, id, label);
    Number amount = NUMBER_ZERO;
    if (!choices.count) linear_add_term(&chain, id, NUMBER_ONE);
    for (size_t i = 0; i < choices.count; i++) {
      Number weight = number_of_ratio(1, (int64_t)choices.count);
      add_steps(graph_outcome(graph, choices.items[i]), weight, &chain, &amount);
      number_release(weight);
    }
    linear_end_row(&chain, amount);
    number_release(amount);
    ARRAY_FREE(&choices);
  }
  bool fine = markov_gains(&chain, graph->machine->budget, gains, biases);
  linear_free(&chain);
  return fine || machine_fail_budget(graph->machine, graph->span);
}

bool average_find_biases(Potential *potential) {
  size_t count = potential->graph->nodes.count;
  Number *gains = memory_zeroed(count, sizeof *gains), *biases = memory_zeroed(count, sizeof *biases);
  bool fine = find_transient_moves(potential) && evaluate(potential, ONLY_RECURRENT, gains, biases);
  for (PositionId id = 0; fine && id < count; id++)
    if (potential->taken[id]) number_replace(&potential->values[id], number_retain(biases[id]));
  number_free_array(gains, count);
  number_free_array(biases, count);
  return fine;
}

typedef struct AverageDifference {
  const Exploration *exploration;
  const DifferenceWording *wording;
  Number amounts[2];
  uint32_t label;          /* of a policy */
  MovePath lead_in, cycle; /* or of a play */
} AverageDifference;

static void write_difference(Buffer *out, void *context) {
  const AverageDifference *found = context;
  const Exploration *exploration = found->exploration;
  Machine *machine = exploration->graph.machine;
  if (found->cycle.count) {
    buffer_add(out, found->lead_in.count ? "after " : "from the start");
    counterexample_write_path(out, &exploration->graph, &found->lead_in);
    buffer_add(out, ", play can repeat ");
    counterexample_write_path(out, &exploration->graph, &found->cycle);
    buffer_format(out, " for ever, and each round has a %s", found->wording->amount);
  } else {
    if (exploration->labels.count == 1)
      buffer_add(out, "play");
    else if (found->label == NO_LABEL)
      buffer_add(out, "the policy that picks each decision at random");
    else
      buffer_format(out, "the policy that takes %s wherever it can, and elsewhere picks at random,",
                    machine_show(machine, exploration->labels.items[found->label]));
    buffer_format(out, " has an average %s", found->wording->amount);
  }
  counterexample_write_both(out, machine, found->wording, found->amounts);
}

Equivalence average_compare_policies(const Potential *potential, const DifferenceWording *wording,
                                     Buffer *out) {
  const Exploration *exploration = potential->shapes->exploration;
  size_t count = potential->graph->nodes.count, labels = exploration->labels.count;
  if (labels > MOST_POLICIES) labels = MOST_POLICIES;
  Number *gains = memory_zeroed(count, sizeof *gains), *biases = memory_zeroed(count, sizeof *biases);
  Equivalence result = FOUND_ALIKE;
  for (uint32_t i = 0; result == FOUND_ALIKE && i <= labels; i++) {
    AverageDifference found = {exploration, wording, .label = i < labels ? i : NO_LABEL};
    if (!evaluate(potential, found.label, gains, biases)) result = FOUND_ERROR;
    for (int side = 0; side < 2; side++) found.amounts[side] = gains[exploration->starts[side]];
    if (result == FOUND_ERROR || number_equal(found.amounts[0], found.amounts[1])) continue;
    machine_write_feedback(potential->graph->machine, out, write_difference, &found);
    result = FOUND_DIFFERENT;
  }
  number_free_array(gains, count);
  number_free_array(biases, count);
  return result;
}

/* ---- Without chance: the cycles of both sides, played together ---- */

typedef struct JointMove {
  uint32_t from;
  const PositionMove *moves[2];
} JointMove;

/* Its nodes are pairs of positions, and the first is that of the starts. */
typedef struct Product {
  const PositionGraph *graph;
  Digraph steps;
  ARRAY(JointMove) moves; /* by edge */
  Components components;
} Product;

static bool build_product(Product *product, const Potential *potential) {
  const PositionGraph *graph = product->graph;
  const PositionId *starts = potential->shapes->exploration->starts;
  Pool pairs = {0};
  ARRAY(PositionId) members = {0};
  pool_add(&pairs, value_of_int((int64_t)starts[0] * (int64_t)graph->nodes.count + starts[1]));
  ARRAY_PUSH(&members, starts[0]);
  ARRAY_PUSH(&members, starts[1]);
  bool fine = true;
  for (size_t from = 0; fine && from < pairs.values.count; from++) {
    PositionId here[] = {members.items[2 * from], members.items[2 * from + 1]};
    MOVES_EACH (move, graph, here[0]) {
      if (!potential_is_feasible(potential, move)) continue;
      const PositionMove *reply = graph_moves(graph, here[1]);
      while (reply->tag != move->tag) reply++; /* they have one shape */
      PositionId next[] = {only_leaf(graph, move)->first_part, only_leaf(graph, reply)->first_part};
      size_t to = pool_add(&pairs, value_of_int((int64_t)next[0] * (int64_t)graph->nodes.count + next[1]));
      for (int side = 0; side < 2 && members.count < 2 * pairs.values.count; side++)
        ARRAY_PUSH(&members, next[side]);
      digraph_add_edge(&product->steps, (uint32_t)to);
      ARRAY_PUSH(&product->moves, {(uint32_t)from, {move, reply}});
    }
    digraph_end_node(&product->steps);
    fine = machine_spend(graph->machine, graph->span, 8 * (uint64_t)graph->nodes.items[here[0]].move_count);
  }
  pool_free(&pairs);
  ARRAY_FREE(&members);
  return fine;
}

/* `total`, and what the first side's amount on that edge exceeds the second's by. */
static Number with_excess(const Product *product, Number total, size_t edge) {
  const PositionMove *const *moves = product->moves.items[edge].moves;
  Number sum = number_add(total, only_leaf(product->graph, moves[0])->amount);
  number_replace(&sum, number_subtract(sum, only_leaf(product->graph, moves[1])->amount));
  return sum;
}

/* Adds the edges of a shortest path, which must exist. Of parallel edges it takes the first. */
static void add_path(const Product *product, uint32_t from, uint32_t to, Indices *edges) {
  if (from == to) return;
  Indices nodes = digraph_path(&product->steps, from, to);
  for (size_t i = 0; i + 1 < nodes.count; i++) {
    size_t edge = product->steps.first.items[nodes.items[i]];
    while (product->steps.targets.items[edge] != nodes.items[i + 1]) edge++;
    ARRAY_PUSH(edges, (uint32_t)edge);
  }
  ARRAY_FREE(&nodes);
}

/* Every cycle has no excess just if each node's excess over its component's first is the same by all paths.
   If not, this gives a closed walk on which some cycle has one. */
static Indices find_uneven_walk(const Product *product, uint32_t root, Number *excess, uint32_t *arrivals) {
  const uint32_t *component = product->components.of;
  Indices queue = {0}, walk = {0};
  ARRAY_PUSH(&queue, root);
  excess[root] = NUMBER_ZERO;
  for (size_t i = 0; i < queue.count && !walk.count; i++)
    EACH_EDGE (edge, &product->steps, queue.items[i]) {
      uint32_t from = queue.items[i], to = product->steps.targets.items[edge];
      if (component[to] != component[root] || walk.count) continue;
      Number sum = with_excess(product, excess[from], edge);
      if (number_is_none(excess[to])) {
        excess[to] = number_retain(sum);
        arrivals[to] = (uint32_t)edge;
        ARRAY_PUSH(&queue, to);
      }
      /* Round by this edge, and round by the first way there: one of the two has an excess. */
      for (int round = 0; round < 2 && !number_equal(sum, excess[to]); round++) {
        Indices backwards = {0};
        if (!round) ARRAY_PUSH(&backwards, (uint32_t)edge);
        for (uint32_t at = round ? to : from; at != root; at = product->moves.items[arrivals[at]].from)
          ARRAY_PUSH(&backwards, arrivals[at]);
        while (backwards.count) ARRAY_PUSH(&walk, ARRAY_POP(&backwards));
        ARRAY_FREE(&backwards);
        add_path(product, to, root, &walk);
      }
      number_release(sum);
    }
  ARRAY_FREE(&queue);
  return walk;
}

/* Takes cycles out of the walk until one has totals that differ. */
static void find_uneven_cycle(const Product *product, const Indices *walk, AverageDifference *found) {
  size_t *left_at = memory_zeroed(product->steps.count, sizeof *left_at); /* the place in `path`, from 1 */
  Indices path = {0}, lead_in = {0};
  for (const uint32_t *edge = walk->items; number_equal(found->amounts[0], found->amounts[1]); edge++) {
    INVARIANT(edge < walk->items + walk->count);
    ARRAY_PUSH(&path, *edge);
    left_at[product->moves.items[*edge].from] = path.count;
    uint32_t to = product->steps.targets.items[*edge];
    size_t start = left_at[to];
    if (!start--) continue;
    found->cycle.count = 0;
    for (int side = 0; side < 2; side++) number_replace(&found->amounts[side], NUMBER_ZERO);
    for (size_t i = start; i < path.count; i++) {
      const JointMove *joint = &product->moves.items[path.items[i]];
      left_at[joint->from] = 0;
      ARRAY_PUSH(&found->cycle, joint->moves[0]);
      for (int side = 0; side < 2; side++)
        number_add_product(&found->amounts[side], NUMBER_ONE,
                           only_leaf(product->graph, joint->moves[side])->amount);
    }
    path.count = start;
    if (!number_equal(found->amounts[0], found->amounts[1])) add_path(product, 0, to, &lead_in);
  }
  ARRAY_EACH (edge, &lead_in) ARRAY_PUSH(&found->lead_in, product->moves.items[*edge].moves[0]);
  ARRAY_FREE(&path);
  ARRAY_FREE(&lead_in);
  free(left_at);
}

static Indices find_any_uneven_walk(Product *product) {
  size_t count = product->steps.count;
  Number *excess = memory_zeroed(count, sizeof *excess);
  uint32_t *arrivals = memory_new(count, sizeof *arrivals);
  Indices walk = {0};
  product->components = components_find(&product->steps);
  for (uint32_t node = 0; node < count && !walk.count; node++)
    if (number_is_none(excess[node])) walk = find_uneven_walk(product, node, excess, arrivals);
  components_free(&product->components);
  number_free_array(excess, count);
  free(arrivals);
  return walk;
}

Equivalence average_compare_cycles(const Potential *potential, const DifferenceWording *wording,
                                   Buffer *out) {
  Product product = {.graph = potential->graph};
  Equivalence result = build_product(&product, potential) ? FOUND_ALIKE : FOUND_ERROR;
  Indices walk = result == FOUND_ALIKE ? find_any_uneven_walk(&product) : (Indices){0};
  if (walk.count) {
    AverageDifference found = {potential->shapes->exploration, wording,
                               .amounts = {NUMBER_ZERO, NUMBER_ZERO}};
    find_uneven_cycle(&product, &walk, &found);
    machine_write_feedback(potential->graph->machine, out, write_difference, &found);
    for (int side = 0; side < 2; side++) number_release(found.amounts[side]);
    ARRAY_FREE(&found.lead_in);
    ARRAY_FREE(&found.cycle);
    result = FOUND_DIFFERENT;
  }
  ARRAY_FREE(&walk);
  ARRAY_FREE(&product.moves);
  digraph_free(&product.steps);
  return result;
}
