/* Reads CGSuite's notation:

     sides = list (BARS list)*         the longest run of bars binds loosest
     list  = [sum ("," sum)*]
     sum   = term (["+"] term)*        terms side by side add
     term  = NUMBER | "*" [N] | ARROW+ | ARROW N | ARROW "[" N "]" | ARROW "<" N ">"
           | ("Tiny" | "Miny") ["(" sum ")"] | "(" sum ")" | "{" sides "}"
           | "-" term | "+-" term | "+-" "{" list "}" */
#include <ctype.h>

#include "runtime/conway/form.h"
#include "support/utf8.h"

typedef struct NotationReader {
  GameStore *store;
  const char *start, *at, *end;
  Buffer *problem;
  unsigned depth;
  GameList outer[2]; /* the options that were joined last */
} NotationReader;

/* A list, and the bars after it. */
typedef struct OptionGroup {
  GameList games;
  size_t bars;
  const char *bars_at;
} OptionGroup;

typedef ARRAY(OptionGroup) OptionGroups;

static const Game *read_sum(NotationReader *reader);
static const Game *read_term(NotationReader *reader);

/* ---- Symbols ---- */

/* It counts as a failure of the store until reading ends, so that all further steps give up by themselves. */
PRINTF_LIKE(3) static const Game *mistake(NotationReader *reader, const char *at, const char *format, ...) {
  if (reader->store->failure) return NULL;
  form_fail(reader->store, GAME_MISWRITTEN);
  if (at == reader->end)
    buffer_add(reader->problem, "at its end, ");
  else
    buffer_format(reader->problem, "at character %zu, ",
                  utf8_count(reader->start, (size_t)(at - reader->start)) + 1);
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(reader->problem, format, arguments);
  va_end(arguments);
  return NULL;
}

static const Game *expected(NotationReader *reader, const char *what) {
  uint32_t character;
  int length = (int)utf8_decode(reader->at, (size_t)(reader->end - reader->at), &character);
  if (!length) return mistake(reader, reader->at, "%s is missing", what);
  return mistake(reader, reader->at, "there is `%.*s` where %s should be", length, reader->at, what);
}

static bool take(NotationReader *reader, const char *symbol) {
  size_t length = strlen(symbol);
  if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, symbol, length) != 0) return false;
  reader->at += length;
  return true;
}

static void skip_spaces(NotationReader *reader) {
  while (take(reader, " ") || take(reader, "\t") || take(reader, "\n") || take(reader, "\u00A0")) continue;
}

static bool sees(const NotationReader *reader, const char *any_of) {
  return reader->at < reader->end && *reader->at && strchr(any_of, *reader->at);
}

static bool sees_digit(const NotationReader *reader) {
  return reader->at < reader->end && isdigit((unsigned char)*reader->at);
}

static bool take_arrow(NotationReader *reader, int sign) {
  return sign > 0 ? take(reader, "^") || take(reader, "↑") : take(reader, "v") || take(reader, "↓");
}

static const Game *closed_by(NotationReader *reader, const char *closer, const Game *game) {
  char quoted[] = {'`', *closer, '`', 0};
  return game && !take(reader, closer) ? expected(reader, quoted) : game;
}

/* A count too large for any limit is read as some number above INT32_MAX, which the caller refuses. */
static int64_t read_count(NotationReader *reader) {
  int64_t count = 0;
  if (!sees_digit(reader)) expected(reader, "a whole number");
  for (; sees_digit(reader); reader->at++)
    if (count <= INT32_MAX) count = 10 * count + (*reader->at - '0');
  return count;
}

/* ---- Terms without bars ---- */

static const Game *read_number(NotationReader *reader) {
  const char *start = reader->at;
  while (sees_digit(reader) || sees(reader, "./")) reader->at++;
  int length = (int)(reader->at - start);
  Number x = number_parse(start, (size_t)length);
  const Game *game = game_is_dyadic(x) ? game_of_number(reader->store, x) : NULL;
  if (number_is_none(x)) mistake(reader, start, "`%.*s` is not a number", length, start);
  if (!game) mistake(reader, start, "%.*s is not a game: its denominator is not a power of 2", length, start);
  number_release(x);
  return game;
}

