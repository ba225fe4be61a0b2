#include "runtime/solve/combinatorial/games.h"

#include "runtime/solve/pure_space.h"

/* Both have NO_LABEL_BIT. */
#define UNSOLVED UINT32_MAX
#define WAITING (UINT32_MAX - 1)

enum {
  /* A position that waits for its parts keeps its expansion, up to this much in all. Beyond, it waits for
     a few parts at a time, and is expanded again. */
  MOST_KEPT_BYTES = 1 << 26,
  FEW_PARTS = 16,
};

typedef struct LabelFrame {
  StateId id;
  bool kept; /* its expansion is among the kept ones */
  size_t first_pending;
} LabelFrame;

typedef struct PendingPart {
  Word key; /* the state's first word, as a rough measure of its size */
  StateId id;
} PendingPart;

/* The work of one question. */
typedef struct LabelSearch {
  Labelling *labelling;
  SolveContext *context;
  LabelRule rule;

  ARRAY(LabelFrame) frames;    /* from the start to the present position */
  ARRAY(PendingPart) pending;  /* the parts that they wait for */
  ARRAY(Expansion) expansions; /* the kept ones, then spares */
  size_t kept_count, kept_bytes;
  ARRAY(GameLabel) parts;
} LabelSearch;

void labelling_free(Labelling *labelling) {
  table_free(&labelling->table);
  ARRAY_FREE(&labelling->labels);
  ARRAY_FREE(&labelling->small);
}

/* ---- Looking parts up ---- */

static StateId meet(Labelling *labelling, const Word *state) {
  bool is_new;
  StateId id = table_add(&labelling->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&labelling->labels, UNSOLVED);
  return id;
}

static void copy_if_small(Labelling *labelling, Word state, GameLabel label) {
  if (labelling->table.words > 1 || state >= 16 * labelling->table.count) return;
  while (labelling->small.count <= state) ARRAY_PUSH(&labelling->small, UNSOLVED);
  labelling->small.items[state] = label;
}

static bool fail_in_cycle(LabelSearch *search, StateId repeated) {
  const StateTable *table = &search->labelling->table;
  SolveContext *context = search->context;
  StateList *path = &context->way;
  context->way.count = context->cycle.count = 0;
  ARRAY_EACH (frame, &search->frames) {
    if (frame->id == repeated) {
      state_list_add(path, table_key(table, repeated), table->words);
      path = &context->cycle;
    }
    state_list_add(path, table_key(table, frame->id), table->words);
  }
  state_list_add(path, table_key(table, repeated), table->words);
  return solve_fault(context, FAULT_CYCLE, table_key(table, repeated));
}

/* Fills in the labels of the solved parts, and makes the others pending. */
static bool read_parts(LabelSearch *search, const Expansion *expansion) {
  Labelling *labelling = search->labelling;
  size_t words = labelling->table.words, count = expansion->successors.count / words;
  ARRAY_RESERVE(&search->parts, count);

  for (size_t i = 0; i < count; i++) {
    const Word *part = expansion_successor(expansion, words, i);
    if (*part < labelling->small.count &&
        !((search->parts.items[i] = labelling->small.items[*part]) & NO_LABEL_BIT))
      continue;
    StateId id = meet(labelling, part);
    GameLabel label = search->parts.items[i] = labelling->labels.items[id];
    if (label == WAITING) return fail_in_cycle(search, id);
    if (label == UNSOLVED)
      ARRAY_PUSH(&search->pending, {part[0], id});
    else
      copy_if_small(labelling, part[0], label);
  }
  return true;
}

/* ---- The stack ---- */

static void enter(LabelSearch *search, StateId id) {
  if (search->labelling->labels.items[id] != UNSOLVED) return;
  search->labelling->labels.items[id] = WAITING;
  ARRAY_PUSH(&search->frames, {.id = id, .first_pending = search->pending.count});
}

static size_t bytes_of(const Expansion *expansion) {
  return sizeof *expansion + (expansion->successors.capacity + expansion->amounts.capacity) * sizeof(Word) +
         expansion->moves.capacity * sizeof(Move) + expansion->outcomes.capacity * sizeof(Outcome);
}

