/* Runs a kernel on many states. Any thread may be here. */
#include "runtime/native/kernel.h"

static ALWAYS_INLINE void expand_all(const PureKernel *pure, bool is_simple, const Word *states, size_t count,
                                     ExpansionBatch *batch) {
  const KernelExpand expand = pure->expand;
  const int64_t *tables = pure->space.tables;
  const size_t words = pure->words, room = batch->room, amount_step = !pure->unit_steps;
  BatchEntry *entries = batch->entries;
  KernelOutput output = {batch->successors, batch->amounts, batch->moves,
                         batch->outcomes,   .room = room,   .unreduced = batch->unreduced};
  size_t parts = 0, moves = 0, outcomes = 0, i = 0;
  for (; i < count; i++, states += words) {
    KernelStatus status =
        *states > pure->space.last_packed ? KERNEL_DECLINED : expand(states, &output, tables);
    entries[i] = (BatchEntry){(uint32_t)parts, (uint32_t)moves, (uint32_t)outcomes, BATCH_MOVES,
                              (uint8_t)output.mover};
    if (UNLIKELY(status != KERNEL_DONE)) {
      if (status == KERNEL_FULL) break;
      entries[i].status = status == KERNEL_TERMINAL ? BATCH_TERMINAL : BATCH_LEFT_OUT;
      batch->endings[i] = output.terminal_amount;
      continue;
    }
    parts += output.part_count;
    moves += output.move_count;
    output.successors += output.part_count * words;
    if (is_simple) {
      output.amounts += output.move_count * amount_step;
      if (UNLIKELY(output.unreduced)) output.unreduced += output.part_count * words;
    } else if (output.moves) {
      outcomes += output.outcome_count;
      output.moves += output.move_count;
      output.outcomes += output.outcome_count;
    }
    output.room = room - size_max(parts, outcomes);
  }
  for (batch->fitted = i; i <= count; i++)
    entries[i] = (BatchEntry){(uint32_t)parts, (uint32_t)moves, (uint32_t)outcomes, BATCH_LEFT_OUT, 0};
}

void kernel_expand_batch(const PureSpace *space, const Word *states, size_t count, ExpansionBatch *batch) {
  /* A copy, since the solver's thread keeps writing its count beside these. */
  const PureKernel *shared = (const PureKernel *)space;
  const PureKernel pure = {{.last_packed = space->last_packed, .tables = space->tables},
                           shared->expand,
                           shared->words,
                           shared->unit_steps};
  if (batch->amounts)
    expand_all(&pure, true, states, count, batch);
  else
    expand_all(&pure, false, states, count, batch);
}

int64_t kernel_list_moves(const PureSpace *space, const Word *state, Word *successors, Number *amounts,
                          size_t room) {
  KernelOutput output;
  output.successors = successors;
  output.amounts = amounts;
  output.unreduced = NULL;
  output.room = room;
  KernelStatus status = ((const PureKernel *)space)->expand(state, &output, space->tables);
  return status == KERNEL_DONE ? (int64_t)output.move_count : -1;
}
