#include "runtime/query/playbook/playbook.h"

#include "runtime/eval/position.h"
#include "runtime/query/game/play.h"
#include "runtime/query/games.h"
#include "runtime/query/minimax.h"
#include "runtime/value/order.h"

static Value ask(Playbook *playbook, Builtin question, SpotId spot) {
  Value position = playbook_position(playbook, spot);
  return session_ask(playbook->session, playbook->span, question, &position, 1);
}

/* ---- Meeting ---- */

/* A part without moves changes no game, and would only make equal sums differ. One part always stays, since
   it says whether play is misère. */
static Value without_ended_parts(Playbook *playbook, Value position) {
  if (!playbook_is_combinatorial(playbook) || value_kind(position) != VALUE_SUM)
    return value_retain(position);
  size_t count, kept = 0;
  const Value *parts = sum_parts(&position, &count);
  Value *live = memory_copy(parts, count, sizeof *live);
  bool ok = true, ended;
  for (size_t i = 0; ok && i < count; i++) {
    ok = moves_ended(playbook->session->machine, playbook->span, parts[i], &ended);
    if (ok && !ended) live[kept++] = parts[i];
  }
  Value sum = ok ? sum_join(live, kept ? kept : 1) : VALUE_NONE;
  free(live);
  return sum;
}

static bool meet(Playbook *playbook, Value position, SpotId *spot) {
  position = without_ended_parts(playbook, position);
  if (value_is_none(position)) return false;
  *spot = (SpotId)pool_add(&playbook->positions, position);
  if (*spot == playbook->spots.count) ARRAY_PUSH(&playbook->spots, {0});
  value_release(position);
  return true;
}

static const IrModel *first_model(Value start) {
  size_t count;
  const Value *parts = sum_parts(&start, &count);
  for (size_t i = 0; i < count; i++)
    if (value_has_positions(parts[i])) return position_model(sum_unsigned_part(parts[i]));
  return NULL;
}

bool playbook_start(Playbook *playbook, Session *session, Span span, Value start) {
  *playbook = (Playbook){.session = session, .span = span};
  Machine *machine = session->machine;
  Subject subject = subject_of(start);
  if (subject == SUBJECT_OTHER || subject == SUBJECT_MATRIX) {
    machine_fail(machine, span, "this command needs a position of a model or a game, but this is %s",
                 machine_describe(machine, start));
    machine_help(machine, subject == SUBJECT_MATRIX
                              ? "a matrix game has no states; `ormsc page` plots its graphical method"
                              : "name a position with -e, as in -e 'Hanoi(3)'");
    return false;
  }
  playbook->kind = subject == SUBJECT_MODEL       ? PLAYBOOK_MODEL
                   : subject == SUBJECT_MINIMAX   ? PLAYBOOK_MINIMAX
                   : game_play_is_partizan(start) ? PLAYBOOK_PARTIZAN
                                                  : PLAYBOOK_IMPARTIAL;
  playbook->model = first_model(start);
  SpotId spot;
  return (!playbook_is_combinatorial(playbook) || games_obey_settings(session, span, start)) &&
         meet(playbook, start, &spot);
}

static void truncate_routes(Playbook *playbook, size_t count) {
  if (count == playbook->routes.count) return;
  while (playbook->outcomes.count > playbook->routes.items[count].outcome) {
    Outcome outcome = ARRAY_POP(&playbook->outcomes);
    number_release(outcome.probability);
    number_release(outcome.amount);
  }
  while (playbook->routes.count > count) value_release(ARRAY_POP(&playbook->routes).decision);
}

void playbook_free(Playbook *playbook) {
  truncate_routes(playbook, 0);
  ARRAY_EACH (spot, &playbook->spots) value_release(spot->value);
  ARRAY_FREE(&playbook->spots);
  ARRAY_FREE(&playbook->routes);
  ARRAY_FREE(&playbook->outcomes);
  ARRAY_FREE(&playbook->opened);
  pool_free(&playbook->positions);
  moves_free(&playbook->moves);
}

/* ---- Judging ---- */

static bool judge_game(Playbook *playbook, Value position, Spot *spot) {
  const Game *value;
  const char *outcome = game_play_outcome(playbook->session, playbook->span, position);
  if (!outcome || !game_values_try(playbook->session, playbook->span, position, &value)) return false;
  spot->outcome = *outcome;
  if (value) spot->value = value_of_game(value);
  return true;
}

static bool is_worst(const IrModel *model, Number value) {
  return number_equal(value, model->objective.maximize ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY);
}

bool playbook_judge(Playbook *playbook, SpotId id) {
  Spot *spot = &playbook->spots.items[id];
  if (spot->judged) return true;
  Value position = playbook_position(playbook, id);
  if (!moves_ended(playbook->session->machine, playbook->span, position, &spot->ended)) return false;
  if (playbook_is_combinatorial(playbook)) return spot->judged = judge_game(playbook, position, spot);
  if (!value_has_positions(position)) return spot->judged = true;
  spot->value = ask(playbook, BUILTIN_VALUE, id);
  if (value_is_none(spot->value)) return false;
  spot->infeasible = playbook->kind == PLAYBOOK_MODEL && !spot->ended &&
                     is_worst(playbook->model, value_number(spot->value));
  return spot->judged = true;
}

/* ---- Marking: `routes` has one for each of playbook->moves, and borrows their decisions ---- */

/* Takes `choice`; VALUE_NONE stands for the first optimal move. */
static void mark_choice(Route *routes, size_t count, Value choice) {
  for (size_t i = 0; i < count; i++)
    if (routes[i].optimal && (value_is_none(choice) || value_equal(routes[i].decision, choice))) {
      routes[i].chosen = true;
      break;
    }
  value_release(choice);
}

