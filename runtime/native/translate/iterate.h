/* Loops: going through a collection, and gathering what the passes give. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_ITERATE_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_ITERATE_H

#include "runtime/native/translate/shape.h"

/* ---- iterate.c. A short loop whose length is known is unrolled, so that its elements are constants. ---- */

/* Writes the code for one element, or for all of a loop's, and says whether that code runs on. */
typedef bool (*ElementVisitor)(Translator *t, const Element *element, void *context);
typedef bool (*Pass)(Translator *t, void *context);

bool iterate(Translator *t, const Term *collection, ElementVisitor visit, void *context);
bool iterate_clauses(Translator *t, IrClauses clauses, Pass pass, void *context);
/* The collection of the first clause; TERM_UNHANDLED unless that is a `for`. */
const Term *iterate_collection(Translator *t, IrClauses clauses);
/* iterate_clauses(), given what iterate_collection() gave. */
bool iterate_over(Translator *t, const Term *collection, IrClauses clauses, Pass pass, void *context);

/* iterate_over(), for passes that do nothing but jump out, and in any order come to the same. */
bool iterate_search(Translator *t, const Term *collection, IrClauses clauses, Pass pass, void *context);

/* In narrow.c: what the first clause need go through, given that the tests that are then taken out of
   `clauses` hold for it. */
const Term *narrow_loop(Translator *t, const Term *collection, IrClauses *clauses);

/* ---- gather.c: the terms that the passes of a loop give, and what is made of them ---- */

typedef struct Gathering {
  Piece *start;
  size_t forks;
  double passes;
  ARRAY(Site) sites;
  bool certain; /* each site is passed exactly once, so the terms can be used as they are */
} Gathering;

Gathering gathering_start(Translator *t);
/* False if `term` is NULL. */
bool gathering_add(Translator *t, Gathering *gathering, const Term *term);
/* An ElementVisitor that adds each element to the Gathering in its context. */
bool gathering_visit(Translator *t, const Element *element, void *context);
/* Ends the gathering. `runs_on` is what its loops gave. */
const Term *gathering_reduce(Translator *t, Gathering *gathering, IrReducer reducer, bool runs_on);
/* Reduces the elements x of `all` for which `x op other` holds. */
const Term *gathering_filter(Translator *t, const Term *all, IrOp op, const Term *other, IrReducer reducer);

/* An IR_LOOP or an IR_REDUCE, other than `all` and `any`. */
const Term *translate_reduction(Translator *t, const IrExpr *expr);

#endif
