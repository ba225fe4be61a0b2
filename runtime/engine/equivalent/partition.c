#include "runtime/engine/equivalent/bisimulation.h"

uint32_t partition_block_after(const Partition *partition, uint32_t round, PositionId position) {
  uint32_t id = partition->block_of[position];
  while (partition->blocks.items[id].round > round) id = partition->blocks.items[id].parent;
  return id;
}

/* ---- Signatures ---- */

/* Takes the branch. `entries` holds a branch, its probability, a branch, ... */
static void add_chance(Values *entries, Value branch, Number probability) {
  if (!value_is_stored_as(branch, VALUE_MAP)) {
    ARRAY_PUSH(entries, branch);
    ARRAY_PUSH(entries, value_of_number(number_retain(probability)));
    return;
  }
  for (size_t i = 0; i < value_compound(branch)->count; i++) {
    ARRAY_PUSH(entries, value_retain(value_compound(branch)->items[i]));
    ARRAY_PUSH(entries, value_of_number(number_multiply(probability, value_number(map_value(branch, i)))));
  }
  value_release(branch);
}

static Value merge_chances(Values *entries) {
  Value *items = entries->items, repeated;
  size_t count = entries_add_up(items, entries->count / 2);
  Value merged = count == 1 ? items[0] : map_of(items, count, &repeated);
  ARRAY_FREE(entries);
  return merged;
}

/* Takes the branch. */
static void add_choice(Values *choices, Value branch) {
  bool is_draw = value_is_stored_as(branch, VALUE_SET);
  for (size_t i = 0; i < (is_draw ? collection_count(branch) : 1); i++)
    ARRAY_PUSH(choices, is_draw ? collection_at(branch, i) : value_retain(branch));
  value_release(branch);
}

static Value merge_choices(Values *choices) {
  Value merged = set_take(choices);
  if (collection_count(merged) == 1) value_replace(&merged, collection_at(merged, 0));
  return merged;
}

static Value amount_signature(const AmountView *view, Number amount) {
  bool counts = !(view->ignored || view->shifted) || number_is_infinite(amount);
  return counts ? value_of_number(number_retain(amount)) : VALUE_ZERO;
}

static Value leaf_signature(const Partition *partition, uint32_t round, const Outcome *leaf) {
  const AmountView *view = &partition->view;
  int64_t block = partition_block_after(partition, round, leaf->first_part);
  if (!view->shifted) return pair_of(amount_signature(view, leaf->amount), value_of_int(block));
  const PositionGraph *graph = &partition->exploration->graph;
  Number amount = view->shifted[leaf - graph->outcomes.items];
  if (number_is_infinite(amount)) block = 0;
  return pair_of(value_of_number(number_retain(amount)),
                 value_of_int(block * (int64_t)graph->nodes.count + view->shapes[leaf->first_part]));
}

Value outcome_signature(const Partition *partition, uint32_t round, const Outcome *outcome) {
  if (outcome->kind == OUTCOME_CERTAIN) return leaf_signature(partition, round, outcome);
  Values branches = {0};
  EACH_BRANCH (branch, outcome) {
    if (outcome->kind == OUTCOME_CHANCE)
      add_chance(&branches, outcome_signature(partition, round, branch), branch->probability);
    else
      add_choice(&branches, outcome_signature(partition, round, branch));
  }
  INVARIANT(branches.count);
  return outcome->kind == OUTCOME_CHANCE ? merge_chances(&branches) : merge_choices(&branches);
}

Value name_signature(const Partition *partition, const PositionMove *move) {
  return value_of_int(2 * (int64_t)(partition->exploration->names ? move->tag : 0) + move->player);
}

Value move_signature(const Partition *partition, uint32_t round, const PositionMove *move) {
  return pair_of(name_signature(partition, move),
                 outcome_signature(partition, round, graph_outcome(&partition->exploration->graph, move)));
}

