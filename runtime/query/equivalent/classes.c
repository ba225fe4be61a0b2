#include "runtime/query/equivalent/classes.h"

#include "runtime/value/order.h"

uint32_t classes_after(const Classes *classes, uint32_t round, PlaceId place) {
  uint32_t id = classes->class_of[place];
  while (classes->all.items[id].round > round) id = classes->all.items[id].parent;
  return id;
}

/* ---- Signatures ---- */

/* Takes the branch. `entries` holds a branch, its probability, a branch, ... */
static void add_chance(Values *entries, Value branch, Number probability) {
  if (!value_is_stored_as(branch, VALUE_MAP)) {
    ARRAY_PUSH(entries, branch);
    ARRAY_PUSH(entries, value_of_number(number_retain(probability)));
    return;
  }
  for (size_t i = 0; i < value_compound(branch)->count; i++) {
    ARRAY_PUSH(entries, value_retain(value_compound(branch)->items[i]));
    ARRAY_PUSH(entries, value_of_number(number_multiply(probability, value_number(map_value(branch, i)))));
  }
  value_release(branch);
}

static Value merge_chances(Values *entries) {
  Value *items = entries->items, repeated;
  value_sort_entries(items, entries->count / 2);
  size_t kept = 2;
  for (size_t at = 2; at < entries->count; at += 2) {
    if (value_equal(items[at], items[kept - 2])) {
      Number total = number_add(value_number(items[kept - 1]), value_number(items[at + 1]));
      value_replace(&items[kept - 1], value_of_number(total));
      value_release_all(items + at, 2);
    } else {
      items[kept++] = items[at];
      items[kept++] = items[at + 1];
    }
  }
  Value merged = kept == 2 ? items[0] : map_of(items, kept / 2, &repeated);
  ARRAY_FREE(entries);
  return merged;
}

/* Takes the branch. */
static void add_choice(Values *choices, Value branch) {
  bool is_draw = value_is_stored_as(branch, VALUE_SET);
  for (size_t i = 0; i < (is_draw ? collection_count(branch) : 1); i++)
    ARRAY_PUSH(choices, is_draw ? collection_at(branch, i) : value_retain(branch));
  value_release(branch);
}

static Value merge_choices(Values *choices) {
  Value merged = set_take(choices);
  if (collection_count(merged) == 1) value_replace(&merged, collection_at(merged, 0));
  return merged;
}

Value classes_outcome(const Classes *classes, uint32_t round, const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN)
    return pair_of(value_of_number(number_retain(outcome->amount)),
                   value_of_int(classes_after(classes, round, outcome->first_part)));
  Values branches = {0};
  const Outcome *branch = outcome + 1;
  do {
    if (outcome->kind == OUTCOME_CHANCE)
      add_chance(&branches, classes_outcome(classes, round, branch), branch->probability);
    else
      add_choice(&branches, classes_outcome(classes, round, branch));
    branch += branch->size;
  } while (branch < outcome + outcome->size);
  return outcome->kind == OUTCOME_CHANCE ? merge_chances(&branches) : merge_choices(&branches);
}

Value classes_name(const Classes *classes, const Step *step) {
  return value_of_int(2 * (int64_t)(classes->atlas->reading.names ? step->label : 0) + step->player);
}

Value classes_step(const Classes *classes, uint32_t round, const Step *step) {
  return pair_of(classes_name(classes, step),
                 classes_outcome(classes, round, atlas_outcome(classes->atlas, step)));
}

/* Two steps that are alike count as one, but two parts of a sum count as two. */
static Value signature_of(const Classes *classes, PlaceId id) {
  const Place *place = &classes->atlas->places.items[id];
  Values steps = {0};
  for (size_t i = 0; i < place->step_count; i++)
    ARRAY_PUSH(&steps, classes_step(classes, classes->rounds, atlas_step(classes->atlas, id, i)));
  if (place->kind == PLACE_SPLIT) value_sort(steps.items, steps.count);
  Value offer = place->kind == PLACE_ENDED   ? value_of_number(number_retain(place->ending))
                : place->kind == PLACE_SPLIT ? list_take(&steps)
                                             : set_take(&steps);
  return pair_of(value_of_int(2 * place->kind + place->mover), offer);
}

/* ---- Rounds ---- */

/* A place to be looked at again. */
typedef struct Suspect {
  uint32_t class, signature;
  PlaceId place;
} Suspect;

typedef struct Refiner {
  Classes *classes;
  PlaceId *order;     /* class after class */
  uint32_t *index_of; /* each place, in `order` */
  uint32_t
      *first_source; /* the places that lead to p are sources[first_source[p] .. first_source[p + 1] - 1] */
  PlaceId *sources;
  uint32_t *suspected_in; /* the last round in which each place changed a successor's class */
  ARRAY(Suspect) suspects, next;
} Refiner;

/* Counts the sources of each place, or with `fills` stores them. */
static void link_sources(Refiner *refiner, bool fills) {
  const Atlas *atlas = refiner->classes->atlas;
  for (PlaceId place = 0; place < atlas->explored; place++)
    for (size_t i = 0; i < atlas->places.items[place].step_count; i++)
      LEAVES_EACH (leaf, atlas_outcome(atlas, atlas_step(atlas, place, i))) {
        if (fills)
          refiner->sources[--refiner->first_source[leaf->first_part]] = place;
        else
          refiner->first_source[leaf->first_part]++;
      }
}

