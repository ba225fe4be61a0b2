/* Sharing draws changes no value, choice, warning or error, on random models. DRAWS_MODELS=n tries more. */
#include "tests/helpers/testing.h"

#include "lang/compile.h"
#include "runtime/engine/answers.h"
#include "runtime/eval/queries.h"
#include "runtime/model/draws_shared.h"
#include "runtime/value/text.h"
#include "support/random.h"

enum { USUAL_MODELS = 120, MOST_STATES = 12, STACK_BYTES = 1 << 22 };

/* ---- Models. In a template, $ is any number, @ a name, and ? a condition. ---- */

typedef struct Writer {
  Buffer *out;
  Random *random;
  const char *names[32];
  size_t name_count;
  bool is_game;
  bool is_risky; /* it may make mistakes */
} Writer;

#define PICK(writer, choices) ((choices)[random_below((writer)->random, COUNT_OF(choices))])

static void write_text(Writer *writer, const char *text, int depth);

static void write_number(Writer *writer, int depth) {
  static const char *const FORMS[] = {"@",
                                      "@",
                                      "2",
                                      "($ + $)",
                                      "($ - $)",
                                      "(@ - @ + @)",
                                      "(@ + @ - (@ - 1))",
                                      "3 * $",
                                      "$ * @",
                                      "(-$)",
                                      "min($, $)",
                                      "max(0, $)",
                                      "(if ? then $ else $)",
                                      "sum(i * $ for i in 1..2)",
                                      "sold($)",
                                      "twice($)",
                                      "both",
                                      "max(a, @, @, @)",
                                      "min(@, b, $)",
                                      "sort([a, @, @, $])[2]",
                                      "sum([@, @ + @])",
                                      "max(j + $ for j in 0..2 if j != @)",
                                      "(if 0 < @ + @ < 3 then 1 else 0)",
                                      "sum(w for j in 1..2 let w = j + $)",
                                      "xs[1 + $ mod 2]",
                                      "len([@] + xs + [@])",
                                      "len({@, 1} - {@} + {@})",
                                      "count(v > @ for v in xs)",
                                      "(if @ in 0..@ then 1 else 0)",
                                      "mix(@, $)",
                                      "mix(@, @, c = $)",
                                      "pair(@, $)[2]",
                                      "safe(@, @)",
                                      "rows([@, $], xs)",
                                      "[@, $, @][2]",
                                      "sum([@, 1, @][1..1 + a])",
                                      "(if m == 1 then $ + @ else $)",
                                      "dot([@, @], xs) + dot(xs, [@, $])",
                                      "min(xs[i] + [@, @][i] for i in 1..len(xs))",
                                      "sum(p * q for (p, q) in [(@, 1), (2, $)])",
                                      "count(v > @ for v in [@, @, $])",
                                      "sort([a, @] + [@, @])[3]",
                                      "sort(xs + [@, @, $][1..1 + a])[3]",
                                      "sort([@, @, @][1 + m..b + 1] + xs)[2]",
                                      "dot(xs, [@, @, @][1 + m..3])",
                                      "sort(xs + [v for v in [@, @, @] if v != a])[2]",
                                      "dot([[@, @][i] for i in 1..2 if xs[i] == 1 if ?], xs)",
                                      "sum(6 div v for v in [@, @] if v != 0)",
                                      "sort(xs + [[@, @, @][i] for i in 1..3 - a])[2]",
                                      "sum(i * [@, @, @][i] for i in {1 + m, 1 + b} if ?)",
                                      "[[@, @, @][i] for i in [1 + a, 2]][1]",
                                      "count(w > 1 for v in [@, @] if ? let w = v + @)",
                                      "sort([v + @ for v in xs] + xs + [@])[2]",
                                      "(if b == 0 then @ else if a == 1 then xs[b] else @)",
                                      "(if b != 0 and ? then 2 div b else 1)"};
  static const char *const MISTAKES[] = {"6 div (@ + @ - 4)",
                                         "xs[1 + @ * @ div 4]",
                                         "[6 div (@ + @ - 4), @][2]",
                                         "mix(@, @, 1, 6 div (@ + a - 4))",
                                         "[@, a][3 - b div 2 * 2]",
                                         "len([@, @][1..1 + a])",
                                         "len([@, 6 div (@ + @ - 4)][1..m])",
                                         "sum(i + @ for i in 1..a + 2)"};
  bool errs = writer->is_risky && !random_below(writer->random, 12);
  write_text(writer, depth <= 0 ? "@" : errs ? PICK(writer, MISTAKES) : PICK(writer, FORMS), depth - 1);
}

