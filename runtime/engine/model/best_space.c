#include "runtime/engine/model/best_space.h"

#include "runtime/engine/model/ask.h"

static Number *amount_of(const Space *space, Expansion *expansion, size_t move) {
  if (space->simple) return &expansion->amounts.items[move];
  return &expansion->outcomes.items[expansion->moves.items[move].outcome].amount;
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  BestSpace *self = context;
  if (!ask_best(self->task, state, &self->best)) return false;
  if (!self->plain.expand(self->plain.context, state, expansion))
    return solve_fail(&self->task->context, FAILURE_MODEL, state);
  if (!number_is_infinite(expansion->terminal_amount))
    number_replace(&expansion->terminal_amount, NUMBER_ZERO);
  for (size_t move = 0; move < expansion->move_count; move++)
    number_replace(amount_of(&self->space, expansion, move), NUMBER_INFINITY);
  ARRAY_EACH (move, &self->best) *amount_of(&self->space, expansion, *move) = NUMBER_ZERO;
  return true;
}

void best_space_open(BestSpace *self, Task *task) {
  Space plain = model_space_plain(task->space);
  *self = (BestSpace){.space = {.words = plain.words,
                                .finite = true, /* all its states have been solved */
                                .simple = plain.simple,
                                .may_split = plain.may_split,
                                .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                                .context = self,
                                .expand = expand},
                      .plain = plain,
                      .task = task};
}

void best_space_close(BestSpace *self) {
  ARRAY_FREE(&self->best);
}
