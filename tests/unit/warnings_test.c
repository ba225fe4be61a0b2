/* Slips that are seen without running, and right code that looks like them. */
#include <string.h>

#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

static const char GAME[] = "enum Colour = Red, Blue\n"
                           "enum Size = Small, Large\n"
                           "let towns = [\"Rome\", \"Oslo\"]\n"
                           "let level = \"easy\"\n"
                           "param mode = \"easy\"\n"
                           "def mark(player) = if player == Left then \"X\" else \"O\"\n"
                           "def sg(heap) = mex(sg(less) for less in 0..heap - 1)\n"
                           "let other = G(prior = \"none\")\n"
                           "minimax game G {\n"
                           "  param limit = 0\n"
                           "  state n: 0..9 = 0\n"
                           "  state colour: Colour = Red\n"
                           "  state lamp: {\"bright\", \"dark\"} = \"dark\"\n"
                           "  state board: list[2, 2] of {\"X\", \"O\", \".\"} = fill(\".\", 2, 2)\n"
                           "  state done = false\n"
                           "  state phase = \"start\"\n"
                           "  state row = fill(0, 3)\n"
                           "  state prior = 0\n"
                           "  decision d(k in 1..n, town in towns) {\n"
                           "    next (n, colour, lamp, board, prior) = (k, Blue, lamp, board, k)\n"
                           "    next (done, phase, row[1]) = (true, \"over\", turn)\n"
                           "    when %s\n"
                           "  }\n"
                           "  terminal stuck\n"
                           "}\n";

/* `words` is NULL where there must be no warning. */
static void check(const char *condition, const char *words) {
  Buffer text = {0};
  const char *gap = strstr(GAME, "%s");
  buffer_format(&text, "%.*s%s%s", (int)(gap - GAME), GAME, condition, gap + strlen("%s"));
  Compiled compiled = compiled_text(text.bytes);
  const char *said = compiled_messages(&compiled);
  if (!compiled.program || compiled.diagnostics.count != (words != NULL) || (words && !strstr(said, words)))
    fail_msg("%s\n%s", condition, said);
  compiled_free(&compiled);
  buffer_free(&text);
}

static void warns_of_different_kinds(void **state) {
  (void)state;
  check("turn == \"Left\"", "write `Left`, without quotes");
  check("\"right\" != opponent(turn)", "always true");
  check("turn in [Left, \"Right\"]", "write `Right`");
  check("other.turn == 1", "is `Left` or `Right`");
  check("colour == Small", "is `Red` or `Blue`");
  check("done == 1", "`true` or `false`");
  check("(n > 1) == \"true\"", "have no quotes");
  check("n + 1 == \"3\"", "a number, without quotes");
  check("mark(turn) == Left", "is \"X\" or \"O\"");
  check("row[k] == \"Left\"", "write `Left`");
  check("outcome(*) == Left", "in quotes");
  check("decimal(n / 3, 2) == 0.33", "`decimal` gives a text");
  check("\"d\" in best(other)", "as it is declared");
  check("best(other) == [\"d(1)\"]", "an element of `best(other)` is never");
  check("side(turn)\n}\ndef side(p) = same(p) == \"Left\"\ndef same(p) = p\ndecision e {", "write `Left`");
}

static void warns_of_values_out_of_reach(void **state) {
  (void)state;
  check("outcome(*) == \"p\"", "write \"P\"");
  check("compare(*, 0) == \"==\"", "is \"<\", \">\", \"=\" or \"||\"");
  check("lamp == \"brigt\"", "write \"bright\"");
  check("board[1, k] == \"x\"", "write \"X\"");
  check("any(cell == \"0\" for cell in board[1])", "never equal");
  check("\"o\" not in board[1]", "write \"O\"");
  check("phase == \"Over\"", "write \"over\"");
  check("town == \"rome\"", "write \"Rome\"");
  check("n == 10", "is a number in 0..9");
  check("n in [10, 11]", "never in");
  check("k == 0", "at least 1");
  check("n mod 2 == 2", "in 0..1");
  check("any(x == \"heads\" for x in {\"H\": 1/2, \"T\": 1/2})", "`x` is \"H\" or \"T\"");
  check("any(x == 1 for x in {t: 1 for t in towns})", "`x` is \"Rome\" or \"Oslo\"");
}

