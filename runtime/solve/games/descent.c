#include "runtime/solve/games/descent.h"

/* Both have NO_WORTH_BIT. */
#define UNSOLVED UINT32_MAX
#define WAITING (UINT32_MAX - 1)

enum {
  /* A position that waits for its parts keeps its expansion, up to this much in all. Beyond, it waits for
     a few parts at a time, and is expanded again. */
  MOST_KEPT_BYTES = 1 << 26,
  FEW_PARTS = 16,
};

typedef struct Frame {
  StateId id;
  bool kept;
  size_t first_pending;
} Frame;

typedef struct Pending {
  Word key;
  StateId id;
} Pending;

/* One question. */
typedef struct Walk {
  Descent *descent;
  Inquiry *inquiry;
  WorthRule rule;

  ARRAY(Frame) frames;         /* from the start to the present position */
  ARRAY(Pending) pending;      /* the parts that they wait for */
  ARRAY(Expansion) expansions; /* the kept ones, then spares */
  size_t kept_count, kept_bytes;
  ARRAY(GameWorth) parts;
} Walk;

Descent descent_new(const Space *space) {
  return (Descent){.table = table_new(space)};
}

void descent_free(Descent *descent) {
  table_free(&descent->table);
  ARRAY_FREE(&descent->worths);
  ARRAY_FREE(&descent->small);
}

/* ---- Looking parts up ---- */

static StateId meet(Descent *descent, const Word *state) {
  bool is_new;
  StateId id = table_add(&descent->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&descent->worths, UNSOLVED);
  return id;
}

static void copy_if_small(Descent *descent, Word state, GameWorth worth) {
  if (descent->table.words > 1 || state >= 16 * descent->table.count) return;
  while (descent->small.count <= state) ARRAY_PUSH(&descent->small, UNSOLVED);
  descent->small.items[state] = worth;
}

static bool fail_in_cycle(Walk *walk, StateId repeated) {
  const StateTable *table = &walk->descent->table;
  Inquiry *inquiry = walk->inquiry;
  Trail *trail = &inquiry->way;
  inquiry->way.count = inquiry->cycle.count = 0;
  ARRAY_EACH (frame, &walk->frames) {
    if (frame->id == repeated) {
      trail_add(trail, table_state(table, repeated), table->words);
      trail = &inquiry->cycle;
    }
    trail_add(trail, table_state(table, frame->id), table->words);
  }
  trail_add(trail, table_state(table, repeated), table->words);
  return inquiry_fail(inquiry, FAILURE_SOLVER, table_state(table, repeated));
}

/* Fills in the worths of the solved parts, and makes the others pending. */
static bool read_parts(Walk *walk, const Expansion *expansion) {
  Descent *descent = walk->descent;
  size_t words = descent->table.words, count = expansion->successors.count / words;
  ARRAY_RESERVE(&walk->parts, count);

  for (size_t i = 0; i < count; i++) {
    const Word *part = expansion_successor(expansion, words, i);
    StateId id = meet(descent, part);
    GameWorth worth = walk->parts.items[i] = descent->worths.items[id];
    if (worth == WAITING) return fail_in_cycle(walk, id);
    if (worth == UNSOLVED)
      ARRAY_PUSH(&walk->pending, {part[0], id});
    else
      copy_if_small(descent, part[0], worth);
  }
  return true;
}

/* ---- The stack ---- */

static void enter(Walk *walk, StateId id) {
  if (walk->descent->worths.items[id] != UNSOLVED) return;
  walk->descent->worths.items[id] = WAITING;
  ARRAY_PUSH(&walk->frames, {.id = id, .first_pending = walk->pending.count});
}

static size_t bytes_of(const Expansion *expansion) {
  return sizeof *expansion + (expansion->successors.capacity + expansion->amounts.capacity) * sizeof(Word) +
         expansion->moves.capacity * sizeof(Move) + expansion->outcomes.capacity * sizeof(Outcome);
}

