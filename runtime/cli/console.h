/* Everything that the program prints. Results go to standard output; messages, statistics and progress go to
   standard error. Under --json a message is also an object among the results. */
#ifndef ORMSC_RUNTIME_CLI_CONSOLE_H
#define ORMSC_RUNTIME_CLI_CONSOLE_H

#include "runtime/cli/options.h"

#define CONSOLE_CLEAR_LINE "\r\033[K"

/* What a command is given. It may not move in memory. */
typedef struct Console {
  Options options;
  OrmscHost host;
  Ormsc *ormsc;
  const char *model; /* a file that -o must not replace; may be NULL */
  bool shows_progress, progress_is_up;
  struct Prompt *prompt; /* of `play` */
} Console;

/* Once the options are read: opens the library's context, with the console as its listener. */
void console_open(Console *console);
void console_close(Console *console);

/* Writes a result at once. If it cannot, it says why, and the command should end with its status. */
OrmscStatus console_write(Console *console, const char *text);
/* The same, and frees the buffer. */
OrmscStatus console_write_buffer(Console *console, Buffer *text);
/* Unless it is there, or `path` is NULL. */
OrmscStatus console_make_folder(Console *console, const char *path);
/* Shows an error and gives ORMSC_ERROR. `help` may be NULL. */
OrmscStatus console_fail(Console *console, const char *help, const char *format, ...) PRINTF_LIKE(3);
/* The same, and frees the error. */
OrmscStatus console_refuse(Console *console, UsageError *error);

/* A line that the next one, or any other output, replaces. Only a terminal gets it. */
void console_progress(Console *console, const char *line);
void console_end_progress(Console *console);

/* In write_file.c. Writes all of the bytes or leaves the file as it was. Gives NULL, or the reason. */
const char *file_write(const char *path, const char *bytes, size_t length);

/* In prompt.c. Between these two, the library can ask for lines. */
void prompt_open(Console *console);
void prompt_close(Console *console);

/* In fault.c. Call it in the thread that works, whose stack may overflow. The console, if any, is read when a
   fault comes. A signal that already has a handler, such as a sanitizer's, keeps it. */
void fault_watch(const Console *console);

#endif
