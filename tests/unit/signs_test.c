/* Which costs are shown never to be negative. Each line is the body of a decision. */
#include <string.h>

#include "lang/compile.h"
#include "runtime/engine/session.h"
#include "runtime/eval/instance.h"
#include "runtime/model/range_analysis.h"
#include "tests/helpers/testing.h"

static const char MODEL[] = "let road = {\"A\": {\"B\": 2}, \"B\": {\"A\": 0}}\n"
                            "let pace = [1, 2, 5]\n"
                            "let moves = [(-1, 0, 2), (0, -1, 3)]\n"
                            "let toll = {(1, 2): {-1: 4}, (2, 1): {-2: 0}}\n"
                            "let mixed = [[1, 2], [3, -4]]\n"
                            "def far(a, b = 1) = abs(a - b)\n"
                            "def less(a, b = 1) = a - b\n"
                            "def depth(n) = if n <= 0 then 0 else 1 + depth(n - 1)\n"
                            "def debt(n) = if n <= 0 then 1 else debt(n - 1) - 1\n"
                            "model Pay { param fee; decision pay { cost fee; finish }; minimize cost }\n"
                            "model Free { decision go { cost 1; finish }; minimize cost }\n"
                            "model M {\n"
                            "  state x: int = 0\n"
                            "  state y: int = 0\n"
                            "  state n: 0..9 = 0\n"
                            "  state big: 2..inf = 2\n"
                            "  state at: keys(road) = \"A\"\n"
                            "  state load: list[2] of 0..3 = [0, 0]\n"
                            "  state left: set of 1..3 = {1}\n"
                            "  let twice = 2 * n\n"
                            "  decision d(k in -2..2) { %s }\n"
                            "  terminal x == 9\n"
                            "  minimize cost\n"
                            "}\n";

/* No variable has a domain, so all rests on the start and the `next` lines. */
static const char BARE_MODEL[] = "model M {\n"
                                 "  state x = 0\n"
                                 "  state y = 5\n"
                                 "  state half = 1/2\n"
                                 "  state load = [0, 2]\n"
                                 "  decision d(k in 0..2) { %s }\n"
                                 "  terminal y == 0\n"
                                 "  minimize cost\n"
                                 "}\n";

static bool is_shown_in(const char *model, const char *body) {
  enum { STACK_BYTES = 1 << 21 };
  Buffer source = {0};
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  const char *gap = strstr(model, "%s");
  buffer_format(&source, "%.*s%s%s", (int)(gap - model), model, body, gap + 2);
  const IrProgram *program =
      compile(&arena, &(CompileOptions){.path = "signs.orms", .text = source.bytes, .length = source.length},
              &diagnostics);
  if (!program) fail_msg("%s: %s", body, diagnostics.items[0]->message);
  Budget budget = {0};
  Session *session = session_new(program, &budget, (OrmscOptions){0}, STACK_BYTES);
  Machine *machine = session_machine(session);
  enum { MOST_ARGUMENTS = 8 };
  Value start =
      position_new(machine, (Span){0}, program->models[program->model_count - 1], (Value[MOST_ARGUMENTS]){0});
  ValueInterval *invariant = NULL;
  Number floor = model == MODEL ? analyse_floor(machine, position_instance(start))
                                : analyse_floor_from(machine, start, &invariant);
  free(invariant);
  value_release(start);
  bool shown = number_equal(floor, NUMBER_ZERO);
  number_release(floor);
  assert_null(machine->error);
  session_free(session);
  diagnostics_free(&diagnostics);
  arena_free(&arena);
  buffer_free(&source);
  return shown;
}

static void plain_costs_are_shown(void **state) {
  (void)state;
  static const char *const bodies[] = {
      "next x = 1",
      "cost 1/2",
      "cost road[at][\"B\"]",
      "cost road[at, at]",
      "cost abs(x)",
      "cost k * k",
      "cost (x - y) * (x - y)",
      "cost (x - y)^2",
      "cost 2^x",
      "cost pace[x]",
      "cost k + 2",
      "cost 9 - n",
      "cost big - 2",
      "cost twice / 3 + n div 2 + x mod 5",
      "cost sum(load) + load[1] * len(left)",
      "cost max(pace[p] for p in left)",
      "cost 1 + max(pace[p] for p in left)",
      "cost min(p for p in left)",
      "cost max(0, x)",
      "cost count(p > x for p in left)",
      "cost w for (dx, dy, w) in moves if dx > x",
      "cost moves[x][3]",
      "cost moves[x, 3]",
      "cost mixed[1][x]",
      "cost far(x) + less(big) + depth(x)",
      "cost if x > y then x - y else y - x",
      "cost if x < 0 then -x else x",
      "cost if len(pace) > 5 then -1 else n",
      "let rest = x - y; when rest >= 0; cost 3 * rest",
      "cost x; when 0 <= x <= y",
      "when not (x < 1 or y < x); cost y - 1",
      "when x > 0; cost x - 1",
      "when n != 0; cost n - 1",
      "when n < 9; cost 8 - n",
      "cost 5; reward 2",
      "reward -n",
      "cost i for i in 1..x",
      "cost floor(sqrt(x)) + sort(load)[1]",
      "cost n; become M(x = 1) + M(y = 1)",
      "become if x > 0 then Free else M(x = 1)",
  };
  for (size_t i = 0; i < COUNT_OF(bodies); i++)
    if (!is_shown_in(MODEL, bodies[i])) fail_msg("not shown: %s", bodies[i]);
}

