/* Range analysis, by abstract interpretation: works out an interval for an expression from the IR, with the
   instance's constants and domains, and with the comparisons that are known to hold where it stands. It errs
   only towards "anything". */
#ifndef ORMSC_RUNTIME_MODEL_RANGE_ANALYSIS_H
#define ORMSC_RUNTIME_MODEL_RANGE_ANALYSIS_H

#include "runtime/eval/instance.h"

/* ---- interval.c ---- */

/* What a value may be, as far as can be told without running the model: an interval that holds its numbers.
   For a collection that covers every number inside, at any depth. Where the value is one of a known few, such
   as a row of a table, those are listed too, so that indexing can narrow it down. */
typedef struct ValueInterval {
  Number least, most;
  bool is_number;   /* surely one number, and no collection */
  Value candidates; /* a list, or VALUE_NONE */
  bool is_integer;  /* all its numbers are */
} ValueInterval;

/* Intervals own nothing: what they refer to lies in a `Values` that the caller frees at the end. */

ValueInterval interval_of_anything(void);
ValueInterval interval_of_numbers(Number least, Number most);
ValueInterval interval_of_integers(Number least, Number most);
/* Takes the value. */
ValueInterval interval_of_value(Values *keep, Value value);
ValueInterval interval_of_domain(Values *keep, const Domain *domain);

/* Of an element that `for` takes from it. */
ValueInterval interval_of_element(Values *keep, ValueInterval collection);
/* Of collection[index]. */
ValueInterval interval_of_item(Values *keep, ValueInterval collection, ValueInterval index);
/* Of something made of the same numbers, in any shape. */
ValueInterval interval_any_shape(ValueInterval interval);

ValueInterval interval_hull(ValueInterval a, ValueInterval b);
/* Of a value of which both are true. */
ValueInterval interval_meet(ValueInterval a, ValueInterval b);
/* The operators, with what they mean for collections too. */
ValueInterval interval_negate(Values *keep, ValueInterval a);
ValueInterval interval_add(Values *keep, ValueInterval a, ValueInterval b);
ValueInterval interval_subtract(Values *keep, ValueInterval a, ValueInterval b);
ValueInterval interval_multiply(Values *keep, ValueInterval a, ValueInterval b);
/* Of a sum of any number of such terms, none included. */
ValueInterval interval_repeated(ValueInterval term);

static inline bool interval_never_negative(ValueInterval interval) {
  return number_sign(interval.least) >= 0;
}

/* ---- range_analysis.c ---- */

typedef struct RangeAnalysis {
  Machine *machine;
  Instance *instance;
  const IrModel *model;           /* whose code is being read */
  bool is_other_instance;         /* the code belongs to one whose parameters and domains are not known */
  const ValueInterval *invariant; /* of each state variable, besides its domain; may be NULL */
  Values keep;
  size_t work, depth;
} RangeAnalysis;

typedef enum Relation { RELATION_AT_LEAST, RELATION_ABOVE, RELATION_UNEQUAL } Relation;

/* `greater` >= `lesser`, or > or != it. */
typedef struct Inequality {
  Relation relation;
  const IrExpr *greater, *lesser;
  ValueInterval of_greater, of_lesser;
} Inequality;

/* What is known in one frame. */
typedef struct AbstractFrame {
  RangeAnalysis *analysis;
  ValueInterval *slots;
  uint32_t slot_count;
  ARRAY(Inequality) facts;
  const IrFunction *function; /* whose frame it is; may be NULL */
  const struct AbstractFrame *caller;
} AbstractFrame;

AbstractFrame abstract_frame_new(RangeAnalysis *analysis, uint32_t slot_count);
/* With all the clauses among the steps, since a decision that one of them rules out does nothing at all. In a
   decision it is also known that no `terminal` line holds. */
AbstractFrame abstract_frame_of_lines(RangeAnalysis *analysis, const IrStep *steps, uint32_t step_count,
                                      uint32_t slot_count, bool is_decision);
void abstract_frame_free(AbstractFrame *frame);

/* Binds the clause's slot, or adds its condition to the facts. */
void analyse_clause(AbstractFrame *frame, const IrClause *clause);
/* Of `expr` in any pass through the clauses. */
ValueInterval analyse_within(AbstractFrame *frame, const IrClauses *clauses, const IrExpr *expr);
ValueInterval analyse(AbstractFrame *frame, const IrExpr *expr);

/* The same for a cost or a reward. It leaves out a -inf that comes from the `max` of nothing: as a cost that
   is an error, and as a reward it does no good. */
ValueInterval analyse_amount(AbstractFrame *frame, const IrExpr *expr);

/* ---- invariant.c ---- */

/* An interval for each state variable, which holds wherever play goes within the instance from a position in
   which it holds, such as this one. The caller frees the array. */
ValueInterval *invariant_find(Machine *machine, Value position);
bool invariant_holds(const ValueInterval *invariant, Value position);

/* ---- floor.c ---- */

/* The floor (see method_floor()) of this instance and of all that `become` leads to, in the solvers'
   sign and owned; NUMBER_NONE if none can be shown. With a discount it only says that no state is worth less.
 */
Number analyse_floor(Machine *machine, Instance *instance);
/* The same for play from this position. If that gives a better one, `invariant` is set to what it rests on.
 */
Number analyse_floor_from(Machine *machine, Value position, ValueInterval **invariant);

#endif
