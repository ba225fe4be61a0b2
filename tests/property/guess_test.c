/* A model without domains gives the answers of its declared twin, by the same method, however wrong the
   guesses are on the way. */
#include "tests/helpers/testing.h"

#include "lang/compile.h"
#include "runtime/engine/task.h"
#include "runtime/eval/queries.h"
#include "runtime/model/guess.h"
#include "runtime/value/text.h"
#include "support/random.h"

/* `$` stands for the variable, and `k` is 1, 2 or 3. The reading is a whole number from 0 up. */
typedef struct VariableKind {
  const char *domain, *start, *other_start, *change, *reading;
} VariableKind;

static const VariableKind KINDS[] = {
    {"0..9", "0", "7", "when $ + k <= 9; next $ = $ + k", "$"},
    {"-5..5", "0", "-5", "next $ = max(-5, min(5, $ + 2 * k - 4 + $ mod 2))", "abs($)"},
    {"0..900 by 100", "900", "300", "when $ >= 100 * k; next $ = $ - 100 * k", "$ div 100"},
    {"0..2 by 0.25", "1", "0.25", "next $ = if $ + k / 4 > 2 then 0 else $ + k / 4", "floor(4 * $)"},
    {"{2^i for i in 0..9}", "1", "64", "when $ * 2^k <= 512; next $ = $ * 2^k", "$ mod 7"},
    {"2^50..2^50 + 5", "2^50", "2^50 + 4", "when $ + k <= 2^50 + 5; next $ = $ + k", "$ - 2^50"},
    {"bool", "false", "true", "next $ = k == 3", "(if $ then 1 else 0)"},
    {"{\"none\", 1, 2}", "\"none\"", "2", "next $ = if k == 3 then \"none\" else k",
     "(if $ == 1 then 1 else 0)"},
    {"list[3] of 0..2", "[0, 0, 0]", "[2, 1, 2]", "next $[k] = ($[k] + 1) mod 3", "sum($)"},
    {"list[0..3] of 1..2", "[]", "[2, 2]",
     "when len($) < 3 or k == 3; next $ = if k == 3 then [] else $ + [k]", "sum($)"},
    {"list[2, 2] of {\".\", \"X\"}", "fill(\".\", 2, 2)", "fill(\"X\", 2, 2)",
     "next $[1 + k mod 2, 1 + k div 2] = \"X\"", "count(c == \"X\" for row in $ for c in row)"},
    {"set of 1..4", "{}", "{4}", "next $ = if k in $ then $ - {k} else $ + {k}", "len($)"},
    {"set of {(r, c) for r in 1..3 for c in 0..3}", "{(1, 0)}", "{}",
     "when len($) < 3; next $ = $ + {(k, len($))}", "len($)"},
    {"{(r, c) for r in 1..4 for c in 0..2}", "(1, 0)", "(4, 2)",
     "next $ = (1 + ($[1] + k) mod 4, ($[2] + 1) mod 3)", "$[1] + $[2]"},
    {"{(r, c) for r in 0..3 for c in 0..3}", "(0, 0)", "(3, 1)", "when k < 3; next $[k] = ($[k] + 1) mod 4",
     "$[1]"},
    {"{(n, s) for n in 0..3 for s in subsets({1, 2, 3})}", "(0, {})", "(2, {1})", "next $ = (k, $[2] + {k})",
     "len($[2])"},
    {"{{\"a\": a, \"b\": b} for a in 0..3 for b in 0..3}", "{\"a\": 0, \"b\": 0}", "{\"a\": 3, \"b\": 2}",
     "next $[[\"a\", \"b\", \"a\"][k]] = k", "$[\"a\"] + $[\"b\"]"},
    {"{{(1, 1): a, (1, 2): b} for a in 0..3 for b in 0..3}", "{(1, 1): 0, (1, 2): 0}",
     "{(1, 1): 3, (1, 2): 0}", "next $[1, 1 + k mod 2] = k", "$[(1, 2)]"},
    {"list[2] of {(r, c) for r in 0..3 for c in 0..1}", "[(0, 0), (0, 0)]", "[(3, 1), (0, 1)]",
     "next $[1 + k mod 2][1] = k", "$[1][1] + $[2][1]"},
    {"{(r, c) for r in 0..2 for c in 0..9}", "(0, 9)", "(2, 5)",
     "next $[1 + k mod 2] = ($[1 + k mod 2] + 1) mod 3", "$[1] + $[2]"},
    {"set of {(w, r, c) for w in [\"p\", \"q\"] for r in 1..2 for c in 0..1}", "{(\"p\", 1, 0)}", "{}",
     "when len($) < 3; next $ = $ + {(\"pqp\"[k], 1 + k div 2, len($) mod 2)}",
     "count(e[1] == \"q\" for e in $)"},
    {"list[2] of set of 1..3", "[{1, 2, 3}, {}]", "[{}, {2}]", "next $ = [$[2] + {k}, $[1] - {k}]",
     "len($[1])"},
    {"{a + b + c for a in \"xoé\" for b in \"xoé\" for c in \"xoé\"}", "\"xxx\"", "\"ééo\"",
     "next $ = $[2..3] + \"xoé\"[k]", "count(c == \"o\" for c in $)"},
    {"{a + b + c + d for a in \"ab\" for b in \"ab\" for c in \"ab\" for d in \"ab\"}", "\"aaab\"",
     "\"bbba\"", "next $[k] = if $[k] == $[4] then \"a\" else \"b\"", "count(c == \"b\" for c in $)"},
};

