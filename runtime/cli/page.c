/* `ormsc page`. */
#include "runtime/cli/workspace.h"

Status command_page(Invocation *invocation) {
  return console_fail(&invocation->console,
                      diagnostic_new(SEVERITY_ERROR, (Span){0}, "`page` is not built yet"));
}
