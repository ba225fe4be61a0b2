/* Ball arithmetic against exact arithmetic: step by step, and in whole programs. */
#include "runtime/number/ball.h"

#include <string.h>

#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/handlers.h"
#include "runtime/eval/queries.h"
#include "runtime/value/text.h"
#include "support/random.h"
#include "tests/helpers/evaluated.h"
#include "tests/helpers/testing.h"

enum { STEPS = 1500, PROGRAMS = 500, STACK_BYTES = 1 << 20 };

/* ---- Single steps ---- */

static Number random_number(Random *random) {
  static const int64_t sizes[] = {1, 4, 100, 1000000, INT64_C(1) << 54, INT64_C(1) << 61};
  if (!random_below(random, 40)) return random_below(random, 2) ? NUMBER_INFINITY : NUMBER_MINUS_INFINITY;
  int64_t above = sizes[random_below(random, 6)],
          below = sizes[random_below(random, 2) * random_below(random, 6)];
  Number x = number_of_ratio(random_between(random, -above / 2, above), random_between(random, 1, below));
  if (!random_below(random, 8)) number_replace(&x, number_shift(x, random_between(random, -330, 330)));
  return x;
}

/* Half of them are wide, with the number near the rim. */
static Ball ball_around(Random *random, Number x) {
  Ball ball = ball_of_number(x);
  if (random_below(random, 2) || !isfinite(ball.middle)) return ball;
  double shift = ldexp(ball.middle, -(int)random_below(random, 50)) * (random_below(random, 2) ? 1 : -1);
  return ball_rounded(ball.middle + shift, ball.radius + fabs(shift));
}

/* Takes the value. Gives whether the ball is known. */
static bool check_holds(Machine *machine, Ball ball, Value exact) {
  if (ball_is_known(ball)) {
    assert_null(machine->error);
    Number middle = ball_middle(ball), x = value_number(exact);
    if (!number_equal(middle, x)) {
      assert_false(number_is_infinite(middle) || number_is_infinite(x));
      Number radius = ball_middle((Ball){ball.radius, 1}), error = number_subtract(x, middle);
      number_replace(&error, number_abs(error));
      assert_false(number_less(radius, error));
      number_release(radius);
      number_release(error);
    }
    number_release(middle);
  }
  value_release(exact);
  return ball_is_known(ball);
}

static void operators_hold_their_results(void **state) {
  (void)state;
  static const IrOp ops[] = {IR_ADD, IR_SUBTRACT, IR_MULTIPLY, IR_DIVIDE, IR_POWER};
  static Ball (*const on_balls[])(Ball, Ball) = {ball_add, ball_subtract, ball_multiply, ball_divide,
                                                 ball_power};
  Evaluated *run = evaluated_new("print 1");
  Random random = {1};
  for (size_t op = 0; op < COUNT_OF(ops); op++) {
    int known = 0;
    for (int step = 0; step < STEPS; step++) {
      Number a = random_number(&random), b = random_number(&random);
      if (ops[op] == IR_POWER)
        number_replace(&b, number_of_ratio(random_between(&random, -9, 9), 1 + step % 4));
      Ball ball = on_balls[op](ball_around(&random, a), ball_around(&random, b));
      if (ball_is_known(ball))
        known += check_holds(
            run->machine, ball,
            arithmetic_apply(run->machine, (Span){0}, ops[op], value_of_number(a), value_of_number(b)));
      number_release(a);
      number_release(b);
    }
    assert_in_range(known, STEPS / 3, STEPS - 1);
  }
  evaluated_free(run);
}

static void functions_hold_their_results(void **state) {
  (void)state;
  static const struct {
    Builtin builtin;
    Ball (*on_ball)(Ball);
  } functions[] = {{BUILTIN_SQRT, ball_sqrt},  {BUILTIN_LN, ball_ln},       {BUILTIN_EXP, ball_exp},
                   {BUILTIN_SIN, ball_sin},    {BUILTIN_COS, ball_cos},     {BUILTIN_TAN, ball_tan},
                   {BUILTIN_ATAN, ball_atan},  {BUILTIN_FLOOR, ball_floor}, {BUILTIN_CEIL, ball_ceil},
                   {BUILTIN_ROUND, ball_round}};
  Evaluated *run = evaluated_new("print 1");
  Random random = {2};
  for (size_t i = 0; i < COUNT_OF(functions); i++) {
    int known = 0;
    for (int step = 0; step < STEPS; step++) {
      Value x = value_of_number(random_number(&random));
      Ball ball = functions[i].on_ball(ball_around(&random, value_number(x)));
      Call call = {run->machine, functions[i].builtin, &x, .count = 1};
      if (ball_is_known(ball)) known += check_holds(run->machine, ball, builtin_call(&call));
      value_release(x);
    }
    assert_in_range(known, STEPS / 4, STEPS - 1);
  }
  evaluated_free(run);
}

