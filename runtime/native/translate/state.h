/* The packed state in the kernel: taking it apart, and making the next one by adding differences to its
 * words. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_STATE_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_STATE_H

#include "runtime/native/translate/shape.h"

/* Sets `t->shapes`. */
void state_find_shapes(Translator *t, const Word *sample);

/* Opens a scope on the state in the array `words`, and gives the name of each variable's digits; NULL if the
   code does not run on. */
const char *const *state_unpack(Translator *t, const char *words);

/* A next state in the making. The names are those of arrays. */
typedef struct NextState {
  const char *const *digits; /* of the present state */
  const char *words;
  const char
      *touched; /* a bit for each digit that has been set, to notice a place set twice; NULL for none yet */
} NextState;

/* One that can be changed without touching the original, for lines that are left again. */
NextState state_fork(Translator *t, NextState next);
bool state_assign(Translator *t, const NextState *next, const IrAssignment *assignment);
bool state_set(Translator *t, const NextState *next, uint32_t variable, const Term *value);
/* In a minimax game, passes the turn unless it has been set. */
void state_pass_turn(Translator *t, const NextState *next);

#endif
