/* Howard's policy iteration for sums, in exact arithmetic: find the values of a policy by solving its
   equations, switch to the moves that do better by those values, and repeat. Against an adversary a policy's
   values come from an inner iteration of the same kind over the adversary's picks (Hoffman and Karp).

   Without a discount it starts from a policy that surely ends. A move is switched only for a strict gain, so
   any cycle that the new policy can be kept on gains on average; free cycles are never entered. The adversary
   would rather leave such a cycle, and if it cannot, the total is unbounded. */
#include "runtime/solve/nature/ending.h"
#include "runtime/solve/nature/methods.h"
#include "runtime/solve/nature/tally.h"

static bool make_picks_end(Process *process) {
  uint32_t stray;
  if (!ending_check(process, ADVERSARY_AS_PICKED, &stray)) return false;
  if (stray < process->count && !ending_check(process, ADVERSARY_HELPS, &stray)) return false;
  if (stray == process->count) return true;
  if (process_branches(process) && (process->has_chance || process->has_adversary))
    return process_fail(process, TROUBLE_BRANCHING, process->branching_move);
  return cycle_fail(process, TROUBLE_UNBOUNDED, stray);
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
  return finite || process_fail(process, TROUBLE_BRANCHING, process->branching_move);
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

/* How the move compares with the tallier's best. It also improves the adversary's picks within the move. */
static int compare_move(Process *process, Tallier *tallier, uint32_t move) {
  const Trees *trees = &process->trees;
  tally_move(tallier, trees_root(trees, move), trees->parts.items,
             process->picks + trees->moves.items[move].outcome);
  return tally_compare(tallier);
}

static bool answer_in(Process *process, Tallier *tallier, uint32_t state) {
  return compare_move(process, tallier, process->choices[state]) > 0;
}

static bool improve_in(Process *process, Tallier *tallier, uint32_t state) {
  uint32_t before = process->choices[state];
  EACH_MOVE (move, process, state) {
    int order = process->allowed[move] ? compare_move(process, tallier, move) : 1;
    process->tight[move] = !order;
    if (order >= 0) continue;
    tally_keep(tallier);
    process->choices[state] = move;
  }
  return process->choices[state] != before;
}

static bool sweep(Process *process, const Yardstick *yardstick,
                  bool (*change)(Process *, Tallier *, uint32_t state), bool *changed) {
  Tallier tallier;
  tally_start(&tallier);
  tally_use_values(&tallier, yardstick->values, yardstick->denominator, process->objective.discount);
  *changed = false;
  bool going = true;
  for (uint32_t state = 0; going && state < process->count; state++) {
    if (process->choices[state] == NO_MOVE) continue;
    tally_set_best(&tallier, yardstick->to_beat[state]);
    *changed |= change(process, &tallier, state);
    going =
        budget_spend(process->budget, tally_work(&tallier, process->trees.outcomes.count / process->count));
  }
  tally_free(&tallier);
  return going;
}

static Yardstick own_values(const Process *process) {
  return (Yardstick){process->values, process->values, process->denominator};
}

bool iteration_evaluate(Process *process) {
  if (!process_is_discounted(process) && !make_picks_end(process)) return false;
  bool changed = false;
  do {
    if (!solve_chain(process)) return false;
    Yardstick yardstick = own_values(process);
    if (process->has_adversary && !sweep(process, &yardstick, answer_in, &changed)) return false;
  } while (changed);
  return true;
}

bool iteration_improve_by(Process *process, Yardstick yardstick, bool *changed) {
  return sweep(process, &yardstick, improve_in, changed);
}

bool iteration_improve(Process *process, bool *changed) {
  return iteration_improve_by(process, own_values(process), changed);
}

bool iteration_run(Process *process) {
  for (bool changed = true; changed;)
    if (!iteration_evaluate(process) || !iteration_improve(process, &changed)) return false;
  return true;
}
