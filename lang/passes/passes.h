/* The passes over a whole program's IR, in the order in which they run. */
#ifndef ORMSC_LANG_PASSES_PASSES_H
#define ORMSC_LANG_PASSES_PASSES_H

#include "lang/ir.h"
#include "lang/problems.h"

/* Follows `let`s and `def`s to what they use. It refuses cycles, and what is read where it has no value
   yet; it marks recursive functions, and sets `reads` for each function and for the root of each model's
   `let`. */
void check_dependencies(IrProgram *program, Problems *problems);

/* Warns of what is legal but rarely meant. */
void check_intent(const IrProgram *program, Problems *problems);
/* A part of check_intent(): warns of comparisons that can never hold. */
void check_comparisons(const IrProgram *program, Problems *problems);

/* Sets `reads` everywhere. If `optimize`, it also moves repeated work into nameless lazy `let`s. */
void hoist(IrProgram *program, Arena *arena, bool optimize);

#endif
