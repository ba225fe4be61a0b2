#include "runtime/cli/prompt.h"

#include <dlfcn.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/budget.h"

/* No move has so long a name. The rest of such a line is dropped. */
enum { LONGEST_LINE = 10000 };

struct Prompt {
  Console *console;
  Buffer line;
  char *(*readline)(const char *prompt); /* NULL without libedit */
  int (*add_history)(const char *line);
};

/* It stays loaded, for it keeps the history. */
static void load_libedit(Prompt *prompt) {
  static const char *const NAMES[] = {"libedit.so.2", "libedit.so.0", "libedit.so", "libedit.dylib"};
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof NAMES / sizeof *NAMES; i++) library = dlopen(NAMES[i], RTLD_NOW);
  if (!library) return;
  setlocale(LC_CTYPE, "");
  *(void **)&prompt->add_history = dlsym(library, "add_history");
  if (prompt->add_history) *(void **)&prompt->readline = dlsym(library, "readline");
  int *no_file_names = dlsym(library, "rl_inhibit_completion");
  if (no_file_names) *no_file_names = 1;
}

Prompt *prompt_open(Console *console) {
  Prompt *prompt = memory_zeroed(1, sizeof *prompt);
  prompt->console = console;
  if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) load_libedit(prompt);
  return prompt;
}

void prompt_close(Prompt *prompt) {
  buffer_free(&prompt->line);
  free(prompt);
}

static bool show(Prompt *prompt, const char *text) {
  Buffer out = {0};
  buffer_add(&out, text);
  return console_write(prompt->console, &out) == STATUS_DONE;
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
  int byte = getchar();
  if (byte == EOF) return false;
  for (; byte != EOF && byte != '\n' && !budget_interrupted; byte = getchar())
    if (prompt->line.length < LONGEST_LINE) buffer_add_char(&prompt->line, byte < ' ' ? ' ' : (char)byte);
  bool was_echoed = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
  return was_echoed || (show(prompt, buffer_string(&prompt->line)) && show(prompt, "\n"));
}

const char *prompt_read(Prompt *prompt, const char *text) {
  /* Ctrl-C must end the wait, where elsewhere a read would go on. */
  struct sigaction usual, waiting;
  sigaction(SIGINT, NULL, &usual);
  waiting = usual;
  waiting.sa_flags &= ~SA_RESTART;
  sigaction(SIGINT, &waiting, NULL);
  buffer_truncate(&prompt->line, 0);
  bool has_line = !budget_interrupted && (prompt->readline ? read_edited : read_plainly)(prompt, text);
  sigaction(SIGINT, &usual, NULL);
  if (has_line && !budget_interrupted) return buffer_string(&prompt->line);
  show(prompt, "\n");
  return NULL;
}
