/* Translating the IR's expressions: variables, conditions, branches and calls. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_EXPRESSION_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_EXPRESSION_H

#include "runtime/native/translate/translator.h"

const Term *translate(Translator *t, const IrExpr *expr);
const Term *translate_code(Translator *t, const IrCode *lines);
/* Jumps if the condition comes out as `when`, and runs on otherwise. */
bool translate_jump(Translator *t, const IrExpr *condition, bool when, JumpLabel *label);
bool term_jump(Translator *t, const Term *condition, bool when, JumpLabel *label);
/* Lets and binds. */
bool translate_bindings(Translator *t, IrClauses clauses);
/* Gives the frame that was left. */
TermFrame frame_enter(Translator *t, uint32_t slot_count);
/* Binds the arguments in a new frame; the caller restores `t->frame`. */
bool translate_arguments(Translator *t, const IrExpr *call);

#endif
