/* How large values may grow. SPEC.md states these. Each is checked before the work is done. */
#ifndef ORMSC_RUNTIME_VALUE_LIMITS_H
#define ORMSC_RUNTIME_VALUE_LIMITS_H

enum {
  LIMIT_NUMBER_BITS = 1 << 25,   /* ten million digits, above and below the bar together */
  LIMIT_ELEMENTS = 50000000,     /* of a collection that is built in memory; bytes of a text */
  LIMIT_SUM_PARTS = 1000000,     /* positions in a sum */
  LIMIT_PRINTED_BYTES = 1 << 28, /* of one value */
  LIMIT_RECURSION = 2000000,     /* calls of recursive `def`s that wait for each other */
  LIMIT_WAITING_BYTES = 1 << 30, /* of the arguments of those calls, once there are thousands */
};

#endif
