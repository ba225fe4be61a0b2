#include "runtime/solve/nature/walk.h"

#include "runtime/solve/nature/component.h"
#include "runtime/solve/nature/induction.h"

#define NO_CYCLE UINT32_MAX

typedef struct Visit {
  uint32_t place;  /* on the waiting stack */
  uint32_t lowest; /* the lowest place that it is known to lead to, or NO_CYCLE */
  uint32_t first_part, next_part, end_part;
} Visit;

typedef struct Walk {
  Nature *nature;
  Inquiry *inquiry;
  Lookup lookup;
  Induction induction;
  ARRAY(StateId) waiting;
  Trees trees; /* of the waiting states */
  ARRAY(Visit) path;
} Walk;

static void make_wait(Walk *walk, StateId id) {
  uint32_t place = (uint32_t)walk->waiting.count, first_part = (uint32_t)walk->trees.parts.count;
  ARRAY_PUSH(&walk->waiting, id);
  walk->nature->marks.items[id] = MARK_PLACED + place;
  trees_add_state(&walk->trees, &walk->lookup.choices, walk->nature->objective.total);
  ARRAY_PUSH(&walk->path, {place, NO_CYCLE, first_part, first_part, (uint32_t)walk->trees.parts.count});
}

static bool enter(Walk *walk, StateId id) {
  Lookup *lookup = &walk->lookup;
  if (!results_expand(walk->nature, walk->inquiry, id, lookup)) return false;
  if (lookup->expansion.terminal)
    results_store_ending(walk->nature, id, lookup->expansion.terminal_amount);
  else if (!lookup->all_ready)
    make_wait(walk, id);
  else
    return induction_solve(&walk->induction, walk->nature, walk->inquiry, id, &lookup->choices,
                           lookup->ids.items, lookup->ids.count);
  return true;
}

static bool close_state(Walk *walk, const Visit *visit) {
  uint32_t *parts = walk->trees.parts.items + visit->first_part;
  size_t part_count = visit->end_part - visit->first_part;
  for (size_t i = 0; i < part_count; i++) results_ready(walk->nature, parts[i]);
  Choices choices = trees_choices(&walk->trees, visit->place);
  bool going = induction_solve(&walk->induction, walk->nature, walk->inquiry, ARRAY_POP(&walk->waiting),
                               &choices, parts, part_count);
  trees_truncate(&walk->trees, visit->place);
  return going;
}

static bool close_component(Walk *walk, uint32_t place) {
  if (!component_solve(walk->nature, walk->inquiry, walk->waiting.items + place, walk->waiting.count - place,
                       trees_split_off(&walk->trees, place)))
    return false;
  walk->waiting.count = place;
  return true;
}

static bool advance(Walk *walk) {
  Visit *visit = &ARRAY_LAST(&walk->path);
  while (visit->next_part < visit->end_part) {
    StateId id = walk->trees.parts.items[visit->next_part++];
    uint32_t mark = walk->nature->marks.items[id];
    if (mark == MARK_UNSEEN) return enter(walk, id);
    if (mark >= MARK_PLACED && mark - MARK_PLACED < visit->lowest) visit->lowest = mark - MARK_PLACED;
  }
  walk->path.count--;
  if (visit->lowest == NO_CYCLE) return close_state(walk, visit);
  if (visit->lowest == visit->place) return close_component(walk, visit->place);
  if (visit->lowest < visit[-1].lowest) visit[-1].lowest = visit->lowest;
  return true;
}

bool walk_solve(Nature *nature, Inquiry *inquiry, StateId start) {
  if (results_ready(nature, start)) return true;
  Walk walk = {.nature = nature, .inquiry = inquiry};
  induction_start(&walk.induction);
  bool going = enter(&walk, start);
  while (going && walk.path.count) going = advance(&walk);
  ARRAY_EACH (id, &walk.waiting) nature->marks.items[*id] = MARK_UNSEEN;
  results_free_lookup(&walk.lookup);
  induction_free(&walk.induction);
  trees_free(&walk.trees);
  ARRAY_FREE(&walk.waiting);
  ARRAY_FREE(&walk.path);
  return going && results_ready(nature, start);
}
