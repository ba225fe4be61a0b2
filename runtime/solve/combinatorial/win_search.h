/* Who wins one position of a game that is too large to value.

   A win needs only one move that leaves the opponent lost, so a depth-first search that tries the likeliest
   move first meets few of the positions. Where play splits, the search stays in the part with the most moves,
   and the others count as the sum of their values: the couples of Lemoine and Viennot, here also for partizan
   games. Where counting the replies turns out to save nothing, moves are tried in written order.

   Some games are quicker to value than to search, so the values have the first turn, and more if play splits.
   A small game is therefore always solved whole, and no mistake in it is passed over. */
#ifndef ORMSC_RUNTIME_SOLVE_COMBINATORIAL_WIN_SEARCH_H
#define ORMSC_RUNTIME_SOLVE_COMBINATORIAL_WIN_SEARCH_H

#include "runtime/conway/game.h"
#include "runtime/solve/context.h"
#include "runtime/solve/result.h"

/* What is known of one space. All but the first five members start zeroed. */
typedef struct WinSearch {
  GameStore *store;
  bool partizan, misere;
  /* Never called in misère play, where the space must have no splits. */
  bool (*value)(void *owner, SolveContext *context, const Word *state, const Game **value);
  void *owner;

  const Game *zero;
  StateTable states;
  ARRAY(struct SearchedPart) parts; /* by state */
  size_t counted;                   /* parts whose moves have been counted */
  size_t entered;                   /* couples whose moves have been listed */
  bool keeps_order;                 /* moves are tried as they are written */
  WordTable couples;                /* those whose rest is not zero */
  ARRAY(uint8_t) fates;             /* by couple */
  StateTable nearest;               /* in misère play: enough states to tell whether the game is small */
  uint64_t turn_left;               /* in expansions; only where play splits does a turn end */
  bool is_unfit;                    /* the game has a cycle, or is better left to the other methods */
} WinSearch;

void win_search_free(WinSearch *search);

/* Sets the result's `outcome` for the request's mover, or with WANT_BEST the winning moves, and makes it
   exact. Otherwise the question is left to the other methods, and `form` is set if the state's value was
   found. Moves are wanted only with nothing `beside` the state, and beside an impartial one stands only a
   nimber. */
bool win_search_solve(WinSearch *search, SolveContext *context, const Word *state, Request request,
                      Result *result);

#endif
