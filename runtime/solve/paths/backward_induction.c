/* Backward induction: a state's value is worked out once the values of all its successors are known. The
   recursion is kept on three stacks: the open states, their moves that wait for a value, and the successors
   that those wait for. No move is remembered once its state is closed. */
#include "runtime/solve/paths/sweep.h"

typedef struct OpenState {
  Number best;
  size_t first_waiting;
} OpenState;

typedef struct WaitingMove {
  Number total; /* of the step and the parts valued so far */
  size_t parts_left;
} WaitingMove;

typedef struct BackwardInduction {
  PathSearch *search;
  const Space *space;
  DpTable *dp;
  ARRAY(OpenState) open;
  StateList open_states;
  ARRAY(WaitingMove) waiting;
  StateList awaited;
  Expansion expansion;
  bool has_swept;
} BackwardInduction;

/* Lets a move wait for its parts. If it has none to wait for, it counts towards `best`. */
static void consider(BackwardInduction *induction, Transition step, Number *best) {
  const Objective *objective = &induction->space->objective;
  size_t words = induction->space->words;
  WaitingMove move = {transition_total(objective, step), 0};
  if (number_is_none(move.total)) return;
  for (size_t i = step.part_count; i--;) {
    const Word *part = step.parts + i * words;
    DpCell cell = dp_find(induction->dp, part);
    if (dp_has_value(cell)) {
      number_replace(&move.total, total_join(objective, move.total, dp_value(induction->dp, cell)));
    } else {
      state_list_add(&induction->awaited, part, words);
      move.parts_left++;
    }
  }
  if (move.parts_left)
    ARRAY_PUSH(&induction->waiting, move);
  else
    total_improve(objective, best, move.total);
}

static LeastTotal consider_plain_sums(BackwardInduction *induction) {
  const Expansion *expansion = &induction->expansion;
  const Word *successors = expansion->successors.items;
  const Number *amounts = expansion->amounts.items;
  const size_t words = induction->space->words;
  LeastTotal least = DP_NO_TOTAL;
  Number other = NUMBER_NONE;
  for (size_t move = expansion->move_count; move--;) {
    const Word *next = successors + move * words;
    DpCell cell = dp_find(induction->dp, next);
    if (dp_offer(induction->dp, &least, amounts[move], cell)) continue;
    if (cell == DP_UNKNOWN && words == 1 && number_is_small(amounts[move])) {
      ARRAY_PUSH(&induction->awaited, *next);
      ARRAY_PUSH(&induction->waiting, {amounts[move], 1});
    } else {
      consider(induction, (Transition){amounts[move], next, 1}, &other);
    }
  }
  least.other = other;
  return least;
}

/* The last move comes first, so that the first ends up on top of the stack. */
static LeastTotal consider_moves(BackwardInduction *induction) {
  const Space *space = induction->space;
  const Expansion *expansion = &induction->expansion;
  for (size_t at = 0; at < expansion->successors.count; at += space->words)
    dp_prefetch(induction->dp, expansion->successors.items + at);
  if (!expansion->terminal && dp_adds_plainly(space)) return consider_plain_sums(induction);
  LeastTotal least = DP_NO_TOTAL;
  least.other = number_retain(total_of_ending(&space->objective, expansion));
  for (size_t move = expansion->terminal ? 0 : expansion->move_count; move--;)
    consider(induction, transition_at(space, expansion, move), &least.other);
  return least;
}

/* Many states need wait for nothing, and are closed at once. */
static bool open_state(BackwardInduction *induction, const Word *part) {
  size_t words = induction->space->words, first_waiting = induction->waiting.count;
  state_list_add(&induction->open_states, part, words); /* `part` may move when the stacks grow */
  const Word *state = induction->open_states.items + induction->open_states.count - words;
  if (!solve_expand(induction->search->context, state, &induction->expansion)) return false;
  induction->search->result.state_count++;
  LeastTotal least = consider_moves(induction);
  if (induction->waiting.count == first_waiting) {
    dp_store_least(induction->dp, induction->space, state, least);
    induction->open_states.count -= words;
  } else {
    dp_mark(induction->dp, state, DP_OPEN);
    ARRAY_PUSH(&induction->open,
               {dp_least(induction->dp, &induction->space->objective, least), first_waiting});
  }
  return true;
}

