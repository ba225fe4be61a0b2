/* Howard's policy iteration for sums, in exact arithmetic: find the values of a policy by solving its
   equations, switch to the moves that do better by those values, and repeat. Against an adversary a policy's
   values come from an inner iteration of the same kind over the adversary's picks (Hoffman and Karp).

   Without a discount it starts from a policy that surely ends. A move is switched only for a strict gain, so
   any cycle that the new policy can be kept on gains on average; free cycles are never entered. The adversary
   would rather leave such a cycle, and if it cannot, the total is unbounded. */
#include "runtime/solve/mdp/process.h"

/* ---- Unbounded totals ---- */

/* The cheapest state of the last cyclic component that the stray state leads to. */
static uint32_t find_culprit(const LinearSystem *chain, const Components *components, uint32_t stray) {
  const Digraph *graph = &chain->pattern;
  uint32_t *before = digraph_parents(graph, stray), culprit = NO_NODE;
  for (size_t i = 0; i < graph->count; i++) {
    uint32_t state = components->members[i];
    if (culprit != NO_NODE && components->of[state] != components->of[culprit]) break;
    if (before[state] == NO_NODE || !components_is_cyclic(components, graph, components->of[state])) continue;
    if (culprit == NO_NODE || number_less(chain->constants.items[state], chain->constants.items[culprit]))
      culprit = state;
  }
  free(before);
  INVARIANT(culprit != NO_NODE);
  return culprit;
}

/* Fails with a cycle of the present choices that play never leaves, and the move on it that gains most. */
static bool fail_with_cycle(Process *process, uint32_t stray) {
  LinearSystem chain = process_chain(process);
  Components components = components_find(&chain.pattern);
  uint32_t culprit = find_culprit(&chain, &components, stray);
  process->cycle = digraph_path(&chain.pattern, culprit, culprit);
  components_free(&components);
  linear_free(&chain);
  return process_fail(process, FAULT_UNBOUNDED, process->choices[culprit]);
}

/* ---- Evaluation and improvement ---- */

/* Changes the adversary's picks, if need be, so that the chain ends and its equations have a solution. */
static bool make_picks_end(Process *process) {
  uint32_t stray;
  if (!ending_check(process, ADVERSARY_AS_PICKED, &stray)) return false;
  if (stray < process->count && !ending_check(process, ADVERSARY_HELPS, &stray)) return false;
  if (stray == process->count) return true;
  if (process_branches(process) && (process->has_chance || process->has_adversary))
    return process_fail(process, FAULT_BRANCHING, process->branching_move);
  return fail_with_cycle(process, stray);
}

/* Where parts can multiply, the equations mean something only if the expected number of steps is finite. */
static bool parts_die_out(Process *process, const LinearSystem *chain) {
  LinearSystem counting = *chain;
  counting.constants.items = memory_new(process->count, sizeof(Number));
  for (uint32_t state = 0; state < process->count; state++) counting.constants.items[state] = NUMBER_ONE;
  Number *steps = memory_zeroed(process->count, sizeof *steps);
  bool finite = linear_solve(&counting, process->budget, steps);
  for (uint32_t state = 0; finite && state < process->count; state++) finite = number_sign(steps[state]) > 0;
  number_free_array(steps, process->count);
  free(counting.constants.items);
  return finite || process_fail(process, FAULT_BRANCHING, process->branching_move);
}

static bool solve_chain(Process *process) {
  for (uint32_t state = 0; state < process->count; state++)
    number_replace(&process->values[state], NUMBER_NONE);
  number_replace(&process->denominator, NUMBER_NONE);
  LinearSystem chain = process_chain(process);
  bool solved = (!process_branches(process) || parts_die_out(process, &chain)) &&
                linear_solve_scaled(&chain, process->budget, process->values, &process->denominator);
  linear_free(&chain);
  return solved;
}

/* How the move compares with the evaluator's best. It also improves the adversary's picks within the move. */
static int compare_move(Process *process, ScaledEvaluator *evaluator, uint32_t move) {
  const Trees *trees = &process->trees;
  scaled_move(evaluator, trees_root(trees, move), trees->parts.items,
              process->picks + trees->moves.items[move].outcome);
  return scaled_compare(evaluator);
}