static void write_text(Writer *writer, const char *text, int depth) {
  static const char *const CONDITIONS[] = {"$ < $", "@ == 1", "@ > 0 and $ != 1", "@ == 0 or @ < @"};
  for (; *text; text++) {
    if (*text == '$')
      write_number(writer, depth);
    else if (*text == '?')
      write_text(writer, PICK(writer, CONDITIONS), depth - 1);
    else if (*text == '@') /* the latest names, which are the draws, are the likeliest */
      buffer_add(
          writer->out,
          writer->names[writer->name_count - 1 -
                        random_below(writer->random, 1 + random_below(writer->random, writer->name_count))]);
    else
      buffer_add_char(writer->out, *text);
  }
}

static void write_line(Writer *writer, const char *text) {
  write_text(writer, text, 2);
  buffer_add_char(writer->out, '\n');
}

/* A line in which # stands for the name that it binds. */
static void write_binding(Writer *writer, const char *text, const char *name) {
  Buffer line = {0};
  for (; *text; text++) *text == '#' ? buffer_add(&line, name) : buffer_add_char(&line, *text);
  write_line(writer, line.bytes);
  buffer_free(&line);
  writer->names[writer->name_count++] = name;
}

static void write_amount(Writer *writer) {
  static const char *const AMOUNTS[] = {"cost 9 + $ + $",
                                        "cost 2 * ($ + $) + 9",
                                        "reward ($ - $) / 3",
                                        "cost abs($) if ?",
                                        "cost $ * k for k in 0..@ mod 2",
                                        "cost abs($) / 7^25",
                                        "cost abs(k - $) for k in 1..3 if k != @",
                                        "cost 9 + mix(@, @)",
                                        "cost 9 + (if a < b then $ - @ else 2 * $) if m < a"};
  bool is_dead = writer->is_risky && !random_below(writer->random, 6);
  write_line(writer, is_dead ? "cost inf if @ + @ == 4" : PICK(writer, AMOUNTS));
}

static void write_ending(Writer *writer) {
  static const char *const OF_A[] = {"next a = $ mod 3", "next a = max(0, min(2, $))",
                                     "next a = $ mod 3 if ?", ""};
  static const char *const OF_OTHERS[] = {"next (b, xs) = ($ mod 3, [@ mod 2, $ mod 2])",
                                          "next b = $ mod 3",
                                          "next xs[1 + @ mod 2] = $ mod 2",
                                          "next xs[k] = (k * $) mod 2 for k in 1..2 if ?",
                                          "next b = (b + 1) mod 3",
                                          "next (xs[1], xs[2]) = ($ mod 2, @ mod 2)",
                                          "next (xs[1], b) = pair(@, $)",
                                          "next xs = [(xs[k] + [@, $][k]) mod 2 for k in 1..2]",
                                          "next xs[m + 1] = $ mod 2",
                                          "next (b, xs) = ($ mod 3, sort([@ mod 2, xs[1]]))"};
  write_line(writer, writer->is_risky && !random_below(writer->random, 5) ? "next a = abs(@ + @) div 2"
                                                                          : PICK(writer, OF_A));
  write_line(writer, PICK(writer, OF_OTHERS));
}

