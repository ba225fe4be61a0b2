#include "support/invariant.h"

#include <stdlib.h>

static InvariantHandler *installed;

void invariant_set_handler(InvariantHandler *handler) {
  installed = handler;
}

void invariant_fail(const char *claim, const char *file, int line) {
  if (installed) installed(claim, file, line);
  abort();
}
