/* grundy HEAP: the heap's nim value in Grundy's game, from those of all smaller heaps. */
#include "program.h"

enum { LARGEST_HEAP = 1000000, VALUES = 4096 };

int main(int argc, char **argv) {
  int last = argument(argc, argv, 1, LARGEST_HEAP);
  int *value = allocated(calloc((size_t)last + 1, sizeof *value));
  int seen_in[VALUES] = {0}; /* the last heap that had an option of this value */
  for (int heap = 3; heap <= last; heap++) {
    for (int part = 1; 2 * part < heap; part++) seen_in[value[part] ^ value[heap - part]] = heap;
    while (seen_in[value[heap]] == heap) value[heap]++;
  }
  printf("%d\n", value[last]);
  free(value);
}
