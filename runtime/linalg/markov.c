#include "runtime/linalg/markov.h"

#include "runtime/number/integers.h"

/* ---- Classes ---- */

bool markov_is_closed(const Digraph *graph, const Components *classes, size_t class) {
  for (uint32_t i = classes->first[class]; i < classes->first[class + 1]; i++)
    EACH_EDGE (edge, graph, classes->members[i])
      if (classes->of[graph->targets.items[edge]] != class) return false;
  return true;
}

bool markov_is_absorbing(const Digraph *graph, size_t state) {
  EACH_EDGE (edge, graph, state)
    if (graph->targets.items[edge] != state) return false;
  return true;
}

LinearSystem markov_restrict(const LinearSystem *chain, const Components *classes, size_t class) {
  LinearSystem within = {0};
  for (uint32_t i = classes->first[class]; i < classes->first[class + 1]; i++) {
    EACH_EDGE (edge, &chain->pattern, classes->members[i]) {
      uint32_t target = chain->pattern.targets.items[edge];
      if (classes->of[target] == class)
        linear_add_term(&within, classes->place[target], chain->weights.items[edge]);
    }
    linear_end_row(&within, chain->constants.items[classes->members[i]]);
  }
  return within;
}

static size_t gcd(size_t a, size_t b) {
  return b ? gcd(b, a % b) : a;
}

/* With the depths of a breadth-first search, a cycle's length is the sum of 1 + depth - the next depth. */
size_t markov_period(const Digraph *graph) {
  size_t *depths = memory_zeroed(graph->count, sizeof *depths), period = 0;
  Indices queue = {0};
  ARRAY_PUSH(&queue, 0);
  for (size_t next = 0; next < queue.count; next++) {
    size_t depth = depths[queue.items[next]] + 1;
    EACH_EDGE (edge, graph, queue.items[next]) {
      uint32_t target = graph->targets.items[edge];
      if (target && !depths[target]) {
        depths[target] = depth;
        ARRAY_PUSH(&queue, target);
      }
      period = gcd(period, depth - depths[target]);
    }
  }
  free(depths);
  ARRAY_FREE(&queue);
  return period;
}

/* ---- After some steps ---- */

/* A distribution that is being pushed forward. It is kept in integers over `scale`, which spares a gcd for
   each term. */
typedef struct Flow {
  const Digraph *graph;
  Number *weights, factor; /* the probabilities are weights / factor */
  Number *masses, *next, scale;
  Indices occupied, reached; /* the states with a mass; with a next mass */
} Flow;

/* Many different denominators have too long a common one, and are better left as they are. */
static void scale_weights(Flow *flow, const LinearSystem *chain) {
  enum { LONGEST_FACTOR = 256 };
  size_t count = chain->weights.count;
  for (size_t edge = 0; edge < count && number_size(flow->factor) <= LONGEST_FACTOR; edge++) {
    Number scaled = number_multiply(chain->weights.items[edge], flow->factor);
    Number lacking = integers_common_denominator(&scaled, 1);
    number_replace(&flow->factor, number_multiply(flow->factor, lacking));
    number_release(scaled);
    number_release(lacking);
  }
  if (number_size(flow->factor) > LONGEST_FACTOR) number_replace(&flow->factor, NUMBER_ONE);
  for (size_t edge = 0; edge < count; edge++)
    flow->weights[edge] = number_multiply(chain->weights.items[edge], flow->factor);
}

static bool flow_on(Flow *flow, Budget *budget) {
  bool going = true;
  for (size_t i = 0; going && i < flow->occupied.count; i++) {
    uint32_t state = flow->occupied.items[i];
    EACH_EDGE (edge, flow->graph, state) {
      uint32_t target = flow->graph->targets.items[edge];
      if (!number_sign(flow->next[target])) ARRAY_PUSH(&flow->reached, target);
      number_add_product(&flow->next[target], flow->masses[state], flow->weights[edge]);
    }
    going = budget_spend(budget,
                         digraph_degree(flow->graph, state) * (1 + number_size(flow->masses[state]) / 256));
    number_replace(&flow->masses[state], NUMBER_ZERO);
  }
  flow->occupied.count = 0;
  ARRAY_EACH (state, &flow->reached) {
    number_replace(&flow->masses[*state], flow->next[*state]);
    flow->next[*state] = NUMBER_ZERO;
    ARRAY_PUSH(&flow->occupied, *state);
  }
  flow->reached.count = 0;
  number_replace(&flow->scale, number_multiply(flow->scale, flow->factor));
  return going;
}

static bool is_at_rest(const Flow *flow) {
  ARRAY_EACH (state, &flow->occupied)
    if (!markov_is_absorbing(flow->graph, *state)) return false;
  return true;
}

