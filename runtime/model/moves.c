#include "runtime/model/moves.h"

#include "runtime/eval/games.h"
#include "runtime/model/decisions.h"

void moves_free(Moves *moves) {
  expansion_free(&moves->tree);
  values_free(&moves->decisions);
  values_free(&moves->positions);
}

/* ---- One position ---- */

typedef struct PositionSink {
  MoveSink sink;
  Values *positions;
} PositionSink;

static bool add_position(MoveSink *sink, Value position) {
  ARRAY_PUSH(((PositionSink *)sink)->positions, value_retain(position));
  sink->part_count++;
  return true;
}

static bool add_state(MoveSink *sink, const Scope *scope, const Value *next) {
  Value state[scope->model->state_count + 1];
  scope_next_state(scope, next, state);
  ARRAY_PUSH(((PositionSink *)sink)->positions, position_of(scope->instance, state));
  sink->part_count++;
  return true;
}

static bool list_position(Machine *machine, Value position, MoveFilter filter, Moves *moves) {
  PositionSink sink = {{.expansion = &moves->tree,
                        .decisions = &moves->decisions,
                        .draws = filter.draws,
                        .skips_draws = filter.skips_draws,
                        .lottery = filter.lottery,
                        .wanted = filter.decision,
                        .policy = filter.policy,
                        .needs_chance = filter.needs_chance,
                        .add_state = add_state,
                        .add_position = add_position},
                       &moves->positions};
  SCOPE_OPEN_AT(scope, position);
  bool fine = decisions_expand(machine, &scope, &sink.sink);
  scope_close(machine, &scope);
  return fine;
}

/* ---- A game value ---- */

/* Takes the decision. The move's tree follows. */
static void start_move(Moves *moves, Player player, Value decision) {
  moves->tree.move_count++;
  ARRAY_PUSH(&moves->tree.moves, {.outcome = (uint32_t)moves->tree.outcomes.count, .player = player});
  ARRAY_PUSH(&moves->decisions, decision);
}

/* Takes `position`, which a leaf leads to. */
static void add_outcome(Moves *moves, Outcome outcome, Value position) {
  outcome.probability = expansion_keep(&moves->tree, number_retain(outcome.probability));
  outcome.amount = expansion_keep(&moves->tree, number_retain(outcome.amount));
  outcome.first_part = (uint32_t)moves->positions.count;
  ARRAY_PUSH(&moves->tree.outcomes, outcome);
  if (outcome.kind == OUTCOME_CERTAIN) ARRAY_PUSH(&moves->positions, position);
}

static bool list_options(Machine *machine, Span span, Value value, Value wanted, Moves *moves) {
  const Game *game = sum_constant(machine, span, value);
  if (!game) return false;
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    for (size_t i = 0, count = game_option_count(machine->games, game, side); i < count; i++) {
      const Game *found = game_option(machine->games, game, side, i);
      if (!found) break;
      Value option = value_of_game(found);
      if (value_is_none(wanted) || value_equal(wanted, option)) {
        start_move(moves, side == SIDE_LEFT ? PLAYER_LEFT : PLAYER_RIGHT, value_retain(option));
        add_outcome(moves, (Outcome){OUTCOME_CERTAIN, 1, NUMBER_ONE, NUMBER_ZERO, 0, 1},
                    value_retain(option));
      }
      value_release(option);
    }
  return machine_check_games(machine, span);
}

/* ---- Sums, and parts as they stand in them ---- */

typedef struct SumMoves {
  Machine *machine;
  Span span;
  Value value;
  const Value *parts;
  size_t count;
  Moves *part_moves; /* for a negative, those of the position inside it */
} SumMoves;

/* Whether part `index` can have the wanted decision; if so, `filter` is narrowed to it. */
static bool narrow(const SumMoves *sum, size_t index, MoveFilter *filter) {
  Value wanted = filter->decision;
  if (value_is_none(wanted)) return true;
  if (value_kind(wanted) != VALUE_TUPLE) return sum->count == 1;
  if (collection_count(wanted) != 2) return false;
  Value part = collection_at(wanted, 0);
  filter->decision = collection_at(wanted, 1);
  value_release(filter->decision); /* the tuple keeps it alive */
  value_release(part);
  return part.bits == value_of_int((int64_t)index + 1).bits;
}

