/* Policy iteration and value iteration as they are done by hand, round by round, for --explain: on all states
   at once, exactly, and from the first move in each state. The answer itself does not come from here. */
#include "runtime/solve/mdp/results.h"

/* Gathers every reachable state that has moves, as if they all were one component. */
static bool gather(MdpSolver *mdp, SolveContext *context, size_t most_states, Result *result, Trees *trees) {
  Rounds *rounds = &result->rounds;
  NumberedMoves lookup = {0};
  bool going = true;
  for (StateId id = 0; id < mdp->table.count && !result->too_many_states; id++) {
    going = results_expand(mdp, context, id, &lookup);
    if (!going) break;
    if (!lookup.choices.count) {
      results_store_ending(mdp, id,
                           lookup.expansion.terminal ? lookup.expansion.terminal_amount : NUMBER_NONE);
      continue;
    }
    mdp->marks.items[id] = MARK_PLACED + (uint32_t)rounds->count++;
    state_list_add(&result->states, table_key(&mdp->table, id), mdp->table.words);
    trees_add_state(trees, &lookup.choices, mdp->objective.total);
    result->too_many_states = rounds->count > most_states;
  }
  results_free_lookup(&lookup);
  return going;
}

static void add_round(RoundList *list, const Process *process, size_t count) {
  Round round = {memory_new(count, sizeof(uint32_t)), memory_zeroed(count, sizeof(Number)),
                 memory_zeroed(count, sizeof(Number))};
  for (uint32_t state = 0; state < count; state++) {
    round.choices[state] = NO_MOVE;
    if (process->choices[state] == NO_MOVE) continue;
    round.choices[state] = process_ordinal(process, process->choices[state]);
    round.values[state] = number_divide(process->values[state], process->denominator);
    round.biases[state] = number_retain(process->biases[state]);
  }
  ARRAY_PUSH(list, round);
}

/* The first move in each state, unless such a policy might not end. */
static bool choose_start(Process *process, Rounds *rounds) {
  rounds->from_first_moves = true;
  if (process_is_discounted(process) || process->objective.total == TOTAL_AVERAGE)
    return ending_avoid_dead_ends(process);
  uint32_t stray;
  if (!ending_make_sure(process)) return false;
  process_choose_first(process, process->allowed);
  if (!ending_check(process, ADVERSARY_RESISTS, &stray)) return false;
  rounds->from_first_moves = stray == process->count;
  return rounds->from_first_moves || ending_choose_among(process, process->allowed, &stray);
}

static bool iterate_policies(Process *process, size_t most_rounds, Rounds *rounds) {
  bool average = process->objective.total == TOTAL_AVERAGE, changed = true;
  if (process_branches(process) || (average ? process->has_adversary : process->objective.total != TOTAL_SUM))
    return true;
  while (changed && rounds->policies.count < most_rounds) {
    if (!(average ? average_evaluate : iteration_evaluate)(process)) return false;
    add_round(&rounds->policies, process, rounds->count);
    if (!(average ? average_improve : iteration_improve)(process, &changed)) return false;
  }
  rounds->policy_settled = !changed;
  return true;
}

/* Gives whether any value changed. */
static bool lengthen_horizon(Process *process, const Objective *objective) {
  Number *before = process->values;
  Valuation valuation = {objective, before, NULL};
  process->values = memory_new(process->count, sizeof(Number));
  bool changed = false;
  for (uint32_t state = 0; state < process->count; state++) {
    Choices choices = trees_choices(&process->trees, state);
    uint32_t choice = NO_MOVE;
    process->values[state] = worth_of_best(&valuation, &choices, &choice).gain;
    process->choices[state] = choice == NO_MOVE ? choice : process->trees.first_move.items[state] + choice;
    changed |= !number_equal(process->values[state], before[state]);
  }
  number_free_array(before, process->count);
  return changed;
}

static bool iterate_values(Process *process, size_t most_rounds, Rounds *rounds) {
  Objective objective = process->objective;
  if (objective.total == TOTAL_AVERAGE) objective.total = TOTAL_SUM;
  number_replace(&process->denominator, NUMBER_ONE);
  for (uint32_t state = 0; state < process->count; state++) {
    bool from_zero = objective.total == TOTAL_SUM && process->choices[state] != NO_MOVE;
    number_replace(&process->values[state], from_zero ? NUMBER_ZERO : NUMBER_NONE);
    number_replace(&process->biases[state], NUMBER_NONE);
  }
  while (!rounds->values_settled && rounds->horizons.count < most_rounds) {
    rounds->values_settled = !lengthen_horizon(process, &objective);
    add_round(&rounds->horizons, process, rounds->count);
    if (!budget_spend(process->budget, process->trees.outcomes.count * rounds->horizons.count)) return false;
  }
  return true;
}

/* Among the first `count` states, which are the model's own. */
static bool has_cycle(const Process *process, size_t count) {
  Digraph backwards = {0};
  for (size_t state = 0; state < count; state++) {
    EACH_EDGE (use, &process->uses, state)
      digraph_add_edge(&backwards, process->state_of[process->move_of[process->uses.targets.items[use]]]);
    digraph_end_node(&backwards);
  }
  Components components = components_find(&backwards);
  bool cyclic = false;
  for (size_t i = 0; i < components.count; i++) cyclic |= components_is_cyclic(&components, &backwards, i);
  components_free(&components);
  digraph_free(&backwards);
  return cyclic;
}

bool rounds_record(SolveContext *context, const Word *start, Request request, Result *result) {
  Rounds *rounds = &result->rounds;
  MdpSolver *mdp = mdp_new(context->space);
  StateId first = results_id(mdp, start);
  Trees trees = {0};
  bool going = gather(mdp, context, request.most_states, result, &trees);
  if (going && rounds->count && !result->too_many_states) {
    Process process = component_cut_out(mdp, context->budget, first, trees_split_off(&trees, 0));
    if (has_cycle(&process, rounds->count) && choose_start(&process, rounds) &&
        iterate_policies(&process, request.most_rows, rounds))
      iterate_values(&process, request.most_rows, rounds);
    process_free(&process);
    going = solve_spend(context, 1);
  }
  trees_free(&trees);
  mdp_free(mdp);
  return going;
}
