/* What may be typed at a position. The token before the word that is being typed decides what kind of thing
   fits; the client then picks those that start with the letters so far. */
#include <ctype.h>

#include "runtime/tools/lsp/server.h"

/* The protocol's `CompletionItemKind`. */
typedef enum CompletionKind {
  COMPLETION_METHOD = 2,
  COMPLETION_FUNCTION = 3,
  COMPLETION_FIELD = 5,
  COMPLETION_VARIABLE = 6,
  COMPLETION_CLASS = 7,
  COMPLETION_MODULE = 9,
  COMPLETION_ENUM = 13,
  COMPLETION_KEYWORD = 14,
  COMPLETION_MEMBER = 20,
  COMPLETION_CONSTANT = 21,
} CompletionKind;

/* The order of the list. */
typedef enum CompletionRank { RANK_OWN, RANK_IMPORTED, RANK_BUILT_IN } CompletionRank;

enum { ANY_SYMBOL = -1 };
/* Further declarations are offered by name alone, which keeps the reply small. */
enum { MOST_DESCRIBED = 1000 };

typedef struct Completer {
  LspDocument *document;
  const Analysis *analysis;
  const Token *tokens;
  uint32_t start; /* of the word that is being typed */
  Json *items;
  size_t described;
  Dictionary offered[2]; /* the names of values, and of functions */
} Completer;

/* NULL if it has been offered. */
static Json *add_item(Completer *completer, const char *label, CompletionKind kind, CompletionRank rank) {
  Arena *arena = completer->items->arena;
  Dictionary *offered = &completer->offered[kind == COMPLETION_FUNCTION];
  if (dictionary_get(offered, label)) return NULL;
  Json *item = json_object(completer->items, NULL);
  dictionary_put(offered, arena, arena_string(arena, label, strlen(label)), item);
  Buffer order = {0};
  buffer_format(&order, "%d%s", (int)rank, label);
  json_text(item, "label", label);
  json_count(item, "kind", kind);
  json_text(item, "sortText", order.bytes);
  buffer_free(&order);
  return item;
}

static void add_documentation(Json *item, Buffer *text) {
  if (text->length) lsp_add_markdown(item, "documentation", text->bytes);
  buffer_free(text);
}

/* ---- The language's own words ---- */

static void offer_word(Completer *completer, const char *word, CompletionKind kind) {
  Json *item = add_item(completer, word, kind, RANK_BUILT_IN);
  if (!item) return;
  Buffer text = {0};
  lsp_describe_word(&text, word, kind == COMPLETION_FUNCTION);
  add_documentation(item, &text);
}

/* They are parted by spaces. */
static void offer_words(Completer *completer, const char *words, CompletionKind kind) {
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    offer_word(completer, arena_string(completer->items->arena, words, length), kind);
  }
}

static void offer_keywords(Completer *completer, unsigned place) {
  for (size_t i = 0; i < embedded_manual.count; i++) {
    const Keyword *keyword = keyword_find(embedded_manual.files[i].name);
    if (keyword && (keyword->places & place)) offer_word(completer, keyword->word, COMPLETION_KEYWORD);
  }
}

static void offer_functions(Completer *completer) {
  for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
    if (*builtin_name(builtin)) offer_word(completer, builtin_name(builtin), COMPLETION_FUNCTION);
  for (IrReducer reducer = IR_REDUCE_SUM; reducer <= IR_REDUCE_ARGMAX; reducer++)
    offer_word(completer, ir_reducer_name(reducer), COMPLETION_FUNCTION);
}

static void offer_modules(Completer *completer) {
  for (size_t i = 0; i < embedded_stdlib.count; i++) {
    Buffer text = {0};
    lsp_describe_file(&text, embedded_stdlib.files[i].text);
    add_documentation(add_item(completer, embedded_stdlib.files[i].name, COMPLETION_MODULE, RANK_OWN), &text);
  }
}

/* ---- Declarations ---- */

