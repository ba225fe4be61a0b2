#include "runtime/solve/sequence/sequence_form.h"

#include "runtime/solve/minimax/branches.h"
#include "support/invariant.h"

SequenceForm sequence_form_new(void) {
  return (SequenceForm){.sequences = {1, 1}, .pairs = table_of_words(1, 0)};
}

void sequence_form_free(SequenceForm *form) {
  ARRAY_FREE(&form->sets[PLAYER_LEFT]);
  ARRAY_FREE(&form->sets[PLAYER_RIGHT]);
  table_free(&form->pairs);
  number_free_array(form->payoffs.items, form->payoffs.count);
}

void sequence_form_add_set(SequenceForm *form, Player player, uint32_t parent, size_t moves) {
  uint32_t first = form->sequences[player];
  form->sequences[player] += (uint32_t)moves;
  ARRAY_PUSH(&form->sets[player], {parent, first, form->sequences[player]});
}

void sequence_form_add_payoff(SequenceForm *form, const uint32_t sequences[2], Number chance, Number payoff) {
  bool is_new;
  uint32_t pair =
      table_add(&form->pairs, &(Word){(Word)sequences[PLAYER_RIGHT] << 32 | sequences[PLAYER_LEFT]}, &is_new);
  if (is_new) ARRAY_PUSH(&form->payoffs, NUMBER_ZERO);
  number_add_product(&form->payoffs.items[pair], chance, payoff);
}

/* ---- Plans and best replies ---- */

Number *sequence_plan(const SequenceForm *form, Player player, const Number *behaviour) {
  Number *plan = memory_new(form->sequences[player], sizeof *plan);
  plan[0] = NUMBER_ONE;
  ARRAY_EACH (set, &form->sets[player])
    for (uint32_t move = set->first; move < set->end; move++)
      plan[move] = number_multiply(plan[set->parent], behaviour[move]);
  return plan;
}

void sequence_shift(Number *behaviour, uint32_t from, uint32_t to) {
  number_replace(&behaviour[to], number_add(behaviour[to], behaviour[from]));
  number_replace(&behaviour[from], NUMBER_ZERO);
}

uint32_t sequence_best(const InformationSet *set, Player player, const Number *worths) {
  uint32_t best = set->first;
  for (uint32_t move = set->first; move < set->end; move++)
    if (player_prefers(player, worths[move], worths[best])) best = move;
  return best;
}

Number *sequence_worths(const SequenceForm *form, Player player, const Number *other_plan) {
  Number *worths = memory_new(form->sequences[player], sizeof *worths);
  for (size_t i = 0; i < form->sequences[player]; i++) worths[i] = NUMBER_ZERO;
  for (uint32_t pair = 0; pair < form->payoffs.count; pair++) {
    Number reach = other_plan[sequence_in_pair(form, pair, player_opponent(player))];
    if (number_equal(reach, NUMBER_ZERO)) continue;
    number_add_product(&worths[sequence_in_pair(form, pair, player)], form->payoffs.items[pair], reach);
  }
  for (size_t i = form->sets[player].count; i--;) {
    const InformationSet *set = &form->sets[player].items[i];
    number_add_product(&worths[set->parent], NUMBER_ONE, worths[sequence_best(set, player, worths)]);
  }
  return worths;
}

/* ---- The certificate ---- */

static void check_behaviour(const SequenceForm *form, Player player, const Number *behaviour) {
  ARRAY_EACH (set, &form->sets[player]) {
    Number sum = NUMBER_ZERO;
    for (uint32_t move = set->first; move < set->end; move++) {
      INVARIANT(number_sign(behaviour[move]) >= 0);
      number_replace(&sum, number_add(sum, behaviour[move]));
    }
    INVARIANT(number_equal(sum, NUMBER_ONE));
  }
}

/* Only where the player's own plan never leads can an optimal strategy do otherwise, so the plan stays. */
static void play_best_off_plan(const SequenceForm *form, Player player, SequenceSolution *solution) {
  Number *behaviour = solution->behaviours[player];
  const Number *worths = solution->worths[player];
  ARRAY_EACH (set, &form->sets[player]) {
    if (number_sign(solution->plans[player][set->parent])) continue;
    uint32_t best = sequence_best(set, player, worths);
    for (uint32_t move = set->first; move < set->end; move++)
      if (!number_equal(worths[move], worths[best])) sequence_shift(behaviour, move, best);
  }
}

SequenceSolution sequence_solution_certify(const SequenceForm *form, Number *behaviours[2]) {
  SequenceSolution solution;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    check_behaviour(form, player, behaviours[player]);
    solution.behaviours[player] = behaviours[player];
    solution.plans[player] = sequence_plan(form, player, behaviours[player]);
  }
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    solution.worths[player] = sequence_worths(form, player, solution.plans[player_opponent(player)]);
    play_best_off_plan(form, player, &solution);
  }
  INVARIANT(number_equal(solution.worths[PLAYER_LEFT][0], solution.worths[PLAYER_RIGHT][0]));
  return solution;
}

void sequence_solution_free(const SequenceForm *form, SequenceSolution *solution) {
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT && solution->plans[player]; player++) {
    number_free_array(solution->behaviours[player], form->sequences[player]);
    number_free_array(solution->plans[player], form->sequences[player]);
    number_free_array(solution->worths[player], form->sequences[player]);
  }
}