static bool list_parts(SumMoves *sum, MoveFilter filter) {
  for (size_t i = 0; i < sum->count; i++) {
    MoveFilter narrowed = filter;
    if (!narrow(sum, i, &narrowed)) continue;
    Value part = sum_unsigned_part(sum->parts[i]);
    if (value_is_stored_as(part, VALUE_POSITION)
            ? !list_position(sum->machine, part, narrowed, &sum->part_moves[i])
            : !list_options(sum->machine, sum->span, part, narrowed.decision, &sum->part_moves[i]))
      return false;
  }
  return true;
}

static bool may_move(const SumMoves *sum, size_t index, size_t move, Player player) {
  Value part = sum->parts[index];
  if (value_is_stored_as(part, VALUE_POSITION) && position_model(part)->kind != IR_PARTIZAN) return true;
  return (sum->part_moves[index].tree.moves.items[move].player == player) !=
         value_is_stored_as(part, VALUE_NEGATIVE);
}

static bool copy_move(const SumMoves *sum, size_t index, size_t move, Player player, Moves *moves) {
  const Moves *own = &sum->part_moves[index];
  Value decision = value_retain(own->decisions.items[move]);
  start_move(moves, player, sum->count > 1 ? pair_of(value_of_int((int64_t)index + 1), decision) : decision);
  const Outcome *root = moves_outcome(own, move);
  for (const Outcome *outcome = root; outcome < root + root->size; outcome++) {
    Value next = VALUE_NONE;
    if (outcome->kind == OUTCOME_CERTAIN) {
      next = moves_position(own, outcome);
      next = value_is_stored_as(sum->parts[index], VALUE_NEGATIVE) ? sum_negate(sum->machine, sum->span, next)
                                                                   : value_retain(next);
      if (value_is_none(next)) return false;
      value_replace(&next, sum_with(sum->value, index, next));
    }
    add_outcome(moves, *outcome, next);
  }
  return machine_spend(sum->machine, sum->span, sum->count);
}

static bool copy_moves(const SumMoves *sum, Player player, Moves *moves) {
  for (size_t i = 0; i < sum->count; i++)
    for (size_t move = 0; move < sum->part_moves[i].tree.move_count; move++)
      if (may_move(sum, i, move, player) && !copy_move(sum, i, move, player, moves)) return false;
  return true;
}

/* A sum of a model's positions ends when all its parts have. */
static void end_if_all_have(const SumMoves *sum, Expansion *tree) {
  for (size_t i = 0; i < sum->count; i++)
    if (!sum->part_moves[i].tree.terminal) return;
  tree->terminal = true;
  Number total = NUMBER_ZERO;
  for (size_t i = 0; i < sum->count; i++)
    number_replace(&total, number_add(total, sum->part_moves[i].tree.terminal_amount));
  tree->terminal_amount = expansion_keep(tree, total);
}

static bool list_sum(Machine *machine, Span span, Value position, MoveFilter filter, Moves *moves) {
  SumMoves sum = {.machine = machine, .span = span, .value = position};
  sum.parts = sum_parts(&sum.value, &sum.count);
  sum.part_moves = memory_zeroed(sum.count, sizeof(Moves));
  bool for_both = filter.for_both_players || subject_has_sides(subject_of(position));
  bool fine = list_parts(&sum, filter) && copy_moves(&sum, PLAYER_LEFT, moves) &&
              (!for_both || copy_moves(&sum, PLAYER_RIGHT, moves));
  if (fine) end_if_all_have(&sum, &moves->tree);
  moves->tree.mover = sum.count == 1 ? sum.part_moves->tree.mover : PLAYER_LEFT;
  for (size_t i = 0; i < sum.count; i++) moves_free(&sum.part_moves[i]);
  free(sum.part_moves);
  return fine;
}

