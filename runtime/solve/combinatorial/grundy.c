/* The Sprague-Grundy theory of impartial games. A position's Grundy number is the least that none of its
   options has (their mex), and that of a sum is the nim-sum of its parts' numbers. */
#include "runtime/solve/combinatorial/games.h"

#include "runtime/solve/pure_space.h"

void grundy_free(Grundy *grundy) {
  labelling_free(&grundy->labelling);
  ARRAY_FREE(&grundy->seen);
}

/* Room to mark the numbers below `count`, and one more that stays unmarked. */
static uint8_t *clear_marks(Grundy *grundy, size_t count) {
  ARRAY_RESERVE(&grundy->seen, count + 1);
  return memset(grundy->seen.items, 0, count + 1);
}

static GameLabel least_unmarked(Grundy *grundy, size_t count) {
  return (GameLabel)((uint8_t *)memchr(grundy->seen.items, 0, count + 1) - grundy->seen.items);
}

/* Also widens the mask to cover the number. Always true. */
static bool give(Grundy *grundy, GameLabel number, GameLabel *result) {
  while (grundy->mask < number) grundy->mask = 2 * grundy->mask + 1;
  *result = number;
  return true;
}

/* Where the numbers of an expansion's successors are: one for each, or with `states` in a table by
   the state. */
typedef struct GrundyNumbers {
  const GameLabel *items;
  const Word *states;
  size_t count;
} GrundyNumbers;

static inline GameLabel number_at(GrundyNumbers numbers, size_t successor) {
  if (!numbers.states) return numbers.items[successor];
  Word state = numbers.states[successor];
  return LIKELY(state < numbers.count) ? numbers.items[state] : NO_LABEL_BIT;
}

/* It has NO_LABEL_BIT if any part does. */
static inline GameLabel nim_sum(GrundyNumbers numbers, Parts parts) {
  GameLabel sum = 0;
  for (size_t i = parts.first; i < parts.end && !(sum & NO_LABEL_BIT); i++) sum ^= number_at(numbers, i);
  return sum;
}

/* False if some part has no number yet. The expansion is a copy, which the marks cannot alias. */
__attribute__((always_inline)) static inline bool take_mex(Grundy *grundy, Expansion expansion,
                                                           GrundyNumbers numbers, GameLabel *mex) {
  if (expansion.constant) return give(grundy, game_nim_heap(expansion.constant), mex);
  size_t most = expansion.move_count; /* the mex of n numbers is at most n */
  uint8_t *seen = clear_marks(grundy, most);
  for (size_t move = 0; move < most; move++) {
    GameLabel option = nim_sum(numbers, move_parts(&expansion, move));
    if (LIKELY(option < most))
      seen[option] = 1;
    else if (option & NO_LABEL_BIT)
      return false;
  }
  return give(grundy, least_unmarked(grundy, most), mex);
}

/* The same where every move splits a heap in two: games like Grundy's spend nearly all their time here. */
static bool take_mex_of_pairs(Grundy *grundy, size_t moves, GrundyNumbers numbers, GameLabel *mex) {
  GameLabel mask = grundy->mask, all_bits = 0;
  uint8_t *seen = clear_marks(grundy, (size_t)mask + 1);
#pragma GCC unroll 4
  for (const Word *pair = numbers.states; pair < numbers.states + 2 * moves; pair += 2) {
    if (UNLIKELY(pair[0] >= numbers.count || pair[1] >= numbers.count)) return false;
    GameLabel a = numbers.items[pair[0]], b = numbers.items[pair[1]];
    all_bits |= a | b;
    seen[(a ^ b) & mask] = 1;
  }
  return !(all_bits & NO_LABEL_BIT) && give(grundy, least_unmarked(grundy, (size_t)mask + 1), mex);
}

static bool mex_of_parts(void *grundy, const Expansion *expansion, const GameLabel *parts, GameLabel *mex) {
  return take_mex(grundy, *expansion, (GrundyNumbers){.items = parts}, mex);
}

static bool mex_of_small(void *context, const Expansion *expansion, GameLabel *mex) {
  Grundy *grundy = context;
  GrundyNumbers numbers = {grundy->labelling.small.items, expansion->successors.items,
                           grundy->labelling.small.count};
  if (!numbers.states || !numbers.count) return false;
  if (expansion->parts_each == 2 && grundy->mask < 16 * expansion->move_count)
    return take_mex_of_pairs(grundy, expansion->move_count, numbers, mex);
  return take_mex(grundy, *expansion, numbers, mex);
}

/* No option is written down, so this is the inner loop that one would write by hand. */
static int64_t mex_in_kernel(void *context, const PureSpace *pure, const Word *state, GameLabel *mex) {
  enum { MARKS_A_UNIT_OF_WORK = 1024 }; /* clearing more would outweigh the moves */
  Grundy *grundy = context;
  if (!pure->mark_options || *state > pure->last_packed ||
      grundy->mask / MARKS_A_UNIT_OF_WORK > pure->work_each)
    return -1;
  size_t count = (size_t)grundy->mask + 1;
  OptionMarks marks = {grundy->labelling.small.items, grundy->labelling.small.count, grundy->mask,
                       clear_marks(grundy, count)};
  int64_t moves = pure->mark_options(state, &marks, pure->tables);
  if (moves >= 0) give(grundy, least_unmarked(grundy, count), mex);
  return moves;
}

bool grundy_solve(Grundy *grundy, SolveContext *context, const Word *state, uint32_t *number) {
  context->method = METHOD_GRUNDY;
  return labelling_solve(&grundy->labelling, context,
                         (LabelRule){mex_of_parts, mex_of_small, grundy, mex_in_kernel}, state, number);
}
