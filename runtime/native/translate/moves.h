/* The body of the kernel's expanding function: it unpacks the state, and runs the `terminal` lines and then
   the decisions, as model/decisions.c does. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_MOVES_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_MOVES_H

#include "runtime/native/translate/translator.h"

/* ---- state.c: taking the packed state apart, and making the next by adding differences to its words ---- */

/* Sets `t->shapes`. */
void state_find_shapes(Translator *t, const Word *sample);

/* Opens a scope on the state in the array `words`, and gives the name of each variable's digits; NULL if the
   code does not run on. */
const char *const *state_unpack(Translator *t, const char *words);

/* A next state in the making. The names are those of arrays. */
typedef struct NextState {
  const char *const *digits; /* of the present state */
  const char *words;
  /* A bit for each digit that has been set, to notice a place set twice; NULL for none yet. */
  const char *touched;
} NextState;

/* One that can be changed without touching the original, for lines that are left again. */
NextState state_fork(Translator *t, NextState next);
bool state_assign(Translator *t, const NextState *next, const IrAssignment *assignment);
bool state_set(Translator *t, const NextState *next, uint32_t variable, const Term *value);

/* ---- sublists.c: a variable that is a list in the model, and a set in the layout and in `t->shapes` ---- */

const Term *sublist_load(Translator *t, uint32_t variable, const char *digits);
/* The set that stands for a list. It declines one that does not fit. */
const Term *sublist_pack(Translator *t, uint32_t variable, const Term *list);
/* That set, for an expression that only filters the variable; or TERM_UNHANDLED. */
const Term *sublist_filter(Translator *t, uint32_t variable, const char *digits, const IrExpr *expr);

/* What the lines so far have done. It is passed down by value, so that leaving a line takes back
   its effect. */
typedef struct DecisionEffects {
  const IrStep *step, *end;
  bool in_terminal;
  JumpLabel
      *available; /* if not NULL, this only asks whether a decision is available, and jumps there if so */
  Player player;
  const Term *amount; /* NULL before the first */
  NextState next;
  const IrStep *ending;
  const char *probability; /* the bits of the present branch's; NULL outside any draw */
} DecisionEffects;

/* ---- moves.c ---- */

void moves_translate(Translator *t);
/* For `stuck`. */
bool moves_jump_if_any(Translator *t, JumpLabel *label);

/* ---- leaves.c ---- */

/* Starts a node of the move's tree, and the move if this is its root; gives code for the node's index. */
const char *leaves_add_outcome(Translator *t, const DecisionEffects *effects, OutcomeKind kind);
/* The end of a decision's or a terminal's lines. */
bool leaves_finish(Translator *t, const DecisionEffects *effects);
/* The body of the function that reduces a state by symmetry, in place. False if it always declines. */
bool leaves_translate_symmetry(Translator *t);

#endif
