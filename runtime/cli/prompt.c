/* Lines from standard input. A terminal gets libedit's editing and history. That library is loaded only
   then, since it would slow the start of every command; without it, the terminal's own editing serves. A line
   from a pipe is echoed, so that the output reads as it would on a terminal. */
#include "runtime/cli/console.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "runtime/cli/watch.h"
#include "support/utf8.h"

/* No move has so long a name. The rest of such a line is dropped. */
enum { LONGEST_LINE = 10000 };

typedef struct Prompt {
  Console *console;
  Buffer line;
  char *(*readline)(const char *prompt); /* NULL without libedit */
  int (*add_history)(const char *line);
} Prompt;

/* After Ctrl-Z and `fg`, the terminal has the shell's settings. */
static void keep_settings(const struct termios *wanted) {
  struct termios found;
  if (tcgetattr(STDIN_FILENO, &found) == 0 && found.c_lflag != wanted->c_lflag)
    tcsetattr(STDIN_FILENO, TCSANOW, wanted);
}

/* EOF also after Ctrl-C. A read would not notice that, since any thread may take the signal. */
static int next_byte(void) {
  enum { MILLISECONDS = 50 };
  struct termios settings;
  bool is_terminal = tcgetattr(STDIN_FILENO, &settings) == 0;
  while (!interrupt_is_pending()) {
    unsigned char byte;
    if (is_terminal) keep_settings(&settings);
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, MILLISECONDS) <= 0) continue;
    ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count > 0) return byte;
    if (!count || (errno != EINTR && errno != EAGAIN)) break;
  }
  return EOF;
}

/* For libedit, which wants whole characters. */
static int next_character(FILE *unused) {
  (void)unused;
  char bytes[4];
  uint32_t character;
  for (size_t length = 1; length <= sizeof bytes; length++) {
    int byte = next_byte();
    if (byte == EOF) return EOF;
    bytes[length - 1] = (char)byte;
    if (utf8_decode(bytes, length, &character)) return (int)character;
    if (utf8_continues((char)byte) == (length == 1)) break;
  }
  return '?';
}

static void set_switch(void *library, const char *name, int value) {
  int *variable = dlsym(library, name);
  if (variable) *variable = value;
}

/* It stays loaded, for it keeps the history. */
static void load_libedit(Prompt *prompt) {
  static const char *const NAMES[] = {"libedit.so.2", "libedit.so.0", "libedit.so", "libedit.dylib"};
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof NAMES / sizeof *NAMES; i++) library = dlopen(NAMES[i], RTLD_NOW);
  if (!library) return;
  setlocale(LC_CTYPE, "");
  *(void **)&prompt->add_history = dlsym(library, "add_history");
  int (**source)(FILE *) = dlsym(library, "rl_getc_function");
  if (!prompt->add_history || !source) return;
  *source = next_character;
  *(void **)&prompt->readline = dlsym(library, "readline");
  set_switch(library, "rl_inhibit_completion", 1);
  /* Its handlers would pass a signal on to the whole process group. */
  set_switch(library, "rl_catch_signals", 0);
}

static bool show(Prompt *prompt, const char *text) {
  return console_write(prompt->console, text) == ORMSC_DONE;
}

static bool read_edited(Prompt *prompt, const char *text) {
  console_end_progress(prompt->console);
  char *line = prompt->readline(text);
  if (!line) return false;
  buffer_add(&prompt->line, line);
  if (*line) prompt->add_history(line);
  free(line);
  return true;
}

static bool read_plainly(Prompt *prompt, const char *text) {
  if (!show(prompt, text)) return false;
  int byte = next_byte();
  if (byte == EOF) return false;
  for (; byte != EOF && byte != '\n'; byte = next_byte())
    if (prompt->line.length < LONGEST_LINE) buffer_add_char(&prompt->line, byte < ' ' ? ' ' : (char)byte);
  bool was_echoed = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
  return was_echoed || (show(prompt, buffer_string(&prompt->line)) && show(prompt, "\n"));
}

/* NULL at the end of input, and after Ctrl-C. */
static const char *read_line(void *console, const char *text) {
  Prompt *prompt = ((Console *)console)->prompt;
  buffer_truncate(&prompt->line, 0);
  bool has_line = !interrupt_is_pending() && (prompt->readline ? read_edited : read_plainly)(prompt, text);
  if (has_line && !interrupt_is_pending()) return buffer_string(&prompt->line);
  show(prompt, "\n");
  return NULL;
}

void prompt_open(Console *console) {
  console->prompt = memory_zeroed(1, sizeof *console->prompt);
  console->prompt->console = console;
  console->options.library.read_line = read_line;
  if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) load_libedit(console->prompt);
}

void prompt_close(Console *console) {
  buffer_free(&console->prompt->line);
  free(console->prompt);
}