/* The expansion of the top frame, or NULL. A state whose value is known stands for that value. */
static Expansion *expand_top(LabelSearch *search) {
  LabelFrame *frame = &ARRAY_LAST(&search->frames);
  if (frame->kept) {
    Expansion *kept = &search->expansions.items[--search->kept_count];
    search->kept_bytes -= bytes_of(kept);
    frame->kept = false;
    return kept;
  }
  if (search->kept_count == search->expansions.count) ARRAY_PUSH(&search->expansions, {0});
  Expansion *spare = &search->expansions.items[search->kept_count];
  const Word *state = table_key(&search->labelling->table, frame->id);
  expansion_clear(spare);
  if (!solve_known(search->context, state, &spare->constant)) return NULL;
  return (spare->constant ? solve_spend(search->context, 1) : solve_expand(search->context, state, spare))
             ? spare
             : NULL;
}

static int larger_first(const void *a, const void *b) {
  Word x = ((const PendingPart *)a)->key, y = ((const PendingPart *)b)->key;
  return (x < y) - (x > y);
}

/* Games mostly shrink. So of many parts the smallest go first: each then finds its own parts solved, and the
   stack stays low. */
static void wait_for_parts(LabelSearch *search, const Expansion *expansion) {
  LabelFrame *frame = &ARRAY_LAST(&search->frames);
  PendingPart *parts = search->pending.items + frame->first_pending;
  size_t count = search->pending.count - frame->first_pending;
  frame->kept = search->kept_bytes < MOST_KEPT_BYTES;
  if (frame->kept) {
    search->kept_count++;
    search->kept_bytes += bytes_of(expansion);
    if (count > FEW_PARTS) qsort(parts, count, sizeof *parts, larger_first);
  } else if (count > FEW_PARTS) {
    search->pending.count = frame->first_pending + FEW_PARTS;
  }
}

static void leave(LabelSearch *search, GameLabel label) {
  StateId id = ARRAY_POP(&search->frames).id;
  search->labelling->labels.items[id] = label;
  copy_if_small(search->labelling, *table_key(&search->labelling->table, id), label);
}

static bool work_on_top(LabelSearch *search) {
  LabelRule rule = search->rule;
  GameLabel label;
  const Space *space = search->context->space;
  const LabelFrame *frame = &ARRAY_LAST(&search->frames);
  if (rule.apply_in_kernel && space_pure(space) && !space->known && !frame->kept) {
    const Word *state = table_key(&search->labelling->table, frame->id);
    int64_t moves = rule.apply_in_kernel(rule.context, space->pure, state, &label);
    if (moves >= 0) {
      leave(search, label);
      return pure_count(search->context, state, (size_t)moves, 0);
    }
  }
  const Expansion *expansion = expand_top(search);
  if (!expansion) return false;
  if (!rule.apply_to_small || !rule.apply_to_small(rule.context, expansion, &label)) {
    if (!read_parts(search, expansion)) return false;
    if (search->pending.count > ARRAY_LAST(&search->frames).first_pending) {
      wait_for_parts(search, expansion);
      return true;
    }
    if (!rule.apply(rule.context, expansion, search->parts.items, &label))
      return solve_fail(search->context, FAILURE_SOLVER, NULL);
  }
  leave(search, label);
  return true;
}

static void search_free(LabelSearch *search) {
  ARRAY_EACH (frame, &search->frames) search->labelling->labels.items[frame->id] = UNSOLVED;
  ARRAY_EACH (expansion, &search->expansions) expansion_free(expansion);
  ARRAY_FREE(&search->frames);
  ARRAY_FREE(&search->pending);
  ARRAY_FREE(&search->expansions);
  ARRAY_FREE(&search->parts);
}

bool labelling_solve(Labelling *labelling, SolveContext *context, LabelRule rule, const Word *state,
                     GameLabel *label) {
  if (!labelling->table.words) labelling->table = table_new(context->space);
  size_t known_before = labelling->table.count;
  StateId start = meet(labelling, state);
  LabelSearch search = {.labelling = labelling, .context = context, .rule = rule};
  bool solved = true;
  enter(&search, start);
  while (solved && search.frames.count) {
    if (search.pending.count > ARRAY_LAST(&search.frames).first_pending)
      enter(&search, ARRAY_POP(&search.pending).id);
    else
      solved = work_on_top(&search);
  }
  search_free(&search);
  context->states += labelling->table.count - known_before;
  *label = labelling->labels.items[start];
  INVARIANT(!solved || !(*label & NO_LABEL_BIT));
  return solved;
}
