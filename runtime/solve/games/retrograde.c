#include "runtime/solve/games/retrograde.h"

#include "runtime/solve/games/moves.h"

/* A state with a player to move: an index into `prospects`. */
typedef uint32_t Turn;

typedef struct Edge {
  Turn from, to;
} Edge;

/* A move that ends play, or leads to a turn that an earlier question settled. */
typedef struct Exit {
  Turn from;
  Prospect after;
} Exit;

/* One question. It covers the turns from `first` on, and its arrays are indexed from there. */
typedef struct Analysis {
  Retrograde *retrograde;
  Inquiry *inquiry;
  size_t first;

  ARRAY(uint32_t) open_moves; /* of each turn: those not yet known to lose */
  ARRAY(Edge) edges;
  ARRAY(Exit) exits;
  size_t *first_source; /* the moves into turn t come from sources[first_source[t]] and on */
  Turn *sources;
  ARRAY(Turn) settled; /* nearest to the end first */
} Analysis;

Retrograde retrograde_new(const Space *space, bool partizan, bool misere) {
  return (Retrograde){.partizan = partizan, .misere = misere, .table = table_new(space)};
}

void retrograde_free(Retrograde *retrograde) {
  table_free(&retrograde->table);
  ARRAY_FREE(&retrograde->prospects);
}

static Turn turn_of(const Retrograde *retrograde, StateId id, Player mover) {
  return retrograde->partizan ? 2 * id + mover : id;
}

/* ---- Forwards: the graph ---- */

static StateId meet(Analysis *analysis, const Word *state) {
  Retrograde *retrograde = analysis->retrograde;
  bool is_new;
  StateId id = table_add(&retrograde->table, state, &is_new);
  for (int i = 0; is_new && i <= retrograde->partizan; i++) {
    ARRAY_PUSH(&retrograde->prospects, {FATE_DRAW, 0});
    ARRAY_PUSH(&analysis->open_moves, 0);
  }
  return id;
}

static void add_move(Analysis *analysis, StateId id, const Expansion *expansion, size_t move) {
  Retrograde *retrograde = analysis->retrograde;
  Player mover = move_player(expansion, move);
  Parts parts = move_parts(expansion, move);
  Turn from = turn_of(retrograde, id, mover);
  analysis->open_moves.items[from - analysis->first]++;
  if (parts.first == parts.end) {
    ARRAY_PUSH(&analysis->exits, {from, retrograde_ending(retrograde)});
    return;
  }
  StateId next = meet(analysis, expansion_successor(expansion, retrograde->table.words, parts.first));
  Turn to = turn_of(retrograde, next, player_opponent(mover));
  if (to >= analysis->first)
    ARRAY_PUSH(&analysis->edges, {from, to});
  else if (retrograde->prospects.items[to].fate != FATE_DRAW)
    ARRAY_PUSH(&analysis->exits, {from, retrograde->prospects.items[to]});
}

static bool explore(Analysis *analysis, const Word *start) {
  StateTable *table = &analysis->retrograde->table;
  Expansion expansion = {0};
  bool fine = true;
  for (StateId id = meet(analysis, start); fine && id < table->count; id++) {
    analysis->inquiry->states++;
    fine = inquiry_expand(analysis->inquiry, table_state(table, id), &expansion);
    for (size_t move = 0; fine && move < expansion.move_count; move++)
      add_move(analysis, id, &expansion, move);
  }
  expansion_free(&expansion);
  return fine;
}

static void reverse_edges(Analysis *analysis) {
  size_t count = analysis->open_moves.count;
  size_t *ends = analysis->first_source = memory_zeroed(count + 1, sizeof(size_t));
  analysis->sources = memory_new(analysis->edges.count, sizeof(Turn));
  ARRAY_EACH (edge, &analysis->edges) ends[edge->to - analysis->first]++;
  for (size_t i = 0; i < count; i++) ends[i + 1] += ends[i];
  ARRAY_EACH (edge, &analysis->edges) analysis->sources[--ends[edge->to - analysis->first]] = edge->from;
  ARRAY_FREE(&analysis->edges);
}

