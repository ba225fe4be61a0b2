/* Game values in expressions: writing them down, the operators on them, and sums of positions. */
#ifndef ORMSC_RUNTIME_EVAL_GAMES_H
#define ORMSC_RUNTIME_EVAL_GAMES_H

#include "runtime/conway/game.h"
#include "runtime/eval/machine.h"

/* IR_ADD, IR_SUBTRACT, IR_MULTIPLY, or IR_NEGATE of `a` alone. Each operand is a number, a game value, a
   position, a negative or a sum, and one is not a number. */
Value games_arithmetic(Machine *machine, Span span, IrOp op, Value a, Value b);

/* IR_EQUAL .. IR_GREATER_EQUAL, by value. Each operand is a number, a game value, or made of positions of
   impartial and partizan games, and one is not a number. */
Value games_compare(Machine *machine, Span span, IrOp op, Value a, Value b);

/* The canonical form of a number, a game value, or positions that have one. NULL on an error. */
const Game *games_form(Machine *machine, Span span, Value game);

/* The options of a BUILTIN_SWITCH, or of a BUILTIN_GAME, as written. False on an error. */
bool games_options(const Call *call, GameList options[2]);

/* ---- Sums (sum.c). The empty sum is the number 0, and a sum of one part is that part. ---- */

/* What kind of thing a question is about. The combinatorial games come last. */
typedef enum Subject {
  SUBJECT_OTHER,
  SUBJECT_MODEL, /* a position of a `model`, or a sum of them */
  SUBJECT_MINIMAX,
  SUBJECT_MATRIX,
  SUBJECT_GAME,      /* a number or a game value */
  SUBJECT_IMPARTIAL, /* positions of impartial games under normal play, and perhaps nimbers */
  SUBJECT_MISERE,
  SUBJECT_PARTIZAN, /* any other sum of games */
} Subject;

Subject subject_of(Value value);

/* Whether Left and Right each have their own moves. Even a nimber does, if it is written as a game value. */
static inline bool subject_has_sides(Subject subject) {
  return subject == SUBJECT_PARTIZAN || subject == SUBJECT_GAME;
}

/* Whether it is a position, a negative or a sum. */
static inline bool value_has_positions(Value value) {
  return value_is_pointer(value) && value_counted(value)->kind >= VALUE_POSITION &&
         value_counted(value)->kind <= VALUE_SUM;
}

/* A number such as 1/3, which is not the value of any game. */
static inline bool value_is_non_dyadic(Value value) {
  return value_is_number(value) && !game_is_dyadic(value_number(value));
}

/* The parts, borrowed: none of 0, and `*sum` itself if it is no sum. */
const Value *sum_parts(const Value *sum, size_t *count);

/* Of the first part that is a position or a negative; NULL if none is. */
const struct Instance *sum_instance(Value sum);

/* The position inside a negative, or else the part itself; borrowed. */
static inline Value sum_unsigned_part(Value part) {
  return value_is_stored_as(part, VALUE_NEGATIVE) ? value_compound(part)->items[0] : part;
}

static inline bool sum_is_empty(Value sum) {
  size_t count;
  sum_parts(&sum, &count);
  return !count;
}

/* The terms' parts, in order. It fails unless they can be played together. */
Value sum_of(Machine *machine, Span span, const Value *terms, size_t count);
/* The same without a check, for terms that are known to go together. */
Value sum_join(const Value *terms, size_t count);
/* Takes over `to`, which play has reached from `from`, and gives it back. But the 0 that ends misère play
   becomes a sum without parts: it prints as 0, yet the player to move in it has won. */
Value sum_after(Value from, Value to);
/* The sum of what `change` makes of each part. */
Value sum_map(Machine *machine, Span span, Value sum,
              Value (*change)(Machine *machine, Span span, Value part));
/* The sum with part `index`, from 0, replaced by the parts of `replacement`. */
Value sum_with(Value sum, size_t index, Value replacement);

/* Of anything but a model, a minimax game or a misère game. An impartial position is its own negative. */
Value sum_negate(Machine *machine, Span span, Value sum);

/* A number or a game value, as a game. NULL if the number is not dyadic. */
const Game *sum_constant(Machine *machine, Span span, Value part);

/* Fails unless play in `from` may go on in `to`. */
bool sum_check_become(Machine *machine, Span span, const struct Instance *from, Value to);

/* ---- Games as written (written_games.c). A game value is a canonical form, and forgets how it was written:
   {1/4 | 2} is 1, which is {0 |}. But a report must speak of the parts and the options that the student
   wrote. So this evaluates the expression of a `solve` once more, through constants, calls and conditions,
   and keeps them. ---- */

typedef struct WrittenPart {
  Value game; /* a position, a negative, or a bare value, which may be 0 */
  GameList options[2];
  bool has_options; /* it was written {lefts | rights}, or as a switch */
  bool differs;     /* and those are not the options of its canonical form */
  Span source;      /* of its name or its options, if it has either */
  bool is_named, is_negated;
} WrittenPart;

typedef struct WrittenGame {
  ARRAY(WrittenPart) parts;
  bool is_incomplete; /* some bare value came from elsewhere, such as a loop, so only its value is known */
} WrittenGame;

/* `game` is the value of the expression at `span`, or the difference of the two games that it compares. False
 * on an error. Free the result either way. */
bool written_game_read(Machine *machine, Span span, Value game, WrittenGame *written);
void written_game_free(WrittenGame *written);

/* The sum of the parts, with `replacement` in the place of part `index` unless it is VALUE_NONE. */
Value written_game_sum(const WrittenGame *written, size_t index, Value replacement);

#endif