static void a_long_sum_stays_narrow(void **state) {
  (void)state;
  BallSum sum = {0};
  for (int64_t i = 1; i <= 100000; i++) ball_sum_add(&sum, ball_of_number(number_of_ratio(i, 7)));
  assert_true(ball_sum_total(sum).radius < 1e-6);
  assert_true(
      check_holds(&(Machine){0}, ball_sum_total(sum), value_of_number(number_of_ratio(5000050000, 7))));
}

/* ---- Whole programs ---- */

#define PICK(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

/* Each @ is an expression in `x`, and each ? one that may call the `def`s. */
static void write_form(Buffer *text, Random *random, const char *form, int depth, bool calls) {
  static const char *const leaves[] = {"x",   "x",     "x",     "0",   "1",  "3",
                                       "0.1", "0.125", "(1/3)", "2.5", "pi", "1e-20"};
  static const char *const odd_leaves[] = {"inf", "1e400", "(1, 2)", "true", "exp(-200000 - x)", "[x][2]"};
  static const char *const forms[] = {"(@ + @)",
                                      "(@ - @)",
                                      "(@ * @)",
                                      "(@ / @)",
                                      "(-@)",
                                      "(@)^3",
                                      "abs(@)^0.3",
                                      "sqrt(abs(@))",
                                      "sqrt(@ - x)",
                                      "ln(1 + abs(@))",
                                      "exp(sin(@))",
                                      "cos(@)",
                                      "atan(@)",
                                      "min(@, @)",
                                      "max(@, @, 0)",
                                      "floor(@)",
                                      "round(4 * @)",
                                      "(@ mod 2)",
                                      "(@, 1)[1]",
                                      "(if @ < @ then @ else x)",
                                      "(if x >= @ then 1 else @)",
                                      "(if x == @ then 0.5 else x)",
                                      "sum(i * @ for i in 1..3 if i > @)",
                                      "product([@ + i for i in 1..2])",
                                      "min(@ / i for i in 1..3 if i != x)"};
  static const char *const call_forms[] = {"f(@)", "f(@ / 3)", "g(@ * 0.7, @)", "walk(3, @)", "c"};
  for (; *form; form++) {
    if (*form != '@' && *form != '?')
      buffer_add_char(text, *form);
    else if (!depth || !random_below(random, 5))
      buffer_add(text, random_below(random, 150) ? PICK(random, leaves) : PICK(random, odd_leaves));
    else if ((calls || *form == '?') && !random_below(random, 2))
      write_form(text, random, PICK(random, call_forms), depth - 1, true);
    else
      write_form(text, random, PICK(random, forms), depth - 1, calls || *form == '?');
  }
}

static const char PROGRAM[] =
    "def f(x) = @\n"
    "def g(y, z) {\n  let x = y - z\n  let u = @\n  return if u > y then u * f(u) else u + f(x + z)\n}\n"
    "def walk(n, x) = if n == 0 then @ else 0.55 * walk(n - 1, x) + 0.45 * walk(n - 1, x + 1)\n"
    "let c = sum(@ for x in 1..3)\n"
    "print [decimal(?, 2) for x in [0.125, 1/3, 0, 7, -2.5]]\n"
    "print [(round(?), floor(?), ceil(?)) for x in [0.3, 2.5, -1/7]]\n"
    "print [(? < ?, ? >= x) for x in [0.3, 0.7, 1/3, 2]]\n"
    "print [(argmin(? for x in [2, 0.3, -2, 1]), argmax(? * y for x in 1..3 for y in 1..2 if x != z)) for z "
    "in 1..2]\n"
    "print [decimal(?, 12) for x in [0.3, 1]], c\n";

/* Writes the values, warnings and errors, and counts the words of the big numbers that were made. */
static uint64_t run_program(const IrProgram *program, bool exactly, Buffer *out) {
  uint64_t words = number_tally.words;
  Budget budget = {0};
  Machine *machine = machine_new(program, &budget, STACK_BYTES);
  for (size_t i = 0; i < ENCLOSING_SITES; i++) machine->enclosing.sites[i].is_busy = exactly;
  for (size_t i = 0; i < program->query_count; i++) {
    Values values = {0};
    if (!query_evaluate(machine, &program->queries[i], &values)) diagnostic_write(out, machine->error, false);
    machine_drop_error(machine);
    ARRAY_EACH (value, &values) value_write(out, *value);
    values_free(&values);
  }
  ARRAY_EACH (warning, &machine->messages.warnings) diagnostic_write(out, *warning, false);
  machine_free(machine);
  return number_tally.words - words;
}

