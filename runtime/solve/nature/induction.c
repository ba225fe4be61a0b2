#include "runtime/solve/nature/induction.h"

void induction_start(Induction *induction) {
  *induction = (Induction){0};
  tally_start(&induction->tallier);
  mpz_inits(induction->denominator, induction->factor, NULL);
}

void induction_free(Induction *induction) {
  tally_free(&induction->tallier);
  ARRAY_FREE(&induction->successors);
  ARRAY_FREE(&induction->numerators);
  mpz_clears(induction->denominator, induction->factor, NULL);
}

static bool meets_long_values(const Nature *nature, const uint32_t *parts, size_t part_count) {
  for (size_t i = 0; i < part_count; i++)
    if (parts[i] != STATE_NONE && number_is_big(nature->values.items[parts[i]])) return true;
  return false;
}

/* Lists each successor once, and replaces the parts by their places in the list. */
static void list_successors(Induction *induction, Nature *nature, uint32_t *parts, size_t part_count) {
  induction->successors.count = 0;
  for (size_t i = 0; i < part_count; i++) {
    if (parts[i] == STATE_NONE) continue;
    uint32_t *mark = &nature->marks.items[parts[i]];
    if (*mark == MARK_SOLVED) {
      *mark = MARK_PLACED + (uint32_t)induction->successors.count;
      ARRAY_PUSH(&induction->successors, parts[i]);
    }
    parts[i] = *mark - MARK_PLACED;
  }
  ARRAY_EACH (id, &induction->successors) nature->marks.items[*id] = MARK_SOLVED;
}

static Number numerator_of(Induction *induction, Number value) {
  if (number_is_none(value)) return value;
  NumberView view;
  mpq_srcptr fraction = number_view(value, &view);
  mpz_divexact(induction->factor, induction->denominator, mpq_denref(fraction));
  mpz_mul(induction->factor, induction->factor, mpq_numref(fraction));
  return number_of_mpz(induction->factor);
}

static void share_denominator(Induction *induction, const Nature *nature) {
  mpz_set_ui(induction->denominator, 1);
  ARRAY_EACH (id, &induction->successors) {
    if (number_is_none(nature->values.items[*id])) continue;
    NumberView view;
    mpz_srcptr below = mpq_denref(number_view(nature->values.items[*id], &view));
    if (!mpz_divisible_p(induction->denominator, below))
      mpz_lcm(induction->denominator, induction->denominator, below);
  }
  ARRAY_EACH (id, &induction->successors)
    ARRAY_PUSH(&induction->numerators, numerator_of(induction, nature->values.items[*id]));
  Number denominator = number_of_mpz(induction->denominator);
  tally_use_values(&induction->tallier, induction->numerators.items, denominator, nature->objective.discount);
  number_release(denominator);
}

static Number tally_best(Tallier *tallier, const Choices *choices, uint32_t *choice) {
  for (uint32_t move = 0; move < choices->count; move++) {
    if (!tally_move(tallier, choices_tree(choices, move), choices->parts, NULL)) continue;
    if (*choice != NO_MOVE && tally_compare(tallier) >= 0) continue;
    tally_keep(tallier);
    *choice = move;
  }
  return *choice == NO_MOVE ? NUMBER_NONE : tally_best_value(tallier);
}

bool induction_solve(Induction *induction, Nature *nature, Inquiry *inquiry, StateId id,
                     const Choices *choices, uint32_t *parts, size_t part_count) {
  uint32_t choice = NO_MOVE;
  Worth worth = {NUMBER_NONE, NUMBER_NONE};
  if (nature->objective.total == TOTAL_SUM && meets_long_values(nature, parts, part_count)) {
    list_successors(induction, nature, parts, part_count);
    share_denominator(induction, nature);
    worth.gain = tally_best(&induction->tallier, choices, &choice);
    while (induction->numerators.count) number_release(ARRAY_POP(&induction->numerators));
  } else {
    Valuation valuation = results_valuation(nature);
    worth = worth_of_best(&valuation, choices, &choice);
  }
  results_store(nature, id, worth, choice);
  size_t words = number_is_big(worth.gain) ? number_size(worth.gain) / 64 : 0;
  return inquiry_spend(inquiry, words * (words + part_count) / 16);
}
