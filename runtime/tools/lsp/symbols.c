/* A document's outline. It is read from the tokens, so a broken statement keeps its place in it. */
#include "runtime/tools/lsp/server.h"

/* The protocol's `SymbolKind` of a statement, or 0. Only a `param` is a Variable. */
static unsigned symbol_kind(const Token *first) {
  enum {
    CLASS = 5,
    METHOD = 6,
    FIELD = 8,
    ENUMERATION = 10,
    FUNCTION = 12,
    VARIABLE = 13,
    CONSTANT = 14,
    EVENT = 24
  };
  if (!first->keyword || !(first->place & (PLACE_FILE | PLACES_OF_RULES))) return 0;
  if (first->keyword->opens & PLACES_OF_RULES) return CLASS;
  switch (first->keyword->node) {
  case NODE_DECISION: return METHOD;
  case NODE_STATE: return FIELD;
  case NODE_ENUM: return ENUMERATION;
  case NODE_DEF:
  case NODE_POLICY: return FUNCTION;
  case NODE_PARAM: return VARIABLE;
  case NODE_LET: return CONSTANT;
  case NODE_TEST: return EVENT;
  default: return 0;
  }
}

static Json *add_symbol(Json *list, const LspDocument *document, const Tokens *tokens, const Token *first,
                        const Token *name) {
  Json *symbol = json_object(list, NULL);
  Span heading = lsp_heading(tokens, first);
  /* A page offers a param's default for editing, so it gets all of it. */
  Span detail = first->kind == TOKEN_PARAM ? heading : problems_brief(heading);
  json_text(symbol, "name", name->text);
  json_text(symbol, "detail",
            arena_string(list->arena, detail.source->text + detail.start, detail.end - detail.start));
  json_count(symbol, "kind", symbol_kind(first));
  lsp_add_range(symbol, "range", document, span_join(first->span, tokens->items[first->end].span));
  lsp_add_range(symbol, "selectionRange", document, name->span);
  return symbol;
}

/* A place takes time in proportion to its column, so a generated line of many statements is cut short. */
static bool is_listed(const Token *token) {
  enum { LAST_COLUMN = 1000 };
  if (token->span.start - source_line(token->span.source, span_line(token->span)).start > LAST_COLUMN)
    return false;
  return (token->kind == TOKEN_NAME || token->kind == TOKEN_TEXT) && token->text &&
         token->text[strspn(token->text, " ")];
}

void lsp_list_symbols(const LspRequest *request) {
  LspDocument *document = request->document;
  Tokens tokens = lsp_tokens(document, document->analysis.source);
  Json *top = json_array(request->reply, "result"), *members = NULL;
  ARRAY_EACH (first, &tokens) {
    if (first->keyword && first->place == PLACE_FILE) members = NULL;
    Json *list = first->place == PLACE_FILE ? top : members;
    if (!list || !symbol_kind(first)) continue;
    /* All the names of a pattern count. */
    for (const Token *name = first + 1;; name++) {
      Json *symbol = is_listed(name) ? add_symbol(list, document, &tokens, first, name) : NULL;
      if (symbol && list == top && (first->keyword->opens & PLACES_OF_RULES))
        members = json_array(symbol, "children");
      bool in_pattern =
          first->kind == TOKEN_LET && (name->kind == '(' || (name->bracket && name->kind != TOKEN_END));
      if (!in_pattern && name->kind != TOKEN_GAME) break;
    }
  }
}
