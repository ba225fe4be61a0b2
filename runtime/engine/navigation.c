/* The questions that only follow the rules, and optimize nothing. They are the same for models and games. */
#include "runtime/engine/answers.h"

#include "runtime/solve/graph/explorer.h"

static bool has_sides(Value position) {
  return subject_has_sides(subject_of(position));
}

/* Argument `index` may name a player in a game. */
static bool check_player(const Call *call, size_t index) {
  Value player = call->arguments[index];
  if (value_is_none(player)) return true;
  if (subject_of(call->arguments[0]) < SUBJECT_GAME) {
    machine_fail(call->machine, call_span(call, index),
                 "`%s` takes a player only in an impartial or partizan game", builtin_name(call->builtin));
    if (call->builtin == BUILTIN_AFTER)
      machine_help(call->machine,
                   "a decision is written whole, as in `after(p, pour(1, 2))`; several go in a list");
  } else if (!value_is_player(player)) {
    call_refuse(call, index, "a player, `Left` or `Right`");
  }
  return !call->machine->error;
}

Value navigation_decisions(Session *session, const Call *call) {
  Machine *machine = session->machine;
  Value position = call->arguments[0], player = has_sides(position) ? call->arguments[1] : VALUE_NONE;
  if (!check_player(call, 1)) return VALUE_NONE;
  if (has_sides(position) && value_is_none(player) && position.bits != VALUE_ZERO.bits) {
    machine_fail(machine, call->span, "in a partizan game each player has their own decisions");
    return machine_help(machine, "say whose: `decisions(p, Left)` or `decisions(p, Right)`");
  }
  Moves moves = {0};
  Values decisions = {0};
  bool fine = moves_list(machine, call->span, position, &moves);
  for (size_t i = 0; fine && i < moves.tree.move_count; i++)
    if (moves_is_players(&moves, i, player)) ARRAY_PUSH(&decisions, value_retain(moves.decisions.items[i]));
  moves_free(&moves);
  return fine ? list_take(&decisions) : VALUE_NONE;
}

/* ---- after ---- */

typedef struct Follower {
  Machine *machine;
  Span span;
  Value player; /* VALUE_NONE unless the caller has said whose turn it is */
  Moves moves;
} Follower;

static Value refuse_choice(Follower *follower, Value position, Value decision, bool by_nature) {
  Machine *machine = follower->machine;
  machine_fail(machine, follower->span, "%s has more than one outcome in %s: %s",
               machine_show(machine, decision), machine_show(machine, position),
               by_nature             ? "nature has a choice"
               : has_sides(position) ? "both players have that decision"
                                     : "two decisions have that name");
  if (by_nature)
    return machine_help(machine, "`outcomes(p, d)` lists where chance or the adversary may lead");
  return has_sides(position) ? machine_help(machine, "say whose it is: `after(p, d, Left)`") : VALUE_NONE;
}

/* Where the decision leads, borrowed. Nature has no choice if all its outcomes agree, in their
   amounts too. */
static Value only_successor(Follower *follower, Value position, Value decision) {
  const Moves *moves = &follower->moves;
  Value player = has_sides(position) ? follower->player : VALUE_NONE;
  const Outcome *found = NULL;
  for (size_t i = 0; i < moves->tree.move_count; i++) {
    if (!moves_is_players(moves, i, player)) continue;
    const Outcome *root = moves_outcome(moves, i);
    for (const Outcome *leaf = root; leaf < root + root->size; leaf++) {
      if (leaf->kind != OUTCOME_CERTAIN) continue;
      if (!found) found = leaf;
      if (!value_equal(moves_position(moves, found), moves_position(moves, leaf)) ||
          (found > root && !number_equal(found->amount, leaf->amount)))
        return refuse_choice(follower, position, decision, root->size > 1);
    }
  }
  if (found) return moves_position(moves, found);
  moves_refuse(follower->machine, follower->span, position, decision, player);
  return VALUE_NONE;
}

static Value follow(Follower *follower, Value position, Value decisions);

/* The plan of a split: a list of decisions for each part. */
static Value follow_parts(Follower *follower, Value sum, Value plans, size_t first) {
  size_t count;
  const Value *parts = sum_parts(&sum, &count);
  if (collection_count(plans) - first != count)
    return machine_fail(follower->machine, follower->span,
                        "%s has %zu parts, but there are %zu lists of decisions for them",
                        machine_show(follower->machine, sum), count, collection_count(plans) - first);
  Values ends = {0};
  for (size_t i = 0; i < count && !follower->machine->error; i++) {
    Value plan = collection_at(plans, first + i);
    ARRAY_PUSH(&ends, follow(follower, parts[i], plan));
    value_release(plan);
  }
  Value result = follower->machine->error ? VALUE_NONE : sum_join(ends.items, count);
  values_free(&ends);
  return result;
}

