/* Game values in expressions: writing them down, and the operators on them and on positions. */
#ifndef ORMSC_RUNTIME_EVAL_GAMES_H
#define ORMSC_RUNTIME_EVAL_GAMES_H

#include "runtime/conway/game.h"
#include "runtime/eval/machine.h"

/* BUILTIN_GAME, BUILTIN_STAR, BUILTIN_UP and BUILTIN_SWITCH. */
Value games_builtin(const Call *call);

/* IR_ADD, IR_SUBTRACT, IR_MULTIPLY, or IR_NEGATE of `a` alone. Each operand is a number, a game value, a
   position, a negative or a sum, and one is not a number. */
Value games_arithmetic(Machine *machine, Span span, IrOp op, Value a, Value b);

/* IR_EQUAL .. IR_GREATER_EQUAL, by value. Each operand is a number, a game value, or made of positions of
   impartial and partizan games, and one is not a number. */
Value games_compare(Machine *machine, Span span, IrOp op, Value a, Value b);

/* The canonical form of a number, a game value, or positions that have one. NULL on an error. */
const Game *games_form(Machine *machine, Span span, Value game);

/* Adds the canonical form of each game in the collection that is argument `index`. False on an error. */
bool games_gather_options(const Call *call, size_t index, GameList *options);
/* The same for both players of a BUILTIN_SWITCH. */
bool games_switch_options(const Call *call, GameList options[2]);

#endif
