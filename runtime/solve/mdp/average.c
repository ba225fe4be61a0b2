/* The least long-run average, by Howard's policy iteration for chains with several recurrent classes.

   A policy gives each state a gain g and a bias h, with g = P g and g + h = c + P h, where h averages 0 in
   the long run. A move is better if it leads to a lower gain, or to the same gain at a lower bias.

   Against an adversary that iteration can go round in circles. But a pair of policies that is optimal for all
   discounts near 1 is optimal on average too; so the discount is raised until its pair passes the
   same test. */
#include "runtime/solve/mdp/process.h"

#include "runtime/linalg/markov.h"

bool average_evaluate(Process *process) {
  LinearSystem chain = process_chain(process);
  number_replace(&process->denominator, NUMBER_ONE);
  bool going = markov_gains(&chain, process->budget, process->values, process->biases);
  linear_free(&chain);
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
  Valuation valuation = {&process->objective, process->values, process->biases, NULL};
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
