#include "runtime/solve/combinatorial/win_search.h"

#include "runtime/solve/graph/explorer.h"

enum {
  SMALL_GAME = 10000, /* positions */
  FEW_KEYS = 1 << 20, /* the positions of such a space are valued at once, in a direct table */
  MOST_MOVES = 1024,  /* more are the mark of a heap game, whose Grundy numbers are far quicker */
  MOST_SEARCHES = 16, /* a part that turns up beside more sums than this is valued instead */
  FAIR_TRIAL = 1024,  /* couples */
  SEARCH_SHARE = 4,   /* its turns are so many times as long as those of the values */
};

typedef enum Fate { FATE_UNKNOWN, FATE_OPEN, FATE_WIN, FATE_LOSS } Fate; /* for the mover */

typedef struct SearchedPart {
  const Game *value; /* NULL until it is needed */
  uint32_t moves[2]; /* by player, once it is counted */
  uint32_t searches;
  uint8_t fates[2]; /* by mover, when it is played alone */
  bool is_counted;
} SearchedPart;

/* A position, played beside a game of known value. */
typedef struct Couple {
  StateId part; /* STATE_NONE if there is only the rest */
  const Game *rest;
  Player mover;
} Couple;

typedef struct SearchedMove {
  Parts parts;      /* in the run's `successors` */
  const Game *rest; /* after the move */
  uint32_t ordinal; /* NO_MOVE for a move in the rest */
  int64_t promise;
} SearchedMove;

typedef struct CoupleFrame {
  Couple couple;
  size_t first_move, first_successor;
} CoupleFrame;

/* The work of one turn. */
typedef struct WinRun {
  WinSearch *search;
  SolveContext *context;
  Expansion expansion;
  ARRAY(CoupleFrame) frames;
  ARRAY(SearchedMove) moves; /* that the frames have yet to try, the likeliest last */
  Indices successors;
} WinRun;

void win_search_free(WinSearch *search) {
  table_free(&search->states);
  table_free(&search->couples);
  table_free(&search->nearest);
  ARRAY_FREE(&search->parts);
  ARRAY_FREE(&search->fates);
}

static bool give_up(WinRun *run) {
  run->search->is_unfit = true;
  return false;
}

/* ---- Parts ---- */

static StateId meet(WinRun *run, const Word *state) {
  bool is_new;
  StateId id = table_add(&run->search->states, state, &is_new);
  if (is_new) ARRAY_PUSH(&run->search->parts, {0});
  return id;
}

static Player next_mover(const WinSearch *search, Player mover) {
  return search->partizan ? player_opponent(mover) : mover;
}

/* A part that is known, stands for a bare value or has no move gets its value here. */
static bool expand_part(WinRun *run, StateId id) {
  WinSearch *search = run->search;
  SearchedPart *part = &search->parts.items[id];
  const Word *state = table_key(&search->states, id);
  Expansion *expansion = &run->expansion;
  expansion_clear(expansion);
  if (!solve_known(run->context, state, &expansion->constant)) return false;
  if (!expansion->constant && !solve_expand(run->context, state, expansion)) return false;
  if (expansion->move_count > MOST_MOVES) return give_up(run);
  if (part->is_counted) return true;
  part->is_counted = true;
  search->counted++;
  run->context->states++;
  for (size_t move = 0; move < expansion->move_count; move++) part->moves[move_player(expansion, move)]++;
  if (!expansion->move_count) part->value = expansion->constant ? expansion->constant : search->zero;
  return true;
}

static bool value_part(WinRun *run, StateId id) {
  WinSearch *search = run->search;
  SearchedPart *part = &search->parts.items[id];
  return part->value ||
         search->value(search->owner, run->context, table_key(&search->states, id), &part->value);
}

static size_t mobility(const SearchedPart *part) {
  return (size_t)part->moves[PLAYER_LEFT] + part->moves[PLAYER_RIGHT];
}

/* ---- Couples ---- */

/* The couple that a move leads to. It values all of the move's parts but one. */
static bool follow(WinRun *run, const SearchedMove *move, Player mover, Couple *after) {
  const SearchedPart *parts = run->search->parts.items;
  const StateId *successors = run->successors.items;
  size_t largest = SIZE_MAX;
  for (size_t i = move->parts.first; i < move->parts.end; i++)
    if (!parts[successors[i]].value &&
        (largest == SIZE_MAX || mobility(&parts[successors[i]]) > mobility(&parts[successors[largest]])))
      largest = i;
  *after = (Couple){largest == SIZE_MAX ? STATE_NONE : successors[largest], move->rest,
                    next_mover(run->search, mover)};
  for (size_t i = move->parts.first; i < move->parts.end; i++) {
    if (i == largest) continue;
    if (!value_part(run, successors[i])) return false;
    after->rest = game_add(run->search->store, after->rest, parts[successors[i]].value);
  }
  return after->rest || give_up(run);
}

