#include "runtime/query/playbook/tours.h"

#include <float.h>
#include <time.h>

/* One slip can make a puzzle far harder to solve than it was, so a question may have to be given up. The
   allowance stops it through the budget. It counts states, so that the result is the same on every machine;
   processor time is a backstop for models whose states are slow to work out. */
typedef struct Allowance {
  Budget *budget;
  Budget before;
  uint64_t last_state;
  clock_t last_tick; /* 0 for none */
  bool stopped;
} Allowance;

static void watch_allowance(void *context, const Budget *budget) {
  Allowance *allowance = context;
  if (allowance->before.on_progress)
    allowance->before.on_progress(allowance->before.progress_context, budget);
  bool is_late = allowance->last_tick && clock() > allowance->last_tick;
  if (budget->states <= allowance->last_state && !is_late) return;
  allowance->stopped = true;
  allowance->budget->time_limit = DBL_MIN;
}

static void allowance_start(Allowance *allowance, Budget *budget) {
  *allowance = (Allowance){.budget = budget, .before = *budget, .last_state = UINT64_MAX};
  budget->on_progress = watch_allowance;
  budget->progress_context = allowance;
}

/* What has been done so far is not counted. */
static void allowance_grant(Allowance *allowance, TourLimits limits) {
  if (limits.effort) allowance->last_state = allowance->budget->states + limits.effort;
  if (limits.seconds > 0) allowance->last_tick = clock() + (clock_t)(limits.seconds * CLOCKS_PER_SEC);
}

static bool allowance_is_spent(const Allowance *allowance) {
  return allowance->stopped || allowance->budget->states > allowance->last_state;
}

/* Gives whether a failure, if there was one, was only the allowance's. */
static bool allowance_end(Allowance *allowance, Machine *machine) {
  Budget *budget = allowance->budget;
  budget->on_progress = allowance->before.on_progress;
  budget->progress_context = allowance->before.progress_context;
  budget->time_limit = allowance->before.time_limit;
  if (allowance->stopped && budget->overrun == OVERRUN_TIME) {
    budget->overrun = OVERRUN_NONE;
    diagnostic_free(machine_take_error(machine));
  }
  return !machine->error;
}

/* ---- By depth. Spots are numbered as they are met, so their numbers are the queue. ---- */

/* Judges the positions that the latest opening has met. False at a limit, or on an error. */
static bool admit_new_spots(Playbook *playbook, TourLimits limits, const Allowance *allowance, Tour *tour) {
  bool fits = playbook->spots.count <= limits.positions && playbook->outcomes.count <= limits.outcomes;
  for (size_t spot = tour->count; fits && spot < playbook->spots.count; spot++)
    fits = playbook_judge(playbook, (SpotId)spot);
  if (!fits || allowance_is_spent(allowance)) {
    playbook_close_last(playbook);
    return false;
  }
  tour->count = playbook->spots.count;
  return true;
}

bool tour_by_depth(Playbook *playbook, TourLimits limits, Tour *tour) {
  Allowance allowance;
  allowance_start(&allowance, playbook->session->machine->budget);
  *tour = (Tour){.count = 1, .complete = true};
  size_t level_end = 1;
  uint64_t depth = 0;
  for (SpotId spot = 0; tour->complete && spot < tour->count; spot++) {
    if (spot == level_end) {
      if (++depth == limits.depth) break;
      level_end = tour->count;
    }
    tour->complete = playbook_open(playbook, spot);
    if (!spot) allowance_grant(&allowance, limits);
    tour->complete = tour->complete && admit_new_spots(playbook, limits, &allowance, tour);
  }
  tour->too_hard = allowance_is_spent(&allowance);
  return allowance_end(&allowance, playbook->session->machine);
}

/* ---- Near optimal play ---- */

typedef ARRAY(SpotId) Line;

static void add_chosen_successors(const Playbook *playbook, SpotId spot, Line *line) {
  for (size_t i = 0; i < playbook->spots.items[spot].route_count; i++) {
    const Route *route = playbook_route(playbook, spot, i);
    const Outcome *root = playbook_outcome(playbook, route);
    for (const Outcome *node = root; route->chosen && node < root + root->size; node++)
      if (node->kind == OUTCOME_CERTAIN) ARRAY_PUSH(line, node->first_part);
  }
}

/* Opens the spots of the line, which grows by optimal play. False at a limit, or on an error. */
static bool follow(Playbook *playbook, TourLimits limits, const Allowance *allowance, Line *line) {
  for (size_t i = 0; i < line->count; i++) {
    SpotId spot = line->items[i];
    if (playbook->spots.items[spot].opened) continue;
    if (playbook->opened.count >= limits.positions || playbook->outcomes.count >= limits.outcomes)
      return false;
    if (!playbook_open(playbook, spot)) return false;
    if (allowance_is_spent(allowance)) {
      playbook_close_last(playbook);
      return false;
    }
    add_chosen_successors(playbook, spot, line);
  }
  return true;
}

bool tour_near_optimal(Playbook *playbook, TourLimits limits, Tour *tour) {
  Machine *machine = playbook->session->machine;
  Allowance allowance;
  allowance_start(&allowance, machine->budget);
  Line line = {0};
  tour->complete = true;
  for (SpotId spot = 0; tour->complete && spot < playbook->spots.count; spot++) {
    line.count = 0;
    ARRAY_PUSH(&line, spot);
    tour->complete = follow(playbook, limits, &allowance, &line);
    if (!spot) allowance_grant(&allowance, limits);
  }
  ARRAY_FREE(&line);
  tour->count = playbook->opened.count;
  tour->too_hard = allowance_is_spent(&allowance);
  return allowance_end(&allowance, machine);
}