static Refiner refiner_new(Classes *classes) {
  size_t count = classes->atlas->places.count;
  Refiner refiner = {classes,
                     .order = memory_new(count, sizeof(PlaceId)),
                     .index_of = memory_new(count, sizeof(uint32_t)),
                     .first_source = memory_zeroed(count + 1, sizeof(uint32_t)),
                     .sources = memory_new(classes->atlas->trees.outcomes.count, sizeof(PlaceId)),
                     .suspected_in = memory_zeroed(count, sizeof(uint32_t))};
  link_sources(&refiner, false);
  for (PlaceId place = 0; place < count; place++) {
    refiner.first_source[place + 1] += refiner.first_source[place];
    refiner.order[place] = refiner.index_of[place] = place;
    ARRAY_PUSH(&refiner.suspects, {.place = place});
  }
  link_sources(&refiner, true);
  return refiner;
}

static void refiner_free(Refiner *refiner) {
  free(refiner->order);
  free(refiner->index_of);
  free(refiner->first_source);
  free(refiner->sources);
  free(refiner->suspected_in);
  ARRAY_FREE(&refiner->suspects);
  ARRAY_FREE(&refiner->next);
}

static bool sign_suspects(Refiner *refiner) {
  const Atlas *atlas = refiner->classes->atlas;
  Pool signatures = {0};
  bool fine = true;
  for (size_t i = 0; i < refiner->suspects.count && fine; i++) {
    Suspect *suspect = &refiner->suspects.items[i];
    Value signature = signature_of(refiner->classes, suspect->place);
    suspect->class = refiner->classes->class_of[suspect->place];
    suspect->signature = (uint32_t)pool_add(&signatures, signature);
    value_release(signature);
    fine = machine_spend(atlas->machine, atlas->span,
                         4 + 4 * (uint64_t)atlas->places.items[suspect->place].step_count);
  }
  pool_free(&signatures);
  return fine;
}

static int compare_suspects(const void *one, const void *another) {
  const Suspect *a = one, *b = another;
  if (a->class != b->class) return a->class < b->class ? -1 : 1;
  return (a->signature > b->signature) - (a->signature < b->signature);
}

static void move_to(Refiner *refiner, PlaceId place, uint32_t index) {
  PlaceId displaced = refiner->order[index];
  refiner->order[refiner->index_of[displaced] = refiner->index_of[place]] = displaced;
  refiner->order[refiner->index_of[place] = index] = place;
}

static void suspect_sources(Refiner *refiner, PlaceId place) {
  for (uint32_t i = refiner->first_source[place]; i < refiner->first_source[place + 1]; i++) {
    PlaceId source = refiner->sources[i];
    if (refiner->suspected_in[source] == refiner->classes->rounds) continue;
    refiner->suspected_in[source] = refiner->classes->rounds;
    ARRAY_PUSH(&refiner->next, {.place = source});
  }
}

static void found_class(Refiner *refiner, Class piece) {
  Classes *classes = refiner->classes;
  if (piece.start == piece.end) return;
  for (uint32_t i = piece.start; i < piece.end; i++) {
    classes->class_of[refiner->order[i]] = (uint32_t)classes->all.count;
    suspect_sources(refiner, refiner->order[i]);
  }
  ARRAY_PUSH(&classes->all, piece);
}

/* The suspects of one class go to its front, where each signature makes a piece; the rest are a piece too. */
static void split_class(Refiner *refiner, const Suspect *suspects, uint32_t count) {
  Classes *classes = refiner->classes;
  uint32_t id = suspects->class, start = classes->all.items[id].start;
  for (uint32_t i = 0; i < count; i++) move_to(refiner, suspects[i].place, start + i);
  Class largest = {start + count, classes->all.items[id].end, id, classes->rounds};
  for (uint32_t from = 0, to = 0; from < count; from = to) {
    while (to < count && suspects[to].signature == suspects[from].signature) to++;
    Class piece = {start + from, start + to, id, classes->rounds};
    bool is_larger = to - from > largest.end - largest.start;
    found_class(refiner, is_larger ? largest : piece);
    if (is_larger) largest = piece;
  }
  classes->all.items[id].start = largest.start;
  classes->all.items[id].end = largest.end;
}

static bool refine(Refiner *refiner) {
  if (!sign_suspects(refiner)) return false;
  refiner->classes->rounds++;
  Suspect *suspects = refiner->suspects.items;
  size_t count = refiner->suspects.count;
  qsort(suspects, count, sizeof *suspects, compare_suspects);
  for (size_t from = 0, to = 0; from < count; from = to) {
    while (to < count && suspects[to].class == suspects[from].class) to++;
    split_class(refiner, suspects + from, (uint32_t)(to - from));
  }
  refiner->suspects.count = 0;
  ARRAY_EACH (suspect, &refiner->next) ARRAY_PUSH(&refiner->suspects, *suspect);
  refiner->next.count = 0;
  return true;
}

bool classes_find(Classes *classes, const Atlas *atlas) {
  *classes = (Classes){atlas, .class_of = memory_zeroed(atlas->places.count, sizeof(uint32_t))};
  ARRAY_PUSH(&classes->all, {.end = (uint32_t)atlas->places.count});
  Refiner refiner = refiner_new(classes);
  bool fine = true;
  while (fine && refiner.suspects.count && !classes_part_the_starts(classes) &&
         (classes->rounds < atlas->levels || atlas_is_complete(atlas)))
    fine = refine(&refiner);
  refiner_free(&refiner);
  return fine;
}

void classes_free(Classes *classes) {
  ARRAY_FREE(&classes->all);
  free(classes->class_of);
}
