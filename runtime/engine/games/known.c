/* What rests on a game's `known` lines, and the check of them and of its `symmetry`. Solving stops at a known
   position, so the positions behind it may be far too many to list: every search here has a limit. */
#include "runtime/engine/answers.h"

#include <math.h>

#include "runtime/model/traits.h"
#include "runtime/solve/graph/explorer.h"

enum {
  MOST_STATES = 1 << 21,
  MOST_WORK = 1 << 25,
  /* For the small positions that are tried in place of one that is out of reach. */
  MOST_SMALL_WORK = 1 << 23,
  LARGEST_SMALL_NUMBER = 1 << 16,
};

/* ---- Exploring ---- */

/* Retrograde analysis plays every position out. */
static bool may_be_known(const Session *session, Value game) {
  return session_method(session) != METHOD_RETROGRADE && traits_of(session->machine->program, game).has_known;
}

/* Until the budget has counted `last_work`; with 0 there is no limit. */
static bool explore_all(Explorer *explorer, uint64_t last_work) {
  if (last_work) explorer->most_states = explorer->first + MOST_STATES;
  EXPLORE (explorer) {
    if ((last_work && explorer->context->budget->work > last_work) || !explorer_expand(explorer)) break;
    explorer_follow_all(explorer);
  }
  return explorer_is_complete(explorer);
}

static uint64_t work_limit(const Task *task) {
  return may_be_known(task->session, task->position) ? task->context.budget->work + MOST_WORK : 0;
}

/* Visits the states that solving meets, and gives whether one of them is known. */
static bool explore_as_solved(Explorer *explorer, bool stops_at_first) {
  bool met = false;
  EXPLORE (explorer) {
    const Game *value;
    if (!solve_known(explorer->context, explorer_state(explorer), &value)) break;
    met |= value != NULL;
    if (value ? stops_at_first : !explorer_expand(explorer)) break;
    if (!value) explorer_follow_all(explorer);
  }
  return met;
}

/* The position in a state, without its sign; VALUE_NONE for a bare value. */
static Value position_in(const Task *task, const StateTable *table, StateId id) {
  Value part = model_space_unpack(task->space, table_key(table, id)), position = sum_unsigned_part(part);
  position = value_kind(position) == VALUE_POSITION ? value_retain(position) : VALUE_NONE;
  value_release(part);
  return position;
}

/* The solver's tables serve many questions, and do not say what each value came from. */
bool game_known_is_used(Session *session, Span span, Value game, bool *used) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  *used = false;
  if (!session->machine->cache.used_known || !may_be_known(session, game)) return true;
  for (size_t i = 0; i < count && !*used && !session->machine->error; i++) {
    if (!value_has_positions(parts[i])) continue;
    Task task;
    game_values_open(&task, session, span, sum_unsigned_part(parts[i]));
    StateTable table = table_new(task.context.space);
    Explorer explorer = explorer_start(&task.context, &table, task.start);
    *used = task.context.space->known && explore_as_solved(&explorer, true);
    explorer_free(&explorer);
    table_free(&table);
    task_close(&task);
  }
  return !session->machine->error;
}

/* ---- The positions of the working ---- */

static bool refuse_line(Machine *machine, const IrKnown *line, Value position, const Game *claimed,
                        const char *verb, const Game *value) {
  Value said = value_of_game(claimed), found = value ? value_of_game(value) : VALUE_NONE;
  machine_fail(machine, line->span, "this `known` is wrong: it gives %s for %s, which %s%s",
               machine_show(machine, said), machine_show(machine, position),
               value ? verb : "has no value, as play can go round a cycle",
               value ? machine_show(machine, found) : "");
  value_release(said);
  value_release(found);
  return false;
}

/* The working derives each value from the options' values, so there a wrong line would contradict itself. */
static bool check_against_options(Session *session, Span span, Value position) {
  Machine *machine = session->machine;
  const IrKnown *line;
  const Game *claimed = position_known(machine, position, &line), *value = NULL;
  if (!claimed) return !machine->error;
  GameList options[2] = {0}, *lefts = &options[SIDE_LEFT], *rights = &options[SIDE_RIGHT];
  bool has_values = true;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    GameMoves moves = {0};
    has_values = has_values && game_play_moves(session, span, position, NULL, player, &moves);
    ARRAY_EACH (move, &moves) {
      has_values &= move->value != NULL;
      ARRAY_PUSH(&options[player], move->value);
    }
    game_moves_free(&moves);
  }
  if (has_values)
    value = game_of_options(machine->games, lefts->items, lefts->count, rights->items, rights->count);
  ARRAY_FREE(lefts);
  ARRAY_FREE(rights);
  if (machine->error || !machine_check_games(machine, span)) return false;
  if (value == claimed) return true;
  refuse_line(machine, line, position, claimed, "by the values of its options is worth ", value);
  machine_help(machine, "run with `%s` to see the smallest position where it is wrong",
               machine_word(machine, ORMSC_WORD_VERIFY));
  return false;
}