static bool check_program(const char *text) {
  Compiled compiled = compiled_text(text);
  if (!compiled.program) fail_msg("%s", compiled_messages(&compiled));
  Buffer exact = {0}, enclosed = {0};
  uint64_t words = run_program(compiled.program, true, &exact);
  bool spares_work = run_program(compiled.program, false, &enclosed) < words;
  if (strcmp(buffer_string(&exact), buffer_string(&enclosed)) != 0)
    fail_msg("%s\nexactly:\n%s\nwith balls:\n%s", text, exact.bytes, enclosed.bytes);
  buffer_free(&exact);
  buffer_free(&enclosed);
  compiled_free(&compiled);
  return spares_work;
}

static void random_programs_agree(void **state) {
  (void)state;
  int spared = 0;
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    Buffer text = {0};
    write_form(&text, &(Random){seed}, PROGRAM, 1 + (int)(seed % 3), false);
    spared += check_program(text.bytes);
    buffer_free(&text);
  }
  assert_in_range(spared, PROGRAMS / 2, PROGRAMS);
}

/* Each # is a list of three numbers, each % a number that reads one, and each @ one that does not. */
static void write_tables(Buffer *text, Random *random, const char *form, int depth) {
  static const char *const leaves[] = {"t", "rows[2]", "row(3)", "run(t, 3)", "values(m)", "[x, 1, x / 7]"};
  static const char *const odd_leaves[] = {"m", "(t[1], t[2], 3)", "rows", "[]", "t[1]", "[t[1], true, 1]"};
  static const char *const lists[] = {"[@ for x in #]",
                                      "[%, @, 2]",
                                      "step(#)",
                                      "run(#, 2)",
                                      "reverse(#)",
                                      "(# + [%])[2..4]",
                                      "#[[3, 1, 1]]",
                                      "[a * b for (a, b) in zip(#, # + [1])]",
                                      "last(transpose([#, #, #]))",
                                      "{1: #, 2: #}[2]",
                                      "(if % < % then # else #)",
                                      "[u[i] + % for j in 1..1 let u = # for i in 1..len(u)]",
                                      "[(p + (1, 0.5))[2] for p in zip(#, #)]"};
  static const char *const numbers[] = {"#[2]",
                                        "sum(#)",
                                        "max(#)",
                                        "product(#)",
                                        "last(#)",
                                        "sort(#)[2]",
                                        "rows[3, len(#)]",
                                        "pick(#, 3)",
                                        "m[argmin(#[i] for i in keys(m))]",
                                        "sum(m[i] * % for i in m)",
                                        "(if x in m then m[x] else %)",
                                        "(if t[1] in # then 1 else 0)",
                                        "argmax(@ for x in #)",
                                        "count(x < % for x in #)",
                                        "count(y for y in [% > 1, x])",
                                        "sum(round(9 * x) + (x mod 1) for x in #)",
                                        "sum(@ for r in [#, #] for x in r if x > 0.2 and x != r[1])",
                                        "sum(i * x for (i, x) in zip(1..3, #) if i > 1)",
                                        "f(% / 2)"};
  for (; *form; form++) {
    if (*form == '@')
      write_form(text, random, "@", 1, false);
    else if (*form == '#' && (depth <= 0 || !random_below(random, 3)))
      buffer_add(text, random_below(random, 60) ? PICK(random, leaves) : PICK(random, odd_leaves));
    else if (*form == '#' || *form == '%')
      write_tables(text, random, *form == '#' ? PICK(random, lists) : PICK(random, numbers), depth - 1);
    else
      buffer_add_char(text, *form);
  }
}

static const char TABLES[] =
    "def f(x) = @\n"
    "let t = [sqrt(x) * sin(x) + @ for x in 1..3]\n"
    "let rows = [[a * b / 7 for a in t] for b in t]\n"
    "let m = {x: exp(x / 3)^2 for x in 1..3}\n"
    "def step(p) = [0.55 * p[k] + 0.45 * p[k mod len(p) + 1] for k in 1..len(p)]\n"
    "def row(n) = if n == 0 then [ln(2), 0, 0] else step(row(n - 1))\n"
    "def run(p, n) = if n == 0 then p else run(step(p), n - 1)\n"
    "def pick(p, n) = if n == 0 then 0 else p[n] + pick(step(p), n - 1) + pick(p, n - 1)\n"
    "print [% < % for x in [0.3, 2]]\n"
    "print [decimal(%, 3) for x in [1, 0.7]]\n"
    "print [(count(y > x for y in #), floor(%)) for x in [0, 1 / 3]]\n"
    "print t, row(3), [# for x in [2]], [round(%) for x in [3]]\n";

