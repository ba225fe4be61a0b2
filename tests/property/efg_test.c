/* Random game trees in Gambit's format have the value of their matrix form. */
#include "tests/helpers/testing.h"

#include <stdlib.h>

#include "include/ormsc.h"
#include "support/buffer.h"
#include "support/file.h"
#include "support/random.h"
#include "tests/helpers/folder.h"

enum { GAMES = 150, DEPTH = 4, NODES = 2 << DEPTH, MOST_SETS = 5, CHANCE = 0, QUARTERS = 4, SCALE = 256 };

/* Node n has the children 2n and 2n + 1, so the bits of its number after the first are the way to it. */
typedef struct BinaryGame {
  int mover[DEPTH];
  bool is_leaf[NODES];
  int payoff[NODES];   /* to player 1, on arrival */
  int quarters[NODES]; /* the probability of a chance node's first child */
  int set[NODES];      /* counted from 1, for each player */
  int set_count[3];
} BinaryGame;

/* A player knows their own moves, and learns each other one at once or never. */
static void draw_level(BinaryGame *game, int level, const int seen[3], Random *random) {
  int mover = game->mover[level], set_of_view[NODES] = {0};
  for (int node = 1 << level; node < 2 << level; node++) {
    game->is_leaf[node] = level && (game->is_leaf[node / 2] || !random_below(random, 6));
    game->quarters[node] = (int)random_between(random, 0, QUARTERS);
    int *set = &set_of_view[node & seen[mover]];
    if (!game->is_leaf[node] && !*set) *set = ++game->set_count[mover];
    game->set[node] = *set;
  }
}

static BinaryGame draw_game(Random *random) {
  BinaryGame game = {0};
  int seen[3] = {0};
  for (int level = 0; level < DEPTH; level++) {
    game.mover[level] = (int)random_below(random, 3);
    draw_level(&game, level, seen, random);
    for (int who = 0; who < 3; who++)
      seen[who] = 2 * seen[who] + (who == CHANCE || who == game.mover[level] || !random_below(random, 3));
  }
  for (int node = 1; node < NODES; node++) {
    game.is_leaf[node] |= node >= NODES / 2;
    game.payoff[node] =
        game.is_leaf[node] || !random_below(random, 4) ? (int)random_between(random, -9, 9) : 0;
  }
  return game;
}

/* The payoffs of a play add up to 7. Sets are described only once, or each time, by the toss of a coin. */
static void write_node(Buffer *out, const BinaryGame *game, int node, int level, unsigned described[3],
                       Random *random) {
  int payoff = game->payoff[node];
  if (game->is_leaf[node]) {
    buffer_format(out, "t \"\" %d \"\" { %d, %d }\n", node, payoff, 7 - payoff);
    return;
  }
  int mover = game->mover[level], set = game->set[node], first = game->quarters[node];
  if (mover == CHANCE)
    buffer_format(out, "c \"\" %d \"\" { \"a\" %d/4 \"b\" %.2f }", set, first, (QUARTERS - first) / 4.0);
  else
    buffer_format(out, "p \"\" %d %d%s", mover, set,
                  described[mover] >> set & 1 && random_below(random, 2) ? "" : " \"\" { \"up\" \"down\" }");
  described[mover] |= 1U << set;
  if (payoff)
    buffer_format(out, " %d \"on the way\" { %d %d }\n", node, payoff, -payoff);
  else
    buffer_add(out, " 0\n");
  for (int child = 2 * node; child <= 2 * node + 1; child++)
    write_node(out, game, child, level + 1, described, random);
}

/* Times `weight`. A pure strategy has a bit for each of the player's sets. */
static int expected_payoff(const BinaryGame *game, const int strategies[3], int node, int level, int weight) {
  int total = game->payoff[node] * weight;
  if (game->is_leaf[node]) return total;
  int mover = game->mover[level];
  int second = mover == CHANCE ? QUARTERS - game->quarters[node]
                               : QUARTERS * (strategies[mover] >> (game->set[node] - 1) & 1);
  return total +
         expected_payoff(game, strategies, 2 * node, level + 1, weight / QUARTERS * (QUARTERS - second)) +
         expected_payoff(game, strategies, 2 * node + 1, level + 1, weight / QUARTERS * second);
}

static void write_matrix(Buffer *out, const BinaryGame *game) {
  for (int row = 0; row < 1 << game->set_count[1]; row++) {
    buffer_add(out, "[");
    for (int column = 0; column < 1 << game->set_count[2]; column++)
      buffer_format(out, "%d, ", expected_payoff(game, (int[]){0, row, column}, 1, 0, SCALE));
    buffer_add(out, "], ");
  }
}

static OrmscStatus show_errors(void *tree, const OrmscOutput *output) {
  if (output->role == ORMSC_IS_ERROR) print_error("%s%s", ((Buffer *)tree)->bytes, output->text);
  return ORMSC_DONE;
}

static void trees_have_the_value_of_their_matrix(void **folder) {
  Random random = {1};
  char *path = file_join(*folder, "check.orms");
  for (int count = 0; count < GAMES;) {
    BinaryGame game = draw_game(&random);
    if (game.set_count[1] > MOST_SETS || game.set_count[2] > MOST_SETS) continue;
    count++;
    Buffer tree = {0}, program = {0};
    buffer_add(&tree, "EFG 2 R \"\" { \"one\" \"two\" }\n");
    write_node(&tree, &game, 1, 0, (unsigned[3]){0}, &random);
    folder_put(*folder, "tree.efg", tree.bytes);
    buffer_format(&program, "assert %d * value(read(\"tree.efg\")) == value(matrix([", SCALE);
    write_matrix(&program, &game);
    buffer_add(&program, "]))\n");
    OrmscOptions options = {.listen = show_errors, .user = &tree};
    Ormsc *ormsc = ormsc_open(NULL, &options);
    assert_int_equal(ormsc_run(ormsc, path, program.bytes), ORMSC_DONE);
    ormsc_close(ormsc);
    buffer_free(&tree);
    buffer_free(&program);
  }
  free(path);
}

int main(void) {
  const struct CMUnitTest tests[] = {FOLDER_TEST(trees_have_the_value_of_their_matrix)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
