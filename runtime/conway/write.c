/* Writes games in CGSuite's notation. */
#include "runtime/conway/form.h"

typedef struct NotationWriter {
  Buffer *out;
  size_t limit; /* on the buffer's length */
} NotationWriter;

/* A form with more bars than this in a row is easier to read with braces. */
enum { MOST_BARS = 8 };

static void write_game(const NotationWriter *writer, const Game *game);

static bool is_full(const NotationWriter *writer) {
  return writer->out->length > writer->limit;
}

/* ---- Games with a name ---- */

static void write_plain(Buffer *out, const Game *game) {
  if (form_is_number(game) || number_sign(form_number(game))) number_write(out, form_number(game));
  int ups = abs(game->ups);
  buffer_repeat(out, game->ups > 0 ? "^" : "v", ups > 2 ? 1 : (size_t)ups);
  if (ups > 2) buffer_format(out, "%d", ups);
  if (game->star) buffer_add_char(out, '*');
  if (game->star > 1) buffer_format(out, "%u", game->star);
}

static const Game *only_option(const Game *game, Side side) {
  return game->count[side] == 1 ? game->options[side][0] : NULL;
}

/* For numbers, x + Tiny(y) is {x || x | x - y}, and x + Miny(y) is {x + y | x || x}. If the game is the one
   that favours `side`, this gives the innermost option; else NULL. */
static const Game *tiny_threat(const Game *game, Side side) {
  const Game *x = only_option(game, side), *reply = only_option(game, side_opposite(side));
  if (!x || !reply || !form_is_number(x) || only_option(reply, side) != x) return NULL;
  const Game *threat = only_option(reply, side_opposite(side));
  return threat && form_is_number(threat) ? threat : NULL;
}

static bool is_tiny(const Game *game) {
  return tiny_threat(game, SIDE_LEFT) || tiny_threat(game, SIDE_RIGHT);
}

static void write_tiny(Buffer *out, const Game *game) {
  Side side = tiny_threat(game, SIDE_LEFT) ? SIDE_LEFT : SIDE_RIGHT;
  Number x = game->stop[side], y = number_subtract(x, form_number(tiny_threat(game, side)));
  number_replace(&y, number_abs(y));
  if (number_sign(x)) number_write(out, x);
  buffer_add(out, side == SIDE_LEFT ? "Tiny" : "Miny");
  if (!number_equal(y, NUMBER_ONE)) {
    buffer_add_char(out, '(');
    number_write(out, y);
    buffer_add_char(out, ')');
  }
  number_release(y);
}

static bool is_switch(const Game *game) {
  return !form_is_plain(game) && game->negative == game;
}

/* Whether the text is several terms side by side, like 1*. */
static bool has_several_terms(const Game *game) {
  int has_number = number_sign(form_number(game)) != 0;
  if (form_is_plain(game)) return has_number + (game->ups != 0) + (game->star != 0) > 1;
  return has_number && is_tiny(game);
}

static void write_list(const NotationWriter *writer, const Game *game, Side side) {
  for (size_t i = 0; i < game->count[side] && !is_full(writer); i++) {
    if (i) buffer_add_char(writer->out, ',');
    write_game(writer, game->options[side][i]);
  }
}

static void write_switch(const NotationWriter *writer, const Game *game) {
  const Game *only = only_option(game, SIDE_LEFT);
  bool bare = only && !has_several_terms(only);
  buffer_add(writer->out, bare ? "+-" : only ? "+-(" : "+-{");
  write_list(writer, game, SIDE_LEFT);
  buffer_add(writer->out, bare ? "" : only ? ")" : "}");
}

/* ---- Games with bars. A side with one option needs no inner braces: {2|1||0} is {{2|1}|0}. ---- */

static bool has_bars(const Game *game) {
  return !form_is_plain(game) && !is_switch(game) && !is_tiny(game);
}

/* The bars between the sides of a game that may use up to `most`. */
static size_t bars_of(const Game *game, size_t most) {
  if (!game || !most || !has_bars(game)) return 0;
  size_t left = bars_of(only_option(game, SIDE_LEFT), most - 1);
  size_t right = bars_of(only_option(game, SIDE_RIGHT), most - 1);
  return 1 + (left > right ? left : right);
}

static void write_sides(const NotationWriter *writer, const Game *game, size_t most) {
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    const Game *only = only_option(game, side);
    if (only && most > 1 && has_bars(only))
      write_sides(writer, only, most - 1);
    else
      write_list(writer, game, side);
    if (side == SIDE_LEFT) buffer_repeat(writer->out, "|", bars_of(game, most));
  }
}

static void write_game(const NotationWriter *writer, const Game *game) {
  if (form_is_plain(game)) {
    write_plain(writer->out, game);
  } else if (is_switch(game)) {
    write_switch(writer, game);
  } else if (is_tiny(game)) {
    write_tiny(writer->out, game);
  } else {
    buffer_add_char(writer->out, '{');
    write_sides(writer, game, MOST_BARS);
    buffer_add_char(writer->out, '}');
  }
}

bool game_write_up_to(Buffer *out, const Game *game, size_t bytes) {
  NotationWriter writer = {out, out->length + bytes};
  write_game(&writer, game);
  if (!is_full(&writer)) return true;
  buffer_truncate(out, writer.limit);
  buffer_add(out, "...");
  return false;
}