static const char *const OBJECTIVES[] = {"minimize cost", "maximize cost", "minimize max cost"};

static void add_text(Buffer *out, const char *text, size_t variable) {
  for (; *text; text++)
    if (*text == '$')
      buffer_format(out, "v%zu", variable);
    else
      buffer_add_char(out, *text);
}

typedef struct Twin {
  size_t kinds[COUNT_OF(KINDS)], count;
  size_t objective, days;
  bool asks_all;
} Twin;

static void write_twin(Buffer *out, const Twin *twin, bool is_declared) {
  buffer_format(out, "model M {\nstate day%s = 0\n", is_declared ? ": 0..days" : "");
  for (size_t i = 0; i < twin->count; i++) {
    const VariableKind *kind = &KINDS[twin->kinds[i]];
    buffer_format(out, "state v%zu%s%s = %s\ndecision d%zu(k in 1..3) { ", i, is_declared ? ": " : "",
                  is_declared ? kind->domain : "", kind->start, i);
    add_text(out, kind->change, i);
    add_text(out, "; next day = day + 1; cost (day + 2 * k + ", i);
    add_text(out, kind->reading, i);
    buffer_add(out, ") mod 5 }\n");
  }
  buffer_format(out,
                "decision wait { next day = day + 1; cost 4 }\nterminal day == days\n%s\n}\nlet days = "
                "%zu\nprint value(M), plan(M)",
                OBJECTIVES[twin->objective], twin->days);
  if (twin->asks_all)
    buffer_format(out, ", value(M(v0 = %s)), states(M(day = 1, v1 = %s)), best(M)",
                  KINDS[twin->kinds[0]].other_start, KINDS[twin->kinds[1]].other_start);
  buffer_add(out, "\n");
}

typedef struct TwinRun {
  Buffer answers;
  const char *method;
  unsigned rounds;
  size_t words;
  bool is_sorted; /* the last variable is packed as a list */
  NativeWork work;
} TwinRun;

/* Takes the source. */
static TwinRun run_source(Buffer source, bool is_eager, OrmscNative native) {
  enum { STACK_BYTES = 1 << 22 };
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  const IrProgram *program =
      compile(&arena, &(CompileOptions){.path = "twin.orms", .text = source.bytes, .length = source.length},
              &diagnostics);
  if (!program) fail_msg("%s\n%s", diagnostics.items[0]->message, source.bytes);
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 0);
  budget.eager = is_eager;
  Session *session = session_new(program, &budget, (OrmscOptions){.native = native}, STACK_BYTES);
  Values cells = {0};
  if (!query_evaluate(session->machine, program->queries, &cells))
    fail_msg("%s\n%s", session->machine->error->message, source.bytes);
  const SpaceCache *cache = ARRAY_LAST(&session->caches);
  TwinRun run = {
      .method = session->statistics.methods.items[0].method,
      .rounds = session->guesses.count && session->guesses.items[0] ? session->guesses.items[0]->rounds : 0,
      .words = cache->space->space.words};
  const Layout *layout = cache->space->layout;
  run.is_sorted = layout->fields[layout->field_count - 1].kind == FIELD_LIST;
  if (cache->native) run.work = native_work(cache->native);
  if (run.work.obstacle.source)
    fail_msg("not translated: %s", machine_quote(session->machine, run.work.obstacle));
  ARRAY_EACH (cell, &cells) value_write(&run.answers, *cell);
  values_free(&cells);
  session_free(session);
  diagnostics_free(&diagnostics);
  arena_free(&arena);
  buffer_free(&source);
  return run;
}