static void costs_that_can_be_negative_are_not(void **state) {
  (void)state;
  static const char *const bodies[] = {
      "cost -1",
      "reward 1",
      "cost x",
      "cost k",
      "cost k + 1",
      "cost x * y",
      "cost (x - y) * (y - x)",
      "cost x^3",
      "cost x^n",
      "cost 8 - n",
      "when x >= 0; cost x - 1",
      "when n != 1; cost n - 1",
      "when n / 2 > 0; cost n / 2 - 1",
      "when x != y; cost x - y",
      "cost i - 1 for i in 0..n by 1/2 if i > 0",
      "cost n mod k",
      "cost n / k",
      "cost moves[x][1]",
      "cost moves[x][y]",
      "cost mixed[x][y]",
      "cost mixed[(x, y)]",
      "cost mixed[x..y][2][2]",
      "cost sum(key for key in toll[x, y])",
      "cost ((n, n) - (1, 1))[1]",
      "cost (load + [k])[3]",
      "cost min(0, x)",
      "cost max(-3, max(p for p in left))",
      "when x >= max(p for p in left); cost x",
      "cost less(n)",
      "cost debt(n)",
      "cost if x > y then y - x else 0",
      "cost if x > 0 and y > 0 then 0 else -x",
      "when x > 0 or y > 0; cost x",
      "when [x, y] > [0, 0]; cost y",
      "cost x if x > 0; cost x",
      "cost 1; reward 1 for p in left",
      "cost i for i in 1..x by -1",
      "cost pace[1 div 0] + x",
      "cost product(i for i in k..2)",
      "become Pay(-1)",
      "become [Pay(-1), Free][n]",
  };
  for (size_t i = 0; i < COUNT_OF(bodies); i++)
    if (is_shown_in(MODEL, bodies[i])) fail_msg("wrongly shown: %s", bodies[i]);
}

static void signs_follow_from_the_next_lines(void **state) {
  (void)state;
  static const char *const kept[] = {
      "cost x * y + half + load[1]",
      "next x = x + k; cost x",
      "when k <= x; next x = x - k }\n decision e { cost x",
      "when x > 0; next x = x - 1 }\n decision e { cost x",
      "next y = y - 1; cost y",
      "next x = min(9, x + k); cost 9 - x",
      "when x < 9; next x = x + 1 }\n decision e { cost 9 - x",
      "next (x, y) = (y, x + y); cost x",
      "next load[k] = load[1] + x; next y = y - 2; cost sum(load)",
  };
  static const char *const broken[] = {
      "next x = x - 1; cost x",
      "next y = y - 2; cost y",
      "next y = y - half; cost y",
      "when half > 0; next half = half - 1 }\n decision e { cost half",
      "when x > 0; next x = if k == 0 then x - 1 else x / 2 }\n decision e { cost x",
      "next x = x + k; cost 9 - x",
      "next y = min(3, y + 1); cost 3 - y",
      "next x = load[1]; next load[1] = y; next y = y - 2; cost x",
      "next load = load + [k - 1]; cost sum(load)",
      "cost x; become M(x = x - 1)",
      "cost x }\n symmetry x = -x - 1\n decision e { cost 1",
  };
  for (size_t i = 0; i < COUNT_OF(kept); i++)
    if (!is_shown_in(BARE_MODEL, kept[i])) fail_msg("not shown: %s", kept[i]);
  for (size_t i = 0; i < COUNT_OF(broken); i++)
    if (is_shown_in(BARE_MODEL, broken[i])) fail_msg("wrongly shown: %s", broken[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(plain_costs_are_shown),
                                     cmocka_unit_test(costs_that_can_be_negative_are_not),
                                     cmocka_unit_test(signs_follow_from_the_next_lines)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
