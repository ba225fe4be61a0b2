#include "runtime/solve/mdp/nature.h"

#include "runtime/solve/mdp/results.h"

bool nature_is_needed(const Space *space) {
  return space->has_chance || space->has_adversary || space->objective.total == TOTAL_AVERAGE ||
         number_less(space->objective.discount, NUMBER_ONE);
}

Nature *nature_new(const Space *space) {
  Nature *nature = memory_new(1, sizeof *nature);
  *nature = (Nature){.objective = space->objective, .table = table_new(space)};
  return nature;
}

void nature_free(Nature *nature) {
  if (!nature) return;
  table_free(&nature->table);
  ARRAY_FREE(&nature->marks);
  ARRAY_FREE(&nature->choices);
  number_free_array(nature->values.items, nature->values.count);
  number_free_array(nature->biases.items, nature->biases.count);
  number_free_array(nature->denominators.items, nature->denominators.count);
  free(nature);
}

static bool solve(Nature *nature, SolveContext *context, StateId id) {
  nature->fault = (NatureFault){NATURE_FAULT_NONE, NO_MOVE};
  bool is_new = !results_ready(nature, id);
  size_t before = nature->table.count - is_new;
  nature->has_later_starts |= id && is_new;
  bool solved = induction_solve(nature, context, id);
  context->method = nature->cyclic_method ? nature->cyclic_method : "backward induction";
  context->states += nature->table.count - before;
  return solved;
}

static Number value_or_infinity(Number value) {
  return number_is_none(value) ? NUMBER_INFINITY : number_retain(value);
}

bool nature_solve(Nature *nature, SolveContext *context, const Word *state, StateValue *result) {
  StateId id = results_id(nature, state);
  if (!solve(nature, context, id) || !symmetry_copy_choice(nature, context, id)) return false;
  Number value = nature->values.items[id];
  *result = (StateValue){value_or_infinity(value), !number_is_none(value), nature->choices.items[id]};
  return true;
}

bool nature_value_moves(Nature *nature, SolveContext *context, const Word *state, MoveValues *moves) {
  StateId id = results_id(nature, state);
  NumberedMoves lookup = {0};
  bool going = solve(nature, context, id) && results_expand(nature, context, id, &lookup);
  Valuation valuation = results_valuation(nature);
  for (size_t move = 0; going && move < lookup.choices.count; move++) {
    Worth worth = worth_of_tree(&valuation, choices_tree(&lookup.choices, move), lookup.choices.parts);
    bool best = !number_is_none(worth.gain) && !worth_compare(worth, results_worth(nature, id));
    ARRAY_PUSH(moves, {value_or_infinity(worth.gain), best});
    going = solve_spend(context, number_is_big(worth.gain) ? number_size(worth.gain) / 8 : 1);
    worth_release(worth);
  }
  results_free_lookup(&lookup);
  return going;
}

void nature_free_moves(MoveValues *moves) {
  ARRAY_EACH (move, moves) number_release(move->value);
  ARRAY_FREE(moves);
}

NatureFault nature_fault(const Nature *nature) {
  return nature->fault;
}

uint32_t nature_move_on_cycle(const Nature *nature, const Word *state) {
  StateId id = table_find(&nature->table, state);
  INVARIANT(id != STATE_NONE);
  return nature->choices.items[id];
}

bool nature_met_draw(const Nature *nature, OutcomeKind kind) {
  return nature->met[kind];
}

size_t nature_state_count(const Nature *nature) {
  return nature->table.count;
}

bool nature_had_one_start(const Nature *nature, const Word *state) {
  return !nature->has_later_starts && table_find(&nature->table, state) == 0;
}

bool nature_met_cycles(const Nature *nature) {
  return nature->cyclic_method != NULL;
}

bool nature_needs_memory(const Nature *nature) {
  return nature->needs_memory;
}
