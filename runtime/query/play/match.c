#include "runtime/query/play/match.h"

#include "runtime/data/payoffs.h"
#include "runtime/eval/position.h"
#include "runtime/query/game/play.h"
#include "runtime/query/minimax.h"
#include "runtime/value/order.h"

/* Some tens of megabytes. */
enum { MOST_KEPT_OUTCOMES = 200000 };

static bool refuse_start(const Match *match) {
  machine_fail(match->machine, match->span,
               "only a position, a game or a matrix game can be played, but this is %s",
               machine_describe(match->machine, match->start));
  machine_help(match->machine, "name a position with -e, as in -e 'Hanoi(3)'");
  return false;
}

bool match_open(Match *match, Session *session, Span span, Value start) {
  Subject subject = subject_of(start);
  *match = (Match){.session = session,
                   .machine = session->machine,
                   .span = span,
                   .start = start,
                   .kind = MATCH_GAME,
                   .objective = {.maximize = true, .total = IR_TOTAL_SUM, .amount = IR_AMOUNT_REWARD},
                   .discount = NUMBER_ONE,
                   .misere = subject == SUBJECT_MISERE,
                   .random = {session->settings.seed}};
  if (subject == SUBJECT_MODEL) {
    size_t count;
    Value part = sum_parts(&start, &count)[0];
    match->kind = MATCH_MODEL;
    match->objective = position_model(part)->objective;
    match->discount = position_instance(part)->discount;
  } else if (subject == SUBJECT_MINIMAX) {
    match->kind = MATCH_MINIMAX;
    match->first = minimax_mover(start);
  } else if (subject == SUBJECT_MATRIX) {
    match->kind = MATCH_MATRIX;
    match->payoffs = payoffs_of_value(start);
  }
  return subject != SUBJECT_OTHER || refuse_start(match);
}

static void forget_scenes(Match *match) {
  for (Player mover = PLAYER_LEFT; mover <= PLAYER_RIGHT; mover++) {
    ARRAY_EACH (scene, &match->scenes[mover]) {
      scene_close(*scene);
      free(*scene);
    }
    ARRAY_FREE(&match->scenes[mover]);
    pool_free(&match->positions[mover]);
    match->positions[mover] = (Pool){0};
  }
  match->recent = NULL;
  match->kept_outcomes = 0;
}

void match_close(Match *match) {
  forget_scenes(match);
  lottery_free(&match->mixes[PLAYER_LEFT]);
  lottery_free(&match->mixes[PLAYER_RIGHT]);
  if (match->kind == MATCH_MATRIX) matrix_free(&match->payoffs);
}

/* ---- Totals ---- */

bool match_prefers(const Match *match, Player player, Number a, Number b) {
  return match->objective.maximize == (player == PLAYER_LEFT) ? number_less(b, a) : number_less(a, b);
}

Number match_infeasible(const Match *match) {
  return match->objective.maximize ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
}

static Number add_discounted(const Match *match, Number total, Number amount, uint64_t depth) {
  if (!match_is_discounted(match)) return number_add(total, amount);
  Number term = number_power(match->discount, (int64_t)depth);
  number_replace(&term, number_multiply(term, amount));
  number_replace(&term, number_add(total, term));
  return term;
}

Number match_combine(const Match *match, Number total, Number amount, uint64_t depth) {
  if (match->objective.total == IR_TOTAL_MAX)
    return number_retain(number_less(total, amount) ? amount : total);
  if (match->objective.total == IR_TOTAL_MIN)
    return number_retain(number_less(amount, total) ? amount : total);
  Number combined =
      match_adds(match) ? add_discounted(match, total, amount, depth) : number_multiply(total, amount);
  return number_is_none(combined) ? match_infeasible(match) : combined;
}

Number match_payoff_if_stuck(const Match *match, Player mover) {
  return number_of_small((mover == PLAYER_LEFT) == match->misere ? 1 : -1);
}

static Value unless_spent(Machine *machine, Span span, Value part) {
  bool ended;
  if (!moves_ended(machine, span, part, &ended)) return VALUE_NONE;
  return ended ? VALUE_ZERO : value_retain(part);
}

