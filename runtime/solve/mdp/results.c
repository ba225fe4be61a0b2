#include "runtime/solve/mdp/results.h"

StateId results_id(MdpSolver *mdp, const Word *state) {
  bool is_new;
  StateId id = table_add(&mdp->table, state, &is_new);
  if (is_new) {
    if (id_is_shared(id)) ARRAY_RESERVE(&mdp->marks, SIZE_MAX); /* refused, as too much memory */
    ARRAY_PUSH(&mdp->marks, MARK_UNSEEN);
    ARRAY_PUSH(&mdp->choices, NO_MOVE);
    ARRAY_PUSH(&mdp->values, NUMBER_NONE);
    if (mdp->objective.total == TOTAL_AVERAGE) ARRAY_PUSH(&mdp->biases, NUMBER_NONE);
  }
  return id;
}

void results_store(MdpSolver *mdp, StateId id, Worth worth, uint32_t choice) {
  *results_mark(mdp, id) = MARK_SOLVED;
  if (id_is_shared(id)) {
    mdp->shared.worths.items[id - FIRST_SHARED] = worth;
    return;
  }
  mdp->choices.items[id] = choice;
  mdp->values.items[id] = worth.gain;
  if (mdp->biases.items) mdp->biases.items[id] = worth.bias;
}

void results_store_unreduced(MdpSolver *mdp, StateId id, Number above, Number below, uint32_t choice) {
  results_store(mdp, id, (Worth){above, NUMBER_NONE}, choice);
  while (mdp->denominators.count <= id) ARRAY_PUSH(&mdp->denominators, NUMBER_NONE);
  mdp->denominators.items[id] = below;
  mdp->marks.items[id] = MARK_UNREDUCED;
}

void results_store_ending(MdpSolver *mdp, StateId id, Number amount) {
  Worth worth = {NUMBER_NONE, NUMBER_NONE};
  if (!amount_is_dead(mdp->objective.total, amount))
    worth = mdp->objective.total == TOTAL_AVERAGE ? (Worth){NUMBER_ZERO, number_retain(amount)}
                                                  : (Worth){number_retain(amount), NUMBER_NONE};
  results_store(mdp, id, worth, NO_MOVE);
}

void results_reduce(MdpSolver *mdp, StateId id) {
  Number *value = &mdp->values.items[id], *denominator = &mdp->denominators.items[id];
  number_replace(value, number_divide(*value, *denominator));
  number_replace(denominator, NUMBER_NONE);
  mdp->marks.items[id] = MARK_SOLVED;
}

Valuation results_valuation(const MdpSolver *mdp) {
  return (Valuation){&mdp->objective, mdp->values.items, mdp->biases.items, mdp->shared.worths.items};
}

static void look_up_leaf(MdpSolver *mdp, NumberedMoves *lookup, const Outcome *leaf) {
  if (amount_is_dead(mdp->objective.total, leaf->amount)) return;
  for (uint32_t part = leaf->first_part; part < leaf->first_part + leaf->part_count; part++) {
    StateId id = results_id(mdp, expansion_successor(&lookup->expansion, mdp->table.words, part));
    lookup->ids.items[part] = id;
    lookup->all_ready &= results_ready(mdp, id);
  }
}

/* Gives the leaf its part. */
static void look_up_shared(MdpSolver *mdp, NumberedMoves *lookup, Outcome *leaf) {
  SharedResults *shared = &mdp->shared;
  if (!shared->draws) shared->draws = lookup->expansion.shared;
  while (shared->marks.count <= leaf->first_part) {
    ARRAY_PUSH(&shared->marks, MARK_UNSEEN);
    ARRAY_PUSH(&shared->worths, {NUMBER_NONE, NUMBER_NONE});
  }
  StateId id = FIRST_SHARED + leaf->first_part;
  leaf->first_part = (uint32_t)lookup->ids.count;
  leaf->part_count = 1;
  ARRAY_PUSH(&lookup->ids, id);
  lookup->all_ready &= results_ready(mdp, id);
}

static void expand_shared(const MdpSolver *mdp, StateId id, Expansion *expansion) {
  const Expansion *draws = mdp->shared.draws;
  const Outcome *root = shared_draw(draws, id - FIRST_SHARED);
  size_t words = mdp->table.words;
  expansion_clear(expansion);
  expansion->move_count = 1;
  ARRAY_PUSH(&expansion->moves, {0});
  for (size_t i = 0; i < root->size; i++) {
    Outcome outcome = root[i];
    expansion_keep(expansion, number_retain(outcome.probability));
    expansion_keep(expansion, number_retain(outcome.amount));
    if (outcome.part_count) {
      const Word *state = expansion_successor(draws, words, outcome.first_part);
      for (size_t word = 0; word < words; word++) ARRAY_PUSH(&expansion->successors, state[word]);
      outcome.first_part = (uint32_t)(expansion->successors.count / words - 1);
    }
    ARRAY_PUSH(&expansion->outcomes, outcome);
  }
}

bool results_expand(MdpSolver *mdp, SolveContext *context, StateId id, NumberedMoves *lookup) {
  Expansion *expansion = &lookup->expansion;
  if (id_is_shared(id))
    expand_shared(mdp, id, expansion);
  else if (!solve_expand(context, table_key(&mdp->table, id), expansion))
    return false;
  expansion_spell_out(expansion);
  lookup->ids.count = expansion->successors.count / mdp->table.words;
  ARRAY_RESERVE(&lookup->ids, lookup->ids.count);
  for (size_t i = 0; i < lookup->ids.count; i++) lookup->ids.items[i] = STATE_NONE;
  for (size_t i = 0; i < lookup->ids.count; i++)
    table_prefetch(&mdp->table, expansion_successor(expansion, mdp->table.words, i));
  lookup->all_ready = true;
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    Outcome *root = &expansion->outcomes.items[expansion->moves.items[move].outcome];
    for (Outcome *leaf = root; leaf < root + root->size; leaf++) {
      if (leaf->kind == OUTCOME_SHARED) look_up_shared(mdp, lookup, leaf);
      if (leaf->kind != OUTCOME_CERTAIN) continue;
      if (leaf->part_count > 1 && mdp->objective.total != TOTAL_SUM)
        return results_fail(mdp, context, id, FAULT_SPLIT_TOTAL, move);
      look_up_leaf(mdp, lookup, leaf);
    }
  }
  lookup->choices =
      (Choices){expansion->move_count, expansion->moves.items, expansion->outcomes.items, lookup->ids.items};
  return solve_spend(context, expansion->outcomes.count);
}

void results_free_lookup(NumberedMoves *lookup) {
  expansion_free(&lookup->expansion);
  ARRAY_FREE(&lookup->ids);
}

bool results_fail(MdpSolver *mdp, SolveContext *context, StateId id, Fault fault, uint32_t move) {
  context->faulty_move = move;
  return solve_fault(context, fault, table_key(&mdp->table, id));
}
