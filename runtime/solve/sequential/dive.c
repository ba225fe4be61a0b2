#include "runtime/solve/sequential/dive.h"

void dive_path(const Dive *dive, size_t words, Trail *path) {
  path->count = 0;
  for (size_t i = 0; i < dive->depth; i++) trail_add(path, dive->levels.items[i].state, words);
}

void dive_free(Dive *dive) {
  ARRAY_EACH (level, &dive->levels) {
    number_release(level->total);
    expansion_free(&level->expansion);
  }
  ARRAY_FREE(&dive->levels);
}
