/* What play may run into, in a model and in all those that its `become` lines may lead to. It is read off the
   IR, and errs on the safe side. */
#ifndef ORMSC_RUNTIME_MODEL_TRAITS_H
#define ORMSC_RUNTIME_MODEL_TRAITS_H

#include "runtime/value/value.h"

typedef struct Traits {
  bool has_chance, has_adversary, may_split, has_symmetry, has_known;
  bool has_amounts; /* some objective counts other things than steps */
  bool may_leave;   /* play may go on in another instance */
} Traits;

/* Of a position, or of all the positions in a sum. */
Traits traits_of(const IrProgram *program, Value position);

/* Whether an IR_POSITION, written inside `model`, hands on that model's own parameters. */
bool traits_keeps_instance(const IrModel *model, const IrExpr *position);

/* Follows the expression of a `become` line of `model` through sums, conditions, names and calls, and calls
   `visit` for each IR_POSITION and IR_INTEGER that it may give. False if it may give anything else, or if
   `visit` gives false. */
typedef bool (*BecomeVisitor)(void *context, const IrExpr *target);
bool traits_follow_become(const IrProgram *program, const IrModel *model, const IrExpr *expr,
                          BecomeVisitor visit, void *context);

#endif
