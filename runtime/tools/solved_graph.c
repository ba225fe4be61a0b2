#include "runtime/tools/solved_graph.h"

#include "lang/passes/story.h"
#include "runtime/tools/match.h"

static Value ask(SolvedGraph *solved, Builtin question, PositionId id) {
  Value position = graph_position(&solved->graph, id);
  return session_ask(solved->session, solved->graph.span, question, &position, 1);
}

/* A part without moves changes no game, and would only make equal sums differ. One part always stays, since
   it says whether play is misère. */
static Value normalize_sum(PositionGraph *graph, Value sum) {
  Value live = graph_without_ended_parts(graph, sum);
  if (value_is_none(live) || !sum_is_empty(live) || sum_is_empty(sum)) return live;
  value_release(live);
  return value_retain(value_compound(sum)->items[0]);
}

static Value first_like(SolvedGraph *solved, Value position) {
  const IrModel *model = position_model(position);
  Value *state = memory_new(model->state_count + 1, sizeof *state);
  for (uint32_t i = 0; i < model->state_count; i++)
    state[i] = state_is_for_show(model, i) ? value_of_int(0) : value_compound(position)->items[i];
  Value essence = position_of(position_instance(position), state);
  size_t number = pool_add(&solved->essences, essence);
  if (number == solved->firsts.count) ARRAY_PUSH(&solved->firsts, value_retain(position));
  value_release(essence);
  free(state);
  return value_retain(solved->firsts.items[number]);
}

static Value normalize(void *owner, Value position) {
  SolvedGraph *solved = owner;
  if (value_is_stored_as(position, VALUE_SUM)) return normalize_sum(&solved->graph, position);
  bool forgets = solved->limits.forgets_show && value_is_stored_as(position, VALUE_POSITION);
  return forgets ? first_like(solved, position) : value_retain(position);
}

bool solved_graph_start(SolvedGraph *solved, const Report *report, Value start, GraphLimits limits) {
  Machine *machine = report->machine;
  *solved = (SolvedGraph){.session = report->session,
                          .limits = limits,
                          .complete = true,
                          .graph = {machine, report->span, play_rules_of(start), normalize, .owner = solved}};
  Subject subject = subject_of(start);
  if (subject == SUBJECT_OTHER || subject == SUBJECT_MATRIX) {
    machine_fail(machine, report->span, "this command needs a position of a model or a game, but this is %s",
                 machine_describe(machine, start));
    if (subject == SUBJECT_MATRIX)
      machine_help(machine, "a matrix game has no states; `%s` plots its graphical method",
                   machine_word(machine, ORMSC_WORD_PAGE));
    else
      help_to_name_position(machine);
    return false;
  }
  INVARIANT(!position_has_secrets(start)); /* its positions have no values of their own */
  PositionId id;
  return (!solved->graph.rules.is_combinatorial || subject_prepare(report->session, report->span, start)) &&
         position_graph_add(&solved->graph, start, &id);
}

void solved_graph_free(SolvedGraph *solved) {
  ARRAY_EACH (entry, &solved->values) {
    value_release(entry->value);
    number_release(entry->bias);
  }
  ARRAY_FREE(&solved->values);
  ARRAY_FREE(&solved->expanded);
  pool_free(&solved->essences);
  values_free(&solved->firsts);
  position_graph_free(&solved->graph);
}

bool solved_graph_fit_board(const SolvedGraph *solved, BoardSize *board) {
  const PositionGraph *graph = &solved->graph;
  bool has_cells = true;
  for (size_t i = 0; has_cells && i < solved->expanded.count; i++) {
    Value position = graph_position(graph, solved->expanded.items[i]);
    size_t count;
    const Value *parts = sum_parts(&position, &count);
    for (size_t k = 0; has_cells && k < count; k++)
      has_cells = picture_fit_board(graph->machine, sum_unsigned_part(parts[k]), board);
  }
  return !graph->machine->error;
}

/* ---- Values ---- */

static bool evaluate_game(SolvedGraph *solved, Value position, PositionValue *entry) {
  const Game *value;
  const char *outcome = game_play_outcome(solved->session, solved->graph.span, position);
  if (!outcome || !game_values_try(solved->session, solved->graph.span, position, &value)) return false;
  entry->outcome = *outcome;
  if (value) entry->value = value_of_game(value);
  return true;
}

