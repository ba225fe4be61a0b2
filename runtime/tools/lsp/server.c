/* Messages: which there are, in what order they may come, and what is wrong with one. */
#include "runtime/tools/lsp/server.h"

/* The codes of JSON-RPC and of the protocol. */
#define PARSE_ERROR "-32700"
#define INVALID_REQUEST "-32600"
#define METHOD_NOT_FOUND "-32601"
#define INVALID_PARAMS "-32602"
#define NOT_INITIALIZED "-32002"

/* One message from the client. */
typedef struct LspMessage {
  LspServer *server;
  const Json *params;
  const char *uri; /* of its document; may be NULL */
  Json *reply;     /* it is sent only for a request */
} LspMessage;

static Json *new_message(Arena *arena) {
  Json *message = json_root(arena);
  json_text(message, "jsonrpc", "2.0");
  return message;
}

static void send_message(LspServer *server, const Json *message) {
  Buffer text = {0};
  lsp_write(&text, message);
  if (!server->status) server->status = server->settings.send(server->settings.context, text.bytes);
  buffer_free(&text);
}

static void refuse(Json *reply, const char *code, const char *reason) {
  Json *error = json_object(reply, "error");
  lsp_add_verbatim(error, "code", code);
  json_text(error, "message", reason);
}

/* ---- The session ---- */

static void initialize(const LspMessage *message) {
  message->server->is_initialized = true;
  Json *result = json_object(message->reply, "result");
  lsp_add_verbatim(result, "capabilities",
                   "{\"positionEncoding\": \"utf-16\", "
                   "\"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": true}, "
                   "\"completionProvider\": {\"triggerCharacters\": [\".\"]}, \"hoverProvider\": true, "
                   "\"definitionProvider\": true, \"declarationProvider\": true, "
                   "\"documentSymbolProvider\": true, \"documentFormattingProvider\": true, "
                   "\"workspace\": {\"textDocumentContent\": {\"schemes\": [\"" LSP_MODULE_SCHEME "\"]}}}");
  Json *information = json_object(result, "serverInfo");
  json_text(information, "name", "ormsc");
  json_text(information, "version", ORMSC_VERSION);
}

static void shut_down(const LspMessage *message) {
  message->server->is_shut_down = true;
}

/* ---- Documents ---- */

/* A NULL document takes back what was said of the URI. */
static void publish(LspServer *server, const char *uri, LspDocument *document) {
  Arena arena = {0};
  Json *message = new_message(&arena);
  json_text(message, "method", "textDocument/publishDiagnostics");
  Json *params = json_object(message, "params");
  json_text(params, "uri", uri);
  if (document && document->version) lsp_add_verbatim(params, "version", document->version);
  if (document)
    lsp_add_diagnostics(params, server, document);
  else
    json_array(params, "diagnostics");
  send_message(server, message);
  arena_free(&arena);
}

static void check(LspServer *server, LspDocument *document) {
  lsp_compile(server, document);
  publish(server, document->uri, document);
}

/* A file has changed, and any other document may import it. */
static void check_importers(LspServer *server, const LspDocument *changed) {
  ARRAY_EACH (each, &server->documents)
    if (*each != changed && (*each)->reads_files) check(server, *each);
}

static void take_change(const LspMessage *message, LspDocument *document) {
  const Json *item = lsp_member(message->params, "textDocument");
  size_t number;
  const char *version = lsp_count(item, "version", &number) ? lsp_member(item, "version")->text : NULL;
  free(document->version);
  document->version = version ? memory_string(version, strlen(version)) : NULL;
  check(message->server, document);
  check_importers(message->server, document);
}

static void open_document(const LspMessage *message) {
  const char *text = lsp_text(lsp_member(message->params, "textDocument"), "text");
  if (!message->uri || !text) return;
  LspDocument *document = lsp_find(message->server, message->uri);
  if (!document) document = lsp_open(message->server, message->uri);
  lsp_edit(document, 0, document->text.length, text);
  take_change(message, document);
}

/* The server asks for whole texts, but takes a range too. */
static void change_document(const LspMessage *message) {
  LspDocument *document = lsp_find(message->server, message->uri);
  const Json *changes = lsp_member(message->params, "contentChanges");
  if (!document || !changes) return;
  for (const Json *change = changes->first; change; change = change->next) {
    const Json *range = lsp_member(change, "range");
    const char *text = lsp_text(change, "text");
    size_t start = 0, end = document->text.length;
    bool has_place = !range || range->kind == JSON_VERBATIM ||
                     (lsp_read_position(document, lsp_member(range, "start"), &start) &&
                      lsp_read_position(document, lsp_member(range, "end"), &end));
    if (text && has_place && start <= end) lsp_edit(document, start, end, text);
  }
  take_change(message, document);
}

static void close_document(const LspMessage *message) {
  LspDocument *document = lsp_find(message->server, message->uri);
  if (!document) return;
  lsp_close(message->server, document);
  publish(message->server, message->uri, NULL);
  check_importers(message->server, NULL);
}

static void notice_files(const LspMessage *message) {
  check_importers(message->server, NULL);
}

static void give_module(const LspMessage *message) {
  const char *uri = lsp_text(message->params, "uri");
  const EmbeddedFile *module = uri ? lsp_module_at(uri) : NULL;
  if (module)
    json_text(json_object(message->reply, "result"), "text", module->text);
  else
    refuse(message->reply, INVALID_PARAMS, "there is no such standard module");
}