static void write_decision(Writer *writer, const char *name, bool counts_steps, bool has_horizon) {
  static const char *const DRAWS[] = {"chance # in 0..2",
                                      "chance # in 0..1 + $ mod 2",
                                      "chance # in {0: 1/3, 1: 1/2, $ mod 3: 1/6}",
                                      "chance # in 0..2 with (if # == @ mod 3 then 1/2 else 1/4)",
                                      "chance # in 0..1 with (1 + mix(#, @) mod 2 * 0) / 2",
                                      "chance # in (if a > 0 then [xs[a], 2] else 0..2)",
                                      "chance (#, _) in [(0, 1), (@, 2), (1, 3)]",
                                      "chance # in (if ? then [0, 0, 1] else [k for k in 0..@ mod 3])",
                                      "chance # in {k mod 2 for k in 0..1 + abs(@)}",
                                      "adversary # in 0..2 if # != @"};
  static const char *const DRAWN[] = {"d1", "d2", "d3"}, *const LETS[] = {"u0", "u1", "u2", "u3"};
  size_t outer = writer->name_count,
         draws = random_below(writer->random, 8) ? 1 + random_below(writer->random, 3) : 0;
  buffer_format(writer->out, "decision %s(", name);
  write_binding(writer, "# in 0..1) {", "m");
  if (!random_below(writer->random, 4)) write_line(writer, "when m == 0 or ?");
  bool ends_early = !random_below(writer->random, 8);
  if (ends_early) write_ending(writer);
  for (size_t i = 0; i <= draws; i++) {
    if (i)
      write_binding(writer, DRAWS[random_below(writer->random, COUNT_OF(DRAWS) - writer->is_game)],
                    DRAWN[i - 1]);
    if (random_below(writer->random, 2))
      write_binding(writer, random_below(writer->random, 4) ? "let # = $" : "let (#, _) = ($, @)", LETS[i]);
    if (!counts_steps && (i == draws || random_below(writer->random, 2))) write_amount(writer);
  }
  if (!ends_early && !random_below(writer->random, 8)) {
    write_line(writer, has_horizon || random_below(writer->random, 2) ? "finish" : "become M(a = $ mod 3)");
  } else {
    if (!ends_early) write_ending(writer);
    if (has_horizon) write_line(writer, "next t = t + 1");
  }
  write_line(writer, "}");
  writer->name_count = outer;
}

static void write_model(Buffer *out, Random *random) {
  static const char *const OBJECTIVES[] = {"minimize steps", "minimize cost", "maximize reward\ndiscount 0.9",
                                           "minimize cost\ndiscount 1/2", "minimize average cost"};
  Writer writer = {out, random, {"a", "b"}, 2, .is_game = !random_below(random, 4)};
  writer.is_risky = !random_below(random, 3);
  size_t objective = random_below(random, COUNT_OF(OBJECTIVES));
  bool has_horizon = !random_below(random, 3);
  write_line(&writer, writer.is_game ? "minimax game M {" : "model M {");
  write_line(&writer, "state a: 0..2 = 1\nstate b: 0..2 = 0\n"
                      "state xs: list[2] of 0..1 = [0, 1]\nstate t: 0..3 = 0\n"
                      "let both = a + b\ndef sold(n) = min(n, a) + xs[2]");
  write_decision(&writer, "go", !objective, has_horizon);
  write_decision(&writer, "run", !objective, has_horizon);
  write_line(&writer, has_horizon                                ? "terminal t == 3"
                      : objective < 2 || random_below(random, 2) ? "terminal a == 2"
                                                                 : "");
  if (!random_below(random, 8)) write_line(&writer, "symmetry t = t");
  if (!writer.is_game) write_line(&writer, OBJECTIVES[objective]);
  write_line(&writer, "}\ndef twice(n) = 2 * n\n"
                      "def mix(x, y, c = x + 1, spare = 0) = twice(x) + c * y\n"
                      "def pair(x, y) = ((x + y) mod 2, y mod 3)\n"
                      "def safe(x, y) = if x == y then 0 else twice(4 div (x - y) + x)\n"
                      "def dot(us, vs) = sum(us[i] * vs[i] for i in 1..len(us))\n"
                      "def rows(us, vs) = sum(sum(u * v for v in vs if v != u) for u in us)\nprint M");
}

/* ---- Answers ---- */

typedef struct Tally {
  size_t models, solved, shared_moves, written_moves;
} Tally;

/* False after an error. */
static bool write_answer(Session *session, Span span, Builtin question, Value position, Buffer *out) {
  Value answer = session_ask(session, span, question, &position, 1);
  if (value_is_none(answer))
    diagnostic_write(out, session_machine(session)->error, false);
  else
    value_write(out, answer);
  buffer_add_char(out, '\n');
  machine_drop_error(session_machine(session));
  value_release(answer);
  return !value_is_none(answer);
}

static void count_moves(Task *task, Tally *tally) {
  Expansion expansion = {.may_share = true};
  if (solve_expand(&task->context, task->start, &expansion))
    ARRAY_EACH (move, &expansion.moves) {
      OutcomeKind kind = expansion.outcomes.items[move->outcome].kind;
      tally->shared_moves += kind == OUTCOME_SHARED;
      tally->written_moves += kind == OUTCOME_CHANCE || kind == OUTCOME_ADVERSARY;
    }
  expansion_free(&expansion);
}

