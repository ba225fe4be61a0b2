/* Gambit's strategic games, for two players:

     NFG 1 R "title" { "player" "player" } STRATEGIES "optional comment" CELLS

   STRATEGIES is { 2 3 } or { { "name" ... } { "name" ... } }. CELLS is two payoffs for each cell; or a list
   of outcomes, { { "name" 1, -1 } ... }, and then an outcome's number for each cell, where 0 pays nothing.
   Either way the first player's strategy changes fastest. A game with a constant sum keeps only the first
   player's payoffs, so that it has a value. */
#include <string.h>

#include "runtime/data/payoffs.h"
#include "runtime/data/reading.h"

typedef struct Payoffs {
  Number first, second;
} Payoffs;

typedef struct NfgReader {
  DataFile *file;
  const char *text;
  ByteRange token; /* empty at the end of the file */
  size_t strategies[2];
  Values names[2];
  ARRAY(Payoffs) outcomes, cells;
} NfgReader;

static const char SPACING[] = " \t\n,";

static size_t spacing_at(const char *at) {
  return *at && strchr(SPACING, *at) ? 1 : !strncmp(at, "\u00a0", 2) ? 2 : 0;
}

static void advance(NfgReader *reader) {
  const char *text = reader->text;
  size_t start = reader->token.end;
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
  reader->token = (ByteRange){(uint32_t)start, (uint32_t)end};
}

static bool sees(const NfgReader *reader, char first) {
  return reader->text[reader->token.start] == first;
}

static bool accept(NfgReader *reader, const char *start) {
  if (strncmp(reader->text + reader->token.start, start, strlen(start)) != 0) return false;
  advance(reader);
  return true;
}

static bool unexpected(NfgReader *reader, const char *wanted) {
  if (!sees(reader, '\0'))
    return data_fail(reader->file, reader->token, NULL, "a .nfg file needs %s here, not `%.*s`", wanted,
                     DATA_QUOTE(reader->file, reader->token));
  uint32_t end = reader->token.start;
  while (end && strchr(SPACING, reader->text[end - 1])) end--;
  return data_fail(reader->file, (ByteRange){end, end}, NULL, "the file ends where it needs %s", wanted);
}

static bool expect(NfgReader *reader, const char *start, const char *wanted) {
  return accept(reader, start) || unexpected(reader, wanted);
}

static Number token_number(const NfgReader *reader) {
  return number_parse(reader->text + reader->token.start, reader->token.end - reader->token.start);
}

static bool read_payoff(NfgReader *reader, Number *payoff) {
  *payoff = token_number(reader);
  if (number_is_none(*payoff)) return unexpected(reader, "a payoff");
  advance(reader);
  return data_spend(reader->file, *payoff);
}

static bool read_payoffs(NfgReader *reader, Payoffs *payoffs) {
  return read_payoff(reader, &payoffs->first) && read_payoff(reader, &payoffs->second);
}

static bool read_count(NfgReader *reader, size_t least, size_t most, const char *wanted, size_t *count) {
  Number number = token_number(reader);
  bool good = number_is_small(number) && number_small(number) >= (int64_t)least &&
              number_small(number) <= (int64_t)most;
  *count = good ? (size_t)number_small(number) : 0;
  number_release(number);
  if (!good) return unexpected(reader, wanted);
  advance(reader);
  return true;
}

static Value token_name(const NfgReader *reader) {
  Buffer name = {0};
  for (uint32_t at = reader->token.start + 1; at + 1 < reader->token.end; at++) {
    at += reader->text[at] == '\\' && strchr("\"\\", reader->text[at + 1]);
    buffer_add_char(&name, reader->text[at]);
  }
  Value label = data_label(buffer_string(&name), name.length);
  buffer_free(&name);
  return label;
}

static bool read_players(NfgReader *reader) {
  ByteRange list = reader->token;
  if (!expect(reader, "{", "`{` and the players' names")) return false;
  size_t players = 0;
  while (accept(reader, "\"")) players++;
  list.end = reader->token.end;
  return expect(reader, "}", "a player's name in quotes, or `}`") &&
         (players == 2 || data_fail(reader->file, list, NULL,
                                    "a matrix game has two players, but this game has %zu", players));
}

static bool read_strategies(NfgReader *reader, MatrixSide side) {
  if (!accept(reader, "{"))
    return read_count(reader, 1, LIMIT_ELEMENTS, "a player's number of strategies",
                      &reader->strategies[side]);
  if (!sees(reader, '"')) return unexpected(reader, "a strategy's name in quotes");
  for (; sees(reader, '"') && reader->text[reader->token.end]; advance(reader))
    ARRAY_PUSH(&reader->names[side], token_name(reader));
  reader->strategies[side] = reader->names[side].count;
  return expect(reader, "}", "a strategy's name in quotes, or `}`");
}

