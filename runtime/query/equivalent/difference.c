#include "runtime/query/equivalent/difference.h"

#include "runtime/eval/player.h"
#include "runtime/value/order.h"

/* Where the walk stands. Everything that comes in twos has one for each side. */
typedef struct Walk {
  const Classes *classes;
  const Atlas *atlas;
  const Wording *wording;
  PlaceId places[2];
  uint32_t round; /* the last in which the two were alike */
  Route routes[2];
  bool passed_a_draw;
  Buffer finding;
} Walk;

static const Place *place_of(const Walk *walk, int side) {
  return &walk->atlas->places.items[walk->places[side]];
}

static const char *show_place(const Walk *walk, PlaceId place) {
  Value position = walk->atlas->positions.values.items[place];
  return position.bits == VALUE_ZERO.bits ? "the end of play" : machine_show(walk->atlas->machine, position);
}

static const char *show_number(const Walk *walk, Number number) {
  return machine_show(walk->atlas->machine, value_of_number(number));
}

/* ---- Matching steps ---- */

/* A step as one of the searches sees it. */
typedef Value (*View)(const Walk *walk, const Step *step);

static Value by_name(const Walk *walk, const Step *step) {
  return classes_name(walk->classes, step);
}

static Value by_outcome(const Walk *walk, const Step *step) {
  return classes_step(walk->classes, walk->round, step);
}

static Value a_round_earlier(const Walk *walk, const Step *step) {
  return walk->round ? classes_step(walk->classes, walk->round - 1, step) : by_name(walk, step);
}

static Value all_steps(const Walk *walk, int side, View view) {
  Values steps = {0};
  for (size_t i = 0; i < place_of(walk, side)->step_count; i++)
    ARRAY_PUSH(&steps, view(walk, atlas_step(walk->atlas, walk->places[side], i)));
  return set_take(&steps);
}

/* Takes `element`. */
static bool is_among(Value element, Value set) {
  bool found = collection_contains(set, element);
  value_release(element);
  return found;
}

/* The first step of one side that the other lacks, or NULL. */
static const Step *unmatched_step(const Walk *walk, int side, View view) {
  Value others = all_steps(walk, !side, view);
  const Step *found = NULL;
  for (size_t i = 0; i < place_of(walk, side)->step_count && !found; i++) {
    const Step *step = atlas_step(walk->atlas, walk->places[side], i);
    if (!is_among(view(walk, step), others)) found = step;
  }
  value_release(others);
  return found;
}

/* Of the steps that hold out longest against it, one that is itself unmatched is likeliest to be its twin. */
static const Step *best_reply(const Walk *walk, int side, const Step *challenge) {
  Value wanted = a_round_earlier(walk, challenge), others = all_steps(walk, !side, by_outcome);
  const Step *best = NULL;
  bool is_twin = false;
  for (size_t i = 0; i < place_of(walk, side)->step_count && !is_twin; i++) {
    const Step *step = atlas_step(walk->atlas, walk->places[side], i);
    Value seen = a_round_earlier(walk, step);
    if (value_equal(seen, wanted)) {
      is_twin = !is_among(by_outcome(walk, step), others);
      if (is_twin || !best) best = step;
    }
    value_release(seen);
  }
  value_release(wanted);
  value_release(others);
  return best;
}

/* A step of each side, which the round tells apart. */
static void find_steps(const Walk *walk, const Step *steps[2]) {
  int side = (steps[0] = unmatched_step(walk, 0, by_outcome)) ? 0 : 1;
  if (side) steps[1] = unmatched_step(walk, 1, by_outcome);
  steps[!side] = best_reply(walk, !side, steps[side]);
}

/* ---- Differences where the two stand ---- */

static bool tell_standing(Walk *walk) {
  const Place *a = place_of(walk, 0), *b = place_of(walk, 1);
  const char *const *sides = walk->wording->sides;
  if (a->kind != b->kind)
    buffer_format(&walk->finding, "play %s in %s, but %s in %s",
                  a->kind == PLACE_ENDED ? "has ended" : "has not ended", sides[0],
                  a->kind == PLACE_ENDED ? "not" : "it has", sides[1]);
  else if (a->kind == PLACE_ENDED)
    buffer_format(&walk->finding, "play ends with a %s of %s in %s, but of %s in %s", walk->wording->amount,
                  show_number(walk, a->ending), sides[0], show_number(walk, b->ending), sides[1]);
  else if (a->mover != b->mover)
    buffer_format(&walk->finding, "it is %s's turn in %s, but %s's in %s", player_name(a->mover), sides[0],
                  player_name(b->mover), sides[1]);
  return walk->finding.length;
}

