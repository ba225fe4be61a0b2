#include "runtime/solve/mdp/results.h"

StateId results_id(Nature *nature, const Word *state) {
  bool is_new;
  StateId id = table_add(&nature->table, state, &is_new);
  if (is_new) {
    ARRAY_PUSH(&nature->marks, MARK_UNSEEN);
    ARRAY_PUSH(&nature->choices, NO_MOVE);
    ARRAY_PUSH(&nature->values, NUMBER_NONE);
    if (nature->objective.total == TOTAL_AVERAGE) ARRAY_PUSH(&nature->biases, NUMBER_NONE);
  }
  return id;
}

void results_store(Nature *nature, StateId id, Worth worth, uint32_t choice) {
  nature->marks.items[id] = MARK_SOLVED;
  nature->choices.items[id] = choice;
  nature->values.items[id] = worth.gain;
  if (nature->biases.items) nature->biases.items[id] = worth.bias;
}

void results_store_unreduced(Nature *nature, StateId id, Number above, Number below, uint32_t choice) {
  results_store(nature, id, (Worth){above, NUMBER_NONE}, choice);
  while (nature->denominators.count <= id) ARRAY_PUSH(&nature->denominators, NUMBER_NONE);
  nature->denominators.items[id] = below;
  nature->marks.items[id] = MARK_UNREDUCED;
}

void results_store_ending(Nature *nature, StateId id, Number amount) {
  Worth worth = {NUMBER_NONE, NUMBER_NONE};
  if (!amount_is_dead(nature->objective.total, amount))
    worth = nature->objective.total == TOTAL_AVERAGE ? (Worth){NUMBER_ZERO, number_retain(amount)}
                                                     : (Worth){number_retain(amount), NUMBER_NONE};
  results_store(nature, id, worth, NO_MOVE);
}

void results_reduce(Nature *nature, StateId id) {
  Number *value = &nature->values.items[id], *denominator = &nature->denominators.items[id];
  number_replace(value, number_divide(*value, *denominator));
  number_replace(denominator, NUMBER_NONE);
  nature->marks.items[id] = MARK_SOLVED;
}

Worth results_worth(const Nature *nature, StateId id) {
  return (Worth){nature->values.items[id], nature->biases.items ? nature->biases.items[id] : NUMBER_NONE};
}

Valuation results_valuation(const Nature *nature) {
  return (Valuation){&nature->objective, nature->values.items, nature->biases.items};
}

static void look_up_leaf(Nature *nature, NumberedMoves *lookup, const Outcome *leaf) {
  if (amount_is_dead(nature->objective.total, leaf->amount)) return;
  for (uint32_t part = leaf->first_part; part < leaf->first_part + leaf->part_count; part++) {
    StateId id = results_id(nature, expansion_successor(&lookup->expansion, nature->table.words, part));
    lookup->ids.items[part] = id;
    lookup->all_ready &= results_ready(nature, id);
  }
}

bool results_expand(Nature *nature, SolveContext *context, StateId id, NumberedMoves *lookup) {
  Expansion *expansion = &lookup->expansion;
  if (!solve_expand(context, table_key(&nature->table, id), expansion)) return false;
  expansion_spell_out(expansion);
  lookup->ids.count = expansion->successors.count / nature->table.words;
  ARRAY_RESERVE(&lookup->ids, lookup->ids.count);
  for (size_t i = 0; i < lookup->ids.count; i++) lookup->ids.items[i] = STATE_NONE;
  lookup->choices =
      (Choices){expansion->move_count, expansion->moves.items, expansion->outcomes.items, lookup->ids.items};
  lookup->all_ready = true;
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    const Outcome *root = choices_tree(&lookup->choices, move);
    for (const Outcome *leaf = root; leaf < root + root->size; leaf++) {
      nature->met[leaf->kind] = true;
      if (leaf->kind != OUTCOME_CERTAIN) continue;
      if (leaf->part_count > 1 && nature->objective.total != TOTAL_SUM)
        return results_fail(nature, context, id, (NatureFault){NATURE_FAULT_SPLIT, move});
      look_up_leaf(nature, lookup, leaf);
    }
  }
  return solve_spend(context, expansion->outcomes.count);
}

void results_free_lookup(NumberedMoves *lookup) {
  expansion_free(&lookup->expansion);
  ARRAY_FREE(&lookup->ids);
}

bool results_fail(Nature *nature, SolveContext *context, StateId id, NatureFault fault) {
  nature->fault = fault;
  return solve_fail(context, FAILURE_SOLVER, table_key(&nature->table, id));
}
