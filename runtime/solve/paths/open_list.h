/* The states that a best-first search has still to expand. Only the best of them are in a binary heap, which
   so stays in the processor's cache. The others wait in no order, until the heap runs empty. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_OPEN_LIST_H
#define ORMSC_RUNTIME_SOLVE_PATHS_OPEN_LIST_H

#include "runtime/solve/context.h"

/* The least comes first, by the members in their order. */
typedef struct OpenEntry {
  Number priority, tie_break;
  StateId id;
  float rough; /* the priority, so that a long one need seldom be read. The list sets it */
} OpenEntry;

typedef ARRAY(OpenEntry) OpenEntries;

/* A zeroed list is empty. It owns the numbers of its entries. */
typedef struct OpenList {
  OpenEntries heap;    /* empty only if the whole list is */
  OpenEntries waiting; /* those with a priority above the threshold */
  Number threshold;    /* NUMBER_NONE for none */
  float rough_threshold;
  size_t refilled; /* the size of the heap after the threshold was last set */
  bool eager;      /* see Budget */
} OpenList;

void open_list_add(OpenList *list, OpenEntry entry);
void open_list_remove_first(OpenList *list);
void open_list_free(OpenList *list);
void open_entries_free(OpenEntries *entries);

static inline size_t open_list_count(const OpenList *list) {
  return list->heap.count + list->waiting.count;
}

/* NULL if the list is empty. */
static inline const OpenEntry *open_list_first(const OpenList *list) {
  return list->heap.count ? list->heap.items : NULL;
}

static inline void open_entry_release(const OpenEntry *entry) {
  number_release(entry->priority);
  number_release(entry->tie_break);
}

#endif
