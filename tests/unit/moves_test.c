/* Sums of positions, and the moves of positions and of sums. */
#include "runtime/model/moves.h"

#include "runtime/eval/games.h"
#include "tests/helpers/evaluated.h"
#include "tests/helpers/testing.h"

static const char SOURCE[] =
    "impartial game Nim { state n: 0..9; decision take(k in 1..n) { next n = n - k } }\n"
    "impartial game Last { state n: 0..9; decision take(k in 1..n) { next n = n - k }; misere }\n"
    "partizan game Cut {\n"
    "  state n: 0..9\n"
    "  decision take(k in 1..n) { when (turn == Left) == (k == 2); next n = n - k }\n"
    "}\n"
    "model Toss {\n"
    "  state heads: 0..1 = 0\n"
    "  decision toss { chance h in {0: 1/3, 1: 2/3}; reward 5 * h; next heads = h }\n"
    "  decision quit { finish }\n"
    "  terminal heads == 1 { reward 7 }\n"
    "  maximize reward\n"
    "}\n"
    "print Nim(2), Nim(0), Last(1), Cut(2), Toss, Toss(1), *, 1/3, Nim(1) + Nim(2), -Cut(2), (2, take(1))\n";

typedef enum Name {
  NIM,
  EMPTY_NIM,
  LAST,
  CUT,
  TOSS,
  TOSSED,
  STAR,
  THIRD,
  HEAPS,
  NEGATIVE_CUT,
  IN_SECOND
} Name;

static const Span NOWHERE = {0};

static int evaluate_source(void **state) {
  *state = evaluated_new(SOURCE);
  return 0;
}

static int free_source(void **state) {
  evaluated_free(*state);
  return 0;
}

static Value named(const Evaluated *source, Name name) {
  return source->values.items[name];
}

static Value add(Evaluated *source, Name a, Name b) {
  return sum_of(source->machine, NOWHERE, (Value[]){named(source, a), named(source, b)}, 2);
}

static Subject subject_of_sum(Evaluated *source, Name a, Name b) {
  Value sum = add(source, a, b);
  Subject subject = subject_of(sum);
  value_release(sum);
  return subject;
}

static void a_sum_is_of_the_kind_of_its_parts(void **state) {
  assert_int_equal(subject_of_sum(*state, NIM, STAR), SUBJECT_IMPARTIAL);
  assert_int_equal(subject_of_sum(*state, NIM, CUT), SUBJECT_PARTIZAN);
  assert_int_equal(subject_of_sum(*state, LAST, LAST), SUBJECT_MISERE);
  assert_int_equal(subject_of_sum(*state, TOSS, TOSSED), SUBJECT_MODEL);
}

static void parts_that_do_not_go_together_are_refused(void **state) {
  assert_true(value_is_none(add(*state, NIM, LAST)));
  evaluated_expect_error(*state, "only to misere positions");
  assert_true(value_is_none(add(*state, TOSS, NIM)));
  evaluated_expect_error(*state, "only to each other");
  assert_true(value_is_none(add(*state, CUT, THIRD)));
  evaluated_expect_error(*state, "power of 2");
}

static void sums_stay_flat(void **state) {
  Evaluated *source = *state;
  Value heaps = named(source, HEAPS);
  assert_string_equal(evaluated_take_text(source, add(source, HEAPS, NIM)),
                      "Nim(n = 1) + Nim(n = 2) + Nim(n = 2)");
  assert_string_equal(evaluated_take_text(source, sum_with(heaps, 0, VALUE_ZERO)), "Nim(n = 2)");
  assert_string_equal(evaluated_take_text(source, sum_join(NULL, 0)), "0");
}

static void only_partizan_parts_change_sides(void **state) {
  Evaluated *source = *state;
  Value sum = add(source, NIM, NEGATIVE_CUT);
  assert_string_equal(evaluated_take_text(source, sum_negate(source->machine, NOWHERE, sum)),
                      "Nim(n = 2) + Cut(n = 2)");
  value_release(sum);
}

