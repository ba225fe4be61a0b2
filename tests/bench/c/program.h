/* What every baseline needs: its arguments, and memory. */
#ifndef ORMSC_TESTS_BENCH_C_PROGRAM_H
#define ORMSC_TESTS_BENCH_C_PROGRAM_H

#include <stdio.h>
#include <stdlib.h>

/* Argument `index`, which must be a number from 0 to `most`. */
static inline int argument(int argc, char **argv, int index, int most) {
  long number = index < argc ? strtol(argv[index], NULL, 10) : -1;
  if (number >= 0 && number <= most) return (int)number;
  fprintf(stderr, "%s: argument %d must be a number from 0 to %d\n", argv[0], index, most);
  exit(2);
}

static inline void *allocated(void *block) {
  if (block) return block;
  perror("allocation");
  exit(1);
}

#endif
