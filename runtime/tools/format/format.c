#include "runtime/tools/format/format.h"

#include "runtime/tools/format/pieces.h"
#include "support/encoding.h"
#include "support/utf8.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { TAB_WIDTH = 4, MOST_PASSES = 8 };

/* A text with its tokens, both as they are written and as the parser takes them. */
typedef struct ScannedText {
  const Source *source;
  Tokens written, arranged;
  Analysis analysis; /* for the comments */
  bool has_errors;
  Arena arena;
} ScannedText;

static ScannedText scan(const Buffer *text) {
  ScannedText scanned = {0};
  Problems problems = {0};
  Diagnostics ignored = {0};
  scanned.source = source_new(&scanned.arena, "", NULL, buffer_string(text), text->length);
  scanner_read(scanned.source, &scanned.arena, &problems, &scanned.analysis, &scanned.written);
  scanned.arranged = layout_arrange(&scanned.written, &problems);
  scanned.has_errors = problems.error_count > 0;
  problems_finish(&problems, &ignored);
  diagnostics_free(&ignored);
  ARRAY_EACH (comment, &scanned.analysis.comments)
    while (strchr(" \t", scanned.source->text[comment->end - 1])) comment->end--;
  return scanned;
}

static void scanned_free(ScannedText *scanned) {
  ARRAY_FREE(&scanned->written);
  ARRAY_FREE(&scanned->arranged);
  analysis_free(&scanned->analysis);
  arena_free(&scanned->arena);
}

/* ---- From tokens to pieces ---- */

/* How far the text has been measured. */
typedef struct TextCursor {
  uint32_t offset;
  int line, column;
  bool line_has_piece;
} TextCursor;

static FormatPiece measure(TextCursor *cursor, Span span, int kind) {
  const char *text = span.source->text;
  for (; cursor->offset < span.start; cursor->offset++) {
    char blank = text[cursor->offset];
    cursor->column += blank == '\t' ? TAB_WIDTH - cursor->column % TAB_WIDTH : !utf8_continues(blank);
    if (blank == '\n') *cursor = (TextCursor){cursor->offset, .line = cursor->line + 1};
  }
  int end = cursor->column + (int)utf8_width(text + span.start, span.end - span.start);
  FormatPiece piece = {span,           kind, cursor->line,
                       cursor->column, end,  .starts_line = !cursor->line_has_piece || kind == TOKEN_EOF};
  *cursor = (TextCursor){span.end, cursor->line, end, true};
  return piece;
}

static void mark_headings(FormatPieces *code) {
  int depth = 0;
  bool in_headings = false;
  ARRAY_EACH (piece, code) {
    if (piece->kind == TOKEN_FOR && depth == 0) in_headings = false;
    piece->is_heading = in_headings && piece[-1].kind != TOKEN_TABLE &&
                        (depth > 0 || (piece->kind != ',' && piece[-1].kind != ','));
    depth += format_opens(piece->kind) - format_closes(piece->kind);
    if (piece->kind == TOKEN_TABLE) in_headings = true;
  }
}

static FormatLayout cut_into_pieces(const ScannedText *scanned) {
  FormatLayout layout = {0};
  TextCursor cursor = {0};
  const Token *arranged = scanned->arranged.items;
  size_t at = 0, comment = 0;
  ARRAY_EACH (token, &scanned->written) {
    for (; comment < scanned->analysis.comments.count; comment++) {
      Span span = scanned->analysis.comments.items[comment];
      if (span.start > token->span.start) break;
      ARRAY_PUSH(&layout.comments, measure(&cursor, span, '#'));
    }
    while (arranged[at].kind == TOKEN_END || arranged[at].span.start < token->span.start) at++;
    /* The parser gets no `;`, and one token for `not in`. */
    bool is_taken = arranged[at].span.start == token->span.start;
    FormatPiece piece = measure(&cursor, token->span, is_taken ? arranged[at].kind : token->kind);
    piece.starts_statement = is_taken && (arranged[at].keyword || token->kind == TOKEN_EOF);
    ARRAY_PUSH(&layout.code, piece);
  }
  mark_headings(&layout.code);
  return layout;
}

/* ---- From pieces to text ---- */

static void write_piece(Buffer *out, const FormatPiece *piece, const FormatPiece *previous) {
  if (previous && piece->starts_line) buffer_add(out, piece->line > previous->line + 1 ? "\n\n" : "\n");
  buffer_repeat(out, " ",
                (size_t)(piece->column - (previous && !piece->starts_line ? format_end(previous) : 0)));
  buffer_add_bytes(out, piece->span.source->text + piece->span.start, piece->span.end - piece->span.start);
}

