/* The greatest amount, the least or the product, against an adversary, by value iteration.

   All states start as infeasible, so after k rounds the values are those of play that must end within k
   steps. No best play is longer than two passes through the states: one to the step that settles the total,
   and one to the end. A value that still falls after that falls for ever. */
#include "runtime/solve/mdp/process.h"

/* Marks the tight moves too, which is right if nothing falls in this round. */
static bool lower_value(Process *process, uint32_t state) {
  Valuation valuation = {&process->objective, process->values, NULL, NULL};
  bool fell = false;
  EACH_MOVE (move, process, state) {
    if (!process->allowed[move]) continue;
    Worth worth = worth_of_tree(&valuation, trees_root(&process->trees, move), process->trees.parts.items);
    int order = worth_compare(worth, (Worth){process->values[state], NUMBER_NONE});
    process->tight[move] = !order;
    if (order < 0) {
      number_replace(&process->values[state], number_retain(worth.gain));
      process->choices[state] = move;
      fell = true;
    }
    worth_release(worth);
  }
  return fell;
}

bool value_iteration_solve(Process *process) {
  if (!ending_make_sure(process)) return false;
  for (size_t round = 0, fallen = 0; fallen < process->count; round++) {
    if (round > 2 * (size_t)process->count + 1)
      return process_fail(process, FAULT_UNBOUNDED, process->choices[fallen]);
    fallen = process->count;
    for (uint32_t state = process->count; state--;) {
      if (lower_value(process, state)) fallen = state;
      size_t size = number_is_big(process->values[state]) ? number_size(process->values[state]) / 64 : 1;
      if (!budget_spend(process->budget, size * (1 + process->trees.outcomes.count / process->count)))
        return false;
    }
  }
  uint32_t stray;
  if (!ending_choose_among(process, process->tight, &stray)) return false;
  process->needs_memory = stray < process->count;
  return true;
}
