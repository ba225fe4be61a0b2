/* A game value forgets how it was written, but a report should speak of the options and the parts that the
   student wrote. These look again at the expression of the `solve` at `span`, or of the constant that it
   names. */
#ifndef ORMSC_RUNTIME_EVAL_WRITTEN_GAMES_H
#define ORMSC_RUNTIME_EVAL_WRITTEN_GAMES_H

#include "runtime/eval/games.h"

/* Whether it is {lefts | rights}. */
bool written_games_has_options(const Machine *machine, Span span);
/* If so, this adds those options. False on an error. */
bool written_games_options(Machine *machine, Span span, GameList options[2]);

/* If `game` is a bare value that was written g + h - ..., the sum with those parts; else `game` itself. The
   caller owns it. VALUE_NONE on an error. */
Value written_games_sum(Machine *machine, Span span, Value game);

#endif
