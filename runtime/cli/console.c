#include "runtime/cli/console.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"

/* Gives 0 or an errno. */
static int send_to(Console *console, FILE *stream, const char *text) {
  console_end_progress(console);
  return fputs(text, stream) != EOF && fflush(stream) == 0 ? 0 : errno;
}

/* ---- Results ---- */

OrmscStatus console_write(Console *console, const char *text) {
  int error = send_to(console, stdout, text);
  if (!error) return ORMSC_DONE;
  /* The reader, such as `head`, has all that it wants. */
  if (error == EPIPE) return ORMSC_STOPPED;
  fprintf(stderr, "error: cannot write the results: %s\n",
          error == ENOSPC ? "the disk is full" : strerror(error));
  return ORMSC_ERROR;
}

OrmscStatus console_write_buffer(Console *console, Buffer *text) {
  OrmscStatus status = console_write(console, buffer_string(text));
  buffer_free(text);
  return status;
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static OrmscStatus write_to_file(Console *console, const char *path, const char *text) {
  if (console->model && is_same_file(path, console->model))
    return console_fail(console, NULL, "cannot write %s: that is the model itself", path);
  const OrmscOptions *given = &console->options.library;
  const char *const inputs[][2] = {
      {given->secret, "secret"}, {given->roster, "roster"}, {given->starter, "starter"}};
  for (size_t i = 0; i < COUNT_OF(inputs); i++)
    if (inputs[i][0] && is_same_file(path, inputs[i][0]))
      return console_fail(console, NULL, "cannot write %s: that is the %s", path, inputs[i][1]);
  console_end_progress(console);
  const char *reason = file_write(path, text, strlen(text));
  return reason ? console_fail(console, NULL, "cannot write %s: %s", path, reason) : ORMSC_DONE;
}

OrmscStatus console_make_folder(Console *console, const char *path) {
  struct stat facts;
  if (!path || (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)) || mkdir(path, 0777) == 0)
    return ORMSC_DONE;
  return console_fail(console, NULL, "cannot make the folder %s: %s", path,
                      errno == ENOENT   ? "the folder above it is missing"
                      : errno == EEXIST ? "a file has that name"
                                        : file_reason(errno));
}

/* ---- Messages and progress ---- */

OrmscStatus console_fail(Console *console, const char *help, const char *format, ...) {
  Buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&message, format, arguments);
  va_end(arguments);
  ormsc_report(console->ormsc, ORMSC_IS_ERROR, message.bytes, help);
  buffer_free(&message);
  return ORMSC_ERROR;
}

OrmscStatus console_refuse(Console *console, UsageError *error) {
  ormsc_report(console->ormsc, ORMSC_IS_ERROR, error->message.bytes, error->help.bytes);
  usage_error_free(error);
  return ORMSC_ERROR;
}

void console_progress(Console *console, const char *line) {
  if (!console->shows_progress) return;
  fprintf(stderr, CONSOLE_CLEAR_LINE "%s (Ctrl-C stops)", line);
  console->progress_is_up = true;
}

void console_end_progress(Console *console) {
  if (console->progress_is_up) fputs(CONSOLE_CLEAR_LINE, stderr);
  console->progress_is_up = false;
}

/* ---- The library's listener and host ---- */

static OrmscStatus show_output(void *user, const OrmscOutput *output) {
  Console *console = user;
  const char *text = output->json ? output->json : output->text;
  if (output->role == ORMSC_IS_RESULT) {
    if (console->options.output) return write_to_file(console, console->options.output, text);
    OrmscStatus status = output->stands_apart ? console_write(console, "\n") : ORMSC_DONE;
    return status ? status : console_write(console, text);
  }
  if (output->role == ORMSC_IS_PROGRESS) {
    console_progress(console, text);
  } else if (output->role == ORMSC_IS_STATISTICS) {
    send_to(console, stderr, text);
  } else {
    send_to(console, stderr, output->text);
    if (output->json) console_write(console, output->json);
  }
  return ORMSC_DONE;
}

/* All output has been flushed, and the work that was cut short cannot be tidied. */
static void end_process(void *context, OrmscStatus status) {
  (void)context;
  _exit((int)status);
}

static bool is_capable_terminal(int file) {
  const char *terminal = getenv("TERM");
  return isatty(file) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_color(const Options *options, int file) {
  const char *no_color = getenv("NO_COLOR");
  if (options->color != COLOR_AUTO) return options->color == COLOR_ALWAYS;
  return !(no_color && *no_color) && is_capable_terminal(file);
}

/* 0 unless the results go to a terminal, so that a file or a pipe gets the same text wherever it is made. */
static uint64_t terminal_width(void) {
  if (!isatty(STDOUT_FILENO)) return 0;
  const char *given = getenv("COLUMNS");
  uint64_t width = given ? strtoul(given, NULL, 10) : 0;
#ifdef TIOCGWINSZ
  struct winsize size;
  if (!width && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) width = size.ws_col;
#endif
  return width;
}

void console_open(Console *console) {
  console->shows_progress = is_capable_terminal(STDERR_FILENO);
  console->host = ORMSC_DEFAULT_HOST;
  console->host.end = end_process;
  memcpy(console->host.words, FLAG_WORDS, sizeof console->host.words);
  OrmscOptions *options = &console->options.library;
  options->listen = show_output;
  options->user = console;
  options->color_results = wants_color(&console->options, STDOUT_FILENO);
  options->color_messages = wants_color(&console->options, STDERR_FILENO);
  if (!options->width) options->width = terminal_width();
  console->ormsc = ormsc_open(&console->host, options);
}

void console_close(Console *console) {
  console_end_progress(console);
  ormsc_close(console->ormsc);
  options_free(&console->options);
}