/* "L take(1) → Nim(n = 1); ...", for a position without nature. */
static const char *listed(Evaluated *source, Name name, Value decision) {
  Machine *machine = source->machine;
  Moves moves = {0};
  Buffer text = {0};
  assert_true(moves_find(machine, NOWHERE, named(source, name), decision, &moves));
  for (size_t i = 0; i < moves.tree.move_count; i++)
    buffer_format(&text, "%s%c %s → %s", i ? "; " : "", "LR"[moves.tree.moves.items[i].player],
                  machine_show(machine, moves.decisions.items[i]),
                  machine_show(machine, moves_position(&moves, moves_outcome(&moves, i))));
  moves_free(&moves);
  return machine_keep(machine, &text);
}

static void moves_come_in_written_order_with_lefts_first(void **state) {
  assert_string_equal(listed(*state, NIM, VALUE_NONE), "L take(1) → Nim(n = 1); L take(2) → Nim(n = 0)");
  assert_string_equal(listed(*state, CUT, VALUE_NONE), "L take(2) → Cut(n = 0); R take(1) → Cut(n = 1)");
  assert_string_equal(listed(*state, NEGATIVE_CUT, VALUE_NONE),
                      "L take(1) → -Cut(n = 1); R take(2) → -Cut(n = 0)");
  assert_string_equal(listed(*state, STAR, VALUE_NONE), "L 0 → 0; R 0 → 0");
}

static void a_decision_in_a_sum_names_its_part(void **state) {
  assert_string_equal(listed(*state, HEAPS, named(*state, IN_SECOND)),
                      "L (2, take(1)) → Nim(n = 1) + Nim(n = 1)");
  assert_string_equal(listed(*state, NIM, named(*state, IN_SECOND)), "");
}

static void a_draw_is_followed_by_its_branches(void **state) {
  Evaluated *source = *state;
  Moves moves = {0};
  assert_true(moves_list(source->machine, NOWHERE, named(source, TOSS), &moves));
  const Outcome *draw = moves_outcome(&moves, 0), *heads = draw + 2;
  assert_int_equal(draw->kind, OUTCOME_CHANCE);
  assert_int_equal(draw->size, 3);
  assert_true(number_equal(heads->probability, number_of_ratio(2, 3)));
  assert_true(number_equal(heads->amount, number_of_small(5)));
  assert_string_equal(machine_show(source->machine, moves_position(&moves, heads)), "Toss(heads = 1)");
  assert_int_equal(moves_position(&moves, moves_outcome(&moves, 1)).bits, VALUE_ZERO.bits);

  assert_true(moves_list(source->machine, NOWHERE, named(source, TOSSED), &moves));
  assert_true(moves.tree.terminal && !moves.tree.move_count);
  assert_true(number_equal(moves.tree.terminal_amount, number_of_small(7)));
  moves_free(&moves);
}

static void play_ends_by_a_line_or_for_want_of_moves(void **state) {
  Evaluated *source = *state;
  for (Name name = NIM; name <= TOSSED; name++) {
    bool ended;
    assert_true(moves_ended(source->machine, NOWHERE, named(source, name), &ended));
    assert_int_equal(ended, name == EMPTY_NIM || name == TOSSED);
  }
}

static void a_refusal_shows_what_is_available(void **state) {
  Evaluated *source = *state;
  moves_refuse(source->machine, NOWHERE, named(source, NIM), named(source, IN_SECOND), VALUE_NONE);
  evaluated_expect_error(source, "available there: take(1), take(2)");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sum_is_of_the_kind_of_its_parts),
      cmocka_unit_test(parts_that_do_not_go_together_are_refused),
      cmocka_unit_test(sums_stay_flat),
      cmocka_unit_test(only_partizan_parts_change_sides),
      cmocka_unit_test(moves_come_in_written_order_with_lefts_first),
      cmocka_unit_test(a_decision_in_a_sum_names_its_part),
      cmocka_unit_test(a_draw_is_followed_by_its_branches),
      cmocka_unit_test(play_ends_by_a_line_or_for_want_of_moves),
      cmocka_unit_test(a_refusal_shows_what_is_available),
  };
  return cmocka_run_group_tests(tests, evaluate_source, free_source);
}