static void write_pieces(Buffer *out, const FormatLayout *layout) {
  const FormatPiece *previous = NULL;
  size_t comment = 0;
  ARRAY_EACH (piece, &layout->code) {
    while (comment < layout->comments.count &&
           layout->comments.items[comment].span.start < piece->span.start) {
      write_piece(out, &layout->comments.items[comment], previous);
      previous = &layout->comments.items[comment++];
    }
    if (piece->kind == TOKEN_EOF) break;
    write_piece(out, piece, previous);
    previous = piece;
  }
  if (previous) buffer_add_char(out, '\n');
}

static void lay_out(const ScannedText *scanned, bool aligns, Buffer *out) {
  FormatLayout layout = cut_into_pieces(scanned);
  format_space(&layout.code);
  if (aligns) format_align(&layout.code);
  format_indent(&layout.code);
  format_place_comments(&layout);
  write_pieces(out, &layout);
  ARRAY_FREE(&layout.code);
  ARRAY_FREE(&layout.comments);
}

/* ---- The check ---- */

static bool same_token(const Token *a, const Token *b) {
  return a->kind == b->kind && (a->kind == TOKEN_NOT_IN || span_same_text(a->span, b->span));
}

/* The parser sees nothing but the arranged tokens, so it would make the same tree of both. */
static bool mean_the_same(const ScannedText *a, const ScannedText *b) {
  if (b->has_errors || a->arranged.count != b->arranged.count ||
      a->analysis.comments.count != b->analysis.comments.count)
    return false;
  for (size_t i = 0; i < a->arranged.count; i++)
    if (!same_token(&a->arranged.items[i], &b->arranged.items[i])) return false;
  for (size_t i = 0; i < a->analysis.comments.count; i++)
    if (!span_same_text(a->analysis.comments.items[i], b->analysis.comments.items[i])) return false;
  return true;
}

/* New spaces may shift what was lined up, and its padding then has no reason. So passes are made until one
   changes nothing. The last resort is to drop all padding. False if a pass changed the meaning. */
static bool settle(Buffer *text) {
  ScannedText before = scan(text);
  bool is_faithful = true;
  for (int pass = 1; is_faithful && pass <= 2 * MOST_PASSES; pass++) {
    buffer_truncate(text, 0);
    lay_out(&before, pass != MOST_PASSES, text);
    if (strcmp(buffer_string(text), before.source->text) == 0) break;
    ScannedText after = scan(text);
    is_faithful = mean_the_same(&before, &after);
    scanned_free(&before);
    before = after;
  }
  scanned_free(&before);
  return is_faithful;
}

/* ---- Files ---- */

static bool parses(Arena *arena, const char *name, const Buffer *text, Diagnostics *errors) {
  Arena trees = {0};
  Problems problems = {0};
  parse_file(&(Syntax){.texts = arena, .trees = &trees, .problems = &problems},
             source_new(arena, name, NULL, buffer_string(text), text->length));
  bool is_right = problems.error_count == 0;
  Diagnostics warnings = {0};
  problems_finish(&problems, is_right ? &warnings : errors);
  diagnostics_free(&warnings);
  arena_free(&trees);
  return is_right;
}

static void write_in_the_manner_of(Buffer *out, const char *text, const Buffer *bytes) {
  const char *original = buffer_string(bytes);
  const char *first_return = memchr(original, '\r', bytes->length);
  const char *first_newline = memchr(original, '\n', bytes->length);
  bool has_returns = first_return && first_newline && first_return < first_newline;
  if (strncmp(original, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) buffer_add(out, BYTE_ORDER_MARK);
  for (; *text; text = line_after(text)) {
    buffer_add_bytes(out, text, line_length(text));
    buffer_add(out, has_returns ? "\r\n" : "\n");
  }
}

static OrmscStatus format_text(Arena *arena, const char *name, Buffer *text, Diagnostics *errors) {
  if (!parses(arena, name, text, errors)) return ORMSC_ERROR;
  if (settle(text)) return ORMSC_DONE;
  Diagnostic *error = diagnostic_new(SEVERITY_ERROR, (Span){0},
                                     "formatting would change the meaning of %s: " ORMSC_FAULT_MESSAGE, name);
  diagnostic_help(error, ORMSC_FAULT_HELP);
  ARRAY_PUSH(errors, error);
  return ORMSC_FAULT;
}

OrmscStatus format_file(Arena *arena, const char *name, const Buffer *bytes, Buffer *out,
                        Diagnostics *errors) {
  Buffer text = {0};
  const char *failure = bytes->length > (size_t)LIMIT_SOURCE_MEGABYTES << 20
                            ? "it is too large"
                            : encoding_decode(buffer_string(bytes), bytes->length, &text);
  if (failure)
    ARRAY_PUSH(errors, diagnostic_new(SEVERITY_ERROR, (Span){0}, "cannot read %s: %s", name, failure));
  OrmscStatus status = failure ? ORMSC_ERROR : format_text(arena, name, &text, errors);
  if (!status) write_in_the_manner_of(out, buffer_string(&text), bytes);
  buffer_free(&text);
  return status;
}
