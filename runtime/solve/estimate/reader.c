/* Explores a space, and turns its moves into rows of doubles. */
#include "runtime/solve/estimate/graph.h"

/* number_to_double() cuts two integers short and divides them; then the result is multiplied in. */
enum { CONVERSION_ROUNDINGS = 6 };
/* Those of adding the error bound to the row's value. */
enum { FINAL_ROUNDINGS = 4 };

typedef enum PendingKind { PENDING_STATE, PENDING_SHARED, PENDING_DRAW } PendingKind;

/* Something that a row leads to, and that is to become a node. Until all are read, edges lead to places in
   the list of these. */
typedef struct PendingNode {
  PendingKind kind;
  uint32_t index; /* of the state, of the shared draw, or of the outcome in the present expansion */
  uint32_t node;  /* NO_NODE until it is read */
  uint32_t term;  /* its place in the last row that led to it */
} PendingNode;

typedef struct FloatReader {
  FloatTable *table;
  SolveContext *context;
  FloatGraph *graph;
  Indices *ids;
  Expansion expansion;
  const Expansion *shared;
  ARRAY(PendingNode) pending;
  Indices draws;    /* the places of the present expansion's own, which must be read before the next */
  double shortfall; /* of the discount from 1 */
  bool is_discounted, overflows;

  /* The row in hand. */
  FloatRow row;
  size_t first_term, additions, depth;
  double magnitude; /* of the terms of its constant */
} FloatReader;

static uint32_t add_pending(FloatReader *reader, PendingKind kind, uint32_t index) {
  ARRAY_PUSH(&reader->pending, {kind, index, NO_NODE, 0});
  return (uint32_t)reader->pending.count - 1;
}

/* An entry of `places` counts only if the list bears it out. */
static inline uint32_t place_of(FloatReader *reader, Indices *places, PendingKind kind, uint32_t index) {
  while (places->count <= index) ARRAY_PUSH(places, NO_NODE);
  uint32_t *place = &places->items[index];
  if (*place >= reader->pending.count || reader->pending.items[*place].index != index ||
      reader->pending.items[*place].kind != kind)
    *place = add_pending(reader, kind, index);
  return *place;
}

/* ---- Rows ---- */

static void start_row(FloatReader *reader) {
  reader->row = (FloatRow){.is_free = !reader->is_discounted};
  reader->first_term = reader->graph->weights.count;
  reader->additions = reader->depth = 0;
  reader->magnitude = 0;
}

static inline void add_term(FloatReader *reader, uint32_t place, double weight) {
  FloatGraph *graph = reader->graph;
  uint32_t *own = &reader->pending.items[place].term;
  size_t term = reader->first_term + *own;
  reader->additions++;
  if (term < graph->weights.count && float_target(graph, term) == place) {
    graph->weights.items[term] += weight;
    return;
  }
  *own = (uint32_t)(graph->weights.count - reader->first_term);
  digraph_add_edge(&graph->shape.edges, place);
  ARRAY_PUSH(&graph->weights, weight);
}

static inline void add_amount(FloatReader *reader, Number amount, double probability) {
  if (number_equal(amount, NUMBER_ZERO)) return;
  reader->row.is_free = false;
  double rough = amount_is_dead(TOTAL_SUM, amount) ? INFINITY : number_to_double(amount);
  if (!(fabs(rough) < FLOAT_LARGEST)) {
    reader->overflows |= !amount_is_dead(TOTAL_SUM, amount);
    reader->row.constant = INFINITY;
    return;
  }
  reader->row.constant += probability * rough;
  reader->magnitude += probability * fabs(rough);
  reader->additions++;
}

static inline void add_leaf(FloatReader *reader, const Expansion *from, const Outcome *leaf,
                            double probability) {
  FloatTable *table = reader->table;
  add_amount(reader, leaf->amount, probability);
  if (amount_is_dead(TOTAL_SUM, leaf->amount)) return;
  if (leaf->kind == OUTCOME_SHARED) {
    add_term(reader, place_of(reader, &table->shared_places, PENDING_SHARED, leaf->first_part), probability);
    return;
  }
  reader->row.ends |= !leaf->part_count;
  reader->row.leak += leaf->part_count ? probability * reader->shortfall : probability;
  reader->additions += !leaf->part_count;
  reader->row.splits |= leaf->part_count > 1;
  for (uint32_t part = leaf->first_part; part < leaf->first_part + leaf->part_count; part++) {
    StateId id = results_id(table->states, expansion_successor(from, table->states->table.words, part));
    uint32_t place = place_of(reader, &table->places, PENDING_STATE, id);
    add_term(reader, place, probability * reader->graph->discount);
    if (table->is_game && number_sign(leaf->amount))
      ARRAY_PUSH(&reader->graph->rewarded, (uint32_t)reader->first_term + reader->pending.items[place].term);
  }
}

static void add_outcome(FloatReader *reader, const Expansion *from, const Outcome *outcome,
                        double probability, size_t depth) {
  if (outcome->kind == OUTCOME_CHANCE) {
    if (reader->depth <= depth) reader->depth = depth + 1;
    EACH_BRANCH (branch, outcome)
      add_outcome(reader, from, branch, probability * number_to_double(branch->probability), depth + 1);
  } else if (outcome->kind == OUTCOME_ADVERSARY) {
    INVARIANT(from == &reader->expansion);
    ARRAY_PUSH(&reader->draws, add_pending(reader, PENDING_DRAW, (uint32_t)(outcome - from->outcomes.items)));
    add_term(reader, ARRAY_LAST(&reader->draws), probability);
  } else {
    add_leaf(reader, from, outcome, probability);
  }
}

