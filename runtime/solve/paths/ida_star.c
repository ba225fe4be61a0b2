/* IDA*: a depth-first search that turns back wherever the cost so far plus the bound passes a threshold, run
   again and again, each time with the least threshold that lets it go further. Costs are never negative, so
   it need not step straight back, nor go round a cycle that is free.

   Two refinements save most of the work of a long search. Each round first follows the path that has come
   nearest to the goal so far. And a table of fixed size remembers states with room to spare below the
   threshold, which are few and have the large subtrees, so that a second way to one of them is not
   followed. */
#include "runtime/solve/paths/search.h"

enum { SHORT_SEARCH = 1 << 15, VISIT_BITS = 20 };

typedef struct IdaEntry {
  Number spent;   /* never a big number, so it needs no release */
  uint64_t round; /* 0 in an empty entry */
  Word state[];
} IdaEntry;

struct IdaStar {
  PathSearch *search;
  DfsStack stack; /* each level's total is the cost of getting there, and `next_move` counts its tries */
  Number threshold, next_threshold;
  uint64_t round, expansions;
  bool found;

  char *visits; /* NULL during a short search */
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

static size_t visit_size(const IdaStar *ida) {
  return sizeof(IdaEntry) + ida->search->solver->space->words * sizeof(Word);
}

/* Whether this round gets to the state by another way that is no dearer. If not, this way is noted. */
static bool has_better_way(IdaStar *ida, const Word *state, Number spent) {
  size_t words = ida->search->solver->space->words;
  if (!ida->visits || number_is_big(spent)) return false;
  IdaEntry *entry =
      (IdaEntry *)(ida->visits + (words_hash(state, words) >> (64 - VISIT_BITS)) * visit_size(ida));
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

/* Goes down to the state, unless the threshold forbids it. Takes over `spent`. */
static inline bool visit(IdaStar *ida, const Word *state, Number spent) {
  PathSearch *search = ida->search;
  Number estimate;
  bool ok = search_estimate(search, state, true, &estimate);
  int order = ok ? excess(ida, spent, estimate) : 1;
  bool allowed = !order || (order < 0 && !has_better_way(ida, state, spent));
  if (allowed && UNLIKELY(number_less(estimate, ida->nearest_bound)) && ida->visits)
    note_nearest(ida, estimate);
  number_release(estimate);
  if (!allowed) {
    number_release(spent);
    return ok;
  }
  Expansion *expansion = &dfs_enter(&ida->stack, state, spent)->expansion;
  ida->expansions++;
  if (UNLIKELY(!solve_expand(search->context, state, expansion))) return false;
  if (UNLIKELY(expansion->terminal)) ida->found = excess(ida, spent, expansion->terminal_amount) <= 0;
  return true;
}

/* Goes on with the present threshold until the search is back at the top, or has found a plan. */
static bool deepen(IdaStar *ida, uint64_t most_expansions) {
  DfsStack *stack = &ida->stack;
  const size_t words = ida->search->solver->space->words;
  while (stack->depth && !ida->found && ida->expansions < most_expansions) {
    DfsLevel *level = dfs_deepest(stack);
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
  if (!ida->visits && ida->expansions > SHORT_SEARCH)
    ida->visits = memory_table((size_t)1 << VISIT_BITS, visit_size(ida));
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
