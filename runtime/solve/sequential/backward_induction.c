/* Backward induction: a state's value is worked out once the values of all its successors are known. The
   recursion is kept on three stacks: the open states, their moves that wait for a value, and the successors
   that those wait for. No move is remembered once its state is closed. */
#include "runtime/solve/sequential/search.h"

typedef struct OpenState {
  Number best;
  size_t first_waiting;
} OpenState;

typedef struct WaitingMove {
  Number total; /* of the step and the parts valued so far */
  size_t parts_left;
} WaitingMove;

typedef struct Induction {
  Search *search;
  const Space *space;
  Known *known;
  ARRAY(OpenState) open;
  Trail open_states;
  ARRAY(WaitingMove) waiting;
  Trail awaited;
  Expansion expansion;
} Induction;

/* Lets a move wait for its parts. If it has none to wait for, it counts towards `best`. */
static void consider(Induction *induction, Transition step, Number *best) {
  const Objective *objective = &induction->space->objective;
  size_t words = induction->space->words;
  WaitingMove move = {transition_total(objective, step), 0};
  if (number_is_none(move.total)) return;
  for (size_t i = step.part_count; i--;) {
    const Word *part = step.parts + i * words;
    Cell cell = known_find(induction->known, part);
    if (cell_has_value(cell)) {
      number_replace(&move.total, total_join(objective, move.total, known_value(induction->known, cell)));
    } else {
      trail_add(&induction->awaited, part, words);
      move.parts_left++;
    }
  }
  if (move.parts_left)
    ARRAY_PUSH(&induction->waiting, move);
  else
    total_improve(objective, best, move.total);
}

/* Most of the time goes here, on moves with a small whole amount to a state with a small whole value. Those
   are summed as plain integers, which cannot overflow: one has 63 bits and the other 31. */
static Number consider_simple_sums(Induction *induction) {
  const Expansion *expansion = &induction->expansion;
  const Word *successors = expansion->successors.items;
  const Number *amounts = expansion->amounts.items;
  const Cell *cells = induction->known->direct;
  const uint64_t cell_count = induction->known->direct_count;
  Number best = NUMBER_NONE;
  int64_t least = INT64_MAX;
  for (size_t move = expansion->move_count; move--;) {
    Cell cell = successors[move] < cell_count ? cells[successors[move]] : CELL_UNKNOWN;
    if (cell & amounts[move].bits & 1) {
      int64_t sum = number_small(amounts[move]) + ((int32_t)cell >> 1);
      least = sum < least ? sum : least;
    } else if (cell == CELL_UNKNOWN && number_is_small(amounts[move])) {
      ARRAY_PUSH(&induction->awaited, successors[move]);
      ARRAY_PUSH(&induction->waiting, {amounts[move], 1});
    } else {
      consider(induction, (Transition){amounts[move], &successors[move], 1}, &best);
    }
  }
  if (least != INT64_MAX) total_improve(&induction->space->objective, &best, number_of_int(least));
  return best;
}

/* The last move comes first, so that the first ends up on top of the stack. */
static Number consider_moves(Induction *induction) {
  const Space *space = induction->space;
  const Expansion *expansion = &induction->expansion;
  if (expansion->terminal) return number_retain(total_of_ending(&space->objective, expansion));
  for (size_t at = 0; at < expansion->successors.count; at += space->words)
    known_prefetch(induction->known, expansion->successors.items + at);
  if (space->simple && induction->known->direct && space->objective.total == TOTAL_SUM)
    return consider_simple_sums(induction);
  Number best = NUMBER_NONE;
  for (size_t move = expansion->move_count; move--;)
    consider(induction, transition_at(space, expansion, move), &best);
  return best;
}

