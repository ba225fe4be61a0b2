/* Policy iteration, value iteration and Bellman-Ford as they are done by hand, round by round, for --explain:
   on all states at once, and exactly. The answer itself does not come from here. */
#include "runtime/solve/mdp/results.h"

enum { SAMPLED_STATES = 4, TESTED_HORIZONS = 3 };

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

static Round *add_round(RoundList *list, const Process *process, size_t count) {
  Round round = {memory_new(count, sizeof(uint32_t)), memory_zeroed(count, sizeof(Number)),
                 memory_zeroed(count, sizeof(Number)), .tests = memory_zeroed(count, sizeof(MoveTests))};
  for (uint32_t state = 0; state < count; state++) {
    round.choices[state] = NO_MOVE;
    if (process->choices[state] == NO_MOVE) continue;
    round.choices[state] = process_ordinal(process, process->choices[state]);
    round.values[state] = number_divide(process->values[state], process->denominator);
    round.biases[state] = number_retain(process->biases[state]);
  }
  ARRAY_PUSH(list, round);
  return &ARRAY_LAST(list);
}

/* Tests all the state's moves, or only the one that the process now chooses. */
static bool test_moves(const Process *process, const Valuation *valuation, uint32_t state, bool all,
                       MoveTests *tests) {
  size_t count = trees_choices(&process->trees, state).count, size = 0;
  *tests =
      (MoveTests){count, memory_zeroed(count, sizeof(Number)), .gains = memory_zeroed(count, sizeof(Number))};
  const Trees *trees = &process->trees;
  Worth best = worth_of_tree(valuation, trees_root(trees, process->choices[state]), trees->parts.items);
  EACH_MOVE (move, process, state) {
    if (!all && move != process->choices[state]) continue;
    uint32_t ordinal = process_ordinal(process, move);
    Worth worth = process->allowed[move]
                      ? worth_of_tree(valuation, trees_root(trees, move), trees->parts.items)
                      : (Worth){0};
    if (!worth_compare(worth, best)) ARRAY_PUSH(&tests->best, ordinal);
    tests->gains[ordinal] = number_is_none(worth.gain) ? NUMBER_INFINITY : worth.gain;
    tests->totals[ordinal] = number_is_none(worth.bias) ? number_retain(tests->gains[ordinal])
                                                        : number_add(worth.gain, worth.bias);
    number_release(worth.bias);
    size += trees_root(trees, move)->size * (1 + number_size(tests->totals[ordinal]) / 64);
  }
  worth_release(best);
  return budget_spend(process->budget, size);
}

/* ---- Policy iteration ---- */

/* Sets `unfit` to a state in which the move that is asked for is not allowed, if there is one. */
static void choose_as_asked(Process *process, const uint32_t *policy, size_t count, uint32_t *unfit) {
  process_choose_first(process, process->allowed);
  for (uint32_t state = 0; policy && state < count; state++) {
    if (policy[state] == NO_MOVE || process->choices[state] == NO_MOVE) continue;
    uint32_t move = process->trees.first_move.items[state] + policy[state];
    if (process->allowed[move])
      process->choices[state] = move;
    else
      *unfit = state;
  }
}

/* The policy that is asked for, or the first move in each state; unless that might not end. */
static bool choose_start(Process *process, const uint32_t *policy, Rounds *rounds) {
  bool must_end = !process_is_discounted(process) && process->objective.total != TOTAL_AVERAGE;
  uint32_t unfit = process->count;
  if (!(must_end ? ending_make_sure : ending_avoid_dead_ends)(process)) return false;
  choose_as_asked(process, policy, rounds->count, &unfit);
  if (must_end && unfit == process->count && !ending_check(process, ADVERSARY_RESISTS, &unfit)) return false;
  rounds->start_is_unfit = unfit < process->count;
  rounds->unfit_state = unfit;
  return !must_end || !rounds->start_is_unfit || ending_choose_among(process, process->allowed, &unfit);
}

/* States of one value mostly have one equation, as all those do that order up to one level. */
static bool is_like_one_of(const Round *round, const Indices *states, uint32_t state) {
  ARRAY_EACH (other, states)
    if (number_equal(round->values[*other], round->values[state]) &&
        number_equal(round->biases[*other], round->biases[state]))
      return true;
  return false;
}

/* After the improvement. Of too many moves it tests the new ones in a few unlike states, spread over those
   that have changed or, if none has, over all. */