static void store_row(FloatGraph *graph, FloatRow row) {
  ARRAY_PUSH(&graph->rows, row);
  graph_end_move(&graph->shape);
}

/* A term has been rounded for each probability, for the discount or the amount, and in each addition: first
   of like terms, and later of the row. */
static void end_row(FloatReader *reader) {
  FloatRow row = reader->row;
  size_t roundings = CONVERSION_ROUNDINGS * (reader->depth + 1) + reader->additions + FINAL_ROUNDINGS;
  row.rate = (float)((double)roundings * FLOAT_UNIT);
  row.slack = row.rate * reader->magnitude;
  row.is_free &= !row.ends && !row.splits;
  store_row(reader->graph, row);
}

static void read_row(FloatReader *reader, const Expansion *from, const Outcome *root) {
  start_row(reader);
  add_outcome(reader, from, root, 1, 0);
  end_row(reader);
}

/* ---- Nodes ---- */

static void end_node(FloatReader *reader, uint32_t place, FloatNodeKind kind, StateId id) {
  FloatGraph *graph = reader->graph;
  reader->pending.items[place].node = (uint32_t)graph->kinds.count;
  graph->has_adversary |= kind == FLOAT_ADVERSARY;
  ARRAY_PUSH(&graph->kinds, (uint8_t)kind);
  ARRAY_PUSH(reader->ids, id);
  graph_end_node(&graph->shape);
}

static void read_draw(FloatReader *reader, uint32_t place, const Expansion *from, const Outcome *draw) {
  bool is_adversary = draw->kind == OUTCOME_ADVERSARY;
  if (is_adversary)
    EACH_BRANCH (branch, draw) read_row(reader, from, branch);
  else
    read_row(reader, from, draw);
  end_node(reader, place, is_adversary ? FLOAT_ADVERSARY : FLOAT_CHANCE, STATE_NONE);
}

/* A state with bounds ends play at that worth or, for an average, costs as much in each step for ever. */
static void read_known(FloatReader *reader, uint32_t place, FloatBounds bounds) {
  if (bounds.lower < INFINITY) {
    FloatRow row = float_row_between(bounds);
    start_row(reader);
    row.ends = reader->context->space->objective.total != TOTAL_AVERAGE;
    row.leak = row.ends;
    if (!row.ends) add_term(reader, place, 1);
    store_row(reader->graph, row);
  }
  end_node(reader, place, FLOAT_STATE, STATE_NONE);
}

/* A terminal state gets one row, for its ending. */
static bool read_state(FloatReader *reader, uint32_t place, StateId id, uint32_t only_move) {
  Expansion *expansion = &reader->expansion;
  if (!solve_expand(reader->context, table_key(&reader->table->states->table, id), expansion)) return false;
  expansion_spell_out(expansion);
  if (expansion->shared) reader->shared = expansion->shared;
  if (only_move == NO_MOVE) reader->table->states->choices.items[id] = expansion->terminal ? NO_MOVE : 0;
  if (expansion->terminal)
    read_row(reader, expansion, &(Outcome){OUTCOME_CERTAIN, .size = 1, .amount = expansion->terminal_amount});
  for (uint32_t move = 0; move < expansion->move_count; move++)
    if (only_move == NO_MOVE || move == only_move)
      read_row(reader, expansion, &expansion->outcomes.items[expansion->moves.items[move].outcome]);
  bool maximizes = reader->table->is_game && !expansion->terminal && expansion->mover == PLAYER_LEFT;
  end_node(reader, place, maximizes ? FLOAT_ADVERSARY : FLOAT_STATE, only_move == NO_MOVE ? id : STATE_NONE);
  while (reader->draws.count) {
    uint32_t draw = ARRAY_POP(&reader->draws);
    read_draw(reader, draw, expansion, &expansion->outcomes.items[reader->pending.items[draw].index]);
  }
  return solve_spend(reader->context, expansion->outcomes.count);
}

static bool read_pending(FloatReader *reader, uint32_t place) {
  PendingNode pending = reader->pending.items[place];
  if (pending.node != NO_NODE) return true;
  if (pending.kind == PENDING_SHARED)
    read_draw(reader, place, reader->shared, shared_draw(reader->shared, pending.index));
  else if (pending.index < reader->table->bounds.count)
    read_known(reader, place, reader->table->bounds.items[pending.index]);
  else
    return read_state(reader, place, pending.index, NO_MOVE);
  return true;
}

bool float_read(FloatTable *table, SolveContext *context, StateId start, uint32_t move, FloatGraph *graph,
                Indices *ids) {
  const Objective *objective = &context->space->objective;
  FloatReader reader = {table,
                        context,
                        graph,
                        ids,
                        .expansion.may_share = true,
                        .is_discounted = number_less(objective->discount, NUMBER_ONE)};
  Number shortfall = number_subtract(NUMBER_ONE, objective->discount);
  reader.shortfall = number_to_double(shortfall);
  number_release(shortfall);
  *graph = (FloatGraph){context->budget, number_to_double(objective->discount),
                        .must_end = objective->total == TOTAL_SUM && !reader.is_discounted,
                        .is_game = table->is_game};
  uint32_t first = move == NO_MOVE ? place_of(&reader, &table->places, PENDING_STATE, start)
                                   : add_pending(&reader, PENDING_DRAW, 0);
  bool going = read_state(&reader, first, start, move);
  for (uint32_t place = 1; going && place < reader.pending.count; place++)
    going = read_pending(&reader, place);
  if (going)
    ARRAY_EACH (target, &graph->shape.edges.targets) *target = reader.pending.items[*target].node;
  expansion_free(&reader.expansion);
  ARRAY_FREE(&reader.pending);
  ARRAY_FREE(&reader.draws);
  return going && !reader.overflows;
}
