#include "runtime/engine/minimax.h"

#include "runtime/engine/minimax/search.h"
#include "runtime/engine/minimax/symmetry.h"
#include "runtime/engine/minimax/task.h"
#include "runtime/engine/named_method.h"
#include "runtime/engine/replay.h"
#include "runtime/eval/position.h"
#include "runtime/solve/minimax/solver.h"
#include "runtime/value/collection.h"
#include "runtime/value/order.h"

Player minimax_mover(Value position) {
  const Compound *state = value_compound(position);
  return value_member(state->items[state->count - 1])->ordinal ? PLAYER_RIGHT : PLAYER_LEFT;
}

/* ---- The main line ---- */

void main_line_free(MainLine *line) {
  values_free(&line->decisions);
  values_free(&line->rewards);
  values_free(&line->positions);
}

/* Notes whether the line has come back to a position. A line that never ends may do so only up to symmetry,
   and then `state` is reduced on the way. In a line that ends, two positions may be stored as one. */
static bool note_visit(Task *task, StateTable *visited, Word *state, MainLine *line) {
  const Space *space = task->context.space;
  uint32_t length = 0;
  if (space->reduce && !minimax_length(minimax_task_solver(task), &task->context, state, &length))
    return false;
  if (length >= GAME_LENGTH_ENDLESS && !space->reduce(space->context, state))
    return solve_fail(&task->context, FAILURE_MODEL, NULL);
  bool is_new;
  line->repeated = table_add(visited, state, &is_new);
  if (!is_new) line->end = MAIN_LINE_REPEATS;
  return true;
}

/* A line that meets chance ends with the mean over that move's branches. */
static bool end_in_chance(Task *task, const Word *state, size_t move, Replay *replay, MainLine *line) {
  line->end = MAIN_LINE_MEETS_CHANCE;
  ARRAY_PUSH(&line->decisions, value_retain(replay->moves.decisions.items[move]));
  Number rest;
  if (!minimax_move_value(minimax_task_solver(task), &task->context, state, move, &rest)) return false;
  replay_add(replay, rest);
  number_release(rest);
  return true;
}

static bool take_step(Task *task, const Word *state, size_t move, Replay *replay, MainLine *line) {
  if (!replay_is_certain(replay, move)) return end_in_chance(task, state, move, replay, line);
  if (!replay_move(replay, move)) return false;
  ARRAY_PUSH(&line->decisions, value_retain(replay->decision));
  ARRAY_PUSH(&line->rewards, value_retain(value_of_number(replay->amount)));
  ARRAY_PUSH(&line->positions, value_retain(replay->position));
  return true;
}

/* The positions are the real ones, not those stored for them, so that symmetry changes no move. */
static bool follow_choices(Task *task, Number value, MainLine *line) {
  Machine *machine = task->session->machine;
  StateTable visited = table_new(task->context.space);
  Word state[visited.words], reduced[visited.words];
  Replay replay = replay_start(machine, task->span, task->position);
  bool ok = true;
  while (ok && line->end == MAIN_LINE_ENDS && value_has_positions(replay.position)) {
    model_space_pack(task->space, replay.position, state);
    words_copy(reduced, state, visited.words);
    ok = moves_list(machine, task->span, replay.position, &replay.moves) ||
         solve_fail(&task->context, FAILURE_MODEL, state);
    if (!ok || replay.moves.tree.terminal) break;
    size_t move;
    ok = minimax_choice(minimax_task_solver(task), &task->context, state, &move) &&
         note_visit(task, &visited, reduced, line);
    if (ok && line->end == MAIN_LINE_ENDS) ok = take_step(task, state, move, &replay, line);
  }
  if (ok && line->end == MAIN_LINE_ENDS) replay_end(&replay);
  ok = ok && replay_confirm(&replay, task->space, value);
  replay_free(&replay);
  table_free(&visited);
  return ok;
}

bool minimax_main_line(Session *session, Span span, Value position, MainLine *line) {
  *line = (MainLine){0};
  ARRAY_PUSH(&line->positions, value_retain(position));
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){0});
  MinimaxSolver *solver = minimax_task_solver(&task);
  Number value;
  bool ok = minimax_value(solver, &task.context, task.start, &value);
  line->method = task.context.method;
  line->states = solver->transpositions.table.count;
  ok = ok && follow_choices(&task, value, line);
  number_release(value);
  minimax_task_close(&task, solver->fault);
  return ok;
}

static Value refuse_plan(const Call *call, MainLine *line) {
  Machine *machine = call->machine;
  const char *last = machine_show(machine, ARRAY_LAST(&line->positions));
  if (line->end == MAIN_LINE_MEETS_CHANCE) {
    machine_fail(machine, call->span, "there is no fixed plan, because chance decides what follows %s in %s",
                 machine_show(machine, ARRAY_LAST(&line->decisions)), last);
  } else {
    Value cycle = list_take(&line->decisions);
    machine_fail(
        machine, call->span,
        "there is no plan, because best play never ends: it goes round a cycle, and after %s is back in %s",
        machine_show(machine, cycle), last);
    value_release(cycle);
  }
  return machine_help(machine, "`best(p)` gives the best decisions in any one position");
}