bool moves_filter(Machine *machine, Span span, Value position, MoveFilter filter, Moves *moves) {
  expansion_clear(&moves->tree);
  values_truncate(&moves->decisions, 0);
  values_truncate(&moves->positions, 0);
  if (!evaluate_has_stack(machine, span)) return false;
  bool plain = value_is_stored_as(position, VALUE_POSITION) &&
               (value_is_none(filter.decision) || value_kind(filter.decision) != VALUE_TUPLE) &&
               (!filter.for_both_players || position_model(position)->kind == IR_PARTIZAN);
  return plain ? list_position(machine, position, filter, moves)
               : list_sum(machine, span, position, filter, moves);
}

bool moves_list(Machine *machine, Span span, Value position, Moves *moves) {
  return moves_filter(machine, span, position, (MoveFilter){0}, moves);
}

bool moves_name(Machine *machine, Span span, Value position, Moves *moves) {
  return moves_filter(machine, span, position, (MoveFilter){.skips_draws = true}, moves);
}

bool moves_find(Machine *machine, Span span, Value position, Value decision, Moves *moves) {
  return moves_filter(machine, span, position, (MoveFilter){.decision = decision}, moves);
}

Value moves_decision_to(const Moves *moves, size_t move, const Outcome *leaf) {
  Value name = moves->decisions.items[move];
  if (!value_is_stored_as(name, VALUE_MAP)) return name;
  size_t drawn = 0;
  EACH_BRANCH (branch, moves_outcome(moves, move)) drawn += branch + branch->size <= leaf;
  return value_compound(name)->items[drawn];
}

bool moves_ended(Machine *machine, Span span, Value position, bool *ended) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  *ended = true;
  for (size_t i = 0; i < count && *ended; i++)
    if (!evaluate_has_stack(machine, span) || !decisions_ended(machine, sum_unsigned_part(parts[i]), ended))
      return false;
  return true;
}

Value moves_unless_ended(Machine *machine, Span span, Value part) {
  bool ended;
  return !moves_ended(machine, span, part, &ended) ? VALUE_NONE : ended ? VALUE_ZERO : value_retain(part);
}

Value moves_ask_policy(Machine *machine, const IrPolicy *policy, Value position, Player mover) {
  SCOPE_OPEN_AT(scope, position);
  if (policy->model->kind == IR_PARTIZAN) scope.state[policy->model->state_count] = value_of_player(mover);
  Value decision = policy_ask(machine, &scope, policy);
  if (value_is_none(decision)) scope_note(machine, &scope, "");
  scope_close(machine, &scope);
  return decision;
}

bool moves_is_players(const Moves *moves, size_t move, Value player) {
  return value_is_none(player) || moves->tree.moves.items[move].player == value_player(player);
}

static void list_available(Machine *machine, const Moves *moves, Value player) {
  enum { MOST_SHOWN = 12 };
  Buffer text = {0};
  size_t count = 0;
  for (size_t i = 0; i < moves->tree.move_count; i++)
    if (moves_is_players(moves, i, player) && count++ < MOST_SHOWN)
      buffer_format(&text, "%s%s", text.length ? ", " : "", machine_show(machine, moves->decisions.items[i]));
  if (count > MOST_SHOWN) buffer_format(&text, " and %zu more", count - MOST_SHOWN);
  if (count)
    diagnostic_context(machine->error, "available there: %s", text.bytes);
  else
    diagnostic_context(machine->error,
                       moves->tree.terminal ? "play has ended there" : "no decision is available there");
  buffer_free(&text);
}

bool moves_refuse(Machine *machine, Span span, Value position, Value decision, Value player) {
  Moves moves = {0};
  if (moves_list(machine, span, position, &moves)) {
    machine_fail(machine, span, "%s is not available%s%s in %s", machine_show(machine, decision),
                 value_is_none(player) ? "" : " to ", value_is_none(player) ? "" : value_member(player)->name,
                 machine_show(machine, position));
    list_available(machine, &moves, player);
    if (value_is_stored_as(position, VALUE_SUM) && value_kind(decision) != VALUE_TUPLE)
      machine_help(machine, "in a sum, a decision names its part, as in `(1, %s)`",
                   machine_show(machine, decision));
    else if (moves.tree.move_count)
      machine_help(machine, "choose one of those that are available; `decisions(p)` lists them");
  }
  moves_free(&moves);
  return false;
}