static bool reach_from(Session *session, Span span, Value start, Pool *reached) {
  if (pool_find(reached, start) != NOT_FOUND) return true;
  Task task;
  game_values_open(&task, session, span, start);
  StateTable table = table_new(task.context.space);
  Explorer explorer = explorer_start(&task.context, &table, task.start);
  if (!explore_all(&explorer, work_limit(&task)) && !task.context.failure) {
    explorer_free(&explorer);
    table_free(&table);
    table = table_new(task.context.space);
    explorer = explorer_start(&task.context, &table, task.start);
    explore_as_solved(&explorer, false);
  }
  for (StateId id = 0; !task.context.failure && id < table.count; id++) {
    Value position = position_in(&task, &table, id);
    if (!value_is_none(position)) pool_add(reached, position);
    value_release(position);
  }
  explorer_free(&explorer);
  table_free(&table);
  task_close(&task);
  return !session->machine->error;
}

/* The lines of the standard modules, which have no folder, are theorems. */
bool game_values_positions(Session *session, Span span, Value game, Values *positions) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  Pool reached = {0};
  bool fine = true, has_claims = may_be_known(session, game);
  for (size_t i = 0; fine && i < count; i++)
    if (value_has_positions(parts[i]))
      fine = reach_from(session, span, sum_unsigned_part(parts[i]), &reached);
  ARRAY_EACH (position, &reached.values) {
    ARRAY_PUSH(positions, value_retain(*position));
    if (fine && has_claims && position_model(*position)->span.source->folder)
      fine = check_against_options(session, span, *position);
  }
  pool_free(&reached);
  return fine;
}

/* ---- The smallest counter-example ---- */

/* Whole numbers count by their size, and collections by their elements. */
static double size_of(Value value) {
  if (value_is_number(value)) return fabs(number_to_double(value_number(value)));
  if (value_kind(value) == VALUE_BOOL) return value_equal(value, VALUE_TRUE);
  bool is_position = value_kind(value) == VALUE_POSITION;
  if (!is_position && (!value_is_collection(value) || value_is_stored_as(value, VALUE_RANGE))) return 0;
  stack_check();
  size_t count = is_position ? value_compound(value)->count : collection_count(value);
  double size = (double)count;
  for (size_t i = 0; i < count && value_kind(value) != VALUE_SET; i++) {
    Value element = is_position ? value_retain(value_compound(value)->items[i]) : collection_at(value, i);
    size += size_of(element);
    value_release(element);
  }
  return size;
}

typedef struct CounterExample {
  Value position; /* VALUE_NONE while there is none */
  const IrKnown *line;
  const Game *claimed, *value;
} CounterExample;

/* Gives whether a line is wrong there, and keeps the smaller counter-example. */
static bool try_position(const Task *task, Value position, CounterExample *smallest) {
  CounterExample found = {.position = position};
  found.claimed = position_known(task->session->machine, position, &found.line);
  if (!found.claimed || !game_values_try(task->session, task->span, position, &found.value) ||
      found.value == found.claimed)
    return false;
  if (!value_is_none(smallest->position)) {
    double growth = size_of(position) - size_of(smallest->position);
    if (growth > 0 || (growth == 0 && value_order(position, smallest->position) >= 0)) return true;
  }
  value_release(smallest->position);
  *smallest = found;
  value_retain(position);
  return true;
}

/* Without `--verify`, a line is also read in the position that `symmetry` stores for this one. */
static bool try_state(const Task *task, StateId id, CounterExample *smallest) {
  Value position = position_in(task, &task->cache->verified, id);
  if (value_is_none(position) || !position_model(position)->known_count) {
    value_release(position);
    return false;
  }
  bool is_wrong = try_position(task, position, smallest);
  if (!is_wrong && !task->session->machine->error && position_model(position)->symmetry_count) {
    value_replace(&position, position_reduce(task->session->machine, position));
    is_wrong = !value_is_none(position) && try_position(task, position, smallest);
  }
  value_release(position);
  return is_wrong;
}

/* Goes from the end of play backwards, and passes over what leads to a counter-example. So the one that is
   shown is right in all that follows it, and can be worked out by hand from there. */
static bool check_known(const Task *task, const Explorer *explorer) {
  Machine *machine = task->session->machine;
  const Digraph *edges = &explorer->graph->edges;
  Components components = components_find(edges);
  bool *is_spoilt = memory_zeroed(components.count, sizeof *is_spoilt);
  CounterExample smallest = {0};
  for (size_t i = 0; i < edges->count && !machine->error; i++) {
    uint32_t node = components.members[i];
    bool *spoilt = &is_spoilt[components.of[node]];
    EACH_EDGE (edge, edges, node) *spoilt |= is_spoilt[components.of[edges->targets.items[edge]]];
    *spoilt = *spoilt || try_state(task, explorer->first + node, &smallest);
  }
  if (!machine->error && !value_is_none(smallest.position)) {
    refuse_line(machine, smallest.line, smallest.position, smallest.claimed, "is worth ", smallest.value);
    machine_help(machine, "this is the smallest counter-example: change the value, or narrow it with `if`");
  }
  value_release(smallest.position);
  free(is_spoilt);
  components_free(&components);
  return !machine->error;
}

