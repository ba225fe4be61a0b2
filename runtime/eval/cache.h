/* What the machine remembers: constants, the results of recursive calls, and the instances of models. */
#ifndef ORMSC_RUNTIME_EVAL_CACHE_H
#define ORMSC_RUNTIME_EVAL_CACHE_H

#include "runtime/eval/call.h"
#include "runtime/value/collection.h"

/* The results of a recursive `def`, by its arguments. */
typedef struct Memo {
  Pool keys;
  Values results;
  bool is_in_use; /* entries are known by their numbers, so it may not be emptied */
} Memo;

void memo_empty(Memo *memo);
/* Frees the array too. */
void memos_free(Memo *memos, size_t count);

typedef struct MachineCache {
  Value *literals, *constants; /* a constant is VALUE_NONE until it is first read */
  Memo *memos;                 /* for each function */
  Pool instance_keys;
  ARRAY(struct Instance *) instances;
  struct Instance **recent_instances; /* for each model */
  bool **offered; /* for each model, NULL until its decisions are listed: whether each has been available */
  size_t restartable; /* the calls and tasks under way that build on what earlier ones left: see budget.h */
} MachineCache;

/* Frees what can be worked out again and is not in use. */
void machine_forget(Machine *machine);

#endif
