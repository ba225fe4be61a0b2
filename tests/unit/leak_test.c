/* Ten thousand runs in one process leak no memory, files or processes. Under ASan, LeakSanitizer finds a
   single lost byte; elsewhere the allocator's count must stay flat. */
#include "tests/helpers/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>

#include "runtime/host/posix.h"
#include "support/memory.h"

enum { RUNS = 10000, BATCH = 100, WARMING_RUNS = 1000, RUNS_FOR_A_KERNEL = 2501, HIGHEST_FILE = 256 };

#define STAIRS(line)                                                                                         \
  "model Stairs { state at: 0..4 = 0\n decision up(k in 1..2) { " line                                       \
  "; next at = at + k }\n terminal at == 4; minimize steps }\n"
#define RIGHT_STAIRS STAIRS("when at + k <= 4")

static OrmscStatus step_once(Ormsc *ormsc, const char *path, const char *text) {
  OrmscPosition position;
  OrmscStatus status = ormsc_start(ormsc, path, text, &position);
  if (!status) status = ormsc_advise(ormsc, &position);
  return status ? status : ormsc_take(ormsc, position.best, &position);
}

static OrmscStatus analyze(Ormsc *ormsc, const char *path, const char *text) {
  return ormsc_analyze(ormsc, path, text, 0);
}

static const struct {
  OrmscStatus (*call)(Ormsc *ormsc, const char *path, const char *text);
  const char *text;
  OrmscStatus status;
} CASES[] = {
    {ormsc_run, RIGHT_STAIRS, ORMSC_DONE},
    {ormsc_run,
     "model Coin { state n = 2\n decision toss { chance k in 0..1; next n = n - k }\n terminal n == 0; "
     "minimize steps }",
     ORMSC_DONE},
    {ormsc_run,
     "impartial game Heap { state n = 5; decision take(k in 1..2) { when k <= n; next n = n - k } }",
     ORMSC_DONE},
    {ormsc_run,
     "minimax game Pick { state n = 0\n decision add(k in 1..2) { next n = n + k; reward k }\n terminal n > "
     "2 }",
     ORMSC_DONE},
    {ormsc_run, "solve matrix([[3, -1], [-2, 1]])\nsolve {2 | -1} + *", ORMSC_DONE},
    {ormsc_run, "def f(n) = if n < 2 then 1 else n * f(n - 1)\ntable k, f(30 * k) / 7 for k in 1..2",
     ORMSC_DONE},
    {ormsc_run, "assert [1, 2^70] == [1]", ORMSC_FAILED},
    {ormsc_run, "print (1 +\nlet = zebra", ORMSC_ERROR},
    {ormsc_run, STAIRS("when true"), ORMSC_ERROR},
    {ormsc_run, "print read(\"no such file.csv\")", ORMSC_ERROR},
    {ormsc_run,
     "model Walk { state x: int = 0; decision go { next x = x + 1 }; terminal x < 0; minimize steps }",
     ORMSC_CANCELLED},
    {step_once, RIGHT_STAIRS, ORMSC_DONE},
    {step_once, "solve matrix([[(1, 2)]])", ORMSC_ERROR},
    {ormsc_simulate, "solve matrix([[(2^70, 1), (0, 0)], [(0, 0), (1, 2^70)]])", ORMSC_DONE},
    {ormsc_graph, RIGHT_STAIRS, ORMSC_DONE},
    {ormsc_simulate, RIGHT_STAIRS, ORMSC_DONE},
    {analyze, RIGHT_STAIRS "print Stairs(at = ", ORMSC_ERROR},
};

typedef struct Canceller {
  Ormsc *ormsc;
  int looks_left;
} Canceller;

/* Cancelling from the clock strikes in the middle of a solve, and at the same point every time. */
static double seconds(void *context, OrmscClock clock) {
  Canceller *canceller = context;
  if (canceller->looks_left && !--canceller->looks_left) ormsc_cancel(canceller->ormsc);
  return ORMSC_DEFAULT_HOST.seconds(NULL, clock);
}

static int count_open_files(void) {
  int count = 0;
  for (int file = 0; file < HIGHEST_FILE; file++) count += fcntl(file, F_GETFD) >= 0;
  return count;
}

/* One context's runs, from number `*first` on. Gives how many of them ended with the wrong status. */
static int run_batch(void *first, size_t stack_bytes) {
  (void)stack_bytes;
  Canceller canceller = {0};
  OrmscHost host = ORMSC_DEFAULT_HOST;
  host.context = &canceller;
  host.seconds = seconds;
  OrmscOptions options = {.runs = 3};
  canceller.ormsc = ormsc_open(&host, &options);
  int wrong = 0;
  for (size_t run = *(size_t *)first; run < *(size_t *)first + BATCH; run++) {
    bool is_compiled = run % RUNS_FOR_A_KERNEL == 0;
    size_t index = is_compiled ? 0 : run % COUNT_OF(CASES);
    options.native = is_compiled ? ORMSC_NATIVE_ALWAYS : ORMSC_NATIVE_NEVER;
    options.json = run % 4 == 0;
    options.statistics = run % 7 == 0;
    options.explain = run % 11 == 0;
    canceller.looks_left = CASES[index].status == ORMSC_CANCELLED ? 6 : 0;
    OrmscStatus status = CASES[index].call(canceller.ormsc, "case.orms", CASES[index].text);
    if (status != CASES[index].status && !wrong++)
      print_error("status %d in run %zu, of\n%s\n", status, run, CASES[index].text);
  }
  ormsc_close(canceller.ormsc);
  return wrong;
}

/* Each batch has a thread of its own, as malloc counts the blocks in a thread's cache until that ends. */
static void ten_thousand_runs_leak_nothing(void **state) {
  (void)state;
  int files = count_open_files();
  size_t allocated = 0;
  for (size_t run = 0; run < RUNS; run += BATCH) {
    if (run == WARMING_RUNS) allocated = posix_memory_allocated();
    assert_int_equal(ORMSC_DEFAULT_HOST.with_stack(NULL, run_batch, &run), 0);
  }
  assert_int_equal(count_open_files(), files);
  assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
  /* The least block, lost in each run of just one case, would come to 19,200 bytes. Without a count, as under
     a sanitizer, the peak stands in and says nothing. */
  if (posix_memory_allocated() < ORMSC_DEFAULT_HOST.memory(NULL, ORMSC_MEMORY_PEAK))
    assert_in_range(posix_memory_allocated(), 0, allocated + 8192);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(ten_thousand_runs_leak_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