static bool test_policy(const Process *process, size_t count, size_t most_tests, bool changed, Round *round) {
  /* Only an average has states beyond the model's own, and then there is no denominator. */
  Valuation valuation = {&process->objective, process->count > count ? process->values : round->values,
                         process->biases, NULL};
  bool all = process->move_count <= most_tests, going = true;
  Indices states = {0};
  round->is_tested = all;
  for (uint32_t state = 0; state < count; state++)
    if (round->choices[state] != NO_MOVE &&
        (all || !changed || round->choices[state] != process_ordinal(process, process->choices[state])) &&
        (all || !is_like_one_of(round, &states, state)))
      ARRAY_PUSH(&states, state);
  size_t stride = all ? 1 : (states.count + SAMPLED_STATES - 1) / SAMPLED_STATES;
  for (size_t i = 0; going && i < states.count; i += stride)
    going = test_moves(process, &valuation, states.items[i], all, &round->tests[states.items[i]]);
  ARRAY_FREE(&states);
  return going;
}

static bool iterate_policies(Process *process, Request request, Rounds *rounds) {
  bool average = process->objective.total == TOTAL_AVERAGE, changed = true;
  if (process_branches(process) || (average ? process->has_adversary : process->objective.total != TOTAL_SUM))
    return true;
  while (changed && rounds->policies.count < request.most_rows) {
    if (!(average ? average_evaluate : iteration_evaluate)(process)) return false;
    Round *round = add_round(&rounds->policies, process, rounds->count);
    round->equations = process_chain(process);
    if (!(average ? average_improve : iteration_improve)(process, &changed) ||
        !test_policy(process, rounds->count, request.most_tests, changed, round))
      return false;
  }
  rounds->policy_settled = !changed;
  return true;
}

/* ---- Value iteration ---- */

/* Gives whether any value changed. */
static bool lengthen_horizon(Process *process, const Valuation *before) {
  bool changed = false;
  for (uint32_t state = 0; state < process->count; state++) {
    Choices choices = trees_choices(&process->trees, state);
    uint32_t choice = NO_MOVE;
    process->values[state] = worth_of_best(before, &choices, &choice).gain;
    process->choices[state] = choice == NO_MOVE ? choice : process->trees.first_move.items[state] + choice;
    changed |= !number_equal(process->values[state], before->values[state]);
  }
  return changed;
}

/* A sum starts from 0 in the states that have a choice, and everything else from infeasible. */
static bool iterate_values(Process *process, Request request, Rounds *rounds) {
  Objective objective = process->objective;
  if (objective.total == TOTAL_AVERAGE) objective.total = TOTAL_SUM;
  number_replace(&process->denominator, NUMBER_ONE);
  for (uint32_t state = 0; state < process->count; state++) {
    bool from_zero = objective.total == TOTAL_SUM && process->choices[state] != NO_MOVE;
    number_replace(&process->values[state], from_zero ? NUMBER_ZERO : NUMBER_NONE);
    number_replace(&process->biases[state], NUMBER_NONE);
  }
  bool going = true;
  while (going && !rounds->values_settled && rounds->horizons.count < request.most_horizons) {
    Number *before = process->values;
    Valuation valuation = {&objective, before, NULL, NULL};
    process->values = memory_new(process->count, sizeof(Number));
    rounds->values_settled = !lengthen_horizon(process, &valuation);
    Round *round = add_round(&rounds->horizons, process, rounds->count);
    round->is_tested = rounds->horizons.count <= TESTED_HORIZONS && process->move_count <= request.most_tests;
    for (uint32_t state = 0; going && round->is_tested && state < rounds->count; state++)
      going = round->choices[state] == NO_MOVE ||
              test_moves(process, &valuation, state, true, &round->tests[state]);
    number_free_array(before, process->count);
    going = going && budget_spend(process->budget, process->trees.outcomes.count * rounds->horizons.count);
  }
  return going;
}

/* ---- All together ---- */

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

static void iterate(Process *process, Request request, Rounds *rounds) {
  bool by_values = request.method == METHOD_VALUE_ITERATION || request.method == METHOD_BELLMAN_FORD;
  if (request.method != METHOD_BELLMAN_FORD && !choose_start(process, request.first_policy, rounds)) return;
  if (!by_values && !iterate_policies(process, request, rounds)) return;
  if (!rounds->policies.count || request.wants & WANT_HORIZONS) iterate_values(process, request, rounds);
}

bool rounds_record(SolveContext *context, const Word *start, Request request, Result *result) {
  Rounds *rounds = &result->rounds;
  MdpSolver *mdp = mdp_new(context->space);
  StateId first = results_id(mdp, start);
  Trees trees = {0};
  bool going = gather(mdp, context, request.most_states, result, &trees);
  if (going && rounds->count && !result->too_many_states) {
    Process process = component_cut_out(mdp, context->budget, first, trees_split_off(&trees, 0));
    rounds->branches = process_branches(&process);
    bool is_asked = request.method && request.method != METHOD_BACKWARD_INDUCTION;
    if (is_asked || has_cycle(&process, rounds->count)) iterate(&process, request, rounds);
    process_free(&process);
    going = solve_spend(context, 1);
  }
  trees_free(&trees);
  mdp_free(mdp);
  return going;
}
