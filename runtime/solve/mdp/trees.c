#include "runtime/solve/mdp/trees.h"

Choices trees_choices(const Trees *trees, size_t state) {
  const uint32_t *first = trees->first_move.items + state;
  return (Choices){first[1] - first[0], trees->moves.items + first[0], trees->outcomes.items,
                   trees->parts.items};
}

/* More outcomes than 32 bits can count are refused, like any other request for too much memory. */
static size_t countable(size_t count) {
  return count < UINT32_MAX ? count : SIZE_MAX;
}

static inline void add_outcome(Trees *trees, Outcome outcome, const uint32_t *parts, Total total) {
  bool leaf = outcome.kind == OUTCOME_CERTAIN || outcome.kind == OUTCOME_SHARED;
  if (!leaf) outcome.amount = NUMBER_ZERO;
  if (!leaf || amount_is_dead(total, outcome.amount)) outcome.part_count = 0;
  ARRAY_RESERVE(&trees->parts, countable(trees->parts.count + outcome.part_count));
  for (uint32_t i = 0; i < outcome.part_count; i++)
    trees->parts.items[trees->parts.count++] = parts[outcome.first_part + i];
  outcome.first_part = (uint32_t)trees->parts.count - outcome.part_count;
  number_retain(outcome.probability);
  number_retain(outcome.amount);
  trees->outcomes.items[trees->outcomes.count++] = outcome;
}

void trees_add_outcome(Trees *trees, Outcome outcome, const uint32_t *parts, Total total) {
  ARRAY_RESERVE(&trees->outcomes, countable(trees->outcomes.count + 1));
  add_outcome(trees, outcome, parts, total);
}

void trees_add_state(Trees *trees, const Choices *choices, Total total) {
  if (!trees->first_move.count) ARRAY_PUSH(&trees->first_move, 0);
  for (size_t move = 0; move < choices->count; move++) {
    const Outcome *root = choices_tree(choices, move);
    ARRAY_PUSH(&trees->moves, {.outcome = (uint32_t)trees->outcomes.count});
    ARRAY_RESERVE(&trees->outcomes, countable(trees->outcomes.count + root->size));
    for (uint32_t i = 0; i < root->size; i++) add_outcome(trees, root[i], choices->parts, total);
  }
  ARRAY_PUSH(&trees->first_move, (uint32_t)trees->moves.count);
}

Trees trees_split_off(Trees *trees, size_t first_state) {
  Trees rest = {0};
  if (!first_state) {
    rest = *trees;
    *trees = (Trees){0};
    return rest;
  }
  for (size_t state = first_state; state + 1 < trees->first_move.count; state++) {
    Choices choices = trees_choices(trees, state);
    trees_add_state(&rest, &choices, TOTAL_MIN); /* the dead leaves have no parts left to lose */
  }
  trees_truncate(trees, first_state);
  return rest;
}

void trees_truncate(Trees *trees, size_t state_count) {
  if (state_count + 1 >= trees->first_move.count) return;
  trees->first_move.count = state_count + 1;
  size_t move_count = ARRAY_LAST(&trees->first_move);
  if (move_count == trees->moves.count) return;
  trees->parts.count = trees_root(trees, move_count)->first_part;
  while (trees->outcomes.count > trees->moves.items[move_count].outcome) {
    const Outcome *outcome = &ARRAY_POP(&trees->outcomes);
    number_release(outcome->probability);
    number_release(outcome->amount);
  }
  trees->moves.count = move_count;
}

void trees_free(Trees *trees) {
  trees_truncate(trees, 0);
  ARRAY_FREE(&trees->first_move);
  ARRAY_FREE(&trees->moves);
  ARRAY_FREE(&trees->outcomes);
  ARRAY_FREE(&trees->parts);
}