static bool read_prologue(NfgReader *reader) {
  advance(reader);
  bool good = expect(reader, "NFG", "`NFG 1 R`") && expect(reader, "1", "the version, 1") &&
              (accept(reader, "D") || expect(reader, "R", "`R` or `D`")) &&
              expect(reader, "\"", "a title in quotes") && read_players(reader) &&
              expect(reader, "{", "`{` and the players' strategies") &&
              read_strategies(reader, MATRIX_ROWS) && read_strategies(reader, MATRIX_COLUMNS) &&
              expect(reader, "}", "`}` after the two players' strategies");
  if (good) accept(reader, "\"");
  return good;
}

static bool read_outcomes(NfgReader *reader) {
  ARRAY_PUSH(&reader->outcomes, (Payoffs){NUMBER_ZERO, NUMBER_ZERO});
  while (accept(reader, "{")) {
    ARRAY_PUSH(&reader->outcomes, (Payoffs){0});
    if (!expect(reader, "\"", "an outcome's name in quotes") ||
        !read_payoffs(reader, &ARRAY_LAST(&reader->outcomes)) ||
        !expect(reader, "}", "`}` after the outcome's two payoffs"))
      return false;
  }
  return expect(reader, "}", "`{` and an outcome, or `}`");
}

static bool read_cell(NfgReader *reader, Payoffs *cell) {
  if (!reader->outcomes.count) return read_payoffs(reader, cell);
  size_t number;
  if (!read_count(reader, 0, reader->outcomes.count - 1, "the number of one of the listed outcomes", &number))
    return false;
  const Payoffs *outcome = &reader->outcomes.items[number];
  *cell = (Payoffs){number_retain(outcome->first), number_retain(outcome->second)};
  return data_spend(reader->file, cell->first) && data_spend(reader->file, cell->second);
}

static bool read_cells(NfgReader *reader) {
  if (accept(reader, "{") && !read_outcomes(reader)) return false;
  size_t rows = reader->strategies[MATRIX_ROWS], columns = reader->strategies[MATRIX_COLUMNS];
  while (reader->cells.count < rows * columns) {
    ARRAY_PUSH(&reader->cells, (Payoffs){0});
    if (!read_cell(reader, &ARRAY_LAST(&reader->cells))) return false;
  }
  return sees(reader, '\0') ||
         data_fail(reader->file, reader->token,
                   "check the numbers of strategies, and write decimals with a point",
                   "the %zu × %zu game is complete, but the file goes on", rows, columns);
}

static bool is_constant_sum(const NfgReader *reader) {
  const Payoffs *cells = reader->cells.items;
  Number constant = number_add(cells[0].first, cells[0].second);
  bool same = true;
  for (size_t i = 1; same && i < reader->cells.count; i++) {
    Number sum = number_add(cells[i].first, cells[i].second);
    same = number_equal(sum, constant);
    number_release(sum);
  }
  number_release(constant);
  return same;
}

/* Gambit lets names repeat, or be left empty; the strategies are then numbered. */
static Value take_labels(Values *names) {
  bool usable = names->count && labels_first_repeat(names->items, names->count) == NOT_FOUND;
  return usable ? list_take(names) : VALUE_NONE;
}

static Value game_of(NfgReader *reader) {
  size_t rows = reader->strategies[MATRIX_ROWS];
  bool pairs = !is_constant_sum(reader);
  Bimatrix game = payoffs_new(rows, reader->strategies[MATRIX_COLUMNS], pairs);
  for (size_t i = 0; i < reader->cells.count; i++) {
    MatrixCell cell = {i % rows, i / rows};
    *bimatrix_at(&game, MATRIX_ROWS, cell) = number_retain(reader->cells.items[i].first);
    if (pairs) *bimatrix_at(&game, MATRIX_COLUMNS, cell) = number_retain(reader->cells.items[i].second);
  }
  return payoffs_to_value(&game, take_labels(&reader->names[MATRIX_ROWS]),
                          take_labels(&reader->names[MATRIX_COLUMNS]));
}

static void free_payoffs(Payoffs *payoffs, size_t count) {
  for (size_t i = 0; i < count; i++) {
    number_release(payoffs[i].first);
    number_release(payoffs[i].second);
  }
  free(payoffs);
}

Value data_read_nfg(DataFile *file) {
  NfgReader reader = {.file = file, .text = file->source->text};
  Value game = read_prologue(&reader) && read_cells(&reader) ? game_of(&reader) : VALUE_NONE;
  values_free(&reader.names[MATRIX_ROWS]);
  values_free(&reader.names[MATRIX_COLUMNS]);
  free_payoffs(reader.outcomes.items, reader.outcomes.count);
  free_payoffs(reader.cells.items, reader.cells.count);
  return game;
}
