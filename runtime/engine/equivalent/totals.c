/* The comparison of totals.h, and the play or the policy that shows a difference. */
#include "runtime/engine/equivalent/totals.h"

enum { MOST_RULES_SHOWN = 5 };

typedef struct TotalsCheck {
  const Exploration *exploration;
  const PositionGraph *graph;
  const DifferenceWording *wording;
  Potential potential;
  Partition shifted;
  bool has_draws, has_adversary;
} TotalsCheck;

/* ---- A play ---- */

/* The total of the moves, and then of the policy from `end`. */
static Number total_of(const TotalsCheck *check, const MovePath *path, PositionId end) {
  Number total = number_retain(check->potential.values[end]);
  for (size_t i = path->count; i-- > 0;) {
    number_replace(&total, number_multiply(total, check->graph->rules.discount));
    number_replace(&total, number_add(total, only_leaf(check->graph, path->items[i])->amount));
  }
  return total;
}

/* The policy goes on from `at` to the end, or under a discount perhaps into a cycle. */
static void write_play(Buffer *out, const TotalsCheck *check, MovePath *path, PositionId at) {
  const PositionGraph *graph = check->graph;
  size_t *left_at = memory_zeroed(graph->nodes.count, sizeof *left_at); /* the place in `path`, from 1 */
  for (; check->potential.taken[at] && !left_at[at]; at = only_leaf(graph, ARRAY_LAST(path))->first_part) {
    ARRAY_PUSH(path, check->potential.taken[at]);
    left_at[at] = path->count;
  }
  MovePath once = *path, cycle = *path;
  once.count = left_at[at] ? left_at[at] - 1 : path->count;
  buffer_add(out, path->count ? "the play " : "play ends at the start, and");
  counterexample_write_path(out, graph, &once);
  if (left_at[at]) {
    cycle.items += once.count;
    cycle.count -= once.count;
    buffer_add(out, once.count ? ", which then repeats " : "that repeats ");
    counterexample_write_path(out, graph, &cycle);
    buffer_add(out, once.count ? " for ever," : " for ever");
  }
  free(left_at);
}

/* Tells of the play that leads to the walk's positions and goes on by the policy, if its totals differ. */
static bool tell_play(Buffer *out, const TotalsCheck *check, Counterexample *walk) {
  Number totals[2];
  for (int side = 0; side < 2; side++)
    totals[side] = total_of(check, &walk->paths[side], walk->positions[side]);
  bool differ = !number_equal(totals[0], totals[1]);
  if (differ) {
    write_play(out, check, &walk->paths[0], walk->positions[0]);
    buffer_format(out, " has a %s %s",
                  number_equal(check->graph->rules.discount, NUMBER_ONE) ? "total" : "discounted",
                  check->wording->amount);
    counterexample_write_both(out, check->graph->machine, check->wording, totals);
  }
  for (int side = 0; side < 2; side++) number_release(totals[side]);
  return differ;
}

/* ---- A policy ---- */

static const char *kind_of_total(const TotalsCheck *check) {
  return check->has_adversary ? "worst-case" : check->has_draws ? "expected" : "total";
}

/* The first side's positions in which the policy decides, nearest first. */
static Indices policy_positions(const TotalsCheck *check) {
  bool *is_listed = memory_zeroed(check->graph->nodes.count, sizeof *is_listed);
  Indices listed = {0};
  PositionId start = check->exploration->starts[0];
  if (check->potential.taken[start]) ARRAY_PUSH(&listed, start);
  is_listed[start] = true;
  for (size_t i = 0; i < listed.count; i++)
    LEAVES_EACH (leaf, graph_outcome(check->graph, check->potential.taken[listed.items[i]])) {
      if (!is_listed[leaf->first_part] && check->potential.taken[leaf->first_part])
        ARRAY_PUSH(&listed, leaf->first_part);
      is_listed[leaf->first_part] = true;
    }
  free(is_listed);
  return listed;
}

