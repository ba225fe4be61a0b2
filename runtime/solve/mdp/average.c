/* The least long-run average, by Howard's policy iteration for chains with several recurrent classes.

   A policy gives each state a gain g and a bias h, with g = P g and g + h = c + P h, where h averages 0 in
   the long run. A move is better if it leads to a lower gain, or to the same gain at a lower bias.

   Against an adversary that iteration can go round in circles. But a pair of policies that is optimal for all
   discounts near 1 is optimal on average too; so the discount is raised until its pair passes the
   same test. */
#include "runtime/solve/mdp/process.h"

/* One state of each recurrent class is chosen as its reference state, or "anchor". Play is sure to come to an
   anchor, so if it is cut off there, its totals are finite. */
typedef struct AnchoredChain {
  Budget *budget;
  uint32_t count;
  LinearSystem whole, cut;
  bool *is_anchor;
  Number *steps; /* expected, until the next anchor */
} AnchoredChain;

/* The first state of a recurrent component; NO_NODE for any other. */
static uint32_t anchor_of(const Digraph *graph, const Components *components, size_t component) {
  uint32_t anchor = NO_NODE;
  for (uint32_t i = components->first[component]; i < components->first[component + 1]; i++) {
    uint32_t state = components->members[i];
    EACH_EDGE (edge, graph, state)
      if (components->of[graph->targets.items[edge]] != component) return NO_NODE;
    if (state < anchor && digraph_degree(graph, state)) anchor = state;
  }
  return anchor;
}

static void find_anchors(AnchoredChain *chain) {
  Components components = components_find(&chain->whole.pattern);
  for (size_t component = 0; component < components.count; component++) {
    uint32_t anchor = anchor_of(&chain->whole.pattern, &components, component);
    if (anchor != NO_NODE) chain->is_anchor[anchor] = true;
  }
  components_free(&components);
}

static bool cut_at_anchors(AnchoredChain *chain) {
  const LinearSystem *whole = &chain->whole;
  for (uint32_t state = 0; state < chain->count; state++) {
    EACH_EDGE (term, &whole->pattern, state)
      if (!chain->is_anchor[whole->pattern.targets.items[term]])
        linear_add_term(&chain->cut, whole->pattern.targets.items[term], whole->weights.items[term]);
    linear_end_row(&chain->cut, NUMBER_ONE);
  }
  return linear_solve(&chain->cut, chain->budget, chain->steps);
}

/* Replaces each state's amount by the expected total of amounts until the next anchor. */
static bool sum_to_anchor(AnchoredChain *chain, Number *amounts) {
  for (uint32_t state = 0; state < chain->count; state++) {
    number_replace(&chain->cut.constants.items[state], amounts[state]);
    amounts[state] = NUMBER_NONE;
  }
  return linear_solve(&chain->cut, chain->budget, amounts);
}

/* Sets each state's mean to that of the anchor it comes to. `at_anchors` has them. */
static bool spread_from_anchors(AnchoredChain *chain, const Number *at_anchors, Number *means) {
  const LinearSystem *whole = &chain->whole;
  for (uint32_t state = 0; state < chain->count; state++) {
    number_replace(&means[state], NUMBER_ZERO);
    EACH_EDGE (term, &whole->pattern, state)
      if (chain->is_anchor[whole->pattern.targets.items[term]])
        number_add_product(&means[state], whole->weights.items[term],
                           at_anchors[whole->pattern.targets.items[term]]);
  }
  return sum_to_anchor(chain, means);
}

/* The long-run mean of the amounts from each state. In a class it is a round trip's total over its length. */
static bool find_means(AnchoredChain *chain, const Number *amounts, Number *means) {
  Number *totals = memory_new(chain->count, sizeof *totals), common = NUMBER_ZERO;
  for (uint32_t state = 0; state < chain->count; state++) totals[state] = number_retain(amounts[state]);
  bool going = sum_to_anchor(chain, totals), alike = true;
  for (uint32_t state = 0, anchors = 0; going && state < chain->count; state++) {
    if (!chain->is_anchor[state]) continue;
    number_replace(&totals[state], number_divide(totals[state], chain->steps[state]));
    alike &= !anchors++ || number_equal(common, totals[state]);
    common = totals[state];
  }
  for (uint32_t state = 0; state < chain->count; state++)
    number_replace(&means[state], number_retain(common));
  going = going && (alike || spread_from_anchors(chain, totals, means));
  number_free_array(totals, chain->count);
  return going;
}