static void random_tables_agree(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    Buffer text = {0};
    write_tables(&text, &(Random){seed}, TABLES, 1 + (int)(seed % 3));
    check_program(text.bytes);
    buffer_free(&text);
  }
}

static void tables_are_never_built_exactly(void **state) {
  (void)state;
  static const char *const queries[] = {"decimal(max(sum(r) for r in d), 4)",
                                        "count(x < 0.3 for r in d for x in r)",
                                        "[j for j in 1..5 if d[2][j] > 0.3]",
                                        "argmin(d[3, j] for j in 1..len(d))",
                                        "round(sum(x / 2 for (i, x) in zip(1..5, d[1]) if i > 1))",
                                        "decimal(sum(k * walk(30)[k] for k in walk(30)) / 11, 6)",
                                        "decimal(row(30)[20], 6)",
                                        "decimal(last(run([1], 30)) * 10^8, 2)",
                                        "decimal(walk(30)[12], 6)"};
  for (size_t i = 0; i < COUNT_OF(queries); i++) {
    Buffer text = {0}, out = {0};
    buffer_format(&text,
                  "let d = [[sin(i / j)^2 * cos(j) for i in 1..5] for j in 1..5]\n"
                  "def step(p) = [0.45 * a + 0.55 * b for (a, b) in zip(p + [0], [0] + p)]\n"
                  "def row(n) = if n == 0 then [1] else step(row(n - 1))\n"
                  "def run(p, n) = if n == 0 then p else run(step(p), n - 1)\n"
                  "def at(m, k) = if k in m then m[k] else 0\n"
                  "def walk(n) = if n == 0 then {0: 1} else\n"
                  "  {k: 0.3 * at(walk(n - 1), k - 1) + 0.7 * at(walk(n - 1), k) for k in 0..n}\n"
                  "print %s",
                  queries[i]);
    assert_true(check_program(text.bytes));
    Compiled compiled = compiled_text(text.bytes);
    assert_int_equal(run_program(compiled.program, false, &out), 0);
    compiled_free(&compiled);
    buffer_free(&text);
    buffer_free(&out);
  }
}

static void ties_circles_and_depth_agree(void **state) {
  (void)state;
  check_program("def half(n) = if n == 0 then 0.5 else 0.1 * half(n - 1) + 0.9 * half(n - 1)\n"
                "print [(round(half(40) + e), round(-half(41) + e), decimal(half(42) / 100 + e, 2),\n"
                "        floor(2 * half(43) + e), half(44) + e <= 0.5) for e in [0, 1e-30, -1e-30, 1e-9]]");
  check_program("def f(n) = 0.5 * f(3 - n)\nlet a = g(1) / 3\ndef g(n) = if n > 0 then a else 0\n"
                "print decimal(f(1), 2)\nprint decimal(a, 2)");
  check_program("def f(n) = if n == 0 then 1 / 3 else 1 / 3 + f(n - 1)\nprint decimal(f(20000), 2)");
  check_program("def f(n) = if n == 0 then 1 / n else round(1.05 * f(n - 1))\nprint f(60)");
  check_program("let a = [x / 3 for x in b]\n"
                "let b = g(1)\ndef g(n) = if n > 0 then [a[1] / 3] else []\ndef f(n) = [f(3 - n)[1] / 3]\n"
                "print decimal(a[1], 2)\nprint decimal(f(1)[1], 2)");
  check_program("def f(p) = f([p[2] / 1, p[1] / 1])\nprint decimal(f([1 / 3, 1 / 7])[1], 2)");
  check_program("def f(n) = if n == 0 then [0] else [f(n - 1)[1] + 1 / 3]\nprint decimal(f(20000)[1], 2)");
  check_program("def f(p, n) = if n == 0 then p[1] mod 1 else f([p[1] + 1 / 3], n - 1)\n"
                "print decimal(f([0], 20000), 2), decimal(f([0], 50), 2)");
}

/* The index binds `d` anew, while the frame still has its ball from the last pass. */
static void indexed_filters_agree(void **state) {
  (void)state;
  check_program("print decimal(sum(d for i in 1..60 for x in 1..900 let d = i * 1.1 if x == floor(d)), 4)");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operators_hold_their_results),   cmocka_unit_test(functions_hold_their_results),
      cmocka_unit_test(a_long_sum_stays_narrow),        cmocka_unit_test(random_programs_agree),
      cmocka_unit_test(ties_circles_and_depth_agree),   cmocka_unit_test(random_tables_agree),
      cmocka_unit_test(tables_are_never_built_exactly), cmocka_unit_test(indexed_filters_agree),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