bool moves_are_alike(const Partition *partition, const PositionMove *a, const PositionMove *b) {
  if (a == b) return true;
  if (!value_equal(name_signature(partition, a), name_signature(partition, b))) return false;
  Value signatures[] = {move_signature(partition, partition->rounds, a),
                        move_signature(partition, partition->rounds, b)};
  bool alike = value_equal(signatures[0], signatures[1]);
  value_release_all(signatures, 2);
  return alike;
}

/* Two moves that are alike count as one, but two parts of a sum count as two. */
static Value signature_of(const Partition *partition, PositionId id) {
  const PositionGraph *graph = &partition->exploration->graph;
  const PositionNode *node = &graph->nodes.items[id];
  if (!node->expanded) return VALUE_FALSE;
  const AmountView *view = &partition->view;
  /* For a total, an ending that is infinitely bad is a dead end like any other. */
  bool is_dead_end =
      (view->ignored || view->shifted) && rules_is_infeasible(&graph->rules, node->terminal_amount);
  if (node->terminal && !is_dead_end) return amount_signature(view, node->terminal_amount);
  Values moves = {0};
  MOVES_EACH (move, graph, id) ARRAY_PUSH(&moves, move_signature(partition, partition->rounds, move));
  if (!partition->exploration->by_parts || !value_is_stored_as(graph_position(graph, id), VALUE_SUM))
    return pair_of(value_of_int(node->mover), set_take(&moves));
  value_sort(moves.items, moves.count);
  return list_take(&moves);
}

/* ---- Rounds ---- */

/* A position whose signature may have changed. */
typedef struct DirtyPosition {
  uint32_t block, signature;
  PositionId position;
} DirtyPosition;

typedef struct Refiner {
  Partition *partition;
  PositionId *order;    /* block after block */
  uint32_t *index_of;   /* each position, in `order` */
  Digraph sources;      /* the predecessors of each position */
  uint32_t *dirtied_in; /* for each position, the last round in which a successor changed its block */
  ARRAY(DirtyPosition) dirty, next;
} Refiner;

Digraph graph_sources(const PositionGraph *graph, size_t expanded) {
  Digraph successors = {0};
  for (PositionId position = 0; position < expanded; position++) {
    MOVES_EACH (move, graph, position)
      LEAVES_EACH (leaf, graph_outcome(graph, move)) digraph_add_edge(&successors, leaf->first_part);
    digraph_end_node(&successors);
  }
  Digraph sources = digraph_reverse(&successors, graph->nodes.count);
  digraph_free(&successors);
  return sources;
}

static Refiner refiner_new(Partition *partition) {
  size_t count = partition->exploration->graph.nodes.count;
  Refiner refiner = {partition, .order = memory_new(count, sizeof(PositionId)),
                     .index_of = memory_new(count, sizeof(uint32_t)),
                     .sources =
                         graph_sources(&partition->exploration->graph, partition->exploration->explored),
                     .dirtied_in = memory_zeroed(count, sizeof(uint32_t))};
  for (PositionId position = 0; position < count; position++) {
    refiner.order[position] = refiner.index_of[position] = position;
    ARRAY_PUSH(&refiner.dirty, {.position = position});
  }
  return refiner;
}

static void refiner_free(Refiner *refiner) {
  free(refiner->order);
  free(refiner->index_of);
  digraph_free(&refiner->sources);
  free(refiner->dirtied_in);
  ARRAY_FREE(&refiner->dirty);
  ARRAY_FREE(&refiner->next);
}

static bool sign_dirty(Refiner *refiner) {
  const Exploration *exploration = refiner->partition->exploration;
  Pool signatures = {0};
  bool fine = true;
  for (size_t i = 0; i < refiner->dirty.count && fine; i++) {
    DirtyPosition *entry = &refiner->dirty.items[i];
    Value signature = signature_of(refiner->partition, entry->position);
    entry->block = refiner->partition->block_of[entry->position];
    entry->signature = (uint32_t)pool_add(&signatures, signature);
    value_release(signature);
    fine = machine_spend(exploration->graph.machine, exploration->graph.span,
                         4 + 4 * (uint64_t)exploration->graph.nodes.items[entry->position].move_count);
  }
  pool_free(&signatures);
  return fine;
}

