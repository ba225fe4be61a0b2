/* A fault is a trap, and JavaScript reports it. It only needs to know in what form. */
#include "runtime/cli/console.h"

#include "wasm/host.h"

static const Console *watched;

void fault_watch(const Console *console) {
  watched = console;
}

EXPORTED("wants_json") bool fault_wants_json(void) {
  return watched && watched->options.library.json;
}
