/* IDA*: a depth-first search that turns back wherever the cost so far plus the bound passes a threshold, run
   again and again, each time with the least threshold that lets it go further. Costs are never negative, so
   it need not step straight back, nor go round a cycle that is free.

   Two refinements save most of the work of a long search. Each round first follows the path that has come
   nearest to the goal so far. And a table of fixed size remembers states with room to spare below the
   threshold, which are few and have the large subtrees, so that a second way to one of them is not
   followed. */
#include "runtime/solve/paths/search.h"
#include "runtime/solve/pure_space.h"

enum { SHORT_SEARCH = 1 << 15, VISIT_BITS = 20, MOST_SCREENED_MOVES = 32, MOST_SCREENED_DEPTH = 1024 };

typedef struct IdaEntry {
  Number spent;   /* never a big number, so it needs no release */
  uint64_t round; /* 0 in an empty entry */
  Word state[];
} IdaEntry;

/* A level's moves, and which stay within the threshold, where a kernel has worked that out for all at once.
   The level's own expansion is then unused. */
typedef struct Screening {
  bool is_done;
  uint64_t allowed; /* a bit for each move */
  size_t move_count;
  Number amounts[MOST_SCREENED_MOVES], estimates[MOST_SCREENED_MOVES];
  Word successors[];
} Screening;

struct IdaStar {
  PathSearch *search;
  DfsStack stack; /* each level's total is the cost of getting there, and `next_move` counts its tries */
  Number threshold, next_threshold;
  uint64_t round, expansions;
  bool found;

  char *visits;            /* NULL during a short search */
  char *screenings;        /* likewise; by level */
  const PureSpace *kernel; /* if it can screen moves */
  Number nearest_bound;
  Ordinals nearest, guide; /* the moves to the state with the least bound: so far, and before this round */
  size_t guided;           /* the levels above this depth lie on the guide */
};

IdaStar *ida_star_new(PathSearch *search) {
  IdaStar ida = {.search = search, .next_threshold = NUMBER_ZERO, .nearest_bound = NUMBER_INFINITY};
  return memory_copy(&ida, 1, sizeof ida);
}

void ida_star_free(IdaStar *ida) {
  dfs_free(&ida->stack);
  number_release(ida->threshold);
  number_release(ida->next_threshold);
  number_release(ida->nearest_bound);
  ARRAY_FREE(&ida->nearest);
  ARRAY_FREE(&ida->guide);
  free(ida->visits);
  free(ida->screenings);
  free(ida);
}

/* How a plan that costs `spent` and then `rest` stands to the threshold: negative if it has room to spare. If
   it is over, a later threshold may allow it. */
static inline int excess(IdaStar *ida, Number spent, Number rest) {
  if (UNLIKELY(number_is_none(rest))) return 1;
  Number total = number_add(spent, rest);
  int order = number_compare(total, ida->threshold);
  if (order > 0 && number_less(total, ida->next_threshold))
    number_replace(&ida->next_threshold, total);
  else
    number_release(total);
  return order;
}

static inline size_t visit_size(size_t words) {
  return sizeof(IdaEntry) + words * sizeof(Word);
}

static ALWAYS_INLINE IdaEntry *entry_for(const IdaStar *ida, const Word *state, size_t words) {
  return (IdaEntry *)(ida->visits + (words_hash(state, words) >> (64 - VISIT_BITS)) * visit_size(words));
}

/* An entry may lie across two lines of the cache. */
static ALWAYS_INLINE void prefetch_entry(const IdaStar *ida, const Word *state, size_t words) {
  const IdaEntry *entry = entry_for(ida, state, words);
  __builtin_prefetch(entry);
  __builtin_prefetch(&entry->state[words - 1]);
}

/* Whether this round gets to the state by another way that is no dearer. If not, this way is noted. */
static ALWAYS_INLINE bool has_better_way(IdaStar *ida, const Word *state, Number spent, size_t words) {
  if (!ida->visits || number_is_big(spent)) return false;
  IdaEntry *entry = entry_for(ida, state, words);
  bool is_same = entry->round && words_equal(entry->state, state, words),
       is_recent = entry->round == ida->round;
  int order = entry->round ? number_compare(entry->spent, spent) : 0;
  if (is_same && (order < 0 || (!order && is_recent))) return true;
  if (is_same || !is_recent || order >= 0) {
    *entry = (IdaEntry){spent, ida->round};
    words_copy(entry->state, state, words);
  }
  return false;
}

/* The guide's move is tried first, and then the others in written order. */
static inline size_t move_of_try(const IdaStar *ida, size_t depth, size_t try) {
  if (LIKELY(depth >= ida->guided)) return try;
  size_t favourite = ida->guide.items[depth];
  return !try ? favourite : try - (try <= favourite);
}

static void note_nearest(IdaStar *ida, Number bound) {
  number_replace(&ida->nearest_bound, number_retain(bound));
  ida->nearest.count = 0;
  for (size_t depth = 0; depth < ida->stack.depth; depth++)
    ARRAY_PUSH(&ida->nearest,
               (uint32_t)move_of_try(ida, depth, ida->stack.levels.items[depth].next_move - 1));
}

