/* The ending of a regular noun after a count: "%zu row%s". */
#ifndef ORMSC_SUPPORT_PLURAL_H
#define ORMSC_SUPPORT_PLURAL_H

#include <stdint.h>

static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

#endif
