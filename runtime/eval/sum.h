/* Sums of positions, and what may be added to what. The empty sum is the number 0, and a sum of one part is
   that part. */
#ifndef ORMSC_RUNTIME_EVAL_SUM_H
#define ORMSC_RUNTIME_EVAL_SUM_H

#include "runtime/eval/machine.h"

/* What kind of thing a question is about. */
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

/* Whether it is a position, a negative or a sum. */
static inline bool value_has_positions(Value value) {
  return value_is_pointer(value) && value_counted(value)->kind >= VALUE_POSITION &&
         value_counted(value)->kind <= VALUE_SUM;
}

/* The parts, borrowed: none of 0, and `*sum` itself if it is no sum. */
const Value *sum_parts(const Value *sum, size_t *count);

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
const struct Game *sum_constant(Machine *machine, Span span, Value part);

/* Fails unless play in `from` may go on in `to`. */
bool sum_check_become(Machine *machine, Span span, const struct Instance *from, Value to);

#endif
