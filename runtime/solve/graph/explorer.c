#include "runtime/solve/graph/explorer.h"

#include "runtime/solve/total.h"

Explorer explorer_start(SolveContext *context, StateTable *table, const Word *start) {
  Explorer explorer = {context, table, SIZE_MAX, .first = (StateId)table->count, .at = (StateId)table->count};
  bool is_new;
  table_add(table, start, &is_new);
  ARRAY_PUSH(&explorer.parents, STATE_NONE);
  return explorer;
}

void explorer_free(Explorer *explorer) {
  expansion_free(&explorer->expansion);
  ARRAY_FREE(&explorer->parents);
}

bool explorer_expand(Explorer *explorer) {
  return solve_expand(explorer->context, explorer_state(explorer), &explorer->expansion);
}

void explorer_follow_all(Explorer *explorer) {
  StateTable *table = explorer->table;
  const Word *successors = explorer->expansion.successors.items;
  size_t words = table->words, length = explorer->expansion.successors.count;
  bool is_new;
  for (size_t at = 0; at < length; at += words) table_prefetch(table, successors + at);
  if (explorer->graph || explorer->keeps_parents)
    for (size_t i = 0; i < length / words; i++) explorer_follow(explorer, i);
  else
    for (size_t at = 0; at < length; at += words) table_add(table, successors + at, &is_new);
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
  Explorer explorer = explorer_start(context, table, start);
  explorer.most_states = most_states;
  EXPLORE (&explorer) {
    if (!explorer_expand(&explorer)) break;
    explorer_follow_all(&explorer);
  }
  context->states = table->count;
  explorer_free(&explorer);
  return explorer_is_complete(&explorer);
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
