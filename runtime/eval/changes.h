/* The `next` lines of a decision: gathered first, since every right side reads the old state. */
#ifndef ORMSC_RUNTIME_EVAL_CHANGES_H
#define ORMSC_RUNTIME_EVAL_CHANGES_H

#include "runtime/eval/handlers.h"

/* What one pass of a `next` line sets. */
typedef struct Change {
  const IrAssignment *assignment;
  size_t path_start, path_length;
  Value value;
} Change;

typedef struct Changes {
  ARRAY(Change) list;
  Path paths;
} Changes;

/* An empty list, for one walk. The machine keeps the last that was given back, to save allocating. */
Changes *changes_take(Machine *machine);
void changes_give_back(Machine *machine, Changes *changes);
void changes_free(Changes *changes);

/* The positions, from 0, that lead from the variable to the place that is set. */
static inline const size_t *changes_path(const Changes *changes, const Change *change) {
  return change->path_length ? changes->paths.items + change->path_start : NULL;
}

bool changes_add(Changes *changes, Frame *frame, const IrAssignment *assignment);

static inline void changes_truncate(Changes *changes, size_t count) {
  if (changes->list.count <= count) return;
  changes->paths.count = changes->list.items[count].path_start;
  while (changes->list.count > count) value_release(ARRAY_POP(&changes->list).value);
}

/* Fails if a place is set twice, or a whole and its part. */
bool changes_check_overlaps(const Changes *changes, const Frame *frame);
/* Sets `next` to the new value of each variable, VALUE_NONE where none is changed. It fails if one is outside
   its domain. The caller releases them, also after a failure. */
bool changes_apply(const Changes *changes, const Frame *frame, Value *next);

#endif
