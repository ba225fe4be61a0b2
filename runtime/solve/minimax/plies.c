#include "runtime/solve/minimax/plies.h"

static void leave(Plies *stack) {
  Ply *ply = plies_top(stack);
  window_release(ply->asked);
  window_release(ply->window);
  number_replace(&ply->best, NUMBER_NONE);
  ply_retry(ply);
  stack->height--;
}

Number plies_finish(Plies *stack) {
  Number value = stack->height ? number_retain(stack->levels.items[0].best) : NUMBER_NONE;
  while (stack->height) leave(stack);
  return value;
}

void plies_free(Plies *stack) {
  number_release(plies_finish(stack));
  ARRAY_EACH (ply, &stack->levels) {
    expansion_free(&ply->expansion);
    ARRAY_FREE(&ply->order);
    branches_free(&ply->branches);
  }
  ARRAY_FREE(&stack->levels);
}

Ply *plies_enter(Plies *stack, const Word *state, Window window) {
  if (stack->height++ == stack->levels.count) ARRAY_PUSH(&stack->levels, {.worth = NUMBER_ZERO});
  Ply *ply = plies_top(stack);
  ply->state = state;
  ply->asked = window;
  ply->window = window_copy(window);
  ply->order.count = ply->tried = ply->mark = ply->visit = 0;
  return ply;
}

Ply *plies_follow(Plies *stack, Window window) {
  const Space *space = stack->context->space;
  Ply *ply = plies_top(stack);
  if (!ply->weighed) branches_append(&ply->branches, &ply->expansion, ply_move(ply));
  const GameBranch *branch = &ply->branches.items[ply->weighed];
  bool may_cut = ply->branches.count == 1 && !number_is_infinite(branch->reward);
  return plies_enter(stack, expansion_successor(&ply->expansion, space->words, branch->successor),
                     may_cut ? window_after(window, branch->reward) : window_full());
}

bool plies_expand(Plies *stack) {
  Ply *ply = plies_top(stack);
  const Expansion *expansion = &ply->expansion;
  if (!solve_expand(stack->context, ply->state, &ply->expansion)) return false;
  if (expansion->terminal) {
    ply_settle(ply, number_retain(expansion->terminal_amount));
    return true;
  }
  ARRAY_RESERVE(&ply->order, expansion->move_count);
  for (uint32_t move = 0; move < expansion->move_count; move++) ply->order.items[move] = move;
  ply->order.count = expansion->move_count;
  ply->best = player_worst(expansion->mover);
  return true;
}

bool plies_return(Plies *stack) {
  Ply *ply = plies_top(stack), *below = ply - 1;
  bool defined = branch_weigh(&below->branches.items[below->weighed++], ply->best, &below->worth);
  leave(stack);
  return defined || solve_fault(stack->context, FAULT_INFINITIES_CLASH, below->state);
}

void ply_settle(Ply *ply, Number value) {
  number_replace(&ply->best, value);
  ply->order.count = 0;
}

void ply_try_first(Ply *ply, uint32_t move) {
  size_t at = 0;
  while (ply->order.items[at] != move) at++;
  memmove(ply->order.items + 1, ply->order.items, at * sizeof move);
  ply->order.items[0] = move;
}

void ply_accept(Ply *ply) {
  Player mover = ply->expansion.mover;
  if (!ply->tried || player_prefers(mover, ply->worth, ply->best)) {
    number_replace(&ply->best, number_retain(ply->worth));
    ply->best_move = ply_move(ply);
    window_tighten(&ply->window, mover, ply->best);
  }
  ply_retry(ply);
  ply->tried++;
}

void ply_retry(Ply *ply) {
  branches_clear(&ply->branches);
  ply->weighed = 0;
  number_replace(&ply->worth, NUMBER_ZERO);
}