static Value follow_list(Follower *follower, Value start, Value decisions) {
  Machine *machine = follower->machine;
  Value position = value_retain(start);
  bool split = false;
  for (size_t i = 0; i < collection_count(decisions) && !value_is_none(position) && !split; i++) {
    Value decision = collection_at(decisions, i);
    split = value_kind(decision) == VALUE_LIST;
    value_replace(&position, split ? follow_parts(follower, position, decisions, i)
                                   : follow(follower, position, decision));
    value_release(decision);
    if (value_is_none(position) && !split && machine_wants_context(machine))
      diagnostic_context(machine->error, "at decision %zu of the list", i + 1);
  }
  return position;
}

static Value follow(Follower *follower, Value position, Value decisions) {
  stack_check();
  if (!machine_spend(follower->machine, follower->span, 1)) return VALUE_NONE;
  if (value_kind(decisions) == VALUE_LIST) return follow_list(follower, position, decisions);
  if (!moves_find(follower->machine, follower->span, position, decisions, &follower->moves))
    return VALUE_NONE;
  Value next = sum_after(position, value_retain(only_successor(follower, position, decisions)));
  if (!value_is_none(follower->player)) follower->player = value_opponent(follower->player);
  return next;
}

Value navigation_after(Session *session, const Call *call) {
  if (!check_player(call, 2)) return VALUE_NONE;
  Follower follower = {.machine = session->machine, .span = call_span(call, 1), .player = call->arguments[2]};
  Value position = follow(&follower, call->arguments[0], call->arguments[1]);
  moves_free(&follower.moves);
  return position;
}

/* ---- outcomes ---- */

/* `above` is the probability of the draws that lead to this node's parent. */
static void add_leaves(const Moves *moves, const Outcome *node, Number above, Values *leaves) {
  Number probability = number_multiply(above, node->probability);
  if (node->kind == OUTCOME_CERTAIN) {
    Value items[] = {value_of_number(probability), value_of_number(number_retain(node->amount)),
                     value_retain(moves_position(moves, node))};
    ARRAY_PUSH(leaves, tuple_of(items, COUNT_OF(items)));
    return;
  }
  EACH_BRANCH (branch, node) add_leaves(moves, branch, probability, leaves);
  number_release(probability);
}

Value navigation_outcomes(Session *session, const Call *call) {
  Machine *machine = session->machine;
  Value position = call->arguments[0], decision = call->arguments[1];
  Moves moves = {0};
  Values leaves = {0};
  bool fine =
      moves_find(machine, call->span, position, decision, &moves) &&
      (moves.tree.move_count || moves_refuse(machine, call_span(call, 1), position, decision, VALUE_NONE));
  if (fine) add_leaves(&moves, moves_outcome(&moves, 0), NUMBER_ONE, &leaves);
  moves_free(&moves);
  return fine ? list_take(&leaves) : VALUE_NONE;
}

Value navigation_terminal(Session *session, const Call *call) {
  bool ended;
  return moves_ended(session->machine, call->span, call->arguments[0], &ended) ? value_of_bool(ended)
                                                                               : VALUE_NONE;
}

/* ---- states ---- */

/* The end after `finish` is no position of the model. */
static StateId find_finish(const Task *task, const StateTable *table) {
  ModelSpace *space = task->space;
  if (!space->instance || pool_find(&space->interned, VALUE_ZERO) == NOT_FOUND) return STATE_NONE;
  Word state[space_of(space)->words];
  model_space_pack(space, VALUE_ZERO, state);
  return table_find(table, state);
}

static Value list_states(const Task *task, const StateTable *table, StateId finish) {
  if (!machine_allow_elements(task->session->machine, task->span, (double)table->count)) return VALUE_NONE;
  Values positions = {0};
  ARRAY_PUSH(&positions, value_retain(task->position));
  for (StateId id = 1; id < table->count; id++)
    if (id != finish) ARRAY_PUSH(&positions, model_space_unpack(task->space, table_key(table, id)));
  return list_take(&positions);
}

Value navigation_states(Session *session, const Call *call) {
  Task task;
  task_open(&task, session, call->span, call->arguments[0], (SpaceOptions){0});
  Space *space = space_of(task.space);
  StateTable table = table_new(space);
  Value result = VALUE_NONE;
  task.context.method = METHOD_ENUMERATION;
  if (space->reduce && !space->reduce(space->context, task.start)) {
    solve_fail(&task.context, FAILURE_MODEL, NULL);
  } else if (reach_all(&task.context, task.start, &table)) {
    StateId finish = find_finish(&task, &table);
    result = call->builtin == BUILTIN_STATES ? list_states(&task, &table, finish)
                                             : value_of_int((int64_t)table.count - (finish != STATE_NONE));
  }
  task.context.states = table.count;
  table_free(&table);
  task_close(&task);
  return result;
}
