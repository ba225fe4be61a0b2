/* The frame of `play` and `simulate`. */
#ifndef ORMSC_RUNTIME_CLI_MATCHES_H
#define ORMSC_RUNTIME_CLI_MATCHES_H

#include "runtime/cli/workspace.h"
#include "runtime/query/play/match.h"

/* Loads the file, seats the players that the flags name, and hands the match to `use`. */
Status matches_run(Invocation *invocation, bool humans, Status (*use)(Workspace *workspace, Match *match));

#endif