bool solved_graph_evaluate(SolvedGraph *solved, PositionId id) {
  const PositionGraph *graph = &solved->graph;
  while (solved->values.count <= id) ARRAY_PUSH(&solved->values, {0});
  PositionValue *entry = &solved->values.items[id];
  if (entry->known) return true;
  Value position = graph_position(graph, id);
  if (!moves_ended(graph->machine, graph->span, position, &entry->ended)) return false;
  if (graph->rules.is_combinatorial) return entry->known = evaluate_game(solved, position, entry);
  if (!value_has_positions(position)) return entry->known = true;
  entry->value = ask(solved, BUILTIN_VALUE, id);
  if (value_is_none(entry->value)) return false;
  bool feasible = entry->ended || !rules_is_infeasible(&graph->rules, value_number(entry->value));
  if (!feasible && !model_is_feasible(solved->session, graph->span, position, &feasible)) return false;
  entry->infeasible = !feasible;
  if (solved->limits.with_bias && graph->rules.objective.total == IR_TOTAL_AVERAGE && feasible &&
      !bias_of_position(solved->session, graph->span, position, &entry->bias))
    return false;
  return entry->known = true;
}

/* ---- Optimal moves ---- */

/* Takes `choice`; VALUE_NONE stands for the first optimal move. */
static void tag_choice(PositionMove *moves, size_t count, Value choice) {
  for (size_t i = 0; i < count; i++)
    if (moves[i].tag & MOVE_OPTIMAL && (value_is_none(choice) || value_equal(moves[i].decision, choice))) {
      moves[i].tag |= MOVE_CHOSEN;
      break;
    }
  value_release(choice);
}

static bool tag_by_best(SolvedGraph *solved, PositionId id, PositionMove *moves, size_t count) {
  Value best = ask(solved, BUILTIN_BEST, id);
  if (value_is_none(best)) return false;
  value_replace(&best, collection_rebuild(best, set_of));
  for (size_t i = 0; i < count; i++)
    moves[i].tag = collection_contains(best, moves[i].decision) ? MOVE_OPTIMAL : 0;
  tag_choice(moves, count, collection_count(best) > 1 ? ask(solved, BUILTIN_CHOICE, id) : VALUE_NONE);
  value_release(best);
  return !solved->graph.machine->error;
}

/* `moves` are all of one player's. */
static bool tag_by_fate(SolvedGraph *solved, PositionId id, PositionMove *moves, size_t count) {
  if (!count) return true;
  Span span = solved->graph.span;
  Value position = graph_position(&solved->graph, id);
  GameMoves judged = {0};
  bool ok = game_play_moves(solved->session, span, position, NULL, moves->player, &judged);
  INVARIANT(!ok || judged.count == count);
  GameOutcome best = GAME_LOSS;
  ARRAY_EACH (move, &judged)
    if (move->outcome > best) best = move->outcome;
  for (size_t i = 0; ok && i < count; i++)
    moves[i].tag = (judged.items[i].outcome == best ? MOVE_OPTIMAL : 0) |
                   (judged.items[i].outcome == GAME_LOSS ? MOVE_LOSING : 0);
  game_moves_free(&judged);
  /* A game with a value has no cycles, so any optimal move nears the end. */
  bool any_will_do = !ok || !value_is_none(solved->values.items[id].value);
  tag_choice(moves, count,
             any_will_do ? VALUE_NONE : game_play_choice(solved->session, span, position, moves->player));
  return !solved->graph.machine->error;
}

static bool tag_moves(SolvedGraph *solved, PositionId id) {
  PositionMove *moves = graph_moves(&solved->graph, id);
  size_t count = solved->graph.nodes.items[id].move_count, lefts = 0;
  if (!count || solved->values.items[id].infeasible) return true;
  if (!solved->graph.rules.is_combinatorial) return tag_by_best(solved, id, moves, count);
  while (lefts < count && moves[lefts].player == PLAYER_LEFT) lefts++;
  return tag_by_fate(solved, id, moves, lefts) && tag_by_fate(solved, id, moves + lefts, count - lefts);
}

bool solved_graph_expand(SolvedGraph *solved, PositionId id) {
  PositionGraph *graph = &solved->graph;
  if (!solved_graph_evaluate(solved, id)) return false;
  if (!solved->values.items[id].ended &&
      !(position_graph_list(graph, id) && tag_moves(solved, id) &&
        position_graph_link(graph, id, solved->limits.optimal_only ? MOVE_OPTIMAL : 0))) {
    position_graph_retract(graph, id);
    return false;
  }
  graph->nodes.items[id].expanded = true;
  ARRAY_PUSH(&solved->expanded, id);
  return true;
}