/* ---- Backwards: the prospects ---- */

static void settle(Analysis *analysis, Turn turn, Prospect prospect) {
  analysis->retrograde->prospects.items[turn] = prospect;
  ARRAY_PUSH(&analysis->settled, turn);
}

/* One of the moves of `turn` leaves the opponent with the prospect `after`. */
static void learn(Analysis *analysis, Turn turn, Prospect after) {
  if (analysis->retrograde->prospects.items[turn].fate != FATE_DRAW) return;
  if (after.fate == FATE_LOSS)
    settle(analysis, turn, (Prospect){FATE_WIN, after.moves + 1});
  else if (!--analysis->open_moves.items[turn - analysis->first])
    settle(analysis, turn, (Prospect){FATE_LOSS, after.moves + 1});
}

static bool tell_sources(Analysis *analysis, Turn turn) {
  const size_t *range = &analysis->first_source[turn - analysis->first];
  for (size_t i = range[0]; i < range[1]; i++)
    learn(analysis, analysis->sources[i], analysis->retrograde->prospects.items[turn]);
  return inquiry_spend(analysis->inquiry, 1 + range[1] - range[0]);
}

static int nearer_first(const void *a, const void *b) {
  uint32_t x = ((const Exit *)a)->after.moves, y = ((const Exit *)b)->after.moves;
  return (x > y) - (x < y);
}

/* Prospects are passed back in the order of their distances, so a win is the quickest and a loss the
   slowest. */
static bool propagate(Analysis *analysis) {
  const Prospect *prospects = analysis->retrograde->prospects.items;
  for (size_t i = 0; i < analysis->open_moves.count; i++)
    if (!analysis->open_moves.items[i])
      settle(analysis, (Turn)(analysis->first + i), retrograde_ending(analysis->retrograde));
  if (analysis->exits.count) qsort(analysis->exits.items, analysis->exits.count, sizeof(Exit), nearer_first);

  for (size_t told = 0, left = 0; told < analysis->settled.count || left < analysis->exits.count;) {
    uint32_t nearest =
        told < analysis->settled.count ? prospects[analysis->settled.items[told]].moves : UINT32_MAX;
    if (left < analysis->exits.count && analysis->exits.items[left].after.moves <= nearest) {
      Exit way_out = analysis->exits.items[left++];
      learn(analysis, way_out.from, way_out.after);
    } else if (!tell_sources(analysis, analysis->settled.items[told++])) {
      return false;
    }
  }
  return true;
}

/* Half an analysis would pass for draws. */
static void forget(Retrograde *retrograde, const Space *space) {
  retrograde_free(retrograde);
  retrograde->table = table_new(space);
}

static bool analyse(Retrograde *retrograde, Inquiry *inquiry, const Word *start) {
  Analysis analysis = {.retrograde = retrograde, .inquiry = inquiry, .first = retrograde->prospects.count};
  bool fine = explore(&analysis, start);
  if (fine) reverse_edges(&analysis);
  fine = fine && propagate(&analysis);
  ARRAY_FREE(&analysis.open_moves);
  ARRAY_FREE(&analysis.edges);
  ARRAY_FREE(&analysis.exits);
  ARRAY_FREE(&analysis.settled);
  free(analysis.first_source);
  free(analysis.sources);
  if (!fine) forget(retrograde, inquiry->space);
  return fine;
}

bool retrograde_solve(Retrograde *retrograde, Inquiry *inquiry, const Word *state, Player mover,
                      Prospect *prospect) {
  inquiry->method = "retrograde analysis";
  if (table_find(&retrograde->table, state) == STATE_NONE && !analyse(retrograde, inquiry, state))
    return false;
  *prospect = retrograde->prospects.items[turn_of(retrograde, table_find(&retrograde->table, state), mover)];
  return true;
}
