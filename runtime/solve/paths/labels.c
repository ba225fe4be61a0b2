#include "runtime/solve/paths/labels.h"

#include <math.h>

/* ---- States, taken apart ---- */

bool ranking_set(Ranking *ranking, SolveContext *context, const Word *states, size_t count) {
  const Preference *preference = &ranking->preference;
  size_t words = ranking->words;
  ranking->states = states;
  if (!preference->count) return true;
  while (ranking->ranks.count) number_release(ARRAY_POP(&ranking->ranks));
  ARRAY_RESERVE(&ranking->keys, count * words);
  ARRAY_RESERVE(&ranking->ranks, count * preference->count);
  for (size_t i = 0; i < count; i++) {
    Number *ranks = ranking->ranks.items + ranking->ranks.count;
    ranking->ranks.count += preference->count;
    if (!preference->take_apart(preference->context, states + i * words, ranking->keys.items + i * words,
                                ranks))
      return solve_fail(context, FAILURE_MODEL, states + i * words);
  }
  return true;
}

void ranking_free(Ranking *ranking) {
  ARRAY_FREE(&ranking->keys);
  totals_free(&ranking->ranks);
}

/* ---- Fronts ---- */

enum { ENTRY_LABEL, ENTRY_SPENT, ENTRY_RANKS };
enum { FEW_ENTRIES = 16, LONGEST_RUN = 64 /* of several numbers, before it becomes a tree */ };

static inline size_t entry_size(const LabelSet *set) {
  return ENTRY_RANKS + set->preference.count;
}

static inline Number *entry_at(const LabelSet *set, const Front *front, size_t index) {
  return set->entries.items + front->first + index * entry_size(set);
}

static void entry_release(const LabelSet *set, const Number *entry) {
  for (size_t i = 0; i < set->preference.count; i++) number_release(entry[ENTRY_RANKS + i]);
}

static inline int compare_ranks(const LabelSet *set, const Number *a, const Number *b) {
  int order = 0;
  for (size_t i = 0; !order && i < set->preference.count; i++) order = number_compare(a[i], b[i]);
  return order;
}

static bool is_subset(Number a, Number b) {
  if (number_is_small(a) && number_is_small(b)) return !(a.bits & ~b.bits);
  NumberView views[2];
  mpz_srcptr subset = mpq_numref(number_view(a, &views[0]));
  mpz_t common;
  mpz_init(common);
  mpz_and(common, subset, mpq_numref(number_view(b, &views[1])));
  bool is = !mpz_cmp(common, subset);
  mpz_clear(common);
  return is;
}

/* For `a` before `b` in a front, so that their first ranks are in order already, if they are numbers. */
static inline bool has_no_higher_rank(const LabelSet *set, const Number *a, const Number *b) {
  for (size_t i = !preference_is_of_sets(&set->preference, 0); i < set->preference.count; i++)
    if (preference_is_of_sets(&set->preference, i) ? !is_subset(a[i], b[i]) : number_less(b[i], a[i]))
      return false;
  return true;
}

/* How many entries have ranks before these or, `with_equal`, not after them. */
static inline size_t count_before(const LabelSet *set, const Front *front, const Number *ranks,
                                  bool with_equal) {
  size_t low = 0, high = front->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare_ranks(set, entry_at(set, front, middle) + ENTRY_RANKS, ranks) < (int)with_equal)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

StateId labels_front(LabelSet *set, const Word *key) {
  bool is_new;
  StateId id = table_add(&set->keys, key, &is_new);
  if (is_new) ARRAY_PUSH(&set->fronts, {0});
  return id;
}

/* Each pass starts the reads that the next needs, so that they overlap. */
void labels_find_fronts(LabelSet *set, const Ranking *ranking, size_t count, Ordinals *fronts) {
  ARRAY_RESERVE(fronts, count);
  fronts->count = count;
  for (size_t i = 0; i < count; i++) table_prefetch(&set->keys, ranking_at(ranking, i).key);
  for (size_t i = 0; i < count; i++) {
    fronts->items[i] = labels_front(set, ranking_at(ranking, i).key);
    __builtin_prefetch(&set->fronts.items[fronts->items[i]]);
  }
  ARRAY_EACH (id, fronts)
    if (set->fronts.items[*id].count) __builtin_prefetch(entry_at(set, &set->fronts.items[*id], 0));
}

static inline bool has_spent_less(const LabelSet *set, Number a, Number b) {
  return set->direction > 0 ? number_less(a, b) : number_less(b, a);
}

