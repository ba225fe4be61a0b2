#include "runtime/query/equivalent/atlas.h"

#include "runtime/eval/sum.h"
#include "runtime/value/order.h"
#include "runtime/value/text.h"

/* ---- Decisions by their spelling ---- */

static Value member_spelt_as(Atlas *atlas, Value member) {
  Value spelling = text_of_string(value_member(member)->name);
  size_t index = pool_add(&atlas->spellings, spelling);
  value_release(spelling);
  if (index == atlas->members.count) ARRAY_PUSH(&atlas->members, member);
  return atlas->members.items[index];
}

static Value respell(Atlas *atlas, Value value);

static Value respell_map(Atlas *atlas, Value map) {
  const Compound *old = value_compound(map);
  Values entries = {0};
  for (size_t i = 0; i < old->count; i++) {
    Value key = respell(atlas, old->items[i]);
    ARRAY_PUSH(&entries, pair_of(key, respell(atlas, map_value(map, i))));
  }
  return set_take(&entries);
}

/* Two files have two enums, whose members may also be declared in different orders. The result is only for
   comparing. */
static Value respell(Atlas *atlas, Value value) {
  if (value_tag(value) == VALUE_TAG_MEMBER) return member_spelt_as(atlas, value);
  if (!value_is_pointer(value)) return value_retain(value);
  stack_check();
  ValueKind kind = (ValueKind)value_counted(value)->kind;
  if (kind == VALUE_MAP) return respell_map(atlas, value);
  if (kind != VALUE_DECISION && kind != VALUE_TUPLE && kind != VALUE_LIST && kind != VALUE_SET)
    return value_retain(value);
  const Compound *old = value_compound(value);
  Compound *copy = compound_new(kind, old->head, old->count);
  for (size_t i = 0; i < old->count; i++) copy->items[i] = respell(atlas, old->items[i]);
  if (kind == VALUE_SET) value_sort(copy->items, copy->count);
  return value_of_compound(copy);
}

static uint32_t label_of(Atlas *atlas, Value decision) {
  size_t index = pool_add(&atlas->decisions, decision);
  if (index == atlas->label_of.count) {
    Value spelt = respell(atlas, decision);
    size_t label = pool_add(&atlas->spelt_labels, spelt);
    if (label == atlas->labels.count) ARRAY_PUSH(&atlas->labels, value_retain(decision));
    ARRAY_PUSH(&atlas->label_of, (uint32_t)label);
    value_release(spelt);
  }
  return atlas->label_of.items[index];
}

/* ---- Places ---- */

/* Whether the part adds nothing to a sum. */
static bool is_spent(Atlas *atlas, Value part, bool *spent) {
  size_t index = pool_find(&atlas->parts, part);
  if (index == NOT_FOUND) {
    if (!moves_list(atlas->machine, atlas->span, part, &atlas->part_moves)) return false;
    const Expansion *tree = &atlas->part_moves.tree;
    index = pool_add(&atlas->parts, part);
    ARRAY_PUSH(&atlas->is_spent, atlas->reading.is_game
                                     ? !tree->move_count
                                     : tree->terminal && !number_sign(tree->terminal_amount));
  }
  *spent = atlas->is_spent.items[index];
  return true;
}

static Value tidy(Atlas *atlas, Value position) {
  if (!value_is_stored_as(position, VALUE_SUM)) return value_retain(position);
  const Compound *sum = value_compound(position);
  Value *kept = memory_new(sum->count, sizeof *kept);
  size_t count = 0;
  bool fine = true, spent;
  for (size_t i = 0; i < sum->count && fine; i++)
    if ((fine = is_spent(atlas, sum->items[i], &spent)) && !spent) kept[count++] = sum->items[i];
  value_sort(kept, count);
  Value tidied = fine ? sum_join(kept, count) : VALUE_NONE;
  free(kept);
  return tidied;
}

/* A new place is reached from the one being explored, by its latest step. */
static bool find_place(Atlas *atlas, Value position, PlaceId *place) {
  Value tidied = tidy(atlas, position);
  if (value_is_none(tidied)) return false;
  *place = (PlaceId)pool_add(&atlas->positions, tidied);
  value_release(tidied);
  if (*place == atlas->places.count)
    ARRAY_PUSH(&atlas->places, {.origin = atlas->steps.count ? (PlaceId)atlas->explored : *place,
                                .arrival = (uint32_t)atlas->steps.count - 1});
  return true;
}

/* ---- Steps ---- */

static void start_step(Atlas *atlas, uint32_t label, Player player) {
  ARRAY_PUSH(&atlas->steps, {label, (uint32_t)atlas->trees.outcomes.count, player});
}

