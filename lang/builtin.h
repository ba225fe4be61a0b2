/* The built-in functions and questions, as far as the checker must know them. In a list of parameters, `?`
   marks one that may be left out and `...` repeats the last. An empty name is one that only the lowering
   can call. The reducers (min, sum, all, ...) are loops in the IR, and are listed in ir.h. */
#ifndef ORMSC_LANG_BUILTIN_H
#define ORMSC_LANG_BUILTIN_H

#include <stdbool.h>

/* Each is computed by builtin_NAME(), in runtime/eval/builtins/. */
#define BUILTIN_FUNCTIONS(X)                                                                                 \
  X(ABS, abs, "x")                                                                                           \
  X(SIGN, sign, "x")                                                                                         \
  X(FLOOR, floor, "x")                                                                                       \
  X(CEIL, ceil, "x")                                                                                         \
  X(ROUND, round, "x")                                                                                       \
  X(GCD, gcd, "a...")                                                                                        \
  X(FACTORIAL, factorial, "n")                                                                               \
  X(BINOMIAL, binomial, "n, k")                                                                              \
  X(DECIMAL, decimal, "x, places")                                                                           \
  X(SQRT, sqrt, "x")                                                                                         \
  X(LN, ln, "x")                                                                                             \
  X(EXP, exp, "x")                                                                                           \
  X(SIN, sin, "x")                                                                                           \
  X(COS, cos, "x")                                                                                           \
  X(TAN, tan, "x")                                                                                           \
  X(ATAN, atan, "x")                                                                                         \
  X(LEN, len, "xs")                                                                                          \
  X(LAST, last, "xs")                                                                                        \
  X(SORT, sort, "xs")                                                                                        \
  X(REVERSE, reverse, "xs")                                                                                  \
  X(LIST, list, "xs")                                                                                        \
  X(SET, set, "xs")                                                                                          \
  X(KEYS, keys, "map")                                                                                       \
  X(VALUES, values, "map")                                                                                   \
  X(ZIP, zip, "xs, ys...")                                                                                   \
  X(TRANSPOSE, transpose, "rows")                                                                            \
  X(INTERSECTION, intersection, "xs...")                                                                     \
  X(PERMUTATIONS, permutations, "xs")                                                                        \
  X(INDEX, index, "xs, x")                                                                                   \
  X(SUBSETS, subsets, "xs, k?")                                                                              \
  X(SAMPLE, sample, "xs, k, seed, repeats?")                                                                 \
  X(FILL, fill, "x, rows, columns?")                                                                         \
  X(REPLACE, replace, "xs, i, x")                                                                            \
  X(TEXT, text, "x")                                                                                         \
  X(JOIN, join, "xs, separator?")                                                                            \
  X(SPLIT, split, "t, separator")                                                                            \
  X(REGIONS, regions, "cells")                                                                               \
  X(HOME, home, "cells")                                                                                     \
  X(IMAGES, images, "x")                                                                                     \
  X(MIRRORS, mirrors, "x")                                                                                   \
  X(OPPONENT, opponent, "player")                                                                            \
  X(KIND, kind, "x")                                                                                         \
  X(PARTS, parts, "g")                                                                                       \
  X(ERROR, error, "text")                                                                                    \
  X(BARS, bars, "heights, tops?")                                                                            \
  X(TOWERS, towers, "stacks")                                                                                \
  X(PLOT, plot, "points, lines?")                                                                            \
  X(NETWORK, network, "edges, marked?, places?, directed?, labels?")                                         \
  X(LAYOUT, layout, "edges, root?, directed?")                                                               \
  X(DRAWING, drawing, "shapes, plain?")                                                                      \
  X(LINE, line, "points, colour?, fill?, width?, arrow?, name?")                                             \
  X(BOX, box, "centre, width?, height?, text?, colour?, fill?, name?")                                       \
  X(CIRCLE, circle, "centre, radius, text?, colour?, fill?, name?")                                          \
  X(CAPTION, caption, "centre, text, colour?, size?, name?")                                                 \
  X(TITLED, titled, "title, view")                                                                           \
  X(BESIDE, beside, "view...") /* also several `view` lines */                                               \
  X(READ, read, "file, header?, labels?, form?")                                                             \
  X(MATRIX, matrix, "payoffs, rows?, columns?")                                                              \
  X(GAME, game, "lefts, rights?") /* also {a, b | c}, with two lists */

