/* A game value is a canonical form, and forgets how it was written: {1/4 | 2} is 1, which is {0 |}. But a
   report must speak of the parts and the options that the student wrote. So this evaluates the expression of
   a `solve` once more, through constants, calls and conditions, and keeps them. */
#ifndef ORMSC_RUNTIME_EVAL_WRITTEN_GAMES_H
#define ORMSC_RUNTIME_EVAL_WRITTEN_GAMES_H

#include "runtime/conway/game.h"
#include "runtime/eval/machine.h"

typedef struct WrittenPart {
  Value game; /* a position, a negative, or a bare value, which may be 0 */
  GameList options[2];
  bool has_options; /* it was written {lefts | rights}, or as a switch */
  bool differs;     /* and those are not the options of its canonical form */
} WrittenPart;

typedef struct WrittenGame {
  ARRAY(WrittenPart) parts;
  bool is_incomplete; /* some bare value came from elsewhere, such as a loop, so only its value is known */
} WrittenGame;

/* `game` is the value of the expression at `span`. False on an error. Free the result either way. */
bool written_game_read(Machine *machine, Span span, Value game, WrittenGame *written);
void written_game_free(WrittenGame *written);

/* The sum of the parts, with `replacement` in the place of part `index` unless it is VALUE_NONE. */
Value written_game_sum(const WrittenGame *written, size_t index, Value replacement);

#endif
