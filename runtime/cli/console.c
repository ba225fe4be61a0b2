#include "runtime/cli/console.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/render/render.h"
#include "support/file.h"

static bool is_capable_terminal(int file) {
  const char *terminal = getenv("TERM");
  return isatty(file) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_color(const Options *options, int file) {
  const char *no_color = getenv("NO_COLOR");
  if (options->color != COLOR_AUTO) return options->color == COLOR_ALWAYS;
  return !(no_color && *no_color) && is_capable_terminal(file);
}

Console console_open(const Options *options) {
  return (Console){.json = options->json,
                   .format = options->format,
                   .color_results = wants_color(options, STDOUT_FILENO),
                   .color_messages = wants_color(options, STDERR_FILENO),
                   .shows_progress = is_capable_terminal(STDERR_FILENO)};
}

/* Frees the buffer, and gives 0 or an errno. */
static int send_to(Console *console, FILE *stream, Buffer *text) {
  console_end_progress(console);
  bool written = fwrite(buffer_string(text), 1, text->length, stream) == text->length && fflush(stream) == 0;
  int error = written ? 0 : errno;
  buffer_free(text);
  return error;
}

/* ---- Results ---- */

Status console_write(Console *console, Buffer *text) {
  int error = send_to(console, stdout, text);
  if (!error) return STATUS_DONE;
  /* The reader, such as `head`, has all that it wants. */
  if (error == EPIPE) return STATUS_CLOSED_PIPE;
  fprintf(stderr, "error: cannot write the results: %s\n",
          error == ENOSPC ? "the disk is full" : strerror(error));
  return STATUS_ERROR;
}

Status console_write_document(Console *console, const Document *document) {
  Buffer text = {0};
  if (console->json)
    render_json(&text, document);
  else if (console->format == FORMAT_LATEX)
    render_latex(&text, document);
  else if (console->format == FORMAT_CSV)
    render_csv(&text, document);
  else
    render_text(&text, document, console->color_results);
  return console_write(console, &text);
}

Status console_write_file(Console *console, const char *path, const Buffer *text) {
  console_end_progress(console);
  /* A signal or the watchdog that ended the process now would leave the file's draft behind. A pipe has none,
   * and may block.
   */
  sigset_t held, before;
  struct stat old;
  sigfillset(&held);
  if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) sigemptyset(&held);
  pthread_sigmask(SIG_BLOCK, &held, &before);
  flockfile(stdout);
  const char *reason = file_write(path, buffer_string(text), text->length);
  funlockfile(stdout);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!reason) return STATUS_DONE;
  return console_fail(console,
                      diagnostic_new(SEVERITY_ERROR, (Span){0}, "cannot write %s: %s", path, reason));
}

Document *console_new_document(void) {
  Document *document = document_new();
  json_count(document->fields, "format", CONSOLE_JSON_FORMAT);
  return document;
}

/* ---- Messages ---- */

static void add_place(Json *object, Span span) {
  if (!span.source) return;
  json_text(object, "file", span.source->name);
  json_count(object, "line", span_line(span));
  json_count(object, "column", span_column(span));
}

static void write_as_object(Console *console, const Diagnostic *diagnostic) {
  static const char *const NOTE_KINDS[] = {
      [NOTE_CONTEXT] = "context", [NOTE_HELP] = "help", [NOTE_PLACE] = "place"};
  const char *severity = diagnostic->severity == SEVERITY_ERROR ? "error" : "warning";
  Document *document = console_new_document();
  json_text(document->fields, "kind", severity);
  json_text(document->fields, severity, diagnostic->message);
  add_place(document->fields, diagnostic->span);
  Json *notes = json_array(document->fields, "notes");
  ARRAY_EACH (note, &diagnostic->notes) {
    Json *object = json_object(notes, NULL);
    json_text(object, "kind", NOTE_KINDS[note->kind]);
    json_text(object, "text", note->text);
    add_place(object, note->span);
  }
  console_write_document(console, document);
  document_free(document);
}

void console_show(Console *console, const Diagnostic *diagnostic) {
  Buffer text = {0};
  diagnostic_write(&text, diagnostic, console->color_messages);
  send_to(console, stderr, &text);
  if (console->json) write_as_object(console, diagnostic);
}

void console_show_all(Console *console, Diagnostics *diagnostics) {
  ARRAY_EACH (diagnostic, diagnostics) console_show(console, *diagnostic);
  diagnostics_free(diagnostics);
}

Status console_fail(Console *console, Diagnostic *error) {
  console_show(console, error);
  diagnostic_free(error);
  return STATUS_ERROR;
}

void console_show_document(Console *console, const Document *document) {
  Buffer text = {0};
  if (console->json)
    render_json(&text, document);
  else
    render_text(&text, document, console->color_messages);
  send_to(console, stderr, &text);
}

/* ---- Progress ---- */

void console_progress(Console *console, const char *line) {
  if (!console->shows_progress) return;
  fprintf(stderr, CONSOLE_CLEAR_LINE "%s", line);
  console->progress_is_up = true;
}

void console_end_progress(Console *console) {
  if (console->progress_is_up) fputs(CONSOLE_CLEAR_LINE, stderr);
  console->progress_is_up = false;
}
