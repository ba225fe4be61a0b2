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

void expansion_leave_to_chance(Expansion *expansion) {
  size_t count = expansion->outcomes.count;
  ARRAY_RESERVE(&expansion->outcomes, count + 1);
  Outcome *outcomes = expansion->outcomes.items;
  memmove(outcomes + 1, outcomes, count * sizeof *outcomes);
  expansion->outcomes.count++;
  outcomes[0] = (Outcome){OUTCOME_CHANCE, (uint32_t)count + 1, NUMBER_ONE, NUMBER_ZERO, 0, 0};
  expansion->move_count = expansion->moves.count = 1;
}

static bool outcome_equal(const Outcome *a, const Outcome *b) {
  if (a->kind != b->kind || a->size != b->size || !number_equal(a->probability, b->probability)) return false;
  return a->kind != OUTCOME_CERTAIN || (number_equal(a->amount, b->amount) &&
                                        a->first_part == b->first_part && a->part_count == b->part_count);
}

bool expansion_equal(const Expansion *a, const Expansion *b) {
  bool equal = a->terminal == b->terminal && a->mover == b->mover &&
               number_equal(a->terminal_amount, b->terminal_amount) && a->move_count == b->move_count &&
               a->successors.count == b->successors.count && a->amounts.count == b->amounts.count &&
               a->moves.count == b->moves.count && a->outcomes.count == b->outcomes.count;
  for (size_t i = 0; equal && i < a->successors.count; i++)
    equal = a->successors.items[i] == b->successors.items[i];
  for (size_t i = 0; equal && i < a->amounts.count; i++)
    equal = number_equal(a->amounts.items[i], b->amounts.items[i]);
  for (size_t i = 0; equal && i < a->moves.count; i++)
    equal = a->moves.items[i].outcome == b->moves.items[i].outcome &&
            a->moves.items[i].player == b->moves.items[i].player;
  for (size_t i = 0; equal && i < a->outcomes.count; i++)
    equal = outcome_equal(&a->outcomes.items[i], &b->outcomes.items[i]);
  return equal;
}
