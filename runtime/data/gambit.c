#include "runtime/data/gambit.h"

#include <string.h>

static const char SPACING[] = " \t\n,";

static const char *token_text(const GambitScanner *scanner) {
  return scanner->file->source->text + scanner->token.start;
}

static size_t spacing_at(const char *at) {
  return *at && strchr(SPACING, *at) ? 1 : !strncmp(at, "\u00a0", 2) ? 2 : 0;
}

void gambit_advance(GambitScanner *scanner) {
  const char *text = scanner->file->source->text;
  size_t start = scanner->token.end;
  while (spacing_at(text + start)) start += spacing_at(text + start);
  size_t end = start;
  if (text[start] == '"') {
    for (end++; text[end] && text[end] != '"';) end += text[end] == '\\' && text[end + 1] ? 2 : 1;
    end += text[end] == '"';
  } else if (text[start] == '{' || text[start] == '}') {
    end++;
  } else {
    while (!strchr("{}\"", text[end]) && !spacing_at(text + end)) end++;
  }
  scanner->token = (ByteRange){(uint32_t)start, (uint32_t)end};
}

bool gambit_sees(const GambitScanner *scanner, char first) {
  return *token_text(scanner) == first;
}

/* No file ends in a name, so one that reaches the end has lost its closing quote. */
bool gambit_sees_name(const GambitScanner *scanner) {
  return gambit_sees(scanner, '"') && scanner->file->source->text[scanner->token.end];
}

bool gambit_accept(GambitScanner *scanner, const char *start) {
  if (strncmp(token_text(scanner), start, strlen(start)) != 0) return false;
  gambit_advance(scanner);
  return true;
}

Value gambit_take_name(GambitScanner *scanner) {
  const char *text = scanner->file->source->text;
  Buffer name = {0};
  for (uint32_t at = scanner->token.start + 1; at + 1 < scanner->token.end; at++) {
    at += text[at] == '\\' && strchr("\"\\", text[at + 1]);
    buffer_add_char(&name, text[at]);
  }
  Value label = data_label(buffer_string(&name), name.length);
  buffer_free(&name);
  gambit_advance(scanner);
  return label;
}

bool gambit_unexpected(GambitScanner *scanner, const char *wanted) {
  DataFile *file = scanner->file;
  if (!gambit_sees(scanner, '\0'))
    return data_fail(file, scanner->token, NULL, "%s needs %s here, not `%.*s`", scanner->format, wanted,
                     DATA_QUOTE(file, scanner->token));
  uint32_t end = scanner->token.start;
  while (end && strchr(SPACING, file->source->text[end - 1])) end--;
  return data_fail(file, (ByteRange){end, end}, NULL, "the file ends where it needs %s", wanted);
}

bool gambit_expect(GambitScanner *scanner, const char *start, const char *wanted) {
  return gambit_accept(scanner, start) || gambit_unexpected(scanner, wanted);
}

static Number token_number(const GambitScanner *scanner) {
  return number_parse(token_text(scanner), scanner->token.end - scanner->token.start);
}

bool gambit_read_number(GambitScanner *scanner, const char *wanted, Number *number) {
  *number = token_number(scanner);
  if (number_is_none(*number)) return gambit_unexpected(scanner, wanted);
  gambit_advance(scanner);
  return data_spend(scanner->file, *number);
}

bool gambit_read_count(GambitScanner *scanner, size_t least, size_t most, const char *wanted, size_t *count) {
  Number number = token_number(scanner);
  bool good = number_is_small(number) && number_small(number) >= (int64_t)least &&
              number_small(number) <= (int64_t)most;
  *count = good ? (size_t)number_small(number) : 0;
  number_release(number);
  if (!good) return gambit_unexpected(scanner, wanted);
  gambit_advance(scanner);
  return true;
}

bool gambit_read_players(GambitScanner *scanner, const char *kind) {
  if (!(gambit_accept(scanner, "D") || gambit_expect(scanner, "R", "`R` or `D`")) ||
      !gambit_expect(scanner, "\"", "a title in quotes"))
    return false;
  ByteRange list = scanner->token;
  if (!gambit_expect(scanner, "{", "`{` and the players' names")) return false;
  size_t players = 0;
  while (gambit_accept(scanner, "\"")) players++;
  list.end = scanner->token.end;
  return gambit_expect(scanner, "}", "a player's name in quotes, or `}`") &&
         (players == 2 ||
          data_fail(scanner->file, list, NULL, "%s has two players, but this game has %zu", kind, players));
}
