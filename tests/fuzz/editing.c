/* The formatter and the language server. */
#include <string.h>

#include "runtime/tools/format/format.h"
#include "runtime/tools/lsp/lsp.h"
#include "runtime/tools/lsp/message.h"
#include "tests/fuzz/fuzz.h"

/* What it takes, it formats without a change of meaning, and at the first try. */
void fuzz_format(const char *bytes, size_t length) {
  Arena arena = {0};
  Buffer input = {0}, once = {0}, twice = {0};
  Diagnostics errors = {0};
  buffer_add_bytes(&input, length ? bytes : "", length);
  OrmscStatus status = format_file(&arena, "input.orms", &input, &once, &errors);
  FUZZ_REQUIRE(status == (errors.count ? ORMSC_ERROR : ORMSC_DONE));
  if (!status) {
    FUZZ_REQUIRE(format_file(&arena, "input.orms", &once, &twice, &errors) == ORMSC_DONE);
    FUZZ_REQUIRE(strcmp(buffer_string(&once), buffer_string(&twice)) == 0);
  }
  ARRAY_EACH (error, &errors) fuzz_show(*error);
  ARRAY_FREE(&errors);
  buffer_free(&input);
  buffer_free(&once);
  buffer_free(&twice);
  arena_free(&arena);
}

static OrmscStatus take_message(void *count, const char *text) {
  Arena arena = {0};
  FUZZ_REQUIRE(lsp_text(lsp_parse(&arena, text), "jsonrpc"));
  arena_free(&arena);
  ++*(size_t *)count;
  return ORMSC_DONE;
}

static void open_as_document(LspServer *server, const char *text) {
  Arena arena = {0};
  Buffer out = {0};
  Json *message = json_root(&arena), *document = json_object(json_object(message, "params"), "textDocument");
  json_text(message, "method", "textDocument/didOpen");
  json_text(document, "uri", "file:///a.orms");
  json_text(document, "text", text);
  lsp_write(&out, message);
  lsp_serve(server, out.bytes);
  buffer_free(&out);
  arena_free(&arena);
}

static void ask_at(LspServer *server, const size_t *count, const char *text, size_t offset) {
  static const char *const METHODS[] = {"completion", "hover", "definition", "documentSymbol", "formatting"};
  size_t line = 0, column = 0;
  for (size_t i = 0; i < offset; i++) {
    line += text[i] == '\n';
    column = text[i] == '\n' ? 0 : column + 1;
  }
  for (size_t i = 0; i < (text[offset] ? 3 : COUNT_OF(METHODS)); i++) {
    Buffer request = {0};
    size_t before = *count;
    buffer_format(&request,
                  "{\"id\": 1, \"method\": \"textDocument/%s\", \"params\": {\"textDocument\": "
                  "{\"uri\": \"file:///a.orms\"}, \"position\": {\"line\": %zu, \"character\": %zu}}}",
                  METHODS[i], line, column);
    lsp_serve(server, request.bytes);
    FUZZ_REQUIRE(*count == before + 1);
    buffer_free(&request);
  }
}

/* The input is a document, which is asked about at its end and at some other places. Then each of its lines
   that starts with a brace is a message. The server has no files. */
void fuzz_server(const char *bytes, size_t length) {
  enum { PLACES = 4 };
  static const OrmscHost HOST = {0};
  size_t count = 0;
  char *text = memory_string(length ? bytes : "", length);
  LspServer *server = lsp_new((LspSettings){&HOST, take_message, &count, format_file});
  lsp_serve(server, "{\"id\": 0, \"method\": \"initialize\"}");
  open_as_document(server, text);
  for (size_t i = 1; i <= PLACES; i++) ask_at(server, &count, text, strlen(text) * i / PLACES);
  for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    if (*line == '{') lsp_serve(server, line);
  lsp_free(server);
  free(text);
}