static bool mark_by_best(Playbook *playbook, SpotId spot, Route *routes, size_t count) {
  Value best = ask(playbook, BUILTIN_BEST, spot);
  if (value_is_none(best)) return false;
  Values decisions = {0};
  for (size_t i = 0; i < collection_count(best); i++) ARRAY_PUSH(&decisions, collection_at(best, i));
  value_replace(&best, set_take(&decisions));
  for (size_t i = 0; i < count; i++) routes[i].optimal = collection_contains(best, routes[i].decision);
  bool tied = collection_count(best) > 1;
  value_release(best);
  Value choice = tied ? ask(playbook, BUILTIN_CHOICE, spot) : VALUE_NONE;
  mark_choice(routes, count, choice);
  return !playbook->session->machine->error;
}

/* `routes` are all of one player's. */
static bool mark_by_fate(Playbook *playbook, SpotId spot, Route *routes, size_t count) {
  if (!count) return true;
  Value position = playbook_position(playbook, spot);
  GameMoves judged = {0};
  bool ok = game_play_moves(playbook->session, playbook->span, position, routes->player, &judged);
  Fate best = FATE_LOSS;
  ARRAY_EACH (move, &judged)
    if (move->fate == FATE_WIN || best == FATE_LOSS) best = move->fate;
  for (size_t i = 0; ok && i < count; i++) {
    routes[i].optimal = judged.items[i].fate == best;
    routes[i].losing = judged.items[i].fate == FATE_LOSS;
  }
  game_moves_free(&judged);
  /* A game with a value has no cycles, so any optimal move nears the end. */
  bool any_will_do = !ok || !value_is_none(playbook->spots.items[spot].value);
  mark_choice(routes, count,
              any_will_do ? VALUE_NONE
                          : game_play_choice(playbook->session, playbook->span, position, routes->player));
  return !playbook->session->machine->error;
}

static bool mark(Playbook *playbook, SpotId spot, Route *routes, size_t count) {
  if (!playbook_is_combinatorial(playbook))
    return !count || playbook->spots.items[spot].infeasible || mark_by_best(playbook, spot, routes, count);
  size_t lefts = 0;
  while (lefts < count && routes[lefts].player == PLAYER_LEFT) lefts++;
  return mark_by_fate(playbook, spot, routes, lefts) &&
         mark_by_fate(playbook, spot, routes + lefts, count - lefts);
}

/* ---- Opening ---- */

/* Gives their number. A nimber lists its moves for both players, and an impartial game needs them once. */
static size_t draft_routes(const Playbook *playbook, Value position, Route *routes) {
  const Moves *moves = &playbook->moves;
  size_t count = 0;
  for (; count < moves->tree.move_count; count++) {
    Move move = moves->tree.moves.items[count];
    if (playbook->kind == PLAYBOOK_IMPARTIAL && move.player == PLAYER_RIGHT) break;
    routes[count] = (Route){.decision = moves->decisions.items[count],
                            .outcome = move.outcome,
                            .player = playbook->kind == PLAYBOOK_MINIMAX    ? minimax_mover(position)
                                      : playbook->kind == PLAYBOOK_PARTIZAN ? move.player
                                                                            : PLAYER_LEFT};
  }
  return count;
}

static bool keep_route(Playbook *playbook, Route route) {
  const Outcome *root = &playbook->moves.tree.outcomes.items[route.outcome];
  route.outcome = (uint32_t)playbook->outcomes.count;
  value_retain(route.decision);
  ARRAY_PUSH(&playbook->routes, route);
  for (const Outcome *node = root; node < root + root->size; node++) {
    Outcome kept = *node;
    if (node->kind == OUTCOME_CERTAIN &&
        !meet(playbook, moves_position(&playbook->moves, node), &kept.first_part))
      return false;
    number_retain(kept.probability);
    number_retain(kept.amount);
    ARRAY_PUSH(&playbook->outcomes, kept);
  }
  return true;
}

static bool add_routes(Playbook *playbook, SpotId spot) {
  Machine *machine = playbook->session->machine;
  Value position = playbook_position(playbook, spot);
  MoveFilter filter = {.for_both_players = playbook->kind == PLAYBOOK_PARTIZAN};
  if (!moves_filter(machine, playbook->span, position, filter, &playbook->moves)) return false;
  Route *routes = memory_new(playbook->moves.tree.move_count + 1, sizeof *routes);
  size_t count = draft_routes(playbook, position, routes);
  bool ok = machine_spend(machine, playbook->span, 1 + count) && mark(playbook, spot, routes, count);
  for (size_t i = 0; ok && i < count; i++)
    if (routes[i].optimal || !playbook->optimal_only) ok = keep_route(playbook, routes[i]);
  free(routes);
  return ok;
}

bool playbook_open(Playbook *playbook, SpotId id) {
  if (playbook->spots.items[id].opened) return true;
  size_t first = playbook->routes.count;
  if (!playbook_judge(playbook, id) || !(playbook->spots.items[id].ended || add_routes(playbook, id))) {
    truncate_routes(playbook, first);
    return false;
  }
  Spot *spot = &playbook->spots.items[id];
  spot->opened = true;
  spot->first_route = (uint32_t)first;
  spot->route_count = (uint32_t)(playbook->routes.count - first);
  ARRAY_PUSH(&playbook->opened, id);
  return true;
}

void playbook_close_last(Playbook *playbook) {
  Spot *spot = &playbook->spots.items[ARRAY_POP(&playbook->opened)];
  truncate_routes(playbook, spot->first_route);
  spot->opened = false;
  spot->route_count = 0;
}
