/* Game notation: whatever can be read is written in a form that reads back as the same game. */
#include "runtime/conway/game.h"
#include "tests/fuzz/fuzz.h"

enum { LONGEST_TEXT = 1 << 14 };

static void check_round_trip(GameStore *store, const Game *game) {
  Buffer text = {0}, problem = {0};
  if (game_write_up_to(&text, game, LONGEST_TEXT)) {
    const Game *again = game_read(store, text.bytes, text.length, &problem, NULL);
    FUZZ_REQUIRE(again == game || game_failed(store));
  }
  buffer_free(&text);
  buffer_free(&problem);
}

void fuzz_notation(const char *bytes, size_t length) {
  Budget budget = fuzz_budget();
  GameStore *store = game_store_new(&budget);
  Buffer problem = {0};
  GameList options[2] = {{0}};
  const Game *game = game_read(store, bytes, length, &problem, options);
  FUZZ_REQUIRE(game || problem.length || game_failed(store));
  if (game) check_round_trip(store, game);
  ARRAY_FREE(&options[SIDE_LEFT]);
  ARRAY_FREE(&options[SIDE_RIGHT]);
  buffer_free(&problem);
  game_store_free(store);
}
