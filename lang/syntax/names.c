/* For lang/analysis.h: lists the names in a file's tokens, and recovers what its broken statements declare.
   Those have no tree, so a declaration is recognised by the keyword before it. */
#include "lang/parser.h"

enum { NO_SYMBOL = -1 };

/* What the next name declares, if only brackets, commas and other names come between. */
typedef struct NameReader {
  int declares; /* a SymbolKind, or NO_SYMBOL */
  Span scope;
  bool in_header; /* among the arguments of a `def` or a decision */
  int depth;      /* of round brackets */
} NameReader;

/* An unfinished line swallows the next, so a keyword may stand in the middle of a statement. */
static int kind_declared_by(const Token *tokens, const Token *token) {
  const Keyword *keyword = token->keyword || token->starts_line ? token_keyword(token) : NULL;
  const Token *start = &tokens[token->statement];
  if (start->kind == TOKEN_POLICY && token - start == 2) return NO_SYMBOL; /* policy P for Model */
  if (token->kind == TOKEN_FOR || (token->kind == TOKEN_LET && token->bracket)) return SYMBOL_LOCAL;
  if (token->kind == TOKEN_AS) return SYMBOL_ALIAS;
  if (token->kind == TOKEN_GAME) return SYMBOL_MODEL;
  switch (keyword && (token->keyword || !token->bracket) ? keyword->node : NODE_BROKEN) {
  case NODE_PARAM: return SYMBOL_PARAM;
  case NODE_STATE: return SYMBOL_STATE;
  case NODE_LET: return token->place & (PLACE_FILE | PLACES_OF_RULES) ? SYMBOL_LET : SYMBOL_LOCAL;
  case NODE_CHANCE:
  case NODE_ADVERSARY: return SYMBOL_LOCAL;
  case NODE_DEF: return SYMBOL_FUNCTION;
  case NODE_ENUM: return SYMBOL_ENUM;
  case NODE_MODEL: return SYMBOL_MODEL;
  case NODE_POLICY: return SYMBOL_POLICY;
  case NODE_DECISION: return SYMBOL_DECISION;
  default: return NO_SYMBOL;
  }
}

static void recover_name(Analysis *analysis, NameReader *reader, const Token *name, Span statement) {
  SymbolKind kind = (SymbolKind)reader->declares;
  Span scope = kind == SYMBOL_DECISION ? source_span(analysis->source) : reader->scope;
  analysis_declare(analysis, (Declaration){name->text, kind, name->span, scope, .is_recovered = true});
  if (kind == SYMBOL_ENUM) reader->declares = SYMBOL_MEMBER;
  if (kind == SYMBOL_FUNCTION || kind == SYMBOL_DECISION)
    *reader =
        (NameReader){SYMBOL_LOCAL, {statement.source, name->span.end, statement.end}, .in_header = true};
}

/* `block` is the span of the file, or of the statement whose block holds the token. */
static void recover(Analysis *analysis, NameReader *reader, const Token *tokens, const Token *token,
                    Span block) {
  const Token *start = &tokens[token->statement];
  Span statement = span_join(start->span, tokens[start->end].span);
  int kind = token->kind, declares = kind_declared_by(tokens, token);
  reader->depth += (kind == '(') - (kind == ')');
  reader->in_header &= reader->depth > 0;
  if (declares != NO_SYMBOL) {
    reader->declares = declares;
    reader->scope = kind == TOKEN_FOR || token->bracket ? statement : block;
    if (declares == SYMBOL_LOCAL && token->keyword) reader->scope.start = token->span.start;

  } else if (kind == TOKEN_NAME && *token->text && reader->declares != NO_SYMBOL) {
    recover_name(analysis, reader, token, statement);
  } else if (kind == ',' && reader->in_header && reader->depth == 1 && token->bracket == '(') {
    reader->declares = SYMBOL_LOCAL;
  } else if (kind != '(' && kind != ')' && kind != ',' &&
             (kind != '=' || reader->declares != SYMBOL_MEMBER)) {
    reader->declares = NO_SYMBOL;
  }
}

/* The words of an objective, `less` and `more`, and a standard module are not names of the program. */
static void add_use(Analysis *analysis, const Token *tokens, const Token *token) {
  int first = tokens[token->statement].kind, previous = token > tokens ? token[-1].kind : TOKEN_END;
  if (!*token->text || first == TOKEN_MINIMIZE || first == TOKEN_MAXIMIZE || previous == TOKEN_IMPORT) return;
  if (previous == TOKEN_PREFER) return;
  bool is_label = token->bracket == '(' && token[1].kind == '=' && (previous == '(' || previous == ',');
  ARRAY_PUSH(&analysis->uses, (NameUse){token->text, token->span, .is_called = token[1].kind == '(',
                                        .is_member = previous == '.' || is_label});
}

/* A block whose `}` is missing, or a broken statement, reaches up to the next thing that is written. */
static void add_gap(Analysis *analysis, const Token *tokens, const Token *end) {
  bool is_open = end[-1].kind == TOKEN_BLOCK_END ? end[-1].span.start == end[-1].span.end
                                                 : tokens[end->statement].faulty;
  if (!is_open || analysis->gaps.count > LIMIT_MESSAGES) return;
  const Token *next = end;
  while (next->kind != TOKEN_EOF && next->span.start == next->span.end) next++;
  uint32_t reach = next->span.start - (next->kind != TOKEN_EOF && next->span.start > end->span.end);
  ARRAY_PUSH(&analysis->gaps, (Span){analysis->source, end->span.end, reach});
}

void names_record(Analysis *analysis, const Token *tokens) {
  for (const Token *token = tokens; token->kind != TOKEN_EOF; token++) {
    if (token->kind == TOKEN_NAME) add_use(analysis, tokens, token);
    if (token->kind == TOKEN_END) add_gap(analysis, tokens, token);
  }
  ARRAY(Span) blocks = {0};
  ARRAY_PUSH(&blocks, source_span(analysis->source));
  NameReader reader = {.declares = NO_SYMBOL};
  for (const Token *token = tokens, *broken_end = tokens; token->kind != TOKEN_EOF; token++) {
    const Token *start = &tokens[token->statement];
    if (start->faulty && &tokens[start->end] >= broken_end) broken_end = &tokens[start->end + 1];
    if (token < broken_end) recover(analysis, &reader, tokens, token, ARRAY_LAST(&blocks));
    if (token->kind == TOKEN_BLOCK) ARRAY_PUSH(&blocks, span_join(token->span, tokens[start->end].span));
    if (token->kind == TOKEN_BLOCK_END) blocks.count--;
  }
  ARRAY_FREE(&blocks);
}
