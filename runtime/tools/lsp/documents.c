/* The open documents, their URIs, and the files as the compiler sees them: open ones first, then the host's.
 */
#include <ctype.h>

#include "runtime/tools/lsp/server.h"

/* ---- URIs and paths ---- */

#define FILE_SCHEME "file:"

static bool has_drive(const char *path) {
  return isalpha((unsigned char)path[0]) && path[1] == ':';
}

/* Any other URI than a file's, such as "untitled:Untitled-1", is its own path. The caller frees it. */
static char *path_of(const char *uri) {
  Buffer path = {0};
  if (strncmp(uri, FILE_SCHEME "/", strlen(FILE_SCHEME "/")) != 0) return memory_string(uri, strlen(uri));
  const char *at = uri + strlen(FILE_SCHEME);
  if (strncmp(at, "///", 3) == 0) at += 2;
  if (strncmp(at, "//localhost/", strlen("//localhost/")) == 0) at += strlen("//localhost");
  for (; *at; at++) {
    bool is_escape = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    long code = is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : 0;
    buffer_add_char(&path, (char)(code ? code : *at));
    if (code) at += 2;
  }
  size_t skipped = has_drive(path.bytes + 1); /* "/c:/models" */
  char *result = memory_string(path.bytes + skipped, path.length - skipped);
  buffer_free(&path);
  return result;
}

static void write_file_uri(Buffer *uri, const char *path) {
  buffer_add(uri, path[0] != '/' ? FILE_SCHEME "///" : path[1] == '/' ? FILE_SCHEME : FILE_SCHEME "//");
  for (; *path; path++)
    buffer_format(
        uri, (isalnum((unsigned char)*path) && !(*path & 0x80)) || strchr("/-._~:", *path) ? "%c" : "%%%02X",
        (unsigned char)*path);
}

/* Without `.` and `..`. The caller frees it. */
static char *plain_path(const char *path) {
  Buffer plain = {0};
  while (*path) {
    size_t length = strcspn(path + 1, "/") + 1;
    const char *last = strrchr(buffer_string(&plain), '/');
    if (length == 3 && strncmp(path, "/..", 3) == 0 && last)
      buffer_truncate(&plain, (size_t)(last - plain.bytes));
    else if (length != 2 || strncmp(path, "/.", 2) != 0)
      buffer_add_bytes(&plain, path, length);
    path += length;
  }
  return buffer_take(&plain);
}

/* A file that has never been saved is unknown to the host. The caller frees the result. */
static char *identity_of(const LspServer *server, const char *path) {
  char *real = files_resolve(&server->settings.host->files, path);
  return real ? real : plain_path(path);
}

static LspDocument *document_at(const LspServer *server, const char *path) {
  char *identity = identity_of(server, path), *plain = plain_path(path);
  LspDocument *found = NULL;
  ARRAY_EACH (each, &server->documents)
    if (strcmp((*each)->identity, identity) == 0 || strcmp((*each)->path, plain) == 0) found = *each;
  free(identity);
  free(plain);
  return found;
}

const LspDocument *lsp_document_of(const LspServer *server, const Source *source) {
  return source->folder ? document_at(server, source->name) : NULL;
}

char *lsp_uri_of(const LspServer *server, const Source *source) {
  const LspDocument *open = lsp_document_of(server, source);
  Buffer uri = {0};
  if (open) {
    buffer_add(&uri, open->uri);
  } else if (!source->folder) {
    buffer_format(&uri, LSP_MODULE_SCHEME ":///%s.orms", source->name);
  } else {
    bool is_whole = source->name[0] == '/' || has_drive(source->name);
    char *path = is_whole ? plain_path(source->name) : identity_of(server, source->name);
    write_file_uri(&uri, path);
    free(path);
  }
  return buffer_take(&uri);
}

const EmbeddedFile *lsp_module_at(const char *uri) {
  if (strncmp(uri, LSP_MODULE_SCHEME ":", strlen(LSP_MODULE_SCHEME ":")) != 0) return NULL;
  const char *name = uri + strlen(LSP_MODULE_SCHEME ":");
  name += strspn(name, "/");
  for (size_t i = 0; i < embedded_stdlib.count; i++) {
    const EmbeddedFile *module = &embedded_stdlib.files[i];
    size_t length = strlen(module->name);
    if (strncmp(name, module->name, length) == 0 && strcmp(name + length, ".orms") == 0) return module;
  }
  return NULL;
}

