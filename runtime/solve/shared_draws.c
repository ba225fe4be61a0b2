#include "runtime/solve/shared_draws.h"

static void follow(const Expansion *expansion, const Expansion *shared, const Outcome *leaf, WordTable *table,
                   FollowedDraws *followed) {
  for (size_t i = 0; leaf->kind == OUTCOME_CERTAIN && i < leaf->part_count; i++)
    table_add(table, expansion_successor(expansion, table->words, leaf->first_part + i), &(bool){0});
  if (leaf->kind != OUTCOME_SHARED) return;
  while (followed->count <= leaf->first_part) ARRAY_PUSH(followed, false);
  if (followed->items[leaf->first_part]) return;
  followed->items[leaf->first_part] = true;
  EACH_BRANCH (branch, shared_draw(shared, leaf->first_part)) follow(shared, shared, branch, table, followed);
}

void shared_follow_leaf(const Expansion *expansion, const Outcome *leaf, WordTable *table,
                        FollowedDraws *followed) {
  follow(expansion, expansion->shared, leaf, table, followed);
}
