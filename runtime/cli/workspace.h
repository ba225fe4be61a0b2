/* A file that a command works on: its program, and a session under the command line's limits.

     Workspace workspace;
     Status status = workspace_open(&workspace, invocation, path);
     if (!status && !do_the_work(workspace.session)) status = workspace_fail(&workspace);
     workspace_close(&workspace);

   Only one may be open at a time, and it may not move: the memory guard points to it. */
#ifndef ORMSC_RUNTIME_CLI_WORKSPACE_H
#define ORMSC_RUNTIME_CLI_WORKSPACE_H

#include "lang/compile.h"
#include "runtime/cli/command.h"
#include "runtime/engine/session.h"

typedef struct Workspace {
  Invocation *invocation;
  Console *console;
  Budget budget;
  Arena arena;
  const IrProgram *program;
  Session *session;
  const IrQuery *query; /* the one being answered, for a note on errors; may be NULL */
  bool is_data;         /* the file is a matrix game, and the program was written for it */

  /* For runtime/cli/watch.h. */
  double progress_shown_at;
  void *reserve;
  struct Watchdog *watchdog;
} Workspace;

/* Loads the file, with -D and -e, and starts a session. It shows any errors. Close it whatever it gives. */
Status workspace_open(Workspace *workspace, Invocation *invocation, const char *path);
/* Shows the remaining warnings and --stats, and frees everything. */
void workspace_close(Workspace *workspace);

/* The steps of workspace_open(), for a command that has its own needs. The first gives the options that
   the second would usually get. */
CompileOptions workspace_begin(Workspace *workspace, Invocation *invocation, const char *path);
Status workspace_load(Workspace *workspace, const CompileOptions *options);
void workspace_start_session(Workspace *workspace);

/* Shows the warnings that the machine has gathered. */
void workspace_show_warnings(Workspace *workspace);
/* Shows the machine's error, and gives the status that goes with it. */
Status workspace_fail(Workspace *workspace);
/* Shows and frees any error. It reads nothing that the session changes. */
Status workspace_fail_with(Workspace *workspace, Diagnostic *error, Overrun overrun);
/* Before a result is shown. False, with the error in the machine, if the last step of its work outlasted the
   time limit or Ctrl-C. */
bool workspace_is_in_time(Workspace *workspace);

/* What to play, draw or simulate: the -e expression, else that of the first `solve`, else the last model.
   `span` is where it is written. VALUE_NONE on an error, which is left in the machine. */
Value workspace_subject(Workspace *workspace, Span *span);
/* The whole of a command that works on that: opens the first operand, calls `use`, and closes it. */
Status workspace_use_subject(Invocation *invocation,
                             Status (*use)(Workspace *workspace, Span span, Value subject));

/* "solve", "print", "table" or "assert". */
const char *query_keyword(const IrQuery *query);

#endif
