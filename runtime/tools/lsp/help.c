/* What is said of a word of the language, a declaration or a file, both on hovering and beside a completion.
 */
#include "runtime/tools/lsp/server.h"
#include "support/utf8.h"

enum { MOST_LINES = 12, MOST_BYTES = 1000 };

/* ---- The language's own words ---- */

static const char *manual_on(const char *word, const char *suffix) {
  size_t length = strlen(word);
  for (size_t i = 0; i < embedded_manual.count; i++) {
    const EmbeddedFile *entry = &embedded_manual.files[i];
    if (strncmp(entry->name, word, length) == 0 && strcmp(entry->name + length, suffix) == 0)
      return entry->text;
  }
  return NULL;
}

void lsp_describe_word(Buffer *out, const char *word, bool is_called) {
  const char *text = manual_on(word, is_called ? "(" : "");
  if (!text) text = manual_on(word, is_called ? "" : "(");
  if (!text) return;
  const char *example = strchr(text, '\t') + 1;
  const Keyword *keyword = is_called ? NULL : keyword_find(word);
  buffer_format(out, "%.*s\n\n```orms\n%s\n```", (int)(example - 1 - text), text,
                keyword ? keyword->example : example);
}

/* ---- Comments ---- */

/* The text of the comment that is all of this line, or NULL. */
static const char *comment_of(const char *line) {
  line += strspn(line, " \t");
  return *line == '#' ? line + strspn(line, "# ") : NULL;
}

/* In a comment, `*` and `<` are mathematics and not Markdown, but backquotes do mark code. */
static void write_comment(Buffer *out, const char *text) {
  bool in_code = false;
  for (const char *end = text + line_length(text); text < end; text++) {
    in_code ^= *text == '`';
    if (!in_code && strchr("\\*_<[", *text)) buffer_add_char(out, '\\');
    buffer_add_char(out, *text);
  }
  buffer_add_char(out, '\n');
}

/* Such as `# => 9`, or a section's title between dashes. */
static bool explains(const char *comment) {
  return comment && strncmp(comment, "=>", 2) != 0 && strncmp(comment, "--", 2) != 0;
}

void lsp_describe_file(Buffer *out, const char *text) {
  for (; comment_of(text); text = line_after(text)) write_comment(out, comment_of(text));
}

/* The lines of comment right above the statement, and the comment at the end of its heading's line. */
static void write_comments(Buffer *out, const Tokens *tokens, const Token *first, Span heading) {
  const Source *source = first->span.source;
  size_t line = span_line(first->span), top = line;
  while (first->starts_line && top > 1 && explains(comment_of(source->text + source->line_starts[top - 2])))
    top--;
  for (; top < line; top++) write_comment(out, comment_of(source->text + source->line_starts[top - 1]));
  Span last_line = source_line(source, span_line((Span){source, heading.end, heading.end}));
  const char *comment = comment_of(source->text + lsp_token_before(tokens, last_line.end)->span.end);
  if (first->starts_line && explains(comment)) write_comment(out, comment);
}

/* ---- Declarations ---- */

Span lsp_heading(const Tokens *tokens, const Token *first) {
  const Token *last = first;
  while (last + 1 < &tokens->items[first->end] && last[1].kind != TOKEN_BLOCK) last++;
  return span_join(first->span, last->span);
}

/* Without the indentation of its first line, and cut short if it is long. */
static void write_code(Buffer *out, Span span, size_t indent, const char *margin) {
  const char *at = span.source->text + span.start, *end = span.source->text + span.end;
  size_t start = out->length;
  buffer_add(out, margin);
  for (int lines = 1; at < end; at++) {
    lines += *at == '\n';
    if (lines > MOST_LINES || (out->length - start > MOST_BYTES && !utf8_continues(*at))) break;
    buffer_add_char(out, *at);
    if (*at != '\n') continue;
    buffer_add(out, margin);
    for (size_t i = 0; i < indent && at[1] == ' '; i++) at++;
  }
  buffer_add(out, at < end ? " …\n" : "\n");
}

/* They are what a call of the model takes. */
static void write_arguments(Buffer *out, const Tokens *tokens, const Token *first) {
  buffer_truncate(out, out->length - 1);
  buffer_add(out, " {\n");
  for (const Token *token = first; token < &tokens->items[first->end]; token++)
    if (token->kind == TOKEN_PARAM || token->kind == TOKEN_STATE)
      write_code(out, lsp_heading(tokens, token), token->indent, "  ");
  buffer_add(out, "  …\n}\n");
}

/* For a name that a clause binds, that clause: its whole statement would say too much. Else an empty span. */
static Span clause_of(const Token *first, const Token *name) {
  const Token *start = name, *end = name;
  while (start > first &&
         (start->kind == TOKEN_NAME || start->kind == ',' || start->kind == '(' || start->kind == ')'))
    start--;
  if (start == first || (start->kind != TOKEN_FOR && start->kind != TOKEN_LET)) return (Span){0};
  int depth = 0;
  for (const Token *token = start + 1; token->kind != TOKEN_END && token->kind != TOKEN_BLOCK;
       end = token++) {
    int kind = token->kind;
    depth += (kind == '(' || kind == '[' || kind == '{') - (kind == ')' || kind == ']' || kind == '}');
    bool starts_clause =
        kind == TOKEN_FOR || kind == TOKEN_LET || (kind == TOKEN_IF && token_ends_value(end->kind));
    if (depth < 0 || (depth == 0 && starts_clause)) break;
  }
  return span_join(start->span, end->span);
}

Span lsp_brief(LspDocument *document, const Declaration *declaration) {
  Tokens tokens = lsp_tokens(document, declaration->span.source);
  const Token *name = lsp_token_before(&tokens, declaration->span.end),
              *first = &tokens.items[name->statement];
  Span clause = clause_of(first, name);
  return problems_brief(clause.source ? clause : lsp_heading(&tokens, first));
}

void lsp_describe_declaration(Buffer *out, LspDocument *document, const Declaration *declaration) {
  const Source *source = declaration->span.source;
  Tokens tokens = lsp_tokens(document, source);
  const Token *name = lsp_token_before(&tokens, declaration->span.end),
              *first = &tokens.items[name->statement];
  Span clause = clause_of(first, name), heading = lsp_heading(&tokens, first);
  buffer_add(out, "```orms\n");
  write_code(out, clause.source ? clause : heading, first->indent, "");
  if (declaration->kind == SYMBOL_MODEL) write_arguments(out, &tokens, first);
  buffer_add(out, "```\n\n");
  if (!clause.source) write_comments(out, &tokens, first, heading);
  if (source != document->analysis.source) {
    const char *slash = strrchr(source->name, '/');
    buffer_format(out, "%sFrom %s`%s`.", out->bytes[out->length - 2] == '\n' ? "" : "\n",
                  source->folder ? "" : "the standard module ", slash ? slash + 1 : source->name);
  }
  while (out->bytes[out->length - 1] == '\n') buffer_truncate(out, out->length - 1);
}
