/* The ways through the IR that the passes share. */
#ifndef ORMSC_LANG_PASSES_WALK_H
#define ORMSC_LANG_PASSES_WALK_H

#include "lang/ir.h"

typedef void Visit(void *context, IrExpr *expr);

/* The expression, if it is not NULL, then all that is inside it. */
void walk_expression(IrExpr *expr, Visit *visit, void *context);
void walk_in_steps(const IrStep *steps, uint32_t count, Visit *visit, void *context);
/* All its code. Meanwhile `*model` is the model in which that code stands, or NULL. */
void walk_program(const IrProgram *program, const IrModel **model, Visit *visit, void *context);

#endif
