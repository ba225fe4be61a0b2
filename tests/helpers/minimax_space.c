#include "tests/helpers/minimax_space.h"

void toy_add_branch(ToyGame *game, Word from, Word to, int64_t reward) {
  ToyMove *move = &game->nodes[from].moves[game->nodes[from].move_count - 1];
  move->to[move->branch_count] = to;
  move->reward[move->branch_count++] = number_of_int(reward);
}

void toy_add_move(ToyGame *game, Word from, Word to, int64_t reward) {
  game->nodes[from].move_count++;
  toy_add_branch(game, from, to, reward);
}

/* With cycles, the nodes form two layers and the ends, and only a step to a later layer has a reward. */
static void add_random_move(ToyGame *game, Random *random, ToyShape shape, Word from, Word first_end) {
  Word middle = first_end / 2, layer_end = from < middle ? middle : first_end;
  Word least = !shape.cycles ? from + 1 : from < middle ? 0 : middle;
  size_t branches = shape.chance && random_below(random, 2) ? 2 + random_below(random, 2) : 1;
  game->nodes[from].move_count++;
  for (size_t i = 0; i < branches; i++) {
    Word end = shape.cycles && random_below(random, 2) ? layer_end : shape.node_count;
    Word to = least + random_below(random, end - least);
    bool paid = (!shape.cycles || to >= layer_end) && !random_below(random, 3);
    toy_add_branch(game, from, to, paid ? random_between(random, -2, 2) : 0);
  }
}

void toy_randomize(ToyGame *game, Random *random, ToyShape shape) {
  *game = (ToyGame){.node_count = shape.node_count};
  Word first_end = shape.node_count - 1 - shape.node_count / 4;
  for (Word id = 0; id < shape.node_count; id++) {
    ToyNode *node = &game->nodes[id];
    node->mover = random_below(random, 2) ? PLAYER_LEFT : PLAYER_RIGHT;
    int64_t numerator = random_between(random, -4, 4);
    node->amount = number_of_ratio(numerator, random_between(random, 1, 2));
    if (shape.infinities && id >= first_end && !random_below(random, 3))
      node->amount = numerator > 0 ? NUMBER_INFINITY : NUMBER_MINUS_INFINITY;
    size_t moves = id < first_end ? 1 + random_below(random, shape.most_moves) : 0;
    while (moves--) add_random_move(game, random, shape, id, first_end);
  }
}

static void add_outcomes(const ToyMove *move, Expansion *expansion) {
  ARRAY_PUSH(&expansion->moves, {.outcome = (uint32_t)expansion->outcomes.count});
  if (move->branch_count > 1)
    ARRAY_PUSH(&expansion->outcomes,
               {.kind = OUTCOME_CHANCE, .size = (uint32_t)move->branch_count + 1, .probability = NUMBER_ONE});
  for (size_t i = 0; i < move->branch_count; i++)
    ARRAY_PUSH(&expansion->outcomes, {OUTCOME_CERTAIN, 1, number_of_ratio(1, (int64_t)move->branch_count),
                                      move->reward[i], (uint32_t)(expansion->successors.count + i), 1});
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  const ToyGame *game = context;
  const ToyNode *node = &game->nodes[*state];
  expansion->mover = node->mover;
  expansion->terminal = !node->move_count;
  if (expansion->terminal) expansion->terminal_amount = node->amount;
  expansion->move_count = node->move_count;
  for (const ToyMove *move = node->moves; move < node->moves + node->move_count; move++) {
    if (game->space.simple)
      ARRAY_PUSH(&expansion->amounts, move->reward[0]);
    else
      add_outcomes(move, expansion);
    for (size_t i = 0; i < move->branch_count; i++) ARRAY_PUSH(&expansion->successors, move->to[i]);
  }
  return true;
}

static bool estimate(void *context, const Word *state, Number *amount) {
  *amount = ((const ToyGame *)context)->nodes[*state].amount;
  return true;
}

Space *toy_space(ToyGame *game) {
  bool chance = false;
  for (size_t id = 0; id < game->node_count; id++)
    for (size_t i = 0; i < game->nodes[id].move_count; i++)
      chance |= game->nodes[id].moves[i].branch_count > 1;
  game->space = (Space){.words = 1,
                        .finite = true,
                        .simple = !chance,
                        .has_chance = chance,
                        .context = game,
                        .expand = expand,
                        .estimate = estimate};
  return &game->space;
}
