/* support/memory.c over an allocator that fails to order, for the binary `ormsc-failing`. Allocations are
   counted from 1, and those from $FAIL_FIRST to $FAIL_LAST are refused. */
#include <stdbool.h>
#include <stdlib.h>

static unsigned long setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtoul(text, NULL, 10) : 0;
}

static bool next_fails(void) {
  static unsigned long made, first, last;
  if (made++ == 0) {
    first = setting("FAIL_FIRST");
    last = setting("FAIL_LAST");
  }
  return first <= made && made <= last;
}

#define malloc(bytes) (next_fails() ? NULL : malloc(bytes))
#define calloc(count, size) (next_fails() ? NULL : calloc(count, size))
#define realloc(block, bytes) (next_fails() ? NULL : realloc(block, bytes))

#include "support/memory.c" /* NOLINT(bugprone-suspicious-include) */
