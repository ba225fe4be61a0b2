/* Solves the states of one strongly connected component, given that all the states beyond it are solved. */
#include "runtime/solve/mdp/results.h"

/* Cutting a component out: its members are numbered from 0, and the states beyond it, which are the
   ready ones, become amounts. */
typedef struct ComponentCut {
  MdpSolver *mdp;
  uint32_t first_mark;
  Trees *trees;
} ComponentCut;

static uint32_t member_number(const ComponentCut *cut, StateId id) {
  INVARIANT(cut->mdp->marks.items[id] >= cut->first_mark);
  return cut->mdp->marks.items[id] - cut->first_mark;
}

static void fold_leaf(const ComponentCut *cut, Outcome *leaf) {
  const Objective *objective = &cut->mdp->objective;
  uint32_t *parts = cut->trees->parts.items, kept = 0;
  if (!leaf->part_count) number_replace(&leaf->amount, total_join(objective, leaf->amount, objective->empty));
  for (uint32_t i = 0; i < leaf->part_count; i++) {
    StateId id = parts[leaf->first_part + i];
    if (results_ready(cut->mdp, id))
      number_replace(&leaf->amount, total_join(objective, leaf->amount, cut->mdp->values.items[id]));
    else
      parts[leaf->first_part + kept++] = member_number(cut, id);
  }
  leaf->part_count = kept;
}

/* For an average, play never ends: a leaf that leaves pays the bias beyond, and goes to a new state that
   costs the gain beyond for ever. Leaves that follow each other with equal gains share that state. */
typedef ARRAY(Number) Gains;

static void redirect_leaf(const ComponentCut *cut, Outcome *leaf, Gains *gains) {
  Trees *trees = cut->trees;
  StateId id = leaf->part_count ? trees->parts.items[leaf->first_part] : STATE_NONE;
  if (id != STATE_NONE && !results_ready(cut->mdp, id)) {
    trees->parts.items[leaf->first_part] = member_number(cut, id);
    return;
  }
  Worth beyond = id == STATE_NONE ? (Worth){NUMBER_ZERO, NUMBER_ZERO} : results_worth(cut->mdp, id);
  number_replace(&leaf->amount, total_join(&cut->mdp->objective, leaf->amount, beyond.bias));
  leaf->part_count = !number_is_none(leaf->amount);
  if (!leaf->part_count) return;
  if (!gains->count || !number_equal(ARRAY_LAST(gains), beyond.gain)) ARRAY_PUSH(gains, beyond.gain);
  leaf->first_part = (uint32_t)trees->parts.count;
  ARRAY_PUSH(&trees->parts, (uint32_t)(trees->first_move.count + gains->count - 2));
}

static void add_endless_state(Trees *trees, Number gain) {
  uint32_t self = (uint32_t)trees->first_move.count - 1;
  Outcome loop = {OUTCOME_CERTAIN, .size = 1, .probability = NUMBER_ONE, .amount = gain, .part_count = 1};
  trees_add_state(trees, &(Choices){1, &(Move){0}, &loop, &self}, TOTAL_AVERAGE);
}

Process component_cut_out(MdpSolver *mdp, Budget *budget, StateId first_member, Trees trees) {
  ComponentCut cut = {mdp, mdp->marks.items[first_member], &trees};
  Objective objective = mdp->objective;
  Gains gains = {0};
  ARRAY_EACH (leaf, &trees.outcomes) {
    if (leaf->kind != OUTCOME_CERTAIN) continue;
    if (objective.total == TOTAL_AVERAGE)
      redirect_leaf(&cut, leaf, &gains);
    else
      fold_leaf(&cut, leaf);
  }
  ARRAY_EACH (gain, &gains) add_endless_state(&trees, *gain);
  ARRAY_FREE(&gains);
  if (objective.total == TOTAL_PRODUCT) objective.empty = NUMBER_ONE; /* its sign is in the amounts now */
  return process_new(trees, objective, budget);
}

static void store(MdpSolver *mdp, const Process *process, uint32_t state, StateId id) {
  if (process->choices[state] == NO_MOVE) {
    results_store(mdp, id, (Worth){NUMBER_NONE, NUMBER_NONE}, NO_MOVE);
    return;
  }
  uint32_t choice = process_ordinal(process, process->choices[state]);
  Number value = number_retain(process->values[state]);
  if (number_equal(process->denominator, NUMBER_ONE))
    results_store(mdp, id, (Worth){value, number_retain(process->biases[state])}, choice);
  else
    results_store_unreduced(mdp, id, value, number_retain(process->denominator), choice);
}

static void report_failure(MdpSolver *mdp, SolveContext *context, const Process *process,
                           const StateId *members) {
  if (!process->fault || context->budget->overrun) {
    solve_fail(context, FAILURE_BUDGET, NULL);
    return;
  }
  ARRAY_EACH (state, &process->cycle) {
    state_list_add(&context->cycle, table_key(&mdp->table, members[*state]), mdp->table.words);
    if (state < &ARRAY_LAST(&process->cycle))
      ARRAY_PUSH(&context->cycle_moves, process_ordinal(process, process->choices[*state]));
  }
  uint32_t move = process->faulty_move;
  results_fail(mdp, context, members[process->state_of[move]], process->fault,
               process_ordinal(process, move));
}

bool component_solve(MdpSolver *mdp, SolveContext *context, const StateId *members, size_t count,
                     Trees trees) {
  Process process = component_cut_out(mdp, context->budget, members[0], trees);
  Total total = mdp->objective.total;
  bool (*method)(Process *) = total == TOTAL_SUM       ? policy_iteration_solve
                              : total == TOTAL_AVERAGE ? average_solve
                                                       : value_iteration_solve;
  process.by_values = mdp->by_values;
  mdp->cyclic_method =
      method == value_iteration_solve || mdp->by_values ? METHOD_VALUE_ITERATION : METHOD_POLICY_ITERATION;
  bool solved = method(&process);
  for (uint32_t state = 0; solved && state < count; state++) store(mdp, &process, state, members[state]);
  if (!solved) report_failure(mdp, context, &process, members);
  mdp->needs_memory |= process.needs_memory;
  process_free(&process);
  return solved;
}