/* Likewise, but not written as calls. */
#define BUILTIN_NOTATIONS(X)                                                                                 \
  X(PI, , "")                                                                                                \
  X(STAR, , "n")   /* *n, and * as *1 */                                                                     \
  X(UP, , "")      /* `down` is its negative */                                                              \
  X(SWITCH, , "x") /* +-x; a +- b is a + (+-b) */

/* Answered by runtime/engine/. */
#define BUILTIN_QUESTIONS(X)                                                                                 \
  X(VALUE, value, "p, choice?, horizon?, within?")                                                           \
  X(DECISIONS, decisions, "p, player?")                                                                      \
  X(BEST, best, "p, player?")                                                                                \
  X(AFTER, after, "p, d, player?")                                                                           \
  X(OUTCOMES, outcomes, "p, d")                                                                              \
  X(PLAN, plan, "p")                                                                                         \
  X(PLANS, plans, "p")                                                                                       \
  X(WAYS, ways, "p")                                                                                         \
  X(DISTRIBUTION, distribution, "p, policy?, steps")                                                         \
  X(STATIONARY, stationary, "p, policy?")                                                                    \
  X(ABSORPTION, absorption, "p, policy?")                                                                    \
  X(TOTALS, totals, "p, policy?")                                                                            \
  X(BIAS, bias, "p, policy?")                                                                                \
  X(STATES, states, "p")                                                                                     \
  X(STATE_COUNT, , "p") /* len(states(p)) */                                                                 \
  X(TERMINAL, terminal, "p")                                                                                 \
  X(GRUNDY, grundy, "p")                                                                                     \
  X(OUTCOME, outcome, "p")                                                                                   \
  X(COMPARE, compare, "g, h")                                                                                \
  X(FUZZY, fuzzy, "g, h")                                                                                    \
  X(OPTIONS, options, "g, player")                                                                           \
  X(STOPS, stops, "g")                                                                                       \
  X(MEAN, mean, "g")                                                                                         \
  X(TEMPERATURE, temperature, "g")                                                                           \
  X(BIRTHDAY, birthday, "g")                                                                                 \
  X(ALPHABETA, alphabeta, "p, depth, alpha?, beta?")                                                         \
  X(LEAVES, leaves, "p, depth, alpha?, beta?")                                                               \
  X(SEARCH, search, "p, depth")                                                                              \
  X(LOWER, lower, "m")                                                                                       \
  X(UPPER, upper, "m")                                                                                       \
  X(SADDLES, saddles, "m")                                                                                   \
  X(STRATEGY, strategy, "m, player")                                                                         \
  X(DOMINATED, dominated, "m, player")                                                                       \
  X(EQUILIBRIA, equilibria, "m")                                                                             \
  X(EQUIVALENT, equivalent, "p, q, names?, amounts?")                                                        \
  X(CHOICE, , "p, player?") /* one optimal decision that nears the end: what `plan` and `play` take */

#define BUILTINS(X) BUILTIN_FUNCTIONS(X) BUILTIN_NOTATIONS(X) BUILTIN_QUESTIONS(X)

#define BUILTIN_ENUMERATOR(id, name, parameters) BUILTIN_##id,
typedef enum Builtin {
  BUILTINS(BUILTIN_ENUMERATOR) BUILTIN_COUNT,
  BUILTIN_FIRST_QUESTION = BUILTIN_VALUE,
} Builtin;
#undef BUILTIN_ENUMERATOR

const char *builtin_name(Builtin builtin);
const char *builtin_parameters(Builtin builtin);

/* Whether a function or reducer of the first release has this name. Such a name clashes with a decision's,
   and hides what is imported indirectly. Any other built-in name yields to the program's, so that adding one
   to the tables above breaks no program. */
bool builtin_is_reserved(const char *name);
/* Whether a standard module of the first release declares this name. Likewise, any other name in a standard
 * module yields to the program's. */
bool builtin_is_first_standard(const char *name);

#endif
