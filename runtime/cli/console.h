/* Everything that the program prints. Results go to standard output; messages, statistics and progress go to
   standard error. Under --json a message is also an object among the results. */
#ifndef ORMSC_RUNTIME_CLI_CONSOLE_H
#define ORMSC_RUNTIME_CLI_CONSOLE_H

#include "runtime/cli/options.h"
#include "runtime/report/document.h"

/* The exit status. */
typedef enum Status {
  STATUS_DONE = 0,
  STATUS_FAILED = 1, /* an `assert` or a test */
  STATUS_ERROR = 2,
  STATUS_LIMIT = 3,
  STATUS_FAULT = 70, /* of ormsc itself; EX_SOFTWARE in sysexits.h */
  STATUS_INTERRUPTED = 130,
  STATUS_CLOSED_PIPE = 141, /* as if SIGPIPE had ended the process */
} Status;

/* It changes when a field is removed or changes its meaning. */
enum { CONSOLE_JSON_FORMAT = 1 };

#define CONSOLE_CLEAR_LINE "\r\033[K"

typedef struct Console {
  bool json;
  unsigned format;
  bool color_results, color_messages;
  bool shows_progress, progress_is_up;
} Console;

Console console_open(const Options *options);

/* These write results at once. If they cannot, they say why, and the command should end with their status.
   The first frees the buffer; the second writes the fields under --json, else the blocks in the --format. */
Status console_write(Console *console, Buffer *text);
Status console_write_document(Console *console, const Document *document);
/* All of the file is written, or none. */
Status console_write_file(Console *console, const char *path, const Buffer *text);

/* A document whose fields begin as every object of --json does. */
Document *console_new_document(void);

void console_show(Console *console, const Diagnostic *diagnostic);
/* Shows them, and empties the array. */
void console_show_all(Console *console, Diagnostics *diagnostics);
/* Shows the error, frees it, and gives STATUS_ERROR. */
Status console_fail(Console *console, Diagnostic *error);
/* A document on standard error. */
void console_show_document(Console *console, const Document *document);

/* A line that the next one, or any other output, replaces. Only a terminal gets it. */
void console_progress(Console *console, const char *line);
void console_end_progress(Console *console);

#endif
