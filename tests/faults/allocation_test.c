/* Whichever allocation fails, the run ends with status 3 and a message. $FAULT_SAMPLES asks for
   more tries. */
#include <stdlib.h>
#include <string.h>

#include "support/random.h"
#include "tests/helpers/process.h"
#include "tests/helpers/testing.h"

enum { SAMPLES = 24, STATUS_LIMIT = 3 };

/* Gives false if the command did not get as far as that allocation. */
static bool fails_cleanly(const char *arguments, uint64_t first, bool for_good) {
  Buffer command = {0};
  buffer_format(&command, "FAIL_FIRST=%lu FAIL_LAST=%lu exec \"$ORMSC-failing\" %s", (unsigned long)first,
                for_good ? -1UL : (unsigned long)first, arguments);
  Process run = process_run(NULL, command.bytes);
  bool reached = run.status != 0;
  if (reached && (run.status != STATUS_LIMIT || !strstr(buffer_string(&run.err), "memory")))
    fail_msg("%s: status %d\n%s", command.bytes, run.status, buffer_string(&run.err));
  process_release(&run);
  buffer_free(&command);
  return reached;
}

static void run_short_of_memory(void **state) {
  const char *arguments = *state, *wanted = getenv("FAULT_SAMPLES");
  uint64_t bound = 1;
  while (fails_cleanly(arguments, bound, false)) bound *= 2;
  assert_true(bound > 1);
  Random random = {1};
  for (long i = wanted ? strtol(wanted, NULL, 10) : SAMPLES; i > 0; i--)
    fails_cleanly(arguments, 1 + random_below(&random, bound), i % 4 == 0);
}

#define COMMAND(arguments)                                                                                   \
  { arguments, run_short_of_memory, NULL, NULL, arguments }

int main(void) {
  const struct CMUnitTest tests[] = {
      COMMAND("run examples/sequential/princes_pub.orms --explain --stats"),
      COMMAND("run examples/uncertainty/machine_replacement.orms --json"),
      COMMAND("run examples/games/kayles.orms --format latex"),
      COMMAND("run examples/games/positive_and_fuzzy.orms"),
      COMMAND("run examples/games/hexapawn.orms"),
      COMMAND("run examples/matrix/payoffs.csv"),
      COMMAND("run examples/matrix/exam.orms -e 'read(\"tests/cases/data/data/game.json\")' -e 3^500"),
      COMMAND("check examples/games/domineering.orms"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
