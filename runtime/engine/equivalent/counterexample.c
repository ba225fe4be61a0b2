#include "runtime/engine/equivalent/bisimulation.h"

#include "runtime/eval/instance.h"

/* ---- Words ---- */

enum { SHOWN_AT_EACH_END = 10, MOST_BRANCHES = 6 };

/* "pour(1, 2)", or "take(2) by Left". It lives as long as the machine. */
static const char *show_move(const PositionGraph *graph, const PositionMove *move) {
  Buffer text = {0};
  if (!value_is_stored_as(move->decision, VALUE_DECISION)) buffer_add(&text, "a move to ");
  buffer_add(&text, machine_show(graph->machine, move->decision));
  if (graph->rules.kind == PLAY_PARTIZAN) buffer_format(&text, " by %s", player_name(move->player));
  return machine_keep(graph->machine, &text);
}

void counterexample_write_path(Buffer *out, const PositionGraph *graph, const MovePath *path) {
  for (size_t i = 0; i < path->count; i++) {
    if (i == SHOWN_AT_EACH_END && path->count > 3 * (size_t)SHOWN_AT_EACH_END) {
      buffer_format(out, ", … %zu more …", path->count - 2 * (size_t)SHOWN_AT_EACH_END);
      i = path->count - SHOWN_AT_EACH_END;
    }
    buffer_format(out, "%s%s", i ? ", " : "", show_move(graph, path->items[i]));
  }
}

void counterexample_write_both(Buffer *out, Machine *machine, const DifferenceWording *wording,
                               const Number amounts[2]) {
  buffer_format(out, " of %s in %s, but %s in %s", machine_show(machine, value_of_number(amounts[0])),
                wording->sides[0], machine_show(machine, value_of_number(amounts[1])), wording->sides[1]);
}

/* The amounts in an outcome's signature: "3", or "1 (probability 1/4) or 2 (probability 3/4)". */
static void write_signature_amounts(Buffer *out, Machine *machine, Value outcome) {
  ValueKind kind = value_kind(outcome);
  if (kind == VALUE_TUPLE) {
    Value amount = collection_at(outcome, 0);
    buffer_add(out, machine_show(machine, amount));
    value_release(amount);
    return;
  }
  const Compound *draw = value_compound(outcome);
  for (size_t i = 0; i < draw->count && i < MOST_BRANCHES; i++) {
    buffer_add(out, i ? " or " : "");
    bool is_draw = value_kind(draw->items[i]) != VALUE_TUPLE;
    buffer_add(out, is_draw ? "[" : "");
    write_signature_amounts(out, machine, draw->items[i]);
    buffer_add(out, is_draw ? "]" : "");
    if (kind == VALUE_MAP)
      buffer_format(out, " (probability %s)", machine_show(machine, map_value(outcome, i)));
  }
  if (draw->count > MOST_BRANCHES) buffer_add(out, " or …");
  if (kind == VALUE_SET) buffer_add(out, " (as the adversary chooses)");
}

static const char *show_position(const Counterexample *walk, PositionId id) {
  Value position = graph_position(walk->graph, id);
  return position.bits == VALUE_ZERO.bits ? "the end of play" : machine_show(walk->graph->machine, position);
}

static const char *show_number(const Counterexample *walk, Number number) {
  return machine_show(walk->graph->machine, value_of_number(number));
}

/* ---- Matching moves ---- */

/* What a round sees of a move: its outcome, by the blocks of the round before. Round 0 sees only its name. */
static Value seen_in(const Counterexample *walk, uint32_t round, const PositionMove *move) {
  return round ? move_signature(walk->partition, round - 1, move) : name_signature(walk->partition, move);
}

static Value all_moves(const Counterexample *walk, int side, uint32_t round) {
  Values moves = {0};
  MOVES_EACH (move, walk->graph, walk->positions[side]) ARRAY_PUSH(&moves, seen_in(walk, round, move));
  return set_take(&moves);
}

/* Takes `element`. */
static bool is_among(Value element, Value set) {
  bool found = collection_contains(set, element);
  value_release(element);
  return found;
}

/* The first move of one side that the other lacks in that round, or NULL. */
static const PositionMove *unmatched_move(const Counterexample *walk, int side, uint32_t round) {
  Value others = all_moves(walk, !side, round);
  const PositionMove *found = NULL;
  MOVES_EACH (move, walk->graph, walk->positions[side])
    if (!found && !is_among(seen_in(walk, round, move), others)) found = move;
  value_release(others);
  return found;
}

/* One of the side's moves that were like the challenge a round earlier. If one of those is itself unmatched,
   it is the likeliest to have been meant as the same move. */
