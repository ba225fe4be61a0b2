#include "runtime/value/sharing.h"

#include "runtime/solve/table.h"

bool sharing_find(const Sharing *sharing, Value a, Value b, unsigned sense) {
  return table_find(sharing->alike, (Word[]){a.bits, b.bits, sense}) != STATE_NONE;
}

void sharing_add(Sharing *sharing, Value a, Value b, unsigned sense) {
  if (!sharing->alike) {
    sharing->alike = memory_new(1, sizeof *sharing->alike);
    *sharing->alike = table_new(&(Space){.words = 3});
  }
  bool is_new;
  table_add(sharing->alike, (Word[]){a.bits, b.bits, sense}, &is_new);
}

void sharing_free(Sharing *sharing) {
  table_free(sharing->alike);
  free(sharing->alike);
}
