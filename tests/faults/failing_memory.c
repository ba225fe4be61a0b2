/* support/memory.c over an allocator that fails to order, for the binary `ormsc-failing`. Allocations are
   counted from 1, and those from $FAIL_FIRST to $FAIL_LAST are refused. With $FAIL_BY they are a fault of
   that kind instead, and with $FAIL_IN_WORKER only those of a child process count. */
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/invariant.h"

static unsigned long setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtoul(text, NULL, 10) : 0;
}

static void descend(volatile char *above) {
  volatile char frame[1 << 16];
  frame[0] = *above;
  if (frame[0]) descend(frame);
  *above = frame[0];
}

static void commit_fault(const char *kind) {
  INVARIANT(strcmp(kind, "invariant") != 0);
  if (strcmp(kind, "overflow") == 0) descend(&(char){1});
  if (strcmp(kind, "abort") == 0) abort();
  raise((int)setting("FAIL_BY"));
}

static bool next_fails(void) {
  static unsigned long made, first, last;
  static pid_t parent;
  if (!first && getenv("FAIL_IN_WORKER")) {
    if (!parent) parent = getpid();
    if (parent == getpid()) return false;
  }
  if (made++ == 0) {
    first = setting("FAIL_FIRST");
    last = setting("FAIL_LAST");
  }
  bool fails = first <= made && made <= last;
  const char *kind = fails ? getenv("FAIL_BY") : NULL;
  if (kind) commit_fault(kind);
  return fails;
}

#define malloc(bytes) (next_fails() ? NULL : malloc(bytes))
#define calloc(count, size) (next_fails() ? NULL : calloc(count, size))
#define realloc(block, bytes) (next_fails() ? NULL : realloc(block, bytes))

#include "support/memory.c" /* NOLINT(bugprone-suspicious-include) */
