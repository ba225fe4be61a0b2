#include "runtime/solve/space.h"

void expansion_release_numbers(Expansion *expansion) {
  number_release(expansion->terminal_amount);
  ARRAY_EACH (amount, &expansion->amounts) number_release(*amount);
  ARRAY_EACH (outcome, &expansion->outcomes) {
    number_release(outcome->probability);
    number_release(outcome->amount);
  }
  expansion->holds_big_numbers = false;
}

void expansion_free(Expansion *expansion) {
  expansion_clear(expansion);
  ARRAY_FREE(&expansion->successors);
  ARRAY_FREE(&expansion->amounts);
  ARRAY_FREE(&expansion->moves);
  ARRAY_FREE(&expansion->outcomes);
}

void expansion_spell_out(Expansion *expansion) {
  uint32_t parts = expansion->parts_each ? expansion->parts_each : 1;
  for (uint32_t i = (uint32_t)expansion->moves.count; i < expansion->move_count; i++) {
    ARRAY_PUSH(&expansion->moves, {.outcome = i});
    ARRAY_PUSH(&expansion->outcomes,
               {.kind = OUTCOME_CERTAIN,
                .size = 1,
                .probability = NUMBER_ONE,
                .amount = expansion->parts_each ? NUMBER_ZERO : number_retain(expansion->amounts.items[i]),
                .first_part = i * parts,
                .part_count = parts});
  }
}