static bool tell_extra_step(Walk *walk, int side) {
  const Step *step = unmatched_step(walk, side, by_name);
  if (!step) return false;
  const Reading *reading = &walk->atlas->reading;
  buffer_format(&walk->finding, "%s allows %s and %s %s", walk->wording->sides[side],
                wording_step(walk->atlas, step), walk->wording->sides[!side],
                reading->names         ? "does not"
                : reading->two_players ? "allows that player no move"
                                       : "allows no decision");
  return true;
}

static void write_amounts(Walk *walk, const Step *step) {
  Value outcome = classes_outcome(walk->classes, 0, atlas_outcome(walk->atlas, step));
  wording_amounts(&walk->finding, walk->atlas->machine, outcome);
  value_release(outcome);
}

static void tell_amounts(Walk *walk) {
  const Step *steps[2];
  find_steps(walk, steps);
  bool names = walk->atlas->reading.names;
  int side = !names && !unmatched_step(walk, 0, by_outcome);
  const char *const *sides = walk->wording->sides;
  buffer_format(&walk->finding, "the %s of %s is ", walk->wording->amount,
                wording_step(walk->atlas, steps[side]));
  write_amounts(walk, steps[side]);
  buffer_format(&walk->finding, " in %s, but ", sides[side]);
  if (names) write_amounts(walk, steps[1]);
  buffer_format(&walk->finding, names ? " in %s" : "%s has no decision like that", sides[!side]);
}

/* ---- Differences in what nature does ---- */

static Value all_leaves(const Walk *walk, const Outcome *root) {
  Values leaves = {0};
  LEAVES_EACH (leaf, root) ARRAY_PUSH(&leaves, classes_outcome(walk->classes, walk->round, leaf));
  return set_take(&leaves);
}

/* The first leaf of `root` that `other` lacks, or NULL. With `like`, it must have been alike a
   round earlier. */
static const Outcome *find_leaf(const Walk *walk, const Outcome *root, const Outcome *other,
                                const Outcome *like) {
  Value others = other ? all_leaves(walk, other) : set_of(NULL, 0);
  const Outcome *found = NULL;
  LEAVES_EACH (leaf, root) {
    bool fits = !like || (number_equal(leaf->amount, like->amount) &&
                          classes_after(walk->classes, walk->round - 1, leaf->first_part) ==
                              classes_after(walk->classes, walk->round - 1, like->first_part));
    if (!found && fits && !is_among(classes_outcome(walk->classes, walk->round, leaf), others)) found = leaf;
  }
  value_release(others);
  return found;
}

/* Two leaves from which the walk can go on. An outcome that only the second side has is taken for one that
   the first has left out, unless their draws are of one size. */
static bool find_leaves(const Walk *walk, const Outcome *const roots[2], const Outcome *leaves[2]) {
  int side = (leaves[0] = find_leaf(walk, roots[0], roots[1], NULL)) ? 0 : 1;
  if (side) leaves[1] = roots[0]->size == roots[1]->size ? find_leaf(walk, roots[1], roots[0], NULL) : NULL;
  if (!leaves[side]) return false;
  leaves[!side] = find_leaf(walk, roots[!side], roots[side], leaves[side]);
  if (!leaves[!side]) leaves[!side] = find_leaf(walk, roots[!side], NULL, leaves[side]);
  return leaves[!side];
}

static bool has_adversary(Value outcome) {
  if (!value_is_stored_as(outcome, VALUE_MAP)) return value_is_stored_as(outcome, VALUE_SET);
  for (size_t i = 0; i < value_compound(outcome)->count; i++)
    if (value_is_stored_as(value_compound(outcome)->items[i], VALUE_SET)) return true;
  return false;
}

/* Borrowed. */
static Number probability_of(Value leaf, Value outcome) {
  if (!value_is_stored_as(outcome, VALUE_MAP)) return value_equal(leaf, outcome) ? NUMBER_ONE : NUMBER_ZERO;
  size_t index = collection_find(outcome, leaf);
  return index == NOT_FOUND ? NUMBER_ZERO : value_number(map_value(outcome, index));
}

