/* Names and sugar, from source to IR. */
#include <string.h>

#include "tests/helpers/compiled.h"
#include "tests/helpers/testing.h"

#define HEAP                                                                                                 \
  "model Heap { param most = 2; state n = 3; decision take(k in 1..most) { next n = n - k }; minimize "      \
  "steps }\n"

/* Of the first query. */
static void assert_lowers(const char *text, const char *expected) {
  Compiled compiled = compiled_cleanly(text);
  assert_string_equal(compiled_show(&compiled, compiled.program->queries[0].exprs[0]), expected);
  compiled_free(&compiled);
}

static void reducers_become_loops(void **state) {
  (void)state;
  assert_lowers("assert sum(1..3)", "(sum [for 0 (.. 1 3)] $0)");
  assert_lowers("assert min(1, 2)", "(min 1 2)");
  assert_lowers("assert all(y for x in [] if x let y = x)", "(all [for 0 (list)] [if $0] [let 1 $0] ?1)");
  assert_lowers("assert sort(x for x in [])", "(sort (list [for 0 (list)] $0))");
  assert_lowers("assert {b: 1 for (_, b, _) in []}",
                "(map [for 0 (list)] [bind 1 (part0 $0)] [bind 2 (part1 $0)] [bind 3 (part2 $0)] $2 1)");
}

static void a_chain_evaluates_its_middle_once(void **state) {
  (void)state;
  assert_lowers("assert 1 < 2 <= 3", "(and (< 1 2) (<= 2 3))");
  assert_lowers("assert 1 < abs(2) < 3", "(block [let 0 (abs 2)] (and (< 1 ?0) (< ?0 3)))");
}

static void arguments_find_their_parameters(void **state) {
  (void)state;
  assert_lowers("def f(x, y = 0, z = 0) = x\nassert f(1, z = 2)", "(f 1 _ 2)");
  assert_lowers("assert [gcd(1, 2, 3), join([], separator = 1), subsets([])]",
                "(list (gcd 1 2 3) (join (list) 1) (subsets (list) _))");
  assert_lowers(HEAP "assert [Heap, Heap(n = 1).n, take(k = 2), len(states(Heap))]",
                "(list (Heap _ _) (n (Heap _ 1)) (take 2) (state_count (Heap _ _)))");
  assert_lowers(HEAP "impartial game Other { decision take { finish } }\nassert [take, take(1)]",
                "(list (take) (take 1))");
}

static void names_are_found_from_the_inside_out(void **state) {
  (void)state;
  assert_lowers("let value = 1\nassert value(value)", "(value c0 _ _ _)");
  assert_lowers("def sum(x) = x\nlet up = 1\nassert [sum(up), down]", "(list (sum c0) (- (up)))");
  assert_lowers("let x = 1\nassert [x for x in x]", "(list [for 0 c0] $0)");
  assert_lowers("enum Side = Right, Left\nassert [Side, bool]", "(list (list Right Left) (list false true))");
}

static void a_model_keeps_what_is_left_out(void **state) {
  (void)state;
  Compiled compiled = compiled_cleanly("model Cut { param p = 1; state i = 1; state j = 2; minimize steps\n"
                                       "decision at(k in i..j) { become Cut(j = k) + Cut(i = k) } }");
  const IrModel *model = compiled.program->models[0];
  assert_string_equal(compiled_show(&compiled, model->decisions[0].steps[1].expr),
                      "(+ (Cut p0 s0 $0) (Cut p0 $0 s1))");
  assert_true(model->has_become && model->may_split);
  compiled_free(&compiled);
}

static void next_assigns_tuples_and_parts(void **state) {
  (void)state;
  Compiled compiled =
      compiled_cleanly("impartial game G { state x; state y\n"
                       "decision a { next (x, y[1][2, 3]) = (y, x) }; decision b { next (x, y) = x } }");
  const IrDecision *decisions = compiled.program->models[0]->decisions;
  const IrStep *direct = decisions[0].steps, *unpacked = decisions[1].steps;
  assert_int_equal(direct->clauses.count, 0);
  assert_string_equal(compiled_show(&compiled, direct->assignments[0].value), "s1");
  assert_int_equal(direct->assignments[1].index_count, 3);
  for (int i = 0; i < 3; i++) assert_int_equal(direct->assignments[1].indices[i]->integer, i + 1);
  assert_string_equal(compiled_show(&compiled, unpacked->assignments[1].value), "(part1 $0)");
  compiled_free(&compiled);
}

