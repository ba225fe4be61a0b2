#include "runtime/model/decisions.h"

#include "runtime/model/moves.h"

static bool has_its_arguments(const DecisionWalk *walk) {
  for (const IrStep *step = walk->failed_at; step < walk->end; step++)
    if (step->kind == IR_STEP_CLAUSE && step->clause.kind == IR_CLAUSE_FOR) return false;
  return true;
}

static void describe_failure(const DecisionWalk *walk, Buffer *detail) {
  Machine *machine = walk->frame.machine;
  if (has_its_arguments(walk)) {
    Value decision = walk_decision(walk);
    buffer_format(detail, ", by the decision %s", machine_show(machine, decision));
    value_release(decision);
  } else {
    buffer_format(detail, ", while listing the decisions `%s`", walk->decision->name->name);
  }
  if (walk->frame.scope->model->kind == IR_PARTIZAN)
    buffer_format(detail, " of %s", player_name(walk->player));
  if (!value_is_none(walk->failed_draw))
    buffer_format(detail, ", when nature draws %s", machine_show(machine, walk->failed_draw));
}

static bool is_wanted(const MoveSink *sink, const IrDecision *decision) {
  if (value_is_none(sink->wanted)) return true;
  return value_is_stored_as(sink->wanted, VALUE_DECISION) && decision_name(sink->wanted) == decision->name &&
         value_compound(sink->wanted)->count == decision->argument_count;
}

/* After a failure, `detail` says at which decision. */
static LoopControl walk_decisions(Machine *machine, Scope *scope, MoveSink *sink, Buffer *detail) {
  Value turn = scope->state[scope->model->state_count];
  DecisionWalk walk = {.sink = sink,
                       .changes = changes_take(machine),
                       .player = value_is_none(turn) ? PLAYER_LEFT : value_player(turn)};
  bool *offered = scope_offered(machine, scope);
  LoopControl control = LOOP_CONTINUE;
  for (size_t i = 0; i < scope->model->decision_count && control == LOOP_CONTINUE; i++) {
    const IrDecision *decision = &scope->model->decisions[i];
    if (!is_wanted(sink, decision)) continue;
    Value slots[decision->slot_count + 1];
    frame_open(&walk.frame, machine, scope, slots, decision->slot_count);
    walk.decision = decision;
    walk.end = decision->step_count ? decision->steps + decision->step_count : decision->steps;
    walk.ending = NULL;
    size_t moves_before = sink->expansion->move_count;
    control = walk_steps(&walk, decision->steps);
    if (sink->expansion->move_count > moves_before) offered[i] = true;
    if (control == LOOP_ERROR) describe_failure(&walk, detail);
    frame_close(&walk.frame, decision->slot_count);
  }
  value_release(walk.failed_draw);
  value_release(walk.checked_map);
  changes_give_back(machine, walk.changes);
  return control;
}

/* In a partizan game the `let`s may read `turn`, so each player has a scope of their own. */
static LoopControl walk_for_players(Machine *machine, Scope *scope, MoveSink *sink, Buffer *detail) {
  const IrModel *model = scope->model;
  if (model->kind != IR_PARTIZAN) return walk_decisions(machine, scope, sink, detail);
  LoopControl control = LOOP_CONTINUE;
  for (size_t player = 0; player < COUNT_OF(IR_PLAYERS) && control == LOOP_CONTINUE; player++) {
    SCOPE_OPEN(turn, model, scope->instance, scope->state);
    turn.state[model->state_count] = value_of_player((Player)player);
    control = walk_decisions(machine, &turn, sink, detail);
    scope_close(machine, &turn);
  }
  return control;
}

/* Without a sink, the line's amounts are passed over. */
static Value run_terminal(Machine *machine, Scope *scope, const IrTerminal *terminal, MoveSink *sink) {
  FRAME_OPEN(frame, machine, scope, terminal->slot_count);
  Value holds = evaluate_condition(&frame, terminal->condition);
  if (value_is_true(holds) && sink) {
    const IrStep *end = terminal->step_count ? terminal->steps + terminal->step_count : terminal->steps;
    sink->expansion->terminal = true;
    if (walk_steps(&(DecisionWalk){.frame = frame, .sink = sink, .end = end}, terminal->steps) == LOOP_ERROR)
      holds = VALUE_NONE;
  }
  frame_close(&frame, terminal->slot_count);
  return holds;
}

static bool run_terminals(Machine *machine, Scope *scope, MoveSink *sink, bool *ended) {
  Value holds = VALUE_FALSE;
  for (size_t i = 0; i < scope->model->terminal_count && holds.bits == VALUE_FALSE.bits; i++)
    holds = run_terminal(machine, scope, &scope->model->terminals[i], sink);
  *ended = value_is_true(holds);
  return !value_is_none(holds);
}

