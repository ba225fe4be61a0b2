/* `ormsc play`. */
#include "runtime/cli/workspace.h"

Status command_play(Invocation *invocation) {
  return console_fail(&invocation->console,
                      diagnostic_new(SEVERITY_ERROR, (Span){0}, "`play` is not built yet"));
}