/* In a chain each entry has spent no more than the one before it, so the nearest is the best. */
static ALWAYS_INLINE const Number *find_rival(const LabelSet *set, const Front *front, const Number *ranks,
                                              Number enough) {
  const Number *best = NULL;
  size_t at = count_before(set, front, ranks, true), most = set->is_chain ? 1 : set->most_compared;
  for (size_t end = at > most ? at - most : 0; at-- > end;) {
    const Number *entry = entry_at(set, front, at);
    if ((best && !has_spent_less(set, entry[ENTRY_SPENT], best[ENTRY_SPENT])) ||
        !has_no_higher_rank(set, entry + ENTRY_RANKS, ranks))
      continue;
    best = entry;
    if (at > end && !number_is_none(enough) && has_spent_less(set, best[ENTRY_SPENT], enough)) break;
  }
  return best;
}

static inline void move_entries(LabelSet *set, Number *to, const Number *from, size_t count) {
  if (count) memmove(to, from, count * entry_size(set) * sizeof *to);
}

/* The shorter side moves, here and in open_gap(). */
static void close_gap(LabelSet *set, Front *front, size_t at, uint32_t size) {
  size_t rest = front->count - at - size;
  if (at < rest) {
    move_entries(set, entry_at(set, front, size), entry_at(set, front, 0), at);
    front->first += size * entry_size(set);
    front->room_before += size;
  } else {
    move_entries(set, entry_at(set, front, at), entry_at(set, front, at + size), rest);
    front->room_after += size;
  }
  front->count -= size;
}

/* Takes off the entries from `at` on that a new label dominates. */
static ALWAYS_INLINE void oust(LabelSet *set, Front *front, size_t at, const Number *ranks, Number spent) {
  size_t kept = at, bytes = entry_size(set) * sizeof(Number);
  for (size_t first = at; at < front->count && at - first < set->most_compared; at++) {
    const Number *entry = entry_at(set, front, at);
    Rival newcomer = {0, spent,
                      set->ties == TIES_ARE_KEPT && !compare_ranks(set, entry + ENTRY_RANKS, ranks)};
    if (rival_dominates(set, newcomer, entry[ENTRY_SPENT]) &&
        has_no_higher_rank(set, ranks, entry + ENTRY_RANKS)) {
      ARRAY_PUSH(&set->ousted, (StateId)number_small(entry[ENTRY_LABEL]));
      entry_release(set, entry);
    } else if (set->is_chain) {
      break;
    } else if (kept++ != at) {
      memcpy(entry_at(set, front, kept - 1), entry, bytes);
    }
  }
  if (kept < at) close_gap(set, front, kept, (uint32_t)(at - kept));
}

/* A front that is full on one side moves to the end of the entries, with room there for as many again. */
static void make_room(LabelSet *set, Front *front, uint32_t *room) {
  if (front->room_before > front->count) front->room_before = front->count;
  if (front->room_after > front->count) front->room_after = front->count;
  *room = front->count ? front->count : 1;
  size_t first = set->entries.count + front->room_before * entry_size(set);
  size_t end = first + ((size_t)front->count + front->room_after) * entry_size(set);
  ARRAY_RESERVE(&set->entries, end);
  set->entries.count = end;
  move_entries(set, set->entries.items + first, entry_at(set, front, 0), front->count);
  front->first = first;
}

/* Best first, most labels come near the start of their front; layer by layer, near its end. */
static ALWAYS_INLINE Number *open_gap(LabelSet *set, Front *front, size_t at) {
  bool is_before =
      front->count < FEW_ENTRIES ? front->room_before && !front->room_after : at < front->count - at;
  uint32_t *room = is_before ? &front->room_before : &front->room_after;
  if (!*room) make_room(set, front, room);
  --*room;
  if (is_before) {
    front->first -= entry_size(set);
    move_entries(set, entry_at(set, front, 0), entry_at(set, front, 1), at);
  } else {
    move_entries(set, entry_at(set, front, at + 1), entry_at(set, front, at), front->count - at);
  }
  front->count++;
  return entry_at(set, front, at);
}

/* ---- Trees of fronts ---- */

static inline size_t axis_count(const LabelSet *set) {
  return 1 + set->preference.count;
}

static inline double *box_of(const LabelSet *set, uint32_t node) {
  return set->boxes.items + 2 * axis_count(set) * node;
}

/* Less is better on each axis. Rounding keeps the order, or at worst hides a dominating label. */
static void find_point(const LabelSet *set, Number spent, const Number *ranks, double *point) {
  point[0] = number_is_none(spent) ? (double)INFINITY : set->direction * number_to_double(spent);
  for (size_t i = 0; i < set->preference.count; i++) point[1 + i] = number_to_double(ranks[i]);
}

