/* Runs a shell command and keeps what it writes. Its standard input is empty, and it is ended if it takes
   minutes, so that a hang fails its test. */
#ifndef ORMSC_TESTS_HELPERS_PROCESS_H
#define ORMSC_TESTS_HELPERS_PROCESS_H

#include <stdio.h>
#include <sys/types.h>

#include "support/buffer.h"

typedef struct Process {
  pid_t id;
  FILE *out_file, *err_file;
  Buffer out, err;
  int status; /* 128 + the signal, if one ended it */
} Process;

/* `folder` may be NULL. Standard error goes to the descriptor `err`, or with -1 is kept. */
Process process_start(const char *folder, const char *command, int err);
/* Waits for the end, and fills in `out`, `err` and `status`. */
void process_finish(Process *process);
/* Both in one. */
Process process_run(const char *folder, const char *command);
void process_release(Process *process);

/* One word for the shell. */
void process_quote(Buffer *command, const char *word);

#endif