/* Whether the step goes straight back, or closes a cycle that costs nothing. */
static inline bool goes_round(const DfsStack *stack, const Word *state, Number spent, size_t words) {
  const DfsLevel *first = stack->levels.items, *level = dfs_deepest(stack);
  if (level > first && words_equal(state, level[-1].state, words)) return true;
  for (; number_equal(level->total, spent); level--) {
    if (words_equal(state, level->state, words)) return true;
    if (level == first) break;
  }
  return false;
}

/* Whole, not negative, and so small that sums of a few cannot overflow. */
static inline bool is_modest(Number number) {
  return (number.bits & 1) && number.bits >> 60 == 0;
}

/* NULL unless moves can be screened in this round. */
static const PureSpace *screening_kernel(const IdaStar *ida) {
  const PathSolver *solver = ida->search->solver;
  const PureSpace *pure = space_pure(solver->space);
  bool suits = ida->screenings && pure && pure->bound && solver->space->simple && is_modest(ida->threshold) &&
               number_equal(solver->floor, NUMBER_ZERO);
  return suits ? pure : NULL;
}

/* Lists the moves of the new level, and does for all what goes_round() and visit() do for one, if the kernel
   can and all numbers are modest. Which moves are cut off cannot be predicted, so no branch depends on it. */
static ALWAYS_INLINE bool screen(IdaStar *ida, const DfsLevel *level, Screening *screening, size_t words) {
  const PureSpace *pure = ida->kernel;
  if (UNLIKELY(!pure || ida->stack.depth < 2 || ida->stack.depth <= ida->guided || !is_modest(level->total) ||
               *level->state > pure->last_packed))
    return false;
  Word *successors = screening->successors;
  int64_t count = pure->list_moves(pure, level->state, successors, screening->amounts, MOST_SCREENED_MOVES);
  if (UNLIKELY(count < 0)) return false;
  const int64_t room = number_small(ida->threshold) - number_small(level->total);
  uint64_t onwards = 0, allowed = 0, least_excess = UINT64_MAX; /* the last is 1 less */
  screening->move_count = (size_t)count;
  for (size_t move = 0; move < (size_t)count; move++)
    onwards |= (uint64_t)!words_equal(successors + move * words, level[-1].state, words) << move;
  for (; onwards; onwards &= onwards - 1) {
    size_t move = (size_t)__builtin_ctzll(onwards);
    const Word *next = successors + move * words;
    Number amount = screening->amounts[move];
    if (UNLIKELY(*next > pure->last_packed)) return false;
    Number estimate = screening->estimates[move] = (Number){pure->bound(next, pure->tables)};
    if (UNLIKELY(!is_modest(estimate) || !is_modest(amount) || !number_small(amount))) return false;
    int64_t over = number_small(amount) + number_small(estimate) - room;
    allowed |= (uint64_t)(over <= 0) << move;
    least_excess = (uint64_t)(over - 1) < least_excess ? (uint64_t)(over - 1) : least_excess;
    if (UNLIKELY(over < 0)) prefetch_entry(ida, next, words);
  }
  uint64_t known_excess =
      is_modest(ida->next_threshold)
          ? (uint64_t)(number_small(ida->next_threshold) - number_small(ida->threshold) - 1)
          : INT64_MAX;
  if (UNLIKELY(least_excess < known_excess))
    excess(ida, ida->threshold, number_of_small((int64_t)least_excess + 1));
  ida->search->context->budget->until_poll -= pure->work_each * count;
  screening->allowed = allowed;
  return true;
}

static inline size_t screening_size(size_t words) {
  return sizeof(Screening) + MOST_SCREENED_MOVES * words * sizeof(Word);
}

static ALWAYS_INLINE Screening *deepest_screening(const IdaStar *ida, size_t words) {
  if (!ida->screenings || ida->stack.depth > MOST_SCREENED_DEPTH) return NULL;
  return (Screening *)(ida->screenings + (ida->stack.depth - 1) * screening_size(words));
}

/* Goes down to a state within the threshold, unless there is a better way to it. Takes over `spent`. */
static ALWAYS_INLINE bool descend(IdaStar *ida, const Word *state, Number spent, Number estimate,
                                  bool has_room, size_t words) {
  if (has_room && has_better_way(ida, state, spent, words)) return true; /* then `spent` is not big */
  if (UNLIKELY(number_less(estimate, ida->nearest_bound)) && ida->visits) note_nearest(ida, estimate);
  DfsLevel *level = dfs_enter(&ida->stack, state, spent);
  ida->expansions++;
  Screening *screening = deepest_screening(ida, words);
  if (screening && LIKELY(screening->is_done = screen(ida, level, screening, words)))
    return pure_count(ida->search->context, state, screening->move_count, 0);
  if (UNLIKELY(!solve_expand(ida->search->context, state, &level->expansion))) return false;
  if (UNLIKELY(level->expansion.terminal))
    ida->found = excess(ida, spent, level->expansion.terminal_amount) <= 0;
  ida->kernel = screening_kernel(ida);
  return true;
}

