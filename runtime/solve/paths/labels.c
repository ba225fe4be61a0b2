#include "runtime/solve/paths/labels.h"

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
Rival labels_rival(const LabelSet *set, StateId front_id, const Number *ranks, Number enough) {
  const Front *front = &set->fronts.items[front_id];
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
  if (!best) return (Rival){.label = STATE_NONE};
  return (Rival){(StateId)number_small(best[ENTRY_LABEL]), best[ENTRY_SPENT],
                 !compare_ranks(set, best + ENTRY_RANKS, ranks)};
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
static void oust(LabelSet *set, Front *front, size_t at, const Number *ranks, Number spent) {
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
static Number *open_gap(LabelSet *set, Front *front, size_t at) {
  enum { FEW = 16 };
  bool is_before = front->count < FEW ? front->room_before && !front->room_after : at < front->count - at;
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

/* ---- Labels ---- */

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

void labels_free(LabelSet *set) {
  ARRAY_EACH (front, &set->fronts)
    for (size_t at = 0; at < front->count; at++) entry_release(set, entry_at(set, front, at));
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
  size_t at = count_before(set, front, ranked.ranks, false);
  set->ousted.count = 0;
  oust(set, front, at, ranked.ranks, spent);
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