static const PositionMove *best_reply(const Counterexample *walk, int side, const PositionMove *challenge) {
  Value wanted = seen_in(walk, walk->round, challenge), others = all_moves(walk, !side, walk->round + 1);
  const PositionMove *best = NULL;
  bool is_unmatched = false;
  MOVES_EACH (move, walk->graph, walk->positions[side]) {
    Value seen = seen_in(walk, walk->round, move);
    if (!is_unmatched && value_equal(seen, wanted)) {
      is_unmatched = !is_among(seen_in(walk, walk->round + 1, move), others);
      if (is_unmatched || !best) best = move;
    }
    value_release(seen);
  }
  value_release(wanted);
  value_release(others);
  return best;
}

int counterexample_find_moves(const Counterexample *walk, const PositionMove *moves[2]) {
  int side = (moves[0] = unmatched_move(walk, 0, walk->round + 1)) ? 0 : 1;
  if (side) moves[1] = unmatched_move(walk, 1, walk->round + 1);
  moves[!side] = best_reply(walk, !side, moves[side]);
  return side;
}

/* ---- Differences in the two positions themselves ---- */

static bool tell_ending_or_turn(Counterexample *walk) {
  const PositionNode *a = &walk->graph->nodes.items[walk->positions[0]],
                     *b = &walk->graph->nodes.items[walk->positions[1]];
  const char *const *sides = walk->wording->sides;
  if (a->terminal != b->terminal)
    buffer_format(&walk->finding, "play %s in %s, but %s in %s", a->terminal ? "has ended" : "has not ended",
                  sides[0], a->terminal ? "not" : "it has", sides[1]);
  else if (a->terminal)
    buffer_format(&walk->finding, "play ends with a %s of %s in %s, but of %s in %s", walk->wording->amount,
                  show_number(walk, a->terminal_amount), sides[0], show_number(walk, b->terminal_amount),
                  sides[1]);
  else if (a->mover != b->mover)
    buffer_format(&walk->finding, "it is %s's turn in %s, but %s's in %s", player_name(a->mover), sides[0],
                  player_name(b->mover), sides[1]);
  return walk->finding.length;
}

static bool tell_extra_move(Counterexample *walk, int side) {
  const PositionMove *move = unmatched_move(walk, side, 0);
  if (!move) return false;
  buffer_format(&walk->finding, "%s allows %s and %s %s", walk->wording->sides[side],
                show_move(walk->graph, move), walk->wording->sides[!side],
                walk->exploration->names                   ? "does not"
                : walk->graph->rules.kind == PLAY_PARTIZAN ? "allows that player no move"
                                                           : "allows no decision");
  return true;
}

static void write_amounts(Counterexample *walk, const PositionMove *move) {
  Partition exact = *walk->partition;
  exact.view = (AmountView){0};
  Value outcome = outcome_signature(&exact, 0, graph_outcome(walk->graph, move));
  write_signature_amounts(&walk->finding, walk->graph->machine, outcome);
  value_release(outcome);
}

static void tell_amounts(Counterexample *walk) {
  const PositionMove *moves[2];
  bool names = walk->exploration->names;
  int side = counterexample_find_moves(walk, moves) && !names;
  const char *const *sides = walk->wording->sides;
  buffer_format(&walk->finding, "the %s of %s is ", walk->wording->amount,
                show_move(walk->graph, moves[side]));
  write_amounts(walk, moves[side]);
  buffer_format(&walk->finding, " in %s, but ", sides[side]);
  if (names) write_amounts(walk, moves[1]);
  buffer_format(&walk->finding, names ? " in %s" : "%s has no decision like that", sides[!side]);
}

/* ---- Differences in what nature does ---- */

static Value all_leaves(const Counterexample *walk, const Outcome *root) {
  Values leaves = {0};
  LEAVES_EACH (leaf, root) ARRAY_PUSH(&leaves, outcome_signature(walk->partition, walk->round, leaf));
  return set_take(&leaves);
}

static bool were_alike(const Counterexample *walk, const Outcome *a, const Outcome *b) {
  Value signatures[] = {outcome_signature(walk->partition, walk->round - 1, a),
                        outcome_signature(walk->partition, walk->round - 1, b)};
  bool alike = value_equal(signatures[0], signatures[1]);
  value_release_all(signatures, 2);
  return alike;
}

/* The first leaf of `root` that `other` lacks, or NULL. With `like`, it must have been alike a
   round earlier. */
