/* The client counts lines and UTF-16 units in its own text. A Source has the same lines, but has lost the
   byte order mark, and has joined accents to their letters. So the two are matched by clusters: a character
   with the accents that follow it. */
#include "runtime/tools/lsp/server.h"
#include "support/utf8.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool ends_line(const char *at) {
  return !*at || *at == '\n' || *at == '\r';
}

static const char *after_character(const char *at) {
  do at++;
  while (utf8_continues(*at));
  return at;
}

/* U+0300 to U+036F. */
static bool is_accent(const char *at) {
  return (unsigned char)at[0] == 0xCC || ((unsigned char)at[0] == 0xCD && (unsigned char)at[1] < 0xB0);
}

static const char *after_cluster(const char *at) {
  do at = after_character(at);
  while (is_accent(at));
  return at;
}

/* Gives the place in the line `to` that matches `place` in the line `from`. */
static const char *matching_place(const char *from, const char *place, const char *to) {
  for (; from < place && !ends_line(to); from = after_cluster(from)) to = after_cluster(to);
  return to;
}

static size_t units_of(const char *character) {
  return (unsigned char)*character >= 0xF0 ? 2 : 1;
}

/* Where the client's line starts to match the source's. Lines count from 0. */
static const char *client_line(const LspDocument *document, size_t line) {
  const char *start = buffer_string(&document->text) + document->line_starts.items[line];
  bool is_marked = line == 0 && strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
  return is_marked ? after_character(start) : start;
}

bool lsp_read_position(const LspDocument *document, const Json *position, size_t *offset) {
  size_t line, column;
  if (!lsp_count(position, "line", &line) || !lsp_count(position, "character", &column)) return false;
  const char *text = buffer_string(&document->text);
  const char *at =
      text + (line < document->line_starts.count ? document->line_starts.items[line] : document->text.length);
  for (; !ends_line(at) && units_of(at) <= column; at = after_character(at)) column -= units_of(at);
  *offset = (size_t)(at - text);
  return true;
}

uint32_t lsp_source_offset(const LspDocument *document, size_t offset) {
  size_t line = document->line_starts.count - 1;
  while (document->line_starts.items[line] > offset) line--;
  const Source *source = document->analysis.source;
  const char *place = matching_place(client_line(document, line), buffer_string(&document->text) + offset,
                                     source->text + source->line_starts[line]);
  return (uint32_t)(place - source->text);
}

static void add_position(Json *range, const char *key, size_t line, const char *start, const char *place) {
  size_t units = 0;
  for (; start && start < place; start = after_character(start)) units += units_of(start);
  Json *position = json_object(range, key);
  json_count(position, "line", line);
  json_count(position, "character", units);
}

static void add_source_position(Json *range, const char *key, const LspDocument *document, Span span) {
  size_t line = span_line(span) - 1;
  const char *start = span.source->text + span.source->line_starts[line],
             *place = span.source->text + span.start;
  if (document && line < document->line_starts.count) {
    place = matching_place(start, place, client_line(document, line));
    start = buffer_string(&document->text) + document->line_starts.items[line];
  }
  add_position(range, key, line, start, place);
}

void lsp_add_range(Json *object, const char *key, const LspDocument *document, Span span) {
  Json *range = json_object(object, key);
  if (!span.source) {
    add_position(range, "start", 0, NULL, NULL);
    add_position(range, "end", 0, NULL, NULL);
    return;
  }
  add_source_position(range, "start", document, span);
  add_source_position(range, "end", document, (Span){span.source, span.end, span.end});
}

void lsp_add_whole_range(Json *object, const char *key, const LspDocument *document) {
  Json *range = json_object(object, key);
  const char *text = buffer_string(&document->text);
  add_position(range, "start", 0, text, text);
  add_position(range, "end", document->line_starts.count - 1, text + ARRAY_LAST(&document->line_starts),
               text + document->text.length);
}

void lsp_add_location(Json *object, const char *key, const LspServer *server, const LspDocument *document,
                      Span span) {
  bool is_own = span.source == document->analysis.source;
  Json *location = json_object(object, key);
  char *uri = is_own ? NULL : lsp_uri_of(server, span.source);
  json_text(location, "uri", is_own ? document->uri : uri);
  lsp_add_range(location, "range", is_own ? document : lsp_document_of(server, span.source), span);
  free(uri);
}

const Token *lsp_token_before(const Tokens *tokens, uint32_t offset) {
  size_t low = 0, high = tokens->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (tokens->items[middle].span.start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  while (low && tokens->items[low - 1].span.start == tokens->items[low - 1].span.end) low--;
  return low ? &tokens->items[low - 1] : NULL;
}