static bool subtract_each(AnchoredChain *chain, Number *differences, const Number *from,
                          const Number *these) {
  for (uint32_t state = 0; state < chain->count; state++) {
    number_replace(&differences[state], number_subtract(from[state], these[state]));
    if (!budget_spend(chain->budget, number_size(differences[state]) / 8)) return false;
  }
  return true;
}

bool average_evaluate(Process *process) {
  AnchoredChain chain = {process->budget, process->count, process_chain(process),
                         .is_anchor = memory_zeroed(process->count, sizeof(bool)),
                         .steps = memory_zeroed(process->count, sizeof(Number))};
  Number *gains = process->values, *biases = process->biases;
  Number *offsets = memory_zeroed(process->count, sizeof *offsets);
  const Number *costs = chain.whole.constants.items;
  number_replace(&process->denominator, NUMBER_ONE);
  find_anchors(&chain);
  bool going = cut_at_anchors(&chain) && find_means(&chain, costs, gains) &&
               subtract_each(&chain, biases, costs, gains) && sum_to_anchor(&chain, biases) &&
               find_means(&chain, biases, offsets) && subtract_each(&chain, biases, biases, offsets);
  linear_free(&chain.whole);
  linear_free(&chain.cut);
  free(chain.is_anchor);
  number_free_array(chain.steps, process->count);
  number_free_array(offsets, process->count);
  return going;
}

/* True if the state's gain and bias are not those of its best move. */
static bool improve_in(Process *process, const Valuation *valuation, uint32_t state) {
  Worth present = {process->values[state], process->biases[state]};
  Worth best = {number_retain(present.gain), number_retain(present.bias)};
  uint32_t before = process->choices[state];
  EACH_MOVE (move, process, state) {
    if (!process->allowed[move]) continue;
    Worth worth = worth_of_tree(valuation, trees_root(&process->trees, move), process->trees.parts.items);
    process->tight[move] = !worth_compare(worth, present);
    bool better = worth_compare(worth, best) < 0;
    worth_release(better ? best : worth);
    if (!better) continue;
    best = worth;
    process->choices[state] = move;
  }
  worth_release(best);
  return process->choices[state] != before || !process->tight[before];
}

static bool gains_are_alike(const Process *process) {
  for (uint32_t state = 1; state < process->count; state++)
    if (!number_equal(process->values[state], process->values[0])) return false;
  return true;
}

/* Where all gains are equal, a move is better if c + P h < g + h, which is a comparison of sums. */
static bool improve_biases(Process *process, bool *changed) {
  size_t count = process->count;
  Number *terms = memory_new(2 * count, sizeof *terms);
  for (size_t state = 0; state < count; state++) {
    terms[state] = number_retain(process->biases[state]);
    terms[count + state] = number_add(process->values[state], process->biases[state]);
  }
  Number denominator = integers_clear_denominators(terms, 2 * count);
  bool going = iteration_improve_by(process, (ScaledValues){terms, terms + count, denominator}, changed);
  number_free_array(terms, 2 * count);
  number_release(denominator);
  return going;
}

bool average_improve(Process *process, bool *changed) {
  if (!process->has_adversary && gains_are_alike(process)) return improve_biases(process, changed);
  Valuation valuation = {&process->objective, process->values, process->biases};
  *changed = false;
  for (uint32_t state = 0; state < process->count; state++) {
    if (process->choices[state] == NO_MOVE) continue;
    *changed |= improve_in(process, &valuation, state);
    size_t outcomes = process->trees.outcomes.count / process->count;
    if (!budget_spend(process->budget, outcomes * (1 + number_size(process->biases[state]) / 8)))
      return false;
  }
  return true;
}

/* Runs a method with the discount 1 - shortfall. */
static bool run_discounted(Process *process, Number shortfall, bool (*method)(Process *)) {
  process->objective.discount = number_subtract(NUMBER_ONE, shortfall);
  bool done = method(process);
  number_replace(&process->objective.discount, NUMBER_ONE);
  return done;
}

bool average_solve(Process *process) {
  Number shortfall = number_of_ratio(1, 1 << 20);
  bool going = ending_avoid_dead_ends(process) && run_discounted(process, shortfall, guess_policy),
       changed = true;
  while (going && changed) {
    going = average_evaluate(process) && average_improve(process, &changed);
    if (!going || !changed || !process->has_adversary) continue;
    going = run_discounted(process, shortfall, iteration_run);
    number_replace(&shortfall, number_multiply(shortfall, shortfall));
  }
  number_release(shortfall);
  if (going) process_choose_first(process, process->tight);
  return going;
}
