/* `ormsc simulate`. */
#include "runtime/cli/workspace.h"

Status command_simulate(Invocation *invocation) {
  return console_fail(&invocation->console,
                      diagnostic_new(SEVERITY_ERROR, (Span){0}, "`simulate` is not built yet"));
}