static int compare_dirty(const void *one, const void *another) {
  const DirtyPosition *a = one, *b = another;
  if (a->block != b->block) return a->block < b->block ? -1 : 1;
  return (a->signature > b->signature) - (a->signature < b->signature);
}

static void move_to(Refiner *refiner, PositionId position, uint32_t index) {
  PositionId displaced = refiner->order[index];
  refiner->order[refiner->index_of[displaced] = refiner->index_of[position]] = displaced;
  refiner->order[refiner->index_of[position] = index] = position;
}

static void dirty_sources(Refiner *refiner, PositionId position) {
  EACH_EDGE (edge, &refiner->sources, position) {
    PositionId source = refiner->sources.targets.items[edge];
    if (refiner->dirtied_in[source] == refiner->partition->rounds) continue;
    refiner->dirtied_in[source] = refiner->partition->rounds;
    ARRAY_PUSH(&refiner->next, {.position = source});
  }
}

static void add_block(Refiner *refiner, PartitionBlock piece) {
  Partition *partition = refiner->partition;
  if (piece.start == piece.end) return;
  for (uint32_t i = piece.start; i < piece.end; i++) {
    partition->block_of[refiner->order[i]] = (uint32_t)partition->blocks.count;
    dirty_sources(refiner, refiner->order[i]);
  }
  ARRAY_PUSH(&partition->blocks, piece);
}

/* The dirty positions of one block go to its front, where each signature makes a piece; the rest are a piece
 * too. */
static void split_block(Refiner *refiner, const DirtyPosition *dirty, uint32_t count) {
  Partition *partition = refiner->partition;
  uint32_t id = dirty->block, start = partition->blocks.items[id].start;
  for (uint32_t i = 0; i < count; i++) move_to(refiner, dirty[i].position, start + i);
  PartitionBlock largest = {start + count, partition->blocks.items[id].end, id, partition->rounds};
  for (uint32_t from = 0, to = 0; from < count; from = to) {
    while (to < count && dirty[to].signature == dirty[from].signature) to++;
    PartitionBlock piece = {start + from, start + to, id, partition->rounds};
    bool is_larger = to - from > largest.end - largest.start;
    add_block(refiner, is_larger ? largest : piece);
    if (is_larger) largest = piece;
  }
  partition->blocks.items[id].start = largest.start;
  partition->blocks.items[id].end = largest.end;
}

static bool refine(Refiner *refiner) {
  if (!sign_dirty(refiner)) return false;
  refiner->partition->rounds++;
  DirtyPosition *dirty = refiner->dirty.items;
  size_t count = refiner->dirty.count;
  qsort(dirty, count, sizeof *dirty, compare_dirty);
  for (size_t from = 0, to = 0; from < count; from = to) {
    while (to < count && dirty[to].block == dirty[from].block) to++;
    split_block(refiner, dirty + from, (uint32_t)(to - from));
  }
  refiner->dirty.count = 0;
  ARRAY_EACH (entry, &refiner->next) ARRAY_PUSH(&refiner->dirty, *entry);
  refiner->next.count = 0;
  return true;
}

bool partition_refine(Partition *partition, const Exploration *exploration, AmountView view) {
  *partition = (Partition){exploration, view,
                           .block_of = memory_zeroed(exploration->graph.nodes.count, sizeof(uint32_t))};
  ARRAY_PUSH(&partition->blocks, {.end = (uint32_t)exploration->graph.nodes.count});
  Refiner refiner = refiner_new(partition);
  bool fine = true;
  while (fine && refiner.dirty.count && !partition_separates_starts(partition) &&
         (partition->rounds < exploration->levels || exploration_is_complete(exploration)))
    fine = refine(&refiner);
  refiner_free(&refiner);
  return fine;
}

void partition_free(Partition *partition) {
  ARRAY_FREE(&partition->blocks);
  free(partition->block_of);
}