static void couple_key(Couple couple, Word key[2]) {
  key[0] = (Word)couple.part << 1 | couple.mover;
  key[1] = (uintptr_t)couple.rest;
}

static void set_fate(WinSearch *search, Couple couple, Fate fate) {
  if (couple.rest == search->zero) {
    search->parts.items[couple.part].fates[couple.mover] = (uint8_t)fate;
    return;
  }
  Word key[2];
  bool is_new;
  couple_key(couple, key);
  uint32_t id = table_add(&search->couples, key, &is_new);
  if (is_new) ARRAY_PUSH(&search->fates, FATE_UNKNOWN);
  search->fates.items[id] = (uint8_t)fate;
}

static Fate fate_of(const WinSearch *search, Couple couple) {
  const Game *value = couple.part == STATE_NONE ? search->zero : search->parts.items[couple.part].value;
  if (!value && couple.rest == search->zero)
    return (Fate)search->parts.items[couple.part].fates[couple.mover];
  if (!value) {
    Word key[2];
    couple_key(couple, key);
    uint32_t id = table_find(&search->couples, key);
    return id == TABLE_NONE ? FATE_UNKNOWN : (Fate)search->fates.items[id];
  }
  bool is_lost = game_as_good(search->store, (Side)player_opponent(couple.mover), value,
                              game_negate(search->store, couple.rest));
  return game_failed(search->store) ? FATE_UNKNOWN : is_lost != search->misere ? FATE_LOSS : FATE_WIN;
}

/* ---- Moves ---- */

/* Of the part that was expanded last. */
static SearchedMove move_in_part(WinRun *run, Couple couple, uint32_t ordinal) {
  const Expansion *expansion = &run->expansion;
  Parts parts = move_parts(expansion, ordinal);
  size_t first = run->successors.count;
  for (size_t i = parts.first; i < parts.end; i++)
    ARRAY_PUSH(&run->successors, meet(run, expansion_successor(expansion, run->search->states.words, i)));
  return (SearchedMove){{first, run->successors.count}, couple.rest, ordinal, 0};
}

/* The opponent's fate after the move, from what is at hand. */
static Fate fate_after(WinRun *run, const SearchedMove *move, Player mover) {
  if (move->parts.end - move->parts.first == 1) /* the commonest case */
    return fate_of(run->search, (Couple){run->successors.items[move->parts.first], move->rest,
                                         next_mover(run->search, mover)});
  size_t without_value = 0;
  for (size_t i = move->parts.first; i < move->parts.end; i++)
    without_value += !run->search->parts.items[run->successors.items[i]].value;
  Couple after;
  return without_value <= 1 && follow(run, move, mover, &after) ? fate_of(run->search, after) : FATE_UNKNOWN;
}

static bool count_parts(WinRun *run, const SearchedMove *move) {
  for (size_t i = move->parts.first; i < move->parts.end; i++) {
    StateId id = run->successors.items[i];
    if (!run->search->parts.items[id].is_counted && !expand_part(run, id)) return false;
  }
  return true;
}

/* A move promises more if it leaves the opponent few moves, and its player many. */
static int64_t promise_of(const WinRun *run, const SearchedMove *move, Player mover) {
  const WinSearch *search = run->search;
  int64_t promise = 0;
  for (size_t i = move->parts.first; i < move->parts.end; i++) {
    const uint32_t *moves = search->parts.items[run->successors.items[i]].moves;
    promise += (search->partizan ? (int64_t)moves[mover] : 0) - moves[next_mover(search, mover)];
  }
  return promise;
}

static int likeliest_last(const void *a, const void *b) {
  const SearchedMove *x = a, *y = b;
  if (x->promise != y->promise) return x->promise < y->promise ? -1 : 1;
  if (x->ordinal != y->ordinal) return x->ordinal > y->ordinal ? -1 : 1;
  return game_order(x->rest, y->rest);
}

/* ---- The search ---- */

static void leave(WinRun *run, Fate fate) {
  CoupleFrame frame = ARRAY_POP(&run->frames);
  set_fate(run->search, frame.couple, fate);
  run->moves.count = frame.first_move;
  run->successors.count = frame.first_successor;
}

