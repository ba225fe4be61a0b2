/* The clock of ormsc-ticking, which moves only when it is read. As ormsc reads it after each fixed amount of
   work, a limit strikes at the same point on every machine, under any load. */
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

enum { TICKS_IN_A_SECOND = 10000, TICK_NANOSECONDS = 100000, DAY_SECONDS = 86400 };

/* Only the watchdog asks for the time of day. With LATE set, it alone finds that a day has passed. */
int clock_gettime(clockid_t clock, struct timespec *now) { // NOLINT(readability-inconsistent-*)
  static long ticks;
  static _Thread_local bool is_watchdog;
  if (clock == CLOCK_REALTIME) {
    is_watchdog = true;
    return timespec_get(now, TIME_UTC) ? 0 : -1;
  }
  if (is_watchdog) {
    *now = (struct timespec){.tv_sec = getenv("LATE") ? DAY_SECONDS : 0};
    return 0;
  }
  ticks++;
  *now = (struct timespec){ticks / TICKS_IN_A_SECOND, ticks % TICKS_IN_A_SECOND * TICK_NANOSECONDS};
  return 0;
}
