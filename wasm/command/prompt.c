/* Lines from standard input. A terminal gets the editing and history of Node.js. A line from a pipe is
   echoed, so that the output reads as it would on a terminal. */
#include "runtime/cli/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/cli/watch.h"
#include "wasm/host.h"

/* No move has so long a name. The rest of such a line is dropped. */
enum { LONGEST_LINE = 10000 };

typedef struct Prompt {
  Buffer line;
} Prompt;

/* From malloc(); NULL at the end of input. */
IMPORTED("editLine") char *host_edit_line(const char *prompt);

static bool read_edited(Console *console, const char *text, Buffer *line) {
  console_end_progress(console);
  char *typed = host_edit_line(text);
  if (!typed) return false;
  buffer_add(line, typed);
  free(typed);
  return true;
}

static bool read_plainly(Console *console, const char *text, Buffer *line) {
  int byte = console_write(console, text) ? EOF : getchar();
  if (byte == EOF) return false;
  for (; byte != EOF && byte != '\n'; byte = getchar())
    if (line->length < LONGEST_LINE) buffer_add_char(line, byte < ' ' ? ' ' : (char)byte);
  return !console_write(console, buffer_string(line)) && !console_write(console, "\n");
}

static const char *read_line(void *user, const char *text) {
  Console *console = user;
  Buffer *line = &console->prompt->line;
  buffer_truncate(line, 0);
  bool is_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
  bool has_line = !interrupt_is_pending() && (is_terminal ? read_edited : read_plainly)(console, text, line);
  if (has_line && !interrupt_is_pending()) return buffer_string(line);
  console_write(console, "\n");
  return NULL;
}

void prompt_open(Console *console) {
  console->prompt = memory_zeroed(1, sizeof *console->prompt);
  console->options.library.read_line = read_line;
}

void prompt_close(Console *console) {
  buffer_free(&console->prompt->line);
  free(console->prompt);
}