/* A mistake of syntax gives no edits and no complaint: it is shown already, and saving should not be held up.
 */
static void format_document(const LspRequest *request) {
  const LspDocument *document = request->document;
  Buffer text = {0};
  Diagnostics errors = {0};
  if (!request->server->settings.format(request->reply->arena, document->path, &document->text, &text,
                                        &errors)) {
    Json *edits = json_array(request->reply, "result");
    if (strcmp(buffer_string(&text), buffer_string(&document->text)) != 0) {
      Json *edit = json_object(edits, NULL);
      lsp_add_whole_range(edit, "range", document);
      json_text(edit, "newText", buffer_string(&text));
    }
  }
  diagnostics_free(&errors);
  buffer_free(&text);
}

/* ---- Dispatch ---- */

typedef struct LspMethod {
  const char *name;
  void (*take)(const LspMessage *message);   /* either this, */
  void (*answer)(const LspRequest *request); /* or this for a question about a document */
  bool has_position;
} LspMethod;

static const LspMethod METHODS[] = {
    {"initialize", .take = initialize},
    {"shutdown", .take = shut_down},
    {"textDocument/didOpen", .take = open_document},
    {"textDocument/didChange", .take = change_document},
    {"textDocument/didClose", .take = close_document},
    {"textDocument/didSave", .take = notice_files},
    {"workspace/didChangeWatchedFiles", .take = notice_files},
    {"workspace/textDocumentContent", .take = give_module},
    {"textDocument/completion", .answer = lsp_complete, .has_position = true},
    {"textDocument/hover", .answer = lsp_hover, .has_position = true},
    {"textDocument/definition", .answer = lsp_find_declaration, .has_position = true},
    {"textDocument/declaration", .answer = lsp_find_declaration, .has_position = true},
    {"textDocument/documentSymbol", .answer = lsp_list_symbols},
    {"textDocument/formatting", .answer = format_document},
};

static void ask_of_document(const LspMessage *message, const LspMethod *method) {
  LspDocument *document = lsp_find(message->server, message->uri);
  size_t offset = 0;
  if (!document)
    refuse(message->reply, INVALID_PARAMS, "this document is not open");
  else if (method->has_position &&
           !lsp_read_position(document, lsp_member(message->params, "position"), &offset))
    refuse(message->reply, INVALID_PARAMS, "a position needs a `line` and a `character`, each 0 or more");
  else if (document->analysis.source)
    method->answer(
        &(LspRequest){message->server, document, lsp_source_offset(document, offset), message->reply});
}

static void dispatch(const LspMessage *message, const char *name) {
  LspServer *server = message->server;
  const LspMethod *method = NULL;
  for (size_t i = 0; i < COUNT_OF(METHODS); i++)
    if (strcmp(METHODS[i].name, name) == 0) method = &METHODS[i];
  if (strcmp(name, "exit") == 0)
    server->status = server->is_shut_down ? ORMSC_STOPPED : ORMSC_FAILED;
  else if (server->is_shut_down)
    refuse(message->reply, INVALID_REQUEST, "the server has been shut down");
  else if (!server->is_initialized && strcmp(name, "initialize") != 0)
    refuse(message->reply, NOT_INITIALIZED, "the first message must be `initialize`");
  else if (!method)
    refuse(message->reply, METHOD_NOT_FOUND, "the server does not know this method");
  else if (method->take)
    method->take(message);
  else
    ask_of_document(message, method);
}

static bool is_id(const Json *id) {
  return id && (id->kind == JSON_STRING || (id->kind == JSON_VERBATIM && strchr("-0123456789", *id->text)));
}

OrmscStatus lsp_serve(LspServer *server, const char *text) {
  Arena arena = {0};
  const Json *message = lsp_parse(&arena, text);
  const Json *id = lsp_member(message, "id"), *params = lsp_member(message, "params");
  const char *method = lsp_text(message, "method");
  Json *reply = new_message(&arena);
  json_text(reply, "id", is_id(id) ? id->text : NULL);
  if (is_id(id)) reply->last->kind = id->kind;
  server->status = ORMSC_DONE;
  bool is_answered = true;
  if (!message) {
    refuse(reply, PARSE_ERROR, "this message is not JSON");
  } else if (method && (!id || is_id(id))) {
    dispatch(&(LspMessage){server, params, lsp_text(lsp_member(params, "textDocument"), "uri"), reply},
             method);
    is_answered = id;
  } else if (lsp_member(message, "result") || lsp_member(message, "error")) {
    is_answered = false; /* a reply, though the server asks nothing */
  } else {
    refuse(reply, INVALID_REQUEST, "a message needs a `method`, and its `id` is a number or a text");
  }
  if (!json_member(reply, "result") && !json_member(reply, "error")) json_text(reply, "result", NULL);
  if (is_answered) send_message(server, reply);
  arena_free(&arena);
  return server->status;
}

LspServer *lsp_new(LspSettings settings) {
  LspServer *server = memory_zeroed(1, sizeof *server);
  server->settings = settings;
  return server;
}

void lsp_free(LspServer *server) {
  if (!server) return;
  while (server->documents.count) lsp_close(server, ARRAY_LAST(&server->documents));
  ARRAY_FREE(&server->documents);
  free(server);
}