/* Both sides' probabilities add up to 1, so the first side has an outcome on which they differ. */
static void tell_probability(Walk *walk, const Step *step, const Value outcomes[2]) {
  LEAVES_EACH (leaf, atlas_outcome(walk->atlas, step)) {
    Value seen = classes_outcome(walk->classes, walk->round, leaf);
    Number own = probability_of(seen, outcomes[0]), other = probability_of(seen, outcomes[1]);
    value_release(seen);
    if (number_equal(own, other)) continue;
    buffer_format(&walk->finding,
                  "%s leads to %s, or a position like it, with probability %s in %s, but %s in %s",
                  wording_step(walk->atlas, step), show_place(walk, leaf->first_part), show_number(walk, own),
                  walk->wording->sides[0], show_number(walk, other), walk->wording->sides[1]);
    return;
  }
}

static void write_nature(Buffer *out, Value outcome) {
  if (value_is_stored_as(outcome, VALUE_SET))
    buffer_format(out, "an adversary's choice among %zu different outcomes", collection_count(outcome));
  else if (value_is_stored_as(outcome, VALUE_MAP))
    buffer_add(out, has_adversary(outcome) ? "chance and then an adversary's choice" : "chance alone");
  else
    buffer_add(out, "one kind of outcome only");
}

static void tell_adversary(Walk *walk, const Step *step, const Value outcomes[2]) {
  Buffer natures[2] = {{0}};
  for (int side = 0; side < 2; side++) write_nature(&natures[side], outcomes[side]);
  bool read_alike = strcmp(natures[0].bytes, natures[1].bytes) == 0;
  buffer_format(&walk->finding, "%s is followed by %s in %s, but %s%s in %s", wording_step(walk->atlas, step),
                natures[0].bytes, walk->wording->sides[0],
                read_alike ? "with other choices or probabilities" : "by ",
                read_alike ? "" : natures[1].bytes, walk->wording->sides[1]);
  for (int side = 0; side < 2; side++) buffer_free(&natures[side]);
}

static void tell_draws(Walk *walk, const Step *step, const Outcome *const roots[2]) {
  Value outcomes[2];
  for (int side = 0; side < 2; side++)
    outcomes[side] = classes_outcome(walk->classes, walk->round, roots[side]);
  if (has_adversary(outcomes[0]) || has_adversary(outcomes[1]))
    tell_adversary(walk, step, outcomes);
  else
    tell_probability(walk, step, outcomes);
  value_release_all(outcomes, 2);
}

/* ---- The walk ---- */

static void advance(Walk *walk) {
  const Step *steps[2];
  find_steps(walk, steps);
  const Outcome *const roots[2] = {atlas_outcome(walk->atlas, steps[0]),
                                   atlas_outcome(walk->atlas, steps[1])};
  const Outcome *leaves[2];
  if (!find_leaves(walk, roots, leaves)) {
    tell_draws(walk, steps[0], roots);
    return;
  }
  for (int side = 0; side < 2; side++) {
    ARRAY_PUSH(&walk->routes[side], (uint32_t)(steps[side] - walk->atlas->steps.items));
    walk->places[side] = leaves[side]->first_part;
    walk->passed_a_draw |= roots[side]->size > 1;
  }
  walk->round--;
}

static void write_story(Buffer *out, const Walk *walk) {
  const Wording *wording = walk->wording;
  buffer_add(out, walk->routes[0].count ? "after " : "at the start");
  wording_route(out, walk->atlas, &walk->routes[0]);
  if (walk->routes[0].count && !walk->atlas->reading.names) {
    buffer_format(out, " (in %s: ", wording->sides[1]);
    wording_route(out, walk->atlas, &walk->routes[1]);
    buffer_add(out, ")");
  }
  buffer_format(out, ", %s\n  ", buffer_string(&walk->finding));
  if (walk->passed_a_draw) buffer_add(out, "with the draws of nature that lead there, ");
  for (int side = 0; side < 2 - wording->hides_second; side++)
    buffer_format(out, "%s%s is then at %s", side ? ", and " : "", wording->sides[side],
                  show_place(walk, walk->places[side]));
}

void difference_write(Buffer *out, const Classes *classes, const Wording *wording) {
  const Atlas *atlas = classes->atlas;
  Walk walk = {classes, atlas, wording, {atlas->starts[0], atlas->starts[1]}, .round = classes->rounds - 1};
  while (walk.round && !walk.finding.length) advance(&walk);
  if (!walk.finding.length && !tell_standing(&walk) && !tell_extra_step(&walk, 0) &&
      !tell_extra_step(&walk, 1))
    tell_amounts(&walk);
  write_story(out, &walk);
  for (int side = 0; side < 2; side++) ARRAY_FREE(&walk.routes[side]);
  buffer_free(&walk.finding);
}
