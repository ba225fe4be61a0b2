/* A kernel gives the evaluator's answer or none, on random models in random states. NATIVE_MODELS=n tries
 * more. */
#include "tests/helpers/testing.h"

#include "lang/compile.h"
#include "runtime/engine/task.h"
#include "runtime/eval/queries.h"
#include "runtime/solve/pure_space.h"
#include "runtime/value/text.h"
#include "tests/helpers/random_model.h"

enum { USUAL_MODELS = 24, STATES = 300, STACK_BYTES = 1 << 22 };

typedef struct Run {
  Budget budget;
  Session *session;
  Value start;
} Run;

static void run_open(Run *run, const IrProgram *program, OrmscNative mode) {
  Values cells = {0};
  run->budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 0);
  run->session = session_new(program, &run->budget, (OrmscOptions){.native = mode}, STACK_BYTES);
  assert_true(query_evaluate(session_machine(run->session), program->queries, &cells));
  run->start = value_retain(cells.items[0]);
  values_free(&cells);
}

static void run_close(Run *run) {
  value_release(run->start);
  session_free(run->session);
}

static uint64_t random_digit(Random *random, const Field *field, uint64_t radix) {
  static const int64_t WIDE[] = {0, 1, -1, 5, -7, 46341, 2097152, LAYOUT_OPEN_LIMIT - 1, -LAYOUT_OPEN_LIMIT};
  if (field->kind == FIELD_OPEN) return 2 * layout_zigzag(WIDE[random_below(random, COUNT_OF(WIDE))]);
  uint64_t digit = random_below(random, radix);
  /* Sparse sets have more regions, and are more often prefixes of each other. */
  for (size_t i = field->kind == FIELD_BITS ? random_below(random, 4) : 0; i--;) digit &= random_word(random);
  return digit;
}

static void random_state(ModelSpace *space, Random *random, Word *state) {
  const Layout *layout = space->layout;
  uint64_t digits[layout->digits.count];
  do {
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
      for (size_t i = field->first_digit; i < field->first_digit + field->digit_count; i++)
        digits[i] = random_digit(random, field, layout->digits.items[i].radix);
    layout_join(layout, digits, state);
  } while (!layout_is_within_limit(layout, state));
  /* Packing it again clears the digits that a short list does not use. */
  Value position = model_space_unpack(space, state);
  model_space_pack(space, position, state);
  value_release(position);
}

/* The model's own errors are expected; a difference between kernel and evaluator is not. */
static void forgive_error(Machine *machine, const Buffer *source) {
  if (!machine->error) return;
  if (strstr(machine->error->message, "kernel")) fail_msg("%s\n%s", machine->error->message, source->bytes);
  machine_drop_error(machine);
}

typedef struct Tally {
  uint64_t models, without_error, by_kernel;
} Tally;

static void check_states(const IrProgram *program, const Buffer *source, Random *random, Tally *tally) {
  Run run;
  Task task;
  Expansion expansion = {0};
  run_open(&run, program, ORMSC_NATIVE_CHECK);
  task_open(&task, run.session, program->queries->span, run.start, (SpaceOptions){0});
  Space *space = space_of(task.space);
  for (size_t i = 0; i < STATES; i++) {
    Word state[space->words];
    Number number = NUMBER_NONE;
    random_state(task.space, random, state);
    expansion_clear(&expansion);
    tally->without_error += space->expand(space->context, state, &expansion);
    forgive_error(session_machine(run.session), source);
    if ((space->bound || space->estimate) &&
        (space->bound ? space->bound : space->estimate)(space->context, state, &number))
      number_release(number);
    forgive_error(session_machine(run.session), source);
  }
  NativeWork work = native_work(task.cache->native);
  if (work.why_not && strstr(work.why_not, "compiler failed"))
    fail_msg("%s\n%s", work.why_not, source->bytes);
  tally->by_kernel += work.by_kernel;
  expansion_free(&expansion);
  task_close(&task);
  run_close(&run);
}

/* The value, or the whole message of the error that was met on the way to it. */
static void write_answer(const IrProgram *program, OrmscNative mode, Buffer *out) {
  Run run;
  run_open(&run, program, mode);
  Value value = session_ask(run.session, program->queries->span, BUILTIN_VALUE, &run.start, 1);
  if (value_is_none(value))
    diagnostic_write(out, session_machine(run.session)->error, false);
  else
    value_write(out, value);
  value_release(value);
  run_close(&run);
}

