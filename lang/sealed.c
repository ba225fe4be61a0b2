#include "lang/sealed.h"

#include <inttypes.h>

#include "lang/load.h"
#include "support/encoding.h"
#include "support/sha256.h"

static const char OPENING[] = "# ormsc sealed exercise, version ";
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/* Each is a line of the body. No line of the records is like either. */
static const char RECORDS_MARK[] = "\n--- records\n", TESTS_MARK[] = "\n--- tests\n";

enum { LINE_DIGITS = 76, CHECKSUM_LINE = 2 * sizeof(Digest) + 1 };

static void write_checksum(Buffer *out, const char *bytes, size_t length) {
  Digest digest = sha256(bytes, length);
  for (size_t i = 0; i < sizeof digest.bytes; i++) buffer_format(out, "%02x", digest.bytes[i]);
  buffer_add_char(out, '\n');
}

/* ---- Base64 ---- */

static void write_base64(Buffer *out, const Buffer *plain) {
  for (size_t at = 0; at < plain->length; at += 3) {
    size_t count = plain->length - at < 3 ? plain->length - at : 3;
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; i++) bits = bits << 8 | (i < count ? (uint8_t)plain->bytes[at + i] : 0U);
    for (size_t i = 0; i < 4; i++)
      buffer_add_char(out, (char)(i <= count ? DIGITS[bits >> (18 - 6 * i) & 63] : '='));
    if ((at / 3 + 1) % (LINE_DIGITS / 4) == 0 || at + 3 >= plain->length) buffer_add_char(out, '\n');
  }
}

/* It passes over comments and whatever is no digit: the checksum tells if that mattered. */
static void read_base64(const char *text, Buffer *plain) {
  uint32_t bits = 0, count = 0;
  while (*text) {
    const char *digit = strchr(DIGITS, *text);
    text += *text == '#' ? strcspn(text, "\n") : 1;
    if (!digit) continue;
    bits = bits << 6 | (uint32_t)(digit - DIGITS);
    if ((count += 6) >= 8) buffer_add_char(plain, (char)(bits >> (count -= 8) & 255));
  }
}

/* ---- Writing ---- */

void sealed_wrap(Buffer *out, const char *body, size_t length, const char *comment) {
  Buffer whole = {0};
  write_checksum(&whole, body, length);
  buffer_add_bytes(&whole, body, length);
  buffer_format(out, "%s%d\n%s", OPENING, SEALED_VERSION, comment);
  write_base64(out, &whole);
  buffer_free(&whole);
}

void sealed_write(Buffer *out, const Sealed *sealed, const char *comment) {
  Buffer body = {0};
  for (size_t i = 0; i < sealed->hole_count; i++) {
    const SealedHole *hole = &sealed->holes[i];
    buffer_format(&body, "%" PRIu32 " %" PRIu32 " %s\n", hole->start, hole->end, hole->filling);
  }
  buffer_format(&body, "%s%s%s%s", RECORDS_MARK, sealed->records, TESTS_MARK, sealed->tests);
  sealed_wrap(out, body.bytes, body.length, comment);
  buffer_free(&body);
}

/* ---- Reading ---- */

bool sealed_is(const Source *file) {
  const char *ending = strrchr(file->name, '.');
  return strncmp(file->text, OPENING, strlen(OPENING)) == 0 || (ending && strcmp(ending, ".sealed") == 0);
}

/* What follows the checksum, in the arena. NULL unless it is intact, and clean text. */
static char *read_body(Arena *arena, const char *text) {
  Buffer whole = {0}, checksum = {0}, clean = {0};
  read_base64(text, &whole);
  char *body = NULL;
  if (whole.length > CHECKSUM_LINE) {
    size_t length = whole.length - CHECKSUM_LINE;
    write_checksum(&checksum, whole.bytes + CHECKSUM_LINE, length);
    if (memcmp(checksum.bytes, whole.bytes, CHECKSUM_LINE) == 0 &&
        !encoding_decode(whole.bytes + CHECKSUM_LINE, length, &clean))
      body = arena_string(arena, buffer_string(&clean), clean.length);
  }
  buffer_free(&whole);
  buffer_free(&checksum);
  buffer_free(&clean);
  return body;
}

/* Ends the text at the mark, and gives what follows; NULL if either is missing. */
static char *cut_at(char *text, const char *mark) {
  char *found = text ? strstr(text, mark) : NULL;
  if (found) *found = '\0';
  return found ? found + strlen(mark) : NULL;
}