static TwinRun run_twin(const Twin *twin, bool is_declared, bool is_eager, OrmscNative native) {
  Buffer source = {0};
  write_twin(&source, twin, is_declared);
  return run_source(source, is_eager, native);
}

/* Gives the run without domains, and in `declared` the other. */
static TwinRun compare_twins(const Twin *twin, bool is_eager, OrmscNative native, TwinRun *declared) {
  *declared = run_twin(twin, true, false, ORMSC_NATIVE_NEVER);
  TwinRun bare = run_twin(twin, false, is_eager, native);
  assert_string_equal(bare.answers.bytes, declared->answers.bytes);
  buffer_free(&bare.answers);
  buffer_free(&declared->answers);
  return bare;
}

static Twin random_twin(Random *random, size_t first_kind, size_t count) {
  Twin twin = {{first_kind}, count, .objective = random_below(random, COUNT_OF(OBJECTIVES))};
  for (size_t i = 1; i < count; i++) twin.kinds[i] = random_below(random, COUNT_OF(KINDS));
  return twin;
}

static void hasty_guesses_change_no_answer(void **unused) {
  (void)unused;
  Random random = {1};
  size_t widened = 0;
  for (size_t i = 0; i < 3 * COUNT_OF(KINDS); i++) {
    Twin twin = random_twin(&random, i % COUNT_OF(KINDS), 2);
    twin.days = 4;
    twin.asks_all = true;
    TwinRun declared, bare = compare_twins(&twin, true, ORMSC_NATIVE_NEVER, &declared);
    widened += bare.rounds > 1;
  }
  assert_true(widened > COUNT_OF(KINDS));
}

static void the_method_and_the_size_of_a_state_are_the_same(void **unused) {
  (void)unused;
  Random random = {2};
  size_t guessed = 0;
  for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
    Twin twin = random_twin(&random, i, 2);
    twin.days = i % 3 ? 60 : 3;
    TwinRun declared, bare = compare_twins(&twin, false, ORMSC_NATIVE_NEVER, &declared);
    assert_string_equal(bare.method, declared.method);
    if (bare.rounds) assert_int_equal(bare.words, declared.words);
    guessed += bare.rounds > 0;
  }
  assert_true(guessed > COUNT_OF(KINDS) / 4);
}

/* In a few models, since each needs a compiler. */
static void a_kernel_takes_every_kind(void **unused) {
  (void)unused;
  enum { MODELS = 4 };
  for (size_t first = 0; first < MODELS; first++) {
    Twin twin = {.days = 3};
    for (size_t kind = first; kind < COUNT_OF(KINDS); kind += MODELS) twin.kinds[twin.count++] = kind;
    TwinRun declared, bare = compare_twins(&twin, false, ORMSC_NATIVE_CHECK, &declared);
    assert_true(bare.work.by_kernel > 10 * bare.work.by_evaluator);
  }
}

/* Each line makes a decision, in which `k` is 1, 2 or 3. */
typedef struct SparseKind {
  const char *state, *lines[6];
} SparseKind;

