/* Hovering and going to a declaration, which both start from the word at a position. */
#include <ctype.h>

#include "runtime/tools/lsp/server.h"

static bool is_word(const Token *token) {
  return token->text || isalpha((unsigned char)token->span.source->text[token->span.start]);
}

/* The word or text that holds the position or ends there, or NULL. */
static const Token *word_at(const LspRequest *request) {
  Tokens tokens = lsp_tokens(request->document, request->document->analysis.source);
  for (uint32_t back = 0; back < 2; back++) {
    const Token *token = lsp_token_before(&tokens, request->offset + 1 - back);
    if (token && token->span.end >= request->offset && is_word(token)) return token;
  }
  return NULL;
}

static const Source *file_named_by(const Analysis *analysis, const Token *token) {
  ARRAY_EACH (file, &analysis->files)
    if (span_covers(file->name, token->span)) return file->source;
  return NULL;
}

/* The words that only complete a keyword, as in `prefer less` and `minimize steps`, share its help. */
static void describe_keyword(Buffer *out, LspDocument *document, const Token *token) {
  const Token *first = &lsp_tokens(document, token->span.source).items[token->statement];
  bool is_objective = first->kind == TOKEN_MINIMIZE || first->kind == TOKEN_MAXIMIZE;
  if (is_objective || (first->kind == TOKEN_PREFER && token == first + 1) || token->kind == TOKEN_GAME)
    token = first;
  if (token->kind == TOKEN_NAME) return;
  char *word =
      memory_string(token->span.source->text + token->span.start, token->span.end - token->span.start);
  lsp_describe_word(out, token->kind == TOKEN_NOT_IN ? "in" : word, false);
  free(word);
}

void lsp_hover(const LspRequest *request) {
  const Token *token = word_at(request);
  if (!token) return;
  LspDocument *document = request->document;
  const NameUse *use = analysis_use_at(&document->analysis, token->span);
  const Source *file = file_named_by(&document->analysis, token);
  Buffer text = {0};
  if (file)
    lsp_describe_file(&text, file->text);
  else if (use && use->declaration)
    lsp_describe_declaration(&text, document, use->declaration);
  else if (use && use->is_builtin)
    lsp_describe_word(&text, use->name, use->is_called);
  else if (!use)
    describe_keyword(&text, document, token);
  if (text.length) {
    Json *hover = json_object(request->reply, "result");
    lsp_add_markdown(hover, "contents", text.bytes);
    lsp_add_range(hover, "range", document, token->span);
  }
  buffer_free(&text);
}

void lsp_find_declaration(const LspRequest *request) {
  const Token *token = word_at(request);
  if (!token) return;
  const Analysis *analysis = &request->document->analysis;
  const NameUse *use = analysis_use_at(analysis, token->span);
  Span span = use && use->declaration ? use->declaration->span : (Span){file_named_by(analysis, token), 0, 0};
  if (span.source) lsp_add_location(request->reply, "result", request->server, request->document, span);
}
