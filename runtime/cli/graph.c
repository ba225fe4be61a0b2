/* `ormsc graph`. */
#include "runtime/cli/workspace.h"

Status command_graph(Invocation *invocation) {
  return console_fail(&invocation->console,
                      diagnostic_new(SEVERITY_ERROR, (Span){0}, "`graph` is not built yet"));
}