static void check_answers(const IrProgram *program, const Buffer *source) {
  Buffer never = {0}, always = {0};
  write_answer(program, ORMSC_NATIVE_NEVER, &never);
  write_answer(program, ORMSC_NATIVE_ALWAYS, &always);
  if (strcmp(never.bytes, always.bytes) != 0)
    fail_msg("%s\n%s\n%s", never.bytes, always.bytes, source->bytes);
  buffer_free(&never);
  buffer_free(&always);
}

/* Takes the source. */
static void check_source(Buffer source, Random random, bool solve, Tally *tally) {
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  const IrProgram *program =
      compile(&arena, &(CompileOptions){.path = "random.orms", .text = source.bytes, .length = source.length},
              &diagnostics);
  if (program) {
    tally->models++;
    check_states(program, &source, &random, tally);
    if (solve) check_answers(program, &source);
  }
  diagnostics_free(&diagnostics);
  arena_free(&arena);
  buffer_free(&source);
}

static void check_model(uint64_t seed, Tally *tally) {
  Random random = {seed};
  Buffer source = {0};
  random_model_write(&source, &random);
  check_source(source, random, seed % 4 == 0, tally);
}

/* A few random models seldom reach the prelude, as small operands are looked up in tables. These are not. */
static void every_function_of_the_prelude_agrees(void **unused) {
  (void)unused;
  static const char *const AMOUNTS[] = {"x div y",
                                        "x mod y",
                                        "gcd(x, y)",
                                        "x / y + z / 7",
                                        "x / y - z / 7",
                                        "x / y * z",
                                        "floor(x / y)",
                                        "round(x / y)",
                                        "count([x / y < z / 7, x / y <= x / y, x / y > z])",
                                        "count([x / y < (if z > 0 then inf else -inf)])",
                                        "len(bag)",
                                        "sort([x, y, z])[1]",
                                        "mex(bag)"};
  Buffer source = {0};
  Tally tally = {0};
  buffer_add(&source, "model M {\nstate x: -99..99 = 0\nstate y: -99..99 = 0\nstate z: -99..99 = 0\n"
                      "state bag: set of 0..39 = {}\n");
  for (size_t i = 0; i < COUNT_OF(AMOUNTS); i++)
    buffer_format(&source, "decision d%zu { when y != 0; cost %s }\n", i, AMOUNTS[i]);
  buffer_add(&source, "terminal y == 0\nminimize cost\n}\nprint M\n");
  check_source(source, (Random){1}, false, &tally);
  assert_int_equal(tally.by_kernel, STATES - 1);
}

/* Each line makes a decision, and the kernel must take every state but the first. */
static void check_lines(const char *declarations, const char *const *lines, size_t count) {
  Buffer source = {0};
  Tally tally = {0};
  buffer_format(&source, "model M {\n%s", declarations);
  for (size_t i = 0; i < count; i++) buffer_format(&source, "decision d%zu { %s }\n", i, lines[i]);
  buffer_add(&source, "terminal stuck\nminimize cost\n}\nprint M\n");
  check_source(source, (Random){1}, false, &tally);
  assert_int_equal(tally.by_kernel, STATES - 1);
}

static void sets_of_cells_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "next a = min({(c, 8 - r) for (r, c) in a}, {(c, r) for (r, c) in b}, a, {x for x in a if x[1] < n})",
      "next a = max({x for x in a if x[1] < n}, {x for x in a if x[2] != 7 or x[1] < 7})",
      "next a = {x for x in a if x + (0, 1) in b}",
      "next a = intersection({x + d for x in b for d in [(0, 1), (1, 0)]}, a)",
      "next a = min(images(a)); next b = max(mirrors({x for x in b if x[1] > n and x[2] < 8 - n}))",
      "next a = home({(r, c) for (r, c) in a if r + c > 7 + n}); next b = images(z)[n]",
      "next a = last(regions(a + {(n, 2)})); cost sum(len(part)^2 * first(part)[2] for part in regions(z))",
      "next a = min(turned(a, k) for k in 0..3)",
      "cost sum(r * c - n * n for (r, c) in a) + count(r == n for (r, c) in b)",
      "when any(r == n and c > 5 for (r, c) in a) and all(x != (n, n) for x in b); cost 1"};
  check_lines("let square = {(r, c) for r in 1..7 for c in 1..7}\n"
              "def turned(s, k) = if k == 0 then s else turned({(c, 8 - r) for (r, c) in s}, k - 1)\n"
              "state a: set of square = {}\nstate b: set of square = {}\nstate n: 1..7 = 1\n"
              "state z: set of {(r, c) for r in 3..5 for c in -1..4 if r != c} = {}\n",
              LINES, COUNT_OF(LINES));
}

