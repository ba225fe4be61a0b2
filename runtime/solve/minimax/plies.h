/* The stack of a depth-first search of a game tree, with the bookkeeping that every form of alpha-beta
   shares.

   A search enters the root, and then, while the top ply is not done, follows its current move; when it is
   done, it returns to the ply below. A reward on a step shifts the window. Nothing is cut between the
   branches of a chance move: each is searched with the full window, so the move's expected value is exact. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_PLIES_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_PLIES_H

#include "runtime/solve/context.h"
#include "runtime/solve/minimax/branches.h"

/* ---- Windows ----

   The window (alpha, beta) of a search: a value strictly inside it is found exactly, and of one outside it
   only a bound is wanted.

   Rationals have no next number, so the minimal window (alpha, alpha + 1) of the textbooks becomes
   (alpha, alpha + e) for an infinitesimal e. A window owns its numbers. */

/* at + nudge * e */
typedef struct WindowEdge {
  Number at;
  int nudge;
} WindowEdge;

typedef struct Window {
  WindowEdge alpha, beta;
} Window;

static inline Window window_between(Number alpha, Number beta) {
  return (Window){{number_retain(alpha), 0}, {number_retain(beta), 0}};
}

static inline Window window_full(void) {
  return window_between(NUMBER_MINUS_INFINITY, NUMBER_INFINITY);
}

/* The narrowest window that has `least` and `most` inside it. */
static inline Window window_around(Number least, Number most) {
  return (Window){{number_retain(least), -1}, {number_retain(most), 1}};
}

static inline Window window_copy(Window window) {
  number_retain(window.alpha.at);
  number_retain(window.beta.at);
  return window;
}

static inline void window_release(Window window) {
  number_release(window.alpha.at);
  number_release(window.beta.at);
}

static inline int window_compare(WindowEdge a, WindowEdge b) {
  int order = number_compare(a.at, b.at);
  return order ? order : a.nudge - b.nudge;
}

static inline bool window_is_shut(Window window) {
  return window_compare(window.alpha, window.beta) >= 0;
}

static inline bool window_fails_low(Window window, Number value) {
  return window_compare((WindowEdge){value, 0}, window.alpha) <= 0;
}

static inline bool window_fails_high(Window window, Number value) {
  return window_compare((WindowEdge){value, 0}, window.beta) >= 0;
}

static inline bool window_holds(Window window, Number value) {
  return !window_fails_low(window, value) && !window_fails_high(window, value);
}

/* The player is now sure of `value`: Left raises alpha, and Right lowers beta. */
static inline void window_tighten(Window *window, Player player, Number value) {
  if (player == PLAYER_LEFT ? window_fails_low(*window, value) : window_fails_high(*window, value)) return;
  WindowEdge *edge = player == PLAYER_LEFT ? &window->alpha : &window->beta;
  number_replace(&edge->at, number_retain(value));
  edge->nudge = 0;
}

/* Asks only whether the player can do better than what it is sure of. */
static inline Window window_minimal(Window window, Player player) {
  if (player == PLAYER_LEFT)
    window.beta = (WindowEdge){window.alpha.at, window.alpha.nudge + 1};
  else
    window.alpha = (WindowEdge){window.beta.at, window.beta.nudge - 1};
  return window_copy(window);
}

/* The window for the rest of the game, once a finite reward has been paid. */
static inline Window window_after(Window window, Number reward) {
  window.alpha.at = number_subtract(window.alpha.at, reward);
  window.beta.at = number_subtract(window.beta.at, reward);
  return window;
}

/* ---- The stack ---- */

/* One state on the way down. It owns its numbers. */
typedef struct Ply {
  const Word *state; /* in the expansion of the ply below, or the caller's root */
  Expansion expansion;
  Window asked, window; /* on entry, and now */

  Ordinals order; /* the moves, as they will be tried; none at a leaf */
  size_t tried;
  Number best; /* of the moves tried: the ply's value once it is done */
  uint32_t best_move;

  GameBranches branches; /* of the current move */
  size_t weighed;        /* how many of them are in `worth` */
  Number worth;

  size_t mark, visit; /* for the searcher's own use, and its number in a trace, from 1; both 0 on entry */
} Ply;

/* Ready for use when zeroed but for `context`. Plies that were left keep their arrays for the next. */
typedef struct Plies {
  SolveContext *context;
  size_t height;
  ARRAY(Ply) levels;
} Plies;

void plies_free(Plies *stack);

/* Valid until the next ply is entered. */
static inline Ply *plies_top(const Plies *stack) {
  return &stack->levels.items[stack->height - 1];
}

/* Takes over the window. The new ply must then be expanded or settled. */
Ply *plies_enter(Plies *stack, const Word *state, Window window);
/* Enters the next branch of the top ply's current move. `window` is borrowed, and is for the move's worth. */
Ply *plies_follow(Plies *stack, Window window);
/* Puts the top ply's moves in written order. A terminal state is settled at its reward. */
bool plies_expand(Plies *stack);
/* Leaves the top ply, and weighs its value into the current move of the ply below. It fails if
   inf met -inf. */
bool plies_return(Plies *stack);
/* Empties the stack, and hands over the root's value, which means something only if the root was done. */
Number plies_finish(Plies *stack);

/* Makes the ply a leaf, and takes over `value`. */
void ply_settle(Ply *ply, Number value);
/* Before any move is tried, puts this one ahead of the others. */
void ply_try_first(Ply *ply, uint32_t move);
/* Takes the current move's worth into account, and goes on to the next move. */
void ply_accept(Ply *ply);
/* Forgets the current move's worth, so that it is searched again. */
void ply_retry(Ply *ply);

static inline uint32_t ply_move(const Ply *ply) {
  return ply->order.items[ply->tried];
}

static inline bool ply_has_worth(const Ply *ply) {
  return ply->weighed == ply->branches.count;
}

/* As in the textbook, the test for a cut-off comes after a move, so the first is always tried. */
static inline bool ply_is_done(const Ply *ply) {
  return ply->tried == ply->order.count || (ply->tried && window_is_shut(ply->window));
}

/* ---- The history heuristic (history.c) ---- */

/* A zeroed history is empty. */
typedef struct History {
  uint64_t *scores;
  ARRAY(uint64_t) keys; /* scratch, for sorting */
} History;

void history_free(History *history);

/* Sorts the moves of a ply that has just been expanded. Equals stay in written order. */
void history_order(History *history, const Space *space, Ply *ply);
/* Credits the best move of a ply that is done, unless the mover had better elsewhere. */
void history_credit(History *history, const Space *space, const Ply *ply, uint64_t weight);

#endif