static bool read_holes(Arena *arena, char *lines, Sealed *sealed) {
  size_t count = 0;
  for (const char *at = lines; *at; at++) count += *at == '\n';
  sealed->holes = arena_new(arena, count, sizeof *sealed->holes);
  unsigned long long reached = 0, length = strlen(sealed->tests);
  for (char *rest; (rest = cut_at(lines, "\n")); lines = rest) {
    unsigned long long start = strtoull(lines, &lines, 10), end = strtoull(lines, &lines, 10);
    if (start < reached || end <= start || end > length) return false;
    sealed->holes[sealed->hole_count++] = (SealedHole){(uint32_t)start, (uint32_t)end, lines};
    reached = end;
  }
  return !*lines;
}

static void report_damage(Syntax *syntax, const Source *file) {
  diagnostic_help(
      problems_error(syntax->problems, (Span){0}, "the sealed exercise %s is damaged", file->name),
      "download it again, and do not edit it");
}

const Source *sealed_open(Syntax *syntax, const Source *file, Sealed *sealed) {
  unsigned long long version = strncmp(file->text, OPENING, strlen(OPENING)) == 0
                                   ? strtoull(file->text + strlen(OPENING), NULL, 10)
                                   : 0;
  if (version > SEALED_VERSION) {
    diagnostic_help(
        problems_error(syntax->problems, (Span){0},
                       "%s was sealed by a later ormsc: it has version %llu, and this one reads up to %d",
                       file->name, version, SEALED_VERSION),
        "install the ormsc that your course uses");
    return NULL;
  }
  char *holes = version ? read_body(syntax->trees, file->text) : NULL, *records = cut_at(holes, RECORDS_MARK);
  *sealed = (Sealed){.tests = cut_at(records, TESTS_MARK), .records = records};
  if (!sealed->tests || !read_holes(syntax->trees, holes, sealed)) {
    report_damage(syntax, file);
    return NULL;
  }
  syntax->is_sealed = true;
  return source_new(syntax->texts, file->name, file->folder, sealed->tests, strlen(sealed->tests));
}

/* ---- Holes ---- */

static void move_to(Node *node, Span span) {
  if (!node) return;
  node->span = span;
  Node *parts[] = {node->first, node->second, node->third};
  for (size_t i = 0; i < COUNT_OF(parts); i++) move_to(parts[i], span);
  for (Node *item = node->items.head; item; item = item->next) move_to(item, span);
}

static int compare_starts(const void *node, const void *hole) {
  uint32_t a = ((const Node *)node)->span.start, b = ((const SealedHole *)hole)->start;
  return (a > b) - (a < b);
}

static bool is_expression(const Node *node) {
  return node->kind > NODE_BROKEN && node->kind <= NODE_CALL && node->kind != NODE_LINK;
}

/* Gives how many holes it has filled. It passes by the parts that the checker takes to be names or lists. */
static size_t fill(Syntax *syntax, const Sealed *sealed, Node *node, bool may_be_hole) {
  if (!node) return 0;
  const SealedHole *hole =
      may_be_hole && is_expression(node)
          ? bsearch(node, sealed->holes, sealed->hole_count, sizeof *sealed->holes, compare_starts)
          : NULL;
  if (hole && hole->end == node->span.end) {
    const Source *source = load_argument(syntax, node->span.source->name, hole->filling);
    Node *filling = source ? parse_after(syntax, "solve", source)->first : NULL;
    if (!filling) return 0;
    move_to(filling, node->span);
    filling->next = node->next;
    *node = *filling;
    return 1;
  }
  NodeKind kind = node->kind;
  if (kind > NODE_LET && kind != NODE_PARAM && kind != NODE_DEF && kind != NODE_RETURN && kind < NODE_ASSERT)
    return 0;
  bool names_first = (kind >= NODE_CALL && kind <= NODE_DEF && kind != NODE_IF) || kind == NODE_TEST;
  bool is_pattern = kind == NODE_FOR || kind == NODE_LET;
  size_t filled = is_pattern ? 0 : fill(syntax, sealed, node->first, !names_first && kind != NODE_GAME);
  filled += fill(syntax, sealed, node->second, kind != NODE_FIELD && kind != NODE_GAME);
  filled += fill(syntax, sealed, node->third, kind != NODE_DEF);
  for (Node *item = node->items.head; item; item = item->next) filled += fill(syntax, sealed, item, true);
  return filled;
}

void sealed_fill_holes(Syntax *syntax, const Sealed *sealed, const Nodes *tests) {
  if (!sealed->hole_count || !tests->head) return;
  size_t filled = 0;
  for (Node *statement = tests->head; statement; statement = statement->next)
    filled += fill(syntax, sealed, statement, false);
  if (filled != sealed->hole_count) report_damage(syntax, tests->head->span.source);
}
