#include "runtime/solve/context.h"

SolveContext solve_context_start(Space *space, Budget *budget) {
  return (SolveContext){.space = space, .budget = budget};
}

void solve_context_free(SolveContext *context) {
  ARRAY_FREE(&context->culprit);
  ARRAY_FREE(&context->way);
  ARRAY_FREE(&context->cycle);
  ARRAY_FREE(&context->samples);
  ARRAY_FREE(&context->cycle_moves);
  number_release(context->claimed);
  number_release(context->achieved);
  number_release(context->lower);
  number_release(context->upper);
}

void state_list_reverse(StateList *list, size_t words) {
  for (size_t front = 0, back = list->count; front + words < back; front += words, back -= words)
    for (size_t i = 0; i < words; i++) {
      Word word = list->items[front + i];
      list->items[front + i] = list->items[back - words + i];
      list->items[back - words + i] = word;
    }
}

bool solve_fail(SolveContext *context, Failure failure, const Word *state) {
  /* The model's own expressions spend the budget too. */
  context->failure = context->budget->overrun ? FAILURE_BUDGET : failure;
  context->culprit.count = 0;
  if (state) state_list_add(&context->culprit, state, context->space->words);
  return false;
}

bool solve_fault(SolveContext *context, Fault fault, const Word *culprit) {
  context->fault = fault;
  return solve_fail(context, FAILURE_SOLVER, culprit);
}

void solve_forget_error(SolveContext *context) {
  context->failure = FAILURE_NONE;
  if (context->forget_error) context->forget_error(context->owner);
}

bool solve_sample(SolveContext *context, const Word *state) {
  if (context->most_expansions && context->expansions > context->most_expansions)
    return solve_fail(context, FAILURE_BUDGET, NULL);
  size_t words = context->space->words;
  StateList *samples = &context->samples;
  if (samples->count == SOLVE_SAMPLES * words) {
    for (size_t i = 1; i < SOLVE_SAMPLES / 2; i++)
      words_copy(samples->items + i * words, samples->items + 2 * i * words, words);
    samples->count /= 2;
    context->sample_mask = 2 * context->sample_mask + 1;
  }
  state_list_add(samples, state, words);
  return !context->take_turn || context->take_turn(context->turn_taker);
}
