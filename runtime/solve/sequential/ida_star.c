/* IDA*: a depth-first search that turns back wherever the cost so far plus the bound passes a threshold, run
   again and again, each time with the least threshold that lets it go further. It stores nothing but its
   path. Costs are never negative, so it need not step straight back, nor go round a cycle that is free. */
#include "runtime/solve/sequential/dive.h"
#include "runtime/solve/sequential/search.h"

struct IdaStar {
  Search *search;
  Dive dive; /* each level's total is the cost of getting there */
  Number threshold, next_threshold;
  uint64_t expansions;
  bool found;
};

IdaStar *ida_star_new(Search *search) {
  IdaStar *ida = memory_new(1, sizeof *ida);
  *ida = (IdaStar){.search = search, .next_threshold = NUMBER_ZERO};
  return ida;
}

void ida_star_free(IdaStar *ida) {
  dive_free(&ida->dive);
  number_release(ida->threshold);
  number_release(ida->next_threshold);
  free(ida);
}

/* Whether a plan may cost `spent` and then `rest`. If not, a later threshold may allow it. */
static inline bool is_allowed(IdaStar *ida, Number spent, Number rest) {
  if (UNLIKELY(number_is_none(rest))) return false;
  Number total = number_add(spent, rest);
  bool allowed = !number_less(ida->threshold, total);
  if (!allowed && number_less(total, ida->next_threshold))
    number_replace(&ida->next_threshold, total);
  else
    number_release(total);
  return allowed;
}

static inline bool goes_round(const Dive *dive, const Word *state, Number spent, size_t words) {
  const Level *first = dive->levels.items, *level = dive_deepest(dive);
  if (level > first && state_equal(state, level[-1].state, words)) return true;
  for (; number_equal(level->total, spent); level--) {
    if (state_equal(state, level->state, words)) return true;
    if (level == first) break;
  }
  return false;
}

/* Goes down to the state, unless the threshold forbids it. Takes over `spent`. */
static inline bool visit(IdaStar *ida, const Word *state, Number spent) {
  Search *search = ida->search;
  Number estimate;
  bool ok = search_estimate(search, state, true, &estimate), allowed = ok && is_allowed(ida, spent, estimate);
  number_release(estimate);
  if (!allowed) {
    number_release(spent);
    return ok;
  }
  Expansion *expansion = &dive_enter(&ida->dive, state, spent)->expansion;
  ida->expansions++;
  if (UNLIKELY(!inquiry_expand(search->inquiry, state, expansion))) return false;
  if (UNLIKELY(expansion->terminal)) ida->found = is_allowed(ida, spent, expansion->terminal_amount);
  return true;
}

/* Goes on with the present threshold until the search is back at the top, or has found a plan. */
static bool deepen(IdaStar *ida, uint64_t most_expansions) {
  Dive *dive = &ida->dive;
  const size_t words = ida->search->solver->space->words;
  while (dive->depth && !ida->found && ida->expansions < most_expansions) {
    Level *level = dive_deepest(dive);
    if (level->next_move == level->expansion.move_count) {
      dive->depth--;
      continue;
    }
    size_t move = level->next_move++;
    const Word *next = expansion_successor(&level->expansion, words, move);
    Number spent = number_add(level->total, level->expansion.amounts.items[move]);
    if (goes_round(dive, next, spent, words))
      number_release(spent);
    else if (UNLIKELY(!visit(ida, next, spent)))
      return false;
  }
  return true;
}

static Progress conclude(IdaStar *ida) {
  const Space *space = ida->search->solver->space;
  Trail path = {0};
  dive_path(&ida->dive, space->words, &path);
  bool ok = search_conclude(ida->search, &path, space->unit_steps);
  ARRAY_FREE(&path);
  return progress_of(ok);
}

static Progress iterate(IdaStar *ida, uint64_t most_expansions) {
  Search *search = ida->search;
  for (;;) {
    if (!deepen(ida, most_expansions)) return PROGRESS_FAILED;
    if (ida->found) return conclude(ida);
    if (ida->dive.depth) return PROGRESS_UNFINISHED;
    if (number_is_infinite(ida->next_threshold) || search_exceeds_limit(search, ida->next_threshold))
      return conclude(ida);
    number_replace(&ida->threshold, ida->next_threshold);
    ida->next_threshold = NUMBER_INFINITY;
    search_prove(search, ida->threshold);
    if (!visit(ida, search->start, NUMBER_ZERO)) return PROGRESS_FAILED;
  }
}

Progress ida_star_run(IdaStar *ida, uint64_t most_expansions) {
  ida->search->effort.method = METHOD_IDA_STAR;
  Progress progress = iterate(ida, most_expansions);
  ida->search->effort.states = ida->expansions;
  return progress;
}