/* The same for any state, which the threshold may forbid. */
static bool visit(IdaStar *ida, const Word *state, Number spent) {
  Number estimate;
  bool ok = search_estimate(ida->search, state, true, &estimate);
  int order = ok ? excess(ida, spent, estimate) : 1;
  if (order > 0)
    number_release(spent);
  else
    ok = descend(ida, state, spent, estimate, order < 0, ida->search->solver->space->words);
  number_release(estimate);
  return ok;
}

static ALWAYS_INLINE bool try_screened_move(IdaStar *ida, const Screening *screening, size_t words) {
  DfsLevel *level = dfs_deepest(&ida->stack);
  uint64_t left = screening->allowed >> level->next_move;
  if (!left) {
    ida->stack.depth--;
    return true;
  }
  size_t move = level->next_move + (size_t)__builtin_ctzll(left);
  level->next_move = move + 1;
  Number estimate = screening->estimates[move];
  int64_t spent = number_small(level->total) + number_small(screening->amounts[move]);
  return descend(ida, screening->successors + move * words, number_of_small(spent), estimate,
                 spent + number_small(estimate) < number_small(ida->threshold), words);
}

/* Goes on for as long as the levels are screened. The first never is. */
static ALWAYS_INLINE bool follow_screened_moves(IdaStar *ida, uint64_t most_expansions, size_t words) {
  for (const Screening *screening; ida->expansions < most_expansions &&
                                   (screening = deepest_screening(ida, words)) && screening->is_done;)
    if (UNLIKELY(!try_screened_move(ida, screening, words))) return false;
  return true;
}

static NEVER_INLINE bool follow_screened(IdaStar *ida, uint64_t most_expansions, size_t words) {
  return words == 1 ? follow_screened_moves(ida, most_expansions, 1)
                    : follow_screened_moves(ida, most_expansions, words);
}

/* Goes on with the present threshold until the search is back at the top, or has found a plan. */
static bool deepen(IdaStar *ida, uint64_t most_expansions) {
  DfsStack *stack = &ida->stack;
  const size_t words = ida->search->solver->space->words;
  while (stack->depth && !ida->found && ida->expansions < most_expansions) {
    DfsLevel *level = dfs_deepest(stack);
    const Screening *screening = deepest_screening(ida, words);
    if (screening && screening->is_done) {
      if (UNLIKELY(!follow_screened(ida, most_expansions, words))) return false;
      continue;
    }
    if (level->next_move == level->expansion.move_count) {
      stack->depth--;
      continue;
    }
    if (level->next_move && UNLIKELY(stack->depth < ida->guided)) ida->guided = stack->depth;
    size_t move = move_of_try(ida, stack->depth - 1, level->next_move++);
    const Word *next = expansion_successor(&level->expansion, words, move);
    Number spent = number_add(level->total, level->expansion.amounts.items[move]);
    if (goes_round(stack, next, spent, words))
      number_release(spent);
    else if (UNLIKELY(!visit(ida, next, spent)))
      return false;
  }
  return true;
}

static SearchStatus conclude(IdaStar *ida) {
  const Space *space = ida->search->solver->space;
  StateList path = {0};
  dfs_path(&ida->stack, space->words, &path);
  bool ok = search_conclude(ida->search, &path, space->unit_steps && !ida->guide.count);
  ARRAY_FREE(&path);
  return status_of(ok);
}

static void start_round(IdaStar *ida) {
  number_replace(&ida->threshold, ida->next_threshold);
  ida->next_threshold = NUMBER_INFINITY;
  search_prove(ida->search, ida->threshold);
  ida->round++;
  const SolveContext *context = ida->search->context;
  if (!ida->visits &&
      (ida->expansions > SHORT_SEARCH || (context->budget->eager && space_pure(context->space)))) {
    ida->visits = memory_table((size_t)1 << VISIT_BITS, visit_size(context->space->words));
    ida->screenings = memory_zeroed(MOST_SCREENED_DEPTH, screening_size(context->space->words));
  }
  ida->guide.count = 0;
  ARRAY_EACH (move, &ida->nearest) ARRAY_PUSH(&ida->guide, *move);
  ida->guided = ida->guide.count;
}

static SearchStatus iterate(IdaStar *ida, uint64_t most_expansions) {
  PathSearch *search = ida->search;
  for (;;) {
    if (!deepen(ida, most_expansions)) return SEARCH_FAILED;
    if (ida->found) return conclude(ida);
    if (ida->stack.depth) return SEARCH_UNFINISHED;
    if (number_is_infinite(ida->next_threshold) || search_exceeds_limit(search, ida->next_threshold))
      return conclude(ida);
    start_round(ida);
    if (!visit(ida, search->start, NUMBER_ZERO)) return SEARCH_FAILED;
  }
}

SearchStatus ida_star_run(IdaStar *ida, uint64_t most_expansions) {
  ida->search->result.method = METHOD_IDA_STAR;
  SearchStatus status = iterate(ida, most_expansions);
  ida->search->result.state_count = ida->expansions;
  return status;
}
