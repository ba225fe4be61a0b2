/* Calls of built-in functions, and the way from the evaluator to the questions. */
#ifndef ORMSC_RUNTIME_EVAL_CALL_H
#define ORMSC_RUNTIME_EVAL_CALL_H

#include "runtime/value/value.h"

typedef struct Machine Machine;

/* A call of a built-in function or a question. */
typedef struct Call {
  Machine *machine;
  Builtin builtin;
  const Value *arguments; /* borrowed; one for each parameter, VALUE_NONE where an optional one is left out */
  size_t count;
  Span span;
  const IrExpr *expr; /* the IR_BUILTIN, or NULL if the call is not written in the program */
} Call;

/* Where argument `index` is written. */
Span call_span(const Call *call, size_t index);
/* Fails with "`sqrt` needs WANTED, but this is the list [1, 2]". */
Value call_refuse(const Call *call, size_t index, const char *wanted);

/* Questions such as `value(p)` need a solver. This callback is the evaluator's only way to one. */
typedef struct MachineQuestions {
  Value (*ask)(void *context, const Call *call);
  void *context;
} MachineQuestions;

#endif
