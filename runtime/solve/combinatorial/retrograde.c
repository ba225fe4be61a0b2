/* Who wins where values do not exist: in misère play, and in games with cycles. Retrograde analysis starts
   from the ends of play. The player to move wins if some move leaves the opponent lost, and loses if all
   leave the opponent winning; what is never settled so is a draw.

   A move in the space has one successor, or none if it ends play, and no state is a bare value. */
#include "runtime/solve/combinatorial/games.h"

#include "runtime/solve/graph/explorer.h"

/* A state with a player to move: an index into `distances`. */
typedef uint32_t TurnId;

/* A move that ends play, or leads to a turn that an earlier question settled. */
typedef struct ExitMove {
  TurnId from;
  OutcomeDistance after;
} ExitMove;

/* The work of one question. It covers the turns from `first` on, and its arrays are indexed from there. */
typedef struct RetrogradeRun {
  Retrograde *retrograde;
  SolveContext *context;
  size_t first;

  ARRAY(uint32_t) open_moves; /* of each turn: those not yet known to lose */
  Digraph edges, sources;     /* the moves between those turns, forwards and reversed */
  ARRAY(ExitMove) exits;
  ARRAY(TurnId) settled; /* nearest to the end first */
} RetrogradeRun;

void retrograde_free(Retrograde *retrograde) {
  table_free(&retrograde->table);
  ARRAY_FREE(&retrograde->distances);
}

static TurnId turn_of(const Retrograde *retrograde, StateId id, Player mover) {
  return retrograde->partizan ? 2 * id + mover : id;
}

/* For a player who has no move. */
static OutcomeDistance retrograde_ending(const Retrograde *retrograde) {
  return (OutcomeDistance){retrograde->misere ? GAME_WIN : GAME_LOSS, 0};
}

/* ---- Forwards: the graph ---- */

static void add_move(RetrogradeRun *analysis, Explorer *explorer, TurnId from, Player mover, Parts parts) {
  const Retrograde *retrograde = analysis->retrograde;
  if (parts.first == parts.end) {
    ARRAY_PUSH(&analysis->exits, {from, retrograde_ending(retrograde)});
    return;
  }
  TurnId to = turn_of(retrograde, explorer_follow(explorer, parts.first), player_opponent(mover));
  if (to >= analysis->first)
    digraph_add_edge(&analysis->edges, (uint32_t)(to - analysis->first));
  else if (retrograde->distances.items[to].outcome != GAME_DRAW)
    ARRAY_PUSH(&analysis->exits, {from, retrograde->distances.items[to]});
}

static void add_turn(RetrogradeRun *analysis, Explorer *explorer, Player mover) {
  Retrograde *retrograde = analysis->retrograde;
  const Expansion *expansion = &explorer->expansion;
  TurnId turn = turn_of(retrograde, explorer->at, mover);
  uint32_t moves = 0;
  for (size_t move = 0; move < expansion->move_count; move++) {
    if (retrograde->partizan && move_player(expansion, move) != mover) continue;
    add_move(analysis, explorer, turn, mover, move_parts(expansion, move));
    moves++;
  }
  ARRAY_PUSH(&retrograde->distances, {GAME_DRAW, 0});
  ARRAY_PUSH(&analysis->open_moves, moves);
  digraph_end_node(&analysis->edges);
}

static bool explore(RetrogradeRun *analysis, const Word *start) {
  Explorer explorer = explorer_start(analysis->context, &analysis->retrograde->table, start);
  EXPLORE (&explorer) {
    analysis->context->states++;
    if (!explorer_expand(&explorer)) break;
    add_turn(analysis, &explorer, PLAYER_LEFT);
    if (analysis->retrograde->partizan) add_turn(analysis, &explorer, PLAYER_RIGHT);
  }
  explorer_free(&explorer);
  return explorer_is_complete(&explorer);
}

/* ---- Backwards: the distances ---- */

