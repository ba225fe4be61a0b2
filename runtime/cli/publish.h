/* The frame of `graph` and `page`, which each make one file of one position. */
#ifndef ORMSC_RUNTIME_CLI_PUBLISH_H
#define ORMSC_RUNTIME_CLI_PUBLISH_H

#include "runtime/cli/workspace.h"
#include "runtime/report/report.h"

/* Writes the file's contents. False on an error, which is left in the machine. */
typedef bool (*Publisher)(Workspace *workspace, Report *report, Value subject, Buffer *out);

/* The result goes to -o, else to standard output. After an error nothing is written. */
Status publish(Invocation *invocation, Publisher publisher);

#endif