/* Whether the adversary has found a better reply to the state's choice. */
static bool improve_reply_in(Process *process, ScaledEvaluator *evaluator, uint32_t state) {
  return compare_move(process, evaluator, process->choices[state]) > 0;
}

static bool improve_in(Process *process, ScaledEvaluator *evaluator, uint32_t state) {
  uint32_t before = process->choices[state];
  EACH_MOVE (move, process, state) {
    int order = process->allowed[move] ? compare_move(process, evaluator, move) : 1;
    process->tight[move] = !order;
    if (order >= 0) continue;
    scaled_keep(evaluator);
    process->choices[state] = move;
  }
  return process->choices[state] != before;
}

static bool sweep(Process *process, ScaledValues scaled,
                  bool (*change)(Process *, ScaledEvaluator *, uint32_t state), bool *changed) {
  ScaledEvaluator evaluator;
  scaled_start(&evaluator);
  scaled_use_values(&evaluator, scaled.values, scaled.denominator, process->objective.discount);
  *changed = false;
  bool going = true;
  for (uint32_t state = 0; going && state < process->count; state++) {
    if (process->choices[state] == NO_MOVE) continue;
    scaled_set_best(&evaluator, scaled.to_beat[state]);
    *changed |= change(process, &evaluator, state);
    going = budget_spend(process->budget,
                         scaled_work(&evaluator, process->trees.outcomes.count / process->count));
  }
  scaled_free(&evaluator);
  return going;
}

static ScaledValues own_values(const Process *process) {
  return (ScaledValues){process->values, process->values, process->denominator};
}

bool iteration_evaluate(Process *process) {
  if (!process_is_discounted(process) && !make_picks_end(process)) return false;
  bool changed = false;
  do {
    if (!solve_chain(process)) return false;
    if (process->has_adversary && !sweep(process, own_values(process), improve_reply_in, &changed))
      return false;
  } while (changed);
  return true;
}

bool iteration_improve_by(Process *process, ScaledValues scaled, bool *changed) {
  return sweep(process, scaled, improve_in, changed);
}

bool iteration_improve(Process *process, bool *changed) {
  return iteration_improve_by(process, own_values(process), changed);
}

bool iteration_run(Process *process) {
  for (bool changed = true; changed;)
    if (!iteration_evaluate(process) || !iteration_improve(process, &changed)) return false;
  return true;
}

/* ---- The whole method. It ends with values that no move improves on, so no policy that ends can do better.
   It remains to find one that ends and does as well, among the moves that keep the value. ---- */

static bool all_steps_cost(const Process *process) {
  const Trees *trees = &process->trees;
  for (size_t at = 0; at < trees->outcomes.count; at++) {
    const Outcome *leaf = &trees->outcomes.items[at];
    if (leaf->kind == OUTCOME_CERTAIN && process->allowed[process->move_of[at]] &&
        number_sign(leaf->amount) < (leaf->part_count ? 1 : 0))
      return false;
  }
  return true;
}

static bool has_ties(const Process *process) {
  for (uint32_t move = 0; move < process->move_count; move++)
    if (process->tight[move] && process->choices[process->state_of[move]] != move) return true;
  return false;
}

/* A policy whose parts multiply exactly as fast as they end still ends surely, but has no equations. It could
   be the better one only if it tied with the one found, and took free steps. */
static bool settle_branching(Process *process) {
  return (!process->has_adversary && !has_ties(process)) || all_steps_cost(process) ||
         process_fail(process, FAULT_BRANCHING, process->branching_move);
}

bool policy_iteration_solve(Process *process) {
  bool discounted = process_is_discounted(process);
  if (!(discounted ? ending_avoid_dead_ends : ending_make_sure)(process)) return false;
  if (!guess_policy(process) || !iteration_run(process)) return false;
  if (process_branches(process) && (discounted || process->has_chance)) return settle_branching(process);
  if (discounted) process_choose_first(process, process->tight);
  uint32_t stray;
  if (!ending_choose_among(process, process->tight, &stray)) return false;
  return discounted || stray == process->count ||
         process_fail(process, FAULT_COUNTING, process->choices[stray]);
}