static void large_boards_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "next a = min(images(a)); cost sum(len(part)^2 * first(part)[2] for part in regions(a))",
      "next a = home(last(regions(a + {(n, 2)}))); cost len(regions(a)) + len(regions(bent))",
      "cost sum(r * r + c for (r, c) in images(bent)[n]) + sum(r - c * c for (r, c) in max(mirrors(bent)))",
      "cost sum(last(home(part))[2] * first(part)[1] for part in regions(bent)) + len(home(a - a))"};
  check_lines("state a: set of {(r, c) for r in 1..12 for c in 1..12} = {}\nstate n: 1..8 = 1\n"
              "state bent: set of {(r, c) for r in -2..7 for c in 3..15 if r < 0 or c < 5} = {}\n",
              LINES, COUNT_OF(LINES));
}

static void sets_of_many_words_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "next a = min(a, a - {k}, {x for x in a if x < k}); next b = max(b - {k}, {x for x in b if x < k})",
      "next a = {1 + 7 * x mod 150 for x in a}; next b = {x + 70 for x in a if x <= 80} + {k}",
      "next a = {151 - x for x in a if x in b}",
      "cost count(all(x + y != sum(a) mod 300 for y in b if y != x) for x in a)",
      "when k in a and k + 30 not in b; cost sum(a) - len(b)",
      "cost count([a - b < a, a <= a + b, a - {k} == a, a + {k} > a])",
      "when k + 950 in huge; next huge = huge - a + {7 * k}; cost sum(huge)"};
  check_lines("state a: set of 1..150 = {}\nstate b: set of 1..150 = {}\nstate k: 1..100 = 1\n"
              "state huge: set of 1..1000 = {}\n",
              LINES, COUNT_OF(LINES));
}

static void decimals_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "cost far[x] + far[y] - 2.49 * z",
      "cost sum(far[k + x] for k in bag) - sum(sqrt(k) for k in bag)",
      "cost max(far[x] + z, far[y] * 2) - min(x / 8, y * 0.35, z)",
      "cost (far[x] + z) div 0.3 + (x * 1.5 + y) mod (z / 4 + 0.1)",
      "cost round(far[x] - z) + ceil(far[y] * z) mod 9 + abs(x / 8 - far[y])",
      "cost min(x / 7, y * 0.35, z) + x / 3",
      "cost 1000 * far[x]",
      "cost 0.35 * far[x] * (1000 + y) + 2",
      "let across = 317 * x mod 997 - 31 * y; cost sqrt(across^2 + (x * y mod 887)^2)",
      "cost count([long[x] < long[y], long[x] >= y * z, y * z / 4 > long[x]])",
      "cost count([long[x] == y * z, long[x] <= y * z])",
      "cost min(long[k + 4] for k in bag + {2}) + 0",
      "reward far[y] / 100",
      "cost (if x < y then far[x] else z / 4) + far[y]",
      "when far[x] + far[y] < 1000000 * z and far[x] - z >= y / 9; cost 1",
      "when gap[x] + 0 < far[y]; cost gap[x] + y / 4",
      "next x = (x * y / 4 + z / 4) * 4 mod 1 + far[(2 * x + 2 * y * z) / 2 mod 9 + 1] div 1"};
  check_lines("let far = [sqrt(k + 1) for k in 1..200]\n"
              "let long = [sqrt(40000 * k) for k in 1..99]\n"
              "let gap = [if k mod 3 == 0 then inf else k / 10 for k in 1..200]\n"
              "state x: 1..99 = 1\nstate y: 1..99 = 1\nstate z: 1..99 = 1\nstate bag: set of 1..19 = {}\n",
              LINES, COUNT_OF(LINES));
}