static const SparseKind SPARSE_KINDS[] = {
    {"s: set of -5..1000000 = {-5, 70, 999999}",
     {"when len(s) < 4; next s = s + {sum(s) * k mod 1000000}; cost last(s + {1}) mod 7",
      "when len(s) > 1; next s = s - {first(s), 70 * k}; cost count([70 in s, s == {70}, s != s - {k}])",
      "next s = if k == 1 then {} else if k == 2 then {3, 1} else {x * x mod 999983 for x in s}",
      "next s = intersection(s, {70, 4900, max(s + {0})}); cost count([s <= s + {70}, s - {70} < s, {-5} >= "
      "s])"}},
    {"s: set of {(r, c) for r in -1..40 for c in 1..40 if r != c} = {(-1, 9), (20, 30)} + {(20, c) for c in "
     "3..15 by 2}",
     {"when list(s)[k] + (0, 1) not in s; next s = s - {list(s)[k]} + {list(s)[k] + (0, 1)}",
      "next s = {(r + k mod 2, c + k div 2) for (r, c) in s}; cost sort(s)[k][2]",
      "next s = set([(c, r + 2) for (r, c) in s]); cost count([(20, 4) in s])"}},
    {"s = {(1, 1), (500, 900)} + {(33 * i, 8) for i in 1..12}",
     {"next s = {((7 * r + k) mod 997, (c + k * r) mod 991) for (r, c) in s}; cost first(s)[2] mod 5",
      "next s = {((r * c + k) mod 997, (c + 5 * k) mod 991) for (r, c) in s}",
      "next s = s - {last(s)} + {(k * day, 990 - k)}; cost len(s) + count((33 * k, c) in s for c in 7..9)"}},
    {"s = {:}",
     {"when len(s) < 4; next s = {x: if x in s then s[x] else k for x in keys(s) + {(k + 2 * day) mod 9}}",
      "when k in s; next s[k] = (s[k] + day) mod 5; cost sum(values(s))",
      "next s = {x: s[x] for x in s if x mod 3 != k - 1}; cost count([s == {:}, s != {1: 1}, s == {1: 1, 4: "
      "2}])",
      "next s = if k + 3 in s then replace(s, k + 3, 0) else if k == 1 then {:} else {day: k, 8: 4}"}},
    {"s = {(1, 1): \"a\", (2, 3): \"b\"}",
     {"when (k, 1) in s; next s[k, 1] = \"c\"; cost count([s[k, 1] == \"a\"])",
      "next s = {(1 + (r + k) mod 4, 1 + c * k mod 5): s[(r, c)] for (r, c) in keys(s)}",
      "when len(s) < 4; next s = {x: if x in s then s[x] else \"b\" for x in keys(s) + {(k, 1 + day)}}"}},
    {"s = {1000 * i: i mod 3 for i in 1..70}",
     {"when 500 * k * day in s; next s[500 * k * day] = k; cost s[last(sort(s))]",
      "next s = {x: s[x] for x in s if x != reverse(keys(s))[k * k]}; cost index(keys(s), 9000 * k)"}},
};

static TwinRun run_sparse(const SparseKind *kind, bool is_eager, OrmscNative native) {
  Buffer source = {0};
  buffer_format(&source, "model M {\nstate day: 0..4 = 0\nstate %s\n", kind->state);
  for (size_t i = 0; kind->lines[i]; i++)
    buffer_format(&source, "decision d%zu(k in 1..3) { %s; next day = day + 1 }\n", i, kind->lines[i]);
  buffer_add(&source, "terminal day == 4\nmaximize cost\n}\nprint value(M), plan(M), states(M)\n");
  return run_source(source, is_eager, native);
}

static void a_kernel_takes_sparse_sets_and_changing_maps(void **unused) {
  (void)unused;
  for (const SparseKind *kind = SPARSE_KINDS; kind < SPARSE_KINDS + COUNT_OF(SPARSE_KINDS); kind++) {
    TwinRun plain = run_sparse(kind, false, ORMSC_NATIVE_NEVER),
            hasty = run_sparse(kind, true, ORMSC_NATIVE_NEVER),
            checked = run_sparse(kind, false, ORMSC_NATIVE_CHECK);
    assert_string_equal(hasty.answers.bytes, plain.answers.bytes);
    assert_string_equal(checked.answers.bytes, plain.answers.bytes);
    assert_true(checked.is_sorted && checked.work.by_kernel > 10 * checked.work.by_evaluator);
    buffer_free(&plain.answers);
    buffer_free(&hasty.answers);
    buffer_free(&checked.answers);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(hasty_guesses_change_no_answer),
                                     cmocka_unit_test(the_method_and_the_size_of_a_state_are_the_same),
                                     cmocka_unit_test(a_kernel_takes_every_kind),
                                     cmocka_unit_test(a_kernel_takes_sparse_sets_and_changing_maps)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
