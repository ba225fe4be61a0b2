/* Works out the extent of an expression from the IR, with the instance's constants and domains, and with the
   comparisons that are known to hold where it stands. It errs only towards "anything". */
#ifndef ORMSC_RUNTIME_ENGINE_MODEL_FORESEE_H
#define ORMSC_RUNTIME_ENGINE_MODEL_FORESEE_H

#include "runtime/engine/model/extent.h"
#include "runtime/eval/instance.h"

typedef struct Foresight {
  Machine *machine;
  Instance *instance;
  const IrModel *model;   /* whose code is being read */
  bool is_other_instance; /* the code belongs to one whose parameters and domains are not known */
  Values keep;
  size_t work, depth;
} Foresight;

/* `greater` >= `lesser`. */
typedef struct Fact {
  const IrExpr *greater, *lesser;
  Extent of_greater, of_lesser;
} Fact;

/* What is known in one frame. */
typedef struct Setting {
  Foresight *foresight;
  Extent *slots;
  uint32_t slot_count;
  ARRAY(Fact) facts;
  const IrFunction *function; /* whose frame it is; may be NULL */
  const struct Setting *caller;
} Setting;

Setting setting_new(Foresight *foresight, uint32_t slot_count);
void setting_free(Setting *setting);

/* Binds the clause's slot, or adds its condition to the facts. */
void foresee_clause(Setting *setting, const IrClause *clause);
/* Of `expr` in any pass through the clauses. */
Extent foresee_within(Setting *setting, const IrClauses *clauses, const IrExpr *expr);
Extent foresee(Setting *setting, const IrExpr *expr);

/* The same for a cost or a reward. It leaves out a -inf that comes from the `max` of nothing: as a cost that
   is an error, and as a reward it does no good. */
Extent foresee_amount(Setting *setting, const IrExpr *expr);

#endif