static void maps_and_narrowed_loops_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "cost stock[name] + sum(values(replace(stock, name, x))) + count(name in stock for k in keys(stock))",
      "when stock != {\"a\": 0, \"b\": 1} and stock == replace(stock, \"a\", xs[2]) or x > 3; cost 1",
      "cost count([{k: pair[k] for k in 1..2} == {1: x * y mod 2, 2: 1}])",
      "cost count((x * k, y - 5) in roads for k in 1..9)",
      "cost {(i, j): xs[i] * j + y for i in 1..2 for j in 1..3}[1 + x mod 2, 1 + y mod 3]",
      "cost sum((xs[i], y * i) for i in 1..8)[2] + sum(v * y for v in xs if v > x mod 3)",
      "cost sum(xs[i mod 8 + 1] for i in 1..30 if i mod 5 == low and xs[1] < i)",
      "cost max(k + y for k in squares if k mod 99 == x * x mod 99) + count([x * y in squares])",
      "cost sum(q + y for (p, q) in roads if p == x * y * xs[3] and q > x)",
      "cost count([any(road[1] == x * y and road[2] > x for road in roads)])",
      "cost sum(k * y * xs[1] for k in bag if k mod 7 == x mod 7)",
      "when len(bag) > 2; cost max(subsets(bag, 2)[3]) + len(subsets(bag, 1 + x mod 2))",
      "cost sum(subsets({pair[1], 3, xs[1], 5})[5]) + sort([(v, x mod 3) for v in xs])[3][1]",
      "when x mod 2 + 1 in xs; cost index(xs, x mod 2 + 1) + count([xs == fill(1, 8), pair != [2, 1]])"};
  check_lines(
      "let squares = [k * k for k in 0..299]\nlet roads = [(k * k mod 1009, k mod 97) for k in 1..1100]\n"
      "state x: 1..99 = 1\nstate y: 1..99 = 1\nstate name: [\"a\", \"b\"] = \"a\"\n"
      "state bag: set of 1..30 = {}\nstate pair: list[2] of 1..2 = [1, 1]\n"
      "state xs: list[8] of -1..2 = fill(0, 8)\n"
      "let stock = {k: if k == \"a\" then xs[1] else y for k in [\"a\", \"b\"]}\n"
      "let low = sum(xs) mod 5\n",
      LINES, COUNT_OF(LINES));
}

static void maps_with_varying_keys_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "when x in m; cost m[x] + len(m) + sum(k * m[k] for k in m)",
      "when len(m) > 1; cost values(m)[2] - last(keys(m)) + values(replace(m, first(keys(m)), -y))[1]",
      "cost count([m == {k: m[k] for k in m if k != x}, m != {:}, keys(m) == bag])",
      "cost values({x: y, 100 - y + 20: x, -y: 0})[2] + {(k mod 3, -k): y for k in bag + {x}}[x mod 3, -x]",
      "cost sum(values(if x < 9 then m else if x < 15 then {:} else {1: y, 2: x}))"};
  check_lines("state x: 1..20 = 1\nstate y: 1..99 = 1\nstate bag: set of 1..20 = {}\n"
              "let m = {7 * k mod 23: k * y for k in bag}\n",
              LINES, COUNT_OF(LINES));
}

static void an_expansion_owns_the_big_amounts_of_a_kernel(void **unused) {
  (void)unused;
  static const char TEXT[] = "model M {\nstate x: 2..3 = 2\ndecision d { next x = 3; cost 1000 * sqrt(x) }\n"
                             "terminal x == 3\nminimize cost\n}\nprint M\n";
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  const IrProgram *program = compile(
      &arena, &(CompileOptions){.path = "big.orms", .text = TEXT, .length = strlen(TEXT)}, &diagnostics);
  Run run;
  Task task;
  Expansion expansion = {0};
  run_open(&run, program, ORMSC_NATIVE_ALWAYS);
  task_open(&task, run.session, program->queries->span, run.start, (SpaceOptions){0});
  Space *space = space_of(task.space);
  Word state[space->words];
  model_space_pack(task.space, run.start, state);
  for (int round = 0; round < 2; round++) {
    expansion_clear(&expansion);
    assert_true(space->expand(space->context, state, &expansion));
  }
  assert_int_equal(native_work(task.cache->native).by_kernel, 1);
  assert_true(number_is_big(expansion.amounts.items[0]) && expansion.holds_big_numbers);
  assert_true(space_pure(space)->lends);
  expansion_free(&expansion);
  task_close(&task);
  run_close(&run);
  diagnostics_free(&diagnostics);
  arena_free(&arena);
}

