/* The public interface, on a made-up host: files in memory, a clock that ticks when read, and no compiler. */
#include "tests/helpers/testing.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "include/ormsc.h"
#include "support/buffer.h"

#define GAME(name) "impartial game " name " { state n = 2; decision take { when n > 0; next n = n - 1 } }\n"
#define TWO_GAMES GAME("First") GAME("Last")
#define STAIRS                                                                                               \
  "model Stairs { param top = 5; state at = 0\n decision up(k in 1..2) { when at + k <= top; next at = at "  \
  "+ k }\n terminal at == top; minimize steps }\n"
#define ENDLESS                                                                                              \
  "model Walk { state x: int = 0; decision go { next x = x + 1 }; terminal x < 0; minimize steps }\n"

static const char *const FILES[][2] = {
    {"stairs.orms", STAIRS},
    {"main.orms", "import \"stairs.orms\"\nprint sum(read(\"data.json\")), value(Stairs)\n"},
    {"data.json", "[1, 2, 0.5]"},
    {"pennies.csv", "3,-1\n-2,1\n"},
    {"exercise.orms",
     "test \"one\" { assert student.n == 1 }\ntest \"odd\" { assert student.n mod 2 == 1 }\n"},
    {"ann.orms", "let n = 3\n"},
};

typedef struct Fixture {
  OrmscHost host;
  OrmscOptions options;
  Ormsc *ormsc;
  atomic_long ticks;
  Buffer heard; /* a line for each output: its kind, value, bounds and places */
  Buffer texts;
  const char *const *lines; /* a human's */
} Fixture;

static const char *read_file(void *context, const char *path, size_t limit, char **bytes, size_t *length) {
  (void)context, (void)limit;
  for (size_t i = 0; i < COUNT_OF(FILES); i++) {
    if (strcmp(path, FILES[i][0]) != 0) continue;
    *length = strlen(FILES[i][1]);
    *bytes = memory_string(FILES[i][1], *length);
    return NULL;
  }
  return "there is no such file";
}

static char *resolve(void *context, const char *path) {
  (void)context;
  return memory_string(path, strlen(path));
}

/* A millisecond for each look. */
static double seconds(void *fixture, OrmscClock clock) {
  (void)clock;
  return (double)++((Fixture *)fixture)->ticks / 1000;
}

static OrmscStatus listen(void *user, const OrmscOutput *output) {
  Fixture *fixture = user;
  Buffer *heard = &fixture->heard;
  if (output->role == ORMSC_IS_PROGRESS) return ORMSC_DONE;
  buffer_format(heard, "%s%s %s", output->role == ORMSC_IS_VISIBLE ? "visible " : "",
                output->kind ? output->kind : "?", output->value ? output->value : "?");
  if (output->lower) buffer_format(heard, " in %s..%s", output->lower, output->upper);
  if (output->place.file) buffer_format(heard, " at %zu:%zu", output->place.line, output->place.column);
  if (output->declared.file)
    buffer_format(heard, " from %zu:%zu", output->declared.line, output->declared.column);
  buffer_add(heard, "\n");
  if (output->text) buffer_add(&fixture->texts, output->text);
  if (output->json) buffer_add(&fixture->texts, output->json);
  return ORMSC_DONE;
}

static const char *read_line(void *user, const char *prompt) {
  (void)prompt;
  return *((Fixture *)user)->lines++;
}

static int set_up(void **state) {
  Fixture *fixture = *state = memory_zeroed(1, sizeof *fixture);
  fixture->host = (OrmscHost){.files = {read_file, resolve, NULL}, .context = fixture, .seconds = seconds};
  fixture->options = (OrmscOptions){.listen = listen, .read_line = read_line, .user = fixture};
  fixture->ormsc = ormsc_open(&fixture->host, &fixture->options);
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  ormsc_close(fixture->ormsc);
  buffer_free(&fixture->heard);
  buffer_free(&fixture->texts);
  free(fixture);
  return 0;
}

static void assert_has(const Buffer *text, const char *part) {
  if (!strstr(buffer_string(text), part)) fail_msg("no \"%s\" in:\n%s", part, buffer_string(text));
}