static void passes_comparisons_that_can_hold(void **state) {
  (void)state;
  static const char *const right[] = {
      "turn == Left and colour != Blue and n == 9 and n in [9, 10]",
      "level == \"hard\" or level == \"Easy\" or mode == 1 or limit == \"none\"",
      "prior == \"none\" or prior == 7",
      "row[1] == Right or row[2] == 5 or row == []",
      "phase == \"paused\" or phase + \"s\" == \"overs\"",
      "lamp[1] == \"d\" or lamp[4..1 by -1] == \"krad\"",
      "town == \"Paris\" or \"Rose\" in towns or board[1, 1] in \"XO\"",
      "best(other)[1][1] == 2 or d(1, \"Rome\") in best(other)",
      "grundy(*) == * or n + * == 10 or n - 1 == -1",
      "any(x == 1 for x in values({\"H\": 1})) or any(m[\"H\"] == 1 for m in [{\"H\": 1}])",
      "towns == [\"Oslo\", \"Bern\"] or board[1] == [\"X\", \".\"] or [\"a\"] == [\"b\"]",
      "f(turn) or f(3)\n}\ndef f(p, q = 1) = p == \"none\" or p == 0 or q == 2\ndecision e {",
      "f(turn) or f()\n}\ndef f(p = \"Left\") = p == \"Left\"\ndecision e {",
      "1 == \"1\" or 3 in 1..2"};
  for (size_t i = 0; i < COUNT_OF(right); i++) check(right[i], NULL);
}

static void warns_of_a_power_for_xor(void **state) {
  (void)state;
  check("grundy(*) ^ grundy(*2) > 0", "`xor(grundy(*), grundy(*2))`");
  check("sg(n) ^ sg(k) ^ sg(1) == 0", "`xor(sg(n), sg(k), sg(1))`");
  check("any(g ^ k > 0 for g in [grundy(*n)])", "`xor(g, k)`");
  check("n ^ k != 0", "`xor(n, k)`");
  check("grundy(*) ^ 1 > 0", "`xor(grundy(*), 1)`");
  check("3 ^ grundy(*) > 0", "`xor(3, grundy(*))`");
  check("(-1)^grundy(*) + 2^grundy(*) + grundy(*)^2 == n^k and n^2 == 0", NULL);
}

static void warns_of_a_remainder_of_the_last_term(void **state) {
  (void)state;
  check("n + k mod 2 == 1", "`(n + k) mod 2`");
  check("0 != n - 2 * k mod limit", "`(n - 2 * k) mod limit`");
  check("n + k mod 3 == limit mod 3", "`(n + k) mod 3`");
  check("n + 1 mod limit > k", "`(n + 1) mod limit`");
  check("n + 1 mod 2 == 0", "`(n + 1) mod 2`");
  check("n + k mod 2 > 0", "`(n + k) mod 2`");
  check("n + k mod limit == 2", "`(n + k) mod limit`");
  check("n + k mod 2 in [1]", "`(n + k) mod 2`");
  check("1 + k mod 2 == 0", "`(1 + k) mod 2`");
  check("n + k mod limit > 5 and n + k mod 2 in [1, 5] and 1 - k mod 2 == 0", NULL);
  check("(n + k) mod 2 == 1 and n + (k mod 2) == 1 and n + k mod 3 > 4 and n + k mod 3 == 7", NULL);
  check("n div 10 + n mod 10 == 7 and n mod 2 + k mod 2 == 1 and n - n mod 3 == 0 and 1 + k mod 3 == 2",
        NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(warns_of_different_kinds), cmocka_unit_test(warns_of_values_out_of_reach),
      cmocka_unit_test(passes_comparisons_that_can_hold), cmocka_unit_test(warns_of_a_power_for_xor),
      cmocka_unit_test(warns_of_a_remainder_of_the_last_term)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