static void tell_policy(Buffer *out, const TotalsCheck *check) {
  Machine *machine = check->graph->machine;
  const PositionId *starts = check->exploration->starts;
  const PositionMove *const *taken = check->potential.taken;
  Indices positions = policy_positions(check);
  bool is_constant = true;
  ARRAY_EACH (id, &positions) is_constant &= taken[*id]->tag == taken[starts[0]]->tag;
  if (!positions.count)
    buffer_add(out, "play ends at the start, and");
  else if (is_constant)
    buffer_format(out, "the policy that always takes %s", machine_show(machine, taken[starts[0]]->decision));
  else
    buffer_add(out, "the policy below");
  const char *kind = kind_of_total(check);
  buffer_format(out, " has %s %s %s", *kind == 'e' ? "an" : "a", kind, check->wording->amount);
  counterexample_write_both(
      out, machine, check->wording,
      (Number[]){check->potential.values[starts[0]], check->potential.values[starts[1]]});
  for (size_t i = 0; !is_constant && i < positions.count && i < MOST_RULES_SHOWN; i++)
    buffer_format(out, "\n    %s at %s", machine_show(machine, taken[positions.items[i]]->decision),
                  machine_show(machine, graph_position(check->graph, positions.items[i])));
  if (!is_constant && positions.count > MOST_RULES_SHOWN)
    buffer_format(out, "\n    … and %zu more", positions.count - MOST_RULES_SHOWN);
  ARRAY_FREE(&positions);
}

/* ---- A decision ---- */

/* What the move adds to the total, compared with the policy's. */
static Number advantage_of(const TotalsCheck *check, const PositionMove *move, PositionId id) {
  Number after = potential_after(&check->potential, graph_outcome(check->graph, move));
  number_replace(&after, number_subtract(after, check->potential.values[id]));
  return after;
}

/* `side` is that of a move which the other side cannot match. */
static void find_decision(const TotalsCheck *check, Counterexample *walk, const PositionMove *const moves[2],
                          int side, bool correspond) {
  Machine *machine = check->graph->machine;
  const char *const *sides = check->wording->sides, *decision = machine_show(machine, moves[side]->decision);
  Number own = advantage_of(check, moves[side], walk->positions[side]);
  Number other = correspond ? advantage_of(check, moves[!side], walk->positions[!side]) : NUMBER_NONE;
  const PositionMove *usual = check->potential.taken[walk->positions[side]];
  if (number_equal(own, other) || moves[side] == usual) {
    buffer_format(&walk->finding, "the adversary's choices at %s lead to other totals in %s than in %s",
                  decision, sides[0], sides[1]);
  } else {
    buffer_format(&walk->finding, "taking %s in place of %s changes the %s %s of a policy by %s in %s, but ",
                  decision, machine_show(machine, usual->decision), kind_of_total(check),
                  check->wording->amount, machine_show(machine, value_of_number(own)), sides[side]);
    if (correspond) buffer_format(&walk->finding, "by %s in ", machine_show(machine, value_of_number(other)));
    buffer_format(&walk->finding, correspond ? "%s" : "%s has no decision like that", sides[!side]);
  }
  number_release(own);
  number_release(other);
}

/* Of two plays that part at a decision whose shifted amounts differ, one has totals that differ. */
static bool tell_either_play(Buffer *out, const TotalsCheck *check, Counterexample *walk,
                             const PositionMove *const moves[2]) {
  if (tell_play(out, check, walk)) return true;
  for (int side = 0; side < 2; side++) {
    ARRAY_PUSH(&walk->paths[side], moves[side]);
    walk->positions[side] = only_leaf(check->graph, moves[side])->first_part;
  }
  return tell_play(out, check, walk);
}

static void tell_decision(Buffer *out, const TotalsCheck *check, Counterexample *walk) {
  counterexample_walk(walk);
  if (!walk->finding.length) {
    const PositionMove *moves[2];
    int side = counterexample_find_moves(walk, moves);
    bool correspond =
        check->exploration->names && moves_are_alike(check->potential.shapes, moves[0], moves[1]);
    if (correspond && !check->has_draws) {
      bool is_told = tell_either_play(out, check, walk, moves);
      INVARIANT(is_told);
      return;
    }
    find_decision(check, walk, moves, side, correspond);
  }
  counterexample_write_story(out, walk);
}

static bool starts_differ(const TotalsCheck *check) {
  const PositionId *starts = check->exploration->starts;
  return !number_equal(check->potential.values[starts[0]], check->potential.values[starts[1]]);
}