static inline bool is_nowhere_above(const LabelSet *set, const double *a, const double *b) {
  bool is = true;
  for (size_t i = 0; i < axis_count(set); i++) is &= a[i] <= b[i];
  return is;
}

static void widen_box(const LabelSet *set, uint32_t node, const double *point) {
  double *best = box_of(set, node), *worst = best + axis_count(set);
  for (size_t i = 0; i < axis_count(set); i++) {
    if (point[i] < best[i]) best[i] = point[i];
    if (point[i] > worst[i]) worst[i] = point[i];
  }
}

static uint32_t add_node(LabelSet *set, uint32_t next, uint32_t axis) {
  ARRAY_PUSH(&set->nodes, {.next = next, .axis = axis});
  for (size_t i = 0; i < 2 * axis_count(set); i++)
    ARRAY_PUSH(&set->boxes, (double)(i < axis_count(set) ? INFINITY : -INFINITY));
  return (uint32_t)set->nodes.count - 1;
}

/* The leaf that is to hold a point. The boxes on the way are widened to it. */
static uint32_t descend(const LabelSet *set, uint32_t id, const double *point) {
  for (;;) {
    const FrontNode *node = &set->nodes.items[id];
    widen_box(set, id, point);
    if (!node->low) return id;
    id = node->low + (point[node->axis] >= node->pivot);
  }
}

/* Hands a front's entries to two new children of a node, and parts them at their mean. The first child takes
 * over its room. */
static void split(LabelSet *set, uint32_t id, Front front) {
  uint32_t axis = set->nodes.items[id].axis, next_axis = (axis + 1) % (uint32_t)axis_count(set);
  uint32_t low = add_node(set, (uint32_t)set->nodes.count + 1, next_axis);
  add_node(set, set->nodes.items[id].next, next_axis);
  FrontNode *node = &set->nodes.items[id];
  *node = (FrontNode){.low = low, .next = node->next, .axis = axis};
  size_t size = entry_size(set);
  Number *entries = memory_copy(entry_at(set, &front, 0), front.count * size, sizeof *entries);
  Number *end = entries + front.count * size;
  set->nodes.items[low].leaf = (Front){front.first - front.room_before * size,
                                       .room_after = front.room_before + front.count + front.room_after};
  set->nodes.items[low + 1].leaf = (Front){set->entries.count, .room_after = FEW_ENTRIES};
  ARRAY_RESERVE(&set->entries, set->entries.count + FEW_ENTRIES * size);
  set->entries.count += FEW_ENTRIES * size;
  double point[axis_count(set)];
  for (const Number *entry = entries; entry < end; entry += size) {
    find_point(set, entry[ENTRY_SPENT], entry + ENTRY_RANKS, point);
    if (isfinite(point[axis])) node->pivot += point[axis] / front.count;
  }
  for (const Number *entry = entries; entry < end; entry += size) {
    find_point(set, entry[ENTRY_SPENT], entry + ENTRY_RANKS, point);
    Front *leaf = &set->nodes.items[descend(set, id, point)].leaf;
    move_entries(set, open_gap(set, leaf, leaf->count), entry, 1);
  }
  free(entries);
}

/* Of rivals that have spent alike, the last in the order of ranks wins, as in one run of entries. */
static const Number *find_rival_in_tree(const LabelSet *set, uint32_t id, const Number *ranks,
                                        Number enough) {
  const Number *best = NULL;
  double point[axis_count(set)];
  find_point(set, enough, ranks, point);
  while (id) {
    const FrontNode *node = &set->nodes.items[id];
    bool may_hold_one = is_nowhere_above(set, box_of(set, id), point);
    id = may_hold_one && node->low ? node->low : node->next;
    const Number *found = may_hold_one && !node->low ? find_rival(set, &node->leaf, ranks, enough) : NULL;
    if (!found) continue;
    if (!number_is_none(enough) && has_spent_less(set, found[ENTRY_SPENT], enough)) return found;
    int order = best ? set->direction * number_compare(found[ENTRY_SPENT], best[ENTRY_SPENT]) : -1;
    if (order > 0 || (!order && compare_ranks(set, found + ENTRY_RANKS, best + ENTRY_RANKS) < 0)) continue;
    best = found;
    point[0] = fmin(point[0], set->direction * number_to_double(best[ENTRY_SPENT]));
  }
  return best;
}

