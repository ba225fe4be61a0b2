#include "lang/salvage.h"

#include "lang/parser.h"

/* One at the top of the file. */
typedef struct Statement {
  const Token *first, *end;
  size_t start, stop; /* in the text, which they cover together */
  bool is_removed;
} Statement;

typedef struct Removal {
  Salvage *salvage;
  Arena *arena;
  ARRAY(Statement) statements;
  bool has_imports;
  Buffer *names;
} Removal;

static void find_statements(Removal *removal, const Token *tokens) {
  for (const Token *first = tokens; first->kind != TOKEN_EOF; first = tokens + first->end + 1) {
    size_t start = removal->statements.count ? first->span.start : 0;
    if (removal->statements.count) ARRAY_LAST(&removal->statements).stop = start;
    ARRAY_PUSH(&removal->statements, {first, tokens + first->end, start, removal->salvage->length, false});
    removal->has_imports |= first->kind == TOKEN_IMPORT;
  }
}

static bool is_built_in(const char *name) {
  for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
    if (strcmp(builtin_name(builtin), name) == 0) return true;
  return builtin_is_reserved(name) || word_is_among(name, "pi up down Left Right");
}

/* Whether it has the `=` of a declaration whose keyword is missing or misspelt. */
static bool lacks_keyword(const Statement *statement) {
  for (const Token *token = statement->first; token < statement->end && !statement->first->keyword; token++)
    if (token->kind == '=' && !token->bracket) return true;
  return false;
}

/* The names that it declares are those among the tokens from the result up to `end`. */
static const Token *declared_names(const Statement *statement, const Token **end) {
  const Token *name = *end = statement->first + 1;
  switch (statement->first->kind) {
  case TOKEN_ENUM: *end = statement->end; break;
  case TOKEN_LET:
    while (*end < statement->end && (*end)->kind != '=') ++*end;
    break;
  case TOKEN_IMPARTIAL:
  case TOKEN_PARTIZAN:
  case TOKEN_MINIMAX: *end = (name += name->kind == TOKEN_GAME) + 1; break;
  case TOKEN_MODEL:
  case TOKEN_PARAM:
  case TOKEN_DEF:
  case TOKEN_POLICY: ++*end; break;
  default:
    if (!lacks_keyword(statement)) break;
    name -= name->kind != TOKEN_NAME;
    *end = name + 1;
  }
  return name;
}

static void remove_statement(Removal *removal, Statement *statement) {
  Salvage *salvage = removal->salvage;
  statement->is_removed = true;
  for (size_t i = statement->start; i < statement->stop; i++)
    if (salvage->text[i] != '\n') salvage->text[i] = ' ';
  const Token *end;
  for (const Token *name = declared_names(statement, &end); name < end; name++) {
    if (name->kind != TOKEN_NAME || dictionary_get(&salvage->lost, name->text)) continue;
    dictionary_put(&salvage->lost, removal->arena, name->text, salvage);
    buffer_format(removal->names, "%s`%s`", removal->names->length ? ", " : "", name->text);
  }
  for (const Token *token = statement->first; token < statement->end; token++)
    if (token->kind == TOKEN_DECISION && token[1].kind == TOKEN_NAME)
      dictionary_put(&salvage->decisions, removal->arena, token[1].text, salvage);
}

/* Whether a lost name would not be missed here, but quietly come to mean something else: a second declaration
   of it, a built-in name, or an imported one. */
static bool would_be_misread(const Removal *removal, const Statement *statement) {
  const Token *end, *names = declared_names(statement, &end);
  for (const Token *token = statement->first; token < statement->end; token++)
    if (token->kind == TOKEN_NAME && dictionary_get(&removal->salvage->lost, token->text) &&
        ((token >= names && token < end) || removal->has_imports || is_built_in(token->text)))
      return true;
  return false;
}

/* The declaration that a faulty statement was meant to be a part of, or NULL. Without its part it would be
   marked as something that its author did not write. */
static Statement *meant_for(const Removal *removal, Statement *part) {
  const Keyword *keyword = part->first->keyword;
  Statement *first = removal->statements.items;
  if (!keyword) return part > first && part->first->indent > part[-1].first->indent ? part - 1 : NULL;
  if (keyword->places & PLACE_FILE) return NULL;
  unsigned homes = keyword->places | (keyword->places & PLACE_DECISION ? PLACES_OF_RULES : 0);
  while (part > first) {
    const Keyword *opener = (--part)->first->keyword;
    if (opener && (opener->places & PLACE_FILE) && (opener->opens & homes)) return part;
  }
  return NULL;
}

static bool remove_faulty(Removal *removal, const Source *source, const Diagnostics *problems) {
  bool any = false;
  ARRAY_EACH (problem, problems) {
    Span span = (*problem)->span;
    if ((*problem)->severity != SEVERITY_ERROR || span.source != source) continue;
    for (size_t i = removal->statements.count; i-- > 0;) {
      Statement *statement = &removal->statements.items[i];
      if (statement->start > span.start) continue;
      Statement *whole = meant_for(removal, statement);
      if (whole) remove_statement(removal, whole);
      remove_statement(removal, statement);
      any = true;
      break;
    }
  }
  for (bool more = any; more;) {
    more = false;
    ARRAY_EACH (statement, &removal->statements) {
      if (statement->is_removed || !would_be_misread(removal, statement)) continue;
      remove_statement(removal, statement);
      more = true;
    }
  }
  return any;
}

bool salvage_remove(Salvage *salvage, Arena *arena, const char *answer, const Diagnostics *problems,
                    Buffer *names) {
  const Source *source = NULL;
  ARRAY_EACH (problem, problems) {
    const Source *place = (*problem)->span.source;
    if ((*problem)->severity != SEVERITY_ERROR || !place) continue;
    if (strcmp(place->name, answer) != 0) return false;
    source = place;
  }
  if (!source) return false;
  salvage->length = source->length;
  salvage->text = arena_string(arena, source->text, source->length);

  Problems repeated = {0};
  Tokens scanned = {0};
  scanner_read(source, arena, &repeated, NULL, &scanned);
  Tokens tokens = layout_arrange(&scanned, &repeated);
  Removal removal = {salvage, arena, .names = names};
  find_statements(&removal, tokens.items);
  bool removed = remove_faulty(&removal, source, problems);

  Diagnostics unwanted = {0};
  problems_finish(&repeated, &unwanted);
  diagnostics_free(&unwanted);
  ARRAY_FREE(&removal.statements);
  ARRAY_FREE(&tokens);
  ARRAY_FREE(&scanned);
  return removed;
}