static Value answer_plan(Session *session, const Call *call) {
  MainLine line;
  Value plan = VALUE_NONE;
  if (minimax_main_line(session, call->span, call->arguments[0], &line))
    plan = line.end == MAIN_LINE_ENDS ? list_take(&line.decisions) : refuse_plan(call, &line);
  main_line_free(&line);
  return plan;
}

/* ---- Questions about one position. Each gives VALUE_NONE on a failure. ---- */

static Value value_of_position(Task *task) {
  Number value;
  minimax_value(minimax_task_solver(task), &task->context, task->start, &value);
  return value_of_number(value);
}

static Value value_of_decision(Task *task, const Moves *moves, Value decision) {
  size_t move = 0;
  while (move < moves->decisions.count && !value_equal(moves->decisions.items[move], decision)) move++;
  Number value = NUMBER_NONE;
  if (move < moves->decisions.count)
    minimax_move_value(minimax_task_solver(task), &task->context, task->start, move, &value);
  else
    moves_refuse(task->session->machine, task->span, task->position, decision, VALUE_NONE);
  return value_of_number(value);
}

static Value best_decisions(Task *task, const Moves *moves) {
  Expansion expansion = {0};
  Ordinals best = {0};
  Value list = VALUE_NONE;
  if (minimax_best(minimax_task_solver(task), &task->context, task->start, &expansion, &best)) {
    Values decisions = {0};
    ARRAY_EACH (move, &best) ARRAY_PUSH(&decisions, value_retain(moves->decisions.items[*move]));
    list = list_take(&decisions);
  }
  ARRAY_FREE(&best);
  expansion_free(&expansion);
  return list;
}

static Value chosen_decision(Task *task, const Moves *moves) {
  Machine *machine = task->session->machine;
  if (moves->tree.terminal)
    return machine_fail(machine, task->span, "play has ended in %s", machine_show(machine, task->position));
  size_t move;
  if (!minimax_choice(minimax_task_solver(task), &task->context, task->start, &move)) return VALUE_NONE;
  return value_retain(moves->decisions.items[move]);
}

static Value answer_about_moves(Task *task, const Call *call) {
  Moves moves = {0};
  Value answer = VALUE_NONE;
  if (!moves_list(call->machine, call->span, task->position, &moves))
    solve_fail(&task->context, FAILURE_MODEL, task->start);
  else if (call->builtin == BUILTIN_VALUE)
    answer = value_of_decision(task, &moves, call->arguments[1]);
  else
    answer = call->builtin == BUILTIN_BEST ? best_decisions(task, &moves) : chosen_decision(task, &moves);
  moves_free(&moves);
  return answer;
}

/* ---- The second argument ---- */

static bool check_player(const Call *call) {
  Value position = call->arguments[0], player = call->arguments[1];
  const Compound *state = value_compound(position);
  Value mover = state->items[state->count - 1];
  if (value_is_none(player) || value_equal(player, mover)) return true;
  if (!value_is_player(player)) {
    call_refuse(call, 1, "a player, Left or Right");
    return false;
  }
  machine_fail(call->machine, call_span(call, 1), "it is %s's turn in %s", machine_show(call->machine, mover),
               machine_show(call->machine, position));
  machine_help(call->machine, "a position of a minimax game says who moves, as in %s(turn = %s)",
               position_model(position)->name, machine_show(call->machine, player));
  return false;
}

static bool check_choice(const Call *call, SpaceOptions *options) {
  Value choice = call->arguments[1];
  if (value_is_none(choice) || value_kind(choice) == VALUE_DECISION) return true;
  const IrModel *model = position_model(call->arguments[0]);
  if (value_kind(choice) != VALUE_POLICY)
    call_refuse(call, 1, "a decision or a policy");
  else if (value_policy(choice)->model != model)
    machine_fail(call->machine, call_span(call, 1), "`%s` is a policy for %s, not for %s",
                 value_policy(choice)->name, value_policy(choice)->model->name, model->name);
  else
    options->policy = value_policy(choice);
  return options->policy;
}

static Value answer_in_position(Session *session, const Call *call) {
  SpaceOptions options = {0};
  bool asks_value = call->builtin == BUILTIN_VALUE;
  if (asks_value ? !check_choice(call, &options) : !check_player(call)) return VALUE_NONE;
  Task task;
  task_open(&task, session, call->span, call->arguments[0], options);
  Value answer = asks_value && (options.policy || value_is_none(call->arguments[1]))
                     ? value_of_position(&task)
                     : answer_about_moves(&task, call);
  minimax_task_close(&task, minimax_task_solver(&task)->fault);
  return answer;
}

Value minimax_answer(Session *session, const Call *call) {
  if (!named_method_check_none(session, call->span, "minimax games")) return VALUE_NONE;
  switch (call->builtin) {
  case BUILTIN_ALPHABETA:
  case BUILTIN_LEAVES:
  case BUILTIN_SEARCH: return minimax_search_answer(session, call);
  default: break;
  }
  if (!minimax_symmetry_verify(session, call->span, call->arguments[0])) return VALUE_NONE;
  return call->builtin == BUILTIN_PLAN ? answer_plan(session, call) : answer_in_position(session, call);
}