/* ---- Verifying ---- */

static bool check_symmetries(const Task *task, StateId first) {
  bool fine = true;
  for (StateId id = first; fine && id < task->cache->verified.count; id++) {
    Value position = position_in(task, &task->cache->verified, id);
    fine = value_is_none(position) || verify_game_symmetry(task->session, task->span, position);
    value_release(position);
  }
  return fine;
}

/* Checks all that play can reach from the position, and has not been checked. False, with no error, if that
   is too much. */
static bool check_from(Task *task, Value position, uint64_t last_work) {
  StateTable *table = &task->cache->verified;
  Word start[table->words];
  model_space_pack(task->space, position, start);
  StateGraph graph = {0};
  Explorer explorer = explorer_start(&task->context, table, start);
  if (last_work) explorer.graph = &graph;
  bool fine = explore_all(&explorer, last_work) && check_symmetries(task, explorer.first) &&
              (!graph.edges.count || check_known(task, &explorer));
  explorer_free(&explorer);
  graph_free(&graph);
  if (fine) return true;
  table_free(table);
  *table = table_new(task->context.space);
  return false;
}

/* With each whole number in it, also in a list, cut down to `most`. */
static Value capped(Value value, int64_t most) {
  if (value_is_integer(value) && number_less(number_of_small(most), value_number(value)))
    return value_of_int(most);
  if (!value_is_stored_as(value, VALUE_LIST)) return value_retain(value);
  stack_check();
  Values elements = {0};
  for (size_t i = 0; i < value_compound(value)->count; i++)
    ARRAY_PUSH(&elements, capped(value_compound(value)->items[i], most));
  return list_take(&elements);
}

/* VALUE_NONE if that leaves a domain. */
static Value capped_position(Value position, int64_t most) {
  const Instance *instance = position_instance(position);
  size_t count = value_compound(position)->count;
  Value state[count + 1];
  bool fits = true;
  for (size_t i = 0; i < count; i++) {
    state[i] = capped(value_compound(position)->items[i], most);
    fits &= domain_contains(instance->domains[i], state[i]);
  }
  Value smaller = fits ? position_of(instance, state) : VALUE_NONE;
  value_release_all(state, count);
  return smaller;
}

/* A line speaks of all positions, and a wrong guess nearly always fails in a small one. Play may never reach
   those, so an error of the rules there only ends the search. Gives the largest that was checked, if any. */
static Value check_small_positions(Task *task) {
  uint64_t last_work = task->context.budget->work + MOST_SMALL_WORK;
  Value checked = VALUE_NONE;
  bool going = true;
  for (int64_t most = 0; going && most <= LARGEST_SMALL_NUMBER; most++) {
    Value small = capped_position(task->position, most);
    if (value_is_none(small)) continue;
    going = !value_equal(small, task->position) && check_from(task, small, last_work);
    if (going) value_replace(&checked, value_retain(small));
    value_release(small);
  }
  if (task->context.failure == FAILURE_MODEL && !task->context.budget->overrun)
    solve_forget_error(&task->context);
  return checked;
}

static Verified verify_part(Session *session, Span span, Value position) {
  Machine *machine = session->machine;
  Task task;
  game_values_open(&task, session, span, position);
  bool complete = check_from(&task, position, work_limit(&task));
  Value checked =
      complete || task.context.failure || machine->error ? VALUE_NONE : check_small_positions(&task);
  task_close(&task);
  Diagnostic *warning =
      complete || machine->error
          ? NULL
          : machine_warn(
                machine, span,
                "%s cannot be verified in full: it leads to too many positions to be solved without `known`",
                machine_show(machine, position));
  if (warning && !value_is_none(checked))
    diagnostic_context(warning, "there is no counter-example up to %s", machine_show(machine, checked));
  value_release(checked);
  return machine->error ? VERIFIED_FAILED : complete ? VERIFIED_EVERYWHERE : VERIFIED_NEARBY;
}

/* While `known` is checked, all games are solved without it, so the questions that a line asks need no check.
 */
Verified verify_games(Session *session, Span span, Value game) {
  if (session->without_known) return VERIFIED_NOTHING;
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  Verified verified = VERIFIED_EVERYWHERE;
  session->without_known = may_be_known(session, game);
  for (size_t i = 0; verified && i < count; i++) {
    Verified of_part = value_has_positions(parts[i])
                           ? verify_once(session, span, sum_unsigned_part(parts[i]), verify_part)
                           : VERIFIED_EVERYWHERE;
    if (of_part < verified) verified = of_part;
  }
  session->without_known = false;
  return verified;
}
