#include "runtime/solve/sequential/lessons.h"

Lessons lessons_new(const Space *space) {
  return (Lessons){.table = table_new(space)};
}

void sweep_free(Sweep *sweep) {
  ARRAY_FREE(&sweep->states);
  totals_free(&sweep->totals);
  ARRAY_FREE(&sweep->layer_ends);
  number_replace(&sweep->of_start.floor, NUMBER_NONE);
}

void lessons_free(Lessons *lessons) {
  ARRAY_EACH (lesson, &lessons->by_state) number_release(lesson->floor);
  ARRAY_FREE(&lessons->by_state);
  table_free(&lessons->table);
  sweep_free(&lessons->latest);
}

void lessons_keep(Lessons *lessons, Sweep sweep) {
  sweep_free(&lessons->latest);
  lessons->latest = sweep;
}

static Lesson *entry_for(Lessons *lessons, const Word *state) {
  bool is_new;
  StateId id = table_add(&lessons->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&lessons->by_state, {0});
  return &lessons->by_state.items[id];
}

void lessons_set_first_move(Lessons *lessons, const Word *state, uint32_t move) {
  entry_for(lessons, state)->first_move = move;
}

/* The floor of a state that was reached for `spent`. */
static Number floor_after(Total total, Lesson of_start, Number spent) {
  if (total == TOTAL_SUM) return number_subtract(of_start.floor, spent);
  /* If the largest amount is not on the way here, it is still to come. */
  bool still_to_come = total == TOTAL_MAX && number_compare(spent, of_start.floor) < (int)of_start.strict;
  return still_to_come ? number_retain(of_start.floor) : NUMBER_NONE;
}

static void raise_floor(Lesson *lesson, Number floor, bool strict) {
  int order = number_is_none(lesson->floor) ? 1 : number_compare(floor, lesson->floor);
  if (order >= 0) lesson->strict = strict || (!order && lesson->strict);
  if (order > 0)
    number_replace(&lesson->floor, floor);
  else
    number_release(floor);
}

bool lessons_read_latest(Lessons *lessons, Inquiry *inquiry) {
  Sweep *sweep = &lessons->latest;
  size_t words = lessons->table.words, depth = 0;
  bool ok = true;
  for (size_t i = 0; ok && i * words < sweep->states.count; i++) {
    while (depth < sweep->layer_ends.count && sweep->layer_ends.items[depth] <= i) depth++;
    Number spent = sweep->totals.count ? sweep->totals.items[i] : number_of_small((int64_t)depth);
    Number floor = floor_after(inquiry->space->objective.total, sweep->of_start, spent);
    if (!number_is_none(floor))
      raise_floor(entry_for(lessons, sweep->states.items + i * words), floor, sweep->of_start.strict);
    ok = inquiry_spend(inquiry, 1);
  }
  sweep_free(sweep);
  return ok;
}
