#include "runtime/solve/games/grundy.h"

#include "runtime/conway/game.h"
#include "runtime/solve/games/moves.h"

Grundy grundy_new(const Space *space) {
  return (Grundy){.descent = descent_new(space)};
}

void grundy_free(Grundy *grundy) {
  descent_free(&grundy->descent);
  ARRAY_FREE(&grundy->seen);
}

/* Where the numbers of an expansion's successors are: one for each, or with `states` in a table by the state.
 */
typedef struct Numbers {
  const Worth *items;
  const Word *states;
  size_t count;
} Numbers;

static inline Worth number_at(Numbers numbers, size_t successor) {
  if (!numbers.states) return numbers.items[successor];
  Word state = numbers.states[successor];
  return LIKELY(state < numbers.count) ? numbers.items[state] : NO_WORTH_BIT;
}

/* It has NO_WORTH_BIT if any part does. */
static inline Worth nim_sum(Numbers numbers, Parts parts) {
  if (LIKELY(parts.end == parts.first + 2)) {
    Worth a = number_at(numbers, parts.first), b = number_at(numbers, parts.first + 1);
    return (a ^ b) | (a & NO_WORTH_BIT);
  }
  Worth sum = 0;
  for (size_t i = parts.first; i < parts.end && !(sum & NO_WORTH_BIT); i++) sum ^= number_at(numbers, i);
  return sum;
}

/* False if some part has no number yet. The expansion is a copy, which the marks cannot alias. */
__attribute__((always_inline)) static inline bool take_mex(Grundy *grundy, Expansion expansion,
                                                           Numbers numbers, Worth *mex) {
  if (expansion.constant) {
    *mex = game_nim_heap(expansion.constant);
    return true;
  }
  size_t most = expansion.move_count; /* the mex of n numbers is at most n */
  ARRAY_RESERVE(&grundy->seen, most + 1);
  uint8_t *seen = memset(grundy->seen.items, 0, most + 1);
  for (size_t move = 0; move < most; move++) {
    Worth option = nim_sum(numbers, move_parts(&expansion, move));
    if (LIKELY(option < most))
      seen[option] = 1;
    else if (option & NO_WORTH_BIT)
      return false;
  }
  *mex = (Worth)((uint8_t *)memchr(seen, 0, most + 1) - seen);
  return true;
}

static bool mex_of_parts(void *context, Inquiry *inquiry, const Expansion *expansion, const Worth *parts,
                         Worth *mex) {
  (void)inquiry;
  return take_mex(context, *expansion, (Numbers){.items = parts}, mex);
}

static bool mex_of_small(void *context, const Expansion *expansion, Worth *mex) {
  Grundy *grundy = context;
  Numbers numbers = {grundy->descent.small.items, expansion->successors.items, grundy->descent.small.count};
  return numbers.states && numbers.count && take_mex(grundy, *expansion, numbers, mex);
}

bool grundy_solve(Grundy *grundy, Inquiry *inquiry, const Word *state, uint32_t *number) {
  inquiry->method = "Grundy numbers";
  return descent_solve(&grundy->descent, inquiry, (WorthRule){mex_of_parts, mex_of_small, grundy}, state,
                       number);
}