bool decisions_ended(Machine *machine, Value part, bool *ended) {
  *ended = false;
  if (!value_is_stored_as(part, VALUE_POSITION)) return true;
  SCOPE_OPEN_AT(scope, part);
  bool by_line = scope.model->kind == IR_MODEL || scope.model->kind == IR_MINIMAX, any = false;
  bool fine =
      by_line ? run_terminals(machine, &scope, NULL, ended) : scope_has_decision(machine, &scope, &any);
  if (!by_line) *ended = !any;
  if (!fine) scope_note(machine, &scope, "");
  scope_close(machine, &scope);
  return fine;
}

/* Adds the moves with a decision that the policy gives, of which there must be one. */
static bool take_decision(Machine *machine, Scope *scope, MoveSink *sink, Value decision, Buffer *detail) {
  size_t before = sink->expansion->move_count;
  sink->wanted = decision;
  bool fine = walk_decisions(machine, scope, sink, detail) != LOOP_ERROR;
  sink->wanted = VALUE_NONE;
  if (!fine || sink->expansion->move_count > before) return fine;
  Value position = position_of(scope->instance, scope->state);
  moves_refuse(machine, sink->policy->rule.expr->span, position, decision, VALUE_NONE);
  buffer_format(detail, ", following the policy `%s`", sink->policy->name);
  value_release(position);
  return false;
}

/* The decisions become the branches of one draw by chance: a single move, whose name is the map. */
static bool take_mixture(Machine *machine, Scope *scope, MoveSink *sink, Value mixture, Buffer *detail) {
  if (!policy_allow_mixture(machine, sink)) return false;
  Expansion *expansion = sink->expansion;
  size_t count = collection_count(mixture);
  for (size_t i = 0; i < count; i++) {
    Value decision = value_compound(mixture)->items[i];
    if (!take_decision(machine, scope, sink, decision, detail)) return false;
    if (expansion->move_count == i + 1) continue;
    machine_fail(machine, sink->policy->rule.expr->span, "`%s` cannot draw %s: two decisions have that name",
                 sink->policy->name, machine_show(machine, decision));
    return false;
  }
  for (size_t i = 0; i < count; i++)
    expansion->outcomes.items[expansion->moves.items[i].outcome].probability =
        expansion_keep(expansion, number_retain(value_number(map_value(mixture, i))));
  expansion_leave_to_chance(expansion);
  if (!sink->decisions) return true;
  values_truncate(sink->decisions, 0);
  ARRAY_PUSH(sink->decisions, value_retain(mixture));
  return true;
}

/* In a dead end the policy is not asked. */
static bool follow_policy(Machine *machine, Scope *scope, MoveSink *sink, Buffer *detail) {
  bool any;
  if (!scope_has_decision(machine, scope, &any)) return false;
  if (!any) return true;
  Value given = policy_ask(machine, scope, sink->policy);
  bool is_mixture = value_is_stored_as(given, VALUE_MAP);
  bool fine = !value_is_none(given) &&
              (is_mixture ? take_mixture : take_decision)(machine, scope, sink, given, detail);
  value_release(given);
  return fine;
}

static bool expand(Machine *machine, Scope *scope, MoveSink *sink, Buffer *detail) {
  const IrModel *model = scope->model;
  Expansion *expansion = sink->expansion;
  expansion->mover =
      model->kind == IR_MINIMAX ? value_player(scope->state[model->state_count - 1]) : PLAYER_LEFT;
  bool ended;
  if (!run_terminals(machine, scope, sink, &ended)) return false;
  if (ended) return true;
  bool by_policy = sink->policy && sink->policy->model == model && expansion->mover == PLAYER_LEFT;
  if (by_policy ? !follow_policy(machine, scope, sink, detail)
                : walk_for_players(machine, scope, sink, detail) == LOOP_ERROR)
    return false;
  if (model->kind != IR_MINIMAX || expansion->move_count || !value_is_none(sink->wanted)) return true;
  machine_fail(machine, model->span, "%s is stuck: there is no decision, and no `terminal` line holds",
               player_name(expansion->mover));
  machine_help(machine, "say what that is worth, as in `terminal stuck { reward 0 }`");
  return false;
}

bool decisions_expand(Machine *machine, Scope *scope, MoveSink *sink) {
  Buffer detail = {0};
  if (LIKELY(expand(machine, scope, sink, &detail))) return true;
  scope_note(machine, scope, buffer_string(&detail));
  buffer_free(&detail);
  return false;
}
