/* Makes a model's space faster while it is being solved. The space's functions are replaced by ones that
   start in the evaluator, have a kernel compiled once that has proved worthwhile, and use it when it is
   ready. Solvers see the same answers throughout, so method, order and output never depend on the moment of
   the swap. */
#ifndef ORMSC_RUNTIME_NATIVE_NATIVE_H
#define ORMSC_RUNTIME_NATIVE_NATIVE_H

#include "runtime/model/model_space.h"

typedef struct Native Native;

/* NULL, with the space untouched, if it is not of a kind that has kernels. */
Native *native_attach(ModelSpace *space, OrmscNative mode);
void native_free(Native *native);

typedef struct NativeWork {
  uint64_t by_kernel, by_evaluator; /* states */
  const char *why_not;              /* NULL if a kernel is in use */
  Span obstacle;                    /* the first thing that could not be translated, if any */
  const char *reason;               /* for that; may be NULL */
} NativeWork;

NativeWork native_work(const Native *native);

#endif