/* The expansion of the top frame, or NULL. */
static Expansion *expand_top(Walk *walk) {
  Frame *frame = &ARRAY_LAST(&walk->frames);
  if (frame->kept) {
    Expansion *kept = &walk->expansions.items[--walk->kept_count];
    walk->kept_bytes -= bytes_of(kept);
    frame->kept = false;
    return kept;
  }
  if (walk->kept_count == walk->expansions.count) ARRAY_PUSH(&walk->expansions, {0});
  Expansion *spare = &walk->expansions.items[walk->kept_count];
  return inquiry_expand(walk->inquiry, table_state(&walk->descent->table, frame->id), spare) ? spare : NULL;
}

static int larger_first(const void *a, const void *b) {
  Word x = ((const Pending *)a)->key, y = ((const Pending *)b)->key;
  return (x < y) - (x > y);
}

/* Games mostly shrink. So of many parts the smallest go first: each then finds its own parts solved, and the
   stack stays low. */
static void wait_for_parts(Walk *walk, const Expansion *expansion) {
  Frame *frame = &ARRAY_LAST(&walk->frames);
  Pending *parts = walk->pending.items + frame->first_pending;
  size_t count = walk->pending.count - frame->first_pending;
  frame->kept = walk->kept_bytes < MOST_KEPT_BYTES;
  if (frame->kept) {
    walk->kept_count++;
    walk->kept_bytes += bytes_of(expansion);
    if (count > FEW_PARTS) qsort(parts, count, sizeof *parts, larger_first);
  } else if (count > FEW_PARTS) {
    walk->pending.count = frame->first_pending + FEW_PARTS;
  }
}

static void leave(Walk *walk, GameWorth worth) {
  StateId id = ARRAY_POP(&walk->frames).id;
  walk->descent->worths.items[id] = worth;
  copy_if_small(walk->descent, *table_state(&walk->descent->table, id), worth);
}

static bool work_on_top(Walk *walk) {
  const Expansion *expansion = expand_top(walk);
  if (!expansion) return false;
  WorthRule rule = walk->rule;
  GameWorth worth;
  if (!rule.apply_to_small || !rule.apply_to_small(rule.context, expansion, &worth)) {
    if (!read_parts(walk, expansion)) return false;
    if (walk->pending.count > ARRAY_LAST(&walk->frames).first_pending) {
      wait_for_parts(walk, expansion);
      return true;
    }
    if (!rule.apply(rule.context, walk->inquiry, expansion, walk->parts.items, &worth)) return false;
  }
  leave(walk, worth);
  return true;
}

static void walk_free(Walk *walk) {
  ARRAY_EACH (frame, &walk->frames) walk->descent->worths.items[frame->id] = UNSOLVED;
  ARRAY_EACH (expansion, &walk->expansions) expansion_free(expansion);
  ARRAY_FREE(&walk->frames);
  ARRAY_FREE(&walk->pending);
  ARRAY_FREE(&walk->expansions);
  ARRAY_FREE(&walk->parts);
}

static bool walk_from(Walk *walk, StateId start) {
  enter(walk, start);
  while (walk->frames.count) {
    if (walk->pending.count > ARRAY_LAST(&walk->frames).first_pending)
      enter(walk, ARRAY_POP(&walk->pending).id);
    else if (!work_on_top(walk))
      return false;
  }
  return true;
}

bool descent_solve(Descent *descent, Inquiry *inquiry, WorthRule rule, const Word *state, GameWorth *worth) {
  size_t known_before = descent->table.count;
  StateId start = meet(descent, state);
  Walk walk = {.descent = descent, .inquiry = inquiry, .rule = rule};
  bool solved = walk_from(&walk, start);
  walk_free(&walk);
  inquiry->states += descent->table.count - known_before;
  *worth = descent->worths.items[start];
  return solved;
}