/* Ousts what a new label dominates, and gives the leaf that is to hold it. */
static NEVER_INLINE Front *make_way_in_tree(LabelSet *set, Front *front, const Number *ranks, Number spent) {
  if (!front->tree) {
    if (!set->nodes.count) add_node(set, 0, 0);
    Front whole = *front;
    *front = (Front){.tree = add_node(set, 0, 0)};
    split(set, front->tree, whole);
  }
  double point[axis_count(set)];
  find_point(set, spent, ranks, point);
  for (uint32_t id = front->tree; id;) {
    FrontNode *node = &set->nodes.items[id];
    bool may_hold_one = is_nowhere_above(set, point, box_of(set, id) + axis_count(set));
    id = may_hold_one && node->low ? node->low : node->next;
    if (may_hold_one && !node->low)
      oust(set, &node->leaf, count_before(set, &node->leaf, ranks, false), ranks, spent);
  }
  uint32_t id = descend(set, front->tree, point);
  bool is_one_point = is_nowhere_above(set, box_of(set, id) + axis_count(set), box_of(set, id));
  if (set->nodes.items[id].leaf.count >= FEW_ENTRIES && !is_one_point)
    split(set, id, set->nodes.items[id].leaf);
  return &set->nodes.items[descend(set, id, point)].leaf;
}

/* ---- Labels ---- */

Rival labels_rival(const LabelSet *set, StateId front_id, const Number *ranks, Number enough) {
  const Front *front = &set->fronts.items[front_id];
  const Number *best = UNLIKELY(front->tree) ? find_rival_in_tree(set, front->tree, ranks, enough)
                                             : find_rival(set, front, ranks, enough);
  if (!best) return (Rival){.label = STATE_NONE};
  return (Rival){(StateId)number_small(best[ENTRY_LABEL]), best[ENTRY_SPENT],
                 !compare_ranks(set, best + ENTRY_RANKS, ranks)};
}

/* Very many sets can be incomparable, as those of one size are. To miss a dominating label costs only time.
 */
LabelSet labels_new(size_t words, Preference preference, const Objective *objective, Ties ties) {
  enum { MOST_SETS_COMPARED = 256 };
  return (LabelSet){.words = words,
                    .preference = preference,
                    .is_chain = preference.count <= 1 && !preference.sets,
                    .most_compared = preference.sets ? MOST_SETS_COMPARED : SIZE_MAX,
                    .direction = total_better_start(objective, NUMBER_ZERO, NUMBER_ONE) ? 1 : -1,
                    .ties = ties,
                    .keys = table_of_words(words, 0)};
}

static void front_release(const LabelSet *set, const Front *front) {
  for (size_t at = 0; at < front->count; at++) entry_release(set, entry_at(set, front, at));
}

void labels_free(LabelSet *set) {
  ARRAY_EACH (front, &set->fronts) front_release(set, front);
  ARRAY_EACH (node, &set->nodes) front_release(set, &node->leaf);
  ARRAY_FREE(&set->nodes);
  ARRAY_FREE(&set->boxes);
  ARRAY_EACH (label, &set->labels) number_release(label->spent);
  ARRAY_FREE(&set->labels);
  ARRAY_FREE(&set->states);
  table_free(&set->keys);
  ARRAY_FREE(&set->fronts);
  ARRAY_FREE(&set->entries);
  ARRAY_FREE(&set->ousted);
}

StateId labels_add(LabelSet *set, StateId front_id, RankedState ranked, StateId parent, Number spent) {
  /* More labels than an id can tell apart are refused, like any other request for too much memory. */
  if (set->labels.count == INT32_MAX) ARRAY_RESERVE(&set->labels, SIZE_MAX);
  StateId id = (StateId)set->labels.count;
  unsigned depth = parent == STATE_NONE ? 0 : set->labels.items[parent].depth + 1U;
  ARRAY_PUSH(&set->labels, {spent, parent, depth & INT32_MAX, true});
  state_list_add(&set->states, ranked.state, set->words);

  Front *front = &set->fronts.items[front_id];
  bool has_tree = !set->is_chain && !set->preference.sets && (front->tree || front->count >= LONGEST_RUN);
  set->ousted.count = 0;
  if (has_tree) front = make_way_in_tree(set, front, ranked.ranks, spent);
  size_t at = count_before(set, front, ranked.ranks, false);
  if (!has_tree) oust(set, front, at, ranked.ranks, spent);
  Number *entry = open_gap(set, front, at);
  entry[ENTRY_LABEL] = number_of_small(id);
  entry[ENTRY_SPENT] = spent;
  for (size_t i = 0; i < set->preference.count; i++) entry[ENTRY_RANKS + i] = number_retain(ranked.ranks[i]);
  return id;
}

void labels_path(const LabelSet *set, StateId label, StateList *path) {
  path->count = 0;
  for (StateId id = label; id != STATE_NONE; id = set->labels.items[id].parent)
    state_list_add(path, labels_state(set, id), set->words);
  state_list_reverse(path, set->words);
}
