/* The body of the kernel's expanding function: `terminal` lines, then decisions, as eval/decisions.c runs
 * them. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_MOVES_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_MOVES_H

#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/state.h"

/* What the lines so far have done. It is passed down by value, so that leaving a line takes back
   its effect. */
typedef struct Progress {
  const IrStep *step, *end;
  bool in_terminal;
  Label *available; /* if not NULL, this only asks whether a decision is available, and jumps there if so */
  Player player;
  const Term *amount; /* NULL before the first */
  NextState next;
  const IrStep *ending;
  const char *probability; /* the bits of the present branch's; NULL outside any draw */
} Progress;

/* ---- moves.c ---- */

void moves_translate(Translator *t);
/* For `stuck`. */
bool moves_jump_if_any(Translator *t, Label *label);

/* ---- leaves.c ---- */

/* Starts a node of the move's tree, and the move if this is its root; gives code for the node's index. */
const char *leaves_add_outcome(Translator *t, const Progress *progress, OutcomeKind kind);
/* The end of a decision's or a terminal's lines. */
bool leaves_finish(Translator *t, const Progress *progress);
/* The body of the function that reduces a state by symmetry, in place. */
void leaves_translate_symmetry(Translator *t);

#endif