/* ^[n] = {^[n-1] | *}, from ^[0] = 0. */
static const Game *up_to_the(GameStore *store, int64_t n) {
  if (n > GAME_DEEPEST) return form_fail(store, GAME_TOO_DEEP);
  const Game *game = game_of_nimber(store, 0), *star = game_of_nimber(store, 1);
  while (n-- > 0) game = game_of_options(store, &game, 1, &star, 1);
  return game;
}

/* ^<n> = ^[n] - ^[n-1], which is {0 | * - ^[n-1]}. */
static const Game *up_power(NotationReader *reader, int64_t n) {
  if (!n) return mistake(reader, reader->at - 1, "the number between `<` and `>` must be at least 1");
  GameStore *store = reader->store;
  const Game *zero = game_of_nimber(store, 0);
  const Game *right = game_subtract(store, game_of_nimber(store, 1), up_to_the(store, n - 1));
  return game_of_options(store, &zero, 1, &right, 1);
}

static const Game *read_arrows(NotationReader *reader, int sign) {
  const Game *ups;
  if (take(reader, "[")) {
    ups = closed_by(reader, "]", up_to_the(reader->store, read_count(reader)));
  } else if (take(reader, "<")) {
    ups = closed_by(reader, ">", up_power(reader, read_count(reader)));
  } else if (sees_digit(reader)) {
    ups = game_of_parts(reader->store, NUMBER_ZERO, read_count(reader), 0);
  } else {
    int64_t count = 1;
    for (NotationReader ahead = *reader; take_arrow(&ahead, sign) && !sees(&ahead, "[<"); count++)
      reader->at = ahead.at;
    ups = game_of_parts(reader->store, NUMBER_ZERO, count, 0);
  }
  return sign < 0 ? game_negate(reader->store, ups) : ups;
}

/* Tiny(x) = {0 || 0 | -x} */
static const Game *read_tiny(NotationReader *reader) {
  GameStore *store = reader->store;
  const Game *x =
      take(reader, "(") ? closed_by(reader, ")", read_sum(reader)) : game_of_number(store, NUMBER_ONE);
  const Game *zero = game_of_nimber(store, 0), *threat = game_negate(store, x);
  const Game *reply = game_of_options(store, &zero, 1, &threat, 1);
  return game_of_options(store, &zero, 1, &reply, 1);
}

/* ---- Bars ---- */

static bool sum_ends(NotationReader *reader) {
  skip_spaces(reader);
  return reader->at == reader->end || sees(reader, ",|})");
}

static OptionGroup read_group(NotationReader *reader) {
  OptionGroup group = {0};
  if (!sum_ends(reader)) {
    do ARRAY_PUSH(&group.games, read_sum(reader));
    while (!reader->store->failure && take(reader, ","));
  }
  group.bars_at = reader->at;
  while (take(reader, "|")) group.bars++;
  return group;
}

static const Game *of_lists(GameStore *store, const GameList *lefts, const GameList *rights) {
  return game_of_options(store, lefts->items, lefts->count, rights->items, rights->count);
}

/* Joins the last two groups into one game. */
static void join_last(NotationReader *reader, OptionGroups *open) {
  OptionGroup right = ARRAY_POP(open), *left = &ARRAY_LAST(open);
  const Game *game = of_lists(reader->store, &left->games, &right.games);
  form_free_lists(reader->outer);
  reader->outer[SIDE_LEFT] = left->games;
  reader->outer[SIDE_RIGHT] = right.games;
  left->games = (GameList){0};
  ARRAY_PUSH(&left->games, game);
  left->bars = right.bars;
  left->bars_at = right.bars_at;
}

/* Gives the game that the bars make, alone in the list; or, if there are none, the list as it is written. */
static GameList read_sides(NotationReader *reader, bool *has_bars) {
  OptionGroups open = {0};
  do {
    ARRAY_PUSH(&open, read_group(reader));
    *has_bars = open.count > 1;
    while (open.count > 1) {
      size_t before = open.items[open.count - 2].bars, after = ARRAY_LAST(&open).bars;
      if (before == after)
        mistake(reader, ARRAY_LAST(&open).bars_at,
                "it is not clear which bar divides Left's options from Right's: add braces, as in {{2|1}|0}");
      if (after && before > after && !reader->store->failure) break;
      join_last(reader, &open);
    }
  } while (ARRAY_LAST(&open).bars && !reader->store->failure);
  GameList games = open.items[0].games;
  ARRAY_FREE(&open);
  return games;
}

