/* The words for a difference between two sides. */
#ifndef ORMSC_RUNTIME_QUERY_EQUIVALENT_WORDING_H
#define ORMSC_RUNTIME_QUERY_EQUIVALENT_WORDING_H

#include "runtime/query/equivalent/atlas.h"

typedef struct Wording {
  const char *sides[2]; /* "your model", "the reference" */
  const char *amount;   /* "cost" or "reward" */
  bool hides_second;    /* its positions would show how the reference is written */
} Wording;

/* Indices in an atlas's steps. */
typedef ARRAY(uint32_t) Route;

/* "pour(1, 2)", or "take(2) by Left". It lives as long as the machine. */
const char *wording_step(const Atlas *atlas, const Step *step);
/* With commas, and without the middle of a long one. */
void wording_route(Buffer *out, const Atlas *atlas, const Route *route);
/* The amounts in one of classes_outcome(): "3", or "1 (probability 1/4) or 2 (probability 3/4)". */
void wording_amounts(Buffer *out, Machine *machine, Value outcome);

#endif