Value match_without_spent_parts(const Match *match, Value sum) {
  if (match->kind != MATCH_GAME || !value_is_stored_as(sum, VALUE_SUM)) return value_retain(sum);
  return sum_map(match->machine, match->span, sum, unless_spent);
}

/* ---- Scenes ---- */

/* Takes the label. */
static void add_strategy(Moves *moves, Player player, Value label, Number payoff, Value next) {
  uint32_t index = (uint32_t)moves->tree.move_count++;
  ARRAY_PUSH(&moves->tree.moves, {index, player});
  ARRAY_PUSH(&moves->tree.outcomes,
             {OUTCOME_CERTAIN, 1, NUMBER_ONE, expansion_keep(&moves->tree, number_retain(payoff)), index, 1});
  ARRAY_PUSH(&moves->decisions, label);
  ARRAY_PUSH(&moves->positions, value_retain(next));
}

static void list_strategies(const Match *match, Scene *scene) {
  Value labels = payoffs_labels(match->start, (MatrixSide)scene->mover);
  for (size_t i = 0; i < collection_count(labels); i++) {
    Value label = collection_at(labels, i);
    if (scene->mover == PLAYER_LEFT)
      add_strategy(&scene->moves, PLAYER_LEFT, label, NUMBER_ZERO, value_of_int((int64_t)i + 1));
    else
      add_strategy(&scene->moves, PLAYER_RIGHT, label,
                   matrix_payoff(&match->payoffs, MATRIX_ROWS, (size_t)value_small(scene->position) - 1, i),
                   match->repeats ? match->start : VALUE_ZERO);
  }
}

/* Left's moves are listed before Right's; those of an impartial game count as Left's. */
static void narrow_to_mover(Scene *scene) {
  size_t lefts = 0;
  while (lefts < scene->count && scene->moves.tree.moves.items[lefts].player == PLAYER_LEFT) lefts++;
  bool is_rights = scene->mover == PLAYER_RIGHT && game_play_is_partizan(scene->position);
  scene->first = is_rights ? lefts : 0;
  scene->count = is_rights ? scene->count - lefts : lefts;
}

bool scene_open(Scene *scene, Match *match, Value position, Player mover) {
  *scene = (Scene){.position = value_retain(position), .mover = mover, .choice = NOT_FOUND};
  if (match->kind == MATCH_MATRIX)
    list_strategies(match, scene);
  else if (!moves_list(match->machine, match->span, position, &scene->moves))
    return false;
  scene->count = scene->moves.tree.move_count;
  if (match->kind == MATCH_GAME) narrow_to_mover(scene);
  return true;
}

void scene_close(Scene *scene) {
  for (size_t i = 0; scene->draws && i < scene->moves.tree.outcomes.count; i++)
    lottery_free(&scene->draws[i].lottery);
  free(scene->draws);
  moves_free(&scene->moves);
  value_release(scene->position);
}

static Scene *add_scene(Match *match, Value position, Player mover) {
  Scene *scene = memory_new(1, sizeof *scene);
  if (!scene_open(scene, match, position, mover)) {
    scene_close(scene);
    free(scene);
    return NULL;
  }
  if (match->kept_outcomes > MOST_KEPT_OUTCOMES) forget_scenes(match);
  match->kept_outcomes += 1 + scene->moves.tree.outcomes.count;
  pool_add(&match->positions[mover], scene->position);
  ARRAY_PUSH(&match->scenes[mover], scene);
  return scene;
}

Scene *match_scene(Match *match, Value position, Player mover) {
  Scene *recent = match->recent;
  if (recent && recent->position.bits == position.bits && recent->mover == mover) return recent;
  size_t index = pool_find(&match->positions[mover], position);
  match->recent = index == NOT_FOUND ? add_scene(match, position, mover) : match->scenes[mover].items[index];
  return match->recent;
}

size_t scene_find(const Scene *scene, Value decision) {
  for (size_t move = 0; move < scene->count; move++)
    if (value_equal(scene_decision(scene, move), decision)) return move;
  return NOT_FOUND;
}
