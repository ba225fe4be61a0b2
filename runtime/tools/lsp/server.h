/* What the parts of the language server share. */
#ifndef ORMSC_RUNTIME_TOOLS_LSP_SERVER_H
#define ORMSC_RUNTIME_TOOLS_LSP_SERVER_H

#include "lang/parser.h"
#include "runtime/host/embedded.h"
#include "runtime/tools/lsp/lsp.h"
#include "runtime/tools/lsp/message.h"

/* Standard modules are in no folder. A client gets their text by `workspace/textDocumentContent`. */
#define LSP_MODULE_SCHEME "ormsc"

typedef struct SourceTokens {
  const Source *source;
  Tokens tokens;
} SourceTokens;

/* A file that the client has open. */
typedef struct LspDocument {
  char *uri, *path;
  char *identity; /* the path that every way to name this file comes to */
  char *version;  /* as JSON text; may be NULL */
  Buffer text;    /* as the client has it */
  ARRAY(size_t) line_starts;

  /* From the latest compilation. */
  Arena arena;
  Analysis analysis;
  Diagnostics diagnostics;
  ARRAY(SourceTokens) scanned; /* of the sources that have been asked for */
  bool reads_files;
} LspDocument;

struct LspServer {
  LspSettings settings;
  ARRAY(LspDocument *) documents;
  bool is_initialized, is_shut_down;
  OrmscStatus status; /* of the message in hand */
};

/* A request about a document that is open and is text. */
typedef struct LspRequest {
  LspServer *server;
  LspDocument *document;
  uint32_t offset; /* of its position in the document's source */
  Json *reply;     /* its "result" is null until it is replaced */
} LspRequest;

/* ---- documents.c ---- */

/* NULL if it is not open. */
LspDocument *lsp_find(const LspServer *server, const char *uri);
/* It starts empty. */
LspDocument *lsp_open(LspServer *server, const char *uri);
void lsp_close(LspServer *server, LspDocument *document);
/* Replaces the client's bytes `start` .. `end` - 1. The compilation is then out of date. */
void lsp_edit(LspDocument *document, size_t start, size_t end, const char *text);
void lsp_compile(LspServer *server, LspDocument *document);
/* The arranged tokens of the document's source, or of one that it imports. They are borrowed. */
Tokens lsp_tokens(LspDocument *document, const Source *source);
/* The open document that an imported source was read from, or NULL. */
const LspDocument *lsp_document_of(const LspServer *server, const Source *source);
/* The caller frees it. */
char *lsp_uri_of(const LspServer *server, const Source *source);
/* The standard module of that URI, or NULL. */
const EmbeddedFile *lsp_module_at(const char *uri);

/* ---- positions.c ---- */

/* A `Position` as an offset in the client's text. One beyond an end is at that end. False if it is none. */
bool lsp_read_position(const LspDocument *document, const Json *position, size_t *offset);
/* From there to the offset in the document's source. */
uint32_t lsp_source_offset(const LspDocument *document, size_t offset);
/* Adds a `Range`. `document` is the one that the span's source was read from, if it is open; else NULL. */
void lsp_add_range(Json *object, const char *key, const LspDocument *document, Span span);
void lsp_add_whole_range(Json *object, const char *key, const LspDocument *document);
/* Adds the `Location` of a span in the document or in one of its imports. */
void lsp_add_location(Json *object, const char *key, const LspServer *server, const LspDocument *document,
                      Span span);
/* The last token that is written and starts before the offset, or NULL. */
const Token *lsp_token_before(const Tokens *tokens, uint32_t offset);

/* ---- What the server tells: a file each ---- */

void lsp_add_diagnostics(Json *params, const LspServer *server, LspDocument *document);
void lsp_complete(const LspRequest *request);
void lsp_hover(const LspRequest *request);
void lsp_find_declaration(const LspRequest *request);
void lsp_list_symbols(const LspRequest *request);

/* ---- help.c: Markdown ---- */

/* What the manual's tables say of each word, under the names "abs(" for a call and "state" for any other. */
extern const EmbeddedFolder embedded_manual;

/* These two write nothing if there is nothing to say. */
void lsp_describe_word(Buffer *out, const char *word, bool is_called);
void lsp_describe_file(Buffer *out, const char *text);
void lsp_describe_declaration(Buffer *out, LspDocument *document, const Declaration *declaration);
/* A statement without its block. */
Span lsp_heading(const Tokens *tokens, const Token *first);
/* Plain text: the start of a declaration, short enough for a list. */
Span lsp_brief(LspDocument *document, const Declaration *declaration);

#endif