static void texts_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "when \"b\" in word; cost index(word, \"b\") + len(set(word)) + count(c == last(word) for c in word)",
      "cost index(word[2..k] + \"c\" + reverse(word), \"c\") + len(word[k..9] + word[1..2])",
      "cost count([word < reverse(word), word[1..4] == \"abab\", replace(word, k, \"é\") == word])",
      "cost count([min(word, reverse(word))[k] == \"a\", \"a\" not in word])",
      "cost count([word[k..k] + \"b\" in [\"ab\", word]])",
      "cost {\"aa\": 1, \"ab\": 2}[if word[1..2] <= \"ab\" then word[1..2] else \"aa\"]"};
  check_lines("state letters: list[9] of [\"a\", \"b\", \"é\"] = fill(\"a\", 9)\nstate k: 1..9 = 1\n"
              "let word = join(letters)\n",
              LINES, COUNT_OF(LINES));
}

static void nested_lists_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "next piles = sort([p for p in piles if p != []])",
      "cost sort([x / k, k / 3, x])[2] + sort([(x, word), (k, reverse(word))])[1][1]",
      "cost index(sort(word + \"b\"), \"b\")",
      "cost index(join(rows) + \"a\", \"a\") + count(c == \"b\" for c in join(transpose(rows))[2..k + 4])",
      "next letters = list(join(replace(rows, (1 + x mod 3, k), \"b\")))",
      "next letters = list(join(images(rows)[6]))",
      "cost sum(pairs(p) for p in piles)"};
  check_lines("def pairs(p) = if len(p) < 2 then 0 else p[1] * p[2] + pairs(p[3..len(p)])\n"
              "state piles: list[0..3] of list[0..3] of 1..9 = []\nstate x: 1..99 = 1\nstate k: 1..3 = 1\n"
              "state letters: list[9] of [\"a\", \"b\", \"é\"] = fill(\"a\", 9)\nlet word = join(letters)\n"
              "let rows = [word[1..3], word[4..6], word[7..9]]\n",
              LINES, COUNT_OF(LINES));
}

static void boards_agree(void **unused) {
  (void)unused;
  static const char *const LINES[] = {
      "next marks = min(images(marks))",
      "cost sum(i * heights[i] for i in 1..22 if heights[i] > 1) + count(h != 3 for h in heights)",
      "cost sum(r * 3 + c for r in 1..3 for c in 1..3 if marks[r, c] == \"x\")",
      "cost count(mark != \".\" for row in marks for mark in row)",
      "next heights = max(heights, reverse(heights), sort(heights))",
      "next heights[1] = min((1, heights[2]), (heights[3] mod 2, 7))[2]"};
  check_lines("state marks: list[3, 3] of [\"x\", \".\", \"o\"] = fill(\".\", 3, 3)\n"
              "state heights: list[22] of -1..7 = fill(0, 22)\n",
              LINES, COUNT_OF(LINES));
}

static void kernels_agree_with_the_evaluator(void **unused) {
  (void)unused;
  const char *wanted = getenv("NATIVE_MODELS");
  uint64_t count = wanted ? strtoull(wanted, NULL, 10) : USUAL_MODELS;
  Tally tally = {0};
  for (uint64_t seed = 0; seed < count; seed++) check_model(seed, &tally);
  print_message("%d models, %d states without an error, %d by a kernel\n", (int)tally.models,
                (int)tally.without_error, (int)tally.by_kernel);
  /* A kernel that declined everything would agree too. */
  assert_true(tally.models * 4 >= count * 3);
  assert_true(tally.by_kernel * 4 >= tally.without_error * 3);
  assert_true(tally.without_error < tally.models * STATES);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_function_of_the_prelude_agrees),
                                     cmocka_unit_test(decimals_agree),
                                     cmocka_unit_test(maps_and_narrowed_loops_agree),
                                     cmocka_unit_test(maps_with_varying_keys_agree),
                                     cmocka_unit_test(sets_of_cells_agree),
                                     cmocka_unit_test(large_boards_agree),
                                     cmocka_unit_test(sets_of_many_words_agree),
                                     cmocka_unit_test(an_expansion_owns_the_big_amounts_of_a_kernel),
                                     cmocka_unit_test(texts_agree),
                                     cmocka_unit_test(nested_lists_agree),
                                     cmocka_unit_test(boards_agree),
                                     cmocka_unit_test(kernels_agree_with_the_evaluator)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