bool markov_after(const LinearSystem *chain, Budget *budget, uint32_t start, uint64_t steps,
                  Number *probabilities) {
  size_t count = chain->pattern.count;
  Flow flow = {&chain->pattern,
               memory_new(chain->weights.count, sizeof(Number)),
               NUMBER_ONE,
               probabilities,
               memory_new(count, sizeof(Number)),
               .scale = NUMBER_ONE};
  scale_weights(&flow, chain);
  for (size_t state = 0; state < count; state++) {
    number_replace(&probabilities[state], number_of_small(state == start));
    flow.next[state] = NUMBER_ZERO;
  }
  ARRAY_PUSH(&flow.occupied, start);
  bool going = true;
  for (; going && steps && !is_at_rest(&flow); steps--) going = flow_on(&flow, budget);
  for (size_t i = 0; going && i < flow.occupied.count; i++) {
    Number *mass = &probabilities[flow.occupied.items[i]];
    number_replace(mass, number_divide(*mass, flow.scale));
    going = budget_spend(budget, 1 + number_size(flow.scale) / 8);
  }
  number_free_array(flow.weights, chain->weights.count);
  free(flow.next);
  number_release(flow.factor);
  number_release(flow.scale);
  ARRAY_FREE(&flow.occupied);
  ARRAY_FREE(&flow.reached);
  return going;
}

/* ---- In the long run ---- */

/* The equations x = x P, with constants of 0, for the states from `first` on. Each earlier one has x = 0. */
static LinearSystem balance_equations(const LinearSystem *chain, uint32_t first) {
  Digraph edges = {0}; /* from each edge to its target */
  Indices sources = {0};
  for (uint32_t state = 0; state < chain->pattern.count; state++)
    EACH_EDGE (edge, &chain->pattern, state) {
      digraph_add_edge(&edges, chain->pattern.targets.items[edge]);
      digraph_end_node(&edges);
      ARRAY_PUSH(&sources, state);
    }
  Digraph arrivals = digraph_reverse(&edges, chain->pattern.count);
  LinearSystem balance = {0};
  for (uint32_t state = 0; state < chain->pattern.count; state++) {
    EACH_EDGE (arrival, &arrivals, state) {
      uint32_t edge = arrivals.targets.items[arrival];
      if (state >= first) linear_add_term(&balance, sources.items[edge], chain->weights.items[edge]);
    }
    linear_end_row(&balance, NUMBER_ZERO);
  }
  digraph_free(&edges);
  digraph_free(&arrivals);
  ARRAY_FREE(&sources);
  return balance;
}

static Number sum_of_all(const Number *numbers, size_t count) {
  Number sum = NUMBER_ZERO;
  for (size_t i = 0; i < count; i++) number_replace(&sum, number_add(sum, numbers[i]));
  return sum;
}

/* Turns the probabilities of entering a class at each member into the expected visits to it or, if the class
   is closed, into its long-run share. The shares are as the visits between two returns to the first member.
 */
static bool spread_in_class(const LinearSystem *chain, Budget *budget, const Components *classes,
                            size_t class, bool is_closed, Number *masses) {
  const uint32_t *members = classes->members + classes->first[class];
  LinearSystem within = markov_restrict(chain, classes, class),
               balance = balance_equations(&within, is_closed);
  size_t count = within.pattern.count;
  Number entering = NUMBER_ZERO, *visits = memory_zeroed(count, sizeof *visits), scale = NUMBER_NONE;
  for (size_t i = 0; i < count; i++) {
    number_replace(&entering, number_add(entering, masses[members[i]]));
    balance.constants.items[i] = is_closed ? number_of_small(!i) : number_retain(masses[members[i]]);
  }
  bool is_entered = number_sign(entering),
       going = !is_entered || linear_solve_scaled(&balance, budget, visits, &scale);
  if (going && is_entered && is_closed) {
    number_replace(&scale, sum_of_all(visits, count));
    number_replace(&scale, number_divide(scale, entering));
  }
  for (size_t i = 0; going && is_entered && i < count; i++) {
    number_replace(&masses[members[i]], number_divide(visits[i], scale));
    going = budget_spend(budget, 1 + number_size(scale) / 8);
  }
  number_free_array(visits, count);
  number_release(scale);
  number_release(entering);
  linear_free(&within);
  linear_free(&balance);
  return going;
}

/* The classes are taken in the order in which the chain passes through them. */
bool markov_long_run(const LinearSystem *chain, Budget *budget, uint32_t start, Number *shares) {
  const Digraph *graph = &chain->pattern;
  Components classes = components_find(graph);
  for (size_t state = 0; state < graph->count; state++)
    number_replace(&shares[state], number_of_small(state == start));
  bool going = true;
  for (size_t class = classes.count; going && class --;) {
    bool is_closed = markov_is_closed(graph, &classes, class);
    going = !components_is_cyclic(&classes, graph, class) ||
            spread_in_class(chain, budget, &classes, class, is_closed, shares);
    for (uint32_t i = classes.first[class]; going && !is_closed && i < classes.first[class + 1]; i++) {
      uint32_t state = classes.members[i];
      EACH_EDGE (edge, graph, state)
        if (classes.of[graph->targets.items[edge]] != class)
          number_add_product(&shares[graph->targets.items[edge]], shares[state], chain->weights.items[edge]);
      going = budget_spend(budget, digraph_degree(graph, state) * (1 + number_size(shares[state]) / 8));
      number_replace(&shares[state], NUMBER_ZERO);
    }
  }
  components_free(&classes);
  return going;
}