/* `position` is where a leaf leads. */
static bool add_outcome(Atlas *atlas, Outcome outcome, Value position) {
  if (outcome.kind == OUTCOME_CERTAIN && !find_place(atlas, position, &outcome.first_part)) return false;
  outcome.probability = expansion_keep(&atlas->trees, number_retain(outcome.probability));
  outcome.amount =
      atlas->reading.is_game ? NUMBER_ZERO : expansion_keep(&atlas->trees, number_retain(outcome.amount));
  ARRAY_PUSH(&atlas->trees.outcomes, outcome);
  return machine_spend(atlas->machine, atlas->span, 4);
}

static bool add_move(Atlas *atlas, size_t move, bool is_in_sum) {
  const Moves *moves = &atlas->moves;
  Player player = moves->tree.moves.items[move].player;
  /* A nimber within an impartial game lists each of its options for both players. */
  if (player == PLAYER_RIGHT && atlas->reading.is_game && !atlas->reading.two_players) return true;
  Value decision =
      is_in_sum ? collection_at(moves->decisions.items[move], 1) : value_retain(moves->decisions.items[move]);
  start_step(atlas, label_of(atlas, decision), atlas->reading.two_players ? player : PLAYER_LEFT);
  value_release(decision);
  const Outcome *root = moves_outcome(moves, move);
  for (const Outcome *outcome = root; outcome < root + root->size; outcome++)
    if (!add_outcome(atlas, *outcome,
                     outcome->kind == OUTCOME_CERTAIN ? moves_position(moves, outcome) : VALUE_NONE))
      return false;
  return true;
}

static bool add_moves(Atlas *atlas, Value position, Place *place) {
  MoveFilter filter = {.for_both_players = atlas->reading.two_players};
  if (!moves_filter(atlas->machine, atlas->span, position, filter, &atlas->moves)) return false;
  const Expansion *tree = &atlas->moves.tree;
  bool ended = tree->terminal && !atlas->reading.is_game;
  place->kind = ended ? PLACE_ENDED : PLACE_OPEN;
  if (ended)
    place->ending = number_retain(value_is_number(position) ? atlas->reading.neutral : tree->terminal_amount);
  if (!ended && !atlas->reading.is_game) place->mover = tree->mover;
  for (size_t move = 0; move < tree->move_count; move++)
    if (!add_move(atlas, move, value_is_stored_as(position, VALUE_SUM))) return false;
  return true;
}

static bool add_parts(Atlas *atlas, const Compound *sum, Place *place) {
  place->kind = PLACE_SPLIT;
  atlas->has_splits = true;
  for (size_t i = 0; i < sum->count; i++) {
    start_step(atlas, 0, PLAYER_LEFT);
    if (!add_outcome(atlas, (Outcome){OUTCOME_CERTAIN, 1, NUMBER_ONE, NUMBER_ZERO, 0, 1}, sum->items[i]))
      return false;
  }
  return true;
}

static bool explore(Atlas *atlas) {
  Value position = atlas->positions.values.items[atlas->explored];
  Place place = atlas->places.items[atlas->explored];
  place.first_step = (uint32_t)atlas->steps.count;
  bool splits = atlas->reading.by_parts && value_is_stored_as(position, VALUE_SUM);
  if (!machine_spend(atlas->machine, atlas->span, 8) ||
      !(splits ? add_parts(atlas, value_compound(position), &place) : add_moves(atlas, position, &place)))
    return false;
  place.step_count = (uint32_t)atlas->steps.count - place.first_step;
  atlas->places.items[atlas->explored++] = place;
  atlas->machine->budget->states++;
  return true;
}

bool atlas_extend(Atlas *atlas) {
  for (size_t end = atlas->places.count; atlas->explored < end;)
    if (!explore(atlas)) return false;
  atlas->levels++;
  return true;
}

bool atlas_open(Atlas *atlas, Machine *machine, Span span, Reading reading, const Value starts[2]) {
  *atlas = (Atlas){.machine = machine, .span = span, .reading = reading};
  return find_place(atlas, starts[0], &atlas->starts[0]) && find_place(atlas, starts[1], &atlas->starts[1]);
}

void atlas_free(Atlas *atlas) {
  ARRAY_EACH (place, &atlas->places) number_release(place->ending);
  Pool *pools[] = {&atlas->positions, &atlas->spelt_labels, &atlas->decisions, &atlas->spellings,
                   &atlas->parts};
  for (size_t i = 0; i < COUNT_OF(pools); i++) pool_free(pools[i]);
  ARRAY_FREE(&atlas->places);
  ARRAY_FREE(&atlas->steps);
  ARRAY_FREE(&atlas->label_of);
  ARRAY_FREE(&atlas->is_spent);
  expansion_free(&atlas->trees);
  values_free(&atlas->labels);
  values_free(&atlas->members);
  moves_free(&atlas->moves);
  moves_free(&atlas->part_moves);
}
