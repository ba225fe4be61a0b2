/* Gambit's strategic games, for two players:

     NFG 1 R "title" { "player" "player" } STRATEGIES "optional comment" CELLS

   STRATEGIES is { 2 3 } or { { "name" ... } { "name" ... } }. CELLS is two payoffs for each cell; or a list
   of outcomes, { { "name" 1, -1 } ... }, and then an outcome's number for each cell, where 0 pays nothing.
   Either way the first player's strategy changes fastest. A game with a constant sum keeps only the first
   player's payoffs, so that it has a value. */
#include "runtime/data/gambit.h"
#include "runtime/data/payoffs.h"

typedef struct Payoffs {
  Number first, second;
} Payoffs;

typedef struct NfgReader {
  GambitScanner scanner;
  size_t strategies[2];
  Values names[2];
  ARRAY(Payoffs) outcomes, cells;
} NfgReader;

static bool read_payoffs(GambitScanner *scanner, Payoffs *payoffs) {
  return gambit_read_number(scanner, "a payoff", &payoffs->first) &&
         gambit_read_number(scanner, "a payoff", &payoffs->second);
}

static bool read_strategies(NfgReader *reader, MatrixSide side) {
  GambitScanner *scanner = &reader->scanner;
  if (!gambit_accept(scanner, "{"))
    return gambit_read_count(scanner, 1, LIMIT_ELEMENTS, "a player's number of strategies",
                             &reader->strategies[side]);
  if (!gambit_sees(scanner, '"')) return gambit_unexpected(scanner, "a strategy's name in quotes");
  while (gambit_sees_name(scanner)) ARRAY_PUSH(&reader->names[side], gambit_take_name(scanner));
  reader->strategies[side] = reader->names[side].count;
  return gambit_expect(scanner, "}", "a strategy's name in quotes, or `}`");
}

static bool read_prologue(NfgReader *reader) {
  GambitScanner *scanner = &reader->scanner;
  gambit_advance(scanner);
  bool good = gambit_expect(scanner, "NFG", "`NFG 1 R`") && gambit_expect(scanner, "1", "the version, 1") &&
              gambit_read_players(scanner, "a matrix game") &&
              gambit_expect(scanner, "{", "`{` and the players' strategies") &&
              read_strategies(reader, MATRIX_ROWS) && read_strategies(reader, MATRIX_COLUMNS) &&
              gambit_expect(scanner, "}", "`}` after the two players' strategies");
  if (good) gambit_accept(scanner, "\"");
  return good;
}

static bool read_outcomes(NfgReader *reader) {
  GambitScanner *scanner = &reader->scanner;
  ARRAY_PUSH(&reader->outcomes, (Payoffs){NUMBER_ZERO, NUMBER_ZERO});
  while (gambit_accept(scanner, "{")) {
    ARRAY_PUSH(&reader->outcomes, (Payoffs){0});
    if (!gambit_expect(scanner, "\"", "an outcome's name in quotes") ||
        !read_payoffs(scanner, &ARRAY_LAST(&reader->outcomes)) ||
        !gambit_expect(scanner, "}", "`}` after the outcome's two payoffs"))
      return false;
  }
  return gambit_expect(scanner, "}", "`{` and an outcome, or `}`");
}

static bool read_cell(NfgReader *reader, Payoffs *cell) {
  GambitScanner *scanner = &reader->scanner;
  if (!reader->outcomes.count) return read_payoffs(scanner, cell);
  size_t number;
  if (!gambit_read_count(scanner, 0, reader->outcomes.count - 1, "the number of one of the listed outcomes",
                         &number))
    return false;
  const Payoffs *outcome = &reader->outcomes.items[number];
  *cell = (Payoffs){number_retain(outcome->first), number_retain(outcome->second)};
  return data_spend(scanner->file, cell->first) && data_spend(scanner->file, cell->second);
}

static bool read_cells(NfgReader *reader) {
  GambitScanner *scanner = &reader->scanner;
  if (gambit_accept(scanner, "{") && !read_outcomes(reader)) return false;
  size_t rows = reader->strategies[MATRIX_ROWS], columns = reader->strategies[MATRIX_COLUMNS];
  while (reader->cells.count < rows * columns) {
    ARRAY_PUSH(&reader->cells, (Payoffs){0});
    if (!read_cell(reader, &ARRAY_LAST(&reader->cells))) return false;
  }
  return gambit_sees(scanner, '\0') ||
         data_fail(scanner->file, scanner->token,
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
  NfgReader reader = {.scanner = {file, .format = "a .nfg file"}};
  Value game = read_prologue(&reader) && read_cells(&reader) ? game_of(&reader) : VALUE_NONE;
  values_free(&reader.names[MATRIX_ROWS]);
  values_free(&reader.names[MATRIX_COLUMNS]);
  free_payoffs(reader.outcomes.items, reader.outcomes.count);
  free_payoffs(reader.cells.items, reader.cells.count);
  return game;
}