/* Many states need wait for nothing, and are closed at once. */
static bool open_state(Induction *induction, const Word *part) {
  size_t words = induction->space->words, first_waiting = induction->waiting.count;
  trail_add(&induction->open_states, part, words); /* `part` may move when the stacks grow */
  const Word *state = induction->open_states.items + induction->open_states.count - words;
  if (!inquiry_expand(induction->search->inquiry, state, &induction->expansion)) return false;
  induction->search->effort.states++;
  Number best = consider_moves(induction);
  if (induction->waiting.count == first_waiting) {
    known_store(induction->known, state, best);
    induction->open_states.count -= words;
  } else {
    known_mark(induction->known, state, CELL_OPEN);
    ARRAY_PUSH(&induction->open, {best, first_waiting});
  }
  return true;
}

static void close_state(Induction *induction) {
  induction->open_states.count -= induction->space->words;
  known_store(induction->known, induction->open_states.items + induction->open_states.count,
              ARRAY_POP(&induction->open).best);
}

/* Gives the newest waiting move the value of the part that it waits for. */
static void deliver(Induction *induction, Number value) {
  const Objective *objective = &induction->space->objective;
  WaitingMove *move = &ARRAY_LAST(&induction->waiting);
  induction->awaited.count -= induction->space->words;
  number_replace(&move->total, total_join(objective, move->total, value));
  if (!--move->parts_left)
    total_improve(objective, &ARRAY_LAST(&induction->open).best, ARRAY_POP(&induction->waiting).total);
}

static Progress refuse_cycle(Induction *induction, const Word *again) {
  Search *search = induction->search;
  size_t words = induction->space->words, at = 0;
  while (!state_equal(induction->open_states.items + at, again, words)) at += words;
  search->inquiry->cycle.count = search->solver->cycle_moves.count = 0;
  trail_add(&search->inquiry->cycle, induction->open_states.items + at, induction->open_states.count - at);
  trail_add(&search->inquiry->cycle, again, words);
  return progress_of(solver_fail(search->solver, search->inquiry, FAULT_CYCLE, again));
}

static Progress induce(Induction *induction, uint64_t most_states) {
  Search *search = induction->search;
  if (!open_state(induction, search->start)) return PROGRESS_FAILED;
  while (induction->open.count) {
    if (induction->waiting.count == ARRAY_LAST(&induction->open).first_waiting) {
      close_state(induction);
      continue;
    }
    const Word *part = induction->awaited.items + induction->awaited.count - induction->space->words;
    Cell cell = known_find(induction->known, part);
    if (cell_has_value(cell))
      deliver(induction, known_value(induction->known, cell));
    else if (cell == CELL_OPEN)
      return search->solver->method == METHOD_BACKWARD_INDUCTION ? refuse_cycle(induction, part)
                                                                 : PROGRESS_CYCLE;
    else if (search->effort.states >= most_states)
      return PROGRESS_UNFINISHED;
    else if (!open_state(induction, part))
      return PROGRESS_FAILED;
  }
  search->value = number_retain(known_value(induction->known, known_find(induction->known, search->start)));
  return PROGRESS_SOLVED;
}

/* The states that were closed keep their values. */
static void induction_free(Induction *induction) {
  for (size_t at = 0; at < induction->open_states.count; at += induction->space->words)
    known_mark(induction->known, induction->open_states.items + at, CELL_UNKNOWN);
  ARRAY_EACH (open, &induction->open) number_release(open->best);
  ARRAY_EACH (move, &induction->waiting) number_release(move->total);
  ARRAY_FREE(&induction->open);
  ARRAY_FREE(&induction->open_states);
  ARRAY_FREE(&induction->waiting);
  ARRAY_FREE(&induction->awaited);
  expansion_free(&induction->expansion);
}

Progress backward_induction(Search *search, uint64_t most_states) {
  Induction induction = {.search = search, .space = search->solver->space, .known = &search->solver->known};
  if (search->effort.method != METHOD_BACKWARD_INDUCTION)
    search->effort = (Effort){METHOD_BACKWARD_INDUCTION, 0};
  Progress progress = induce(&induction, most_states);
  induction_free(&induction);
  return progress;
}