static void settle(RetrogradeRun *analysis, TurnId turn, OutcomeDistance distance) {
  analysis->retrograde->distances.items[turn] = distance;
  ARRAY_PUSH(&analysis->settled, turn);
}

/* One of the moves of `turn` leaves the opponent with the distance `after`. */
static void learn(RetrogradeRun *analysis, TurnId turn, OutcomeDistance after) {
  if (analysis->retrograde->distances.items[turn].outcome != GAME_DRAW) return;
  if (after.outcome == GAME_LOSS)
    settle(analysis, turn, (OutcomeDistance){GAME_WIN, after.moves + 1});
  else if (!--analysis->open_moves.items[turn - analysis->first])
    settle(analysis, turn, (OutcomeDistance){GAME_LOSS, after.moves + 1});
}

static bool tell_sources(RetrogradeRun *analysis, TurnId turn) {
  const Digraph *sources = &analysis->sources;
  OutcomeDistance after = analysis->retrograde->distances.items[turn];
  EACH_EDGE (edge, sources, turn - analysis->first)
    learn(analysis, (TurnId)(analysis->first + sources->targets.items[edge]), after);
  return solve_spend(analysis->context, 1 + digraph_degree(sources, turn - analysis->first));
}

static int nearer_first(const void *a, const void *b) {
  uint32_t x = ((const ExitMove *)a)->after.moves, y = ((const ExitMove *)b)->after.moves;
  return (x > y) - (x < y);
}

/* Outcomes are passed back in the order of their distances, so a win is the quickest and a loss the
   slowest. */
static bool propagate(RetrogradeRun *analysis) {
  const OutcomeDistance *distances = analysis->retrograde->distances.items;
  for (size_t i = 0; i < analysis->open_moves.count; i++)
    if (!analysis->open_moves.items[i])
      settle(analysis, (TurnId)(analysis->first + i), retrograde_ending(analysis->retrograde));
  if (analysis->exits.count)
    qsort(analysis->exits.items, analysis->exits.count, sizeof(ExitMove), nearer_first);

  for (size_t told = 0, left = 0; told < analysis->settled.count || left < analysis->exits.count;) {
    uint32_t nearest =
        told < analysis->settled.count ? distances[analysis->settled.items[told]].moves : UINT32_MAX;
    if (left < analysis->exits.count && analysis->exits.items[left].after.moves <= nearest) {
      ExitMove way_out = analysis->exits.items[left++];
      learn(analysis, way_out.from, way_out.after);
    } else if (!tell_sources(analysis, analysis->settled.items[told++])) {
      return false;
    }
  }
  return true;
}

static bool analyse(Retrograde *retrograde, SolveContext *context, const Word *start) {
  RetrogradeRun analysis = {
      .retrograde = retrograde, .context = context, .first = retrograde->distances.count};
  bool ok = explore(&analysis, start);
  if (ok) analysis.sources = digraph_reverse(&analysis.edges, analysis.edges.count);
  digraph_free(&analysis.edges);
  ok = ok && propagate(&analysis);
  digraph_free(&analysis.sources);
  ARRAY_FREE(&analysis.open_moves);
  ARRAY_FREE(&analysis.exits);
  ARRAY_FREE(&analysis.settled);
  /* On an error, drop the partial result: its unsolved states would be read as draws. */
  if (!ok) retrograde_free(retrograde);
  return ok;
}

bool retrograde_solve(Retrograde *retrograde, SolveContext *context, const Word *state, Player mover,
                      OutcomeDistance *distance) {
  context->method = METHOD_RETROGRADE;
  if (!retrograde->table.words) retrograde->table = table_new(context->space);
  if (table_find(&retrograde->table, state) == STATE_NONE && !analyse(retrograde, context, state))
    return false;
  *distance = retrograde->distances.items[turn_of(retrograde, table_find(&retrograde->table, state), mover)];
  return true;
}
