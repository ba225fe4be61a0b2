/* The window (alpha, beta) of a search: a value strictly inside it is found exactly, and of one outside it
   only a bound is wanted.

   Rationals have no next number, so the minimal window (alpha, alpha + 1) of the textbooks becomes
   (alpha, alpha + e) for an infinitesimal e. A window owns its numbers. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_WINDOW_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_WINDOW_H

#include "runtime/solve/space.h"

/* at + nudge * e */
typedef struct WindowEdge {
  Number at;
  int nudge;
} WindowEdge;

typedef struct Window {
  WindowEdge alpha, beta;
} Window;

/* Whether the player likes `a` better than `b`. */
static inline bool player_prefers(Player player, Number a, Number b) {
  return player == PLAYER_LEFT ? number_less(b, a) : number_less(a, b);
}

static inline Number player_worst(Player player) {
  return player == PLAYER_LEFT ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
}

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

#endif
