#include "runtime/solve/sequential/descent.h"

void descent_path(const Descent *descent, size_t words, Trail *path) {
  path->count = 0;
  for (size_t i = 0; i < descent->depth; i++) trail_add(path, descent->levels.items[i].state, words);
}

void descent_free(Descent *descent) {
  ARRAY_EACH (level, &descent->levels) {
    number_release(level->total);
    expansion_free(&level->expansion);
  }
  ARRAY_FREE(&descent->levels);
}