static void turn_comes_last(void **state) {
  (void)state;
  Compiled compiled =
      compiled_cleanly("minimax game M { state n = 1; decision d { next n = turn }; terminal stuck }\n"
                       "partizan game P { state n = 1; decision d { next n = turn } }");
  const IrModel *minimax = compiled.program->models[0], *partizan = compiled.program->models[1];
  assert_int_equal(minimax->argument_count, 2);
  assert_string_equal(compiled_show(&compiled, minimax->states[1]->value.expr), "Left");
  assert_int_equal(partizan->state_count, 1);
  assert_string_equal(compiled_show(&compiled, partizan->decisions[0].steps[0].assignments[0].value), "s1");
  compiled_free(&compiled);
}

static void domains_nest(void **state) {
  (void)state;
  Compiled compiled = compiled_cleanly("param grid: list[2, 0..3] of set of bool\nparam number: number");
  const IrDomain *rows = compiled.program->constants[0]->domain;
  assert_string_equal(compiled_show(&compiled, rows->code.expr), "2");
  assert_string_equal(compiled_show(&compiled, rows->element->code.expr), "(.. 0 3)");
  assert_int_equal(rows->element->element->kind, IR_DOMAIN_SET);
  assert_int_equal(rows->element->element->element->kind, IR_DOMAIN_BOOL);
  assert_int_equal(compiled.program->constants[1]->domain->kind, IR_DOMAIN_NUMBER);
  compiled_free(&compiled);
}

static void tests_compile_without_an_answer(void **state) {
  (void)state;
  Compiled compiled =
      compiled_cleanly("test \"t\" { points 2; hidden; let p = student.Pub(1); assert p.mug; hint \"h\" }");
  const IrTest *test = compiled.program->tests;
  assert_true(test->hidden && test->hint && test->points && test->assert_count == 1);
  assert_int_equal(test->lets.items[0].expr->builtin, BUILTIN_ERROR);
  compiled_free(&compiled);
}

static void the_last_model_is_solved_unless_asked_otherwise(void **state) {
  (void)state;
  Compiled compiled = compiled_from((CompileOptions){.text = "impartial game First {}\n" HEAP});
  assert_string_equal(compiled_show(&compiled, compiled.program->queries[0].exprs[0]), "(Heap _ _)");
  compiled_free(&compiled);
  compiled = compiled_from(
      (CompileOptions){.text = "print 1", .expressions = (const char *[]){"2, 3"}, .expression_count = 1});
  assert_int_equal(compiled.program->query_count, 1);
  assert_int_equal(compiled.program->queries[0].expr_count, 2);
  compiled_free(&compiled);
  compiled = compiled_from((CompileOptions){.text = "let x = 1"});
  assert_non_null(strstr(compiled_messages(&compiled), "nothing to run"));
  compiled_free(&compiled);
}

static Compiled define(const char *text, const char *argument) {
  return compiled_from((CompileOptions){.text = text, .defines = &argument, .define_count = 1});
}

static void defines_replace_every_param(void **state) {
  (void)state;
  Compiled compiled = define("param most\nimpartial game G { param most }\n" HEAP "solve G", "most=7");
  assert_string_equal(compiled_show(&compiled, compiled.program->constants[0]->value.expr), "7");
  assert_string_equal(compiled_show(&compiled, compiled.program->models[1]->params[0]->value.expr), "7");
  compiled_free(&compiled);
}

static void bad_defines_are_explained(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"mots=1", "did you mean `most`"},        {"n=1", "`n` is a `state`"}, {"zzz=1", "param zzz"},
      {"most", "needs a name and a value"},     {"most=", "-D most:1:1"},    {"most=abc", "quotes"},
      {"most=1; print 2", "only an expression"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Compiled compiled = define(HEAP, cases[i][0]);
    assert_int_equal(compiled.diagnostics.count, 1);
    assert_non_null(strstr(compiled_messages(&compiled), cases[i][1]));
    compiled_free(&compiled);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reducers_become_loops),
                                     cmocka_unit_test(a_chain_evaluates_its_middle_once),
                                     cmocka_unit_test(arguments_find_their_parameters),
                                     cmocka_unit_test(names_are_found_from_the_inside_out),
                                     cmocka_unit_test(a_model_keeps_what_is_left_out),
                                     cmocka_unit_test(next_assigns_tuples_and_parts),
                                     cmocka_unit_test(turn_comes_last),
                                     cmocka_unit_test(domains_nest),
                                     cmocka_unit_test(tests_compile_without_an_answer),
                                     cmocka_unit_test(the_last_model_is_solved_unless_asked_otherwise),
                                     cmocka_unit_test(defines_replace_every_param),
                                     cmocka_unit_test(bad_defines_are_explained)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