static const Outcome *find_leaf(const Counterexample *walk, const Outcome *root, const Outcome *other,
                                const Outcome *like) {
  Value others = other ? all_leaves(walk, other) : set_of(NULL, 0);
  const Outcome *found = NULL;
  LEAVES_EACH (leaf, root) {
    bool fits = !like || were_alike(walk, leaf, like);
    if (!found && fits && !is_among(outcome_signature(walk->partition, walk->round, leaf), others))
      found = leaf;
  }
  value_release(others);
  return found;
}

/* Two leaves from which the walk can go on. If only the second side has an unmatched leaf and the
   draws differ in size, the first has probably left that outcome out, which is better told here. */
static bool find_leaves(const Counterexample *walk, const Outcome *const roots[2], const Outcome *leaves[2]) {
  int side = (leaves[0] = find_leaf(walk, roots[0], roots[1], NULL)) ? 0 : 1;
  if (side) leaves[1] = roots[0]->size == roots[1]->size ? find_leaf(walk, roots[1], roots[0], NULL) : NULL;
  if (!leaves[side]) return false;
  leaves[!side] = find_leaf(walk, roots[!side], roots[side], leaves[side]);
  if (!leaves[!side]) leaves[!side] = find_leaf(walk, roots[!side], NULL, leaves[side]);
  return leaves[!side];
}

static bool has_adversary(Value outcome) {
  if (!value_is_stored_as(outcome, VALUE_MAP)) return value_is_stored_as(outcome, VALUE_SET);
  for (size_t i = 0; i < value_compound(outcome)->count; i++)
    if (value_is_stored_as(value_compound(outcome)->items[i], VALUE_SET)) return true;
  return false;
}

/* Borrowed. */
static Number probability_of(Value leaf, Value outcome) {
  if (!value_is_stored_as(outcome, VALUE_MAP)) return value_equal(leaf, outcome) ? NUMBER_ONE : NUMBER_ZERO;
  size_t index = collection_find(outcome, leaf);
  return index == NOT_FOUND ? NUMBER_ZERO : value_number(map_value(outcome, index));
}

/* Both sides' probabilities add up to 1, so the first side has an outcome on which they differ. Of those the
   least likely is told, and its position comes second: the first line is then the same however the model is
   written, and a class's answers are grouped by it. */
static void tell_probability(Counterexample *walk, const PositionMove *move, const Value outcomes[2]) {
  const Outcome *told = NULL;
  Number least[2] = {NUMBER_INFINITY, NUMBER_INFINITY};
  LEAVES_EACH (leaf, graph_outcome(walk->graph, move)) {
    Value seen = outcome_signature(walk->partition, walk->round, leaf);
    Number own = probability_of(seen, outcomes[0]), other = probability_of(seen, outcomes[1]);
    value_release(seen);
    bool is_less = number_equal(own, least[0]) ? number_less(other, least[1]) : number_less(own, least[0]);
    if (number_equal(own, other) || !is_less) continue;
    told = leaf;
    least[0] = own;
    least[1] = other;
  }
  INVARIANT(told);
  buffer_format(&walk->finding,
                "%s has an outcome with probability %s in %s, but %s in %s\n"
                "  that outcome is %s, or a position like it",
                show_move(walk->graph, move), show_number(walk, least[0]), walk->wording->sides[0],
                show_number(walk, least[1]), walk->wording->sides[1], show_position(walk, told->first_part));
}

static const char *describe_nature(Machine *machine, Value outcome) {
  if (value_is_stored_as(outcome, VALUE_MAP))
    return has_adversary(outcome) ? "chance and then an adversary's choice" : "chance alone";
  if (!value_is_stored_as(outcome, VALUE_SET)) return "one kind of outcome only";
  Buffer text = {0};
  buffer_format(&text, "an adversary's choice among %zu different outcomes", collection_count(outcome));
  return machine_keep(machine, &text);
}

static void tell_adversary(Counterexample *walk, const PositionMove *move, const Value outcomes[2]) {
  const char *natures[] = {describe_nature(walk->graph->machine, outcomes[0]),
                           describe_nature(walk->graph->machine, outcomes[1])};
  bool read_alike = strcmp(natures[0], natures[1]) == 0;
  buffer_format(&walk->finding, "%s is followed by %s in %s, but %s%s in %s", show_move(walk->graph, move),
                natures[0], walk->wording->sides[0],
                read_alike ? "with other choices or probabilities" : "by ", read_alike ? "" : natures[1],
                walk->wording->sides[1]);
}

static void tell_draws(Counterexample *walk, const PositionMove *move, const Outcome *const roots[2]) {
  Value outcomes[2];
  for (int side = 0; side < 2; side++)
    outcomes[side] = outcome_signature(walk->partition, walk->round, roots[side]);
  if (has_adversary(outcomes[0]) || has_adversary(outcomes[1]))
    tell_adversary(walk, move, outcomes);
  else
    tell_probability(walk, move, outcomes);
  value_release_all(outcomes, 2);
}

