/* Loops that an index can shorten, as a database does for a selection.

   In `for r in roads if r["from"] == at`, one side of the comparison depends on the element, and the other
   does not: they are the key and the probe. The evaluator may then file the elements by their keys, and visit
   only those under the probe (runtime/eval/filters.c). The loop itself is left as it is, and still tests
   each element that it visits.

   To pass over an element must not hide an error. So a filter has all the conditions from the `for` up to the
   last useful one, each in a form whose success can be seen without running it on every element. */
#ifndef ORMSC_LANG_PASSES_FILTERS_H
#define ORMSC_LANG_PASSES_FILTERS_H

#include "lang/ir.h"

typedef enum IrConditionKind {
  IR_CONDITION_BOTH, /* of `parts`; the second is tested only if the first holds */
  IR_CONDITION_EITHER,
  IR_CONDITION_KEY,       /* `key` is a truth value */
  IR_CONDITION_PROBE,     /* `probe` is one */
  IR_CONDITION_LOOP,      /* an inner `for` goes through `key` or `probe` */
  IR_CONDITION_NUMBER,    /* `key` or `probe` is a term in arithmetic that cannot fail on finite numbers */
  IR_CONDITION_EQUAL,     /* key == probe */
  IR_CONDITION_ORDER,     /* key < probe, or any other of the four */
  IR_CONDITION_KEY_HAS,   /* probe in key */
  IR_CONDITION_PROBE_HAS, /* key in probe */
  IR_CONDITION_PAIR_IN,   /* (probe, key) in table, or (key, probe), as `pair` has them */
} IrConditionKind;

/* It holds for an element that the loop must not pass over. `not` has been moved to the leaves. */
typedef struct IrCondition {
  IrConditionKind kind;
  bool is_negated;
  bool selects;  /* an index gives fewer than all the elements */
  bool is_guard; /* a KEY without which nothing later in the filter is evaluated */
  const struct IrCondition *parts[2];
  const IrExpr *key, *probe;
  const IrExpr *pair, *table; /* the table reads neither the frame nor the state */
  uint32_t key_index;         /* in the filter's `keyed` */
} IrCondition;

enum { FILTER_MOST_INPUTS = 4 };

typedef struct IrFilter {
  uint32_t index; /* in the program */
  uint32_t slot;  /* of the element */
  const IrCondition *condition;
  const IrCondition **keyed; /* the leaves that have a key, in written order */
  const IrClause **bindings; /* the lets and binds among the conditions */
  const IrExpr **inputs;     /* variables that the keys read, so that an index is for one value of each */
  const IrExpr **costly;     /* `let`s that must have a value already, as it might take long to find */
  uint32_t keyed_count, binding_count, input_count, costly_count;
  bool reads_params; /* in a key */
  bool stops_early;  /* at the first element that matters */
} IrFilter;

/* Sets `filter` in the clauses that can have one. It runs last. */
void find_filters(IrProgram *program, Arena *arena);

#endif
