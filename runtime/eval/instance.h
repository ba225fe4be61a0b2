/* An instance is a model with its parameters. The machine keeps one of each until it is freed. */
#ifndef ORMSC_RUNTIME_EVAL_INSTANCE_H
#define ORMSC_RUNTIME_EVAL_INSTANCE_H

#include "runtime/eval/domain.h"
#include "runtime/solve/space.h"

typedef struct Instance {
  InstanceKey key;
  size_t index;     /* in machine->instances */
  Value *lets;      /* those that read no state, once they have been needed */
  Domain **domains; /* of each state */
  Number discount;
  bool ready; /* the domains and the discount are known */
  bool preparing;
  struct Layout *layout; /* while a space uses it */
  size_t open_scopes;    /* they borrow the `lets` */
} Instance;

/* The parameters are borrowed. NULL on an error, such as one outside its domain. */
Instance *instance_get(Machine *machine, Span span, const IrModel *model, const Value *params);
void instance_free(Instance *instance);
/* Drops the `lets`, unless they are in use. */
void instance_forget(Instance *instance);

/* Evaluates an expression of the model that reads neither the state nor a frame. `slot_count` is that of the
   code in which it stands. */
Value instance_evaluate(Machine *machine, Instance *instance, const IrExpr *expr, uint32_t slot_count);

/* The objective as a solver sees it. Its numbers are borrowed. */
Objective instance_objective(const Instance *instance);

/* Turns a total from the model's sign to the solvers', or back: only a `model` that maximizes differs. */
Number model_flip(const IrModel *model, Number total);
/* The same for a step's amount, which is not negated if it is a factor. */
Number model_flip_step(const IrModel *model, Number amount);
/* The model's declaration of a decision that it has. */
const IrDecision *model_decision(const IrModel *model, Value decision);
/* The amount that leaves a total as it is, in the model's sign. */
Number model_neutral_amount(const IrModel *model);

#endif