static void offer_declaration(Completer *completer, const Declaration *declaration) {
  static const CompletionKind KINDS[] = {
      [SYMBOL_PARAM] = COMPLETION_VARIABLE,    [SYMBOL_STATE] = COMPLETION_FIELD,
      [SYMBOL_LET] = COMPLETION_CONSTANT,      [SYMBOL_LOCAL] = COMPLETION_VARIABLE,
      [SYMBOL_ENUM] = COMPLETION_ENUM,         [SYMBOL_MEMBER] = COMPLETION_MEMBER,
      [SYMBOL_POLICY] = COMPLETION_CONSTANT,   [SYMBOL_ALIAS] = COMPLETION_MODULE,
      [SYMBOL_FUNCTION] = COMPLETION_FUNCTION, [SYMBOL_MODEL] = COMPLETION_CLASS,
      [SYMBOL_DECISION] = COMPLETION_METHOD};
  bool is_own = declaration->span.source == completer->analysis->source;
  if (strcmp(declaration->name, "_") == 0 || (is_own && declaration->span.start == completer->start)) return;
  Json *item =
      add_item(completer, declaration->name, KINDS[declaration->kind], is_own ? RANK_OWN : RANK_IMPORTED);
  if (!item || ++completer->described > MOST_DESCRIBED) return;
  Buffer text = {0};
  buffer_format(&text, "%.*s", SPAN_TEXT(lsp_brief(completer->document, declaration)));
  json_text(item, "detail", text.bytes);
  buffer_truncate(&text, 0);
  lsp_describe_declaration(&text, completer->document, declaration);
  add_documentation(item, &text);
}

/* `kind` is a SymbolKind, or ANY_SYMBOL. */
static void offer_visible(Completer *completer, int kind) {
  Declarations visible = analysis_visible_at(completer->analysis, completer->start);
  ARRAY_EACH (each, &visible)
    if (kind == ANY_SYMBOL || (int)(*each)->kind == kind) offer_declaration(completer, *each);
  ARRAY_FREE(&visible);
}

/* ---- After a dot ---- */

static bool is_at_top(const Declaration *declaration) {
  return span_covers(declaration->scope, source_span(declaration->span.source));
}

static void offer_members_of_module(Completer *completer, const Declaration *alias) {
  Tokens tokens = lsp_tokens(completer->document, alias->span.source);
  const Token *statement = &tokens.items[lsp_token_before(&tokens, alias->span.end)->statement];
  ARRAY_EACH (file, &completer->analysis->files) {
    if (!span_covers(file->name, statement[1].span)) continue;
    ARRAY_EACH (each, &completer->analysis->declarations)
      if ((*each)->span.source == file->source && is_at_top(*each) && (*each)->kind != SYMBOL_ALIAS)
        offer_declaration(completer, *each);
  }
}

/* Of the models that are declared within the span. Only a policy can call their functions. */
static void offer_fields(Completer *completer, Span within, bool with_functions) {
  ARRAY_EACH (each, &completer->analysis->declarations) {
    SymbolKind kind = (*each)->kind;
    bool fits = kind == SYMBOL_PARAM || kind == SYMBOL_STATE || kind == SYMBOL_LET ||
                (kind == SYMBOL_FUNCTION && with_functions);
    if (fits && !is_at_top(*each) && span_covers(within, (*each)->span)) offer_declaration(completer, *each);
  }
}

static Span span_of_model(Completer *completer, const Declaration *model) {
  Tokens tokens = lsp_tokens(completer->document, model->span.source);
  const Token *first = &tokens.items[lsp_token_before(&tokens, model->span.end)->statement];
  return span_join(first->span, tokens.items[first->end].span);
}

/* What the name means. In a broken line, `m.Name` has not been looked up, so any model of that name will do.
 */
static const Declaration *owner_named(const Analysis *analysis, const Token *name) {
  const NameUse *use = analysis_use_at(analysis, name->span);
  if (!use || use->declaration || !use->is_member) return use ? use->declaration : NULL;
  const Declaration *each = dictionary_get(&analysis->by_name, use->name);
  while (each && each->kind != SYMBOL_MODEL) each = each->namesake;
  return each;
}