/* Five stairs, at most two at a time, take three steps; nine take five. */
static void runs_the_hosts_files_with_parameters(void **state) {
  Fixture *f = *state;
  assert_int_equal(ormsc_run(f->ormsc, "main.orms", NULL), ORMSC_DONE);
  assert_string_equal(buffer_string(&f->texts), "7/2 3\n");
  f->options.defines = (OrmscTexts){(const char *[]){"top=9"}, 1};
  assert_int_equal(ormsc_run(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_has(&f->heard, "model 5 in 5..5");
  /* It is on the disk, but this host does not have it. */
  assert_int_equal(ormsc_run(f->ormsc, "examples/sequential/hanoi.orms", NULL), ORMSC_ERROR);
  assert_has(&f->heard, "there is no such file");
}

/* (ad - bc) / (a + d - b - c) = 1/7. */
static void gives_a_result_in_each_form(void **state) {
  Fixture *f = *state;
  f->options.format = ORMSC_LATEX;
  assert_int_equal(ormsc_run(f->ormsc, "pennies.csv", NULL), ORMSC_DONE);
  assert_has(&f->heard, "matrix 1/7 in 1/7..1/7");
  assert_has(&f->texts, "\\begin{tabular}");
  f->options.format = ORMSC_CSV;
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", "table k, k * k for k in 2..3"), ORMSC_DONE);
  assert_has(&f->texts, "2,4\n3,9\n");
  f->options.json = true;
  assert_int_equal(ormsc_run(f->ormsc, "pennies.csv", NULL), ORMSC_DONE);
  assert_has(&f->texts, "\"value\": \"1/7\"");
}

/* Three counters, of which a move takes one: the Grundy value is 3 mod 2. */
static void every_solve_has_a_kind_and_a_value(void **state) {
  Fixture *f = *state;
  const char *text = GAME("Row") "minimax game Pick { state n = 0\n decision add(k in 1..2) { next n = 1; "
                                 "reward k }\n terminal n > 0 }\n"
                                 "solve Row(3)\nsolve {2 | 4}\nsolve Pick\n";
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", text), ORMSC_DONE);
  assert_has(&f->heard, "impartial * ");
  assert_has(&f->heard, "partizan 3 ");
  assert_has(&f->heard, "minimax 2 ");
}

static void tells_mistakes_with_their_places(void **state) {
  Fixture *f = *state;
  assert_int_equal(ormsc_check(f->ormsc, "t.orms", "let a = 1\nprint a + zebra\n"), ORMSC_ERROR);
  assert_has(&f->heard, " at 2:11\n");
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", "assert 1 == 2"), ORMSC_FAILED);
}

static void analyzes_a_broken_file(void **state) {
  Fixture *f = *state;
  const char *text = "param size = 1 # note\nprint abs(size) +\n";
  assert_int_equal(ormsc_analyze(f->ormsc, "t.orms", text, strlen(text) - 1), ORMSC_ERROR);
  assert_has(&f->heard, "? ? at 1:16\n");
  assert_has(&f->heard, "builtin abs at 2:7\nparam size at 2:11 from 1:7\n");
  assert_has(&f->heard, "visible param size from 1:7\n");
}

static void keeps_time_by_the_hosts_clock(void **state) {
  Fixture *f = *state;
  f->options.time_limit = 0.05;
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", ENDLESS), ORMSC_LIMIT);
  assert_in_range(f->ticks, 50, 70);
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", "print 1"), ORMSC_DONE);
}

static void names_settings_in_the_hosts_words(void **state) {
  Fixture *f = *state;
  const char *slow = "print sum(k mod 7 for k in 1..10^12)";
  f->options.time_limit = 0.05;
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", slow), ORMSC_LIMIT);
  assert_has(&f->texts, "raise the limit with option time_limit");
  f->host.words[ORMSC_WORD_TIME_LIMIT] = "the slider";
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", slow), ORMSC_LIMIT);
  assert_has(&f->texts, "raise the limit with the slider");
}

static void solves_without_a_compiler(void **state) {
  Fixture *f = *state;
  f->options.native = ORMSC_NATIVE_ALWAYS;
  f->options.statistics = true;
  assert_int_equal(ormsc_run(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_has(&f->heard, "model 3");
  assert_has(&f->texts, "as there is no C compiler");
}

static void *cancel_once_at_work(void *fixture) {
  Fixture *f = fixture;
  while (f->ticks < 20) sched_yield();
  ormsc_cancel(f->ormsc);
  return NULL;
}

static void another_thread_cancels_one_call(void **state) {
  Fixture *f = *state;
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, cancel_once_at_work, f), 0);
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", "print sum(k mod 7 for k in 1..10^15)"), ORMSC_CANCELLED);
  pthread_join(thread, NULL);
  assert_false(ormsc_is_cancelled(f->ormsc));
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", "print 1"), ORMSC_DONE);
}

static void steps_through_a_model(void **state) {
  Fixture *f = *state;
  OrmscPosition at;
  assert_int_equal(ormsc_take(f->ormsc, 0, &at), ORMSC_ERROR);
  assert_int_equal(ormsc_start(f->ormsc, "stairs.orms", NULL, &at), ORMSC_DONE);
  assert_int_equal(at.decisions.count, 2);
  assert_string_equal(at.decisions.items[0], "up(1)");
  assert_int_equal(ormsc_take(f->ormsc, 2, &at), ORMSC_ERROR);
  for (int i = 0; i < 2; i++) assert_int_equal(ormsc_take(f->ormsc, 0, &at), ORMSC_DONE);
  assert_non_null(strstr(at.text, "at = 2"));
  while (!at.has_ended) {
    assert_int_equal(ormsc_advise(f->ormsc, &at), ORMSC_DONE);
    assert_string_equal(at.value, "4");
    assert_int_equal(ormsc_take(f->ormsc, at.best, &at), ORMSC_DONE);
  }
  assert_string_equal(at.total, "4");
}

static void a_position_outlives_a_limit(void **state) {
  Fixture *f = *state;
  OrmscPosition at;
  f->options.time_limit = 0.05;
  assert_int_equal(ormsc_start(f->ormsc, "t.orms", ENDLESS, &at), ORMSC_DONE);
  assert_int_equal(ormsc_advise(f->ormsc, &at), ORMSC_LIMIT);
  assert_int_equal(ormsc_take(f->ormsc, 0, &at), ORMSC_DONE);
  assert_string_equal(at.text, "Walk(x = 1)");
}

/* Who takes the last of two counters moves second. */
static void steps_through_a_game(void **state) {
  Fixture *f = *state;
  OrmscPosition at;
  assert_int_equal(ormsc_start(f->ormsc, "t.orms", TWO_GAMES, &at), ORMSC_DONE);
  assert_int_equal(ormsc_advise(f->ormsc, &at), ORMSC_DONE);
  assert_string_equal(at.value, "-1");
  assert_int_equal(ormsc_take(f->ormsc, 0, &at), ORMSC_DONE);
  assert_true(at.right_moves && !at.has_ended);
  assert_int_equal(ormsc_take(f->ormsc, 0, &at), ORMSC_DONE);
  assert_true(at.has_ended);
  assert_string_equal(at.total, "-1");
}

static void gives_no_advice_with_open_cards(void **state) {
  static const char COIN[] = "minimax game Coin { state side = 0; sees Right = 0\n"
                             "decision hide(k in 1..2) { when side == 0; next side = k }\n"
                             "decision guess(k in 1..2) { when side > 0; reward abs(k - side); finish } }\n";
  Fixture *f = *state;
  OrmscPosition at;
  assert_int_equal(ormsc_start(f->ormsc, "t.orms", COIN, &at), ORMSC_DONE);
  assert_int_equal(ormsc_take(f->ormsc, 0, &at), ORMSC_DONE);
  assert_int_equal(ormsc_advise(f->ormsc, &at), ORMSC_ERROR);
  assert_int_equal(ormsc_take(f->ormsc, 1, &at), ORMSC_DONE);
  assert_string_equal(at.total, "1");
}

static void the_tools_need_no_system(void **state) {
  Fixture *f = *state;
  assert_int_equal(ormsc_graph(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_has(&f->texts, "digraph");
  assert_int_equal(ormsc_page(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_has(&f->texts, "</html>");
  assert_int_equal(ormsc_simulate(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_has(&f->texts, "1,000 runs");
  f->lines = (const char *[]){"up(2)", "up(2)", "up(1)", NULL};
  assert_int_equal(ormsc_play(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_null(*f->lines);
}

static void a_live_page_asks_for_positions(void **state) {
  Fixture *f = *state;
  assert_int_equal(ormsc_page_more(f->ormsc, "0"), ORMSC_ERROR);
  assert_has(&f->heard, "no live page");
  f->options.live = true;
  assert_int_equal(ormsc_page(f->ormsc, "stairs.orms", NULL), ORMSC_DONE);
  assert_int_equal(ormsc_page_more(f->ormsc, "0"), ORMSC_DONE);
  assert_has(&f->texts, "{\"numbers\": [0, 1, 2]");
  const char *strays[] = {"", "-1", "1 2", "6", "4294967296", "99999999999999999999999"};
  for (size_t i = 0; i < sizeof strays / sizeof *strays; i++)
    assert_int_equal(ormsc_page_more(f->ormsc, strays[i]), ORMSC_ERROR);
  assert_int_equal(ormsc_page_more(f->ormsc, "2"), ORMSC_DONE);
  assert_int_equal(ormsc_run(f->ormsc, "t.orms", "print 1"), ORMSC_DONE);
  assert_int_equal(ormsc_page_more(f->ormsc, "0"), ORMSC_ERROR);
}

static void grades_in_this_process(void **state) {
  Fixture *f = *state;
  size_t tests, length;
  assert_int_equal(ormsc_grade_begin(f->ormsc, "exercise.orms", &tests), ORMSC_DONE);
  ormsc_grade_add(f->ormsc, "ann.orms", NULL);
  for (size_t job = 0; job < tests; job++) {
    char *reply = ormsc_grade_run(f->ormsc, job, &length);
    ormsc_grade_record(f->ormsc, job, ORMSC_JOB_REPLIED, reply);
    free(reply);
  }
  assert_int_equal(ormsc_grade_end(f->ormsc), ORMSC_FAILED);
  assert_has(&f->texts, "ann.orms: 1 of 2");
}

/* `wanted` is the position, or a part of the error's message. `expressions` ends with NULL. */
static void assert_subject(Fixture *f, const char *source, const char **expressions, const char *wanted) {
  f->options.expressions = (OrmscTexts){expressions, 0};
  while (expressions[f->options.expressions.count]) f->options.expressions.count++;
  OrmscPosition position;
  if (ormsc_start(f->ormsc, "games.orms", source, &position))
    assert_has(&f->heard, wanted);
  else
    assert_string_equal(position.text, wanted);
}

static void the_subject_is_chosen_in_order(void **state) {
  const char *solving = TWO_GAMES "print 1\nsolve First(3)\nsolve Last(4)\n";
  assert_subject(*state, solving, (const char *[]){"Last(5)", NULL}, "Last(n = 5)");
  assert_subject(*state, solving, (const char *[]){NULL}, "First(n = 3)");
  assert_subject(*state, TWO_GAMES "print 1\n", (const char *[]){NULL}, "Last(n = 2)");
  assert_subject(*state, TWO_GAMES, (const char *[]){NULL}, "Last(n = 2)");
}

static void there_must_be_one_subject(void **state) {
  assert_subject(*state, TWO_GAMES, (const char *[]){"First", "Last", NULL}, "works on one position");
  assert_subject(*state, "import heaps\nprint 1\n", (const char *[]){NULL}, "no `solve` line and no model");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(runs_the_hosts_files_with_parameters),
      TEST(gives_a_result_in_each_form),
      TEST(every_solve_has_a_kind_and_a_value),
      TEST(tells_mistakes_with_their_places),
      TEST(analyzes_a_broken_file),
      TEST(keeps_time_by_the_hosts_clock),
      TEST(names_settings_in_the_hosts_words),
      TEST(solves_without_a_compiler),
      TEST(another_thread_cancels_one_call),
      TEST(steps_through_a_model),
      TEST(a_position_outlives_a_limit),
      TEST(steps_through_a_game),
      TEST(gives_no_advice_with_open_cards),
      TEST(the_tools_need_no_system),
      TEST(a_live_page_asks_for_positions),
      TEST(grades_in_this_process),
      TEST(the_subject_is_chosen_in_order),
      TEST(there_must_be_one_subject),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