static void leave_all(WinRun *run) {
  while (run->frames.count) leave(run, FATE_UNKNOWN);
}

/* Keeps a move for the top frame to try, unless its result is known. False if it wins, which ends the frame.
 */
static bool offer(WinRun *run, SearchedMove move, Player mover) {
  Fate reply = fate_after(run, &move, mover);
  if (reply == FATE_LOSS)
    leave(run, FATE_WIN);
  else if (reply != FATE_WIN)
    ARRAY_PUSH(&run->moves, move);
  return reply != FATE_LOSS;
}

/* For the top frame, whose part was expanded last. */
static bool list_moves(WinRun *run, Couple couple) {
  GameStore *store = run->search->store;
  size_t first = run->moves.count, at = run->successors.count;
  size_t in_rest = game_option_count(store, couple.rest, (Side)couple.mover);
  if (in_rest > MOST_MOVES) return give_up(run);
  ARRAY_PUSH(&run->successors, couple.part);
  for (uint32_t i = 0; i < run->expansion.move_count; i++)
    if (move_player(&run->expansion, i) == couple.mover &&
        !offer(run, move_in_part(run, couple, i), couple.mover))
      return true;
  for (size_t i = 0; i < in_rest; i++) {
    const Game *rest = game_option(store, couple.rest, (Side)couple.mover, i);
    if (game_failed(store)) return give_up(run);
    if (!offer(run, (SearchedMove){{at, at + 1}, rest, NO_MOVE, 0}, couple.mover)) return true;
  }
  for (size_t i = first; i < run->moves.count && !run->search->keeps_order; i++) {
    if (!count_parts(run, &run->moves.items[i])) return false;
    run->moves.items[i].promise = promise_of(run, &run->moves.items[i], couple.mover);
  }
  if (run->moves.count > first)
    qsort(run->moves.items + first, run->moves.count - first, sizeof *run->moves.items, likeliest_last);
  return true;
}

/* As in Chomp, where nearly every position whose moves are counted has to be searched too. Canonical forms
   cost so much that a partizan game gains even then. */
static bool prunes_too_little(const WinRun *run) {
  const WinSearch *search = run->search;
  bool is_hasty = run->context->budget->eager && !run->context->space->may_split;
  return !search->partizan && !search->keeps_order && search->entered > (is_hasty ? 2 : FAIR_TRIAL) &&
         search->entered > search->counted / 3 * 2;
}

/* In written order it meets a third of the positions or more, and each costs more than a Grundy number. That
   is a loss where play is very long, as the stack then holds most of the game; and where the positions fill
   the space, as Grundy numbers are then read from a direct table. */
static bool is_dearer_than_values(const WinRun *run) {
  enum { MOST_WAITING_MOVES = 1 << 16, SPARSE = 64 };
  const WinSearch *search = run->search;
  uint64_t keys = run->context->space->key_count;
  bool is_dense = keys && search->states.count > keys / SPARSE && !run->context->budget->eager;
  return search->keeps_order && (run->moves.count > MOST_WAITING_MOVES || (is_dense && !search->misere));
}

/* Opens a frame, unless the fate turns up on the way or the search starts again. */
static bool enter(WinRun *run, Couple couple) {
  WinSearch *search = run->search;
  if (game_failed(search->store) || is_dearer_than_values(run)) return give_up(run);
  if (prunes_too_little(run)) {
    /* A part may be searched beside many sums, but needs only one Grundy number. */
    if (run->context->space->may_split) return give_up(run);
    search->keeps_order = true;
    leave_all(run);
    return true;
  }
  if (!search->misere && search->parts.items[couple.part].searches++ >= MOST_SEARCHES)
    return value_part(run, couple.part);
  if (!expand_part(run, couple.part)) return false;
  if (search->parts.items[couple.part].value) return true;
  search->entered++;
  set_fate(search, couple, FATE_OPEN);
  ARRAY_PUSH(&run->frames, {couple, run->moves.count, run->successors.count});
  return list_moves(run, couple);
}

static bool work_on_top(WinRun *run) {
  CoupleFrame frame = ARRAY_LAST(&run->frames);
  if (run->moves.count == frame.first_move) {
    leave(run, FATE_LOSS);
    return true;
  }
  Couple after;
  if (!follow(run, &ARRAY_LAST(&run->moves), frame.couple.mover, &after)) return false;
  switch (fate_of(run->search, after)) {
  case FATE_UNKNOWN: return enter(run, after);
  case FATE_OPEN: return give_up(run);
  case FATE_LOSS: leave(run, FATE_WIN); return true;
  default: run->moves.count--; return true;
  }
}