static void offer_members(Completer *completer, const Token *dot) {
  if (dot == completer->tokens || dot[-1].kind == TOKEN_NUMBER) return;
  const Token *name = dot - 1;
  for (int depth = 0; name > completer->tokens && (depth > 0 || name->kind == ')'); name--)
    depth += (name->kind == ')') - (name->kind == '(');
  const Declaration *owner = owner_named(completer->analysis, name);
  if (owner && owner->kind == SYMBOL_ALIAS)
    offer_members_of_module(completer, owner);
  else if (owner && owner->kind == SYMBOL_MODEL)
    offer_fields(completer, span_of_model(completer, owner), false);
  else /* only a run could tell which model's position it is */
    offer_fields(completer, source_span(completer->analysis->source), false);
}

/* ---- Places ---- */

/* The places of the statement's block and of those round it. */
static unsigned places_round(const Token *tokens, const Token *first) {
  const Token *heading = first;
  while (heading > tokens && !(heading->keyword && heading->place == PLACE_FILE)) heading--;
  if (heading->kind == TOKEN_POLICY) return PLACE_MODEL | PLACE_MINIMAX;
  return first->place | (heading != first && heading->keyword ? heading->keyword->opens : 0);
}

/* The analysis knows that a policy sees its model's names only once the line is whole. */
static void offer_to_policy(Completer *completer, const Token *previous, const Token *first) {
  const Token *name = first;
  while (name < previous && name[1].kind != '=') name++;
  const Declaration *model = owner_named(completer->analysis, name);
  if (model && model->kind == SYMBOL_MODEL) offer_fields(completer, span_of_model(completer, model), true);
}

static void offer_values(Completer *completer, const Token *previous, const Token *first) {
  unsigned places = places_round(completer->tokens, first);
  if (first->kind == TOKEN_POLICY) offer_to_policy(completer, previous, first);
  offer_visible(completer, ANY_SYMBOL);
  offer_functions(completer);
  offer_words(completer, "if not true false inf", COMPLETION_KEYWORD);
  offer_words(completer, "Left Right up down pi", COMPLETION_CONSTANT);
  if (places & (PLACE_PARTIZAN | PLACE_MINIMAX)) offer_word(completer, "turn", COMPLETION_FIELD);
  if ((places & PLACES_OF_RULES) && !(places & PLACE_DECISION))
    offer_word(completer, "stuck", COMPLETION_CONSTANT);
  if (places & PLACE_TEST) offer_word(completer, "student", COMPLETION_MODULE);
  if ((previous->kind == ':' && !previous->bracket) || previous->kind == TOKEN_OF)
    offer_words(completer, "bool int number list set", COMPLETION_KEYWORD);
}

static void offer_operators(Completer *completer, const Token *previous, const Token *first) {
  if (first->kind == TOKEN_IMPORT || (first->kind == TOKEN_POLICY && previous == first + 1)) {
    offer_word(completer, first->kind == TOKEN_IMPORT ? "as" : "for", COMPLETION_KEYWORD);
    return;
  }
  offer_words(completer, "and or not in div mod by if then else for let", COMPLETION_KEYWORD);
  if (first->kind == TOKEN_CHANCE) offer_word(completer, "with", COMPLETION_KEYWORD);
  if (first->kind == TOKEN_PARAM || first->kind == TOKEN_STATE)
    offer_word(completer, "of", COMPLETION_KEYWORD);
}

/* Whether the author is about to make up a name. */
static bool precedes_new_name(const Token *previous, const Token *first) {
  static const int DECLARERS[] = {TOKEN_PARAM, TOKEN_STATE,  TOKEN_LET,       TOKEN_DEF,    TOKEN_ENUM,
                                  TOKEN_MODEL, TOKEN_GAME,   TOKEN_DECISION,  TOKEN_POLICY, TOKEN_FOR,
                                  TOKEN_AS,    TOKEN_CHANCE, TOKEN_ADVERSARY, TOKEN_TEST};
  for (size_t i = 0; i < COUNT_OF(DECLARERS); i++)
    if (previous->kind == DECLARERS[i]) return true;
  bool has_header = first->kind == TOKEN_DEF || first->kind == TOKEN_DECISION;
  return first->kind == TOKEN_ENUM || (has_header && previous == first + 2 && previous->kind == '(');
}

