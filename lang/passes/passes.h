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
/* Likewise for the work in a loop of a `def` or a `let` that reads the frame, but not the loop's variables.
 */
void lift_invariants(IrProgram *program, Arena *arena);

/* For reports. Whether the query at `span`, or the model named there, can reach a number that is written as a
   decimal, or a data file if those have any. */
bool rests_on_decimals(const IrProgram *program, Span span, bool files_have_decimals);
/* Whether the expression can reach a call of `value` that has `within`. */
bool rests_on_within(const IrProgram *program, IrExpr *expr);
/* Whether a call of `value` may give an estimate when a whole run asks for them. It may not if a model, a
   policy, an `assert` or a test can reach it, by way of any `let` or `def`. */
bool may_be_estimated(const IrProgram *program, const IrExpr *call);
/* Whether the query can reach such a call. */
bool query_may_be_estimated(const IrProgram *program, const IrQuery *query);

/* ---- The traversals that they share, in walk.c ---- */

/* The model and the `def` in which some code stands. Either may be NULL. */
typedef struct CodeOwner {
  const IrModel *model;
  const IrFunction *function;
} CodeOwner;

typedef void ExprVisitor(void *context, IrExpr *expr);

/* The expression, if it is not NULL, then all that is inside it. */
void walk_expression(IrExpr *expr, ExprVisitor *visit, void *context);
void walk_in_steps(const IrStep *steps, uint32_t count, ExprVisitor *visit, void *context);
void walk_in_wordings(IrWordings lines, ExprVisitor *visit, void *context);
/* All its code. Meanwhile `*owner` tells where that code stands. */
void walk_program(const IrProgram *program, CodeOwner *owner, ExprVisitor *visit, void *context);

/* How often a value can change, or a place is evaluated. PER_PASS is once for each call or pass of a loop. */
typedef enum Rate { PER_PROGRAM, PER_INSTANCE, PER_STATE, PER_PASS } Rate;

static inline Rate rate_of(uint8_t reads) {
  if (reads & IR_READS_FRAME) return PER_PASS;
  return reads & IR_READS_STATE ? PER_STATE : reads & IR_READS_PARAM ? PER_INSTANCE : PER_PROGRAM;
}

/* A walk over the expressions that are inside no other. The last four fields say where the root stands. */
typedef struct RootWalk {
  void (*visit)(const struct RootWalk *walk, IrExpr *root, Rate rate, bool is_looped_over);
  void *context;
  CodeOwner owner;
  bool in_declaration; /* the value or domain of a constant or of a model's argument */
  bool in_assertion;   /* an `assert` or a test */
  bool in_wording;     /* a `label`, `say` or `pick` */
} RootWalk;

void walk_roots(const IrProgram *program, RootWalk walk);
void walk_model(RootWalk walk, const IrModel *model);

#endif
