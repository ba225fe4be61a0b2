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

static inline Worth nim_sum(const Worth *numbers, Parts parts) {
  if (LIKELY(parts.end == parts.first + 2)) return numbers[parts.first] ^ numbers[parts.first + 1];
  Worth sum = 0;
  for (size_t i = parts.first; i < parts.end; i++) sum ^= numbers[i];
  return sum;
}

static bool mex_rule(void *context, Inquiry *inquiry, const Expansion *expansion, const Worth *parts,
                     Worth *mex) {
  (void)inquiry;
  if (expansion->constant) {
    *mex = game_nim_heap(expansion->constant);
    return true;
  }

  /* The mex of n numbers is at most n, so larger ones can all be marked at n + 1. */
  Grundy *grundy = context;
  const Expansion moves = *expansion; /* a copy that the marks cannot alias */
  size_t beyond = moves.move_count + 1;
  ARRAY_RESERVE(&grundy->seen, beyond + 1);
  uint8_t *seen = memset(grundy->seen.items, 0, beyond);
  for (size_t move = 0; move < moves.move_count; move++) {
    Worth option = nim_sum(parts, move_parts(&moves, move));
    seen[option < beyond ? option : beyond] = 1;
  }
  *mex = (Worth)((uint8_t *)memchr(seen, 0, beyond) - seen);
  return true;
}

bool grundy_solve(Grundy *grundy, Inquiry *inquiry, const Word *state, uint32_t *number) {
  inquiry->method = "Grundy numbers";
  return descent_solve(&grundy->descent, inquiry, mex_rule, grundy, state, number);
}