/* After the opening brace. Only +-{...} may do without a bar. */
static const Game *read_braces(NotationReader *reader, bool is_switch) {
  bool has_bars;
  GameList lefts = read_sides(reader, &has_bars), rights = {0};
  if (!has_bars && !is_switch) expected(reader, "the `|` between Left's and Right's options");
  const Game *game = reader->store->failure || is_switch ? NULL : lefts.items[0];
  if (is_switch) {
    ARRAY_EACH (left, &lefts) ARRAY_PUSH(&rights, game_negate(reader->store, *left));
    game = of_lists(reader->store, &lefts, &rights);
  }
  ARRAY_FREE(&lefts);
  ARRAY_FREE(&rights);
  return closed_by(reader, "}", game);
}

/* ---- Sums ---- */

static const Game *read_switch(NotationReader *reader) {
  skip_spaces(reader);
  return take(reader, "{") ? read_braces(reader, true) : game_switch(reader->store, read_term(reader));
}

static const Game *choose_term(NotationReader *reader) {
  if (sees_digit(reader) || sees(reader, ".")) return read_number(reader);
  if (take(reader, "*") || take(reader, "∗"))
    return game_of_nimber(reader->store, sees_digit(reader) ? (uint64_t)read_count(reader) : 1);
  if (take_arrow(reader, 1)) return read_arrows(reader, 1);
  if (take_arrow(reader, -1)) return read_arrows(reader, -1);
  if (take(reader, "Tiny")) return read_tiny(reader);
  if (take(reader, "Miny")) return game_negate(reader->store, read_tiny(reader));
  if (take(reader, "{")) return read_braces(reader, false);
  if (take(reader, "(")) return closed_by(reader, ")", read_sum(reader));
  if (take(reader, "+-") || take(reader, "±")) return read_switch(reader);
  if (take(reader, "-") || take(reader, "−")) return game_negate(reader->store, read_term(reader));
  if (take(reader, "+")) return read_term(reader);
  return expected(reader, "a game, such as 1/2, *2, ^, v or {1|0},");
}

/* A level of options may be written with a few terms within each other, as in +-(2Tiny). */
static const Game *read_term(NotationReader *reader) {
  if (reader->depth == 2 * GAME_DEEPEST) return form_fail(reader->store, GAME_TOO_DEEP);
  skip_spaces(reader);
  reader->depth++;
  const Game *game = choose_term(reader);
  reader->depth--;
  return reader->store->failure ? NULL : game;
}

static const Game *read_sum(NotationReader *reader) {
  const Game *sum = read_term(reader);
  while (sum && !sum_ends(reader)) {
    if (sees_digit(reader) || sees(reader, "."))
      return mistake(reader, reader->at, "a number follows another game: put `,` or `+` between them");
    sum = game_add(reader->store, sum, read_term(reader));
  }
  return sum;
}

static const Game *read_all(NotationReader *reader) {
  bool has_bars;
  GameList games = read_sides(reader, &has_bars);
  if (!games.count) expected(reader, "a game");
  if (games.count > 1) expected(reader, "the `|` between Left's and Right's options");
  if (reader->at != reader->end) expected(reader, "the end");
  const Game *game = games.count && !reader->store->failure ? games.items[0] : NULL;
  ARRAY_FREE(&games);
  return game;
}

const Game *game_read(GameStore *store, const char *text, size_t length, Buffer *problem,
                      GameList written[2]) {
  NotationReader reader = {
      .store = store, .start = text, .at = text, .end = text + length, .problem = problem};
  const Game *game = read_all(&reader);
  if (store->failure == GAME_MISWRITTEN) store->failure = GAME_FINE;
  if (game && written && game == of_lists(store, &reader.outer[SIDE_LEFT], &reader.outer[SIDE_RIGHT]))
    memcpy(written, reader.outer, sizeof reader.outer);
  else
    form_free_lists(reader.outer);
  return game;
}
