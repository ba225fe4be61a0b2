/* The least expected sum, discounted or not.

   Policy iteration ends with values that no move improves on, so no policy that ends can do better. It
   remains to find one that ends and does as well, among the moves that keep the value. */
#include "runtime/solve/nature/ending.h"
#include "runtime/solve/nature/methods.h"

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
         process_fail(process, TROUBLE_BRANCHING, process->branching_move);
}

bool total_solve(Process *process) {
  bool discounted = process_is_discounted(process);
  if (!(discounted ? ending_avoid_dead_ends : ending_make_sure)(process)) return false;
  if (!guess_policy(process) || !iteration_run(process)) return false;
  if (process_branches(process) && (discounted || process->has_chance)) return settle_branching(process);
  if (discounted) process_choose_first(process, process->tight);
  uint32_t stray;
  if (!ending_choose_among(process, process->tight, &stray)) return false;
  return discounted || stray == process->count ||
         process_fail(process, TROUBLE_COUNTING, process->choices[stray]);
}