static bool decide(WinRun *run, Couple couple, GameOutcome *outcome) {
  Fate fate;
  while ((fate = fate_of(run->search, couple)) == FATE_UNKNOWN) {
    if (!enter(run, couple)) return false;
    while (run->frames.count)
      if (!work_on_top(run)) return false;
  }
  *outcome = fate == FATE_WIN ? GAME_WIN : GAME_LOSS;
  return true;
}

static bool find_winning_moves(WinRun *run, Couple start, Ordinals *best) {
  if (!solve_expand(run->context, table_key(&run->search->states, start.part), &run->expansion)) return false;
  for (uint32_t i = 0; i < run->expansion.move_count; i++)
    if (move_player(&run->expansion, i) == start.mover) {
      SearchedMove move = move_in_part(run, start, i);
      ARRAY_PUSH(&run->moves, move);
    }
  best->count = 0;
  for (size_t i = 0; i < run->moves.count; i++) {
    SearchedMove move = run->moves.items[i];
    Couple after;
    GameOutcome reply;
    if (!count_parts(run, &move) || !follow(run, &move, start.mover, &after) || !decide(run, after, &reply))
      return false;
    if (reply == GAME_LOSS) ARRAY_PUSH(best, move.ordinal);
  }
  return true;
}

static bool run_search(WinSearch *search, SolveContext *context, const Word *state, Request request,
                       Result *result) {
  WinRun run = {.search = search, .context = context};
  Couple start = {meet(&run, state), request.beside ? request.beside : search->zero,
                  search->partizan ? request.mover : PLAYER_LEFT};
  result->exact = request.wants & WANT_BEST ? find_winning_moves(&run, start, &result->best)
                                            : decide(&run, start, &result->outcome.outcome);
  leave_all(&run);
  expansion_free(&run.expansion);
  ARRAY_FREE(&run.frames);
  ARRAY_FREE(&run.moves);
  ARRAY_FREE(&run.successors);
  if (result->exact || context->budget->overrun) result->method = context->method = METHOD_WIN_SEARCH;
  return result->exact;
}

/* ---- Taking turns ---- */

/* Goes on after the end of a turn, and after whatever the other methods may not mind. */
static bool recover(WinSearch *search, SolveContext *context) {
  if (context->budget->overrun) return solve_fail(context, FAILURE_BUDGET, NULL);
  if (context->failure == FAILURE_MODEL) return false;
  search->is_unfit |= context->failure == FAILURE_SOLVER || game_failed(search->store);
  Buffer reason = {0};
  if (game_failed(search->store)) game_take_failure(search->store, &reason);
  buffer_free(&reason);
  context->failure = FAILURE_NONE;
  context->fault = FAULT_NONE;
  return true;
}

/* What the search has left of its turn serves the next question. */
static bool take_turns(WinSearch *search, SolveContext *context, const Word *state, Request request,
                       Result *result) {
  uint64_t keys = context->space->key_count, turn = keys && keys <= FEW_KEYS ? 2 * FEW_KEYS : SMALL_GAME;
  while (!search->is_unfit && !result->exact) {
    if (search->turn_left) {
      uint64_t end = context->most_expansions = context->expansions + search->turn_left;
      run_search(search, context, state, request, result);
      search->turn_left = end > context->expansions ? end - context->expansions : 0;
    } else {
      context->most_expansions = context->expansions + turn;
      if (search->value(search->owner, context, state, &result->form)) return true;
      /* Without splits the search meets no more positions than the values would. */
      search->turn_left = context->space->may_split ? SEARCH_SHARE * turn : UINT32_MAX;
      turn += turn / 2;
    }
    if (!recover(search, context)) return false;
  }
  return true;
}

bool win_search_solve(WinSearch *search, SolveContext *context, const Word *state, Request request,
                      Result *result) {
  if (!search->states.words) {
    search->zero = game_of_nimber(search->store, 0);
    search->states = table_new(context->space);
    search->nearest = table_new(context->space);
    search->couples = table_of_words(2, 0);
    if (context->budget->eager) search->turn_left = SMALL_GAME;
  }
  if (search->misere) {
    if (!search->turn_left) reach_within(context, state, SMALL_GAME, &search->nearest);
    if (search->nearest.count > SMALL_GAME) search->turn_left = UINT32_MAX;
    return search->is_unfit || !search->turn_left || run_search(search, context, state, request, result) ||
           recover(search, context);
  }
  bool solved = take_turns(search, context, state, request, result);
  context->most_expansions = 0;
  return solved;
}
