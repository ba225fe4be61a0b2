/* Numbers distinct values 0, 1, 2, ... in order of arrival. A zeroed pool is empty. */
#ifndef ORMSC_RUNTIME_VALUE_POOL_H
#define ORMSC_RUNTIME_VALUE_POOL_H

#include "runtime/value/collection.h"

typedef struct Pool {
  Values values;
  uint64_t *slots; /* the upper half of the hash, then the number + 1; or 0 */
  size_t slot_count;
} Pool;

/* NOT_FOUND if the value is not there. */
size_t pool_find(const Pool *pool, Value value);
/* A new value is retained, and gets the number that `values.count` had. */
size_t pool_add(Pool *pool, Value value);
void pool_free(Pool *pool);

#endif