static void tell_difference(Buffer *out, void *context) {
  const TotalsCheck *check = context;
  bool is_at_start = starts_differ(check);
  Counterexample walk =
      counterexample_start(is_at_start ? check->potential.shapes : &check->shifted, check->wording);
  if (!is_at_start)
    tell_decision(out, check, &walk);
  else if (check->has_draws)
    tell_policy(out, check);
  else
    tell_play(out, check, &walk);
  counterexample_free(&walk);
}

/* ---- The comparison ---- */

Equivalence totals_refuse(Machine *machine, Span span, const char *reason) {
  machine_fail(machine, span, "`equivalent` cannot compare these by their totals: %s", reason);
  machine_help(machine, "leave out `amounts`, so that each step is compared, or compare values");
  return FOUND_ERROR;
}

static Equivalence refuse(const TotalsCheck *check, const char *reason) {
  return totals_refuse(check->graph->machine, check->graph->span, reason);
}

static Equivalence compare_shifted(TotalsCheck *check) {
  AmountView view = {.shifted = check->potential.shifted, .shapes = check->potential.shapes->block_of};
  if (!potential_shift(&check->potential) || !partition_refine(&check->shifted, check->exploration, view))
    return FOUND_ERROR;
  return partition_separates_starts(&check->shifted) ? FOUND_DIFFERENT : FOUND_ALIKE;
}

static Equivalence compare_sums(TotalsCheck *check, Buffer *reason) {
  if (!potential_solve(&check->potential)) return FOUND_ERROR;
  Equivalence result = starts_differ(check) ? FOUND_DIFFERENT : compare_shifted(check);
  if (result == FOUND_DIFFERENT)
    machine_write_feedback(check->graph->machine, reason, tell_difference, check);
  return result;
}

static Equivalence compare_averages(TotalsCheck *check, Buffer *reason) {
  if (check->has_adversary) return refuse(check, "they have an `average` and an `adversary`");
  if (!check->has_draws) return average_compare_cycles(&check->potential, check->wording, reason);
  Equivalence result = average_find_biases(&check->potential) ? compare_shifted(check) : FOUND_ERROR;
  if (result != FOUND_DIFFERENT) return result;
  result = average_compare_policies(&check->potential, check->wording, reason);
  return result != FOUND_ALIKE ? result
                               : refuse(check, "their amounts differ by more than a move to other steps, "
                                               "but no policy was found whose averages differ");
}

static bool has_infinite_amount(const PositionGraph *graph) {
  ARRAY_EACH (node, &graph->nodes)
    if (node->terminal && number_is_infinite(node->terminal_amount)) return true;
  ARRAY_EACH (outcome, &graph->outcomes)
    if (outcome->kind == OUTCOME_CERTAIN && number_is_infinite(outcome->amount)) return true;
  return false;
}

static Equivalence compare_potentials(TotalsCheck *check, Buffer *reason) {
  Equivalence result = !potential_start(&check->potential)                             ? FOUND_ERROR
                       : check->potential.is_infeasible[check->exploration->starts[0]] ? FOUND_ALIKE
                       : check->graph->rules.objective.total == IR_TOTAL_AVERAGE
                           ? compare_averages(check, reason)
                           : compare_sums(check, reason);
  potential_free(&check->potential);
  partition_free(&check->shifted);
  return result;
}

Equivalence totals_compare(const Exploration *exploration, const DifferenceWording *wording, Buffer *reason) {
  INVARIANT(exploration_is_complete(exploration) && !exploration->has_splits);
  const PositionGraph *graph = &exploration->graph;
  Partition shapes;
  TotalsCheck check = {exploration, graph, wording, .potential = {.shapes = &shapes, .graph = graph}};
  ARRAY_EACH (outcome, &graph->outcomes) {
    bool has_branches = outcome->kind != OUTCOME_CERTAIN && outcome[1].size + 1 < outcome->size;
    check.has_draws |= has_branches;
    check.has_adversary |= has_branches && outcome->kind == OUTCOME_ADVERSARY;
  }
  if (graph->rules.kind == PLAY_MINIMAX && !play_surely_ends(graph))
    return refuse(&check, "play in these games need not end");
  if (graph->rules.kind == PLAY_MINIMAX && has_infinite_amount(graph))
    return refuse(&check, "these games have an infinite reward");
  Equivalence result = partition_refine(&shapes, exploration, (AmountView){.ignored = true})
                           ? compare_potentials(&check, reason)
                           : FOUND_ERROR;
  partition_free(&shapes);
  return result;
}
