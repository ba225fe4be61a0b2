#include "runtime/solve/graph/explorer.h"

#include "runtime/solve/graph/lookahead.h"
#include "runtime/solve/shared_draws.h"
#include "runtime/solve/total.h"

Explorer explorer_start(SolveContext *context, StateTable *table, const Word *start) {
  Explorer explorer = {context, table, SIZE_MAX, .first = (StateId)table->count, .at = (StateId)table->count};
  bool is_new;
  table_add(table, start, &is_new);
  ARRAY_PUSH(&explorer.parents, STATE_NONE);
  return explorer;
}

void explorer_free(Explorer *explorer) {
  if (explorer->ahead) lookahead_free(explorer->ahead);
  free(explorer->ahead);
  explorer->ahead = NULL;
  expansion_free(&explorer->expansion);
  ARRAY_FREE(&explorer->parents);
}

#define COPY_ARRAY(to, from)                                                                                 \
  do {                                                                                                       \
    ARRAY_RESERVE(to, (from)->count);                                                                        \
    for ((to)->count = 0; (to)->count < (from)->count; (to)->count++)                                        \
      (to)->items[(to)->count] = (from)->items[(to)->count];                                                 \
  } while (0)

/* The caller may change its expansion, so it gets a copy of the batch's. */
static void copy_expansion(Expansion *to, const Expansion *from, const PureSpace *pure) {
  expansion_clear(to);
  to->terminal = from->terminal;
  to->mover = from->mover;
  to->terminal_amount = from->terminal_amount;
  to->move_count = from->move_count;
  to->parts_each = from->parts_each;
  COPY_ARRAY(&to->successors, &from->successors);
  COPY_ARRAY(&to->amounts, &from->amounts);
  COPY_ARRAY(&to->moves, &from->moves);
  COPY_ARRAY(&to->outcomes, &from->outcomes);
  pure_retain_amounts(pure, to);
}

bool explorer_expand(Explorer *explorer) {
  SolveContext *context = explorer->context;
  StateTable *table = explorer->table;
  if (!explorer->ahead && space_pure(context->space) && !explorer->expansion.may_share) {
    QueueLookahead ahead = lookahead_start(context, table);
    explorer->ahead = memory_copy(&ahead, 1, sizeof ahead);
  }
  if (!explorer->ahead || !lookahead_has(explorer->ahead, table->keys.items, table->count, explorer->at))
    return solve_expand(context, explorer_state(explorer), &explorer->expansion);
  const Expansion *view = lookahead_take(explorer->ahead, explorer->at);
  if (view) copy_expansion(&explorer->expansion, view, context->space->pure);
  explorer->ids = explorer->ahead->ids;
  return view;
}

void explorer_follow_all(Explorer *explorer) {
  const Word *successors = explorer->expansion.successors.items;
  size_t words = explorer->table->words, length = explorer->expansion.successors.count;
  for (size_t at = 0; !explorer->ids && at < length; at += words)
    table_prefetch(explorer->table, successors + at);
  for (size_t i = 0; i * words < length; i++) explorer_follow(explorer, i);
}

void explorer_follow_tree(Explorer *explorer, const Outcome *root) {
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    for (size_t i = 0; leaf->kind == OUTCOME_CERTAIN && i < leaf->part_count; i++)
      explorer_follow(explorer, leaf->first_part + i);
}

void explorer_path(const Explorer *explorer, StateId last, StateList *path) {
  INVARIANT(explorer->parents.count == explorer->table->count);
  table_path(explorer->table, explorer->parents.items, last, path);
}

static bool reach(SolveContext *context, const Word *start, size_t most_states, StateTable *table) {
  QueueLookahead ahead = lookahead_start(context, table);
  ahead.own.may_share = context->space->has_chance || context->space->has_adversary;
  FollowedDraws followed = {0};
  size_t at = table->count;
  bool is_new;
  for (table_add(table, start, &is_new); at < table->count && table->count <= most_states; at++) {
    const Expansion *expansion = lookahead_expand(&ahead, table->keys.items, table->count, at);
    if (!expansion) break;
    if (!expansion->shared)
      lookahead_add_all(&ahead, expansion, at);
    else
      ARRAY_EACH (leaf, &expansion->outcomes) shared_follow_leaf(expansion, leaf, table, &followed);
  }
  context->states = table->count;
  lookahead_free(&ahead);
  ARRAY_FREE(&followed);
  return at == table->count;
}

bool reach_all(SolveContext *context, const Word *start, StateTable *table) {
  return reach(context, start, SIZE_MAX, table);
}

bool reach_within(SolveContext *context, const Word *start, size_t most_states, StateTable *table) {
  SolveContext quiet = solve_context_start(context->space, context->budget);
  bool complete = reach(&quiet, start, most_states, table);
  if (quiet.failure) solve_forget_error(context);
  solve_context_free(&quiet);
  return complete;
}

bool reach_draw(SolveContext *context, Space *space, const Word *start, OutcomeKind kind) {
  SolveContext quiet = solve_context_start(space, context->budget);
  StateTable table = table_new(space);
  Explorer explorer = explorer_start(&quiet, &table, start);
  bool found = false;
  EXPLORE (&explorer) {
    if (found || !explorer_expand(&explorer)) break;
    ARRAY_EACH (outcome, &explorer.expansion.outcomes) {
      found |= outcome->kind == kind;
      if (outcome->kind == OUTCOME_CERTAIN && !amount_is_dead(space->objective.total, outcome->amount))
        explorer_follow_tree(&explorer, outcome);
    }
  }
  if (quiet.failure) solve_forget_error(context);
  explorer_free(&explorer);
  table_free(&table);
  solve_context_free(&quiet);
  return found;
}

bool reach_path(Space *space, Budget *budget, const Word *start, const Word *goal, size_t most_states,
                StateList *path) {
  SolveContext context = solve_context_start(space, budget);
  StateTable table = table_new(space);
  Explorer explorer = explorer_start(&context, &table, start);
  explorer.keeps_parents = true;
  EXPLORE (&explorer) {
    if (table.count >= most_states || table_find(&table, goal) != STATE_NONE) break;
    if (explorer_expand(&explorer))
      explorer_follow_all(&explorer);
    else if (!budget_spend(budget, 1))
      break;
  }
  explorer_path(&explorer, table_find(&table, goal), path);
  explorer_free(&explorer);
  table_free(&table);
  solve_context_free(&context);
  return path->count > 0;
}