/* ---- Compiling ---- */

typedef struct OpenFiles {
  LspServer *server;
  LspDocument *reader;
} OpenFiles;

static const char *read_file(void *context, const char *path, size_t limit, char **bytes, size_t *length) {
  OpenFiles *files = context;
  files->reader->reads_files = true;
  const LspDocument *open = document_at(files->server, path);
  if (open && open->text.length > limit) return "it is too large";
  Buffer contents = {0};
  const char *failure =
      open ? NULL : files_read(&files->server->settings.host->files, path, limit, &contents);
  if (open) buffer_add(&contents, buffer_string(&open->text));
  *bytes = contents.bytes;
  *length = contents.length;
  return failure;
}

static char *resolve_file(void *context, const char *path) {
  const OpenFiles *files = context;
  return identity_of(files->server, path);
}

static void forget_compilation(LspDocument *document) {
  ARRAY_EACH (each, &document->scanned) ARRAY_FREE(&each->tokens);
  ARRAY_FREE(&document->scanned);
  diagnostics_free(&document->diagnostics);
  analysis_free(&document->analysis);
  arena_free(&document->arena);
  document->reads_files = false;
}

void lsp_compile(LspServer *server, LspDocument *document) {
  forget_compilation(document);
  OpenFiles files = {server, document};
  OrmscHost host = *server->settings.host;
  host.files = (OrmscFiles){read_file, resolve_file, &files};
  CompileOptions options = {.host = &host,
                            .path = document->path,
                            .text = buffer_string(&document->text),
                            .length = document->text.length,
                            .modules = embedded_stdlib.files,
                            .module_count = embedded_stdlib.count,
                            .analysis = &document->analysis,
                            .check_only = true};
  compile(&document->arena, &options, &document->diagnostics);
}

Tokens lsp_tokens(LspDocument *document, const Source *source) {
  ARRAY_EACH (each, &document->scanned)
    if (each->source == source) return each->tokens;
  Problems problems = {0};
  Diagnostics known = {0};
  Tokens written = {0};
  scanner_read(source, &document->arena, &problems, NULL, &written);
  ARRAY_PUSH(&document->scanned, (SourceTokens){source, layout_arrange(&written, &problems)});
  problems_finish(&problems, &known);
  diagnostics_free(&known);
  ARRAY_FREE(&written);
  return ARRAY_LAST(&document->scanned).tokens;
}

/* ---- Opening, changing and closing ---- */

LspDocument *lsp_find(const LspServer *server, const char *uri) {
  ARRAY_EACH (each, &server->documents)
    if (uri && strcmp((*each)->uri, uri) == 0) return *each;
  return NULL;
}

LspDocument *lsp_open(LspServer *server, const char *uri) {
  LspDocument *document = memory_zeroed(1, sizeof *document);
  document->uri = memory_string(uri, strlen(uri));
  document->path = path_of(uri);
  document->identity = identity_of(server, document->path);
  lsp_edit(document, 0, 0, "");
  ARRAY_PUSH(&server->documents, document);
  return document;
}

void lsp_edit(LspDocument *document, size_t start, size_t end, const char *text) {
  Buffer changed = {0};
  buffer_add_bytes(&changed, buffer_string(&document->text), start);
  buffer_add(&changed, text);
  buffer_add(&changed, buffer_string(&document->text) + end);
  buffer_free(&document->text);
  document->text = changed;
  document->line_starts.count = 0;
  ARRAY_PUSH(&document->line_starts, 0);
  for (size_t i = 0; i < changed.length; i++)
    if (changed.bytes[i] == '\n' || (changed.bytes[i] == '\r' && changed.bytes[i + 1] != '\n'))
      ARRAY_PUSH(&document->line_starts, i + 1);
}

void lsp_close(LspServer *server, LspDocument *document) {
  size_t kept = 0;
  ARRAY_EACH (each, &server->documents)
    if (*each != document) server->documents.items[kept++] = *each;
  server->documents.count = kept;
  forget_compilation(document);
  ARRAY_FREE(&document->line_starts);
  buffer_free(&document->text);
  free(document->uri);
  free(document->path);
  free(document->identity);
  free(document->version);
  free(document);
}