static void stop_sharing(Session *session, Span span, Value start, SpaceOptions options) {
  Task task;
  task_open(&task, session, span, start, options);
  sharing_free(task.space->sharing);
  task.space->sharing = NULL;
  task_close(&task);
}

static void write_short_value(Session *session, Span span, Value start, bool shares, Buffer *out) {
  if (!shares) stop_sharing(session, span, start, (SpaceOptions){.without_symmetry = true});
  Value value = horizon_value(session, &(Call){.arguments = &start, .span = span}, start, VALUE_NONE, 2, 0);
  if (!value_is_none(value)) value_write(out, value);
  machine_drop_error(session_machine(session));
  value_release(value);
}

/* Without a tally, nothing is shared. */
static void write_answers(const IrProgram *program, Tally *tally, Buffer *out) {
  Budget budget = budget_start(&ORMSC_DEFAULT_HOST, 0, 0);
  Session *session = session_new(program, &budget, (OrmscOptions){.native = ORMSC_NATIVE_NEVER}, STACK_BYTES);
  budget.eager = true;
  Span span = program->queries->span;
  Values start = {0};
  Task task;
  assert_true(query_evaluate(session_machine(session), program->queries, &start));
  if (!tally) stop_sharing(session, span, start.items[0], (SpaceOptions){0});
  bool solved = write_answer(session, span, BUILTIN_VALUE, start.items[0], out);
  if (position_model(start.items[0])->kind == IR_MODEL)
    write_short_value(session, span, start.items[0], tally, out);
  Value states = solved ? session_ask(session, span, BUILTIN_STATES, start.items, 1) : VALUE_NONE;
  machine_drop_error(session_machine(session));
  for (size_t i = 0; !value_is_none(states) && i < collection_count(states) && i < MOST_STATES; i++) {
    static const Builtin QUESTIONS[] = {BUILTIN_VALUE, BUILTIN_BEST, BUILTIN_CHOICE};
    Value state = collection_at(states, i);
    value_write(out, state);
    for (size_t j = 0; j < COUNT_OF(QUESTIONS); j++) write_answer(session, span, QUESTIONS[j], state, out);
    value_release(state);
  }
  ARRAY_EACH (warning, &session_machine(session)->messages.warnings) diagnostic_write(out, *warning, false);
  if (tally) tally->solved += solved;
  if (tally && solved && position_model(start.items[0])->kind == IR_MODEL) {
    task_open(&task, session, span, start.items[0], (SpaceOptions){0});
    count_moves(&task, tally);
    task_close(&task);
  }
  value_release(states);
  values_free(&start);
  session_free(session);
}

static void check_model(uint64_t seed, Tally *tally) {
  Buffer source = {0}, written = {0}, shared = {0};
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  write_model(&source, &(Random){seed});
  const IrProgram *program =
      compile(&arena, &(CompileOptions){.path = "random.orms", .text = source.bytes, .length = source.length},
              &diagnostics);
  if (program) {
    tally->models++;
    write_answers(program, NULL, &written);
    write_answers(program, tally, &shared);
    if (strcmp(written.bytes, shared.bytes) != 0) {
      fprintf(stderr, "%s\nas written:\n%s\nshared:\n%s", source.bytes, written.bytes, shared.bytes);
      fail_msg("seed %d", (int)seed);
    }
  }
  diagnostics_free(&diagnostics);
  arena_free(&arena);
  buffer_free(&source);
  buffer_free(&written);
  buffer_free(&shared);
}

static void sharing_changes_no_answer(void **unused) {
  (void)unused;
  const char *wanted = getenv("DRAWS_MODELS");
  size_t count = wanted ? strtoul(wanted, NULL, 10) : USUAL_MODELS;
  Tally tally = {0};
  for (size_t seed = 0; seed < count; seed++) check_model(seed, &tally);
  print_message("%zu models, %zu solved; %zu first moves shared, %zu as written\n", tally.models,
                tally.solved, tally.shared_moves, tally.written_moves);
  /* Sharing that always gave up would agree too. */
  assert_true(tally.models * 4 >= count * 3);
  assert_true(tally.solved * 2 >= tally.models && tally.solved < tally.models);
  assert_true(tally.shared_moves > 2 * tally.written_moves && tally.written_moves);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(sharing_changes_no_answer)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