static void close_state(BackwardInduction *induction) {
  induction->open_states.count -= induction->space->words;
  const Word *state = induction->open_states.items + induction->open_states.count;
  LeastTotal least = DP_NO_TOTAL;
  least.other = ARRAY_POP(&induction->open).best;
  dp_store_least(induction->dp, induction->space, state, least);
}

/* Gives the newest waiting move the value of the part that it waits for. */
static void deliver(BackwardInduction *induction, Number value) {
  const Objective *objective = &induction->space->objective;
  WaitingMove *move = &ARRAY_LAST(&induction->waiting);
  induction->awaited.count -= induction->space->words;
  number_replace(&move->total, total_join(objective, move->total, value));
  if (!--move->parts_left)
    total_improve(objective, &ARRAY_LAST(&induction->open).best, ARRAY_POP(&induction->waiting).total);
}

static SearchStatus refuse_cycle(BackwardInduction *induction, const Word *again) {
  PathSearch *search = induction->search;
  size_t words = induction->space->words, at = 0;
  while (!words_equal(induction->open_states.items + at, again, words)) at += words;
  search->context->cycle.count = search->context->cycle_moves.count = 0;
  state_list_add(&search->context->cycle, induction->open_states.items + at,
                 induction->open_states.count - at);
  state_list_add(&search->context->cycle, again, words);
  return status_of(solve_fault(search->context, FAULT_CYCLE, again));
}

static inline bool is_time_to_sweep(const BackwardInduction *induction) {
  enum { STATES_BETWEEN_LOOKS = 1024 };
  const PathSearch *search = induction->search;
  return UNLIKELY(search->result.state_count % STATES_BETWEEN_LOOKS == 0 || search->context->budget->eager) &&
         !induction->has_swept && sweep_suits(search);
}

static bool sweep(BackwardInduction *induction) {
  induction->has_swept = true;
  return sweep_table(induction->search);
}

static SearchStatus induce(BackwardInduction *induction) {
  PathSearch *search = induction->search;
  if (!open_state(induction, search->start)) return SEARCH_FAILED;
  while (induction->open.count) {
    if (induction->waiting.count == ARRAY_LAST(&induction->open).first_waiting) {
      close_state(induction);
      continue;
    }
    const Word *part = induction->awaited.items + induction->awaited.count - induction->space->words;
    DpCell cell = dp_find(induction->dp, part);
    if (dp_has_value(cell))
      deliver(induction, dp_value(induction->dp, cell));
    else if (cell == DP_OPEN)
      return search->solver->method == METHOD_BACKWARD_INDUCTION ? refuse_cycle(induction, part)
                                                                 : SEARCH_CYCLE;
    else if (search->result.state_count >= search->most_states)
      return SEARCH_UNFINISHED;
    else if (is_time_to_sweep(induction) ? !sweep(induction) : !open_state(induction, part))
      return SEARCH_FAILED;
  }
  result_settle(&search->result,
                number_retain(dp_value(induction->dp, dp_find(induction->dp, search->start))));
  return SEARCH_SOLVED;
}

/* The states that were closed keep their values. */
static void induction_free(BackwardInduction *induction) {
  for (size_t at = 0; at < induction->open_states.count; at += induction->space->words)
    dp_mark(induction->dp, induction->open_states.items + at, DP_UNKNOWN);
  ARRAY_EACH (open, &induction->open) number_release(open->best);
  ARRAY_EACH (move, &induction->waiting) number_release(move->total);
  ARRAY_FREE(&induction->open);
  ARRAY_FREE(&induction->open_states);
  ARRAY_FREE(&induction->waiting);
  ARRAY_FREE(&induction->awaited);
  expansion_free(&induction->expansion);
}

SearchStatus backward_induction(PathSearch *search) {
  BackwardInduction induction = {.search = search, .space = search->solver->space, .dp = &search->solver->dp};
  SearchStatus status = induce(&induction);
  induction_free(&induction);
  return status;
}
