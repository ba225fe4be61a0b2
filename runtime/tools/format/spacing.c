/* Whether a space stands between two tokens of a line. */
#include "runtime/tools/format/pieces.h"

static bool is_prefix(const FormatPiece *piece) {
  bool is_sign = piece->kind == '-' || piece->kind == '+' || piece->kind == TOKEN_PLUS_MINUS;
  return piece->kind == TOKEN_STAR_OF || (is_sign && !token_ends_value(piece[-1].kind));
}

static bool touches_previous(const FormatPiece *piece) {
  return !piece->starts_line && piece[-1].end == piece->start;
}

/* Both `1/2` and `z^2 / 2` are good style, so between numbers the author chooses. */
static bool is_fraction_bar(const FormatPiece *piece) {
  return piece->kind == '/' && piece[-1].kind == TOKEN_NUMBER && piece[1].kind == TOKEN_NUMBER &&
         touches_previous(piece) && touches_previous(piece + 1);
}

/* A space in `1,000` would silence the warning that these are two numbers. */
static bool looks_like_grouping(const FormatPiece *piece) {
  const char *digits = piece->span.source->text + piece->span.start;
  return piece[-1].kind == ',' && piece[-2].kind == TOKEN_NUMBER && touches_previous(piece) &&
         digits[0] == '0' && strspn(digits, "0123456789_") > 2;
}

static bool binds_tightly(const FormatPiece *piece) {
  return piece->kind == '.' || piece->kind == '^' || piece->kind == TOKEN_DOTS || is_fraction_bar(piece);
}

static bool wants_space(const FormatPiece *piece) {
  int kind = piece->kind, last = piece[-1].kind;
  /* A heading is printed as it is written, and a spreadsheet may depend on it. */
  if (piece->is_heading) return !touches_previous(piece);
  if (kind == ',' || kind == ';' || kind == ':' || format_closes(kind) || format_opens(last)) return false;
  if (kind == TOKEN_BLOCK_END) return last != TOKEN_BLOCK;
  if (binds_tightly(piece) || binds_tightly(piece - 1) || looks_like_grouping(piece)) return false;
  if (is_prefix(piece - 1)) return is_prefix(piece);
  return !((kind == '(' || kind == '[') && token_ends_value(last));
}

void format_space(FormatPieces *code) {
  ARRAY_EACH (piece, code) piece->space = !piece->starts_line && wants_space(piece);
}
