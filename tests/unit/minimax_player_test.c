#include "lang/compile.h"
#include "runtime/engine/subject.h"
#include "runtime/eval/queries.h"
#include "tests/helpers/testing.h"

/* Waiting keeps the win in sight at any depth from 3, so only the tie-break makes progress. */
static const char model[] = "minimax game Race {\n"
                            "  state gap = 1\n"
                            "  decision wait {}\n"
                            "  decision run { when turn == Left; next gap = gap - 1 }\n"
                            "  terminal gap == 0 { reward 1 }\n"
                            "}\n"
                            "print Race, run, Race(50)\n";

static void a_searching_player_wins_at_once_and_a_random_estimate_follows_its_seed(void **state) {
  (void)state;
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  CompileOptions options = {.path = "race.orms", .text = model, .length = sizeof model - 1};
  const IrProgram *program = compile(&arena, &options, &diagnostics);
  assert_non_null(program);
  Budget budget = {0};
  Session *session = session_new(program, &budget, (OrmscOptions){0}, 1 << 22);
  Values cells = {0};
  assert_true(query_evaluate(session_machine(session), &program->queries[0], &cells));
  Value near = cells.items[0], run = cells.items[1], far = cells.items[2];

  Value decision = minimax_search_decision(session, (Span){0}, near, (SearcherSettings){.depth = 7});
  assert_true(value_equal(decision, run));
  size_t runs = 0;
  for (uint64_t seed = 0; seed < 40; seed++) {
    SearcherSettings player = {.depth = 2, .random_estimate = true, .seed = seed};
    value_replace(&decision, minimax_search_decision(session, (Span){0}, far, player));
    Value again = minimax_search_decision(session, (Span){0}, far, player);
    assert_true(value_equal(decision, again));
    runs += value_equal(decision, run);
    value_release(again);
  }
  assert_in_range(runs, 10, 30);

  value_release(decision);
  values_free(&cells);
  session_free(session);
  diagnostics_free(&diagnostics);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_searching_player_wins_at_once_and_a_random_estimate_follows_its_seed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
