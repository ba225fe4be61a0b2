/* Writing the C: names, lines, jumps, loops and tables. Names are variables of the kernel, and code is the
   text of an expression without effects; both live as long as the translation. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_EMIT_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_EMIT_H

#include "runtime/native/translate/translator.h"

const char *code(Translator *t, const char *format, ...) PRINTF_LIKE(2);
const char *code_of_int(Translator *t, int64_t integer);
const char *code_name(Translator *t);

void emit(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Declares a variable with this value, and gives its name. */
const char *emit_value(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Likewise, for a word of bits. */
const char *emit_word(Translator *t, const char *text);
const char *emit_array(Translator *t, size_t cells);
void emit_decline_if(Translator *t, const char *format, ...) PRINTF_LIKE(2);
/* Both give NULL. The first is for an error of the model, the second for a limit of the translation. */
const Term *emit_decline(Translator *t);
const Term *emit_untranslated(Translator *t);
/* With a reason, for where the expression alone would not show it. */
const Term *emit_untranslated_as(Translator *t, const char *reason);
#define REASON_UNPACKED "a kernel cannot hold the variable's values"

/* Sets a piece aside at the present place. */
Piece *emit_later(Translator *t);
/* Goes on writing in another piece, and gives the one that was left. */
Piece *emit_into(Translator *t, Piece *piece);

JumpLabel label_new(Translator *t);
/* Without a condition, the jump is certain. */
void emit_jump(Translator *t, const char *condition, JumpLabel *label);
/* `equality` may be NULL; see CodeLine. */
void emit_jump_if(Translator *t, const char *condition, const SmallEquality *equality, JumpLabel *label);
/* If a jump is open, sets a piece aside just before it, and gives both; else NULL. */
Piece *emit_before_jump(Translator *t, OpenJump *jump);
/* Whether what follows can be reached, given whether the code before it runs on. */
bool emit_label(Translator *t, const JumpLabel *label, bool runs_on);

typedef struct Loop {
  size_t known;
  double passes;
  Piece *before_loops;
} Loop;

Loop emit_loop(Translator *t, double most_passes, const char *head);
void emit_loop_end(Translator *t, Loop loop);

/* Sets a `let`'s place, which is emptied again once its code may have been skipped. */
const Term *emit_know(Translator *t, const Term **place, const Term *term);

/* Code for a pointer to a copy of the table. */
const char *code_of_table(Translator *t, const int64_t *table, size_t count);
/* Code for table[selector - first]. */
const char *code_of_lookup(Translator *t, const char *selector, int64_t first, const int64_t *table,
                           size_t count);

#endif
