/* The gains and biases of a chain with any number of recurrent classes. */
#include "runtime/linalg/markov.h"

/* One state of each recurrent class is chosen as its reference state, or "anchor". Play is sure to come to an
   anchor, so if it is cut off there, its totals are finite. */
typedef struct AnchoredChain {
  Budget *budget;
  uint32_t count;
  const LinearSystem *whole;
  LinearSystem cut;
  bool *is_anchor;
  Number *steps; /* expected, until the next anchor */
} AnchoredChain;

static void find_anchors(AnchoredChain *chain) {
  const Digraph *graph = &chain->whole->pattern;
  Components classes = components_find(graph);
  for (size_t class = 0; class < classes.count; class ++)
    if (components_is_cyclic(&classes, graph, class) && markov_is_closed(graph, &classes, class))
      chain->is_anchor[classes.members[classes.first[class + 1] - 1]] = true;
  components_free(&classes);
}

static bool cut_at_anchors(AnchoredChain *chain) {
  const LinearSystem *whole = chain->whole;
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
  const LinearSystem *whole = chain->whole;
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

bool markov_gains(const LinearSystem *whole, Budget *budget, Number *gains, Number *biases) {
  uint32_t count = (uint32_t)whole->pattern.count;
  AnchoredChain chain = {budget, count, whole, .is_anchor = memory_zeroed(count, sizeof(bool)),
                         .steps = memory_zeroed(count, sizeof(Number))};
  Number *offsets = memory_zeroed(count, sizeof *offsets);
  const Number *costs = whole->constants.items;
  find_anchors(&chain);
  bool going = cut_at_anchors(&chain) && find_means(&chain, costs, gains) &&
               subtract_each(&chain, biases, costs, gains) && sum_to_anchor(&chain, biases) &&
               find_means(&chain, biases, offsets) && subtract_each(&chain, biases, biases, offsets);
  linear_free(&chain.cut);
  free(chain.is_anchor);
  number_free_array(chain.steps, count);
  number_free_array(offsets, count);
  return going;
}