static void offer_within_statement(Completer *completer, const Token *previous) {
  const Token *first = &completer->tokens[previous->statement];
  int last = previous->kind;
  if (last == '.') {
    offer_members(completer, previous);
  } else if (last == TOKEN_IMPORT) {
    offer_modules(completer);
  } else if (last == TOKEN_IMPARTIAL || last == TOKEN_PARTIZAN || last == TOKEN_MINIMAX) {
    add_item(completer, "game", COMPLETION_KEYWORD, RANK_OWN);
  } else if (first->kind == TOKEN_MINIMIZE || first->kind == TOKEN_MAXIMIZE) {
    static const char *const WORDS[] = {"cost", "reward", "steps", "average", "max", "min", "product"};
    for (size_t i = 0; i < (previous == first ? COUNT_OF(WORDS) : 2); i++)
      add_item(completer, WORDS[i], COMPLETION_KEYWORD, i < 3 ? RANK_OWN : RANK_BUILT_IN);
  } else if (last == TOKEN_PREFER) {
    add_item(completer, "less", COMPLETION_KEYWORD, RANK_OWN);
    add_item(completer, "more", COMPLETION_KEYWORD, RANK_OWN);
  } else if (first->kind == TOKEN_PREFER) {
    if (previous == first + 1) offer_visible(completer, SYMBOL_STATE);
  } else if (last == TOKEN_NEXT || last == TOKEN_SYMMETRY) {
    offer_visible(completer, SYMBOL_STATE);
    if (places_round(completer->tokens, first) & PLACE_MINIMAX)
      offer_word(completer, "turn", COMPLETION_FIELD);
  } else if (last == TOKEN_SEES) {
    offer_words(completer, "Left Right", COMPLETION_CONSTANT);
  } else if (first->kind == TOKEN_POLICY && previous == first + 2) {
    offer_visible(completer, SYMBOL_MODEL);
    offer_visible(completer, SYMBOL_ALIAS);
  } else if (token_ends_value(last)) {
    offer_operators(completer, previous, first);
  } else if (!precedes_new_name(previous, first)) {
    offer_values(completer, previous, first);
  }
}

/* Whether a statement may start at the offset, which is after `previous`. */
static bool may_start_statement(const Token *previous, uint32_t offset) {
  int last = previous->kind;
  if (last == TOKEN_BLOCK || last == TOKEN_BLOCK_END) return true;
  const char *gap = previous->span.source->text + previous->span.end;
  size_t length = strcspn(gap, ";\n");
  if (previous->span.end + length >= offset || previous[1].bracket) return false;
  bool stands_alone =
      last == TOKEN_FINISH || last == TOKEN_MISERE || last == TOKEN_HIDDEN || last == TOKEN_PRINT;
  return token_ends_value(last) || stands_alone || (previous[1].kind == TOKEN_END && previous->keyword);
}

static bool is_in_comment(const Analysis *analysis, uint32_t offset) {
  ARRAY_EACH (comment, &analysis->comments)
    if (comment->start < offset && offset <= comment->end) return true;
  return false;
}

void lsp_complete(const LspRequest *request) {
  const Analysis *analysis = &request->document->analysis;
  Tokens tokens = lsp_tokens(request->document, analysis->source);
  Json *list = json_object(request->reply, "result");
  json_bool(list, "isIncomplete", false);
  Completer completer = {request->document, analysis, tokens.items, request->offset,
                         .items = json_array(list, "items")};
  if (is_in_comment(analysis, request->offset)) return;
  const Token *previous = lsp_token_before(&tokens, request->offset);
  if (previous && previous->span.end >= request->offset) {
    if (previous->kind == TOKEN_TEXT || previous->kind == TOKEN_NUMBER) return;
    if (previous->text || isalpha((unsigned char)analysis->source->text[previous->span.start])) {
      completer.start = previous->span.start;
      previous = lsp_token_before(&tokens, completer.start);
    }
  }
  /* A client asks after each `.`, also after those of a range. */
  if (previous && previous->kind == TOKEN_DOTS && previous->span.end == request->offset) return;
  if (!previous)
    offer_keywords(&completer, PLACE_FILE);
  else if (!may_start_statement(previous, completer.start))
    offer_within_statement(&completer, previous);
  else if (previous->kind != TOKEN_BLOCK)
    offer_keywords(&completer, previous->place);
  else if (tokens.items[previous->statement].keyword)
    offer_keywords(&completer, tokens.items[previous->statement].keyword->opens);
}
