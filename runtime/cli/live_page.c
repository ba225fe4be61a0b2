/* `ormsc page --live`: a page that solves by itself. It is the library's live page, with two things added
   before its end: the files that were read to make it, and the engine that `make wasm` builds. */
#include <stdlib.h>
#include <string.h>

#include "runtime/cli/command.h"

#define ENGINE_FIRST_LINE "<!-- ormsc " ORMSC_VERSION " for WebAssembly -->\n"

enum { LARGEST_ENGINE = 50 << 20 };

typedef struct LivePage {
  Console *console;
  OrmscHost host;       /* as they were */
  OrmscOptions options; /* likewise */
  char *engine;
  Buffer files; /* members of a JSON object */
} LivePage;

/* ---- The engine ---- */

static OrmscStatus read_engine(LivePage *page) {
  static const char HELP[] =
      "run `make wasm` in the source of ormsc " ORMSC_VERSION
      ", and then `make install` if you use that; or use the npm package, which has it";
  const OrmscFiles *files = &page->host.files;
  Buffer path = {0}, engine = {0};
  companion_find(files, "ORMSC_ENGINE", "wasm/engine.html", &path);
  char *bytes = NULL;
  size_t length = 0;
  const char *reason =
      path.length ? files->read(files->context, path.bytes, LARGEST_ENGINE, &bytes, &length) : NULL;
  if (bytes && !reason) buffer_add_bytes(&engine, bytes, length);
  free(bytes);
  page->engine = engine.bytes;
  OrmscStatus status = ORMSC_DONE;
  if (!path.length)
    status = console_fail(page->console, HELP, "--live needs the solver for WebAssembly, which is not here");
  else if (reason)
    status = console_fail(page->console, HELP, "cannot read %s: %s", path.bytes, reason);
  else if (strncmp(buffer_string(&engine), ENGINE_FIRST_LINE, strlen(ENGINE_FIRST_LINE)) != 0)
    status = console_fail(page->console, HELP, "%s is not the solver of this version of ormsc", path.bytes);
  buffer_free(&path);
  return status;
}

/* ---- The type `Bundle` of web/types.js ---- */

/* Any bytes, as a JSON string that cannot end a <script>: the awkward ones are written as in a URL. */
static void write_bytes(Buffer *out, const char *bytes, size_t length) {
  buffer_add_char(out, '"');
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)bytes[i];
    if (byte < ' ' || byte > '~' || strchr("\"%<\\", byte))
      buffer_format(out, "%%%02X", byte);
    else
      buffer_add_char(out, bytes[i]);
  }
  buffer_add_char(out, '"');
}

/* From the model's folder, so that the page tells nothing of the machine that made it. */
static void write_path(Buffer *out, const LivePage *page, const char *path) {
  const char *model = page->console->model;
  size_t folder = folder_length(model);
  if (strncmp(path, model, folder) == 0) path += folder;
  write_bytes(out, path, strlen(path));
}

static void write_texts(Buffer *out, const char *key, OrmscTexts texts) {
  buffer_format(out, ",\"%s\":[", key);
  for (size_t i = 0; i < texts.count; i++) {
    if (i) buffer_add_char(out, ',');
    write_bytes(out, texts.items[i], strlen(texts.items[i]));
  }
  buffer_add_char(out, ']');
}

static void write_bundle(Buffer *out, LivePage *page) {
  buffer_add(out, "<script id=\"bundle\" type=\"application/json\">{\"path\":");
  write_path(out, page, page->console->model);
  write_texts(out, "defines", page->options.defines);
  write_texts(out, "expressions", page->options.expressions);
  buffer_format(out, ",\"files\":{%s}}</script>\n", buffer_string(&page->files));
}

/* ---- Between the library and the console ---- */

static const char *read_and_keep(void *context, const char *path, size_t limit, char **bytes,
                                 size_t *length) {
  LivePage *page = context;
  const char *reason = page->host.files.read(page->host.files.context, path, limit, bytes, length);
  if (reason) return reason;
  if (page->files.length) buffer_add_char(&page->files, ',');
  write_path(&page->files, page, path);
  buffer_add_char(&page->files, ':');
  write_bytes(&page->files, *bytes, *length);
  return NULL;
}

static char *resolve(void *context, const char *path) {
  const LivePage *page = context;
  return page->host.files.resolve(page->host.files.context, path);
}

/* A model's own text has no "<" in a page, so the marks that are looked for here are the frame's. */
static OrmscStatus complete_page(void *user, const OrmscOutput *output) {
  LivePage *page = user;
  if (output->role != ORMSC_IS_RESULT) return page->options.listen(page->options.user, output);
  if (strcmp(output->kind, "page with tests") == 0)
    return console_fail(
        page->console, "keep the model in a file without tests",
        "a page made with --live holds the whole source, which would give its `test` blocks away");
  const char *end = strstr(output->text, "</body>");
  Buffer html = {0};
  buffer_add_bytes(&html, output->text, (size_t)(end - output->text));
  write_bundle(&html, page);
  buffer_add(&html, page->engine);
  buffer_add(&html, end);
  OrmscOutput whole = *output;
  whole.text = html.bytes;
  OrmscStatus status = page->options.listen(page->options.user, &whole);
  buffer_free(&html);
  return status;
}

OrmscStatus live_page_make(Console *console, OrmscStatus (*make)(Console *console)) {
  if (!console->options.operands.count)
    return console_fail(console, "name the model's file",
                        "--live needs a file, whose parameters it can change");
  OrmscOptions *options = &console->options.library;
  LivePage page = {.console = console, .host = console->host, .options = *options};
  OrmscStatus status = read_engine(&page);
  console->host.files = (OrmscFiles){read_and_keep, resolve, &page};
  options->listen = complete_page;
  options->user = &page;
  if (!status) status = make(console);
  console->host = page.host;
  *options = page.options;
  buffer_free(&page.files);
  free(page.engine);
  return status;
}
