/* Loops. A short one whose length is known is unrolled, so that its elements are constants. */
#ifndef ORMSC_RUNTIME_NATIVE_TRANSLATE_ITERATE_H
#define ORMSC_RUNTIME_NATIVE_TRANSLATE_ITERATE_H

#include "runtime/native/translate/shape.h"

typedef struct Element {
  const Term *term;
  const Term *mapped; /* a map's value for it; else NULL */
} Element;

/* Writes the code for one element, or for all of a loop's, and says whether that code runs on. */
typedef bool (*Visit)(Translator *t, const Element *element, void *context);
typedef bool (*Pass)(Translator *t, void *context);

bool iterate(Translator *t, const Term *collection, Visit visit, void *context);
bool iterate_clauses(Translator *t, IrClauses clauses, Pass pass, void *context);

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
/* A Visit that adds each element to the Gathering in its context. */
bool gathering_visit(Translator *t, const Element *element, void *context);
/* Ends the gathering. `runs_on` is what its loops gave. */
const Term *gathering_reduce(Translator *t, Gathering *gathering, IrReducer reducer, bool runs_on);

/* An IR_LOOP or an IR_REDUCE, other than `all` and `any`. */
const Term *translate_reduction(Translator *t, const IrExpr *expr);

#endif
