/* What a model's `label`, `say` and `pick` lines give. No solver runs them: a report or a tool asks for the
   words of one move, which is then walked through again. A function that gives false has left an error in
   the machine. */
#ifndef ORMSC_RUNTIME_MODEL_WORDS_H
#define ORMSC_RUNTIME_MODEL_WORDS_H

#include "runtime/eval/machine.h"
#include "runtime/solve/space.h"

enum { LIMIT_WORDS_BYTES = 2000, LONGEST_ARGUMENT = 100 /* bytes, where a long one is shortened */ };

/* A move, as moves.h names it. */
typedef struct NamedMove {
  Value position, decision; /* borrowed. In a sum the decision is (part, decision) */
  Player player;            /* it matters only in a partizan game */
} NamedMove;

/* In these two, `leaf` is the distance from the root of the move's tree of outcomes. */
typedef struct Saying {
  size_t leaf;
  uint32_t draws_above;
  Value text;
} Saying;

typedef struct DrawnValue {
  size_t leaf;
  uint32_t draws_above;
  const char *name;
  Value value;
} DrawnValue;

/* It owns its values. */
typedef struct MoveWords {
  Value label;             /* a text; VALUE_NONE if the model gives none */
  Values picks;            /* the values themselves */
  ARRAY(Saying) said;      /* by leaf, and then in written order */
  ARRAY(DrawnValue) drawn; /* likewise */
} MoveWords;

/* For a model's words and pictures: with decimals if its data have them. */
NumberStyle words_style(const Machine *machine, const IrModel *model);

/* They must be freed either way. Without `with_outcomes` there are only the label and the picks. */
bool words_of_move(Machine *machine, NamedMove move, bool with_outcomes, MoveWords *words);
void words_free(MoveWords *words);

/* The label, or else "pour(from = 1, to = 2)", in which each argument has about `most` bytes at most. In a
   sum it does not name the part. */
void words_write_label(Buffer *out, NamedMove move, const MoveWords *words, size_t most, NumberStyle style);

/* Each adds the texts that the position's parts say, once each: in the `terminal` block that holds, and
   outside all blocks. */
bool words_of_ending(Machine *machine, Value position, Values *said);
bool words_of_goal(Machine *machine, Value position, Values *said);

/* Adds a text to those before it, as a sentence of its own. The last gets no full stop. */
void words_add_sentence(Buffer *out, Value text);
/* Gives the last one its full stop. */
void words_end_sentence(Buffer *out);

#endif