/* ---- The walk ---- */

static void advance(Counterexample *walk) {
  const PositionMove *moves[2];
  counterexample_find_moves(walk, moves);
  INVARIANT(moves[0] && moves[1]); /* they were alike a round earlier */
  const Outcome *const roots[2] = {graph_outcome(walk->graph, moves[0]),
                                   graph_outcome(walk->graph, moves[1])};
  const Outcome *leaves[2];
  if (!find_leaves(walk, roots, leaves)) {
    tell_draws(walk, moves[0], roots);
    return;
  }
  for (int side = 0; side < 2; side++) {
    ARRAY_PUSH(&walk->paths[side], moves[side]);
    walk->positions[side] = leaves[side]->first_part;
    walk->passed_a_draw |= roots[side]->size > 1;
  }
  walk->round--;
}

void counterexample_write_story(Buffer *out, const Counterexample *walk) {
  const DifferenceWording *wording = walk->wording;
  buffer_add(out, walk->paths[0].count ? "after " : "at the start");
  counterexample_write_path(out, walk->graph, &walk->paths[0]);
  if (walk->paths[0].count && !walk->exploration->names) {
    buffer_format(out, " (in %s: ", wording->sides[1]);
    counterexample_write_path(out, walk->graph, &walk->paths[1]);
    buffer_add(out, ")");
  }
  buffer_format(out, ", %s\n  ", buffer_string(&walk->finding));
  if (walk->passed_a_draw) buffer_add(out, "with the draws of nature that lead there, ");
  for (int side = 0; side < 2 - wording->hides_second; side++)
    buffer_format(out, "%s%s is then at %s", side ? ", and " : "", wording->sides[side],
                  show_position(walk, walk->positions[side]));
}

Counterexample counterexample_start(const Partition *partition, const DifferenceWording *wording) {
  const Exploration *exploration = partition->exploration;
  return (Counterexample){partition,
                          exploration,
                          &exploration->graph,
                          wording,
                          {exploration->starts[0], exploration->starts[1]},
                          .round = partition->rounds - 1};
}

void counterexample_walk(Counterexample *walk) {
  while (walk->round && !walk->finding.length) advance(walk);
}

void counterexample_free(Counterexample *walk) {
  for (int side = 0; side < 2; side++) ARRAY_FREE(&walk->paths[side]);
  buffer_free(&walk->finding);
}

static void walk_from(Buffer *out, void *start) {
  Counterexample walk = *(const Counterexample *)start;
  counterexample_walk(&walk);
  if (!walk.finding.length && !tell_ending_or_turn(&walk) && !tell_extra_move(&walk, 0) &&
      !tell_extra_move(&walk, 1))
    tell_amounts(&walk);
  counterexample_write_story(out, &walk);
  counterexample_free(&walk);
}

void counterexample_write(Buffer *out, const Partition *partition, const DifferenceWording *wording) {
  INVARIANT(partition_separates_starts(partition) && !partition->exploration->has_splits);
  Counterexample start = counterexample_start(partition, wording);
  machine_write_feedback(start.graph->machine, out, walk_from, &start);
}

void counterexample_note_path(const Exploration *exploration) {
  const PositionGraph *graph = &exploration->graph;
  /* The search is breadth first, so the first move to reach a position is on a shortest path to it. */
  struct {
    const PositionMove *move;
    PositionId from;
  } *arrivals = memory_zeroed(graph->nodes.count, sizeof *arrivals);
  for (PositionId from = 0; from < exploration->explored; from++)
    MOVES_EACH (move, graph, from)
      LEAVES_EACH (leaf, graph_outcome(graph, move))
        if (!arrivals[leaf->first_part].move)
          arrivals[leaf->first_part] = (__typeof__(*arrivals)){move, from};
  MovePath backwards = {0}, path = {0};
  for (size_t at = exploration->explored; at > exploration->starts[1]; at = arrivals[at].from)
    ARRAY_PUSH(&backwards, arrivals[at].move);
  while (backwards.count) ARRAY_PUSH(&path, ARRAY_POP(&backwards));
  Buffer text = {0};
  counterexample_write_path(&text, graph, &path);
  if (text.length) diagnostic_context(graph->machine->error, "reached from the start by %s", text.bytes);
  buffer_free(&text);
  ARRAY_FREE(&backwards);
  ARRAY_FREE(&path);
  free(arrivals);
}
