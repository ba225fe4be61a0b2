/* `ormsc grade`. */
#include "runtime/cli/workspace.h"

Status command_grade(Invocation *invocation) {
  return console_fail(&invocation->console,
                      diagnostic_new(SEVERITY_ERROR, (Span){0}, "`grade` is not built yet"));
}
